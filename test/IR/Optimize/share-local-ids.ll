; RUN: %gen-opt -passes=gen-share-local-ids -S %s | FileCheck %s

target triple = "spir64-intel-bmg"

; A thread of 32 lanes has two rows of 16, but one plane.
; CHECK-LABEL: @any_width(
; CHECK-NOT: broadcast{{.*}}%y
; CHECK:     broadcast{{.*}}(i32 %z, i32 0)
; CHECK-NOT: broadcast
define spir_kernel void @any_width() "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %y = call i32 @llvm.gen.local.id.i32(i32 1)
  %z = call i32 @llvm.gen.local.id.i32(i32 2)
  ret void
}

; CHECK-LABEL: @narrow(
; CHECK: broadcast{{.*}}(i32 %y, i32 0)
define spir_kernel void @narrow() "uniform-work-group-size"="true" !reqd_work_group_size !0 !intel_reqd_sub_group_size !1 {
  %y = call i32 @llvm.gen.local.id.i32(i32 1)
  ret void
}

; The last group of a row may be narrower.
; CHECK-LABEL: @partial_groups(
; CHECK-NOT: broadcast
; CHECK:     ret void
define spir_kernel void @partial_groups() !reqd_work_group_size !0 !intel_reqd_sub_group_size !1 {
  %y = call i32 @llvm.gen.local.id.i32(i32 1)
  ret void
}

declare i32 @llvm.gen.local.id.i32(i32)

!0 = !{i32 16, i32 2, i32 2}
!1 = !{i32 16}
