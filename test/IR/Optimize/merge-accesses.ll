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
