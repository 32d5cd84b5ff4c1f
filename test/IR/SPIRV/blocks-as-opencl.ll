; 2D blocks get the code that OpenCL C's get: one payload, and the offsets in the messages.
; RUN: %gen-llc %s -o %t.spirv && FileCheck %s < %t.spirv
; RUN: sed -e 's/__spirv_Subgroup2DBlockLoadINTEL(i32[ 0-9]*, i32[ 0-9]*, i32[ 0-9]*, i32[ 0-9]*, /_Z41intel_sub_group_2d_block_read_32b_8r16x1cPU3AS1viiiDv2_iPj(/' %s \
; RUN:   | %gen-llc -o %t.opencl && diff %t.spirv %t.opencl

; CHECK:      load_block2d{{.*}}flat[[[PAYLOAD:r[0-9]+]]:1]
; CHECK-NEXT: load_block2d{{.*}}flat[[[PAYLOAD]]:1+(0x0,0x8)]

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %y) {
  %own = alloca [16 x i32]
  %rest = getelementptr i32, ptr %own, i32 8
  %below = add i32 %y, 8
  %first = insertelement <2 x i32> zeroinitializer, i32 %y, i32 1
  %second = insertelement <2 x i32> zeroinitializer, i32 %below, i32 1
  call void @__spirv_Subgroup2DBlockLoadINTEL(i32 4, i32 16, i32 8, i32 1, ptr addrspace(1) %p, i32 64, i32 64, i32 64, <2 x i32> %first, ptr %own)
  call void @__spirv_Subgroup2DBlockLoadINTEL(i32 4, i32 16, i32 8, i32 1, ptr addrspace(1) %p, i32 64, i32 64, i32 64, <2 x i32> %second, ptr %rest)
  %all = load <16 x i32>, ptr %own, align 4
  store <16 x i32> %all, ptr addrspace(1) %p
  ret void
}

declare void @__spirv_Subgroup2DBlockLoadINTEL(i32, i32, i32, i32, ptr addrspace(1), i32, i32, i32, <2 x i32>, ptr)
