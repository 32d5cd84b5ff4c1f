// The pieces that the double functions are built from.
//
// A double instruction may cost as much as 16 on floats or integers. So tests,
// scaling and conversions work on the bits, and floats give whatever needs
// few digits: reciprocals, and the last terms of polynomials. The library is
// built again with FAST_DOUBLES set, for devices on which that would not pay.

#ifndef GEN_BUILTINS_DOUBLE_H
#define GEN_BUILTINS_DOUBLE_H

#include "Library.h"

double __gen_ldexp_f64(double X, int N);
double __gen_log_f64(double X);
double __gen_sinpi_f64(double X);

//===-- Bits --------------------------------------------------------------===//

HELPER uint low_word(double X) { return as_uint2(X).x; }
OVERLOADED uint high_word(double X) { return as_uint2(X).y; }

HELPER double from_words(uint Low, uint High) {
  return as_double((uint2)(Low, High));
}

/// The high word of |X|.
HELPER uint size_word(double X) { return high_word(X) & ~SIGN_BIT; }

/// Whether |X| < Bound, for a Bound whose low word is zero. A NaN is not.
HELPER bool is_below(double X, double Bound) {
  return size_word(X) < high_word(Bound);
}

/// Whether \p Word is the high word of a number in [Low, High).
HELPER bool is_within(uint Word, double Low, double High) {
  return Word - high_word(Low) < high_word(High) - high_word(Low);
}

HELPER bool is_negative(double X) { return high_word(X) & SIGN_BIT; }
HELPER int biased_exponent(double X) { return size_word(X) >> 20; }

OVERLOADED double flip_sign(double X, uint SignBit) {
  return from_words(low_word(X), high_word(X) ^ (SignBit & SIGN_BIT));
}

/// X 2^N, where both are normal.
HELPER double add_exponent(double X, int N) {
  return from_words(low_word(X), high_word(X) + ((uint)N << 20));
}

/// For N in the range of normal exponents.
HELPER double power_of_two(int N) { return add_exponent(1, N); }

/// For a normal X whose half is normal.
HELPER double halve(double X) {
  return FAST_DOUBLES ? X * 0.5 : add_exponent(X, -1);
}

HELPER double add_ulps(double X, long Count) {
  return as_double(as_ulong(X) + Count);
}

OVERLOADED bool is_regular(double X) { return X != 0 && is_below(X, INFINITY); }

/// For a regular X: |X| is the result, in [1, 2), times 2^Exponent.
HELPER double normalize_magnitude(double X, int *Exponent) {
  bool Tiny = is_below(X, DBL_MIN);
  X *= from_words(0, Tiny ? high_word(0x1p64) : high_word(1.0));
  *Exponent = biased_exponent(X) - (Tiny ? 1087 : 1023);
  return from_words(low_word(X), (high_word(X) & 0xFFFFF) | high_word(1.0));
}

//===-- Conversions -------------------------------------------------------===//

/// The first 23 bits of the fraction, after the last 9 of the exponent.
HELPER uint float_bits(double X) { return as_ulong(X) >> 29; }

/// |X| rounded down, if that is a normal float, or else any float.
HELPER float narrow_magnitude(double X) {
  return fabs(as_float(float_bits(X) + 0x40000000));
}

/// A normal X above zero, with \p Adjustment added to the high word.
HELPER double widen_scaled(float X, uint Adjustment) {
  return from_words(as_uint(X) << 29,
                    (as_uint(X) >> 3) + 0x38000000 + Adjustment);
}

/// For a normal X above zero.
HELPER double widen(float X) { return FAST_DOUBLES ? X : widen_scaled(X, 0); }

/// For a whole number of at most 21 bits.
HELPER double widen_whole(float X) {
  if (FAST_DOUBLES)
    return X;
  uint High = (as_int(X) >> 3 & 0x8FFFFFFF) + 0x38000000;
  return from_words(0, X == 0 ? 0 : High);
}

/// The first 21 bits of X, with its magnitude kept within [2^-30, Limit].
HELPER float estimate_within(double X, double Limit) {
  uint Size = min(max(size_word(X), high_word(0x1p-30)), high_word(Limit));
  return flip_sign(as_float((Size - 0x38000000) << 3), high_word(X));
}

//===-- Polynomials -------------------------------------------------------===//

/// The first \p Doubles terms are summed as doubles. The others are floats in
/// units of 2^21 ULP of the last double, whose exponent they never change.
/// They cannot matter where \p Narrow, which is X, has underflowed.
HELPER double horner_mixed(double X, float Narrow, int Count, int Doubles,
                           const double *Terms) {
  double Sum = Terms[Doubles - 1];
  if (FAST_DOUBLES && Count != Doubles) {
    double Unit = power_of_two(biased_exponent(Sum) - 1023 - 31);
    double Tail = Terms[Count - 1] * Unit;
#pragma unroll
    for (int I = Count - 2; I >= Doubles; --I)
      Tail = fma(Tail, X, Terms[I] * Unit);
    Sum = fma(Tail, X, Sum);
  } else if (Count != Doubles) {
    float Tail = Terms[Count - 1];
#pragma unroll
    for (int I = Count - 2; I >= Doubles; --I)
      Tail = fma(Tail, Narrow, (float)Terms[I]);
    long Units = saturate_to_int(Tail * Narrow * (Sum < 0 ? -1 : 1));
    Sum = add_ulps(Sum, Units * (1 << 21));
  }
#pragma unroll
  for (int I = Doubles - 2; I >= 0; --I)
    Sum = fma(Sum, X, Terms[I]);
  return Sum;
}

#define MIXED_POLYNOMIAL(X, NARROW, DOUBLES, ...)                              \
  ({                                                                           \
    double Terms[] = {__VA_ARGS__};                                            \
    horner_mixed(X, NARROW, sizeof(Terms) / sizeof(double), DOUBLES, Terms);   \
  })

/// FIT is a macro of Polynomials.h: the number of doubles, and the terms.
#define EVALUATE(X, FIT)                                                       \
  MIXED_POLYNOMIAL(X, flip_sign(narrow_magnitude(X), high_word(X)), FIT)
#define EVALUATE_AT_SQUARE(Z, FIT) MIXED_POLYNOMIAL(Z, narrow_magnitude(Z), FIT)

//===-- Quotients and roots, nearly rounded -------------------------------===//

/// The bits of X that float_bits drops, as a multiple of 2^-52.
HELPER float dropped_bits(double X) { return low_word(X) & 0x1FFFFFFF; }

/// Seed (1 + Error 2^-53), with \p Adjustment added to the high word. The seed
/// is in [1/2, 1], where the last bit of a double is 2^-53.
HELPER double refine_seed(float Seed, float Error, uint Adjustment) {
  return add_ulps(widen_scaled(Seed, Adjustment),
                  saturate_to_int(Seed * Error));
}

HELPER float limit_seed(float Seed) { return fmin(fmax(Seed, 0.5f), 1.0f); }

/// 1 / Y within 2^-42, where both are normal. The seed errs by 2^-23, and by as
/// much again for the dropped bits. Newton's step squares that.
HELPER double reciprocal(double Y) {
  float High = as_float((float_bits(Y) & 0x7FFFFF) | 0x3F800000);
  uint Adjustment = high_word(1.0) - (high_word(Y) & 0xFFF00000);
  if (FAST_DOUBLES) {
    double R = widen_scaled(unit_rcp(High), Adjustment);
    return fma(fma(-Y, R, 1.0), R, R);
  }
  float Seed = limit_seed(unit_rcp(High));
  float Error = fma(-High, Seed, 1.0f) * 0x1p52f;
  return refine_seed(Seed, 2 * fma(-dropped_bits(Y), Seed, Error), Adjustment);
}

/// A / B, for a B as above.
HELPER double quotient(double A, double B) {
  double R = reciprocal(B), Q = A * R;
  return fma(fma(-B, Q, A), R, Q);
}

/// 1 / sqrt X within 2^-42 for a normal X, and finite for zero. The seed errs
/// by 2^-22 at most, and Newton's step leaves 3/2 of its square.
HELPER double inverse_root(double X) {
  int Even = (high_word(X) - high_word(1.0)) & 0xFFE00000;
  float High = as_float(((float_bits(X) + 0x800000) & 0xFFFFFF) + 0x3F800000);
  if (FAST_DOUBLES) {
    double R = widen_scaled(unit_rsqrt(High), -(Even >> 1));
    return R * fma(X * R, R * -0.5, 1.5);
  }
  float Low = dropped_bits(X) * (High < 2 ? 0x1p-52f : 0x1p-51f);
  float Seed = limit_seed(unit_rsqrt(High)), Root = High * Seed;
  float RootLow = fma(Low, Seed, fma(High, Seed, -Root));
  float Error = fma(-RootLow, Seed, fma(-Root, Seed, 1.0f));
  return refine_seed(Seed, Error * 0x1p52f, -(Even >> 1));
}

/// For zero, and from 2^-900 on.
HELPER double root(double X) {
  double R = inverse_root(X), Root = X * R;
  return fma(fma(-Root, Root, X), halve(R), Root);
}

#endif
