; RUN: %gen-opt -passes=gen-hide-null-pointers -S %s | FileCheck %s
; RUN: %gen-llc %s -o %t

target triple = "spir64"

; CHECK: [[NULL:%.*]] = freeze ptr addrspace(4) null
; CHECK: %never = phi ptr addrspace(4) [ {{%.*}}, %entry ], [ %still, %loop ]
; CHECK: %still = select i1 %c, ptr addrspace(4) %never, ptr addrspace(4) [[NULL]]
; CHECK: %maybe = select i1 %d, ptr addrspace(4) %real, ptr addrspace(4) null
define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  %real = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %c = icmp eq i32 %n, 1
  %d = icmp eq i32 %n, 2
  br i1 %d, label %loop, label %exit

loop:
  %never = phi ptr addrspace(4) [ undef, %entry ], [ %still, %loop ]
  %still = select i1 %c, ptr addrspace(4) %never, ptr addrspace(4) null
  %flag = load volatile i32, ptr addrspace(1) %p
  %again = icmp eq i32 %flag, 0
  br i1 %again, label %loop, label %exit

exit:
  %either = phi ptr addrspace(4) [ %still, %loop ], [ %real, %entry ]
  store i32 1, ptr addrspace(4) %either
  %maybe = select i1 %d, ptr addrspace(4) %real, ptr addrspace(4) null
  store i32 2, ptr addrspace(4) %maybe
  ret void
}
