; RUN: %gen-opt -passes=gen-core-ir -S %s | FileCheck %s --implicit-check-not="addrspace(4)"

; A generic pointer is both the address and the value.
; CHECK: cmpxchg ptr addrspace(3) %{{.*}}, i64
; CHECK: cmpxchg ptr addrspace(1) %{{.*}}, i64
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %g, ptr addrspace(3) %l, i1 %c) {
  %a = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(3) %l to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %b
  %r = cmpxchg ptr addrspace(4) %p, ptr addrspace(4) %a, ptr addrspace(4) %b monotonic monotonic
  %v = extractvalue {ptr addrspace(4), i1} %r, 0
  store i32 1, ptr addrspace(4) %v
  ret void
}
