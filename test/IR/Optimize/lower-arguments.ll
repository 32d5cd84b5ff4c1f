; RUN: %gen-opt -passes=gen-lower-arguments -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @arguments(
; CHECK-NOT: alloca
; CHECK-DAG: [[N:%.*]] = call i32 @llvm.gen.argument.i32(i32 0, i32 1, i32 0)
; CHECK-DAG: [[MEMBER:%.*]] = call i32 @llvm.gen.argument.i32(i32 0, i32 2, i32 4)
; CHECK: %sum = add i32 [[N]], [[MEMBER]]
; CHECK: store i32 %sum, ptr addrspace(1) %out
define spir_kernel void @arguments(ptr addrspace(1) %out, i32 %n, ptr byval({i32, i32}) align 4 %pair) {
  %at = getelementptr i8, ptr %pair, i64 4
  %member = load i32, ptr %at
  %sum = add i32 %n, %member
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
