; RUN: %gen-opt -passes=gen-pack-vectors -S %s | FileCheck %s

target triple = "spir64-intel-bmg"

declare <2 x i16> @llvm.gen.block2d.load(i64, i32, i32, i32, i32, i32, i32)
declare void @llvm.gen.block2d.store(i64, i32, i32, i32, i32, i32, i32, <2 x i16>)

; CHECK-LABEL: @carried(
; CHECK: %[[V:.*]] = phi <2 x i16> [ <i16 1, i16 2>, %entry ], [ %v, %loop ]
; CHECK-NEXT: %lone = phi i16
; CHECK: store({{.*}}, <2 x i16> %[[V]])
define spir_kernel void @carried(i64 %p, i1 %again) {
entry:
  br label %loop
loop:
  %a = phi i16 [ 1, %entry ], [ %v0, %loop ]
  %b = phi i16 [ 2, %entry ], [ %v1, %loop ]
  %lone = phi i16 [ 3, %entry ], [ %w0, %loop ]
  %half = insertelement <2 x i16> poison, i16 %a, i32 0
  %both = insertelement <2 x i16> %half, i16 %b, i32 1
  call void @llvm.gen.block2d.store(i64 %p, i32 64, i32 8, i32 64, i32 0, i32 0, i32 0, <2 x i16> %both)
  %v = call <2 x i16> @llvm.gen.block2d.load(i64 %p, i32 64, i32 8, i32 64, i32 0, i32 2, i32 0)
  %v0 = extractelement <2 x i16> %v, i32 0
  %v1 = extractelement <2 x i16> %v, i32 1
  %w = call <2 x i16> @llvm.gen.block2d.load(i64 %p, i32 64, i32 8, i32 64, i32 0, i32 4, i32 0)
  %w0 = extractelement <2 x i16> %w, i32 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @invariant(
; CHECK: %[[FIXED:.*]] = insertelement <2 x i16> %{{.*}}, i16 %b, i64 1
; CHECK: loop:
; CHECK: store({{.*}}, <2 x i16> %[[FIXED]])
; CHECK: %[[CHANGING:.*]] = insertelement <2 x i16> %{{.*}}, i16 %n, i64 1
; CHECK-COUNT-2: store({{.*}}, <2 x i16> %[[CHANGING]])
define spir_kernel void @invariant(i64 %p, i16 %a, i16 %b, i1 %again) {
entry:
  br label %loop
loop:
  %n = phi i16 [ 0, %entry ], [ %b, %loop ]
  %half = insertelement <2 x i16> poison, i16 %a, i32 0
  %fixed = insertelement <2 x i16> %half, i16 %b, i32 1
  call void @llvm.gen.block2d.store(i64 %p, i32 64, i32 8, i32 64, i32 0, i32 0, i32 0, <2 x i16> %fixed)
  %first = insertelement <2 x i16> %half, i16 %n, i32 1
  call void @llvm.gen.block2d.store(i64 %p, i32 64, i32 8, i32 64, i32 0, i32 2, i32 0, <2 x i16> %first)
  %second = insertelement <2 x i16> %half, i16 %n, i32 1
  call void @llvm.gen.block2d.store(i64 %p, i32 64, i32 8, i32 64, i32 0, i32 4, i32 0, <2 x i16> %second)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
