// A static matrix of a function, which Clang fills at run time, needs no memory.

// RUN: gen-dxc -T cs_6_5 -Rpass-analysis=gen-resources -Fo %t %s 2>&1 | FileCheck %s
// CHECK: 0 bytes of spills, 0 bytes of private memory

RWStructuredBuffer<float3> Data;

[numthreads(16, 1, 1)]
void main(uint I : SV_GroupIndex) {
  static const float3x3 Turn = {0, 1, 0, -1, 0, 0, 0, 0, 2};
  Data[I] = mul(Turn, Data[I]);
}
