; RUN: %gen-opt -passes=gen-share-indices -S %s | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: @rows
; CHECK: [[BASE:%.*]] = getelementptr i32, ptr addrspace(1) %p, i64 %first.wide
; CHECK: getelementptr i32, ptr addrspace(1) [[BASE]], i64 1280
define void @rows(ptr addrspace(1) %p, i32 %x, i32 %y) {
  %row = mul nsw i32 %y, 640
  %first = add nsw i32 %row, %x
  %first.wide = sext i32 %first to i64
  %a = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %first.wide
  store i32 0, ptr addrspace(1) %a
  %below = add nsw i32 %y, 2
  %next.row = mul nsw i32 %below, 640
  %next = add nsw i32 %next.row, %x
  %next.wide = sext i32 %next to i64
  %b = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %next.wide
  store i32 0, ptr addrspace(1) %b
  ret void
}

; CHECK-LABEL: @may_wrap
; CHECK: %b = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %next.wide
define void @may_wrap(ptr addrspace(1) %p, i32 %x, i32 %y) {
  %row = mul nsw i32 %y, 640
  %first = add nsw i32 %row, %x
  %first.wide = sext i32 %first to i64
  %a = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %first.wide
  store i32 0, ptr addrspace(1) %a
  %below = add nsw i32 %y, 2
  %next.row = mul i32 %below, 640
  %next = add nsw i32 %next.row, %x
  %next.wide = sext i32 %next to i64
  %b = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %next.wide
  store i32 0, ptr addrspace(1) %b
  ret void
}

; The first index may overflow when it is not used, so the base takes 64 bits.
; CHECK-LABEL: @unused_first
; CHECK: [[Y:%.*]] = sext i32 %y to i64
; CHECK: [[ROW:%.*]] = mul i64 [[Y]], 640
; CHECK: [[INDEX:%.*]] = add i64 [[ROW]],
; CHECK: getelementptr i32, ptr addrspace(1) %p, i64 [[INDEX]]
; CHECK: [[BASE:%.*]] = getelementptr i32, ptr addrspace(1) %p, i64 [[INDEX]]
; CHECK: join:
; CHECK: getelementptr i32, ptr addrspace(1) [[BASE]], i64 1280
define void @unused_first(ptr addrspace(1) %p, i32 %x, i32 %y, i1 %wanted) {
  %row = mul nsw i32 %y, 640
  %first = add nsw i32 %row, %x
  %first.wide = sext i32 %first to i64
  %a = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %first.wide
  br i1 %wanted, label %then, label %join
then:
  store i32 0, ptr addrspace(1) %a
  br label %join
join:
  %below = add nsw i32 %y, 2
  %next.row = mul nsw i32 %below, 640
  %next = add nsw i32 %next.row, %x
  %next.wide = sext i32 %next to i64
  %b = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %next.wide
  store i32 0, ptr addrspace(1) %b
  ret void
}
