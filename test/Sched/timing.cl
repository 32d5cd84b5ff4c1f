// The scheduling model and the simulator agree on the unit, the busy time and the latency of each
// instruction. The kernels have no branch, and use each line of memory once and in full.
// RUN: %python %S/Inputs/compare_timing.py %s %t.zebin

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ARITHMETIC(T) \
  kernel void of_##T(global T *data) { \
    global T *at = data + get_local_id(0); \
    T a = at[0], b = at[64]; \
    at[128] = a * b + a; \
    at[192] = max((T)(a - b), (T)(b + 7)); \
    at[256] = a < b; \
  }
ARITHMETIC(char)
ARITHMETIC(short)
ARITHMETIC(int)
ARITHMETIC(long)
ARITHMETIC(half)
ARITHMETIC(float)
ARITHMETIC(double)

kernel void bits(global uint *data) {
  global uint *at = data + get_local_id(0);
  uint a = at[0], b = at[64];
  at[128] = popcount(a ^ b) + clz(a | b) + rotate(a, b) + (a >> b) + mul_hi(a, b) +
            intel_sub_group_shuffle(a, b) + as_uint(native_exp2(as_float(a)));
}

kernel void messages(global int4 *data) {
  local int shared[32];
  uint lane = get_local_id(0);
  int4 value = data[lane];
  shared[lane] = value.x;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  value.y = shared[lane ^ 1];
  value.z += atomic_add((global int *)(data + 64) + lane, value.w);
  data[32 + lane] = value;
}

kernel __attribute__((intel_reqd_sub_group_size(16))) void matrices(global int *data) {
  global int *at = data + get_local_id(0);
  int8 b = at[0];
  int8 rows = intel_sub_group_i8_i8_matrix_mad_k32((short8)at[64], b, b);
  at[128] = intel_sub_group_i8_i8_matrix_mad_k32((short)rows.s7, b, rows.s0);
}

#ifdef __IMAGE_SUPPORT__
kernel void images(read_write image2d_t texels, read_only image2d_t sampled) {
  const sampler_t sampler = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
  int2 at = (int2)(get_local_id(0), 0);
  float4 sum = read_imagef(texels, at) + read_imagef(sampled, sampler, convert_float2(at));
  write_imagef(texels, at, sum);
}
#endif
