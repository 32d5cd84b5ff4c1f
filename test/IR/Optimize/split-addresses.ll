; RUN: %gen-opt -passes='gen-split-addresses,early-cse,dce' -S %s | FileCheck %s
target triple = "spir64"

declare i32 @llvm.gen.local.id(i32) memory(none)
declare void @llvm.gen.store.i64(i64, i32, i32, i32, i32, i32)
declare void @llvm.gen.store.i32(i32, i32, i32, i32, i32, i32)

; base + ((lane + 4) + uniform) * 8
; CHECK-LABEL: @parts
; CHECK-DAG: [[L:%.*]] = shl i64 {{%[0-9]+}}, 3
; CHECK-DAG: [[SCALED:%.*]] = shl i64 %u, 3
; CHECK-DAG: [[U:%.*]] = add i64 %base, [[SCALED]]
; CHECK: [[SUM:%.*]] = add i64 [[L]], [[U]]
; CHECK: [[ADDRESS:%.*]] = add i64 [[SUM]], 32
; CHECK: store.i64(i64 [[ADDRESS]],
define spir_kernel void @parts(i64 %base, i64 %u) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %lane = zext i32 %id to i64
  %a = add i64 %lane, 4
  %b = add i64 %a, %u
  %c = shl i64 %b, 3
  %d = add i64 %base, %c
  call void @llvm.gen.store.i64(i64 %d, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

; Only the sum that cannot wrap gives up its constant.
; CHECK-LABEL: @extensions
; CHECK: [[WIDE:%.*]] = sext i32 %id to i64
; CHECK: add i64 [[WIDE]], -8
; CHECK: %wraps = add i32 %id, 8
; CHECK: zext i32 %wraps to i64
define spir_kernel void @extensions() {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %exact = add nsw i32 %id, -8
  %a = sext i32 %exact to i64
  call void @llvm.gen.store.i64(i64 %a, i32 0, i32 0, i32 0, i32 0, i32 0)
  %wraps = add i32 %id, 8
  %b = zext i32 %wraps to i64
  call void @llvm.gen.store.i64(i64 %b, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

; The second row is the first plus the pitch.
; CHECK-LABEL: @rows
; CHECK: store.i64(i64 [[FIRST:%[^,]*]],
; CHECK-NEXT: [[PITCH:%.*]] = sext i32 %pitch to i64
; CHECK-NEXT: [[SECOND:%.*]] = add i64 [[FIRST]], [[PITCH]]
; CHECK-NEXT: store.i64(i64 [[SECOND]],
define spir_kernel void @rows(i32 %pitch) {
  %y = call i32 @llvm.gen.local.id(i32 1)
  %row0 = mul nsw i32 %y, %pitch
  %a = sext i32 %row0 to i64
  call void @llvm.gen.store.i64(i64 %a, i32 0, i32 0, i32 0, i32 0, i32 0)
  %next = add nsw i32 %y, 1
  %row1 = mul nsw i32 %next, %pitch
  %b = sext i32 %row1 to i64
  call void @llvm.gen.store.i64(i64 %b, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

; A 32-bit address is split only if its base cannot be negative.
; CHECK-LABEL: @local
; CHECK: add nuw i32 {{%.*}}, 16
; CHECK: store.i32(i32 %d,
define spir_kernel void @local(i32 %n) {
  %small = and i32 %n, 255
  %a = add i32 %small, 4
  %b = shl i32 %a, 2
  call void @llvm.gen.store.i32(i32 %b, i32 0, i32 1, i32 0, i32 0, i32 0)
  %c = add i32 %n, 4
  %d = shl i32 %c, 2
  call void @llvm.gen.store.i32(i32 %d, i32 0, i32 1, i32 0, i32 0, i32 0)
  ret void
}
