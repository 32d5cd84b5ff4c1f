; RUN: %gen-opt -passes=gen-recompute-offsets -S %s | FileCheck %s
target triple = "spir64-intel-bmg"

; CHECK-LABEL: @offsets
; CHECK: join:
; CHECK-NEXT: %differs = phi
; CHECK-NEXT: %flags = phi
; CHECK-NEXT: %product = phi
; CHECK-NEXT: [[SAME:%.*]] = add nsw i32 %x, 32
; CHECK-NEXT: store volatile i32 [[SAME]]
define spir_kernel void @offsets(ptr addrspace(1) %p, i32 %x, i1 %c) {
  br i1 %c, label %left, label %right
left:
  %l = add nsw i32 %x, 32
  %l.product = mul i32 %x, 3
  br label %join
right:
  %r = add nsw i32 %x, 32
  %r.other = add nsw i32 %x, 16
  %r.wraps = add i32 %x, 32
  %r.product = mul i32 %x, 3
  br label %join
join:
  %same = phi i32 [ %l, %left ], [ %r, %right ]
  %differs = phi i32 [ %l, %left ], [ %r.other, %right ]
  %flags = phi i32 [ %l, %left ], [ %r.wraps, %right ]
  %product = phi i32 [ %l.product, %left ], [ %r.product, %right ]
  store volatile i32 %same, ptr addrspace(1) %p
  store volatile i32 %differs, ptr addrspace(1) %p
  store volatile i32 %flags, ptr addrspace(1) %p
  store volatile i32 %product, ptr addrspace(1) %p
  ret void
}
