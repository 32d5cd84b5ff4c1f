// The quick form of FloatALU.cpp, for rounding to nearest.
// Lanes are doubles as they are there, or floats where QuickForms.cpp has found
// that the result is the same.

#include "QuickForms.h"
#include "QuickOperands.h"
#include <cfloat>

using namespace gensim;

namespace {

template <typename Real, typename Int, bool IsPacked = false>
struct QuickFloat {
  using UInt = std::make_unsigned_t<Int>;
  using Ints = Vector<Int>;
  using UInts = Vector<UInt>;
  using Reals = Vector<Real>;
  static constexpr bool IsWide = sizeof(Real) == 8;

  const QuickOperands<Int, IsPacked> Ops;
  const Instruction &I = Ops.I;
  const QuickForm &Quick = Ops.Quick;

  GEN_SIM_INLINE Reals read(unsigned N) const {
    const QuickOperand &Op = Quick.Src[N];
    UInts Bits = Ops.readBits(Op);
    if (IsPacked || Op.IsPlain)
      return Reals(Bits);
    Reals X = Reals(Bits);
    if (Op.Size == 2)
      X = convert<Real>(decodeWords(convert<uint32_t>(Bits), Op.Ty));
    else if (IsWide && Op.Size == 4)
      X = convert<Real>(Vector<float>(convert<uint32_t>(Bits)));
    if (Op.Absolute)
      X = __builtin_elementwise_abs(X);
    return Op.Negate ? -X : X;
  }

  /// Returns a mask of the lanes in which sel takes \p A.
  GEN_SIM_INLINE Ints choose(Reals A, Reals B) const {
    if (I.Cond == Condition::None)
      return Ops.getPredicate();
    if (I.Cond != Condition::LT && I.Cond != Condition::GE)
      return Ops.compare(A, B);
    // As selectExtreme() does.
    Ints Below = A == B ? Ints(Ints(A) < 0) : Ints(A < B);
    return ~Ints(isNaN(A)) &
           (Ints(isNaN(B)) | (I.Cond == Condition::LT ? Below : ~Below));
  }

  GEN_SIM_INLINE Reals evaluateMath(Reals X) const {
    double Lanes[VectorLanes];
    storeVector(Lanes, convert<double>(X));
    Ops.T.Math.evaluateVector(MathFunction(I.Function), Lanes, Ops.Enabled);
    return convert<Real>(loadVector<double>(Lanes));
  }

  GEN_SIM_INLINE Reals compute(Reals A, Reals B, Reals C) const {
    if (GEN_SIM_USUALLY(I.Op == Opcode::Mad))
      return __builtin_elementwise_fma(B, C, A);
    switch (I.Op) {
    case Opcode::Add:
      return A + B;
    case Opcode::Mul:
      return A * B;
    case Opcode::Sel:
      return choose(A, B) ? A : B;
    case Opcode::Csel:
      return Ops.compare(C, Reals{}) ? A : B;
    case Opcode::Frc:
      return A - __builtin_elementwise_floor(A);
    case Opcode::Rndd:
      return __builtin_elementwise_floor(A);
    case Opcode::Rndu:
      return __builtin_elementwise_ceil(A);
    case Opcode::Rndz:
      return __builtin_elementwise_trunc(A);
    case Opcode::Rnde:
      return __builtin_elementwise_rint(A);
    default:
      return IsWide && I.Op == Opcode::Math ? evaluateMath(A) : A;
    }
  }

  /// Rounds toward zero and saturates. A NaN gives 0.
  GEN_SIM_INLINE UInts convertToInteger(Reals X) const {
    bool Signed = isSigned(Quick.Dst.Ty);
    UInt Max = zeroExtend(~uint64_t(0), 8 * Quick.Dst.Size - Signed);
    Real Above = Real(Max / 2 + 1) * 2, Least = Signed ? -Above : 0;
    Reals Inside = X > Least && X < Above ? X : Reals{};
    UInts Bits = Signed ? UInts(convert<Int>(Inside)) : convert<UInt>(Inside);
    return X >= Above   ? broadcast(Max)
           : X <= Least ? broadcast<UInt>(Signed ? ~Max : 0)
                        : Bits;
  }

  /// Returns floats rounded to odd, which can be rounded again without harm.
  GEN_SIM_INLINE static Vector<float> roundToOdd(Reals X) {
    if constexpr (!IsWide)
      return X;
    Vector<float> Nearest = convert<float>(X);
    Reals Size = __builtin_elementwise_abs(X);
    Reals Rounded = __builtin_elementwise_abs(convert<Real>(Nearest));
    auto Truncated =
        Vector<uint32_t>(Nearest) + convert<uint32_t>(Rounded > Size);
    return Vector<float>(Truncated | (convert<uint32_t>(Rounded != Size) & 1));
  }

  GEN_SIM_INLINE UInts encode(Reals X) const {
    const QuickOperand &Dst = Quick.Dst;
    if (I.Saturate)
      X = X > 0 ? (X < 1 ? X : broadcast<Real>(1)) : Reals{};
    if (Dst.Size == 2)
      return convert<UInt>(encodeWords(roundToOdd(X), Dst.Ty));
    if (IsWide && Dst.Size == 4)
      return convert<UInt>(Vector<uint32_t>(convert<float>(X)));
    return UInts(X);
  }

  /// Whether an enabled lane of any of \p Values may be a denormal that cr0
  /// flushes.
  template <typename... Ts> GEN_SIM_INLINE bool mayFlush(Ts... Values) const {
    uint32_t Flushed = Quick.DenormalBits & ~Ops.T.getControl();
    if (GEN_SIM_USUALLY(!Flushed))
      return false;
    Real Least = Flushed & KeepHalfDenormals    ? 0x1p-14
                 : Flushed & KeepFloatDenormals ? FLT_MIN
                                                : DBL_MIN;
    return toBits(((Values != 0 && __builtin_elementwise_abs(Values) < Least) |
                   ...)) &
           Ops.Enabled;
  }

  GEN_SIM_INLINE bool execute() const {
    if (GEN_SIM_RARELY(!Ops.hasUsualModes()))
      return false;
    Reals A = read(0);
    Reals B = I.NumSources > 1 ? read(1) : A;
    Reals C = I.NumSources > 2 ? read(2) : A;
    if (mayFlush(A, B, C))
      return false;
    UInts Bits;
    if (!IsPacked && I.Op == Opcode::Cmp) {
      Bits = UInts(Ops.compare(A, B));
      Ops.setFlag(Ints(Bits));
      if (!Ops.hasDestination())
        return true;
    } else if (!IsPacked && Quick.Converts) {
      Bits = convertToInteger(A);
    } else {
      Reals X = compute(A, B, C);
      // The general form decides which NaN a result is.
      if (GEN_SIM_RARELY(toBits(isNaN(X)) & Ops.Enabled) || mayFlush(X))
        return false;
      Bits = IsPacked || Quick.EndsPlainly ? UInts(X) : encode(X);
    }
    Ops.writeBits(Quick.Dst, Bits);
    return true;
  }
};

} // namespace

GEN_SIM_QUICK static uint32_t
executePackedFloats(Thread &T, const Instruction &I, uint32_t Lanes) {
  return executeInVectors<QuickFloat<float, int32_t, true>>(T, I, Lanes);
}

GEN_SIM_QUICK static uint32_t executeFloats(Thread &T, const Instruction &I,
                                            uint32_t Lanes) {
  return executeInVectors<QuickFloat<float, int32_t>>(T, I, Lanes);
}

GEN_SIM_QUICK static uint32_t executeDoubles(Thread &T, const Instruction &I,
                                             uint32_t Lanes) {
  return executeInVectors<QuickFloat<double, int64_t>>(T, I, Lanes);
}

QuickFunction gensim::getQuickFloat(unsigned LaneBytes, bool IsPacked) {
  return LaneBytes == 8 ? executeDoubles
         : IsPacked     ? executePackedFloats
                        : executeFloats;
}
