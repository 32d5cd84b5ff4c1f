; RUN: %gen-opt -passes=gen-loop-over-slots -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @slots(
; CHECK:      call void @llvm.gen.image.store(i32 0, i32 %uniform, i32 1)
; CHECK:      slots.head:
; CHECK-NEXT: [[FIRST:%.*]] = call i32 @llvm.gen.read.first{{.*}}(i32 %lane)
; CHECK-NEXT: [[SERVED:%.*]] = icmp eq i32 %lane, [[FIRST]]
; CHECK-NEXT: br i1 [[SERVED]], label %slots.serve, label %slots.latch
; CHECK:      slots.serve:
; CHECK-NEXT: %texel = call i32 @llvm.gen.image.load(i32 0, i32 [[FIRST]])
; CHECK:      slots.latch:
; CHECK-NEXT: [[TEXEL:%.*]] = phi i32 [ %texel, %slots.serve ], [ poison, %slots.head ]
; CHECK-NEXT: br i1 [[SERVED]], label %slots.done, label %slots.head
; CHECK:      call void @llvm.gen.image.store(i32 0, i32 7, i32 [[TEXEL]])
define spir_kernel void @slots() {
  %uniform = call i32 @llvm.gen.group.id(i32 0)
  %lane = call i32 @llvm.gen.lane.id()
  call void @llvm.gen.image.store(i32 0, i32 %uniform, i32 1)
  %texel = call i32 @llvm.gen.image.load(i32 0, i32 %lane)
  call void @llvm.gen.image.store(i32 0, i32 7, i32 %texel)
  ret void
}

declare i32 @llvm.gen.group.id(i32)
declare i32 @llvm.gen.lane.id()
declare i32 @llvm.gen.image.load(i32, i32)
declare void @llvm.gen.image.store(i32, i32, i32)
