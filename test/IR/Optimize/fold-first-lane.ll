; RUN: %gen-opt -passes=gen-fold-first-lane -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @first(
; CHECK: [[FIRST:%.*]] = call i32 @llvm.gen.read.first.i32.i32(i32 %lane)
; CHECK-NEXT: add i32 %n, [[FIRST]]
define spir_kernel void @first(ptr addrspace(1) %out, i32 %n) {
  %lane = call i32 @llvm.gen.lane.id.i32()
  %uniform = call i32 @llvm.gen.read.first.i32.i32(i32 %n)
  %varying = call i32 @llvm.gen.read.first.i32.i32(i32 %lane)
  %sum = add i32 %uniform, %varying
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.gen.lane.id.i32()
declare i32 @llvm.gen.read.first.i32.i32(i32)
