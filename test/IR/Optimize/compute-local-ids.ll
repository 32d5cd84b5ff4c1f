; RUN: %gen-opt -passes=gen-compute-local-ids -S %s | FileCheck %s

; CHECK-LABEL: @only_image(
; CHECK: call i32 @llvm.gen.thread.id
; CHECK-NOT: @llvm.gen.local.id
define spir_kernel void @only_image(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %image) {
  %x = call i32 @llvm.gen.local.id(i32 0)
  ret void
}

; CHECK-LABEL: @wide(
; CHECK-NEXT: @llvm.gen.local.id
define spir_kernel void @wide(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %image) "gen-simd-width"="32" {
  %x = call i32 @llvm.gen.local.id(i32 0)
  ret void
}

; CHECK-LABEL: @with_buffer(
; CHECK-NEXT: @llvm.gen.local.id
define spir_kernel void @with_buffer(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %image, ptr addrspace(2) %buffer) {
  %x = call i32 @llvm.gen.local.id(i32 0)
  ret void
}

declare i32 @llvm.gen.local.id(i32)
