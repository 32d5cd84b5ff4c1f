; RUN: %gen-opt -passes=gen-unroll-loops -S %s | FileCheck %s

target triple = "spir64-intel-bmg"

; The step is not known, and the addresses of a round follow from its first.
; CHECK-LABEL: @strided(
; CHECK:     round:
; CHECK:       [[FIRST:%.*]] = getelementptr i32
; CHECK:       [[SECOND:%.*]] = getelementptr i8, ptr addrspace(1) [[FIRST]], i64 [[STEP:%.*]]
; CHECK:       getelementptr i8, ptr addrspace(1) [[SECOND]], i64 [[STEP]]
; CHECK:     loop:
define spir_kernel void @strided(ptr addrspace(1) %a, i32 %n, i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %wide = zext i32 %i to i64
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %wide
  %x = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %x
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store i32 %more, ptr addrspace(1) %a
  ret void
}

; CHECK-LABEL: @sum_in_memory(
; CHECK:     long:
; CHECK:       @llvm.gen.ballot
; CHECK:     rounds:
; CHECK:       load i32, ptr addrspace(1) %sum
; CHECK:     round:
; CHECK-NOT:   ptr addrspace(1) %sum
; CHECK:     rounds.end:
; CHECK-NEXT:  store i32 {{.*}} %sum
define spir_kernel void @sum_in_memory(ptr addrspace(1) %sum, ptr addrspace(1) %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %old = load i32, ptr addrspace(1) %sum
  %new = add i32 %old, %x
  store i32 %new, ptr addrspace(1) %sum
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; No turn reads what another of its round writes, and no turn is left over.
; CHECK-LABEL: @four_ahead(
; CHECK-NOT:     ballot
; CHECK-COUNT-4: load
; CHECK-COUNT-4: store
; CHECK-NOT:     load
define spir_kernel void @four_ahead(ptr addrspace(1) %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %q = getelementptr i8, ptr addrspace(1) %p, i64 16
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q, align 1
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 400
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @a_byte_less(
; CHECK-NOT:   round
define spir_kernel void @a_byte_less(ptr addrspace(1) %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %q = getelementptr i8, ptr addrspace(1) %p, i64 15
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q, align 1
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 400
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The lanes would meet in other turns.
; CHECK-LABEL: @divergent_reduction(
; CHECK-NOT:   round
; CHECK:       ret void
define spir_kernel void @divergent_reduction(ptr addrspace(1) %a) {
entry:
  %n = call i32 @llvm.gen.lane.id.i32()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %a, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %all = call i32 @llvm.gen.reduce.i32.i32(i32 %x, i32 0) convergent memory(none) nounwind
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store i32 %all, ptr addrspace(1) %a
  ret void
}

declare i32 @llvm.gen.lane.id.i32()
declare i32 @llvm.gen.reduce.i32.i32(i32, i32)
