; RUN: %gen-opt -passes=gen-share-reciprocals -S %s | FileCheck %s
target triple = "spir64-intel-bmg"

declare i32 @llvm.gen.local.id(i32)

; CHECK:      [[BY_Y:%.*]] = fdiv double 1.000000e+00, %y
; CHECK-NEXT: [[A:%.*]] = fmul arcp double %x, [[BY_Y]]
; CHECK-NEXT: [[BY_A:%.*]] = fdiv double 1.000000e+00, [[A]]
; CHECK-NEXT: [[B:%.*]] = fmul arcp double %y, [[BY_A]]
; CHECK-NEXT: [[C:%.*]] = fmul arcp double [[B]], [[BY_A]]
; CHECK-NEXT: %exact = fdiv double [[C]], %y
; CHECK-NEXT: %alone = fdiv arcp double %exact, %x
define spir_kernel void @divide(ptr addrspace(1) %p, double %y) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %x = uitofp i32 %id to double
  %a = fdiv arcp double %x, %y
  %b = fdiv arcp double %y, %a
  %c = fdiv arcp double %b, %a
  %exact = fdiv double %c, %y
  %alone = fdiv arcp double %exact, %x
  store double %alone, ptr addrspace(1) %p
  ret void
}
