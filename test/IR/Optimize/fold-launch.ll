; RUN: %gen-opt -passes=gen-fold-launch -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @required(
; CHECK: %x = call range(i32 0, 64) i32 @llvm.gen.local.id.i32(i32 0)
; CHECK: add i32 %x, 0
define spir_kernel void @required(ptr addrspace(1) %out) !reqd_work_group_size !{i32 64, i32 1, i32 1} {
  %x = call i32 @llvm.gen.local.id.i32(i32 0)
  %y = call i32 @llvm.gen.local.id.i32(i32 1)
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.gen.local.id.i32(i32)
