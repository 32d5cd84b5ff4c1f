; RUN: %gen-opt -passes=gen-combine-atomics -S %s | FileCheck %s
target triple = "spir64-intel-bmg"

declare i32 @llvm.gen.local.id(i32)

; CHECK-LABEL: @count
; CHECK: [[LANES:%.*]] = call {{.*}}i32 @llvm.gen.ballot
; CHECK: [[COUNT:%.*]] = call {{.*}}i32 @llvm.ctpop.i32(i32 [[LANES]])
; CHECK: br i1
; CHECK: atomicrmw add ptr addrspace(1) %p, i32 [[COUNT]]
; CHECK: call {{.*}}i32 @llvm.gen.broadcast
define spir_kernel void @count(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @maximum
; CHECK: [[MOST:%.*]] = call {{.*}}i32 @llvm.gen.reduce
; CHECK: atomicrmw umax ptr addrspace(3) %p, i32 [[MOST]]
; CHECK-NOT: scan
define spir_kernel void @maximum(ptr addrspace(3) %p) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %old = atomicrmw umax ptr addrspace(3) %p, i32 %id monotonic
  ret void
}

; An address for each lane, a float, an exchange, and one lane alone.
; CHECK-LABEL: @left_alone
; CHECK-NOT: ballot
; CHECK: ret void
define spir_kernel void @left_alone(ptr addrspace(1) %p) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %a = atomicrmw add ptr addrspace(1) %own, i32 1 monotonic
  %b = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  %c = atomicrmw xchg ptr addrspace(1) %p, i32 1 monotonic
  %leads = icmp eq i32 %id, 0
  br i1 %leads, label %then, label %end
then:
  %d = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  br label %end
end:
  ret void
}
