// What the sources of the device library share. They are OpenCL C, compiled
// with no fast-math flag and no contraction.

#ifndef GEN_BUILTINS_LIBRARY_H
#define GEN_BUILTINS_LIBRARY_H

#include "Polynomials.h"

#define HELPER static inline __attribute__((always_inline))
#define OVERLOADED HELPER __attribute__((overloadable))

#define SIGN_BIT 0x80000000
/// Adding this rounds a small float to an integer, found in the low bits.
#define ROUNDER 0x1.8p23f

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

/// As cheap as a cast, and defined for every float.
int saturate_to_int(float) __asm__("llvm.fptosi.sat.i32.f32");

#define fma __builtin_elementwise_fma
#define fabs __builtin_elementwise_abs
#define fmin __builtin_elementwise_minnum
#define fmax __builtin_elementwise_maxnum
#define min __builtin_elementwise_min
#define max __builtin_elementwise_max
#define copysign __builtin_elementwise_copysign
#define floor __builtin_elementwise_floor
#define trunc __builtin_elementwise_trunc
#define rint __builtin_elementwise_rint
#define isnan __builtin_isnan
#define rarely(CONDITION) __builtin_expect(CONDITION, 0)

HELPER uint mul_high(uint X, uint Y) { return (ulong)X * Y >> 32; }

HELPER float horner(float X, int Count, const float *Coefficients) {
  float Sum = Coefficients[Count - 1];
#pragma unroll
  for (int I = Count - 2; I >= 0; --I)
    Sum = fma(Sum, X, Coefficients[I]);
  return Sum;
}

/// The coefficients start with the constant one.
#define POLYNOMIAL(X, ...)                                                     \
  ({                                                                           \
    float Coefficients[] = {__VA_ARGS__};                                      \
    horner(X, sizeof(Coefficients) / sizeof(float), Coefficients);             \
  })

OVERLOADED float flip_sign(float X, uint SignBit) {
  return as_float(as_uint(X) ^ (SignBit & SIGN_BIT));
}

/// A power of two near 1 / sqrt(|Y|). Y times it has a normal reciprocal, and a
/// dividend times it leaves the range only if the quotient does.
HELPER float divisor_scale(float Y) {
  return as_float(0x5F000000 - ((as_uint(Y) & 0x7F000000) >> 1));
}

/// The word that holds the sign.
OVERLOADED uint high_word(float X) { return as_uint(X); }

OVERLOADED bool is_regular(float X) { return X != 0 && fabs(X) < INFINITY; }

#endif
