// Structs and arrays of 3-vectors are copied to and from groupshared memory, and no further.
// RUN: %exec %s --flags=-enable-16bit-types %all-forms

struct Entry {
  half Weight;
  uint Count;
  float3 Points[2];
  void shift(float By) { Points[1] += By; }
};
groupshared Entry Entries[4];
groupshared float3 Pairs[4][2];
RWStructuredBuffer<float> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint I : SV_GroupIndex) {
  Entry Mine = {half(I), 10 * I, float3(1, 2, 3) * I, float3(4, 5, 6) * I};
  Entries[I] = Mine;
  Entries[I].shift(100);
  for (uint Turn = 4; Turn--;) {
    if (I == Turn)
      Pairs[I] = Mine.Points;
    GroupMemoryBarrierWithGroupSync();
  }
  InterlockedAdd(Entries[3 - I].Count, 1);
  GroupMemoryBarrierWithGroupSync();
  Entry Other = Entries[3 - I];
  Out[I] = Other.Weight + Other.Count + Other.Points[1].z;
  Out[4 + I] = Pairs[3 - I][0].x + Pairs[3 - I][1].z;
}

/* HOST
out, other = garbage(f32, 8), 3 - np.arange(4)
run("main", 4, 4, out)
expect(out, [*(17 * other + 101), *(7 * other)])
*/
