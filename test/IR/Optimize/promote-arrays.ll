; RUN: %gen-opt -passes=gen-promote-arrays -S %s | FileCheck %s

target triple = "spir64-intel-bmg"

; CHECK-LABEL: @bounded(
; CHECK-NOT:      alloca
; CHECK-COUNT-10: load volatile
; CHECK-NOT:      load
define i32 @bounded(ptr addrspace(1) %in, i64 %n) {
entry:
  %a = alloca [10 x i32]
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %x = load volatile i32, ptr addrspace(1) %in
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %x, ptr %p
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %first = load i32, ptr %a
  ret i32 %first
}

; An access that a turn may skip says nothing of the turns.
; CHECK-LABEL: @skipped(
; CHECK: alloca
define i32 @skipped(ptr addrspace(1) %in, i64 %n) {
entry:
  %a = alloca [10 x i32]
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %latch]
  %wanted = load volatile i1, ptr addrspace(1) %in
  br i1 %wanted, label %write, label %latch
write:
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %first = load i32, ptr %a
  ret i32 %first
}

; CHECK-LABEL: @tiny(
; CHECK-NOT: alloca [8
; CHECK:     alloca [9 x i32]
; CHECK-NOT: alloca
; CHECK:     select
define i32 @tiny(i64 %i, i64 %j) {
  %eight = alloca [8 x i32]
  %nine = alloca [9 x i32]
  store [8 x i32] zeroinitializer, ptr %eight
  store [9 x i32] zeroinitializer, ptr %nine
  %p = getelementptr i32, ptr %eight, i64 %i
  store i32 5, ptr %p
  %q = getelementptr i32, ptr %eight, i64 %j
  %x = load i32, ptr %q
  %r = getelementptr i32, ptr %nine, i64 %i
  store i32 %x, ptr %r
  %y = load i32, ptr %nine
  ret i32 %y
}

; A column has 3 elements, but a product that may wrap can name any of the 15.
; CHECK-LABEL: @matrix(
; CHECK-NOT: %rows = alloca
; CHECK:     %wraps = alloca
; CHECK-NOT: alloca
; CHECK:     icmp eq i32 {{.*}}, 8
; CHECK:     icmp eq i32 {{.*}}, 28
; CHECK:     icmp eq i32 {{.*}}, 48
define i32 @matrix(i64 %i, i32 %x) {
  %rows = alloca [3 x [5 x i32]]
  %wraps = alloca [15 x i32]
  store [15 x i32] zeroinitializer, ptr %rows
  store [15 x i32] zeroinitializer, ptr %wraps
  %p = getelementptr inbounds [5 x i32], ptr %rows, i64 %i, i64 2
  store i32 %x, ptr %p
  %product = mul i64 %i, 5
  %q = getelementptr inbounds i32, ptr %wraps, i64 %product
  %a = getelementptr i8, ptr %rows, i64 8
  %b = getelementptr i8, ptr %rows, i64 28
  %c = getelementptr i8, ptr %rows, i64 48
  %u = load i32, ptr %a
  %v = load i32, ptr %b
  %w = load i32, ptr %c
  %uv = add i32 %u, %v
  %sum = add i32 %uv, %w
  store i32 %sum, ptr %q
  %y = load i32, ptr %wraps
  ret i32 %y
}
