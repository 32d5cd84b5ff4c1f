// gen-sweep-maths: runs the float and double functions of Target/Builtins on
// the host, with the simulator's worst math units, and prints the largest error
// of each. Fails if one is beyond OpenCL's limit.

#include "sim/Numerics.h"
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <tuple>
#include <utility>

using namespace gensim;

static MathUnit Unit;

#define GEN_UNIT(NAME, FUNCTION)                                               \
  float estimate##FUNCTION(float X) __asm__("estimate_" NAME);                 \
  float estimate##FUNCTION(float X) {                                          \
    return Unit.evaluate(MathFunction::FUNCTION, X);                           \
  }
GEN_UNIT("rcp", Inv)
GEN_UNIT("rsqrt", Rsqrt)
GEN_UNIT("sqrt", Sqrt)
GEN_UNIT("exp2", Exp)
GEN_UNIT("log2", Log)

// References are computed in a type with more digits.
template <typename T>
using Wide = std::conditional_t<sizeof(T) == 4, double, long double>;

static constexpr long double Pi = 3.141592653589793238462643383279502884L;

namespace exact {
// clang-format off
using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2,
    std::atanh, std::cbrt, std::ceil, std::cos, std::cosh, std::erf, std::erfc,
    std::exp, std::exp2, std::expm1, std::floor, std::fmod, std::log,
    std::log10, std::log1p, std::log2, std::logb, std::pow, std::remainder,
    std::rint, std::round, std::sin, std::sinh, std::sqrt, std::tan, std::tanh,
    std::tgamma, std::lgamma, std::trunc;
// clang-format on

template <typename W> static W sinpi(W X) {
  W Whole = rint(X), Sine = sin(W(Pi) * (X - Whole));
  return fmod(Whole, 2) ? -Sine : Sine;
}
template <typename W> static W cospi(W X) {
  return sinpi(0.5 - fmod(std::fabs(X), 2)) + 0;
}
template <typename W> static W tanpi(W X) {
  return cospi(X) == 0 ? sinpi(X) * INFINITY : sinpi(X) / cospi(X);
}
template <typename W> static W asinpi(W X) { return asin(X) / W(Pi); }
template <typename W> static W acospi(W X) { return acos(X) / W(Pi); }
template <typename W> static W atanpi(W X) { return atan(X) / W(Pi); }
template <typename W> static W exp10(W X) { return pow(W(10), X); }
template <typename W> static W rsqrt(W X) { return 1 / sqrt(X); }
template <typename W> static W divide(W X, W Y) { return X / Y; }
} // namespace exact

namespace {
template <typename T> struct Function {
  const char *Name;
  T (*Library)(T, T);
  Wide<T> (*Reference)(Wide<T>, Wide<T>);
  double Limit;
  bool IsBinary;
};
} // namespace

// Each function with its limit in ULP. These sqrt and divide are the correctly
// rounded ones.
// clang-format off
#define GEN_FUNCTIONS(F, G)                                                    \
  F(sqrt, 0.5) F(rsqrt, 2) F(cbrt, 2) F(exp, 3) F(exp2, 3) F(exp10, 3)         \
  F(expm1, 3) F(log, 3) F(log2, 3) F(log10, 3) F(log1p, 2) F(sin, 4) F(cos, 4) \
  F(tan, 5) F(sinpi, 4) F(cospi, 4) F(tanpi, 6) F(asin, 4) F(acos, 4)          \
  F(atan, 5) F(asinpi, 5) F(acospi, 5) F(atanpi, 5) F(sinh, 4) F(cosh, 4)      \
  F(tanh, 5) F(asinh, 4) F(acosh, 4) F(atanh, 5) F(erf, 16) F(erfc, 16)        \
  F(tgamma, 16) F(lgamma, 16) F(round, 0) F(logb, 0) G(divide, 0.5) G(pow, 16) \
  G(atan2, 6) G(fmod, 0) G(remainder, 0)
#define GEN_DOUBLE_FUNCTIONS(F) F(floor, 0) F(ceil, 0) F(trunc, 0) F(rint, 0)

#define GEN_DECLARE_UNARY(NAME, LIMIT)                                         \
  float NAME##OfLibrary(float) __asm__("__gen_" #NAME "_f32");                 \
  double NAME##OfLibrary(double) __asm__("__gen_" #NAME "_f64");
#define GEN_DECLARE_BINARY(NAME, LIMIT)                                        \
  float NAME##OfLibrary(float, float) __asm__("__gen_" #NAME "_f32");          \
  double NAME##OfLibrary(double, double) __asm__("__gen_" #NAME "_f64");
GEN_FUNCTIONS(GEN_DECLARE_UNARY, GEN_DECLARE_BINARY)
GEN_DOUBLE_FUNCTIONS(GEN_DECLARE_UNARY)

#define GEN_UNARY(NAME, LIMIT)                                                 \
  {#NAME, [](auto X, auto) { return NAME##OfLibrary(X); },                     \
   [](auto X, auto) { return exact::NAME(X); }, LIMIT, false},
#define GEN_BINARY(NAME, LIMIT)                                                \
  {#NAME, [](auto X, auto Y) { return NAME##OfLibrary(X, Y); },                \
   [](auto X, auto Y) { return exact::NAME(X, Y); }, LIMIT, true},
static const Function<float> OfFloats[] = {GEN_FUNCTIONS(GEN_UNARY, GEN_BINARY)};
static const Function<double> OfDoubles[] = {
    GEN_FUNCTIONS(GEN_UNARY, GEN_BINARY) GEN_DOUBLE_FUNCTIONS(GEN_UNARY)};
// clang-format on

/// In ULP of \p Want, or of \p Least if that is larger.
template <typename T>
static double getULPs(Wide<T> Got, Wide<T> Want, Wide<T> Least) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(Got) || std::isnan(Want))
    return std::isnan(Got) == std::isnan(Want) ? 0 : INFINITY;
  // An infinity stands for the next value after the largest.
  static const Wide<T> End = std::ldexp(Wide<T>(1), Limits::max_exponent);
  int Exponent = std::clamp(std::ilogb(std::max(std::fabs(Want), Least)),
                            Limits::min_exponent - 1, Limits::max_exponent - 1);
  return std::ldexp(
      std::fabs(std::clamp(Got, -End, End) - std::clamp(Want, -End, End)),
      Limits::digits - 1 - Exponent);
}

namespace {
template <typename T> class Sweep {
public:
  explicit Sweep(const Function<T> &F) : F(F) {}
  bool run(uint32_t Stride);

private:
  static constexpr bool IsDouble = sizeof(T) == 8;
  T makeOperand(uint32_t HighWord);
  T makeSecondOperand(T First);
  int check(uint32_t HighWord);

  const Function<T> &F;
  std::mt19937_64 Random;
  double Worst = 0;
  T WorstX = 0, WorstY = 0;
};
} // namespace

/// The low word of a double is random, or else all zeros or ones.
template <typename T> T Sweep<T>::makeOperand(uint32_t HighWord) {
  if (!IsDouble)
    return bitCast<float>(HighWord);
  uint64_t Bits = Random();
  uint32_t Low = Bits % 8 > 1 ? Bits >> 32 : -(Bits % 8);
  return bitCast<double>(uint64_t(HighWord) << 32 | Low);
}

/// Any number, one of a like size, or one that keeps a power in range.
template <typename T> T Sweep<T>::makeSecondOperand(T First) {
  T Factor = std::uniform_real_distribution<T>(-1.1, 1.1)(Random);
  switch (Random() % 3) {
  case 0:
    return makeOperand(Random());
  case 1:
    return First * Factor * 4;
  default:
    return Factor * std::numeric_limits<T>::max_exponent /
           std::log2(std::fabs(First));
  }
}

/// Gives the class of the right result.
template <typename T> int Sweep<T>::check(uint32_t HighWord) {
  static const MathUnit Units[] = {{"above", 0}, {"below", 0}, {"mixed", 0}};
  T X = makeOperand(HighWord), Y = F.IsBinary ? makeSecondOperand(X) : 0;
  // The host's functions treat signalling NaNs as OpenCL need not.
  if (std::isnan(X) || std::isnan(Y))
    (std::isnan(X) ? X : Y) = NAN;
  Wide<T> Want = F.Reference(X, Y);
  // The reflection formula gives lgamma's zeros as differences of such terms.
  T Least = X < 0 && F.Name == std::string_view("lgamma") ? 16 : 0;
  for (const MathUnit &Each : Units) {
    Unit = Each;
    if (double Error = getULPs<T>(F.Library(X, Y), Want, Least); Error > Worst)
      std::tie(Worst, WorstX, WorstY) = std::tuple(Error, X, Y);
  }
  return std::fpclassify(T(Want));
}

template <typename T> bool Sweep<T>::run(uint32_t Stride) {
  // A function with many poles or zeros has its first few examined.
  constexpr unsigned MaxEdges = 12;
  unsigned Edges = 0;
  int LastClass = check(0);
  for (uint64_t Bits = 0; Bits <= UINT32_MAX;) {
    // The functions change from one formula to another in this range.
    T Size = std::fabs(makeOperand(Bits));
    uint32_t Step = Size < 0x1p-4 || !(Size < 0x1p7) ? Stride * 16 - 15
                    : IsDouble                       ? Stride / 8 + 1
                                                     : Stride;
    Bits += Step;
    // Where results start to overflow or underflow, every operand is tried.
    int Class = check(Bits);
    if (std::exchange(LastClass, Class) != Class && !F.IsBinary &&
        ++Edges <= MaxEdges)
      for (uint32_t Offset = 0; Offset != 3 * Step; ++Offset)
        check(Bits + Step - Offset);
  }
  // The reference of a double has 11 bits more.
  bool Passes = Worst <= F.Limit + (IsDouble ? 0x1p-10 : 0);
  std::printf("%-6s %-9s %5.2f ULP, %s %-3g at %a",
              IsDouble ? "double" : "float", F.Name, Worst,
              Passes ? "within" : "BEYOND", F.Limit, WorstX);
  std::printf(F.IsBinary ? ", %a\n" : "\n", WorstY);
  return Passes;
}

int main(int ArgCount, char **Args) {
  char *End = nullptr;
  unsigned long Stride = ArgCount > 1 ? std::strtoul(Args[1], &End, 10) : 0;
  std::string_view Only = ArgCount > 2 ? Args[2] : "";
  unsigned Swept = 0, Passed = 0;
  auto SweepChosen = [&](const auto &Functions, std::string_view Type) {
    for (const auto &F : Functions)
      if (Only.empty() || Only == F.Name || Only == Type) {
        ++Swept;
        Passed += Sweep(F).run(Stride);
      }
  };
  if (ArgCount <= 3 && Stride != 0 && Stride <= 1 << 20 && !*End) {
    SweepChosen(OfFloats, "float");
    SweepChosen(OfDoubles, "double");
  }
  if (!Swept) {
    std::fputs("usage: gen-sweep-maths STRIDE [FUNCTION|float|double]\n"
               "A stride of 1 tries every float; the largest is 1048576.\n",
               stderr);
    return 2;
  }
  return Passed != Swept;
}
