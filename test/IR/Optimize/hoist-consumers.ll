; RUN: sed s/GRFS/32/ %s | %gen-opt -passes=gen-hoist-consumers -S | FileCheck %s
; RUN: sed s/GRFS/128/ %s | %gen-opt -passes=gen-hoist-consumers -S | FileCheck %s --check-prefix=ROOMY

target triple = "spir64-intel-ptl"

declare i32 @llvm.gen.lane.id()

; The sum moves. A division could trap, and a conditional block need not run.
; CHECK-LABEL: @k(
; CHECK: %ab = add
; CHECK-NEXT: %abc = xor
; CHECK-NEXT: br i1 %go
; CHECK: side:
; CHECK-NEXT: %de = add
; CHECK: join:
; CHECK-NEXT: %fg = udiv
; ROOMY: join:
; ROOMY-NEXT: %ab = add
define spir_kernel void @k(ptr addrspace(1) %p, i1 %go) "gen-option-grf-count"="GRFS" {
  %lane = call i32 @llvm.gen.lane.id()
  %at = getelementptr i64, ptr addrspace(1) %p, i32 %lane
  %a = load volatile i64, ptr addrspace(1) %at
  %b = load volatile i64, ptr addrspace(1) %at
  %c = load volatile i64, ptr addrspace(1) %at
  %d = load volatile i64, ptr addrspace(1) %at
  %e = load volatile i64, ptr addrspace(1) %at
  %f = load volatile i64, ptr addrspace(1) %at
  %g = load volatile i64, ptr addrspace(1) %at
  br i1 %go, label %side, label %join
side:
  %de = add i64 %d, %e
  store volatile i64 %de, ptr addrspace(1) %at
  br label %join
join:
  %ab = add i64 %a, %b
  %abc = xor i64 %ab, %c
  %fg = udiv i64 %f, %g
  store volatile i64 %abc, ptr addrspace(1) %at
  store volatile i64 %fg, ptr addrspace(1) %at
  ret void
}
