// Executes ALU instructions whose sources are floats. Lanes are widened to
// double, in which one f or hf operation rounds as if it were rounded once.

#include "Error.h"
#include "Numerics.h"
#include "Operands.h"
#include <algorithm>
#include <cmath>

using namespace gensim;

namespace {
using Lanes = double[MaxLanes];
} // namespace

static double flush(double X, double LeastNormal) {
  return std::fabs(X) < LeastNormal ? std::copysign(0.0, X) : X;
}

/// Decodes an element of a :vf immediate: a sign, three bits and four bits.
static double decodeRestrictedFloat(uint8_t Bits) {
  double Magnitude =
      Bits & 127 ? std::ldexp(16 + (Bits & 15), (Bits >> 4 & 7) - 7) : 0;
  return Bits & 128 ? -Magnitude : Magnitude;
}

/// A conversion keeps the denormals of hf and bf whatever cr0 says.
static bool flushes(const Operands &Ops, Type Ty) {
  return flushesDenormals(Ty, Ops.T.getControl()) &&
         (Ops.I.Op != Opcode::Mov || sizeOf(Ty) != 2);
}

GEN_SIM_VECTORIZED static void readSource(const Operands &Ops,
                                          const Operand &Op, double *Out) {
  unsigned N = Ops.Count;
  if (Op.Ty == Type::F) {
    Ops.read<float>(Op, Out);
  } else if (Op.Ty == Type::DF) {
    Ops.read<double>(Op, Out);
  } else if (Op.Ty == Type::VF) {
    for (unsigned L = 0; L != N; ++L)
      Out[L] = decodeRestrictedFloat(Op.Imm >> L % 4 * 8);
  } else {
    int64_t Bits[MaxLanes];
    Ops.readBits(Op, Bits);
    for (unsigned L = 0; L != N; ++L)
      Out[L] = decodeFloat(Bits[L], Op.Ty);
  }
  if (flushes(Ops, Op.Ty))
    for (unsigned L = 0; L != N; ++L)
      Out[L] = flush(Out[L], getLeastNormal(Op.Ty));
  if (Op.Absolute)
    for (unsigned L = 0; L != N; ++L)
      Out[L] = std::fabs(Out[L]);
  if (Op.Negate)
    for (unsigned L = 0; L != N; ++L)
      Out[L] = -Out[L];
}

/// Rounds toward zero and saturates. A NaN gives 0.
static int64_t convertToInteger(double X, Type Ty) {
  unsigned Bits = 8 * sizeOf(Ty) - isSigned(Ty);
  uint64_t Max = zeroExtend(~uint64_t(0), Bits);
  double Limit = 2.0 * (uint64_t(1) << (Bits - 1));
  if (X >= Limit)
    return Max;
  if (X >= 0)
    return uint64_t(X);
  if (!isSigned(Ty) || std::isnan(X))
    return 0;
  return X <= -Limit ? ~Max : int64_t(X);
}

GEN_SIM_VECTORIZED static void writeResult(const Operands &Ops,
                                           double *Values) {
  const Instruction &I = Ops.I;
  Type Ty = I.Dst.Ty;
  unsigned N = Ops.Count;
  int64_t Bits[MaxLanes];
  if (!isFloat(Ty)) {
    for (unsigned L = 0; L != N; ++L)
      Bits[L] = convertToInteger(Values[L], Ty);
    return writeIntegers(Ops, Bits);
  }
  if (I.Saturate)
    for (unsigned L = 0; L != N; ++L)
      Values[L] = Values[L] > 0 ? std::min(Values[L], 1.0) : 0;
  bool Flushes = flushes(Ops, Ty), HasCondition = I.Cond != Condition::None;
  if (Flushes || HasCondition) {
    for (unsigned L = 0; L != N; ++L)
      Values[L] = flush(decodeFloat(encodeFloat(Values[L], Ty), Ty),
                        Flushes ? getLeastNormal(Ty) : 0);
  }
  if (Ty == Type::F) {
    Ops.write<float>(I.Dst, Values);
  } else if (Ty == Type::DF) {
    Ops.write<double>(I.Dst, Values);
  } else {
    for (unsigned L = 0; L != N; ++L)
      Bits[L] = encodeFloat(Values[L], Ty);
    Ops.writeBits(I.Dst, Bits);
  }
  if (HasCondition && I.writesFlag())
    Ops.T.setFlag(I, Ops.Enabled, Ops.compareWithZero(Values));
}

/// Adds B * C to A.
GEN_SIM_INLINE static inline void fuse(double *__restrict A, const double *B,
                                       const double *C, unsigned Count,
                                       bool AsFloat) {
  if (AsFloat)
    for (unsigned L = 0; L != Count; ++L)
      A[L] = __builtin_fmaf(B[L], C[L], A[L]);
  else
    for (unsigned L = 0; L != Count; ++L)
      A[L] = __builtin_fma(B[L], C[L], A[L]);
}

static void executeMacro(const Operands &Ops, Lanes *Sources) {
  const Instruction &I = Ops.I;
  auto &Exponents = Ops.T.MacroExponents;
  bool Extended = I.Dst.MacroRegister != NoMacroRegister;
  uint32_t Final = 0;
  for (unsigned L : setBits(Ops.Enabled)) {
    auto Get = [&](unsigned N) -> MacroValue {
      unsigned Register = I.Src[N].MacroRegister;
      return {Sources[N][L],
              Register == NoMacroRegister ? 0 : Exponents[Register][L]};
    };
    bool IsFinal = false;
    MacroValue Result =
        I.Op == Opcode::Madm
            ? fuseMacro(Get(0), Get(1), Get(2), I.Dst.Ty, Extended)
        : I.is(MathFunction::InvM)
            ? beginDivision(Sources[0][L], Sources[1][L], I.Dst.Ty, IsFinal)
            : beginSquareRoot(Sources[0][L], I.Dst.Ty, IsFinal);
    Final |= uint32_t(IsFinal) << L;
    if (Extended)
      Exponents[I.Dst.MacroRegister][L] = Result.Exponent;
    Sources[0][L] =
        Extended ? Result.Value : std::ldexp(Result.Value, Result.Exponent);
  }
  if (I.Op == Opcode::Math)
    Ops.T.setFlag(I, Ops.Enabled, Final);
}

static double roundToEven(double X) {
  return std::isfinite(X) ? std::copysign(X - std::remainder(X, 1.0), X) : X;
}

/// Leaves the result in the first source.
GEN_SIM_VECTORIZED static void compute(const Operands &Ops, Lanes *Sources) {
  const Instruction &I = Ops.I;
  double *__restrict A = Sources[0], *__restrict B = Sources[1],
                     *__restrict C = Sources[2];
  auto Each = [&, N = Ops.Count](auto Fn) {
    for (unsigned L = 0; L != N; ++L)
      A[L] = Fn(L);
  };
  bool AsFloat = I.Dst.Ty == Type::F;
  switch (I.Op) {
  case Opcode::Add:
    return Each([&](unsigned L) { return A[L] + B[L]; });
  case Opcode::Mul:
    return Each([&](unsigned L) { return A[L] * B[L]; });
  case Opcode::Mad:
    return fuse(A, B, C, Ops.Count, AsFloat);
  case Opcode::Mac:
    readSource(Ops, I.getImplicitAcc(), C);
    fuse(C, A, B, Ops.Count, AsFloat);
    return Each([&](unsigned L) { return C[L]; });
  case Opcode::Frc:
    return Each([&](unsigned L) { return A[L] - std::floor(A[L]); });
  case Opcode::Rndd:
    return Each([&](unsigned L) { return std::floor(A[L]); });
  case Opcode::Rndu:
    return Each([&](unsigned L) { return std::ceil(A[L]); });
  case Opcode::Rndz:
    return Each([&](unsigned L) { return std::trunc(A[L]); });
  case Opcode::Rnde:
    return Each([&](unsigned L) { return roundToEven(A[L]); });
  case Opcode::Sel:
    if (I.Cond == Condition::LT || I.Cond == Condition::GE)
      return Each([&](unsigned L) {
        return selectExtreme(A[L], B[L], I.Cond == Condition::LT);
      });
    return Ops.select(I.Cond == Condition::None ? Ops.T.getPredicate(I)
                                                : Ops.compare<double>(A, B),
                      A, B);
  case Opcode::Csel:
    return Ops.select(Ops.compareWithZero<double>(C), A, B);
  case Opcode::Math:
    for (unsigned L : setBits(Ops.Enabled))
      A[L] = Ops.T.Math.evaluate(MathFunction(I.Function), A[L]);
    return;
  default:
    return;
  }
}

[[gnu::noinline]] static void executeRounded(const Operands &Ops) {
  const Instruction &I = Ops.I;
  alignas(GRFBytes) Lanes Sources[3];
  for (unsigned N = 0; N != I.NumSources; ++N)
    readSource(Ops, I.Src[N], Sources[N]);
  if (I.Op == Opcode::Cmp || I.Op == Opcode::Cmpn) {
    uint32_t Holds = Ops.compare(Sources[0], Sources[1]);
    if (I.Op == Opcode::Cmpn) {
      uint32_t NaNs =
          Ops.collect([&](unsigned L) { return std::isnan(Sources[1][L]); });
      Holds = I.Cond == Condition::NE ? Holds & ~NaNs : Holds | NaNs;
    }
    return Ops.writeComparison(Holds);
  }
  if (I.isMacro())
    executeMacro(Ops, Sources);
  else
    compute(Ops, Sources);
  writeResult(Ops, Sources[0]);
}

void gensim::executeFloat(const Operands &Ops) {
  uint32_t Control = Ops.T.getControl();
  require(!(Control & AlternativeFloatMode),
          "the alternative floating-point mode of cr0 is not modelled");
  // The math unit has one rounding mode.
  RoundingScope Scope(Ops.I.Op == Opcode::Math ? 0 : Control);
  executeRounded(Ops);
}

[[gnu::noinline]] static void
convertRounded(const Operands &Ops, const int64_t *Integers, bool Unsigned) {
  alignas(GRFBytes) Lanes Values;
  // Going through double would round a 64-bit integer twice.
  bool AsFloat = Ops.I.Dst.Ty == Type::F;
  for (unsigned L = 0; L != Ops.Count; ++L) {
    int64_t X = Integers[L];
    if (Unsigned && X < 0) {
      int64_t Half = uint64_t(X) >> 1 | (X & 1);
      Values[L] = 2 * (AsFloat ? double(float(Half)) : double(Half));
    } else {
      Values[L] = AsFloat ? double(float(X)) : double(X);
    }
  }
  writeResult(Ops, Values);
}

void gensim::writeIntegersAsFloats(const Operands &Ops, const int64_t *Integers,
                                   bool Unsigned) {
  RoundingScope Scope(Ops.T.getControl());
  convertRounded(Ops, Integers, Unsigned);
}
