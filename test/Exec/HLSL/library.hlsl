// RUN: %exec %s --flags=-enable-16bit-types %all-forms

StructuredBuffer<float4> In : register(t0);
StructuredBuffer<int> Ints : register(t1);
RWStructuredBuffer<float4> Out : register(u2);
RWStructuredBuffer<uint> Bits : register(u3);

[numthreads(8, 1, 1)]
void main(uint I : SV_GroupIndex) {
  float4 A = In[I], B = In[8 + I];
  uint At = 14 * I;
  // Arguments of mixed types and shapes.
  Out[At++] = max(A, 0) + min(1, B.x) + clamp(B, -0.25, 0.5);
  Out[At++] = pow(abs(A) + 1, 2) + exp(B) + log2(abs(B) + 1);
  Out[At++] = lerp(A, B, 0.25) + step(0, A) + smoothstep(-1, 1, B);
  Out[At++] = frac(4 * A) + saturate(2 * B) + sign(A) + degrees(radians(B));
  Out[At++] = float4(cross(A.xyz, B.xyz), dot(A, B));
  Out[At++] = normalize(A) * length(B) + distance(A, B);
  Out[At++] = reflect(A, B) + select(A < B, A, 2) + faceforward(A, A, B);
  Out[At++] = sin(A) * cos(B) + atan2(A, B) + tanh(A) + rsqrt(abs(B) + 1);
  Out[At++] = float4(isinf(1 / (A.x - In[I + 16].x)), isnan(sqrt(A.y)), all(A < 0.9), any(B > 0.9));

  float2x2 M = float2x2(A.x, A.y, A.z, A.w), N = float2x2(B.x, B.y, B.z, B.w);
  float2x2 P = mul(M, transpose(N));
  Out[At++] = float4(P[0][0], P[0][1], P[1][0], P[1][1]);
  Out[At++] = float4(mul(M, B.xy), mul(B.zw, M));
  float3x3 Q = float3x3(A.x, A.y, A.z, A.w, B.x, B.y, B.z, B.w, 1);
  Out[At++] = determinant(Q);
  Out[At++] = f16tof32(f32tof16(A));
  Out[At++] = mad((half4)A, 2, (half)1);

  int X = Ints[I];
  At = 8 * I;
  Bits[At++] = firstbithigh(X);
  Bits[At++] = firstbithigh((uint16_t)X);
  Bits[At++] = firstbitlow(X);
  Bits[At++] = countbits(X);
  Bits[At++] = reversebits(X);
  Bits[At++] = dot4add_i8packed(X, 0x01FF02FE, 5);
  uint Low, High;
  asuint(-asdouble(X, 0x40000000), Low, High);
  Bits[At++] = Low;
  Bits[At++] = High;
}

/* HOST
a, b = random(f32, (8, 4)), random(f32, (8, 4))
ints = i32([0, -1, 1, -2, 2**31 - 1, -2**31, 0x12340, -0x5678])
out, bits = garbage(f32, (8, 14, 4)), garbage(u32, (8, 8))
run("main", 8, 8, np.concatenate([a, b, a]), ints, out, bits)
norm = np.linalg.norm
for got, a, b in zip(out, a, b):
    t, m, n = (b + 1) / 2, a.reshape(2, 2), b.reshape(2, 2)
    expect(got, [
        np.maximum(a, 0) + b[0] + b.clip(-0.25, 0.5),
        (abs(a) + 1) ** 2 + np.exp(b) + np.log2(abs(b) + 1),
        a + (b - a) / 4 + (a >= 0) + t * t * (3 - 2 * t),
        4 * a % 1 + (2 * b).clip(0, 1) + np.sign(a) + b,
        [*np.cross(a[:3], b[:3]), a @ b],
        a / norm(a) * norm(b) + norm(a - b),
        a - 2 * b * (a @ b) + np.where(a < b, a, 2) - a * np.sign(a @ b),
        np.sin(a) * np.cos(b) + np.arctan2(a, b) + np.tanh(a) + (abs(b) + 1) ** -0.5,
        [1, a[1] < 0, (a < 0.9).all(), (b > 0.9).any()],
        (m @ n.T).ravel(), [*m @ b[:2], *b[2:] @ m],
        [np.linalg.det(np.reshape([*a, *b, 1], (3, 3)))] * 4,
        a.astype(f16), a.astype(f16).astype(f32) * 2 + 1], atol=2e-3)
for got, x in zip(bits.view(i32), map(int, ints)):
    word = f"{x % 2**32:032b}"
    expect(got, np.array([
        (~x if x < 0 else x).bit_length() - 1, (x % 2**16).bit_length() - 1,
        (x & -x).bit_length() - 1, word.count("1"), int(word[::-1], 2),
        5 + i32([x]).view(i8) @ i32([-2, 2, -1, 1]), x, 0xC0000000]).astype(i32))
*/
