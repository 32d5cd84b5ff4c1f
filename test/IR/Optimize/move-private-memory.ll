; RUN: %gen-opt -passes=gen-lower-pointers %s | %gen-opt -passes=gen-move-private-memory -S | FileCheck %s

; CHECK-LABEL: @fits(
; CHECK: @llvm.gen.store{{.*}}(i32 %{{.*}}, i32 0, i32 2,
define spir_kernel void @fits() {
  %array = alloca [2048 x i32]
  store i32 1, ptr %array
  ret void
}

; CHECK-LABEL: @moves(
; CHECK: [[BASE:%.*]] = call i64 @llvm.gen.argument
; CHECK: [[ADDRESS:%.*]] = add i64 [[BASE]],
; CHECK: @llvm.gen.store{{.*}}(i64 [[ADDRESS]], i32 0, i32 0,
; CHECK: "gen-lane-global-private-bytes"="8256"
define spir_kernel void @moves() {
  %array = alloca [2049 x i32]
  store i32 1, ptr %array
  ret void
}
