// RUN: %exec %s %all-forms
// RUN: gen-dxc -T cs_6_5 %s | FileCheck %s --implicit-check-not=load.ugm.d32.

// Neighbouring elements share a message, and each keeps its own bounds.

/* HOST
first = np.array([0, 1, 2, 3, 0x07FF0000, 0x10000000, 0x3FFFFFFF, 0x40000001], u32)
words, out = np.arange(1, 11, dtype=u32), garbage(u32, (8, 2))
run("main", 8, 8, np.repeat(first, 2), words, words, out)
for i, got in zip(first.tolist(), out):
    def at(index):
        return words[index] if index < 10 else 0
    expect(got, [sum(at((4 * i + n) % 2**32) << 8 * n for n in range(4)),
                 at((16 * i + 20) % 2**32 // 4) | at((16 * i + 24) % 2**32 // 4) << 8])
*/

StructuredBuffer<uint2> First : register(t0);
StructuredBuffer<uint> Words : register(t1);
ByteAddressBuffer Bytes : register(t2);
RWStructuredBuffer<uint2> Out : register(u3);

// CHECK: load.ugm.d32x2.a32 {{.*}} bti[0]
// CHECK-DAG: load.ugm.d32x4.a32 {{.*}} bti[1]
// CHECK-DAG: load.ugm.d32x2.a32 {{.*}} bti[2]
[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  uint i = First[lane].x, j = First[lane].y;
  Out[lane] = uint2(Words[4 * i] | Words[4 * i + 1] << 8 | Words[4 * i + 2] << 16 | Words[4 * i + 3] << 24,
                    Bytes.Load(16 * j + 20) | Bytes.Load(16 * j + 24) << 8);
}
