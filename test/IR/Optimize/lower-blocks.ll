; RUN: %gen-opt -passes=gen-lower-blocks -S %s | FileCheck %s

target triple = "spir64-intel-bmg"

declare <5 x i32> @llvm.gen.block.read(ptr addrspace(1))

; Four rows of 16 dwords fill a message.
; CHECK: <4 x i32> @llvm.gen.block.load
; CHECK: getelementptr i8, ptr addrspace(1) %p, i32 256
; CHECK: i32 @llvm.gen.block.load
define spir_kernel void @five_rows(ptr addrspace(1) %p) !intel_reqd_sub_group_size !0 {
  %rows = call <5 x i32> @llvm.gen.block.read(ptr addrspace(1) %p)
  ret void
}

!0 = !{i32 16}
