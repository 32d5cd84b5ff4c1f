// Options that change results reach Gen, although the SPIR-V of Intel's front end lacks them.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{compile} = gen-intel --strict %ocloc -file %s -device bmg -o k.zebin -options
// DEFINE: %{run} = %exec %s --binary k.zebin
// RUN: %{compile} -cl-fp32-correctly-rounded-divide-sqrt && env MODE=rounded %{run}
// RUN: %{compile} '-cl-denorms-are-zero -cl-opt-disable' && env MODE=flushed %{run}

// RUN: %{compile} -w && gen-mc -disassemble k.zebin > plain.s
// RUN: %{compile} -cl-fast-relaxed-math && gen-mc -disassemble k.zebin > fast.s
// RUN: not grep math.sin plain.s && grep math.sin fast.s

kernel void k(global float4 *out, global const float *x, global const float *y) {
  size_t g = get_global_id(0);
  out[g] = (float4)(x[g] / y[g], sqrt(x[g]), x[g] * 0x1p-125f, sin(x[g]));
}

/* HOST
import os
out, x, y = garbage(f32, (1024, 4)), random(f32, 1024, 1e-3, 1e-2), random(f32, 1024, 0.1, 0.5)
run("k", 1024, 32, out, x, y)
if os.environ["MODE"] == "rounded":
    expect(out[:, 0], x / y)
    expect(out[:, 1], np.sqrt(x))
    expect(out[:, 2] > 0, True)
else:
    expect(out[:, 2], 0)
*/
