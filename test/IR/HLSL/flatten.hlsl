// RUN: gen-dxc -T cs_6_5 -emit-pristine-llvm %s | %gen-opt -passes=gen-flatten-shader -S | FileCheck %s
// RUN: gen-dxc -T cs_6_5 -emit-pristine-llvm -spirv %s | %gen-opt -passes=gen-flatten-shader -S | FileCheck %s

// CHECK-DAG: @Shared = internal addrspace(3) global [4 x <3 x float>] poison
// CHECK-DAG: @_ZL5Table = private unnamed_addr addrspace(2) constant [2 x float]
groupshared float3 Shared[4];
static const float Table[2] = {1, 2};
static float Total = 5;

__attribute__((noinline)) void add(uint I) { Total += Table[I]; }

// CHECK-NOT: define
// CHECK: define void @main()
// CHECK: %_ZL5Total = alloca float
// CHECK: store float 5.000000e+00, ptr %_ZL5Total
// CHECK: fadd reassoc nsz arcp afn float
// CHECK: store <3 x float> {{.*}} addrspace(3) {{.*}}, align 4
// CHECK-NOT: define
[numthreads(2, 1, 1)]
void main(uint I : SV_GroupIndex) {
  add(I);
  Shared[I] = Total;
}
