// The trigonometric functions of floats, and their inverses. The polynomials are
// fitted as in Float.cl.

#include "Library.h"


/// Up to here, subtracting a multiple of pi in three parts is accurate.
#define SMALL_ANGLE 0x1p16f

/// The fraction of |X| / 2 pi in 64-bit fixed point, by the method of Payne and
/// Hanek: only 96 bits of 1 / 2 pi matter for one exponent.
HELPER ulong get_turns(float X) {
  uint Position = (as_uint(X) >> 23 & 0xFF) - 118;
  uint W[] = {0,          0x28BE60DB, 0x9391054A, 0x7F09D5F4,
              0x7D4D3770, 0x36D8A566, 0x4F10E410, 0x7F9458EA};
#pragma unroll
  for (int Step = 4; Step != 0; Step /= 2)
#pragma unroll
    for (int I = 0; I != (Step == 2 ? 5 : 4); ++I)
      W[I] = Position & 32 * Step ? W[I + Step] : W[I];
#pragma unroll
  for (int I = 0; I != 3; ++I)
    W[I] = __builtin_elementwise_fshl(W[I], W[I + 1], Position);
  uint M = (as_uint(X) & 0x7FFFFF) | 0x800000;
  return ((ulong)(M * W[0]) << 32) + (ulong)M * W[1] + mul_high(M, W[2]);
}

/// Writes |X| + Phase turns as result + N turns / 2^Bits, for Bits of 1 or 2 and
/// a Phase of 0 or 1/4. The low bits of Count are those of N.
HELPER float reduce_angle(float X, int Bits, float Phase, uint *Count) {
  float A = fabs(X), Part = Bits == 1 ? 1 : 0.5f, Shift = 2 * Phase / Part;
  float Rounded = Phase == 0 ? fma(A, M_1_PI_F / Part, ROUNDER)
                             : fma(A, M_1_PI_F / Part, Shift) + ROUNDER;
  float N = Rounded - ROUNDER - Shift;
  float R = fma(N, Part * -0x1.921fb6p1f, A);
  R = fma(N, Part * 0x1.777a5cp-24f, R);
  R = fma(N, Part * 0x1.ee59dap-49f, R);
  *Count = as_uint(Rounded);
  if (rarely(A > SMALL_ANGLE)) {
    ulong Turns = get_turns(X) + (ulong)(Phase * 0x1p64f);
    *Count = (Turns + (1ul << (63 - Bits))) >> (64 - Bits);
    R = (double)as_long(Turns << Bits) * (Part * M_PI * 0x1p-64);
    R = fma(A, 0.0f, R); // A NaN for infinity.
  }
  return R;
}

/// sin(|X| + Phase turns), times the sign in SignBit.
HELPER float shifted_sine(float X, float Phase, uint SignBit) {
  uint Count;
  float R = reduce_angle(X, 1, Phase, &Count), Z = R * R;
  float Tail = Z * POLYNOMIAL(Z, -0.166666597f, 0.00833306462f, -0.000198092224f,
                              2.60453362e-06f);
  return flip_sign(fma(Tail, R, R), SignBit ^ Count << 31);
}

float __gen_sin_f32(float X) { return shifted_sine(X, 0, as_uint(X)); }
float __gen_cos_f32(float X) { return shifted_sine(X, 0.25f, 0); }

/// The sine and cosine of R + Count pi / 2, the first times the sign in SignBit.
HELPER float2 turned_sine_and_cosine(float R, uint Count, uint SignBit) {
  float Z = R * R;
  float S = fma(Z * POLYNOMIAL(Z, -0.166666538f, 0.0083320979f, -0.000195060231f),
                R, R);
  float C = POLYNOMIAL(Z, 1, -0.5f, 0.0416666418f, -0.00138871302f, 2.44120802e-05f);
  bool Odd = Count & 1;
  return (float2)(flip_sign(Odd ? C : S, SignBit ^ Count << 30),
                  flip_sign(Odd ? S : C, (Count + 1) << 30));
}

float2 __gen_sincos_f32(float X) {
  uint Count;
  float R = reduce_angle(X, 2, 0, &Count);
  return turned_sine_and_cosine(R, Count, as_uint(X));
}

HELPER float tangent(float2 Both) {
  float R = unit_rcp(Both.y), Q = Both.x * R;
  return copysign(fma(fma(-Both.y, Q, Both.x), R, Q), Q);
}

float __gen_tan_f32(float X) { return tangent(__gen_sincos_f32(X)); }

/// The sine and cosine of X pi. Adding zero gives zeros their sign.
HELPER float2 half_turned_sine_and_cosine(float X) {
  // From 2^24 on X is even. Infinity gives a NaN.
  float A = fmin(fabs(X), 0x1p24f), N = rint(2 * A);
  float R = fma(fma(N, -0.5f, A), M_PI_F, X * 0);
  float2 Both = turned_sine_and_cosine(R, N, 0);
  return (float2)(flip_sign(Both.x + 0, as_uint(X)), Both.y + 0);
}

float __gen_sinpi_f32(float X) { return half_turned_sine_and_cosine(X).x; }
float __gen_cospi_f32(float X) { return half_turned_sine_and_cosine(X).y; }

float __gen_tanpi_f32(float X) {
  float2 Both = half_turned_sine_and_cosine(X);
  return Both.y == 0 ? Both.x * INFINITY : tangent(Both);
}

//===-- Inverses ----------------------------------------------------------===//
// HalfTurn is pi, or 1 for the functions whose names end in pi.

HELPER float in_unit(float Angle, float HalfTurn) {
  return HalfTurn == 1 ? fma(Angle, M_1_PI_F, Angle * 0x1.b9391p-27f) : Angle;
}

/// asin X or, if |X| is Large, asin sqrt((1 - |X|) / 2), which is acos |X| / 2.
HELPER float reduced_arcsine(float X, bool Large) {
  float Z = Large ? fma(fabs(X), -0.5f, 0.5f) : X * X, Root = unit_sqrt(Z);
  float S = Large ? Root : X;
  return fma(Z * POLYNOMIAL(Z, 0.166664869f, 0.0750845671f, 0.043330539f, 0.0395582914f, -0.00868650153f, 0.0634006783f), S, S);
}

HELPER float arcsine(float X, float HalfTurn) {
  bool Large = fabs(X) > 0.625f;
  float Angle = in_unit(reduced_arcsine(X, Large), HalfTurn);
  return copysign(Large ? fma(Angle, -2.0f, HalfTurn / 2) : Angle, X);
}

HELPER float arccosine(float X, float HalfTurn) {
  bool Large = fabs(X) > 0.5f;
  float Angle = in_unit(reduced_arcsine(X, Large), HalfTurn);
  return !Large ? HalfTurn / 2 - Angle : X < 0 ? fma(Angle, -2.0f, HalfTurn) : 2 * Angle;
}

/// For X in [0, 1].
HELPER float reduced_arctangent(float X) {
  float Z = X * X;
  return fma(Z * POLYNOMIAL(Z, -0.333331674f, 0.199941471f, -0.142142847f,
                            0.106792226f, -0.0758115426f, 0.0435600914f,
                            -0.0165850837f, 0.00297553698f),
             X, X);
}

HELPER float arctangent(float X, float HalfTurn) {
  float A = fabs(X), Inverse = unit_rcp(A);
  float Angle = in_unit(reduced_arctangent(A > 1 ? Inverse : A), HalfTurn);
  return copysign(A > 1 ? HalfTurn / 2 - Angle : Angle, X);
}

HELPER float angle_of(float Y, float X, float HalfTurn) {
  bool Steep = fabs(Y) > fabs(X);
  float Small = fabs(Steep ? X : Y), Large = fabs(Steep ? Y : X);
  float Scale = divisor_scale(Large);
  float Ratio = Small * Scale * unit_rcp(Large * Scale);
  // Two zeros or two infinities.
  Ratio = Small == Large ? (Small == 0 ? 0 : 1) : Ratio;
  float Angle = in_unit(reduced_arctangent(Ratio), HalfTurn);
  Angle = Steep ? HalfTurn / 2 - Angle : Angle;
  return copysign(as_int(X) < 0 ? HalfTurn - Angle : Angle, Y);
}

float __gen_asin_f32(float X) { return arcsine(X, M_PI_F); }
float __gen_asinpi_f32(float X) { return arcsine(X, 1); }
float __gen_acos_f32(float X) { return arccosine(X, M_PI_F); }
float __gen_acospi_f32(float X) { return arccosine(X, 1); }
float __gen_atan_f32(float X) { return arctangent(X, M_PI_F); }
float __gen_atanpi_f32(float X) { return arctangent(X, 1); }
float __gen_atan2_f32(float Y, float X) { return angle_of(Y, X, M_PI_F); }
float __gen_atan2pi_f32(float Y, float X) { return angle_of(Y, X, 1); }
