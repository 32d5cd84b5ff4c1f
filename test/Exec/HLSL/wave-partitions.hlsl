// RUN: %exec %s --options=-DLANES=16 --options=-DLANES=32 '--options=-DLANES=16 -Od'

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[WaveSize(LANES)]
[numthreads(32, 1, 1)]
void main(uint I : SV_GroupIndex) {
  uint X = In[I], At = 10 * I;
  Out[At++] = WaveGetLaneCount();
  if (X % 7 == 0)
    return;
  uint4 Same = WaveMatch(X % 3);
  Out[At++] = Same.x | Same.y | Same.z | Same.w;
  Out[At++] = WaveMatch(double2(X & 1, X & 2)).x;
  Out[At++] = WaveMultiPrefixSum(X, Same);
  Out[At++] = WaveMultiPrefixSum(float2(0, X & 255), Same).y;
  Out[At++] = WaveMultiPrefixProduct(X | 1, Same);
  Out[At++] = WaveMultiPrefixBitAnd(X, Same);
  Out[At++] = WaveMultiPrefixBitOr((uint64_t)X << 32, Same) >> 32;
  Out[At++] = WaveMultiPrefixBitXor(X, 0xFFFFFFFF);
  Out[At++] = WaveMultiPrefixCountBits(X & 8, Same);
}

/* HOST
x, out = random(u32, 32), np.zeros((32, 10), u32)
run("main", 32, 32, x, out)
width = int(out[0, 0])
for i in np.flatnonzero(x % 7):
    lanes = np.array([j for j in range(32) if j // width == i // width and x[j] % 7])
    same = lanes[x[lanes] % 3 == x[i] % 3]
    mask, v = lambda js: sum(1 << int(j) % width for j in js), x[same[same < i]]
    expect(out[i], np.array([
        width, mask(same), mask(lanes[x[lanes] % 4 == x[i] % 4]), v.sum(dtype=u32), (v & 255).sum(),
        (v | 1).prod(dtype=u32), np.bitwise_and.reduce(v), np.bitwise_or.reduce(v),
        np.bitwise_xor.reduce(x[lanes[lanes < i]]), np.count_nonzero(v & 8)], u32))
*/
