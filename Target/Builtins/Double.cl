// Division, remainders, roots, rounding and scaling of doubles. All are
// correctly rounded but rsqrt and cbrt.

#include "Double.h"

//===-- Scaling -----------------------------------------------------------===//

double __gen_mantissa_f64(double X) {
  int Exponent;
  double Size = add_exponent(normalize_magnitude(X, &Exponent), -1);
  return is_regular(X) ? flip_sign(Size, high_word(X)) : X;
}

int __gen_exponent_f64(double X) {
  int Exponent;
  normalize_magnitude(X, &Exponent);
  return is_regular(X) ? Exponent + 1 : 0;
}

int __gen_ilogb_f64(double X) {
  int Exponent;
  normalize_magnitude(X, &Exponent);
  return X == 0 ? INT_MIN : is_below(X, INFINITY) ? Exponent : INT_MAX;
}

double __gen_logb_f64(double X) {
  int Exponent;
  normalize_magnitude(X, &Exponent);
  return X == 0 ? -INFINITY : is_below(X, INFINITY) ? widen_whole(Exponent) : fabs(X);
}

double __gen_ldexp_f64(double X, int N) {
  if (rarely(N > 1023 || N < -1022)) {
    // The steps down stop 53 bits above the subnormals, so only one rounds.
#pragma unroll
    for (int I = 0; I != 2; ++I) {
      int Step = N > 1023 ? 1023 : N < -1022 ? -969 : 0;
      X *= power_of_two(Step);
      N -= Step;
    }
    N = min(max(N, -1022), 1023);
  }
  return X * power_of_two(N);
}

//===-- Division ----------------------------------------------------------===//

/// Moves a number by more than 2^-41 of itself, and so past the error of
/// reciprocal and inverse_root.
#define BRACKET_ULPS 4096

/// Divides the significands, rounds the quotient to the bits that the result
/// has, and lets the exact remainder say whether a neighbour is nearer.
HELPER double divide_anything(double X, double Y) {
  int Exponent, OfDivisor;
  double A = normalize_magnitude(X, &Exponent);
  double B = normalize_magnitude(Y, &OfDivisor);
  int Short = A < B;
  A = add_exponent(A, Short);
  Exponent -= OfDivisor + Short;

  double R = widen(unit_rcp(narrow_magnitude(B)));
  R = fma(fma(-B, R, 1.0), R, R);
  double Q = A * R;
  int Dropped = min(max(-1022 - Exponent, 0), 60);
  double Rounder = from_words(0, Dropped ? high_word(power_of_two(Dropped)) : 0);
  double Rounded = fma(fma(-B, Q, A), R, Q) + Rounder;
  double Rest = fma(-B, Rounded - Rounder, A);
  int Step = fabs(Rest) > add_exponent(B, Dropped - 53) ? as_int(high_word(Rest)) >> 31 | 1 : 0;
  double Size = add_exponent(add_ulps(Rounded, Step), Dropped ? -1023 - Dropped : Exponent);
  double Result = flip_sign(Exponent > 1023 ? INFINITY : Size, high_word(X) ^ high_word(Y));
  // Zeros and infinities are each other's reciprocals.
  double Special = is_regular(Y) ? copysign(1.0, Y) : (double)unit_rcp((float)Y);
  return is_regular(X) && is_regular(Y) ? Result : X * Special;
}

// The exact quotient lies between the two sums, which are 2^-78 apart. If they
// round alike, so does it.
double __gen_divide_f64(double X, double Y) {
  double R = reciprocal(Y), Q = X * R, Rest = fma(-Y, Q, X);
  double Result = fma(Rest, add_ulps(R, -BRACKET_ULPS), Q);
  double Other = fma(Rest, add_ulps(R, BRACKET_ULPS), Q);
  if (rarely((low_word(Result) != low_word(Other)) |
             !is_within(size_word(X), 0x1p-500, 0x1p500) |
             !is_within(size_word(Y), 0x1p-500, 0x1p500)))
    return divide_anything(X, Y);
  return Result;
}

#define REAL double
#define STEP_BITS 30
#define NAMED(NAME) __gen_##NAME##_f64
#include "Remainders.h"

//===-- Roots -------------------------------------------------------------===//

// As in division, the exact root lies between the two sums. The error of
// Newton's step, half the square of that of Root, is a smaller part of the step
// than the bracket is.
double __gen_sqrt_f64(double X) {
  bool Usual = is_within(high_word(X), 0x1p-900, INFINITY);
  double A = X;
  if (rarely(!Usual))
    A *= 0x1p200;
  double R = inverse_root(A), Root = A * R, Rest = fma(-Root, Root, A);
  R = halve(R);
  double Result = fma(Rest, add_ulps(R, -BRACKET_ULPS), Root);
  double Other = fma(Rest, add_ulps(R, BRACKET_ULPS), Root);
  if (rarely((low_word(Result) != low_word(Other)) | !Usual)) {
    // Tuckerman's test decides between neighbours.
    Result = fma(-Result, Other, A) > 0 ? fmax(Result, Other) : fmin(Result, Other);
    Result = add_exponent(Result, Usual ? 0 : -100);
    return X > 0 && is_below(X, INFINITY) ? Result : X < 0 ? NAN : X;
  }
  return Result;
}

double __gen_rsqrt_f64(double X) {
  bool Usual = is_within(high_word(X), DBL_MIN, INFINITY);
  double A = X;
  if (rarely(!Usual))
    A *= 0x1p200;
  double R = inverse_root(A);
  R = fma(fma(-A * R, R, 1.0), halve(R), R);
  if (rarely(!Usual))
    return X < 0 ? NAN : is_regular(X) ? add_exponent(R, 100) : unit_rsqrt((float)X);
  return R;
}

// Root is M^(1/3) / (1 - Error)^(2/3), and two terms of the series undo that.
double __gen_cbrt_f64(double X) {
  int Exponent;
  double M = normalize_magnitude(X, &Exponent);
  float Third = floor((Exponent + 0.5f) * (1.0f / 3));
  M = add_exponent(M, Exponent - 3 * (int)Third);
  double R = widen(unit_exp2(unit_log2(narrow_magnitude(M)) * (-1.0f / 3)));
  double Root = M * (R * R), Error = fma(-Root, R, 1.0);
  Root = fma(Root * Error, fma(Error, 5.0 / 9, 2.0 / 3), Root);
  return is_regular(X) ? flip_sign(add_exponent(Root, Third), high_word(X)) : X;
}

//===-- Rounding ----------------------------------------------------------===//

/// The bits of X after the point, for |X| of 1 or more.
HELPER ulong fraction_mask(double X) {
  return 0xFFFFFFFFFFFFFul >> min((uint)biased_exponent(X) - 1023, 52u);
}

/// Adds \p Carry to the bits and drops the fraction. An |X| below 1 gives 1 if
/// it \p Grows, or else 0.
HELPER double drop_fraction(double X, ulong Carry, bool Grows) {
  double Small = from_words(0, (high_word(X) & SIGN_BIT) | (Grows ? high_word(1.0) : 0));
  return is_below(X, 1) ? Small : as_double((as_ulong(X) + Carry) & ~fraction_mask(X));
}

HELPER double round_directed(double X, bool Away) {
  return drop_fraction(X, Away ? fraction_mask(X) : 0, Away && (size_word(X) | low_word(X)));
}

double __gen_floor_f64(double X) { return round_directed(X, is_negative(X)); }
double __gen_ceil_f64(double X) { return round_directed(X, !is_negative(X)); }
double __gen_trunc_f64(double X) { return round_directed(X, false); }

double __gen_round_f64(double X) {
  return drop_fraction(X, (fraction_mask(X) + 1) >> 1, !is_below(X, 0.5));
}

double __gen_rint_f64(double X) {
  double Rounder = from_words(0, is_below(X, 0x1p52) ? high_word(0x1p52) : 0);
  return copysign(fabs(X) + Rounder - Rounder, X);
}

// Rounds to odd, after which a second rounding, to half, is still correct.
float __gen_narrow_to_odd_f64(double X) {
  float Nearest = (float)X;
  uint Bits = as_uint(Nearest) - (fabs((double)Nearest) > fabs(X));
  return as_float(Bits | (Nearest != X));
}
