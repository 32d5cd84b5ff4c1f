// Extensions that OpenCL C 1.2 may use. Intel's binaries give the same; its dot products need 3.0.
// RUN: %exec %s -d bmg,pvc --variants
// RUN: %if intel-tools %{ %exec %s --intel --flags=-cl-std=CL3.0 %}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void short_floats(global ushort2 *bfloats, global float2 *back, global float2 *x) {
  size_t g = get_global_id(0);
  bfloats[g] = intel_convert_bfloat162_as_ushort2(x[g]);
  back[g] = intel_convert_as_bfloat162_float2(bfloats[g]);
  x[g] = intel_convert_tfloat322_as_float2(x[g]);
}

// The first work-item is slow to write what the others read.
kernel void split_barrier(global int *out, int delay) {
  local int shared[128];
  int l = get_local_id(0), value = l;
  for (int i = 0; l == 0 && i < delay; i++)
    value += out[128 + i];
  shared[l] = value;
  intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
  int own = 1000 * out[l];
  intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
  out[l] = own + shared[127 - l];
}

kernel void dots(global int4 *out, global const char4 *a, global const uchar4 *b, int sum) {
  size_t g = get_global_id(0);
  uint x = as_uint(a[g]), y = as_uint(b[g]);
  out[g] = (int4)(dot(a[g], b[g]), dot_4x8packed_us_int(x, y), dot_acc_sat(a[g], a[g], sum),
                  dot_acc_sat_4x8packed_uu_uint(x, y, ~0u - 60000));
}

kernel void other_types(global double2 *out, global half2 *halves, global const int2 *in) {
  out[0] = native_divide(native_sqrt(convert_double2(in[0])), (double2)4);
  halves[0] = native_exp2(halves[0]);
}

kernel __attribute__((intel_reqd_sub_group_size(16))) void prefetched(global uint *x) {
  __builtin_assume(x != 0);
  intel_sub_group_block_prefetch_ui2(x);
  uint2 rows = intel_sub_group_block_read_ui2(x);
  intel_sub_group_block_write_ui(x, __builtin_expect(rows.x + rows.y, 1));
}

/* HOST
def nearest(x, bits):
    fraction, exponent = np.frexp(x.astype(f64))
    return np.ldexp(np.rint(fraction * 2**bits), exponent - bits).astype(f32)

edges = [1 + 2**-8, 1 + 3 * 2**-8, 1 + 2**-11, 1 + 3 * 2**-11, np.finfo(f32).max, -np.inf, np.nan, -0.0]
x = np.concatenate([edges, random(f64, 56) * 1e6]).astype(f32)
bfloats, back, tensor = garbage(u16, 64), garbage(f32, 64), x.copy()
run("short_floats", 32, 32, bfloats, back, tensor)
expect(back, nearest(x, 8), what="bfloat")
expect(back.view(u32), bfloats.astype(u32) << 16)
expect(tensor, nearest(x, 11), what="tf32")

out = np.ones(160, i32)
run("split_barrier", 128, 128, out, i32(32))
expect(out[:128], [*range(1127, 1000, -1), 1032])

a, b, out = random(i8, (32, 4)), random(u8, (32, 4)), garbage(i32, (32, 4))
run("dots", 32, 32, out, a, b, i32(2**31 - 20000))
def dot(x, y): return (x.astype(i64) * y).sum(1)
expect(out.T[:3], [dot(a, b), dot(a.view(u8), b.view(i8)), np.minimum(dot(a, a) + 2**31 - 20000, 2**31 - 1)])
expect(out.T[3].astype(u32), np.minimum(dot(a.view(u8), b) + 2**32 - 60001, 2**32 - 1))

out, halves = garbage(f64, 2), f16([3, -0.5])
run("other_types", 1, 1, out, halves, i32([49, 2]))
expect(out, [1.75, 2**0.5 / 4], rtol=1e-6)
expect(halves, [8, 0.5**0.5], rtol=2e-3)

x = random(u32, (2, 16))
want = x[0] + x[1]
run("prefetched", 16, 16, x)
expect(x[0], want)
*/
