; RUN: %gen-opt -passes=gen-lower-cbuffers -S %s | FileCheck %s --implicit-check-not=global --implicit-check-not=hlsl.cbs
; RUN: sed /store/d %s | not %gen-opt -passes=gen-lower-cbuffers -disable-output 2>&1 | FileCheck %s --check-prefix=UNBOUND
; RUN: sed 's/@second}/@second, null}/' %s | not %gen-opt -passes=gen-lower-cbuffers -disable-output 2>&1 | FileCheck %s --check-prefix=MALFORMED

; UNBOUND: error: the handle of cbuffer 'CB' is never created from a binding
; MALFORMED: error: !hlsl.cbs must list

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Layout = type <{ float, target("spirv.Padding", 12), <2 x i64> }>

@CB.cb = global target("spirv.VulkanBuffer", %Layout, 2, 0) poison
@first = external addrspace(12) global float
@second = external addrspace(12) global <2 x i64>

; CHECK: [[HANDLE:%.*]] = call {{.*}} @llvm.spv.resource.handlefrombinding{{.*}}(i32 1, i32 2,
; CHECK-NEXT: [[START:%.*]] = call ptr addrspace(12) @llvm.spv.resource.getpointer{{.*}} [[HANDLE]], i32 0)
; CHECK-NEXT: %second = getelementptr i8, ptr addrspace(12) [[START]], i32 16
; CHECK-NEXT: [[HIGH:%.*]] = getelementptr i8, ptr addrspace(12) %second, i64 8
; CHECK-NEXT: load i64, ptr addrspace(12) [[HIGH]]
define i64 @main() {
  %handle = call target("spirv.VulkanBuffer", %Layout, 2, 0) @llvm.spv.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr null)
  store target("spirv.VulkanBuffer", %Layout, 2, 0) %handle, ptr @CB.cb
  %value = load i64, ptr addrspace(12) getelementptr (i8, ptr addrspace(12) @second, i64 8)
  ret i64 %value
}

!hlsl.cbs = !{!0}
!0 = !{ptr @CB.cb, ptr addrspace(12) @first, ptr addrspace(12) @second}
