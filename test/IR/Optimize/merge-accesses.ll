; RUN: %gen-opt -passes=gen-merge-accesses -S %s | FileCheck %s

target triple = "spir64"

; The first index wraps where the second does not, so they are not always neighbours.
; CHECK-LABEL: @wrapping
; CHECK-COUNT-2: load i8,
define spir_kernel void @wrapping(ptr addrspace(1) %ring, i8 %at) {
  %far = add i8 %at, 2
  %near = add nuw i8 %at, 1
  %far.wide = zext i8 %far to i64
  %near.wide = zext i8 %near to i64
  %p = getelementptr i8, ptr addrspace(1) %ring, i64 %far.wide
  %q = getelementptr i8, ptr addrspace(1) %ring, i64 %near.wide
  %x = load i8, ptr addrspace(1) %p
  %y = load i8, ptr addrspace(1) %q
  %sum = add i8 %x, %y
  store i8 %sum, ptr addrspace(1) %ring
  ret void
}

; CHECK-LABEL: @neighbours
; CHECK: load <2 x i32>
define spir_kernel void @neighbours(ptr addrspace(1) %array, i32 %at) {
  %even = shl i32 %at, 1
  %odd = or disjoint i32 %even, 1
  %even.wide = zext i32 %even to i64
  %odd.wide = zext i32 %odd to i64
  %p = getelementptr i32, ptr addrspace(1) %array, i64 %even.wide
  %q = getelementptr i32, ptr addrspace(1) %array, i64 %odd.wide
  %x = load i32, ptr addrspace(1) %p
  %y = load i32, ptr addrspace(1) %q
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %array
  ret void
}

; The constant lies under a product, and under another sum.
; CHECK-LABEL: @deep_constant(
; CHECK: store <2 x i32>
define spir_kernel void @deep_constant(ptr addrspace(3) %p, i32 %x, i32 %y) {
  %row = add nuw i32 %y, 1
  %start = mul nuw i32 %row, 17
  %i = add nuw i32 %start, %x
  %column = add nuw i32 %x, 1
  %j = add nuw i32 %start, %column
  %i.wide = zext nneg i32 %i to i64
  %j.wide = zext nneg i32 %j to i64
  %a = getelementptr i32, ptr addrspace(3) %p, i64 %i.wide
  %b = getelementptr i32, ptr addrspace(3) %p, i64 %j.wide
  store i32 %x, ptr addrspace(3) %a
  store i32 %y, ptr addrspace(3) %b
  ret void
}

; The load at %b is no whole number of elements from the others.
; CHECK-LABEL: @misaligned(
; CHECK: load i32, ptr addrspace(1) %b, align 1
define spir_kernel void @misaligned(ptr addrspace(1) %p, ptr addrspace(3) %out) {
  %a = getelementptr inbounds i8, ptr addrspace(1) %p, i64 4
  %b = getelementptr inbounds i8, ptr addrspace(1) %p, i64 21
  %c = getelementptr inbounds i8, ptr addrspace(1) %p, i64 36
  %x = load <8 x i32>, ptr addrspace(1) %a, align 4
  %y = load i32, ptr addrspace(1) %b, align 1
  %z = load <8 x i32>, ptr addrspace(1) %c, align 4
  %sum = add <8 x i32> %x, %z
  %all = insertelement <8 x i32> %sum, i32 %y, i32 0
  store <8 x i32> %all, ptr addrspace(3) %out
  ret void
}
