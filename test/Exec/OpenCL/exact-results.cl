// Results that OpenCL would let be a little off, but that programs count on.
// RUN: %exec %s --options= --options=-O0 --options=-cl-denorms-are-zero

#define KERNEL(NAME, T, VALUE)                                                 \
  kernel void NAME(global T *xs, global const T *ys) {                         \
    T x = xs[get_global_id(0)], y = ys[get_global_id(0)];                      \
    xs[get_global_id(0)] = VALUE;                                              \
  }
KERNEL(divide, float, x / y)
KERNEL(divide_vectors, float4, x / y)
KERNEL(divide_by_integer, float, x / (int)y)
KERNEL(divide_by_half, float, x / (half)y)
KERNEL(divide_by_root, float, x / sqrt(y))
KERNEL(smooth_step, float, smoothstep(0, y, x))
KERNEL(exponential, float, exp2(x))
KERNEL(logarithm, float, log2(x))
KERNEL(power_of_ten, float, exp10(x))
KERNEL(decimal_logarithm, float, log10(x))
KERNEL(cube_root, float, cbrt(x))
KERNEL(power, float, pow(x, y))

// The reciprocals of the first two need one float, of the next three two, and
// the rest are too near the ends of the range.
kernel void divide_by_constants(global float8 *x) {
  x[get_global_id(0)] /= (float8)(3, 10, 41, -255, 0.1f, 3e38f, 1e-37f, -7e32f);
}
kernel void divide_by_subnormal(global float *x) { x[get_global_id(0)] /= 1e-42f; }

/* HOST
import os
def check(kernel, x, y, want, width=1):
    x = np.array(x, f32)
    run(kernel, x.size // width, None, x, *[np.array(y, f32)] * (y is not None))
    expect(x, want, what=f"{kernel} with GEN_SIM_MATH={model}")
    expect(np.signbit(x) | (x != x), np.signbit(want) | (x != x), what=f"{kernel}'s signs")

probe = f32([1e-42])
run("divide_by_subnormal", 1, None, probe)
keeps_subnormals = probe[0] == 1
least = 1 if keeps_subnormals else 1 << 23
edges = u32([least, 3 * least, 1 << 23, 0x7F000000, 0x7F7FFFFE, 0x7F7FFFFF, 0x3F7FFFFF, 0x3F800001])
every = np.concatenate([edges, random(u32, 4096, least, 0x7F800000), random(u32, 256, least, 1 << 24)])
every = every.view(f32) * rng.choice(f32([1, -1]), len(every))
n, k = f32(np.mgrid[-32:32, 1:256].reshape(2, -1))
specials = f32([0, -0.0, np.inf, -np.inf, np.nan, 3, -3, 3e38, 3 * 2.0**-126])
a, b = np.repeat(specials[:7], 7), np.tile(specials[:7], 7)
constants = f32([3, 10, 41, -255, 0.1, 3e38, 1e-37, -7e32])
exponents = f32(np.arange(-126, 128))

for model in "", "above", "below", "mixed":
    os.environ["GEN_SIM_MATH"] = model
    check("divide", every, every, 1)
    check("divide_vectors", -every, every, -1, width=4)
    check("smooth_step", abs(every), abs(every), 1)
    for kernel in "divide", "divide_by_integer", "divide_by_half":
        check(kernel, n * k, k, n)
    check("divide_by_root", n * 2**(k // 4), 4**(k // 4), n)
    check("divide", a, b, a / b)
    check("divide", specials[7:], specials[:6:-1], f32([np.inf, 0]))
    for factor in specials[:5].tolist() + [1]:
        check("divide_by_constants", constants * factor, None, factor, width=8)
    factors = n[::255, None] * f32([1, 1, 1, 1, 0, 0, 0, 0])
    check("divide_by_constants", constants * factors, None, factors, width=8)
    check("exponential", exponents, exponents, 2**exponents)
    check("logarithm", 2**exponents, exponents, exponents)
    check("power_of_ten", range(11), range(11), 10.0**np.arange(11))
    check("decimal_logarithm", 10.0**np.arange(11), range(11), np.arange(11))
    check("cube_root", k**3, k, k)
    check("power", 0 * exponents + 2, exponents, 2**exponents)
*/
