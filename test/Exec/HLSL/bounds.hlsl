// No index reaches into a buffer by wrapping around, with offsets folded or not.
// RUN: %exec %s %all-forms '--options=-mllvm -gen-fold-offsets=false'

struct Triple { uint A, B, C; };
cbuffer Short : register(b0) { uint4 Rows[8]; };
StructuredBuffer<uint> Indices : register(t1);
StructuredBuffer<Triple> In : register(t2);
Buffer<uint> Texels : register(t3);
ByteAddressBuffer Bytes : register(t4);
RWStructuredBuffer<uint> Out : register(u5);
RWStructuredBuffer<Triple> Written : register(u6);

[numthreads(8, 1, 1)]
void main(uint Lane : SV_GroupIndex) {
  uint I = Indices[Lane];
  Out[Lane] = In[I].C;
  Out[8 + Lane] = In[I + 1].B;
  Out[16 + Lane] = Texels[I];
  Out[24 + Lane] = Bytes.Load(I);
  Out[32 + Lane] = Rows[Lane].y;
  Written[I].C = Lane + 1;
}

/* HOST
indices = u32([0, 3, 4, 2**32 - 1, 2**30, 2**31, 0x15555556, 2**28])
data, words = np.arange(1, 13, dtype=u32), u32([5, 6])
texels = image("1d_buffer", cl.ImageFormat(cl.channel_order.R, cl.channel_type.UNSIGNED_INT32),
               (4,), data[:4])
out, written = garbage(u32, (5, 8)), np.zeros(12, u32)
run("main", 8, 8, data[:8].copy(), indices, data, texels, words, out, written)
expect(out[0], [3, 12, 0, 0, 0, 0, 0, 0])
expect(out[1], [5, 0, 0, 2, 0, 0, 0, 0])
expect(out[2], [1, 4, 0, 0, 0, 0, 0, 0])
expect(out[3], [5, 5, 6, 0, 0, 0, 0, 0])
expect(out[4], [2, 6, 0, 0, 0, 0, 0, 0])
expect(written, [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 2])
*/
