; RUN: %gen-opt -passes=gen-choose-width -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @light(
; CHECK: store i32 32,
define spir_kernel void @light(ptr addrspace(1) %out) {
  %width = call i32 @llvm.gen.simd.width.i32()
  store i32 %width, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @required(
; CHECK: store i32 16,
define spir_kernel void @required(ptr addrspace(1) %out) !intel_reqd_sub_group_size !{i32 16} {
  %width = call i32 @llvm.gen.simd.width.i32()
  store i32 %width, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.gen.simd.width.i32()
