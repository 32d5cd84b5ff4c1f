; RUN: %gen-opt -passes=gen-split-indices -S %s | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: @signed
; CHECK: [[I:%.*]] = sext i32 %i to i64
; CHECK: [[BASE:%.*]] = getelementptr float, ptr addrspace(1) %p, i64 [[I]]
; CHECK: [[NEXT:%.*]] = getelementptr float, ptr addrspace(1) [[BASE]], i64 3
; CHECK: getelementptr float, ptr addrspace(1) [[NEXT]], i64 -4
define ptr addrspace(1) @signed(ptr addrspace(1) %p, i32 %i) {
  %a = add nsw i32 3, %i
  %b = sub nsw i32 %a, 4
  %wide = sext i32 %b to i64
  %q = getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
  ret ptr addrspace(1) %q
}

; CHECK-LABEL: @may_wrap
; CHECK: getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
define ptr addrspace(1) @may_wrap(ptr addrspace(1) %p, i32 %i) {
  %a = add i32 %i, 3
  %wide = sext i32 %a to i64
  %q = getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
  ret ptr addrspace(1) %q
}

; Nothing says that i + j does not wrap.
; CHECK-LABEL: @inner_constant
; CHECK: getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
define ptr addrspace(1) @inner_constant(ptr addrspace(1) %p, i32 %i, i32 %j) {
  %a = add nsw i32 %i, -1
  %b = add nsw i32 %a, %j
  %wide = sext i32 %b to i64
  %q = getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
  ret ptr addrspace(1) %q
}
