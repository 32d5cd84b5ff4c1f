// Quotients and remainders by the divisors whose reciprocals leave the least margin.
// RUN: %exec %s --variants
// RUN: env GEN_SIM_MATH=above %exec %s
// RUN: env GEN_SIM_MATH=below %exec %s

#define KERNEL(NAME, T, MASK)                                                  \
  kernel void NAME(global T *x, global T *y) {                                 \
    size_t g = get_global_id(0);                                               \
    T dividend = x[g] & MASK, divisor = y[g];                                  \
    x[g] = dividend / divisor;                                                 \
    y[g] = dividend % divisor;                                                 \
  }
KERNEL(divide_u8, uchar, -1) KERNEL(divide_i8, char, -1)
KERNEL(divide_u16, ushort, -1) KERNEL(divide_i16, short, -1)
KERNEL(divide_u32, uint, -1) KERNEL(divide_i32, int, -1)
KERNEL(divide_u64, ulong, -1) KERNEL(divide_i64, long, -1)
KERNEL(divide_20_bits, uint, 0xFFFFF)

/* HOST
def check(kernel, T, largest):
    bits = np.iinfo(T).max.bit_length()
    divisors = [91382283, 3, 7] + [2**n + d for n in range(bits + 1) for d in range(-3, 4)]
    divisors += [int(y) >> int(n) for y, n in zip(random(T, 1000), random(i32, 1000, 0, bits))]
    # The float nearest to these is far below them, and its reciprocal is near a whole number.
    divisors += [2**32 // n + d for n in range(1, 256) for d in (0, 1, 2)]
    pairs = [(x, y) for y in divisors if 0 < y <= np.iinfo(T).max
             for x in (largest, largest // y * y, max(largest // y * y - 1, 0), 4000000000 & largest,
                       2**32 & largest, ((y << 32) - 1) & largest)]
    x, y = np.array(pairs, T).T.copy()
    quotient, rest = x // y, x % y
    if np.iinfo(T).min:
        x_sign, y_sign = rng.choice(T([1, -1]), (2, len(x)))
        x, y, quotient, rest = x * x_sign, y * y_sign, quotient * x_sign * y_sign, rest * x_sign
    run(kernel, len(x), None, x, y)
    expect(x, quotient, what=f"{kernel} quotients")
    expect(y, rest, what=f"{kernel} remainders")

for name in "u8 i8 u16 i16 u32 i32 u64 i64".split():
    check(f"divide_{name}", globals()[name], np.iinfo(globals()[name]).max)
check("divide_20_bits", u32, 0xFFFFF)
*/
