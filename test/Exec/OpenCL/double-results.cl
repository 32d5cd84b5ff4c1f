// Double results that programs count on, and operands at the edges of the library's usual paths.
// RUN: %exec %s -d bmg,pvc
// RUN: env GEN_SIM_MATH=above %exec %s
// RUN: env GEN_SIM_MATH=below %exec %s --options=-O0

#define KERNEL(NAME, VALUE)                                                    \
  kernel void NAME(global double *xs, global const double *ys) {               \
    double x = xs[get_global_id(0)], y = ys[get_global_id(0)];                 \
    int i;                                                                     \
    xs[get_global_id(0)] = (VALUE);                                            \
  }
KERNEL(divide, x / y)
KERNEL(root, sqrt(x))
KERNEL(cube_root, cbrt(x))
KERNEL(power, pow(x, y))
KERNEL(exponential, exp2(x))
KERNEL(logarithm, log2(x))
KERNEL(power_of_ten, exp10(x))
KERNEL(decimal_logarithm, log10(x))
KERNEL(sine, sin(x))
KERNEL(cosine, cos(x))
KERNEL(shared_difference, sin(x) - cos(x))
KERNEL(complement, erfc(x))
KERNEL(half_turns, atan2pi(x, y))
KERNEL(float_half_turns, atan2pi((float)x, (float)y))
KERNEL(float_gamma, tgamma((float)x))
KERNEL(gamma_sign, (lgamma_r(x, &i), i))
KERNEL(float_gamma_sign, (lgamma_r((float)x, &i), i))

/* HOST
import math
def apply(kernel, x, y=0):
    x = np.array(x, f64)
    run(kernel, len(x), None, x, np.array(np.broadcast_to(y, x.shape), f64))
    return x

# Every exponent, with quotients that overflow, are subnormal, or tie there.
x, y = (random(u64, 4096) & u64(0xFFFF00000000FFFF) >> random(u64, 4096, 0, 2) for _ in "xy")
x, y = x.view(f64), y.view(f64)
expect(apply("divide", x, y), x / y)
expect(apply("root", x), np.sqrt(x))
x, y = random(u64, 4096, 0, 1 << 54).view(f64), random(f64, 4096, 1, 2) * 2.0**random(i32, 4096, -2, 56)
expect(apply("divide", x, y), x / y)
x, y = np.mgrid[0:64, 1:17].reshape(2, -1) * [[5e-324], [-1]]
expect(apply("divide", x, y).view(u64), (x / y).view(u64))

n, exponents = np.arange(1.0, 513), np.arange(-1074.0, 1024)
powers = np.ldexp(1.0, i32(exponents))
expect(apply("cube_root", n * n * n), n)
expect(apply("exponential", exponents), powers)
expect(apply("logarithm", powers), exponents)
expect(apply("power", 0 * exponents + 2, exponents), powers)
expect(apply("power_of_ten", range(23)), [float(10**k) for k in range(23)])
expect(apply("decimal_logarithm", [float(10**k) for k in range(23)]), range(23))
x, y, want = f64([(a, b, a**b) for a in range(-40, 300) for b in range(54) if float(a**b % 2**99) == a**b or abs(a**b) < 2**53]).T
expect(apply("power", x, y), want)

# The second is the double nearest to a multiple of pi / 2. A huge angle sends a whole thread aside.
x = np.concatenate([[0, 6381956970095103 * 2.0**797, 2.0**36, 2.0**36 - 2**-17], n * np.pi / 2, 3.3**n])
sine, cosine = apply("sine", x), apply("cosine", x)
expect(sine, f64(np.sin(np.longdouble(x))), rtol=2**-50)
expect(cosine, f64(np.cos(np.longdouble(x))), rtol=2**-50)
expect(cosine[0], 1)
expect(apply("shared_difference", x), sine - cosine)

expect(apply("complement", [0]), 1)
for kernel in "half_turns", "float_half_turns":
    expect(apply(kernel, [np.inf, np.inf, 1, 0], [np.inf, -np.inf, 0, -1]), [0.25, 0.75, 0.5, 1])
expect(apply("float_gamma", range(1, 15)), [math.factorial(k) for k in range(14)])
for kernel in "gamma_sign", "float_gamma_sign":
    expect(apply(kernel, [3, 0.5, 0, -0.5, -1, -1.5, -2.5, -1e30]), [1, 1, 0, -1, 0, 1, -1, 0])
*/
