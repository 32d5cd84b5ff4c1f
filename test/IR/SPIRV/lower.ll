; RUN: %gen-opt -passes=gen-lower-spirv -S %s | FileCheck %s

target triple = "spir64"

@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>

; A load of the low half of one element.
; CHECK-LABEL: @variable(
; CHECK:         call i32 @llvm.gen.group.id{{.*}}(i32 2)
; CHECK-NOT:     load
; CHECK:         ret i32
define i32 @variable() {
  %z = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 16)
  ret i32 %z
}

; The name says whether an operation is signed, and the mangled types do not.
; CHECK-LABEL: @signs(
; CHECK-NEXT:    call i32 @llvm.umax.i32
; CHECK-NEXT:    atomicrmw min ptr addrspace(1) %p, i32 %{{.*}} syncscope("device") acq_rel
define i32 @signs(ptr addrspace(1) %p, i32 %x) {
  %m = call i32 @_Z17__spirv_ocl_u_maxii(i32 %x, i32 7)
  %r = call i32 @_Z18__spirv_AtomicSMinPU3AS1jiij(ptr addrspace(1) %p, i32 1, i32 8, i32 %m)
  ret i32 %r
}

; A barrier of the whole device, a group that is no constant, and a block that no message stores.
; CHECK-LABEL: @unknown(
; CHECK:         call void @__spirv_ControlBarrier(i32 1,
; CHECK-NEXT:    call i32 @__spirv_GroupIAdd(i32 %scope,
; CHECK-NEXT:    call void @__spirv_Subgroup2DBlockStoreINTEL(
define i32 @unknown(i32 %scope, ptr %from, ptr addrspace(1) %to) {
  call void @__spirv_ControlBarrier(i32 1, i32 1, i32 528)
  %sum = call i32 @__spirv_GroupIAdd(i32 %scope, i32 0, i32 1)
  call void @__spirv_Subgroup2DBlockStoreINTEL(i32 4, i32 16, i32 16, i32 1, ptr %from,
      ptr addrspace(1) %to, i32 64, i32 16, i32 64, <2 x i32> zeroinitializer)
  ret i32 %sum
}

declare i32 @_Z17__spirv_ocl_u_maxii(i32, i32)
declare i32 @_Z18__spirv_AtomicSMinPU3AS1jiij(ptr addrspace(1), i32, i32, i32)
declare void @__spirv_ControlBarrier(i32, i32, i32)
declare i32 @__spirv_GroupIAdd(i32, i32, i32)
declare void @__spirv_Subgroup2DBlockStoreINTEL(i32, i32, i32, i32, ptr, ptr addrspace(1), i32, i32, i32, <2 x i32>)
