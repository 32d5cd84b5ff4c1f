; RUN: %gen-opt -passes=gen-test-wraps %s | %gen-opt -passes=gen-merge-accesses -S | FileCheck %s
target triple = "spir64-intel-bmg"

declare i32 @llvm.gen.local.id(i32)

; CHECK-LABEL: @pair
; CHECK: [[FITS:%.*]] = icmp ule i32 %i, -2
; CHECK: br i1 [[FITS]]
; CHECK: load <2 x i32>
; CHECK: [[WRAPS:%.*]] = icmp ugt i32 %i, -2
; CHECK: br i1 [[WRAPS]]
; CHECK-COUNT-2: load i32,
define spir_kernel void @pair(ptr addrspace(1) %p, i32 %start) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %i = add i32 %start, %id
  %next = add i32 %i, 1
  %i.wide = zext i32 %i to i64
  %next.wide = zext i32 %next to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i.wide
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %next.wide
  %x = load i32, ptr addrspace(1) %a
  %y = load i32, ptr addrspace(1) %b
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @cannot_wrap
; CHECK-NOT: br i1
; CHECK: load <2 x i32>
define spir_kernel void @cannot_wrap(ptr addrspace(1) %p, i32 %start) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %i = add i32 %start, %id
  %next = add nuw i32 %i, 1
  %i.wide = zext i32 %i to i64
  %next.wide = zext i32 %next to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i.wide
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %next.wide
  %x = load i32, ptr addrspace(1) %a
  %y = load i32, ptr addrspace(1) %b
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @store_between
; CHECK-NOT: br i1
; CHECK: ret void
define spir_kernel void @store_between(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %start) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %i = add i32 %start, %id
  %next = add i32 %i, 1
  %i.wide = zext i32 %i to i64
  %next.wide = zext i32 %next to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i.wide
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %next.wide
  %x = load i32, ptr addrspace(1) %a
  store i32 %x, ptr addrspace(1) %q
  %y = load i32, ptr addrspace(1) %b
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; Each run could be gathered alone, but then %y would be read before it is written.
; CHECK-LABEL: @crossing_runs
; CHECK: store
; CHECK: %y = load
define spir_kernel void @crossing_runs(ptr addrspace(1) %p, i32 %start) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %i = add i32 %start, %id
  %second = add i32 %i, 1
  %third = add i32 %i, 2
  %i.wide = zext i32 %i to i64
  %second.wide = zext i32 %second to i64
  %third.wide = zext i32 %third to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i.wide
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %second.wide
  %c = getelementptr i32, ptr addrspace(1) %p, i64 %third.wide
  store i32 7, ptr addrspace(1) %b
  %x = load i32, ptr addrspace(1) %a
  store i32 8, ptr addrspace(1) %c
  %y = load i32, ptr addrspace(1) %b
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
