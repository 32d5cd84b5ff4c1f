; RUN: %gen-opt -passes=gen-lower-printf -S %s | FileCheck %s

target triple = "spir64"

@format = private addrspace(2) constant [3 x i8] c"%d\00"

; A record is the format's address, a tag and the value.
; CHECK-LABEL: @known(
; CHECK: atomicrmw add ptr addrspace(1) %{{.*}}, i32 16
; CHECK: store i64 ptrtoint
; CHECK: store i32 3,
; CHECK: store i32 %x,
; CHECK-NOT: @printf
define spir_kernel void @known(i32 %x) {
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %x)
  ret void
}

declare i32 @printf(ptr addrspace(2), ...)
