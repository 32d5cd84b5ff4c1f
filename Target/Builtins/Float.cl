// The float functions that kernels use most, as short sequences on the math
// unit. The polynomials are minimax fits of relative error, with each
// coefficient rounded to float before the next was fitted.

#include "Library.h"

#define LN2_HIGH 0x1.62e43p-1f
#define LN2_LOW -0x1.05c61p-29f
#define LOG10_2_HIGH 0x1.344136p-2f
#define LOG10_2_LOW -0x1.ec10cp-27f
/// Adding this rounds a small float to an integer, found in the low bits.
#define ROUNDER 0x1.8p23f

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

HELPER float flip_sign(float X, uint SignBit) {
  return as_float(as_uint(X) ^ (SignBit & 0x80000000));
}

//===-- Division, roots and scaling ---------------------------------------===//

/// A power of two near 1 / sqrt(|Y|). Y times it has a normal reciprocal, and a
/// dividend times it leaves the range only if the quotient does.
HELPER float divisor_scale(float Y) {
  return as_float(0x5F000000 - ((as_uint(Y) & 0x7F000000) >> 1));
}

// For a Y whose reciprocal is far from the subnormals. High + Low is 1 / Y to 41
// bits, so the one rounding keeps a quotient that is a float, such as X / X.
// High is lowered by more than the reciprocal's error. That gives Low its sign,
// and zeros and infinities then need no test.
float __gen_divide_unscaled_f32(float X, float Y) {
  float Inverse = unit_rcp(Y), High = Inverse * 0x1.fffff8p-1f;
  float Low = Inverse * fmax(fma(-Y, High, 1.0f), 0x1p-30f);
  return fma(X, High, X * Low);
}

float __gen_divide_loosely_f32(float X, float Y) {
  float Scale = divisor_scale(Y);
  return __gen_divide_unscaled_f32(X * Scale, Y * Scale);
}

// The same where subnormals may be flushed, which would lose X * Low. Losing
// this correction leaves 2.5 ULP.
float __gen_divide_flushing_f32(float X, float Y) {
  float Scale = divisor_scale(Y), A = X * Scale, B = Y * Scale;
  float R = unit_rcp(B), Q = A * R, Result = fma(fma(-B, Q, A), R, Q);
  return fabs(Result) > 0 ? Result : Q;
}

/// The exact remainder of |X| / |Y|, and the low bits of the quotient. Each step
/// takes 24 bits of the quotient from an inverse that is 2^-40 too small, of
/// which the seed's squared error is at most 2^-46.
HELPER float divide_exactly(float X, float Y, uint *Quotient) {
  float Scale = divisor_scale(Y);
  double Rest = fabs(X), Divisor = fabs(Y), Estimate;
  double Inverse = (double)unit_rcp(fabs(Y) * Scale) * Scale;
  Inverse = fma(Inverse, fma(-Divisor, Inverse, 1 - 0x1p-40), Inverse);
  *Quotient = 0;
  do {
    Estimate = Rest * Inverse;
    double Step = as_double(as_ulong(Estimate) & -(1ul << 29));
    uint Low = Step < 0x1p32 ? (uint)Step : 0;
    Rest = fma(Step < 0x1p32 ? (double)Low : Step, -Divisor, Rest);
    *Quotient += Low;
  } while (Estimate >= 0x1p24);
  *Quotient += Rest >= Divisor;
  float Result = Rest >= Divisor ? Rest - Divisor : Rest;
  return fabs(X) < fabs(Y) ? fabs(X) : Result;
}

/// The same for the nearest quotient, with ties to even.
HELPER float divide_to_nearest(float X, float Y, uint *Quotient) {
  float Rest = divide_exactly(X, Y, Quotient), Other = fabs(Y) - Rest;
  bool Up = Other < Rest || (Other == Rest && *Quotient & 1);
  *Quotient += Up;
  return Up ? -Other : Rest;
}

float __gen_fmod_f32(float X, float Y) {
  uint Quotient;
  return copysign(divide_exactly(X, Y, &Quotient), X);
}

float __gen_remainder_f32(float X, float Y) {
  uint Quotient;
  return flip_sign(divide_to_nearest(X, Y, &Quotient), as_uint(X));
}

int __gen_quotient_f32(float X, float Y) {
  uint Quotient;
  int Low = isnan(divide_to_nearest(X, Y, &Quotient)) ? 0 : Quotient & 127;
  return (as_int(X) ^ as_int(Y)) < 0 ? -Low : Low;
}

// Correctly rounded, by way of a double quotient. Its error is 2^-46 before the
// last step, and that of one rounding after it. A quotient of floats that is
// not halfway between two floats is at least 2^-49 from there.
float __gen_divide_f32(float X, float Y) {
  float Scale = divisor_scale(Y), Seed = unit_rcp(Y * Scale);
  double A = X, B = Y, R = (double)Seed * Scale;
  R = fma(fma(-B, R, 1.0), R, R);
  double Q = A * R;
  float Result = fma(fma(-B, Q, A), R, Q);
  float Special = X * Seed;
  return isnan(Result) ? Special : copysign(Result, Special);
}

// Within 2^-24 + 2^-44. A quotient of halves that is not halfway between two
// halves is more than 2^-23 from there, so this rounds correctly to half.
float __gen_divide_halves_f32(float X, float Y) {
  float R = unit_rcp(Y), Q = X * R, Result = fma(fma(-Y, Q, X), R, Q);
  return isnan(Result) ? Q : copysign(Result, Q);
}

// Correctly rounded. The steps take a seed that is 2^-22 off to 2^-43, and then
// to one rounding to double. No root is within 2^-51 of a halfway point.
float __gen_sqrt_f32(float X) {
  float Seed = unit_sqrt(X);
  double Root = Seed, Slope = 0.5f * unit_rcp(Seed);
  Root = fma(fma(-Root, Root, (double)X), Slope, Root);
  float Result = fma(fma(-Root, Root, (double)X), Slope, Root);
  return isnan(Result) ? Seed : Result;
}

float __gen_rsqrt_f32(float X) { return unit_rsqrt(X); }

// For a finite X above zero: within 1 ULP, which leaves room for a product.
float __gen_rsqrt_closely_f32(float X) {
  float R = unit_rsqrt(X);
  return fma(fma(-X * R, R, 1.0f), 0.5f * R, R);
}

float __gen_round_f32(float X) { return trunc(X + copysign(0x1.fffffep-2f, X)); }

float __gen_ldexp_f32(float X, int N) {
  return X * power_of_two(min(max(N, -300), 300));
}

HELPER bool is_regular(float X) { return X != 0 && fabs(X) < INFINITY; }

HELPER uint normal_bits(float X) {
  return as_uint(X * (fabs(X) < FLT_MIN ? 0x1p32f : 1));
}

float __gen_mantissa_f32(float X) {
  return is_regular(X) ? as_float((normal_bits(X) & 0x807FFFFF) | 0x3F000000) : X;
}

int __gen_exponent_f32(float X) {
  int Exponent = (normal_bits(X) >> 23 & 0xFF) - (fabs(X) < FLT_MIN ? 158 : 126);
  return is_regular(X) ? Exponent : 0;
}

//===-- Exponentials and logarithms ---------------------------------------===//

/// 2^T (1 + Rest). Rest is tiny unless the result is zero or infinite, and then
/// it may be anything but +infinity.
HELPER float exp2_corrected(float T, float Rest) {
  float Power = unit_exp2(T);
  return fma(fmin(Power, FLT_MAX), fmax(Rest, -0.5f), Power);
}

float __gen_exp2_f32(float X) { return unit_exp2(X); }

/// e^(X + Low).
HELPER float exp_sum(float X, float Low) {
  float T = X * M_LOG2E_F;
  return exp2_corrected(T, fma(T, -LN2_LOW, fma(T, -LN2_HIGH, X)) + Low);
}

float __gen_exp_f32(float X) { return exp_sum(X, -0.0f); }

/// e^R - 1, for |R| up to ln 2 / 2.
HELPER float reduced_expm1(float R) {
  return fma(R * POLYNOMIAL(R, 0.5f, 0.16666539f, 0.0416664071f, 0.00836715568f, 0.0013940481f), R, R);
}

// The math unit gives only the power of two, so that powers of ten are exact.
float __gen_exp10_f32(float X) {
  X = X < -46 ? -46 : X > 38.6f ? 38.6f : X;
  float N = rint(X * 0x1.a934fp1f), Power = unit_exp2(fmin(N, 127.0f));
  float R = fma(N, -LOG10_2_LOW, fma(N, -LOG10_2_HIGH, X)) * M_LN10_F;
  return fma(Power, reduced_expm1(R), Power) * (N > 127 ? 2 : 1);
}

/// Writes X as (1 + result) 2^Exponent, with 1 + result in [sqrt 1/2, sqrt 2).
HELPER float reduce_log(float X, float *Exponent) {
  bool Tiny = X < FLT_MIN;
  int Bits = as_int(Tiny ? X * 0x1p32f : X);
  int Field = as_int((Bits - 0x3F3504F3u) & 0xFF800000);
  *Exponent = fma((float)Field, 0x1p-23f, Tiny ? -32.0f : 0.0f);
  return as_float((uint)Bits - Field) - 1;
}

/// (log(1 + F) - F) / F.
HELPER float log_tail(float F) {
  return F * POLYNOMIAL(F, -0.499999911f, 0.333339512f, -0.250017941f,
                        0.199620545f, -0.165696949f, 0.149174482f, -0.143128186f,
                        0.0874253139f);
}

HELPER float finish_log(float X, float Result) {
  float Special = unit_log2(X);
  return fabs(Special) < INFINITY ? Result : Special;
}

float __gen_log_f32(float X) {
  float E, F = reduce_log(X, &E);
  return finish_log(X, fma(E, LN2_HIGH, fma(log_tail(F), F, F)));
}

float __gen_log2_f32(float X) {
  float E, F = reduce_log(X, &E);
  return finish_log(X, fma(fma(log_tail(F), F, F), M_LOG2E_F, E));
}

float __gen_log10_f32(float X) {
  float E, F = reduce_log(X, &E);
  float Tail = fma(log_tail(F), M_LOG10E_F, -0x1.5b235ep-27f) * F;
  // The low part makes the logarithm of a power of ten exact.
  Tail = fma(E, LOG10_2_LOW, Tail);
  return finish_log(X, fma(E, LOG10_2_HIGH, fma(F, M_LOG10E_F, Tail)));
}

// The rounding error of 1 + X comes back through the logarithm's slope.
float __gen_log1p_f32(float X) {
  float U = 1 + X, E, F = reduce_log(U, &E);
  float Tail = fma(log_tail(F), F, (X - (U - 1)) * unit_rcp(U));
  return copysign(finish_log(U, fma(E, LN2_HIGH, Tail + F)), X);
}

float __gen_expm1_f32(float X) {
  X = X < -20 ? -20 : X > 89 ? 89 : X;
  float Rounded = fma(X, M_LOG2E_F, ROUNDER), N = Rounded - ROUNDER;
  float R = fma(N, -LN2_LOW, fma(N, -LN2_HIGH, X));
  float Small = reduced_expm1(R);
  float HalfPower = as_float((as_uint(Rounded) + 126) << 23);
  return copysign(N == 0 ? Small : 2 * fma(HalfPower, Small, HalfPower - 0.5f), X);
}

// One step of Newton's method removes the math unit's error. With that of the
// reciprocal taken out too, the root of a cube is exact.
float __gen_cbrt_f32(float X) {
  float Root = copysign(unit_exp2(unit_log2(fabs(X)) * (1.0f / 3)), X);
  float Square = Root * Root, R = unit_rcp(Square);
  Root = fma(fma(fma(-Square, R, 1.0f), Root, fma(X, R, -Root)), 1.0f / 3, Root);
  return is_regular(X) ? Root : X;
}

/// X^(Y + YLow) for X >= 0, but a NaN where zero times infinity arises. The
/// logarithm is 2 atanh(S) / ln 2, carried as the sum of two floats.
HELPER float power(float X, float Y, float YLow) {
  const float Scale = 0x1.715476p1f, ScaleLow = 0x1.4ae0cp-25f;
  float E, F = reduce_log(X, &E), R = unit_rcp(F + 2), S = F * R, Z = S * S;
  float SLow = fma(-S, F, fma(-2.0f, S, F)) * R;
  float Tail = fma(POLYNOMIAL(Z, 0.961798251f, 0.576756418f, 0.43090573f), Z,
                   ScaleLow);
  Tail = fma(Tail, S, fma(Z, Scale, Scale) * SLow);
  float Head = fma(S, Scale, E);
  Tail += fma(S, Scale, E - Head);
  float Log = Head + Tail, LogLow = Head - Log + Tail;

  float T = Y * finish_log(X, Log);
  // A product that was rounded up to 128 must not overflow.
  T = T == 128 ? 0x1.fffffep6f : T;
  float Rest = fma(Y, LogLow, fma(Y, Log, -T));
  if (YLow != 0)
    Rest = fma(YLow, Log, Rest);
  return exp2_corrected(T, fmin(Rest * LN2_HIGH, 0.5f));
}

/// Gives |X|^Y the sign of X^Y, and the special values of pow.
HELPER float finish_pow(float X, float Y, float Magnitude) {
  bool Whole = trunc(Y) == Y, Odd = Whole && trunc(Y * 0.5f) != Y * 0.5f;
  float Result = Y == 0 || fabs(X) == 1 ? 1 : Magnitude;
  Result = flip_sign(Result, Odd ? as_uint(X) : 0);
  return !Whole && X < 0 && X > -INFINITY ? NAN : Result;
}

float __gen_pow_f32(float X, float Y) {
  return finish_pow(X, Y, power(fabs(X), Y, 0));
}

float __gen_pow_loosely_f32(float X, float Y) {
  return finish_pow(X, Y, unit_exp2(Y * unit_log2(fabs(X))));
}

float __gen_powr_f32(float X, float Y) { return power(X, Y, 0); }

float __gen_pown_f32(float X, int N) {
  float Y = N, Magnitude = power(fabs(X), Y, (float)(N - (long)Y));
  return N == 0 ? 1 : flip_sign(Magnitude, as_uint(X) & (uint)N << 31);
}

float __gen_rootn_f32(float X, int N) {
  float Y = unit_rcp(N);
  float Magnitude = power(fabs(X), Y, (float)fma(-(double)Y, (double)N, 1.0) * Y);
  bool Undefined = N == 0 || (X < 0 && !(N & 1));
  return Undefined ? NAN : flip_sign(Magnitude, as_uint(X) & (uint)N << 31);
}

// erfc(A) e^(A^2) is smooth in T, and beyond 11 the result is zero.
float __gen_erfc_f32(float X) {
  float T = unit_rcp(fma(fabs(X), 0.375f, 1.0f));
  float Scaled = T * POLYNOMIAL(T, 0.211612821f, 0.210660964f, 0.205231369f,
                                0.121832699f, 0.272936642f, -0.228242218f,
                                0.43134585f, -0.28680557f, 0.0614274479f);
  float A = fmin(fabs(X), 11.0f), Square = A * A, Power = Square * -M_LOG2E_F;
  float Rest = fma(Power, -LN2_LOW, fma(Power, -LN2_HIGH, -Square));
  Scaled = fma(Scaled, Rest - fma(A, A, -Square), Scaled);
  float Result = Scaled * unit_exp2(Power);
  return X < 0 ? 2 - Result : Result;
}

//===-- Hyperbolic functions ----------------------------------------------===//

float __gen_cosh_f32(float X) {
  // Passing through T + 1 drops the bits that T - 1 could not hold.
  float A = fabs(X), T = fma(A, M_LOG2E_F, 1.0f) - 1;
  // A product that was rounded up to 129 must not overflow.
  T = T == 129 ? 0x1.01fffep7f : T;
  // e^A / 2, which overflows later than e^A.
  float Half = exp2_corrected(T - 1, fma(T, -LN2_LOW, fma(T, -LN2_HIGH, A)));
  return fma(unit_rcp(Half), 0.25f, Half);
}

// The addition formula on N ln 2 + R, with Taylor's series for R. A difference
// of the math unit's exponentials would double their error, to beyond the limit.
float __gen_sinh_f32(float X) {
  float A = fabs(X) > 89.5f ? 89.5f : fabs(X);
  float Rounded = fma(A, M_LOG2E_F, ROUNDER), N = Rounded - ROUNDER;
  float R = fma(N, -LN2_LOW, fma(N, -LN2_HIGH, A)), Z = R * R;
  float Odd = fma(Z * POLYNOMIAL(Z, 1.0f / 6, 1.0f / 120, 1.0f / 5040), R, R);
  float Even = Z * POLYNOMIAL(Z, 0.5f, 1.0f / 24, 1.0f / 720);
  // A quarter of 2^N and of 2^-N.
  int Up = (as_uint(Rounded) + 125) << 23, Down = max(0x7D000000 - Up, 0);
  float Sinh = as_float(Up) - as_float(Down), Cosh = as_float(Up) + as_float(Down);
  return copysign(N == 0 ? Odd : 2 * (fma(Cosh, Odd, Sinh * Even) + Sinh), X);
}

float __gen_tanh_f32(float X) {
  float A = fabs(X), Z = X * X;
  float Large = fma(unit_rcp(unit_exp2(A * (2 * M_LOG2E_F)) + 1), -2.0f, 1.0f);
  float Small = fma(Z * POLYNOMIAL(Z, -0.333332837f, 0.133314863f, -0.0537431724f, 0.0206497088f, -0.00571620278f), A, A);
  return copysign(A < 0.625f ? Small : Large, X);
}

/// log(1 + Excess), or log(2 A) once A is large enough for that to be the same.
HELPER float log_of_sum(float A, float Excess) {
  bool Large = A > 0x1p12f;
  return __gen_log1p_f32(Large ? A - 1 : Excess) + (Large ? LN2_HIGH : 0);
}

float __gen_asinh_f32(float X) {
  float A = fabs(X), Slope = A * unit_rcp(1 + unit_sqrt(fma(A, A, 1.0f)));
  return copysign(log_of_sum(A, fma(A, Slope, A)), X);
}

float __gen_acosh_f32(float X) {
  float Result = log_of_sum(X, X - 1 + unit_sqrt(fma(X, X, -1.0f)));
  return X < 1 ? NAN : Result;
}

float __gen_atanh_f32(float X) {
  float A = fabs(X), Twice = 2 * A;
  float Result = 0.5f * __gen_log1p_f32(fma(Twice * A, unit_rcp(1 - A), Twice));
  return A > 1 ? NAN : copysign(Result, X);
}

//===-- Trigonometry ------------------------------------------------------===//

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

float2 __gen_sincos_f32(float X) {
  uint Count;
  float R = reduce_angle(X, 2, 0, &Count), Z = R * R;
  float S = fma(Z * POLYNOMIAL(Z, -0.166666538f, 0.0083320979f, -0.000195060231f),
                R, R);
  float C = POLYNOMIAL(Z, 1, -0.5f, 0.0416666418f, -0.00138871302f, 2.44120802e-05f);
  bool Odd = Count & 1;
  return (float2)(flip_sign(Odd ? C : S, as_uint(X) ^ Count << 30),
                  flip_sign(Odd ? S : C, (Count + 1) << 30));
}

float __gen_tan_f32(float X) {
  float2 Both = __gen_sincos_f32(X);
  float R = unit_rcp(Both.y), Q = Both.x * R;
  return copysign(fma(fma(-Both.y, Q, Both.x), R, Q), Q);
}

/// asin X or, if |X| is Large, asin sqrt((1 - |X|) / 2), which is acos |X| / 2.
HELPER float reduced_arcsine(float X, bool Large) {
  float Z = Large ? fma(fabs(X), -0.5f, 0.5f) : X * X, Root = unit_sqrt(Z);
  float S = Large ? Root : X;
  return fma(Z * POLYNOMIAL(Z, 0.166664869f, 0.0750845671f, 0.043330539f, 0.0395582914f, -0.00868650153f, 0.0634006783f), S, S);
}

float __gen_asin_f32(float X) {
  bool Large = fabs(X) > 0.625f;
  float Angle = reduced_arcsine(X, Large);
  return copysign(Large ? fma(Angle, -2.0f, M_PI_2_F) : Angle, X);
}

float __gen_acos_f32(float X) {
  bool Large = fabs(X) > 0.5f;
  float Angle = reduced_arcsine(X, Large);
  return !Large ? M_PI_2_F - Angle : X < 0 ? fma(Angle, -2.0f, M_PI_F) : 2 * Angle;
}

/// For X in [0, 1].
HELPER float arctangent(float X) {
  float Z = X * X;
  return fma(Z * POLYNOMIAL(Z, -0.333331674f, 0.199941471f, -0.142142847f,
                            0.106792226f, -0.0758115426f, 0.0435600914f,
                            -0.0165850837f, 0.00297553698f),
             X, X);
}

float __gen_atan_f32(float X) {
  float A = fabs(X), Inverse = unit_rcp(A);
  float Angle = arctangent(A > 1 ? Inverse : A);
  return copysign(A > 1 ? M_PI_2_F - Angle : Angle, X);
}

float __gen_atan2_f32(float Y, float X) {
  bool Steep = fabs(Y) > fabs(X);
  float Small = fabs(Steep ? X : Y), Large = fabs(Steep ? Y : X);
  float Scale = divisor_scale(Large);
  float Ratio = Small * Scale * unit_rcp(Large * Scale);
  // Two zeros or two infinities.
  Ratio = Small == Large ? (Small == 0 ? 0 : 1) : Ratio;
  float Angle = arctangent(Ratio);
  Angle = Steep ? M_PI_2_F - Angle : Angle;
  return copysign(as_int(X) < 0 ? M_PI_F - Angle : Angle, Y);
}
