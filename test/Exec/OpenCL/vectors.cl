// The common, geometric and relational functions, and vector loads and stores.
// RUN: %exec %s --variants

kernel void geometry(global float4 *out, global const float *in) {
  size_t g = get_global_id(0);
  float3 a = vload3(2 * g, in), b = vload3(2 * g + 1, in);
  out += 6 * g;
  out[0] = (float4)(cross(a, b), dot(a, b));
  out[1] = (float4)(length(a * 0x1p100f) * 0x1p-100f, length(a * 0x1p-100f) * 0x1p100f, distance(a, b), fast_length(a));
  out[2] = (float4)(normalize(a * 0x1p110f), normalize((float2)(0, 0) * a.x).x);
  out[3] = (float4)(mix(a, b, 0.25f), normalize((float2)(a.x * INFINITY, b.x)).x);
  out[4] = (float4)(smoothstep(-0.5f, 0.5f, a), step(a.x, b.x));
  out[5] = (float4)(sign(a), degrees(a.x));
}

kernel void classes(global int4 *out, global const float *in) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = (int4)(isnan(x) + 2 * isinf(x) + 4 * isfinite(x), isnormal((float2)x).y, signbit(x),
                                 islessgreater((double2)x, (double2)0).x);
}

kernel void halves(global half *out, global const half *in) {
  size_t g = get_global_id(0);
  vstore_half3(vloada_half3(g, in) * 2, g, out);
}

kernel void unaligned(global char *out, char4 v) { vstore4(v, 0, out + 1); }

// The element past the end of a vector of three is poison, but not its neighbours.
kernel void undefined_elements(global uchar2 *bytes, global ushort4 *words, global const uchar3 *in) {
  uchar3 x = in[get_global_id(0)];
  bytes[get_global_id(0)] = x.hi;
  words[get_global_id(0)] = (ushort4)(convert_ushort3(x).odd, convert_ushort3(x).hi + (ushort)1);
}

// Loaded vectors of three reach these through a shuffle.
kernel void two_results(global float3 *out, global int3 *exponents, global const float3 *in) {
  float3 whole, cosine;
  out[0] = frexp(in[0], exponents);
  out[1] = modf(in[1], &whole);
  out[2] = sincos(in[2], &cosine);
  out[3] = whole, out[4] = cosine;
}

kernel void unit(global float2 *x) { x[get_global_id(0)] = normalize(x[get_global_id(0)]); }

// Half of each of these is never used.
kernel void one_result(global double *x) {
  int exponent, unused;
  frexp(x[0], &exponent);
  x[0] = exponent;
  x[1] = remquo(x[1], 3, &unused);
}

/* HOST
x = f64([40, 7])
run("one_result", 1, 1, x)
expect(x, [6, 1])

x = np.array([[2.0**79, 1.1 * 2.0**-38], [2.0**127, -2.0**127], [2.0**-149, 2.0**-60], [3, 4]], f32)
want = x / np.linalg.norm(x.astype(f64), axis=1)[:, None]
run("unit", 4, 4, x)
expect(x, want, rtol=3e-7)

x, pairs, words = random(u8, (20, 4)), garbage(u8, (20, 2)), garbage(u16, (20, 4))
run("undefined_elements", 20, 20, pairs, words, x)
expect([pairs[:, 0], words[:, 0], words[:, 2]], [x[:, 2], x[:, 1], x[:, 2] + u16(1).reshape(1)])

x, out, exponents = random(f32, (3, 4), -9, 9), garbage(f32, (5, 4)), garbage(i32, 4)
run("two_results", 1, 1, out, exponents, x)
want = np.array([np.frexp(x[0])[0], np.modf(x[1])[0], np.sin(x[2]), np.trunc(x[1]), np.cos(x[2])])
expect(out[:, :3], want[:, :3], atol=2e-7)
expect(exponents[:3], np.frexp(x[0, :3])[1])

out = np.zeros(6, i8)
run("unaligned", 1, 1, out, i32(0x04030201))
expect(out, [0, 1, 2, 3, 4, 0])

x, out = random(f32, (32, 2, 3)), garbage(f32, (32, 6, 4))
run("geometry", 32, 32, out, x)
a, b = x[:, 0].astype(f64), x[:, 1].astype(f64)
size, t = np.linalg.norm(a, axis=1), np.clip(a + 0.5, 0, 1)
want = [(np.cross(a, b), (a * b).sum(1)), (size, size, np.linalg.norm(a - b, axis=1), size),
        (a / size[:, None], 0 * size), (a + (b - a) / 4, np.sign(a[:, 0])),
        (t * t * (3 - 2 * t), b[:, 0] >= a[:, 0]), (np.sign(a), np.degrees(a[:, 0]))]
for row, columns in enumerate(want):
    expect(out[:, row], np.column_stack(columns), rtol=1e-6, atol=3e-7, what=f"row {row}")

x, out = np.array([0, -0.0, 1e-40, -1, np.inf, -np.inf, np.nan, 3], f32), garbage(i32, (8, 4))
run("classes", 8, 8, out, x)
expect(out.T, [[4, 4, 4, 4, 2, 2, 1, 4], [0, 0, 0, -1, 0, 0, 0, -1], [0, 1, 0, 1, 0, 1, 0, 0],
               [0, 0, -1, -1, -1, -1, 0, -1]])

x, out = random(f16, (16, 4)), garbage(f16, (16, 3))
run("halves", 16, 16, out, x)
expect(out, 2 * x[:, :3])
*/
