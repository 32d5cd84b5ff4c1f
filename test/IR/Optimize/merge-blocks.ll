; RUN: %gen-opt -passes=gen-merge-blocks -S %s | FileCheck %s

target triple = "spir64-intel-bmg"

; The shapes are 16b_2r16x1c and 16b_2r16x2c.
; CHECK-LABEL: @right_first(
; CHECK:      [[X:%.*]] = sub i32 %x16, 16
; CHECK-NEXT: [[BOTH:%.*]] = call {{.*}}<4 x i16> {{.*}} i32 [[X]], i32 0, i32 2228752)
; CHECK-NEXT: [[LEFT:%.*]] = shufflevector <4 x i16> [[BOTH]], {{.*}} <i32 0, i32 1>
; CHECK-NEXT: [[RIGHT:%.*]] = shufflevector <4 x i16> [[BOTH]], {{.*}} <i32 2, i32 3>
; CHECK-NEXT: sub <2 x i16> [[LEFT]], [[RIGHT]]
define <2 x i16> @right_first(i64 %base, i32 %x) {
  %x16 = add i32 %x, 16
  %right = call <2 x i16> @llvm.gen.block2d.load.v2i16(i64 %base, i32 128, i32 8, i32 128, i32 %x16, i32 0, i32 2163216)
  %left = call <2 x i16> @llvm.gen.block2d.load.v2i16(i64 %base, i32 128, i32 8, i32 128, i32 %x, i32 0, i32 2163216)
  %result = sub <2 x i16> %left, %right
  ret <2 x i16> %result
}

; A gap, another row, and a store between.
; CHECK-LABEL: @apart(
; CHECK-COUNT-4: call {{.*}}<2 x i16>
define void @apart(i64 %base, ptr addrspace(1) %p) {
  call <2 x i16> @llvm.gen.block2d.load.v2i16(i64 %base, i32 128, i32 8, i32 128, i32 0, i32 0, i32 2163216)
  call <2 x i16> @llvm.gen.block2d.load.v2i16(i64 %base, i32 128, i32 8, i32 128, i32 18, i32 0, i32 2163216)
  call <2 x i16> @llvm.gen.block2d.load.v2i16(i64 %base, i32 128, i32 8, i32 128, i32 16, i32 1, i32 2163216)
  store i32 0, ptr addrspace(1) %p
  call <2 x i16> @llvm.gen.block2d.load.v2i16(i64 %base, i32 128, i32 8, i32 128, i32 16, i32 0, i32 2163216)
  ret void
}

declare <2 x i16> @llvm.gen.block2d.load.v2i16(i64, i32, i32, i32, i32, i32, i32) memory(read)
