; RUN: %gen-opt -passes=gen-lower-bfloats -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @twice(
; CHECK: load i16
; CHECK: shl i32 %{{.*}}, 16
; CHECK: fadd float
; CHECK: store i16
; CHECK-NOT: bfloat
define spir_kernel void @twice(ptr addrspace(1) %p) {
  %x = load bfloat, ptr addrspace(1) %p
  %sum = fadd bfloat %x, %x
  store bfloat %sum, ptr addrspace(1) %p
  ret void
}
