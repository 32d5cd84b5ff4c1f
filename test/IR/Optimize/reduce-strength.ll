; RUN: %gen-opt -passes=gen-reduce-strength -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @column(
; CHECK: loop:
; CHECK: [[AT:%.*]] = phi i64 [ {{.*}} ], [ [[NEXT:%.*]], %loop ]
; CHECK: call void @llvm.gen.store.i64.i32.i32(i64 [[AT]],
define spir_kernel void @column(i64 %base, i64 %pitch, i64 %rows) {
entry:
  %lane = call i32 @llvm.gen.lane.id.i32()
  %wide = zext i32 %lane to i64
  %first = add i64 %base, %wide
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %offset = mul i64 %row, %pitch
  %at = add i64 %first, %offset
  call void @llvm.gen.store.i64.i32.i32(i64 %at, i32 0, i32 0, i32 0, i32 0, i32 1)
  %next = add i64 %row, 1
  %more = icmp ult i64 %next, %rows
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i32 @llvm.gen.lane.id.i32()
declare void @llvm.gen.store.i64.i32.i32(i64, i32, i32, i32, i32, i32)
