// What the relaxed-maths options must leave alone, beyond the limits in math-ulp.test.
// RUN: %exec %s --options= --options=-cl-unsafe-math-optimizations --options=-cl-fast-relaxed-math \
// RUN:   --options=-cl-finite-math-only --options=-cl-mad-enable --options=-cl-no-signed-zeros

#define KERNELS(T)                                                             \
  kernel void lengths_##T(global T##4 *v) {                                    \
    T##4 x = v[get_global_id(0)];                                              \
    v[get_global_id(0)] = (T##4)(hypot(x.s0, x.s1), length(x),                 \
                                 distance(x.s012, -x.s012), normalize(x).s0);  \
  }                                                                            \
  kernel void products_##T(global T##4 *v, global const T##4 *w) {             \
    T##4 x = v[get_global_id(0)], y = w[get_global_id(0)];                     \
    v[get_global_id(0)] = (T##4)(dot(x, y), cross(x, y).s2,                    \
        mix(x.s0, y.s0, fabs(x.s1)), smoothstep((T)-0.5f, 1 + y.s3 / 2, x.s3));\
  }                                                                            \
  /* A fused subtraction would see the product before its rounding. */         \
  kernel void parts_##T(global T##2 *v) {                                      \
    T##2 x = v[get_global_id(0)];                                              \
    T whole;                                                                   \
    v[get_global_id(0)] = (T##2)(fract(x.s0 * x.s1, &whole), modf(x.s0 * x.s1, &whole)); \
  }
KERNELS(half)
KERNELS(float)
KERNELS(double)

/* HOST
for name, T, scales in [("half", f16, [1e3, 1e-4]), ("float", f32, [1e20, 1e-25]),
                        ("double", f64, [1e200, 1e-200])]:
    epsilon, scale = float(np.finfo(T).eps), np.array([[1, *scales]]).T
    v = (scale * [3, 4, 12, 0]).astype(T)
    run(f"lengths_{name}", len(v), None, v)
    expect(v[:, :3], scale * [5, 13, 26], rtol=4 * epsilon, what=f"{name} lengths")
    expect(v[:, 3], 3 / 13, rtol=4 * epsilon, what=f"{name} normalize")

    v, w = random(T, (2, 256, 4))
    x, y = v.T.astype(np.longdouble), w.T.astype(np.longdouble)
    t = np.clip((x[3] + 0.5) / (1.5 + y[3] / 2), 0, 1)
    want = [(x * y).sum(0), x[0] * y[1] - x[1] * y[0], x[0] + (y[0] - x[0]) * abs(x[1]),
            t * t * (3 - 2 * t)]
    run(f"products_{name}", len(v), None, v, w)
    expect(v.T, np.array(want), atol=3 * epsilon, what=f"{name} products")

    v = np.array([(n, 3 / n) for n in range(5, 69)], T)
    want = v[:, :1] * v[:, 1:] % 1
    run(f"parts_{name}", len(v), None, v)
    expect(v, want, what=f"{name} fractions")
*/
