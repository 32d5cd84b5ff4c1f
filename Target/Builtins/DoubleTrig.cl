// The trigonometric functions of doubles, and their inverses.

#include "Double.h"

#define PI_2_LOW 0x1.1a62633145c07p-54
#define PI_2_LOWEST -0x1.f1976b7ed8fbcp-110

static constant uint TurnsPerRadian[] = {TURNS_PER_RADIAN};

/// reduce_angle by the method of Payne and Hanek: only 192 bits of 1 / 2 pi
/// matter for one exponent. They give the fraction of a turn to 126 bits, of
/// which at most 64 cancel.
HELPER double reduce_huge_angle(double X, uint *Count) {
  uint Position = biased_exponent(X) - 1043, W[6], Turns[4];
  constant uint *Words = TurnsPerRadian + Position / 32;
#pragma unroll
  for (int I = 0; I != 6; ++I)
    W[I] = __builtin_elementwise_fshl(Words[I], Words[I + 1], Position);
  uint Low = low_word(X), High = (high_word(X) & 0xFFFFF) | 0x100000;
  ulong OfLow = (ulong)Low * W[4], OfBoth = (ulong)High * W[5];
#pragma unroll
  for (int I = 3; I >= 0; --I) {
    OfLow = (ulong)Low * W[I] + (OfLow >> 32);
    OfBoth = (ulong)High * W[I + 1] + (uint)OfLow + (OfBoth >> 32);
    Turns[I] = OfBoth;
  }
  // Both halves are read as signed.
  ulong First = as_ulong((uint2)(Turns[1], Turns[0])) + (Turns[2] >> 31);
  double Head = as_long(First << 2), Tail = as_long((uint2)(Turns[3], Turns[2]));
  *Count = ((uint)(First >> 32) + (1 << 29)) >> 30;
  // Infinity gives a NaN.
  Tail = fma(Tail, M_PI_2 * 0x1p-126, X * 0);
  return fma(Head, M_PI_2 * 0x1p-64, fma(Head, PI_2_LOW * 0x1p-64, Tail));
}

/// Writes |X| as result + N pi / 2. The low bits of Count are those of N.
HELPER double reduce_angle(double X, uint *Count) {
  double Rounded = fma(fabs(X), M_2_PI, 0x1p52), N = Rounded - 0x1p52;
  double R = fma(N, -PI_2_LOWEST, fma(N, -PI_2_LOW, fma(N, -M_PI_2, fabs(X))));
  *Count = low_word(Rounded);
  if (rarely(!is_below(X, 0x1p36)))
    return reduce_huge_angle(X, Count);
  return R;
}

/// The same for |X| pi. From 2^51 on, X is a multiple of 1/2.
HELPER double reduce_half_turns(double X, uint *Count) {
  double Rounder = from_words(0, is_below(X, 0x1p51) ? high_word(0x1p51) : 0);
  double Rounded = fabs(X) + Rounder;
  *Count = low_word(Rounded) << min(max(biased_exponent(X) - 1074, 0), 2);
  return (fabs(X) - (Rounded - Rounder)) * M_PI;
}

/// The sine of R or its cosine.
HELPER double reduced_sine(double R, bool Cosine) {
  double OfSine[] = {SIN_TAIL}, OfCosine[] = {COS_TAIL};
  _Static_assert(sizeof(OfSine) == sizeof(OfCosine), "the fits must match");
  enum { Count = sizeof(OfSine) / sizeof(double) - 1 };
  double Terms[Count], Z = R * R;
#pragma unroll
  for (int I = 0; I != Count; ++I)
    Terms[I] = Cosine ? OfCosine[I + 1] : OfSine[I + 1];
  double Tail = horner_mixed(Z, narrow_magnitude(Z), Count, OfSine[0], Terms);
  double First = Cosine ? 1 : R;
  return fma(Tail, First * Z, First);
}

/// The sine and cosine of R + Count pi / 2.
HELPER double2 turned_sine_and_cosine(double R, uint Count) {
  double S = reduced_sine(R, false), C = reduced_sine(R, true);
  return (double2)(flip_sign(Count & 1 ? C : S, Count << 30),
                   flip_sign(Count & 1 ? S : C, (Count + 1) << 30));
}

/// The sine alone. Choosing the terms takes fewer doubles than having both.
HELPER double turned_sine(double R, uint Count) {
  if (FAST_DOUBLES)
    return turned_sine_and_cosine(R, Count).x;
  return flip_sign(reduced_sine(R, Count & 1), Count << 30);
}

double __gen_sin_f64(double X) {
  uint Count;
  double R = reduce_angle(X, &Count);
  return turned_sine(R, Count + (high_word(X) >> 30 & 2));
}

double __gen_cos_f64(double X) {
  uint Count;
  double R = reduce_angle(X, &Count);
  return turned_sine(R, Count + 1);
}

double2 __gen_sincos_f64(double X) {
  uint Count;
  double R = reduce_angle(X, &Count);
  double2 Both = turned_sine_and_cosine(R, Count);
  return (double2)(flip_sign(Both.x, high_word(X)), Both.y);
}

double __gen_tan_f64(double X) {
  uint Count;
  double R = reduce_angle(X, &Count);
  double2 Both = turned_sine_and_cosine(R, Count);
  return flip_sign(quotient(Both.x, Both.y), high_word(X));
}

/// Only zeros are this small and negative here, and OpenCL makes them positive.
HELPER double clear_sign_of_zero(double X) {
  return from_words(low_word(X), high_word(X) == SIGN_BIT ? 0 : high_word(X));
}

double __gen_sinpi_f64(double X) {
  uint Count;
  double R = reduce_half_turns(X, &Count);
  return flip_sign(clear_sign_of_zero(turned_sine(R, Count)), high_word(X));
}

double __gen_cospi_f64(double X) {
  uint Count;
  double R = reduce_half_turns(X, &Count);
  return clear_sign_of_zero(turned_sine(R, Count + 1));
}

double __gen_tanpi_f64(double X) {
  uint Count;
  double R = reduce_half_turns(X, &Count);
  double2 Both = turned_sine_and_cosine(R, Count);
  double S = clear_sign_of_zero(Both.x), C = clear_sign_of_zero(Both.y);
  double Size = size_word(C) ? quotient(fabs(S), fabs(C)) : INFINITY;
  return flip_sign(Size, high_word(S) ^ high_word(C) ^ high_word(X));
}

//===-- Inverses ----------------------------------------------------------===//
// HalfTurn is pi, or 1 for the functions whose names end in pi.

HELPER double in_unit(double Angle, double HalfTurn) {
  return HalfTurn == 1 ? Angle * M_1_PI : Angle;
}

/// asin X or, if |X| is Large, asin sqrt((1 - |X|) / 2), which is acos |X| / 2.
HELPER double reduced_arcsine(double X, bool Large) {
  double Z = fma(fabs(X), Large ? -0.5 : fabs(X), Large ? 0.5 : 0);
  double S = X;
  if (Large)
    S = is_negative(Z) ? NAN : root(Z);
  return fma(Z * EVALUATE_AT_SQUARE(Z, ASIN_TAIL), S, S);
}

HELPER double arcsine(double X, double HalfTurn) {
  bool Large = !is_below(X, 0.5);
  double Angle = in_unit(reduced_arcsine(X, Large), HalfTurn);
  return copysign(Large ? fma(Angle, -2.0, HalfTurn / 2) : Angle, X);
}

HELPER double arccosine(double X, double HalfTurn) {
  bool Large = !is_below(X, 0.5);
  double Angle = in_unit(reduced_arcsine(X, Large), HalfTurn);
  double Factor = !Large ? -1 : is_negative(X) ? -2 : 2;
  return fma(Angle, Factor, !Large ? HalfTurn / 2 : is_negative(X) ? HalfTurn : 0);
}

/// The angle of (X, Y), with the smaller over the larger brought within 1/4 of
/// 0 by turning back by atan C, for a C of 0, 1/2 or 1.
HELPER double arctangent(double Y, double X, double HalfTurn) {
  // Where the high words are equal, either order serves.
  bool Steep = size_word(Y) > size_word(X);
  double Small = fabs(Steep ? X : Y), Large = fabs(Steep ? Y : X);
  if (rarely(is_below(Small, 0x1p-900) | !is_below(Large, 0x1p900))) {
    Steep = fabs(Y) > fabs(X);
    double Scale = is_below(Large, 0x1p500) ? 0x1p400 : 0x1p-400;
    Small = fabs(Steep ? X : Y) * Scale;
    Large = fabs(Steep ? Y : X) * Scale;
    if (!is_regular(Large) || isnan(Small)) {
      Small = isnan(Small + Large) ? NAN : Small == INFINITY;
      Large = 1;
    }
  }
  // This is log2 of their ratio, within 0.09 and exact at whole numbers.
  int Gap = size_word(Large) - size_word(Small);
  bool Turns = Gap <= 2 << 20, Diagonal = Gap < 1 << 19;
  double C = from_words(0, Diagonal ? high_word(1.0) : Turns ? high_word(0.5) : 0);
  double Base = Diagonal ? HalfTurn / 4 : !Turns ? 0
                : HalfTurn == 1 ? 0x1.2e4051d9df308p-3 : 0x1.dac670561bb4fp-2;
  double T = quotient(fma(-C, Large, Small), fma(C, Small, Large)), Z = T * T;
  double Angle = fma(Z * EVALUATE_AT_SQUARE(Z, ATAN_TAIL), T, T);
  Angle = fma(Angle, in_unit(1, HalfTurn), Base);
  double Axis = Steep ? HalfTurn / 2 : is_negative(X) ? HalfTurn : 0;
  return copysign(Axis + flip_sign(Angle, high_word(X) ^ (uint)Steep << 31), Y);
}

double __gen_asin_f64(double X) { return arcsine(X, M_PI); }
double __gen_asinpi_f64(double X) { return arcsine(X, 1); }
double __gen_acos_f64(double X) { return arccosine(X, M_PI); }
double __gen_acospi_f64(double X) { return arccosine(X, 1); }
double __gen_atan_f64(double X) { return arctangent(X, 1, M_PI); }
double __gen_atanpi_f64(double X) { return arctangent(X, 1, 1); }
double __gen_atan2_f64(double Y, double X) { return arctangent(Y, X, M_PI); }
double __gen_atan2pi_f64(double Y, double X) { return arctangent(Y, X, 1); }
