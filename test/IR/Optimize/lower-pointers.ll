; RUN: %gen-opt -passes=gen-lower-pointers -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @copy(
; CHECK: [[X:%.*]] = call i32 @llvm.gen.load{{.*}}(i64 %{{.*}}, i32 0, i32 0,
; CHECK: call void @llvm.gen.store{{.*}}(i32 {{.*}}, i32 0, i32 1, {{.*}}, i32 [[X]])
define spir_kernel void @copy(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  %x = load i32, ptr addrspace(1) %from
  store i32 %x, ptr addrspace(3) %to
  ret void
}
