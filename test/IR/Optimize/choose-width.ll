; RUN: %gen-opt -passes=gen-choose-width -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @light(
; CHECK: store i32 32,
define spir_kernel void @light(ptr addrspace(1) %out) {
  %width = call i32 @llvm.gen.simd.width.i32()
  store i32 %width, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @required(
; CHECK: store i32 16,
define spir_kernel void @required(ptr addrspace(1) %out) !intel_reqd_sub_group_size !{i32 16} {
  %width = call i32 @llvm.gen.simd.width.i32()
  store i32 %width, ptr addrspace(1) %out
  ret void
}

; At SIMD16, 256 registers leave room for 512 work-items.
; CHECK: @fits({{.*}} #[[FITS:[0-9]+]]
define spir_kernel void @fits() !intel_reqd_sub_group_size !{i32 16} !max_work_group_size !{i32 256, i32 2, i32 1} {
  ret void
}

; CHECK: @exceeds({{.*}} #[[EXCEEDS:[0-9]+]]
define spir_kernel void @exceeds() !intel_reqd_sub_group_size !{i32 16} !max_work_group_size !{i32 513, i32 1, i32 1} {
  ret void
}

; CHECK-DAG: #[[FITS]] = {{.*}}"gen-max-grf-count"="256"
; CHECK-DAG: #[[EXCEEDS]] = {{.*}}"gen-max-grf-count"="128"

declare i32 @llvm.gen.simd.width.i32()
