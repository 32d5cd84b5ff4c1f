; A float3 has 12 bytes in DXIL, and 16 in Vulkan and in spir64.
; RUN: %gen-opt -mtriple=dxil-unknown-shadermodel6.5-compute -passes=gen-retarget-shader -S %s \
; RUN:   -data-layout=e-p:32:32-i64:64-v96:32:32 | FileCheck %s --check-prefixes=CHECK,DX
; RUN: %gen-opt -mtriple=spirv1.6-unknown-vulkan1.3-compute -passes=gen-retarget-shader -S %s \
; RUN:   -data-layout=e-i64:64-v96:128 | FileCheck %s --check-prefixes=CHECK,VK

; CHECK: target datalayout = "e-i64:64-v16:16-{{.*}}-G1"
; CHECK: target triple = "spir64-intel-bmg"

; DX: @table = addrspace(2) constant [6 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6]
; VK: @table = addrspace(2) constant [2 x <3 x i32>]
@table = addrspace(2) constant [2 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 4, i32 5, i32 6>]

; DX: %own = alloca [12 x i32]
; VK: %own = alloca [4 x <3 x i32>]
; DX: [[BYTES:%.*]] = mul i32 %i, 12
; DX: getelementptr i8, ptr addrspace(2) @table, i32 [[BYTES]]
; VK: getelementptr <3 x i32>, ptr addrspace(2) @table, i32 %i
; CHECK: getelementptr i32, ptr %own, i32 %i
define void @main(i32 %i) {
  %own = alloca [4 x <3 x i32>]
  %from = getelementptr <3 x i32>, ptr addrspace(2) @table, i32 %i
  %value = load <3 x i32>, ptr addrspace(2) %from, align 4
  %to = getelementptr i32, ptr %own, i32 %i
  store <3 x i32> %value, ptr %to, align 4
  ret void
}
