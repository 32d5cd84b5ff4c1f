// RUN: %exec %s %all-forms

// What is read back has passed through the format, or was never stored.

/* HOST
x, out = random(f32, 8, -0.5, 1.5), garbage(f32, 8)
fractions = cl.ImageFormat(cl.channel_order.R, cl.channel_type.UNORM_INT8)
run("main", 8, 8, x, image("1d_buffer", fractions, (6,), np.zeros(6, u8)), out)
expect(out, np.rint(np.clip(x, 0, 1) * 255) / 255 * (np.arange(8) < 6), atol=1e-6)
*/

StructuredBuffer<float> In : register(t0);
RWBuffer<unorm float> Bytes : register(u1);
RWStructuredBuffer<float> Out : register(u2);

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Bytes[i] = In[i];
  Out[i] = Bytes[i];
}
