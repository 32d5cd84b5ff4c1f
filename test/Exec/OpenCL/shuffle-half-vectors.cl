// intel_sub_group_shuffle takes vectors of half, as CLBlast's half-precision gemm expects.
// RUN: %exec %s
// HOST: x, out = random(f16, (16, 4)), garbage(f16, (16, 4))
// HOST: run("reverse", 16, 16, out, x)
// HOST: expect(out, x[::-1])

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void reverse(global half4 *out, global const half4 *in) {
  int i = get_global_id(0);
  out[i] = intel_sub_group_shuffle(in[i], 15 - i);
}
