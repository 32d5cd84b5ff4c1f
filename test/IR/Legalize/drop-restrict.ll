; RUN: %gen-opt -passes=gen-drop-restrict -S %s | FileCheck %s

declare void @llvm.gen.barrier()
declare void @paint_fence_barrier()

define void @wait() {
  call void @llvm.gen.barrier()
  ret void
}

; CHECK: @through_call(ptr addrspace(1) %g, ptr addrspace(3) %l, ptr addrspace(2) noalias %c)
define void @through_call(ptr addrspace(1) noalias %g, ptr addrspace(3) noalias %l, ptr addrspace(2) noalias %c) {
  call void @wait()
  ret void
}

; CHECK: @acquires(ptr addrspace(1) %data, ptr addrspace(1) %flag)
define void @acquires(ptr addrspace(1) noalias %data, ptr addrspace(1) %flag) {
  load atomic i32, ptr addrspace(1) %flag acquire, align 4
  ret void
}

; CHECK: @fences(ptr addrspace(1) %data)
define void @fences(ptr addrspace(1) noalias %data) {
  fence release
  ret void
}

; CHECK: @alone(ptr addrspace(1) noalias %data, ptr addrspace(1) %count)
define void @alone(ptr addrspace(1) noalias %data, ptr addrspace(1) %count) {
  call void @paint_fence_barrier()
  atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  ret void
}

; What is left when another compiler has inlined the function.
; CHECK-LABEL: @scoped(
; CHECK-NEXT: store {{.*}} !alias.scope
; CHECK-NEXT: call void @llvm.gen.barrier(){{$}}
; CHECK-NEXT: call void @wait(){{$}}
; CHECK-NEXT: call void @fences(ptr addrspace(1) %data){{$}}
; CHECK-NEXT: fence acquire{{$}}
; CHECK-NEXT: call void @alone(ptr addrspace(1) noalias %data, ptr addrspace(1) null), !noalias
define void @scoped(ptr addrspace(1) %data) {
  store i32 0, ptr addrspace(1) %data, !alias.scope !0
  call void @llvm.gen.barrier(), !noalias !0
  call void @wait(), !noalias !0
  call void @fences(ptr addrspace(1) noalias %data), !alias.scope !0
  fence acquire, !noalias !0
  call void @alone(ptr addrspace(1) noalias %data, ptr addrspace(1) null), !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
