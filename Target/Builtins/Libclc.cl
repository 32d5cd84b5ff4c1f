// The functions that are taken from libclc, under the library's own names,
// and those that are built on them.

#define DOUBLE(NAME, FORM) FORM(double, __gen_##NAME##_f64, NAME)
#define BOTH(NAME, FORM) FORM(float, __gen_##NAME##_f32, NAME) DOUBLE(NAME, FORM)

// clang-format off
#define UNARY(T, F, NAME) T F(T X) { return NAME(X); }
#define BINARY(T, F, NAME) T F(T X, T Y) { return NAME(X, Y); }
#define WITH_INT(T, F, NAME) T F(T X, int N) { return NAME(X, N); }
#define TO_INT(T, F, NAME) int F(T X) { return NAME(X); }
#define SIGN(T, F, NAME) int F(T X) { int N; lgamma_r(X, &N); return N; }
#define QUOTIENT(T, F, NAME) int F(T X, T Y) { int N; remquo(X, Y, &N); return N; }

// libclc loses the signs that OpenCL gives to the zeros of these.
#define ZERO_AS(T, F, NAME, SIGN) \
  T F(T X) { T R = NAME(X); return R == 0 ? copysign(R, SIGN) : R; }
#define ODD(T, F, NAME) ZERO_AS(T, F, NAME, X)
#define EVEN(T, F, NAME) ZERO_AS(T, F, NAME, (T)1)
#define ALTERNATING(T, F, NAME) ZERO_AS(T, F, NAME, 2 * rint(X * 0.5f) == rint(X) ? X : -X)

BOTH(acospi, UNARY) BOTH(asinpi, ODD) BOTH(atan2pi, BINARY)
BOTH(atanpi, ODD) BOTH(cospi, EVEN) BOTH(erf, ODD)
BOTH(gamma_sign, SIGN) BOTH(ilogb, TO_INT) BOTH(lgamma, UNARY)
BOTH(logb, UNARY) BOTH(sinpi, ODD) BOTH(tanpi, ALTERNATING)

DOUBLE(acos, UNARY) DOUBLE(acosh, UNARY) DOUBLE(asin, ODD)
DOUBLE(asinh, UNARY) DOUBLE(atan, ODD) DOUBLE(atan2, BINARY)
DOUBLE(atanh, UNARY) DOUBLE(cbrt, UNARY) DOUBLE(cos, UNARY)
DOUBLE(cosh, UNARY) DOUBLE(erfc, UNARY) DOUBLE(exp, UNARY)
DOUBLE(exp10, UNARY) DOUBLE(exp2, UNARY) DOUBLE(expm1, ODD)
DOUBLE(fmod, BINARY) DOUBLE(log, UNARY) DOUBLE(log10, UNARY)
DOUBLE(log1p, UNARY) DOUBLE(log2, UNARY) DOUBLE(pown, WITH_INT)
DOUBLE(quotient, QUOTIENT) DOUBLE(remainder, BINARY) DOUBLE(rootn, WITH_INT)
DOUBLE(sin, ODD) DOUBLE(sinh, UNARY) DOUBLE(tan, ODD)
DOUBLE(tanh, UNARY)
// clang-format on

/// libclc's pow overflows inside for a huge exponent. From 2^70 on all finite
/// ones give the same result.
static double limit_exponent(double Y) {
  return fabs(Y) > 0x1p70 && !isinf(Y) ? copysign(0x1p70, Y) : Y;
}

double __gen_pow_f64(double X, double Y) { return pow(X, limit_exponent(Y)); }
double __gen_powr_f64(double X, double Y) { return powr(X, limit_exponent(Y)); }

// libclc's tgamma is exp(lgamma), which loses too much. This is Stirling's
// series from 10 on, with the reflection formula for negative X.
double __gen_tgamma_f64(double X) {
  double A = fmin(fabs(X), 200), Steps = fmax(ceil(10 - A), 0), Product = 1;
  for (double Step = 0; Step < Steps; ++Step)
    Product *= A + Step;
  double Z = A + Steps, R = 1 / Z, W = R * R, Series = 1.0 / 156;
  Series = fma(Series, W, -691.0 / 360360);
  Series = fma(Series, W, 1.0 / 1188);
  Series = fma(Series, W, -1.0 / 1680);
  Series = fma(Series, W, 1.0 / 1260);
  Series = fma(Series, W, -1.0 / 360);
  Series = fma(Series, W, 1.0 / 12);
  // Z is rounded only when it is about 10.5, where log Gamma has this slope.
  Series = fma(Series, R, (A - (Z - Steps)) * 2.3);
  // Gamma(Z) is Root * Rest, which do not overflow on their own.
  double Root = powr(Z, 0.5 * Z - 0.25);
  double Rest = 2.5066282746310005 * exp(Series) * (Root * exp(-Z));
  if (X > 0)
    return Rest * Root / Product;
  if (X == trunc(X))
    return X == 0 ? 1 / X : NAN;
  return M_PI * (Product / A) / Rest / (Root * sinpi(X));
}

float __gen_tgamma_f32(float X) { return __gen_tgamma_f64(X); }
