; RUN: %gen-opt -passes=gen-merge-allocas -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @apart(
; CHECK: store volatile i32 1, ptr [[SHARED:%.*]], align
; CHECK: store volatile i32 1, ptr [[SHARED]], align
define spir_kernel void @apart() {
  %a = alloca [4096 x i32]
  %b = alloca [4096 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  store volatile i32 1, ptr %b
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

; CHECK-LABEL: @together(
; CHECK: store volatile i32 1, ptr %a
; CHECK: store volatile i32 1, ptr %b
define spir_kernel void @together() {
  %a = alloca [4096 x i32]
  %b = alloca [4096 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %b)
  store volatile i32 1, ptr %b
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}
