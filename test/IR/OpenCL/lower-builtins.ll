; RUN: %gen-opt -passes='gen-lower-builtins,function(gen-fold-launch)' -S %s | FileCheck %s
target triple = "spir64"

declare i64 @_Z12get_local_idj(i32)
declare i64 @_Z14get_local_sizej(i32)
declare <2 x i32> @_Z3maxDv2_jj(<2 x i32>, i32)
declare float @_Z3expf(float)
declare float @_Z10native_expf(float)
declare half @_Z3erfDh(half)
declare void @use(...)

; CHECK-LABEL: @required_size(
; CHECK: [[X:%.*]] = call range(i32 0, 64) i32 @llvm.gen.local.id.i32(i32 0)
; CHECK: zext i32 [[X]] to i64
; CHECK: zext i32 0 to i64
; CHECK: zext i32 64 to i64
; CHECK: @use({{.*}}, i64 1)
define spir_kernel void @required_size() "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %x = call i64 @_Z12get_local_idj(i32 0)
  %y = call i64 @_Z12get_local_idj(i32 1)
  %size = call i64 @_Z14get_local_sizej(i32 0)
  %beyond = call i64 @_Z14get_local_sizej(i32 3)
  call void (...) @use(i64 %x, i64 %y, i64 %size, i64 %beyond)
  ret void
}

; The last group of a launch may be smaller than the required size.
; CHECK-LABEL: @ragged(
; CHECK: call range(i32 1, 65) i32 @llvm.gen.argument.i32(i32 2, i32 0, i32 0)
define spir_kernel void @ragged() !reqd_work_group_size !0 {
  %size = call i64 @_Z14get_local_sizej(i32 0)
  call void (...) @use(i64 %size)
  ret void
}

; CHECK-LABEL: @arithmetic(
; CHECK: shufflevector
; CHECK: call <2 x i32> @llvm.umax.v2i32(
; CHECK: call float @llvm.exp.f32(float %x)
; CHECK: call arcp afn float @llvm.exp.f32(float %x)
; CHECK: fpext half %h
; CHECK: call float @__gen_erf_f32(
define void @arithmetic(<2 x i32> %v, i32 %s, float %x, half %h) {
  %max = call <2 x i32> @_Z3maxDv2_jj(<2 x i32> %v, i32 %s)
  %precise = call float @_Z3expf(float %x)
  %native = call float @_Z10native_expf(float %x)
  %erf = call half @_Z3erfDh(half %h)
  call void (...) @use(<2 x i32> %max, float %precise, float %native, half %erf)
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
