// RUN: %exec %s --flags=-enable-16bit-types --options= --options=-Od

StructuredBuffer<int4> In : register(t0);
StructuredBuffer<float> Reals : register(t1);
RWStructuredBuffer<int4> Out : register(u2);

[numthreads(16, 1, 1)]
void main(uint I : SV_GroupIndex) {
  int4 X = In[I];
  uint8_t4_packed Bytes = pack_u8(X);
  uint At = 5 * I;
  Out[At++] = int4(Bytes, pack_s8((int16_t4)X), pack_clamp_u8(X), pack_clamp_s8((int16_t4)X));
  Out[At++] = unpack_u8u32(Bytes) + unpack_u8u16(Bytes);
  Out[At++] = unpack_s8s32(Bytes) + unpack_s8s16(Bytes);
  Out[At++] = msad4(Bytes & 0xFF00FFFF, uint2(0x10F03080, 0x00A0FF07), 5);
  float Exponent, Mantissa = frexp(Reals[I], Exponent);
  Out[At++] = int4(f32tof16(Reals[I]), asint(Mantissa), Exponent, frac(Reals[I]) < 1);
}

/* HOST
x, out = random(i32, (16, 4), -300, 300), garbage(i32, (16, 5, 4))
reals = np.array([0, 1.0009, -2.9999, 65530, -1e9, 1e-7, -1e-10, 6e-5, *random(f32, 8)], f32)
run("main", 16, 16, x, reals, out)
packed = [a.astype(u8).view(i32)[:, 0] for a in (x, x, x.clip(0, 255), x.clip(-128, 127))]
expect(out[:, 0], np.transpose(packed))
expect(out[:, 1], 2 * x.astype(u8).astype(i32))
expect(out[:, 2], 2 * x.astype(i8).astype(i32))
reference = x & [255, 255, 0, 255]
source = np.array([0x10F03080, 0x00A0FF07], u32).view(u8).astype(i32)
for n in range(4):
    expect(out[:, 3, n], 5 + (abs(reference - source[n:n + 4]) * (reference != 0)).sum(1))
halves = reals.astype(f16)
mantissas, exponents = np.frexp(abs(reals))
expect(out[:, 4], np.transpose([halves.view(u16) - (abs(halves) > abs(reals)),
                                mantissas.view(i32), exponents, [1] * 16]))
*/
