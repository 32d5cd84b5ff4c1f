// Quotients and roots that lie as near to halfway between two numbers as any can.
// RUN: %exec %s -d bmg,pvc --flags=-cl-fp32-correctly-rounded-divide-sqrt
// DEFINE: %{run} = %exec %s --flags=-cl-fp32-correctly-rounded-divide-sqrt
// RUN: env GEN_SIM_MATH=above %{run}
// RUN: env GEN_SIM_MATH=below %{run}
// RUN: env GEN_SIM_MATH=mixed %{run}

#define KERNELS(T)                                                             \
  kernel void divide_##T(global T *x, global const T *y) { x[get_global_id(0)] /= y[get_global_id(0)]; } \
  kernel void root_##T(global T *x) { x[get_global_id(0)] = sqrt(x[get_global_id(0)]); }
KERNELS(half)
KERNELS(float)
KERNELS(double)

/* HOST
for name, T, bits in ("half", f16, 11), ("float", f32, 24), ("double", f64, 53):
    # An odd number of one more bit is halfway. Its product with y misses x by `miss`.
    pairs = [(1, 2**bits - 1)]
    for y in (random(i64, 500, 2**(bits - 1), 2**bits) | 1).tolist() + [2**bits - 1]:
        for miss in -3, -1, 1, 3:
            for modulus in 2**bits, 2**(bits + 1):
                halfway = miss * pow(y, -1, modulus) % modulus | 2**bits
                pairs.append(((halfway * y - miss) // modulus, y))
    x, y = np.array(pairs, T).T.copy() * rng.choice(T([1, -1, 2**(10 - 2 * bits), -2**(bits - 8)]), (2, len(pairs)))
    want = x / y
    run(f"divide_{name}", len(x), None, x, y)
    expect(x, want, what=f"{name} quotients")

    if T is f16:
        continue  # OpenCL allows its root 1 ULP.
    squares = []
    for miss in range(-2047, 2048, 8):
        halfway = 1
        for bit in range(3, bits + 3):
            halfway += (halfway**2 - miss) % 2**(bit + 1) and 2**(bit - 1)
        squares += [(sign * halfway % 2**bits + 2**bits)**2 - miss for sign in (1, -1)]
    x = np.array([float(square) for square in squares], T)
    want = np.sqrt(x)
    run(f"root_{name}", len(x), None, x)
    expect(x, want, what=f"{name} roots")

x, y = f16(np.mgrid[1024:2048, 1024:2048].reshape(2, -1))
want = x / y
run("divide_half", len(x), None, x, y)
expect(x, want, what="every pair of half significands")
*/
