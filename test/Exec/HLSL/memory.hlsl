// Statics, tables, groupshared memory, byte addresses and atomics.
// RUN: %exec %s -d bmg,pvc %all-forms

struct Tally {
  uint Sum;
  void add(uint X) { Sum += X; }
};
static const float3 Table[3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
static int Slots[4] = {10, 20, 30, 40};
static Tally Own;
groupshared float3 Shared[40];
groupshared uint Largest;

RWByteAddressBuffer Bytes : register(u0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(5, 4, 2)]
void main(uint3 Global : SV_DispatchThreadID, uint3 Local : SV_GroupThreadID,
          uint3 Group : SV_GroupID, uint I : SV_GroupIndex) {
  Shared[I] = Table[I % 3] * I;
  if (I == 0)
    Largest = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedMax(Largest, I);
  AllMemoryBarrierWithGroupSync();

  uint At = 5 * (40 * Group.y + I);
  Slots[I % 4] += I;
  Own.add(I);
  Own.add(Largest);
  Out[At] = Shared[39 - I].z;
  Out[At + 1] = Slots[Local.y] + Own.Sum;
  Out[At + 2] = dot(Global, uint3(1, 10, 100));
  // The optimiser may merge these loads from three kinds of memory.
  Out[At + 3] = I % 3 == 0 ? Slots[Local.z] : I % 3 == 1 ? Out[At] : Table[1][Local.z];
  Bytes.Store<float3>(8 + 12 * (40 * Group.y + I), Table[I % 3]);
  Out[At + 4] = Bytes.Load2(12 + 12 * (40 * Group.y + I)).y;
  Bytes.InterlockedAdd(0, 2);
  Bytes.InterlockedMin(4, -(int)I);
}

/* HOST
words, out = np.zeros(2 + 240, i32), garbage(i32, (2, 40, 5))
run("main", (5, 8, 2), (5, 4, 2), words, out)
i, table = np.arange(40), np.arange(1, 10, dtype=f32).reshape(3, 3)
x, y, z = i % 5, i // 5 % 4, i // 20
def slot(n):
    return 10 * (n + 1) + i * (n == i % 4)
shared = (table[i % 3, 2] * i)[::-1]
for group in range(2):
    expect(out[group].T, [shared, slot(y) + i + 39, x + 10 * (y + 4 * group) + 100 * z,
                          np.choose(i % 3, [slot(z), shared, 4 + z]), table[i % 3, 2].view(i32)])
expect(words[:2], [160, -39])
expect(words[2:].view(f32).reshape(2, 40, 3), table[i % 3])
*/
