; RUN: %gen-opt -passes=gen-promote-resources -gen-small-buffers -S %s | FileCheck %s
; RUN: %gen-opt -passes=gen-promote-resources -S %s | FileCheck %s --check-prefix=OFF
; RUN: %gen-opt -passes=gen-promote-resources -gen-small-buffers -gen-promote-resources=false -S %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; RUN: %gen-opt -passes=gen-promote-resources -gen-small-buffers -disable-output %s \
; RUN:   -pass-remarks=gen-promote -pass-remarks-missed=gen-promote 2>&1 | FileCheck %s --check-prefix=WHY

target triple = "spir64"

; Without the option only a shader's buffers are promoted.
; OFF-NOT: "gen-slot"
; OFF: @shader({{.*}}"gen-slot"="2"

; CHECK-LABEL: @accesses(ptr addrspace(1) %unused, ptr addrspace(1) "gen-slot"="0" %a)
; CHECK:      [[START:%.*]] = call ptr addrspace(16) @llvm.gen.surface.pointer{{.*}}(i32 0)
; CHECK-NEXT: [[OFFSET:%.*]] = call i32 @llvm.gen.argument.i32(i32 {{[0-9]+}}, i32 1, i32 0)
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 [[OFFSET]] to i64
; CHECK-NEXT: [[A:%.*]] = getelementptr inbounds nuw i8, ptr addrspace(16) [[START]], i64 [[WIDE]]
; CHECK-NEXT: [[P:%.*]] = getelementptr inbounds i32, ptr addrspace(16) [[A]], i64 3
; CHECK-NEXT: load volatile i32, ptr addrspace(16) [[P]], align 16, !range
; CHECK-NEXT: store i32 %v, ptr addrspace(16) [[A]], align 2, !nontemporal
; CHECK-NEXT: atomicrmw add ptr addrspace(16) [[P]], i32 1 seq_cst
; CHECK-NEXT: cmpxchg ptr addrspace(16) [[P]]
; CHECK-NEXT: ret void
; WHY: buffer 'a' is in slot 0 of the binding table
define spir_kernel void @accesses(ptr addrspace(1) %unused, ptr addrspace(1) %a) {
  %p = getelementptr inbounds i32, ptr addrspace(1) %a, i64 3
  %generic = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %v = load volatile i32, ptr addrspace(4) %generic, align 16, !range !0
  store i32 %v, ptr addrspace(1) %a, align 2, !nontemporal !1
  atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst
  cmpxchg ptr addrspace(1) %p, i32 0, i32 1 monotonic monotonic
  ret void
}

; CHECK-LABEL: @loop(
; CHECK:     phi ptr addrspace(16)
; CHECK:     load i32, ptr addrspace(16) {{.*}} !invariant.load
; CHECK:     select i1 %swap, ptr addrspace(16)
; CHECK-NOT: addrspace(2)
; CHECK:     ret void
define spir_kernel void @loop(ptr addrspace(2) %a, ptr addrspace(2) %b, i1 %swap) {
entry:
  br label %body
body:
  %p = phi ptr addrspace(2) [ %a, %entry ], [ %chosen, %body ]
  %v = load i32, ptr addrspace(2) %p
  %next = getelementptr i32, ptr addrspace(2) %p, i32 %v
  %chosen = select i1 %swap, ptr addrspace(2) %b, ptr addrspace(2) %next
  %done = icmp eq i32 %v, 0
  br i1 %done, label %exit, label %body
exit:
  ret void
}

; CHECK-LABEL: @kept(
; CHECK-SAME: ptr addrspace(1) %escapes, ptr addrspace(1) %compared, ptr addrspace(1) %mixed, ptr addrspace(1) "gen-slot"="0" %table)
; CHECK: store i32 1, ptr addrspace(1) %escapes
; CHECK: store i32 2, ptr addrspace(1) %compared
; CHECK: store i32 3, ptr addrspace(1) %either
; WHY: buffer 'escapes' keeps its 64-bit address: its address escapes
; WHY: buffer 'compared' keeps its 64-bit address: its address is compared
; WHY: buffer 'mixed' keeps its 64-bit address: it is mixed with a pointer that cannot be traced
define spir_kernel void @kept(ptr addrspace(1) %escapes, ptr addrspace(1) %compared, ptr addrspace(1) %mixed, ptr addrspace(1) %table) {
  %loaded = load ptr addrspace(1), ptr addrspace(1) %table
  store ptr addrspace(1) %escapes, ptr addrspace(1) %table
  %null = icmp eq ptr addrspace(1) %compared, null
  %either = select i1 %null, ptr addrspace(1) %mixed, ptr addrspace(1) %loaded
  store i32 1, ptr addrspace(1) %escapes
  store i32 2, ptr addrspace(1) %compared
  store i32 3, ptr addrspace(1) %either
  ret void
}

; CHECK-LABEL: @shader(
; CHECK:      [[SLOT:%.*]] = add nuw i32 %index, 1
; CHECK-NEXT: [[ELEMENT:%.*]] = call ptr addrspace(16) @llvm.gen.surface.pointer{{.*}}(i32 [[SLOT]])
; CHECK-NEXT: [[BYTES:%.*]] = call i64 @llvm.gen.argument.i64(i32 {{[0-9]+}}, i32 0, i32 0)
; CHECK-NEXT: [[LOW:%.*]] = trunc i64 [[BYTES]] to i32
; CHECK-NEXT: [[WIDTH:%.*]] = udiv i32 [[LOW]], 12
; CHECK-NEXT: store i32 [[WIDTH]], ptr addrspace(16) [[ELEMENT]]
define spir_kernel void @shader(ptr addrspace(1) "gen-surface" %out, ptr addrspace(1) "gen-surface" %first, ptr addrspace(1) "gen-surface" %second, i32 %index) {
  %element = call ptr addrspace(1) @gen.resource.element.p1(ptr addrspace(1) %first, i32 %index, i32 2)
  %width = call i32 @gen.buffer.width(ptr addrspace(1) %out, i32 12)
  store i32 %width, ptr addrspace(1) %element
  store i32 0, ptr addrspace(1) %out
  ret void
}

declare ptr addrspace(1) @gen.resource.element.p1(ptr addrspace(1), i32, i32)
declare i32 @gen.buffer.width(ptr addrspace(1), i32)

!0 = !{i32 0, i32 9}
!1 = !{i32 1}
