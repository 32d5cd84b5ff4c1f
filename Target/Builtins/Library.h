// What the sources of the device library share. They are OpenCL C, compiled
// with no fast-math flag and no contraction.

#ifndef GEN_BUILTINS_LIBRARY_H
#define GEN_BUILTINS_LIBRARY_H

#define HELPER static inline __attribute__((always_inline))

// The math unit, whose worst errors docs/maths.md lists. Its log2 has an
// absolute error, so precise code takes only seeds and special values from it.
// The programs that check the library on the host define these themselves.
#ifdef __SPIR__
#define UNIT(NAME)                                                             \
  float unit_##NAME(float) __asm__("llvm.gen." #NAME ".f32.f32")               \
      __attribute__((const))
#else
#define UNIT(NAME) float unit_##NAME(float) __asm__("estimate_" #NAME)
#endif
UNIT(rcp);
UNIT(rsqrt);
UNIT(sqrt);
UNIT(exp2);
UNIT(log2);

#define fma __builtin_elementwise_fma
#define fabs __builtin_elementwise_abs
#define fmin __builtin_elementwise_minnum
#define fmax __builtin_elementwise_maxnum
#define min __builtin_elementwise_min
#define max __builtin_elementwise_max
#define copysign __builtin_elementwise_copysign
#define trunc __builtin_elementwise_trunc
#define rint __builtin_elementwise_rint
#define isnan __builtin_isnan
#define rarely(CONDITION) __builtin_expect(CONDITION, 0)

HELPER uint mul_high(uint X, uint Y) { return (ulong)X * Y >> 32; }

/// For N in the range of normal exponents.
HELPER double power_of_two(int N) { return as_double((long)(N + 1023) << 52); }

#endif
