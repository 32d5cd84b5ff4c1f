// Compares buffers by the rules of llvm/offload-test-suite.

#include "Pipeline.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"
#include <cmath>
#include <cstring>

using namespace genrun;
using namespace llvm;

static APFloat toFloat(const APInt &Bits) {
  unsigned Width = Bits.getBitWidth();
  return APFloat(Width == 16   ? APFloat::IEEEhalf()
                 : Width == 32 ? APFloat::IEEEsingle()
                               : APFloat::IEEEdouble(),
                 Bits);
}

static bool matches(const Result &R, const APInt &Actual,
                    const APInt &Expected) {
  if (Actual == Expected || R.Rule == Result::RuleKind::Exact)
    return Actual == Expected;
  APFloat X = toFloat(Actual), Y = toFloat(Expected);
  if (X.isNaN() || Y.isNaN())
    return X.isNaN() && Y.isNaN();
  if (X.isZero() && Y.isZero())
    return true;
  // A device may flush a denormal to a zero of its sign, unless it is a half.
  bool IsHalf = Actual.getBitWidth() == 16;
  bool SameSign = X.isNegative() == Y.isNegative();
  if (R.Denormals == Result::DenormKind::Any && !IsHalf && Y.isDenormal() &&
      X.isZero() && SameSign)
    return true;

  if (R.Rule == Result::RuleKind::FloatEpsilon) {
    if (Actual.getBitWidth() == 64)
      return std::abs(X.convertToDouble() - Y.convertToDouble()) < R.Epsilon;
    return std::abs(X.convertToFloat() - Y.convertToFloat()) < float(R.Epsilon);
  }
  if (double A = X.convertToDouble(), E = Y.convertToDouble();
      R.ZeroTolerance > 0 &&
      std::min(std::abs(A), std::abs(E)) <= R.ZeroTolerance)
    return std::abs(A - E) <= R.ZeroTolerance;
  if (SameSign)
    return APIntOps::abdu(Actual, Expected).ule(R.ULPs);
  // Only halves are counted across zero, where both zeros are a step.
  return IsHalf && (abs(X).bitcastToAPInt().getZExtValue() + 1 +
                    abs(Y).bitcastToAPInt().getZExtValue()) <= R.ULPs;
}

static std::string describe(const APInt &Bits, const Format &Values) {
  std::string Hex = formatv("{0:x}", Bits.getZExtValue());
  if (Values.Kind == Format::Hex)
    return Hex;
  SmallString<32> Text;
  if (Values.Kind == Format::Float)
    toFloat(Bits).toString(Text);
  else
    Bits.toString(Text, 10, Values.Kind == Format::Signed);
  return formatv("{0} ({1})", Text, Hex);
}

static APInt readValue(ArrayRef<uint8_t> Data, size_t At, unsigned Bytes) {
  uint64_t Bits = 0;
  std::memcpy(&Bits, &Data[At], std::min<size_t>(Bytes, Data.size() - At));
  return APInt(8 * Bytes, Bits);
}

/// Empty if the result holds.
static std::string compare(const Result &R, const Buffer &Actual,
                           const Buffer &Expected) {
  size_t Size = Actual.Data[0].size();
  if (Actual.ArraySize != Expected.ArraySize || Size != Expected.Data[0].size())
    return formatv("\n  {0} has {1} x {2} bytes, but {3} has {4} x {5}",
                   Actual.Name, Actual.ArraySize, Size, Expected.Name,
                   Expected.ArraySize, Expected.Data[0].size());

  constexpr size_t MaxListed = 16;
  std::string Report;
  size_t Mismatches = 0;
  unsigned Bytes = Expected.Values.Bytes;
  for (unsigned Element = 0; Element != Actual.ArraySize; ++Element)
    for (size_t At = 0; At < Size; At += Bytes) {
      APInt X = readValue(Actual.Data[Element], At, Bytes);
      APInt Y = readValue(Expected.Data[Element], At, Bytes);
      if (matches(R, X, Y) || ++Mismatches > MaxListed)
        continue;
      Report += "\n  " + Actual.Name;
      if (Actual.ArraySize > 1)
        Report += formatv("[{0}]", Element);
      Report +=
          formatv("[{0}] is {1}, expected {2}", At / Bytes,
                  describe(X, Expected.Values), describe(Y, Expected.Values));
    }
  if (Mismatches > MaxListed)
    Report += formatv("\n  and {0} more", Mismatches - MaxListed);
  return Report;
}

static std::string describeRule(const Result &R) {
  if (R.Rule == Result::RuleKind::FloatULP)
    return formatv("BufferFloatULP\nULP: {0}", R.ULPs);
  if (R.Rule == Result::RuleKind::FloatEpsilon)
    return "BufferFloatEpsilon\nEpsilon: " + to_string(format("%g", R.Epsilon));
  return "BufferExact";
}

Error genrun::checkResults(Pipeline &P) {
  Error All = Error::success();
  for (const Result &R : P.Results) {
    std::string Report =
        compare(R, *P.findBuffer(R.Actual), *P.findBuffer(R.Expected));
    if (!Report.empty())
      All = joinErrors(
          std::move(All),
          createStringError("Test failed: " + R.Name +
                            "\nComparison Rule: " + describeRule(R) + Report));
  }
  return All;
}
