; RUN: %gen-llc -filetype=obj %s -o %t.zebin
; RUN: %exec %s --binary %t.zebin

; The lanes part in the loop's header, and only one side can leave. They leave
; in different iterations, so after the loop neither the counter nor a load
; that it indexes is uniform.

; HOST: turns, out = random(i32, 32, 0, 9), garbage(i32, 32)
; HOST: run("leave", 32, 32, out, turns, i32(1))
; HOST: expect(out, turns + turns[turns])

target triple = "spir64"

declare i32 @llvm.gen.local.id(i32)

define spir_kernel void @leave(ptr addrspace(1) %out, ptr addrspace(1) %turns, i32 %go) {
entry:
  %id = call i32 @llvm.gen.local.id(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %turns, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %turn = load i32, ptr addrspace(1) %from
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mine = icmp sle i32 %turn, %i
  br i1 %mine, label %check, label %latch
check:
  store volatile i32 -1, ptr addrspace(1) %to
  %may = icmp ne i32 %go, 0
  br i1 %may, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  br label %header
exit:
  %at = getelementptr i32, ptr addrspace(1) %turns, i32 %i
  %other = load i32, ptr addrspace(1) %at
  %sum = add i32 %i, %other
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
