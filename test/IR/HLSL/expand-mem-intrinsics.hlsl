// A copy between resources follows the type of their elements.
// RUN: gen-dxc -T cs_6_5 -Xclang -emit-llvm %s | %gen-opt -passes=gen-expand-mem-intrinsics -S | FileCheck %s
// RUN: gen-dxc -T cs_6_5 -Xclang -emit-llvm -spirv %s | %gen-opt -passes=gen-expand-mem-intrinsics -S | FileCheck %s

struct Part { float2 Position; double Mass; };
struct Whole { int Tag; Part Parts[2]; };
StructuredBuffer<Whole> In;
RWStructuredBuffer<Whole> Out;

// CHECK-LABEL: define void @main
// CHECK: load <2 x float>, {{.*}} align 4
// CHECK: load double, {{.*}} align 4
// CHECK: load <2 x float>, {{.*}} align 4
// CHECK: load double, {{.*}} align 4
// CHECK-COUNT-4: store {{.*}} align 8
// CHECK-NEXT: ret void
[numthreads(8, 1, 1)]
void main(uint I : SV_GroupIndex) { Out[I].Parts = In[I].Parts; }
