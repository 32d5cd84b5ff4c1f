; RUN: %gen-opt -passes=gen-form-broadcasts -S %s | FileCheck %s

target triple = "spir64-intel-bmg"

declare i32 @llvm.gen.lane.id()
declare i32 @llvm.gen.shuffle(i32, i32)

; CHECK-LABEL: @lanes(
; CHECK: @llvm.gen.broadcast{{.*}}(i32 %lane, i32 3)
; CHECK: @llvm.gen.broadcast{{.*}}(i32 %lane, i32 %from)
; CHECK: @llvm.gen.shuffle(i32 %lane, i32 %lane)
define spir_kernel void @lanes(i32 %from) {
  %lane = call i32 @llvm.gen.lane.id()
  %constant = call i32 @llvm.gen.shuffle(i32 %lane, i32 3)
  %uniform = call i32 @llvm.gen.shuffle(i32 %lane, i32 %from)
  %own = call i32 @llvm.gen.shuffle(i32 %lane, i32 %lane)
  ret void
}

; The lanes agree on %n within the loop, and leave with different values.
; CHECK-LABEL: @after_loop(
; CHECK: @llvm.gen.broadcast{{.*}}(i32 %lane, i32 %n)
; CHECK: @llvm.gen.shuffle(i32 %lane, i32 %n)
define spir_kernel void @after_loop() {
entry:
  %lane = call i32 @llvm.gen.lane.id()
  br label %head
head:
  %n = phi i32 [ 0, %entry ], [ %next, %body ]
  br label %body
body:
  %inside = call i32 @llvm.gen.shuffle(i32 %lane, i32 %n)
  %next = add i32 %n, 1
  %again = icmp ult i32 %n, %lane
  br i1 %again, label %head, label %exit
exit:
  %outside = call i32 @llvm.gen.shuffle(i32 %lane, i32 %n)
  ret void
}
