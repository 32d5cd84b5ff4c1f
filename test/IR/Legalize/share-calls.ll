; The helper's store is repeated, to make it large.
; RUN: awk '{ for (n = /volatile/ && !/RUN/ ? 400 : 1; n; --n) print }' %s > %t.ll
; RUN: %gen-opt -passes=gen-share-calls -gen-inline-limit=100 -S %t.ll | FileCheck %s
; RUN: %gen-opt -passes=gen-share-calls -S %t.ll | FileCheck %s --check-prefix=SMALL

target triple = "spir64"

define internal void @helper(ptr addrspace(1) %p, i32 %x) alwaysinline {
  store volatile i32 %x, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK: phi i32 [ {{[123]}}, %{{.*}} ], [ {{[123]}}, %{{.*}} ], [ {{[123]}}, %{{.*}} ]
; CHECK-NOT: call void @helper({{.*}}, i32 {{[123]}})
; SMALL-COUNT-3: call void @helper({{.*}}, i32 {{[123]}})
define spir_kernel void @kernel(ptr addrspace(1) %p) {
  call void @helper(ptr addrspace(1) %p, i32 1)
  call void @helper(ptr addrspace(1) %p, i32 2)
  call void @helper(ptr addrspace(1) %p, i32 3)
  ret void
}
