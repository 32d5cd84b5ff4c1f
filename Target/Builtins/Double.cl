// Division, roots, rounding and scaling of doubles, all correctly rounded but
// for rsqrt. The iterations start from the math unit's float, which with the
// operand's rounding is within 2^-21. Two steps leave less than 2^-80 before
// the last rounding, so the result is a neighbour of the exact one.

#include "Library.h"

HELPER uint high_word(double X) { return as_uint2(X).y; }

HELPER double with_high_word(double X, uint High) {
  return as_double((uint2)(as_uint2(X).x, High));
}

HELPER int biased_exponent(double X) { return high_word(X) >> 20 & 0x7FF; }

/// The magnitude in [1, 2) and the sign of X, which must be normal.
HELPER double significand(double X) {
  return with_high_word(X, (high_word(X) & 0x800FFFFF) | 0x3FF00000);
}

HELPER bool is_regular(double X) { return X != 0 && fabs(X) < INFINITY; }

double __gen_mantissa_f64(double X) {
  double Normal = fabs(X) < DBL_MIN ? X * 0x1p64 : X;
  return is_regular(X) ? significand(Normal) * 0.5 : X;
}

int __gen_exponent_f64(double X) {
  bool Tiny = fabs(X) < DBL_MIN;
  int Exponent = biased_exponent(Tiny ? X * 0x1p64 : X) - (Tiny ? 1086 : 1022);
  return is_regular(X) ? Exponent : 0;
}

// The first steps down stop 53 bits above the subnormals, so only one rounds.
double __gen_ldexp_f64(double X, int N) {
#pragma unroll
  for (int I = 0; I != 2; ++I) {
    int Step = N > 1023 ? 1023 : N < -1022 ? -969 : 0;
    X *= power_of_two(Step);
    N -= Step;
  }
  return X * power_of_two(min(max(N, -1022), 1023));
}

// Divides the significands, and scales the quotient.
double __gen_divide_f64(double X, double Y) {
  bool TinyX = fabs(X) < DBL_MIN, TinyY = fabs(Y) < DBL_MIN;
  double NormalX = X * (TinyX ? 0x1p64 : 1), NormalY = Y * (TinyY ? 0x1p64 : 1);
  int Exponent = biased_exponent(NormalX) - biased_exponent(NormalY) +
                 64 * (TinyY - TinyX);
  double A = significand(NormalX), B = significand(NormalY);
  double R = unit_rcp((float)B);
  R = fma(fma(-B, R, 1.0), R, R);
  double Q = A * R;
  Q = fma(fma(-B, Q, A), R, Q);
  // Q is wrong only near a tie, which no further iteration is sure to decide.
  // The remainder is exact, and does.
  double Step = fabs(A) < fabs(B) ? 0x1p-53 : 0x1p-52, Rest = fma(-B, Q, A);
  Q += fabs(2 * Rest) > fabs(B * Step) ? copysign(Step, Rest * B) : 0;

  Exponent = min(max(Exponent, -1100), 1100);
  double First = power_of_two(Exponent >> 1);
  double Second = power_of_two(Exponent - (Exponent >> 1));
  double Result = Q * First * Second;
  if (rarely(Exponent < -1021)) {
    // Rounding a second time goes wrong only where Q is a tie and inexact.
    Rest = fma(-B, Q, A) * R;
    double Lost = fma(-Result * 0x1p600, 0x1p-100, Q * First * (Second * 0x1p500));
    if (fabs(Lost) == 0x1p-575 && Lost * Rest > 0)
      Result += copysign(0x1p-1074, Lost);
    Result = copysign(Result, Q);
  }
  if (is_regular(X) && is_regular(Y))
    return Result;
  return X * (is_regular(Y) ? B : (double)unit_rcp((float)Y));
}

/// X times an even power of two, in [1, 4), and half of that exponent.
HELPER double reduce_root(double X, int *Half) {
  bool Tiny = X < DBL_MIN;
  X *= Tiny ? 0x1p64 : 1;
  int Steps = ((int)high_word(X) - 0x3FF00000) >> 21;
  *Half = Steps - (Tiny ? 32 : 0);
  return with_high_word(X, high_word(X) - ((uint)Steps << 21));
}

double __gen_sqrt_f64(double X) {
  int Half;
  double M = reduce_root(X, &Half), Seed = unit_rsqrt((float)M);
  double Root = M * Seed, Slope = 0.5 * Seed, Error = fma(-Slope, Root, 0.5);
  Root = fma(Root, Error, Root);
  Slope = fma(Slope, Error, Slope);
  Root = fma(fma(-Root, Root, M), Slope, Root);
  // Tuckerman's exact test says whether a neighbour is nearer.
  double Rest = fma(-Root, Root, M), Bound = Root * 0x1p-52;
  Root += Rest > Bound ? 0x1p-52 : Rest <= -Bound ? -0x1p-52 : 0;
  Root = with_high_word(Root, high_word(Root) + ((uint)Half << 20));
  return X > 0 && X < INFINITY ? Root : X < 0 ? NAN : X;
}

double __gen_rsqrt_f64(double X) {
  int Half;
  double M = reduce_root(X, &Half), R = unit_rsqrt((float)M);
  double Error = fma(-M * R, R, 1.0);
  R = fma(R * Error, fma(Error, 0.375, 0.5), R);
  R = with_high_word(R, high_word(R) - ((uint)Half << 20));
  return X > 0 && X < INFINITY ? R : X < 0 ? NAN : unit_rsqrt((float)X);
}

double __gen_rint_f64(double X) {
  return fabs(X) < 0x1p52 ? copysign(fabs(X) + 0x1p52 - 0x1p52, X) : X;
}

double __gen_floor_f64(double X) {
  double Nearest = __gen_rint_f64(X);
  return Nearest > X ? Nearest - 1 : Nearest;
}

double __gen_ceil_f64(double X) { return -__gen_floor_f64(-X); }

double __gen_trunc_f64(double X) { return copysign(__gen_floor_f64(fabs(X)), X); }

double __gen_round_f64(double X) {
  return __gen_trunc_f64(X + copysign(0x1.fffffffffffffp-2, X));
}

// Rounds to odd, after which a second rounding, to half, is still correct.
float __gen_narrow_to_odd_f64(double X) {
  float Nearest = (float)X;
  uint Bits = as_uint(Nearest) - (fabs((double)Nearest) > fabs(X));
  return as_float(Bits | (Nearest != X));
}
