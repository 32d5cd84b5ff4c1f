// Threads store to, and update, single components of one vector or matrix.

// RUN: %exec %s %all-forms

struct Tally { uint2 Counts; int2x2 Grid; };
RWStructuredBuffer<Tally> Tallies : register(u0);
RWStructuredBuffer<uint2x2> Filled : register(u1);
RWStructuredBuffer<float> Reals : register(u2);
groupshared uint4x4 Tile;
groupshared uint4x2 Rows;
groupshared uint4 Sums;
groupshared float2 Pair;

[numthreads(16, 1, 1)]
void main(uint I : SV_GroupIndex) {
  Tile[I / 4][I % 4] = I;
  if (I < 4) {
    Rows[I] = uint2(I, 10 * I);
    Filled[0][I % 2][I / 2] = I + 1;
  }
  Sums = 0;
  Pair = float2(1.5, 2.5);
  GroupMemoryBarrierWithGroupSync();
  uint Before;
  InterlockedAdd(Sums[I % 4], Tile[I % 4][I / 4]);
  InterlockedOr(Tallies[0].Counts.y, 1u << I, Before);
  InterlockedMin(Tallies[0].Grid[I % 2].y, -(int)I);
  InterlockedAdd(Tallies[0].Grid._21, 1);
  InterlockedCompareStoreFloatBitwise(Pair.y, 2.5, 7.5);
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(Tallies[0].Counts.yx.y, Before >> I & 1);
  if (I < 4) {
    float Old;
    InterlockedExchange(Reals[I], Sums[I] + Rows[3 - I].y + Pair.y, Old);
    Reals[4 + I] = Old;
  }
}

/* HOST
tally, filled, reals = np.zeros(6, i32), garbage(u32, 4), np.arange(8, dtype=f32)
run("main", 16, 16, tally, filled, reals)
expect(tally, [0, 0xFFFF, 0, 16, -14, -15])
expect(filled, [1, 2, 3, 4])
expect(reals, [16 * i + 6 + 10 * (3 - i) + 7.5 for i in range(4)] + [0, 1, 2, 3])
*/
