; RUN: not %gen-llc %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error

target triple = "spir64"

define spir_kernel void @calls() "gen-prepared" {
  call i32 @llvm.gen.local.id(i32 2)
  call float @llvm.gen.reduce.f32(float 1.0, i32 9)
  call i64 @llvm.gen.reduce.i64(i64 1, i32 0)
  call <8 x i8> @llvm.gen.image.block.load(i32 0, i32 0, i32 0)
  ; CHECK: error: malformed call of 'llvm.gen.local.id.past'
  call i32 @llvm.gen.local.id.past(i32 3)
  ; CHECK: error: malformed call of 'llvm.gen.lane.id.wide'
  call i64 @llvm.gen.lane.id.wide()
  ; CHECK: error: malformed call of 'llvm.gen.rcp.double'
  call double @llvm.gen.rcp.double(double 1.0)
  ; CHECK: error: malformed call of 'llvm.gen.rcp.mixed'
  call float @llvm.gen.rcp.mixed(half 1.0)
  ; CHECK: error: malformed call of 'llvm.gen.rcp.vector'
  call <1 x float> @llvm.gen.rcp.vector(<1 x float> poison)
  ; CHECK: error: malformed call of 'llvm.gen.ballot.int'
  call i32 @llvm.gen.ballot.int(i32 1)
  ; CHECK: error: malformed call of 'llvm.gen.reduce.float'
  call float @llvm.gen.reduce.float(float 1.0, i32 0)
  ; CHECK: error: malformed call of 'llvm.gen.reduce.int'
  call i32 @llvm.gen.reduce.int(i32 1, i32 9)
  ; CHECK: error: malformed call of 'llvm.gen.reduce.long'
  call i64 @llvm.gen.reduce.long(i64 1, i32 1)
  ; CHECK: error: malformed call of 'llvm.gen.image.block.load.odd'
  call <3 x i8> @llvm.gen.image.block.load.odd(i32 0, i32 0, i32 0)
  ; CHECK: error: malformed call of 'llvm.gen.image.block.load.tall'
  call <8 x i16> @llvm.gen.image.block.load.tall(i32 0, i32 0, i32 0)
  ; CHECK: error: malformed call of 'llvm.gen.fence.far'
  call void @llvm.gen.fence.far(i32 1, i32 3)
  ret void
}

declare i32 @llvm.gen.local.id(i32)
declare float @llvm.gen.reduce.f32(float, i32)
declare i64 @llvm.gen.reduce.i64(i64, i32)
declare <8 x i8> @llvm.gen.image.block.load(i32, i32, i32)
declare i32 @llvm.gen.local.id.past(i32)
declare i64 @llvm.gen.lane.id.wide()
declare double @llvm.gen.rcp.double(double)
declare float @llvm.gen.rcp.mixed(half)
declare <1 x float> @llvm.gen.rcp.vector(<1 x float>)
declare i32 @llvm.gen.ballot.int(i32)
declare float @llvm.gen.reduce.float(float, i32)
declare i32 @llvm.gen.reduce.int(i32, i32)
declare i64 @llvm.gen.reduce.long(i64, i32)
declare <3 x i8> @llvm.gen.image.block.load.odd(i32, i32, i32)
declare <8 x i16> @llvm.gen.image.block.load.tall(i32, i32, i32)
declare void @llvm.gen.fence.far(i32, i32)
