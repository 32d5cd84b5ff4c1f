// The double functions that are built on the exponential and the logarithm.

#include "Double.h"

/// The high parts are short or rounded down. So a product with an exponent is
/// exact, and one with infinity has the same sign for both parts.
#define LN2_HIGH 0x1.62e42fep-1
#define LN2_LOW (0x1p-29 - 0x1.718432a1b0e26p-35)
#define LOG10_2_HIGH 0x1.34413509f79fep-2
#define LOG10_2_LOW (0x1p-54 - 0x1.9dc1da994fd21p-59)

//===-- Exponentials ------------------------------------------------------===//

/// Beyond this every exponential is zero or infinite.
#define EXP_LIMIT 1100

/// The integer nearest to X Factor, give or take 2^-9, for |X| up to Limit.
HELPER double count_doublings(double X, double Factor, double Limit, int *Count) {
  if (FAST_DOUBLES) {
    double Rounded = fma(X, Factor, 0x1.8p52);
    *Count = low_word(Rounded);
    return Rounded - 0x1.8p52;
  }
  float Rounded = fma(estimate_within(X, Limit), (float)Factor, ROUNDER);
  *Count = as_int(Rounded) - as_int(ROUNDER);
  return widen_whole(Rounded - ROUNDER);
}

/// Writes X as result + Count ln 2.
HELPER double reduce_exp(double X, int *Count) {
  double N = count_doublings(X, M_LOG2E, EXP_LIMIT, Count);
  return fma(N, -LN2_LOW, fma(N, -LN2_HIGH, X));
}

/// The same for X + Low.
HELPER double reduce_exp_sum(double X, double Low, int *Count) {
  double N = count_doublings(X + Low, M_LOG2E, EXP_LIMIT, Count);
  return fma(N, -LN2_HIGH, X) + fma(N, -LN2_LOW, Low);
}

HELPER double reduced_exp(double R) {
  return fma(fma(EVALUATE(R, EXP_TAIL), R, 1.0), R, 1.0);
}

/// Close enough that a power which is a double comes out exactly.
HELPER double reduced_exp_closely(double R) {
  return fma(fma(EVALUATE(R, EXPM1_TAIL), R, 1.0), R, 1.0);
}

/// Power 2^Count for a Power near 1, which may overflow or be subnormal.
HELPER double scale_widely(double Power, int Count) {
  return add_exponent(Power, Count >> 1) * power_of_two(Count - (Count >> 1));
}

/// The exponential of X, which Power and Count describe only below \p Limit.
HELPER double finish_any_exp(double X, double Limit, double Power, int Count) {
  return is_below(X, Limit) ? scale_widely(Power, Count) : X < 0 ? 0 : X + INFINITY;
}

/// The same, given that the result is normal for |X| below \p Usual.
HELPER double finish_exp(double X, double Usual, double Limit, double Power, int Count) {
  if (rarely(!is_below(X, Usual)))
    return finish_any_exp(X, Limit, Power, Count);
  return add_exponent(Power, Count);
}

double __gen_exp_f64(double X) {
  int Count;
  double Power = reduced_exp(reduce_exp(X, &Count));
  return finish_exp(X, 707, EXP_LIMIT, Power, Count);
}

double __gen_exp2_f64(double X) {
  int Count;
  double N = count_doublings(X, 1, EXP_LIMIT, &Count);
  return finish_exp(X, 1020, EXP_LIMIT, reduced_exp((X - N) * M_LN2), Count);
}

double __gen_exp10_f64(double X) {
  int Count;
  double N = count_doublings(X, M_LN10 * M_LOG2E, 400, &Count);
  double Rest = fma(N, -LOG10_2_HIGH, X);
  double R = fma(Rest, M_LN10, fma(Rest, -0x1.f48ad494ea3e9p-53, N * (-LOG10_2_LOW * M_LN10)));
  return finish_exp(X, 307, 400, reduced_exp_closely(R), Count);
}

/// e^X - 1 for |X| below 707. Beyond that Power 2^Count is e^X.
HELPER double usual_expm1(double X, double *Power, int *Count) {
  double R = reduce_exp(X, Count);
  double Small = fma(R * EVALUATE(R, EXPM1_TAIL), R, R);
  double Scale = power_of_two(*Count);
  *Power = Small + 1;
  return fma(Scale, Small, Scale - 1);
}

double __gen_expm1_f64(double X) {
  int Count;
  double Power, Result = usual_expm1(X, &Power, &Count);
  if (rarely(!is_below(X, 707)))
    return finish_any_exp(X, EXP_LIMIT, Power, Count) - 1;
  return copysign(Result, X);
}

//===-- Logarithms --------------------------------------------------------===//

/// The power of two nearest to a normal X, by ratio.
HELPER int nearest_exponent(double X) {
  return as_int(high_word(X) - high_word(M_SQRT1_2)) >> 20;
}

/// Writes X as result 2^Exponent, with the result in [sqrt 1/2, sqrt 2). If the
/// logarithm is not finite, Exponent is that.
HELPER double reduce_log(double X, double *Exponent) {
  if (rarely(!is_within(high_word(X), DBL_MIN, INFINITY))) {
    double Normal = fabs(X) * 0x1p64;
    int N = nearest_exponent(Normal);
    *Exponent = X < 0 ? NAN : is_regular(X) ? N - 64 : unit_log2((float)X);
    return add_exponent(Normal, -N);
  }
  int N = nearest_exponent(X);
  *Exponent = widen_whole(N);
  return add_exponent(X, -N);
}

/// log(1 + F) is F + S result. With S = F / (2 + F) it is 2 atanh S, and 2 S is
/// F - S F.
HELPER double log_tail(double F, double *S) {
  *S = quotient(F, F + 2);
  double Z = *S * *S;
  return fma(Z, EVALUATE_AT_SQUARE(Z, LOG_TAIL), -F);
}

double __gen_log_f64(double X) {
  double E, S, F = reduce_log(X, &E) - 1, Tail = log_tail(F, &S);
  return fma(E, M_LN2, fma(S, Tail, F));
}

double __gen_log2_f64(double X) {
  double E, S, F = reduce_log(X, &E) - 1, Tail = log_tail(F, &S);
  return fma(fma(S, Tail, F), M_LOG2E, E);
}

// The low part makes the logarithm of a power of ten exact.
double __gen_log10_f64(double X) {
  double E, S, F = reduce_log(X, &E) - 1, Tail = log_tail(F, &S);
  Tail = fma(S * Tail, M_LOG10E, E * LOG10_2_LOW);
  return fma(E, LOG10_2_HIGH, fma(F, M_LOG10E, Tail));
}

/// log(1 + X) + Doublings ln 2, for a finite X above -1.
HELPER double usual_log1p(double X, int Doublings) {
  int N = nearest_exponent(1 + X);
  double F = add_exponent(X, -N) + (power_of_two(-min(N, 100)) - 1);
  double E = widen_whole(N + Doublings), S, Tail = log_tail(F, &S);
  return fma(E, LN2_HIGH, F) + fma(S, Tail, E * LN2_LOW);
}

double __gen_log1p_f64(double X) {
  double Result = copysign(usual_log1p(X, 0), X);
  if (rarely(!is_below(X, INFINITY) | (high_word(X) >= high_word(-1.0))))
    return X == -1 ? -INFINITY : X < 0 ? NAN : X;
  return Result;
}

//===-- Powers ------------------------------------------------------------===//

/// log X as result + Low, to 62 bits. Low is below 2^-12 of the result. The
/// first two terms of atanh S are summed with their rounding errors.
HELPER double long_log(double X, double *Low) {
  const double Third = 1.0 / 3, ThirdLow = Third * 0x1p-54;
  double E, M = reduce_log(X, &E), F = M - 1, Sum = M + 1;
  double S = F * reciprocal(Sum), Z = S * S, Cube = S * Z;
  double CubeLow = fma(S, fma(S, S, -Z), fma(S, Z, -Cube));
  double Half = fma(Third, Cube, S), Tail = fma(Third, Cube, S - Half);
  Tail = fma(Third, CubeLow, Tail);
  // What S lacks comes back through the slope, (M + 1) / 4 M for its remainder.
  float Slope = fma(unit_rcp(narrow_magnitude(M)), 0.25f, 0.25f);
  Tail = fma(fma(-S, F, fma(S, -2.0, F)), widen(Slope), Tail);
  Tail = fma(Cube, fma(Z, EVALUATE_AT_SQUARE(Z, POW_TAIL), ThirdLow), Tail);
  double Whole = E * LN2_HIGH, Log = fma(Half, 2.0, Whole);
  *Low = fma(Tail, 2.0, fma(E, LN2_LOW, fma(Half, 2.0, Whole - Log)));
  return Log;
}

/// X^(Y + YLow) is result 2^Count, and its logarithm is about T. That is a NaN
/// where zero times infinity arises.
HELPER double power(double X, double Y, double YLow, double *T, int *Count) {
  double LogLow, Log = long_log(X, &LogLow);
  *T = Y * Log;
  double Low = fma(Y, LogLow, fma(Y, Log, -*T));
  if (!__builtin_constant_p(YLow))
    Low = fma(YLow, Log + LogLow, Low);
  return reduced_exp_closely(reduce_exp_sum(*T, Low, Count));
}

HELPER double finished_power(double X, double Y, double YLow) {
  int Count;
  double T, Power = power(X, Y, YLow, &T, &Count);
  return finish_exp(T, 707, 1000, Power, Count);
}

double __gen_pow_f64(double X, double Y) {
  int Count;
  double T, Power = power(fabs(X), Y, 0, &T, &Count);
  if (rarely(!is_below(T, 707) | is_negative(X))) {
    bool Whole = trunc(Y) == Y, Odd = Whole && trunc(Y * 0.5) != Y * 0.5;
    double Size = Y == 0 || fabs(X) == 1 ? 1 : finish_any_exp(T, 1000, Power, Count);
    return !Whole && X < 0 && is_below(X, INFINITY) ? NAN : flip_sign(Size, Odd ? high_word(X) : 0);
  }
  return add_exponent(Power, Count);
}

double __gen_powr_f64(double X, double Y) { return finished_power(X, Y, 0); }

double __gen_pown_f64(double X, int N) {
  double Size = finished_power(fabs(X), N, 0);
  return N == 0 ? 1 : flip_sign(Size, high_word(X) & (uint)N << 31);
}

double __gen_rootn_f64(double X, int N) {
  double Y = quotient(1, N);
  double Size = finished_power(fabs(X), Y, fma(-Y, (double)N, 1.0) * Y);
  bool Undefined = N == 0 || (X < 0 && !(N & 1));
  return Undefined ? NAN : flip_sign(Size, high_word(X) & (uint)N << 31);
}

//===-- Hyperbolic functions ----------------------------------------------===//

/// |X|, but no more than about \p Limit unless it is a NaN.
HELPER double limit_magnitude(double X, double Limit) {
  return fabs(X) > Limit ? Limit : fabs(X);
}

/// The addition formula on N ln 2 + R.
HELPER double hyperbolic(double X, bool Sine) {
  int Count;
  double R = reduce_exp(limit_magnitude(X, 710.625), &Count), Z = R * R;
  double Odd = fma(Z * EVALUATE_AT_SQUARE(Z, SINH_TAIL), R, R);
  double Even = Z * EVALUATE_AT_SQUARE(Z, COSH_TAIL);
  // A quarter of 2^N and of 2^-N, since half may overflow.
  double Up = power_of_two(Count - 2), Down = power_of_two(-2 - min(Count, 100));
  double Own = Sine ? Up - Down : Up + Down, Other = Sine ? Up + Down : Up - Down;
  double Result = 2 * (fma(Other, Odd, Own * Even) + Own);
  return Sine ? copysign(Count == 0 ? Odd : Result, X) : Result;
}

double __gen_sinh_f64(double X) { return hyperbolic(X, true); }
double __gen_cosh_f64(double X) { return hyperbolic(X, false); }

double __gen_tanh_f64(double X) {
  int Count;
  double Power, T = usual_expm1(2 * limit_magnitude(X, 20), &Power, &Count);
  return copysign(quotient(T, T + 2), X);
}

/// log(1 + Excess), or log(2 A) once A is large enough for that to be the same.
HELPER double log_of_sum(double A, double Excess) {
  bool Large = !is_below(A, 0x1p28);
  double Result = usual_log1p(Large ? A - 1 : Excess, Large);
  return is_below(A, INFINITY) ? Result : A;
}

double __gen_asinh_f64(double X) {
  double A = fabs(X), Slope = quotient(A, 1 + root(fma(A, A, 1.0)));
  return copysign(log_of_sum(A, fma(A, Slope, A)), X);
}

double __gen_acosh_f64(double X) {
  double Result = log_of_sum(X, X - 1 + root(fma(X, X, -1.0)));
  return as_int(high_word(X)) < as_int(high_word(1.0)) ? NAN : Result;
}

double __gen_atanh_f64(double X) {
  double A = fabs(X), Result = 0.5 * usual_log1p(quotient(2 * A, 1 - A), 0);
  if (rarely(!is_below(X, 1)))
    Result = A == 1 ? INFINITY : NAN;
  return copysign(Result, X);
}

//===-- Error and gamma functions -----------------------------------------===//

// From 6 on the result is 1.
double __gen_erf_f64(double X) {
  int Count;
  double A = limit_magnitude(X, 6), Power;
  return copysign(usual_expm1(A * EVALUATE(A, ERF_EXPONENT), &Power, &Count), X);
}

// From 28 on the result is zero.
double __gen_erfc_f64(double X) {
  int Count;
  double A = limit_magnitude(X, 28), Square = A * A;
  double Power = reduced_exp(reduce_exp_sum(-Square, fma(-A, A, Square), &Count));
  double Inverse = quotient(1, A + 4), T = fma(Inverse, -8.0, 1.0);
  Power *= Inverse * EVALUATE(T, SCALED_ERFC);
  double Result = Power * power_of_two(Count >> 1) * power_of_two(Count - (Count >> 1));
  return is_below(X, 0x1p-56) ? 1 : is_negative(X) ? 2 - Result : Result;
}

/// \p Rest, and what Stirling's formula lacks at 1 / Inverse, of 8 or more.
HELPER double add_stirling_series(double Inverse, double Rest) {
  double W = Inverse * Inverse;
  return fma(Inverse, EVALUATE_AT_SQUARE(W, STIRLING_SERIES), Rest);
}

// Stirling's formula at |X| or |X| + 8, and the reflection formula.
double __gen_tgamma_f64(double X) {
  double A = limit_magnitude(X, 200), Z = A, ZLow = 0, Product = 1;
  bool Shifts = is_below(A, 8);
  if (Shifts) {
    // (A + 1) ... (A + 7), from pairs that have the same sum.
    double Pair = fma(A, A, 8 * A);
    Product = (Pair + 7) * (Pair + 12) * (Pair + 15) * (A + 4);
    Z = A + 8;
    ZLow = A - (Z - 8);
  }
  double LogLow, Log = long_log(Z, &LogLow), Y = Z - 0.5;
  double T = Y * Log, Exponent = T - Z;
  double Low = fma(Y, LogLow, fma(Y, Log, -T)) + (T - Exponent - Z);
  Low = add_stirling_series(quotient(1, Z), fma(ZLow, Log - 0.05, Low));
  int Count;
  double Gamma = 0x1.40d931ff62706p1 * reduced_exp_closely(reduce_exp_sum(Exponent, Low, &Count));
  // The first doublings keep the quotient for a tiny X in range.
  int Early = min(Count, 16);
  Gamma *= power_of_two(Early);
  Count -= Early;
  double Dividend = Gamma, Divisor = Shifts ? Product * A : 1;
  if (is_negative(X)) {
    double Sine = __gen_sinpi_f64(X);
    Dividend = Sine == 0 && X != 0 ? NAN : M_PI * Product;
    Divisor = Gamma * Sine * (Shifts ? 1 : A);
    Count = -Count;
  }
  return Dividend / Divisor * power_of_two(Count >> 1) * power_of_two(Count - (Count >> 1));
}

double __gen_lgamma_f64(double X) {
  double A = fabs(X), Log = __gen_log_f64(A), Result;
  if (is_below(A, 8)) {
    // Below 1 this is lgamma(A + 1) - log A.
    bool Shifts = is_below(A, 1);
    double T = fma(quotient(1, A + (Shifts ? 4 : 3)), -6.0, 1.0);
    double Zeros = (A - 1) * (A - (Shifts ? 0 : 2));
    Result = fma(Zeros, EVALUATE(T, LGAMMA_FACTOR), Shifts ? -Log : 0);
  } else {
    double Inverse = quotient(1, is_below(A, 0x1p60) ? A : 0x1p60);
    Result = fma(A - 0.5, Log - 1, add_stirling_series(Inverse, 0x1.acfe390c97d69p-2));
  }
  if (is_negative(X) && !is_below(X, 0x1p-60)) {
    double Sine = fabs(__gen_sinpi_f64(X));
    Result = Sine == 0 || A == INFINITY ? INFINITY : -__gen_log_f64(Sine * A * M_1_PI) - Result;
  }
  return Result;
}

int __gen_gamma_sign_f64(double X) {
  double Whole = floor(X);
  return X > 0 ? 1 : !(X > Whole) ? 0 : floor(Whole * 0.5) == Whole * 0.5 ? 1 : -1;
}
