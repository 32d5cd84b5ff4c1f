// RUN: %exec %s -d bmg,pvc --flags=-enable-16bit-types --options=-DLANES=16 \
// RUN:   --options=-DLANES=32 '--options=-DLANES=16 -Od'
// RUN: %exec %s '--flags=-enable-16bit-types -spirv'

StructuredBuffer<int64_t> In : register(t0);
RWStructuredBuffer<int64_t> Out : register(u1);

#ifdef LANES
[WaveSize(LANES)]
#endif
[numthreads(50, 1, 1)]
void main(uint I : SV_GroupIndex) {
  int64_t X = In[I];
  uint At = 20 * I;
  Out[At++] = WaveGetLaneCount();
#ifdef LANES
  if (WaveGetLaneCount() != LANES)
    return;
#endif
  if (X & 1)
    return;
  Out[At++] = WaveGetLaneIndex();
  Out[At++] = WaveIsFirstLane();
  Out[At++] = WaveActiveBallot(X < 0).x;
  Out[At++] = WaveActiveCountBits(X < 0);
  Out[At++] = WavePrefixCountBits(X < 0);
  Out[At++] = WaveActiveAllTrue(!(X & 1)) + 2 * WaveActiveAnyTrue(X & 1);
  Out[At++] = WaveActiveSum(X);
  Out[At++] = WaveActiveMin(X);
  Out[At++] = WaveActiveMax((uint64_t)X);
  Out[At++] = WaveActiveMax((int16_t)X);
  Out[At++] = WaveActiveBitXor(X);
  Out[At++] = WaveActiveProduct((uint)X | 1);
  Out[At++] = WaveActiveSum(float2(0, (int)X & 255)).y;
  Out[At++] = WavePrefixSum((int)X);
  Out[At++] = WavePrefixProduct((uint)X | 1);
  Out[At++] = WaveReadLaneFirst(X);
  Out[At++] = WaveReadLaneAt(X, WaveActiveMax(WaveGetLaneIndex()));
  Out[At++] = WaveActiveMin((double)(int)X);
  Out[At++] = dot((int2)WaveActiveAllEqual(int2(X & 1, I)), int2(1, 2));
}

/* HOST
x, out = random(i64, 50), np.zeros((50, 20), i64)
x[::3] = x[::3] & 0xFFFFFFFF | x.min() & ~0xFFFFFFFF  # ties in the high half
run("main", 50, 50, x, out)
width = int(out[0, 0])
for i in np.flatnonzero(x % 2 == 0):
    lanes = np.array([j for j in range(50) if j // width == i // width and x[j] % 2 == 0])
    v, before = x[lanes], x[lanes[lanes < i]]
    expect(out[i], np.array([
        width, i % width, i == lanes[0], sum(1 << int(j) % width for j in lanes[v < 0]),
        (v < 0).sum(), (before < 0).sum(), 1, v.sum(), v.min(), v.view(u64).max().astype(i64),
        v.astype(i16).max(), np.bitwise_xor.reduce(v), (v.astype(u32) | 1).prod(dtype=u32),
        (v & 255).sum(), before.astype(i32).sum(dtype=i32),
        (before.astype(u32) | 1).prod(dtype=u32), v[0], v[-1], v.astype(i32).min(),
        1 + 2 * (len(v) == 1)], i64))
*/
