// The float functions but the trigonometric ones, as short sequences on the
// math unit. The polynomials that stand here are minimax fits of relative error,
// with each coefficient rounded to float before the next was fitted.

#include "Library.h"

float __gen_sinpi_f32(float X);

#define LN2_HIGH 0x1.62e43p-1f
#define LN2_LOW -0x1.05c61p-29f
#define LOG10_2_HIGH 0x1.344136p-2f
#define LOG10_2_LOW -0x1.ec10cp-27f

//===-- Division, roots and scaling ---------------------------------------===//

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

HELPER uint low_word(float X) { return as_uint(X); }
HELPER float reciprocal(float Y) { return unit_rcp(Y); }

/// For N in the range of normal exponents.
HELPER float power_of_two(int N) { return as_float((N + 127u) << 23); }

/// For a regular X: |X| is the result, in [1, 2), times 2^Exponent.
HELPER float normalize_magnitude(float X, int *Exponent) {
  bool Tiny = fabs(X) < FLT_MIN;
  uint Bits = as_uint(fabs(X) * (Tiny ? 0x1p32f : 1));
  *Exponent = (Bits >> 23 & 0xFF) - (Tiny ? 159 : 127);
  return as_float((Bits & 0x7FFFFF) | 0x3F800000);
}

#define REAL float
#define STEP_BITS 20
#define NAMED(NAME) __gen_##NAME##_f32
#include "Remainders.h"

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
  if (rarely(N > 127 || N < -126))
    return X * as_double((long)(min(max(N, -300), 300) + 1023) << 52);
  return X * power_of_two(N);
}

float __gen_mantissa_f32(float X) {
  int Exponent;
  float Size = normalize_magnitude(X, &Exponent) * 0.5f;
  return is_regular(X) ? copysign(Size, X) : X;
}

int __gen_exponent_f32(float X) {
  int Exponent;
  normalize_magnitude(X, &Exponent);
  return is_regular(X) ? Exponent + 1 : 0;
}

int __gen_ilogb_f32(float X) {
  int Exponent;
  normalize_magnitude(X, &Exponent);
  return X == 0 ? INT_MIN : fabs(X) < INFINITY ? Exponent : INT_MAX;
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

float __gen_logb_f32(float X) {
  int Exponent;
  normalize_magnitude(X, &Exponent);
  return finish_log(fabs(X), Exponent);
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
  float Y = N, Magnitude = power(fabs(X), Y, (float)(N & ~255) - Y + (N & 255));
  return N == 0 ? 1 : flip_sign(Magnitude, as_uint(X) & (uint)N << 31);
}

float __gen_rootn_f32(float X, int N) {
  // Where a float does not hold N, the root is too near to 1 for that to matter.
  float Y = unit_rcp(N), Rest = fma(-Y, (float)N, 1.0f);
  float Magnitude = power(fabs(X), Y, Rest * Y);
  bool Undefined = N == 0 || (X < 0 && !(N & 1));
  return Undefined ? NAN : flip_sign(Magnitude, as_uint(X) & (uint)N << 31);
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

//===-- Error and gamma functions -----------------------------------------===//

// From 4 on the result is 1.
float __gen_erf_f32(float X) {
  float A = fmin(fabs(X), 4.0f), Z = X * X;
  float Large = 1 - unit_exp2(POLYNOMIAL(A, ERF_EXPONENT_F));
  float Small = fma(POLYNOMIAL(Z, ERF_TAIL_F), X, X);
  return fabs(X) >= 1 ? copysign(Large, X) : Small;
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

int __gen_gamma_sign_f32(float X) {
  float Whole = floor(X);
  return X > 0 ? 1 : !(X > Whole) ? 0 : (int)Whole & 1 ? -1 : 1;
}

// Gamma(1 + T) for T within 1/2 of zero, and the factors between that and X.
// Each of those is exact, so a factorial is too if a float holds it.
float __gen_tgamma_f32(float X) {
  // Far below zero only the sign is left.
  float A = X < -49 ? __gen_gamma_sign_f32(X) * 0.5f - 50 : fmin(X, 36.0f);
  float N = rint(A), T = A - N;
  // A long product would overflow before the result does.
  float Scale = fabs(N) > 20 ? 0x1p-100f : 1, Product = Scale;
  float Factor = N > 0 ? T + 1 : A;
  for (float Left = N > 0 ? N - 1 : 1 - N; Left > 0; --Left)
    Product *= Factor++;
  float Inverse = fma(POLYNOMIAL(T, INVERSE_GAMMA_F), T, 1.0f);
  float Result = __gen_divide_loosely_f32(N > 0 ? Product : Scale, Inverse * (N > 0 ? Scale : Product));
  return X > 0 || X == 0 || X > floor(X) ? Result : NAN;
}

float __gen_lgamma_f32(float X) {
  float A = fabs(X), Log = __gen_log_f32(A);
  // Below 1 this is lgamma(A + 1) - log A.
  bool Shifts = A < 1, Small = A < 8;
  float Divisor = A + (Shifts ? 4 : Small ? 3 : 0), R = unit_rcp(Divisor);
  float T = (Shifts ? A - 2 : A - 3) * R, Zeros = (A - 1) * (Shifts ? A : A - 2);
  float Near = fma(Zeros, POLYNOMIAL(T, LGAMMA_FACTOR_F), Shifts ? -Log : 0);
  float Series = fma(fma(R * R, -1.0f / 360, 1.0f / 12), R, 0x1.acfe3ap-2f);
  float Result = Small ? Near : fma(A - 0.5f, Log - 1, Series);
  if (rarely(X < -0x1p-30f)) {
    float Sine = fabs(__gen_sinpi_f32(X));
    Result = Sine > 0 ? -__gen_log_f32(Sine * A * M_1_PI_F) - Result : INFINITY;
  }
  return Result;
}
