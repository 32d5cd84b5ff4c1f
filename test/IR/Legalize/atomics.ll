; RUN: %gen-opt -passes=gen-expand-atomics -S %s | FileCheck %s

; CHECK-LABEL: @ordered(
; CHECK-NEXT: @llvm.gen.fence(i32 19, i32 0)
; CHECK-NEXT: atomicrmw fadd {{.*}} monotonic
; CHECK-NEXT: atomicrmw or {{.*}}, i32 0 monotonic
; CHECK-NEXT: @llvm.gen.fence(i32 11, i32 2)
; CHECK-NEXT: ret
define i32 @ordered(ptr addrspace(1) %p) {
  atomicrmw fadd ptr addrspace(1) %p, float 1.0 syncscope("workgroup") release
  %v = load atomic i32, ptr addrspace(1) %p acquire, align 4
  ret i32 %v
}

; CHECK-LABEL: @loops(
; CHECK-NEXT: atomicrmw or ptr addrspace(3) %l, i32 0
; CHECK: fadd float
; CHECK: cmpxchg ptr addrspace(3) %l, i32
; CHECK: add i8
; CHECK: cmpxchg ptr addrspace(1) {{.*}}, i16
; CHECK: load i32, ptr %own
define void @loops(ptr addrspace(3) %l, ptr addrspace(1) %g, ptr %own) {
  atomicrmw fadd ptr addrspace(3) %l, float 1.0 monotonic
  atomicrmw add ptr addrspace(1) %g, i8 1 monotonic
  atomicrmw add ptr %own, i32 1 seq_cst
  ret void
}
