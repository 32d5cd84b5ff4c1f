; RUN: %gen-opt -passes=gen-lower-generic-pointers -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @either(
; CHECK: or i64 %{{.*}}, 4611686018427387904
; CHECK: lshr i64 %{{.*}}, 61
; CHECK: store i32 1, ptr addrspace(3)
; CHECK: store i32 1, ptr addrspace(1)
; CHECK-NOT: addrspace(4)
; CHECK: ret void
define spir_kernel void @either(ptr addrspace(1) %global, ptr addrspace(3) %local, i1 %c) {
  %a = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %b
  store i32 1, ptr addrspace(4) %p
  ret void
}

; No phi is of a pair.
; CHECK-LABEL: @swap(
; CHECK: cmpxchg ptr addrspace(3)
; CHECK: cmpxchg ptr addrspace(1)
; CHECK-DAG: phi i32
; CHECK-DAG: phi i1
define i32 @swap(ptr addrspace(1) %global, ptr addrspace(3) %local, i1 %c) {
  %a = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %b
  %pair = cmpxchg ptr addrspace(4) %p, i32 0, i32 1 monotonic monotonic
  %old = extractvalue {i32, i1} %pair, 0
  %stored = extractvalue {i32, i1} %pair, 1
  %result = select i1 %stored, i32 -1, i32 %old
  ret i32 %result
}
