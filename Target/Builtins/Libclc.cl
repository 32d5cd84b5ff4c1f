// The functions that are taken from libclc, under the library's own names.

#define FLOAT(NAME, ...) WRAP(float, f32, NAME, __VA_ARGS__)
#define DOUBLE(NAME, ...) WRAP(double, f64, NAME, __VA_ARGS__)
#define BOTH(NAME, ...) FLOAT(NAME, __VA_ARGS__) DOUBLE(NAME, __VA_ARGS__)
#define WRAP(T, SUFFIX, NAME, FORM) FORM(T, __gen_##NAME##_##SUFFIX, NAME)

// clang-format off
#define UNARY(T, F, NAME) T F(T X) { return NAME(X); }
#define BINARY(T, F, NAME) T F(T X, T Y) { return NAME(X, Y); }
#define WITH_INT(T, F, NAME) T F(T X, int N) { return NAME(X, N); }
#define TO_INT(T, F, NAME) int F(T X) { return NAME(X); }
#define SIGN(T, F, NAME) int F(T X) { int N; lgamma_r(X, &N); return N; }
#define QUOTIENT(T, F, NAME) int F(T X, T Y) { int N; remquo(X, Y, &N); return N; }

BOTH(acos, UNARY) BOTH(acosh, UNARY) BOTH(acospi, UNARY)
BOTH(asin, UNARY) BOTH(asinh, UNARY) BOTH(asinpi, UNARY)
BOTH(atanh, UNARY) BOTH(atanpi, UNARY) BOTH(atan2pi, BINARY)
BOTH(cosh, UNARY) BOTH(sinh, UNARY) BOTH(tanh, UNARY)
BOTH(cospi, UNARY) BOTH(sinpi, UNARY) BOTH(tanpi, UNARY)
BOTH(cbrt, UNARY) BOTH(rootn, WITH_INT) BOTH(erf, UNARY)
BOTH(expm1, UNARY) BOTH(log1p, UNARY) BOTH(logb, UNARY) BOTH(ilogb, TO_INT)
BOTH(lgamma, UNARY) BOTH(gamma_sign, SIGN) BOTH(tgamma, UNARY)
BOTH(fmod, BINARY) BOTH(remainder, BINARY) BOTH(quotient, QUOTIENT)

DOUBLE(atan, UNARY) DOUBLE(atan2, BINARY) DOUBLE(erfc, UNARY)
DOUBLE(cos, UNARY) DOUBLE(sin, UNARY) DOUBLE(tan, UNARY)
DOUBLE(exp, UNARY) DOUBLE(exp2, UNARY) DOUBLE(exp10, UNARY)
DOUBLE(log, UNARY) DOUBLE(log2, UNARY) DOUBLE(log10, UNARY)
DOUBLE(pow, BINARY) DOUBLE(powr, BINARY) DOUBLE(pown, WITH_INT)
