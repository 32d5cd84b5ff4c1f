// Floating-point formats, rounding, and the results of the math unit.

#include "Numerics.h"
#include "Error.h"
#include "Thread.h"
#include "Vectors.h"
#include <algorithm>
#include <cfenv>
#include <cfloat>
#include <cmath>

using namespace gensim;

RoundingScope::RoundingScope(uint32_t Control) {
  static const int Modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                              FE_TOWARDZERO};
  unsigned Mode = Control >> RoundingShift & 3;
  Changed = Mode != 0;
  if (Changed)
    std::fesetround(Modes[Mode]);
}

RoundingScope::~RoundingScope() {
  if (Changed)
    std::fesetround(FE_TONEAREST);
}

static double makePowerOfTwo(int Exponent) {
  return bitCast<double>(uint64_t(Exponent + 1023) << 52);
}

/// Encodes a format that has fewer bits than float.
static uint32_t encodeNarrow(double Value, int ExponentBits, int FractionBits) {
  uint64_t Bits = bitCast<uint64_t>(Value);
  uint32_t Sign = Bits >> 63 << (ExponentBits + FractionBits);
  uint32_t Infinity = maskOfLanes(ExponentBits) << FractionBits;
  if (std::isnan(Value))
    return Sign | Infinity | 1 << (FractionBits - 1) |
           (Bits >> (52 - FractionBits) & maskOfLanes(FractionBits));
  if (std::isinf(Value))
    return Sign | Infinity;
  int Bias = (1 << (ExponentBits - 1)) - 1;
  int Exponent = std::clamp(int(Bits >> 52 & 2047) - 1023, 1 - Bias, Bias + 1);
  double Units =
      std::fabs(std::rint(Value * makePowerOfTwo(FractionBits - Exponent)));
  double Encoded = Units + ((Exponent + Bias - 1) << FractionBits);
  if (Encoded < Infinity)
    return Sign | uint32_t(Encoded);
  int Mode = std::fegetround();
  bool Grows = Mode == FE_TONEAREST || Mode == (Sign ? FE_DOWNWARD : FE_UPWARD);
  return Sign | (Grows ? Infinity : Infinity - 1);
}

uint64_t gensim::encodeFloat(double Value, Type Ty) {
  switch (Ty) {
  case Type::DF:
    return bitCast<uint64_t>(Value);
  case Type::HF:
    return encodeNarrow(Value, 5, 10);
  case Type::BF:
    return encodeNarrow(Value, 8, 7);
  case Type::TF32:
    return encodeNarrow(Value, 8, 10) << 13;
  default:
    return bitCast<uint32_t>(float(Value));
  }
}

bool gensim::flushesDenormals(Type Ty, uint32_t Control) {
  return !(Control & getDenormalBit(Ty));
}

double gensim::getLeastNormal(Type Ty) {
  return Ty == Type::DF ? DBL_MIN : Ty == Type::HF ? 0x1p-14 : FLT_MIN;
}

double gensim::selectExtreme(double A, double B, bool Smaller) {
  if (std::isnan(A) || std::isnan(B))
    return std::isnan(A) ? B : A;
  return (A == B ? std::signbit(A) : A < B) == Smaller ? A : B;
}

/// Returns one of the two floats around \p Exact. The operand \p X chooses
/// which, so that no sequence can count on correct rounding.
GEN_SIM_INLINE static inline double roundFaithfully(double Exact, double X) {
  float Nearest = Exact;
  float Other = bitCast<float>(bitCast<uint32_t>(std::fabs(Nearest)) - 1 +
                               2 * (std::fabs(Exact) > std::fabs(Nearest)));
  Other = std::copysign(Other, Nearest);
  // Without branches, the host can do many lanes at once.
  bool IsOrdinary =
      Nearest != 0 && std::isfinite(Nearest) && std::isfinite(Other);
  bool IsChosen = !(hash(bitCast<uint64_t>(std::fabs(X))) & 3);
  // A result that is all but exact stays so.
  bool IsInexact = std::fabs(Exact - Nearest) * 8 >= std::fabs(Other - Nearest);
  return IsOrdinary && IsChosen && IsInexact ? Other : Nearest;
}

GEN_SIM_INLINE static inline double evaluateExactly(MathFunction Fn, double X) {
  switch (Fn) {
  case MathFunction::Inv:
    return 1 / X;
  case MathFunction::Log:
    return std::log2(X);
  case MathFunction::Exp:
    return std::exp2(X);
  case MathFunction::Sqrt:
    return std::sqrt(X);
  case MathFunction::Rsqrt:
    return 1 / std::sqrt(X);
  case MathFunction::Sin:
    return std::sin(X);
  default:
    return std::cos(X);
  }
}

static bool isPeriodic(MathFunction Fn) {
  return Fn == MathFunction::Sin || Fn == MathFunction::Cos;
}

/// The largest error with which Intel's own library would still be within
/// OpenCL's limits. docs/maths.md derives each.
static double getErrorBound(MathFunction Fn, double X, double Exact) {
  // Exact may have been rounded up to a power of two.
  int Exponent = std::ilogb(std::nextafter(Exact, 0));
  double ULP = makePowerOfTwo(std::max(Exponent, -126) - 23);
  switch (Fn) {
  case MathFunction::Inv:
    return ULP;
  case MathFunction::Log:
    return X >= 0.5 && X <= 2 ? 0x1p-21 : 1.4 * ULP;
  case MathFunction::Sqrt:
    return 1.5 * ULP;
  case MathFunction::Exp:
  case MathFunction::Rsqrt:
    return 2 * ULP;
  default:
    return 0x1p-11 - DBL_EPSILON; // Less the host's own error.
  }
}

/// Returns the last float on one side of \p Exact that is within \p Bound.
static double findFarthest(double Exact, double Bound, bool Above) {
  double Limit = Above ? Exact + Bound : Exact - Bound;
  float Result = std::clamp<double>(Limit, -FLT_MAX, FLT_MAX);
  return (Above ? Result > Limit : Result < Limit)
             ? std::nextafter(Result, Above ? -FLT_MAX : FLT_MAX)
             : Result;
}

MathUnit::MathUnit(std::string_view Name, uint64_t Seed) : Seed(hash(Seed)) {
  if (Name == "above")
    Kind = Error::Above;
  else if (Name == "below")
    Kind = Error::Below;
  else if (Name == "mixed")
    Kind = Error::Mixed;
  else if (!Name.empty())
    fail("GEN_SIM_MATH is '%s', but must be above, below or mixed",
         std::string(Name).c_str());
}

/// Returns std::remainder(X, 1) for a float, which is slow.
static double dropWholeTurns(double X) {
  if (!std::isfinite(X))
    return std::remainder(X, 1.0);
  double Rest = X - std::rint(X);
  return Rest == 0 ? std::copysign(0.0, X) : Rest;
}

double MathUnit::evaluate(MathFunction Fn, double X) const {
  // Sine and cosine have an absolute error, which grows with the operand.
  constexpr double Turn = 6.283185307179586;
  bool Reduces = isPeriodic(Fn) &&
                 (Kind == Error::Typical || std::fabs(X) > float(Turn / 2));
  double Exact =
      evaluateExactly(Fn, Reduces ? Turn * dropWholeTurns(float(X / Turn)) : X);
  if (Kind == Error::Typical)
    return isPeriodic(Fn) ? std::round(Exact * 0x1p20) * 0x1p-20
                          : roundFaithfully(Exact, X);

  // Intel's library counts on special values, and on exact powers of two.
  float Nearest = Exact;
  if (Nearest == 0 || !std::isfinite(Nearest) ||
      (bitCast<uint64_t>(Exact) << 12 == 0 && !isPeriodic(Fn) &&
       (Fn != MathFunction::Exp || X == std::trunc(X))))
    return Nearest;
  bool Above = Kind == Error::Mixed
                   ? hash(bitCast<uint64_t>(X) + Seed + unsigned(Fn)) & 1
                   : Kind == Error::Above;
  double Result = findFarthest(Exact, getErrorBound(Fn, X, Exact), Above);
  // An error in ULP does not change the sign.
  bool KeepsSign = !isPeriodic(Fn) && Fn != MathFunction::Log;
  return KeepsSign && Result * Exact <= 0 ? std::copysign(0.0, Exact) : Result;
}

GEN_SIM_QUICK static void evaluateTypically(MathFunction Fn, double *Lanes) {
  double Exact[VectorLanes];
  auto Evaluate = [&](MathFunction Known) GEN_SIM_INLINE {
    for (unsigned L = 0; L != VectorLanes; ++L)
      Exact[L] = evaluateExactly(Known, Lanes[L]);
  };
  // The host has vector instructions for these.
  if (Fn == MathFunction::Inv)
    Evaluate(MathFunction::Inv);
  else if (Fn == MathFunction::Sqrt)
    Evaluate(MathFunction::Sqrt);
  else if (Fn == MathFunction::Rsqrt)
    Evaluate(MathFunction::Rsqrt);
  else
    Evaluate(Fn);
  for (unsigned L = 0; L != VectorLanes; ++L)
    Lanes[L] = roundFaithfully(Exact[L], Lanes[L]);
}

void MathUnit::evaluateVector(MathFunction Fn, double *Lanes,
                              uint32_t Enabled) const {
  // Worth it from a few lanes on.
  if (Kind == Error::Typical && !isPeriodic(Fn) &&
      __builtin_popcount(Enabled) > 4)
    return evaluateTypically(Fn, Lanes);
  for (unsigned L : setBits(Enabled))
    Lanes[L] = evaluate(Fn, Lanes[L]);
}

/// Keeps a value in the GRF alone if it is a normal number of the type.
static MacroValue makeMacroValue(double Fraction, int Exponent, Type Ty) {
  int Limit = Ty == Type::DF ? DBL_MAX_EXP : FLT_MAX_EXP;
  if (std::abs(Exponent) < Limit - 4)
    return {std::ldexp(Fraction, Exponent), 0};
  return {Fraction, Exponent};
}

/// The macros start from 24 bits, even for df.
static double estimate(double Exact) {
  float Nearest = Exact;
  if (std::fabs(Nearest) >= std::fabs(Exact))
    return Nearest;
  return std::nextafter(Nearest, Nearest * 2);
}

static bool isSpecial(double X) { return X == 0 || !std::isfinite(X); }

MacroValue gensim::beginDivision(double A, double B, Type Ty, bool &IsFinal) {
  IsFinal = isSpecial(A) || isSpecial(B);
  if (IsFinal)
    return {A / B, 0};
  int Exponent;
  double Fraction = std::frexp(B, &Exponent);
  return makeMacroValue(estimate(1 / Fraction), -Exponent, Ty);
}

MacroValue gensim::beginSquareRoot(double A, Type Ty, bool &IsFinal) {
  IsFinal = isSpecial(A) || A < 0;
  return {IsFinal ? std::sqrt(A)
                  : std::ldexp(estimate(std::ldexp(1 / std::sqrt(A),
                                                   std::ilogb(A) / 2)),
                               -(std::ilogb(A) / 2)),
          0};
}

/// Returns A + B * C rounded to odd, which can be rounded again without harm.
static long double fuseToOdd(long double A, long double B, long double C) {
  // Volatile, so that the two evaluations stay between the changes of mode.
  volatile long double Addend = A;
  int Mode = std::fegetround();
  std::fesetround(FE_DOWNWARD);
  volatile long double Below = std::fma(B, C, Addend);
  std::fesetround(FE_UPWARD);
  volatile long double Above = std::fma(B, C, Addend);
  std::fesetround(Mode);
  if (!(Below < Above))
    return std::fma(B, C, Addend);
  int Exponent;
  long double Units = std::ldexp(std::frexp(Below, &Exponent), LDBL_MANT_DIG);
  return std::fmod(Units, 2) != 0 ? Below : Above;
}

MacroValue gensim::fuseMacro(MacroValue A, MacroValue B, MacroValue C, Type Ty,
                             bool Extended) {
  bool IsDouble = Ty == Type::DF;
  if (!A.Exponent && !B.Exponent && !C.Exponent) {
    double Sum = IsDouble
                     ? std::fma(B.Value, C.Value, A.Value)
                     : std::fma(float(B.Value), float(C.Value), float(A.Value));
    double Least = getLeastNormal(Ty), Size = std::fabs(Sum);
    if (!Extended || (Size > Least && Size < 1 / Least))
      return {Sum, 0};
  }
  auto Widen = [](MacroValue X) {
    return std::ldexp(static_cast<long double>(X.Value), X.Exponent);
  };
  long double Sum = fuseToOdd(Widen(A), Widen(B), Widen(C));
  if (!Extended || !std::isfinite(Sum))
    return {IsDouble ? double(Sum) : float(Sum), 0};
  int Exponent;
  long double Fraction = std::frexp(Sum, &Exponent);
  return makeMacroValue(IsDouble ? double(Fraction) : float(Fraction), Exponent,
                        Ty);
}
