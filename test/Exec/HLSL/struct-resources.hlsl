// The resources in a global struct take consecutive registers, and its numbers lie in $Globals.
// RUN: %exec %s --options= --options=-Od
// RUN: gen-dxc -T cs_6_5 -Fo %t.zebin %s
// RUN: llvm-readelf -p .ze_info %t.zebin | FileCheck %s

// CHECK: ConstantBuffer register(b0, space0)
// CHECK: StructuredBuffer register(t4, space0)
// CHECK: ByteAddressBuffer[2] register(t5, space0)
// CHECK: StructuredBuffer register(t8, space0)
// CHECK: RWStructuredBuffer register(u0, space0)

struct Base { StructuredBuffer<int3> Points; };
struct Table : Base {
  int Scale;
  ByteAddressBuffer Words[2];
  int Bias;
  int get(uint I) { return Scale * Points[1].y + Words[I].Load(0) + Bias; }
};
struct Output { RWStructuredBuffer<int> Unused, Values; };

Table Main : register(t4);
Base Others[3] : register(t7);
Output Out;

int first(Base B) { return B.Points[0].x; }

[numthreads(2, 1, 1)]
void main(uint I : SV_GroupIndex) { Out.Values[I] = Main.get(I) + first(Others[1]); }

/* HOST
out = garbage(i32, 2)
run("main", 2, 2, np.arange(16, dtype=i32), np.arange(6, dtype=i32), i32([100]), i32([200]),
    i32([1000, 0, 0]), out)
expect(out, [1104, 1204])
*/
