// GEN_SIM_MATH gives each function of the math unit its largest error, on the side that it names.
// RUN: %exec %s
// RUN: env GEN_SIM_MATH=sideways not %exec %s 2>&1 | FileCheck %s
// CHECK: GEN_SIM_MATH is 'sideways', but must be above, below or mixed

kernel void unit(global float8 *out, global const float *in) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = (float8)(native_recip(x), native_sqrt(x), native_rsqrt(x), native_exp2(x),
                                   native_log2(x), native_log2(x * 8), native_sin(x), native_cos(x));
}

/* HOST
import os
inputs = random(f32, 512, 0.5, 2)
def evaluate(**variables):
    os.environ.update(variables)
    out = garbage(f32, (len(inputs), 8))
    run("unit", len(inputs), None, out, inputs)
    return out.T

x = f64(inputs)
exact = np.array([1 / x, x**0.5, x**-0.5, 2**x, np.log2(x), np.log2(x * 8), np.sin(x), np.cos(x)])
bound = np.ldexp(np.array([[1, 1.5, 2, 2, 0, 1.4, 0, 0]]).T, np.frexp(exact)[1] - 24)
bound += np.array([[0, 0, 0, 0, 2**-21, 0, 2**-11, 2**-11]]).T
expect(evaluate(), exact, atol=2**-19)

above, below = evaluate(GEN_SIM_MATH="above"), evaluate(GEN_SIM_MATH="below")
for got, side in (above, 1), (below, -1):
    expect((got - exact) * side <= bound, True)
    expect((np.nextafter(got, f32(side * np.inf)) - exact) * side > bound, True)

first, second = (evaluate(GEN_SIM_MATH="mixed", GEN_SIM_SEED=seed) for seed in "12")
expect((first == above) | (first == below), True)
expect([(first == above).mean(), (first == second).mean()], 0.5, atol=0.1)
*/
