; RUN: %gen-opt -passes=gen-lower-pointers %s | %gen-opt -passes=gen-fit-messages -S | FileCheck %s
target triple = "spir64-intel-bmg"

declare i32 @llvm.gen.local.id(i32)

; CHECK-LABEL: @narrow
; CHECK: call {{.*}}<8 x i32> @llvm.gen.load
; CHECK: call {{.*}}void @llvm.gen.store{{.*}} <8 x i32>
define spir_kernel void @narrow(ptr addrspace(1) %p) "gen-simd-width"="16" {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %own = getelementptr <8 x i32>, ptr addrspace(1) %p, i32 %id
  %data = load <8 x i32>, ptr addrspace(1) %own
  store <8 x i32> %data, ptr addrspace(1) %own
  ret void
}

; CHECK-LABEL: @wide
; CHECK-COUNT-2: call {{.*}}<4 x i32> @llvm.gen.load
; CHECK-COUNT-2: call {{.*}}void @llvm.gen.store{{.*}} <4 x i32>
define spir_kernel void @wide(ptr addrspace(1) %p) "gen-simd-width"="32" {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %own = getelementptr <8 x i32>, ptr addrspace(1) %p, i32 %id
  %data = load <8 x i32>, ptr addrspace(1) %own
  store <8 x i32> %data, ptr addrspace(1) %own
  ret void
}
