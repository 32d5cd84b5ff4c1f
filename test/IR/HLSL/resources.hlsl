// DEFINE: %{lower} = %gen-opt -passes=gen-lower-shader-resources -S
// RUN: gen-dxc -T cs_6_5 -Xclang -emit-llvm %s | %{lower} | FileCheck %s --check-prefixes=CHECK,DX
// RUN: gen-dxc -T cs_6_5 -Xclang -emit-llvm -spirv %s | %{lower} | FileCheck %s --check-prefixes=CHECK,VK

StructuredBuffer<int2> In : register(t1);
RWStructuredBuffer<int> Unused;
RWStructuredBuffer<int> Fixed : register(u2);
// Three registers fit only after u2, but one Vulkan binding fits before it.
RWBuffer<int> Array[3];
AppendStructuredBuffer<int> List : register(u9, space1);

// CHECK: define spir_kernel void @main(
// CHECK-SAME: ptr addrspace(1) readonly "gen-surface" %In,
// CHECK-SAME: ptr addrspace(1) "gen-surface" %List, ptr addrspace(1) "gen-surface" %List.counter)
// CHECK: [[INDEX:%.*]] = call i32 @llvm.umin.i32(i32 %{{.*}}, i32 268304384)
// CHECK: mul nuw nsw i32 [[INDEX]], 8
// CHECK: load {{.*}} ptr addrspace(1) {{.*}} !invariant.load
// CHECK: [[IMAGE:%.*]] = call {{.*}} @gen.resource.element.image5000002({{.*}} %Array.0, i32 %{{.*}}, i32 3)
// CHECK: call void @gen.image.write.Store.image5000002.i32.v4i32({{.*}} [[IMAGE]],
// CHECK: call i32 @gen.buffer.width(ptr addrspace(1) %Fixed, i32 4)
// CHECK: atomicrmw add ptr addrspace(1) %{{.*}}, i32 1 syncscope("device") monotonic

// DX: !{!"In", !"Fixed", !"Array.0", !"Array.1", !"Array.2", !"List", !"List.counter"}
// DX: !{!"StructuredBuffer register(t1, space0)", !"RWStructuredBuffer register(u2, space0)", !"RWBuffer[3] register(u3, space0)",
// DX-SAME: !"Counter register(u9, space1)"}
// VK: !{!"RWBuffer[3] binding(0, 0)",
// VK-SAME: !"StructuredBuffer binding(1, 0)", !"RWStructuredBuffer binding(2, 0)", !"RWStructuredBuffer binding(9, 1)", !"Counter binding(9, 1)"}
[numthreads(4, 1, 1)]
void main(uint I : SV_GroupIndex) {
  Array[I][7] = In[I].y;
  uint Count, Stride;
  Fixed.GetDimensions(Count, Stride);
  List.Append((int)Count);
}
