; RUN: %gen-llc -O0 -stop-after=gen-assign-shapes %s -o - | FileCheck %s

; The copy of a phi's operand lands between the phis and the branch.

; CHECK: .loop:
; CHECK: G_PHI {{.*}}, [[COPY:%[0-9]+]](s32), %bb.
; CHECK-NEXT: [[COPY]]:lane32(s32) = COPY
; CHECK-NEXT: G_BRCOND

target triple = "spir64"

declare i32 @llvm.gen.local.id(i32)

define spir_kernel void @spin(ptr addrspace(1) %out, i32 %n, i32 %m) {
entry:
  %id = call i32 @llvm.gen.local.id(i32 0)
  %again = icmp eq i32 %n, %m
  br label %loop
loop:
  %x = phi i32 [ %id, %entry ], [ %n, %loop ]
  br i1 %again, label %loop, label %exit
exit:
  store i32 %x, ptr addrspace(1) %out
  ret void
}
