; RUN: %gen-opt -passes=gen-simplify-flow -S %s | FileCheck %s --implicit-check-not=unreachable --implicit-check-not="ret void"

target triple = "spir64"

; CHECK-LABEL: @ends(
; CHECK: ret void
define spir_kernel void @ends(ptr addrspace(1) %out, i1 %c, i1 %d) {
  br i1 %c, label %early, label %rest
early:
  store i32 1, ptr addrspace(1) %out
  ret void
rest:
  store i32 2, ptr addrspace(1) %out
  br i1 %d, label %late, label %never
late:
  store i32 3, ptr addrspace(1) %out
  ret void
never:
  store volatile i32 4, ptr addrspace(1) %out
  unreachable
}
