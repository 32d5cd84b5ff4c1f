// Floating-point formats, rounding, and the results of the math unit.

#ifndef GEN_SIM_NUMERICS_H
#define GEN_SIM_NUMERICS_H

#include "Instruction.h"
#include "Support.h"
#include <string_view>

namespace gensim {

/// Gives the host the rounding mode of cr0 while it lives. The arithmetic has
/// to be in a function that is not inlined.
class RoundingScope {
public:
  explicit RoundingScope(uint32_t Control);
  RoundingScope(const RoundingScope &) = delete;
  ~RoundingScope();

private:
  bool Changed;
};

inline float decodeHalf(uint16_t Bits) {
  uint32_t Sign = uint32_t(Bits & 0x8000) << 16, Rest = (Bits & 0x7FFF) << 13;
  if (Rest >= 31u << 23)
    return bitCast<float>(Sign | 255u << 23 | Rest);
  // Scaling changes the bias, and makes a denormal normal.
  return bitCast<float>(Sign | Rest) * 0x1p112f;
}

/// Returns the value of the bits of a float of any type.
inline double decodeFloat(uint64_t Bits, Type Ty) {
  if (Ty == Type::DF)
    return bitCast<double>(Bits);
  if (Ty == Type::HF)
    return decodeHalf(Bits);
  return bitCast<float>(uint32_t(Ty == Type::BF ? Bits << 16 : Bits));
}

/// Rounds in the host's current mode.
uint64_t encodeFloat(double Value, Type Ty);

/// Whether cr0 makes denormals of the type zero, on input and on output.
bool flushesDenormals(Type Ty, uint32_t Control);
/// Returns the smallest normal value of a type.
double getLeastNormal(Type Ty);

/// Returns the smaller or larger of two values: a number rather than a NaN,
/// and -0 below +0.
double selectExtreme(double A, double B, bool Smaller);

/// The functions of the math unit other than the IEEE macros.
class MathUnit {
public:
  MathUnit() = default;
  /// \p Name is a value of GEN_SIM_MATH. Fails if it is no known one.
  MathUnit(std::string_view Name, uint64_t Seed);

  double evaluate(MathFunction Fn, double X) const;
  /// The same for the lanes of a Vector. It may change idle ones too.
  void evaluateVector(MathFunction Fn, double *Lanes, uint32_t Enabled) const;

private:
  /// All but the first give the largest error that the hardware may have.
  enum class Error { Typical, Above, Below, Mixed } Kind = Error::Typical;
  uint64_t Seed = 0;
};

/// A lane of a GRF and of an mme register: Value times 2 to the Exponent.
struct MacroValue {
  double Value;
  int Exponent;
};

/// The first steps of a division and a square root. \p IsFinal is set if the
/// operands are so special that the result needs no refinement.
MacroValue beginDivision(double A, double B, Type Ty, bool &IsFinal);
MacroValue beginSquareRoot(double A, Type Ty, bool &IsFinal);

/// Returns A + B * C, rounded once. Unless \p Extended, the Exponent is 0.
MacroValue fuseMacro(MacroValue A, MacroValue B, MacroValue C, Type Ty,
                     bool Extended);

} // namespace gensim

#endif // GEN_SIM_NUMERICS_H
