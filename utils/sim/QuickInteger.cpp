// The quick form of IntegerALU.cpp. Lanes have 64 bits as they do there, or 32
// where QuickForms.cpp has found that the others cannot matter.

#include "QuickForms.h"
#include "QuickOperands.h"

using namespace gensim;

namespace {

template <typename Int, bool IsPacked = false> struct QuickInteger {
  using UInt = std::make_unsigned_t<Int>;
  using Ints = Vector<Int>;
  using UInts = Vector<UInt>;
  static constexpr unsigned LaneBits = 8 * sizeof(Int);
  static constexpr bool IsWide = LaneBits == 64;

  const QuickOperands<Int, IsPacked> Ops;
  const Instruction &I = Ops.I;
  const QuickForm &Quick = Ops.Quick;

  /// Extends the \p Bits bits at \p Low.
  GEN_SIM_INLINE static UInts extract(UInts X, unsigned Low, unsigned Bits,
                                      bool Signed) {
    X <<= LaneBits - Low - Bits;
    return Signed ? UInts(Ints(X) >> (LaneBits - Bits))
                  : X >> (LaneBits - Bits);
  }

  GEN_SIM_INLINE static UInts extend(UInts X, const QuickOperand &Op) {
    return extract(X, 0, 8 * Op.Size, isSigned(Op.Ty));
  }

  GEN_SIM_INLINE UInts read(unsigned N) const {
    const QuickOperand &Op = Quick.Src[N];
    UInts X = Ops.readBits(Op);
    if (IsPacked || Op.IsPlain)
      return X;
    X = extend(X, Op);
    if (Op.Absolute && isSigned(Op.Ty))
      X = Ints(X) < 0 ? -X : X;
    return !Op.Negate ? X : I.isLogic() ? ~X : -X;
  }

  GEN_SIM_INLINE Ints compare(UInts A, UInts B, bool Unsigned) const {
    UInt Bias = UInt(Unsigned) << (LaneBits - 1);
    return Ops.compare(Ints(A ^ Bias), Ints(B ^ Bias));
  }

  /// The dwords of acc0 that lie where those of the destination do in its GRF.
  QuickOperand getImplicitAcc() const {
    QuickOperand Acc = Quick.Dst;
    Acc.Offset = AccRow * GRFBytes + Acc.Offset % GRFBytes;
    return Acc;
  }

  int32_t *getAccHigh(const QuickOperand &Acc) const {
    return Ops.T.AccHigh + (Acc.Offset - AccRow * GRFBytes) / 4 + Ops.First;
  }

  GEN_SIM_INLINE UInts readAcc() const {
    QuickOperand Acc = getImplicitAcc();
    UInts Low = Ops.readBits(Acc);
    if constexpr (IsWide)
      return convert<UInt>(loadVector<uint32_t>(getAccHigh(Acc))) << 32 |
             (Low & UINT32_MAX);
    return Low;
  }

  GEN_SIM_INLINE void writeAcc(const QuickOperand &Acc, UInts X) const {
    if constexpr (IsWide) {
      uint8_t *Low = Ops.T.Registers + Acc.Offset + Ops.First * 4;
      int32_t *High = getAccHigh(Acc);
      Vector<int32_t> Mask = toMask<int32_t>(Ops.Enabled);
      storeVector(Low, Mask ? convert<int32_t>(X) : loadVector<int32_t>(Low));
      storeVector(High,
                  Mask ? convert<int32_t>(X >> 32) : loadVector<int32_t>(High));
    }
  }

  GEN_SIM_INLINE UInts evaluateTruthTable(UInts A, UInts B, UInts C) const {
    auto Choose = [](UInts Which, UInts Zero, UInts One) GEN_SIM_INLINE {
      return (Which & One) | (~Which & Zero);
    };
    auto Pair = [&](unsigned First) GEN_SIM_INLINE {
      return Choose(A, broadcast(-UInt(I.Function >> First & 1)),
                    broadcast(-UInt(I.Function >> First & 2 ? 1 : 0)));
    };
    return Choose(C, Choose(B, Pair(0), Pair(2)), Choose(B, Pair(4), Pair(6)));
  }

  GEN_SIM_INLINE UInts shift(UInts A, UInts By) const {
    bool HasQwords = IsWide && (Quick.Src[0].Size == 8 || Quick.Dst.Size == 8);
    By &= HasQwords ? 63 : 31;
    if (I.Op == Opcode::Shl)
      return A << By;
    if (I.Op == Opcode::Asr)
      return UInts(Ints(A) >> Ints(By));
    return (HasQwords ? A : A & UINT32_MAX) >> By;
  }

  /// For the opcodes that only one width of lane has.
  GEN_SIM_INLINE UInts computeInOwnWidth(UInts A, UInts B, UInts C) const {
    if constexpr (IsWide) {
      if (I.Op == Opcode::Avg)
        return UInts(Ints(A + B + 1) >> 1);
      A &= UINT32_MAX;
      B &= UINT32_MAX;
      UInts Result = I.Op == Opcode::Addc ? A + B : A - B;
      writeAcc(getImplicitAcc(), Result >> 32 & 1);
      return Result & UINT32_MAX;
    } else {
      if (I.Op == Opcode::Lzd)
        return __builtin_elementwise_clzg(A, broadcast(32u));
      if (I.Op == Opcode::Cbit)
        return __builtin_elementwise_popcount(A);
      for (unsigned Low = 0; Low != 32; Low += 8)
        A += extract(B, Low, 8, isSigned(Quick.Src[1].Ty)) *
             extract(C, Low, 8, isSigned(Quick.Src[2].Ty));
      return A;
    }
  }

  GEN_SIM_INLINE UInts compute() const {
    UInts A = read(0);
    if (I.Op == Opcode::Mov)
      return A;
    UInts B = I.NumSources > 1 ? read(1) : A;
    UInts C = I.NumSources > 2 ? read(2) : A;
    switch (I.Op) {
    case Opcode::Add:
      return A + B;
    case Opcode::Add3:
      return A + B + C;
    case Opcode::Mul:
      return A * B;
    case Opcode::Mad:
      return A + B * C;
    case Opcode::Macl:
    case Opcode::Mach:
      A = readAcc() + (A * UInts(Ints(B) >> 16) << 16);
      if (I.Op == Opcode::Macl)
        return A;
      writeAcc(getImplicitAcc(), A);
      return UInts(Ints(A) >> LaneBits / 2);
    case Opcode::Not:
      return ~A;
    case Opcode::And:
      return A & B;
    case Opcode::Or:
      return A | B;
    case Opcode::Xor:
      return A ^ B;
    case Opcode::Bfn:
      return evaluateTruthTable(A, B, C);
    case Opcode::Shl:
    case Opcode::Shr:
    case Opcode::Asr:
      return shift(A, B);
    case Opcode::Rol:
    case Opcode::Ror:
      B = I.Op == Opcode::Rol ? B : -B;
      return A << (B & (LaneBits - 1)) | A >> (-B & (LaneBits - 1));
    case Opcode::Cmp:
      return UInts(compare(A, B, Quick.ComparesUnsigned));
    case Opcode::Sel:
      return (I.Cond == Condition::None ? Ops.getPredicate()
                                        : compare(A, B, Quick.ComparesUnsigned))
                 ? A
                 : B;
    case Opcode::Csel:
      return compare(C, UInts{}, false) ? A : B;
    default:
      return computeInOwnWidth(A, B, C);
    }
  }

  GEN_SIM_INLINE UInts saturate(UInts X) const {
    bool Signed = isSigned(Quick.Dst.Ty);
    Int Max = zeroExtend(~uint64_t(0), 8 * Quick.Dst.Size - Signed);
    return UInts(__builtin_elementwise_min(
        __builtin_elementwise_max(Ints(X), broadcast<Int>(Signed ? ~Max : 0)),
        broadcast(Max)));
  }

  template <typename Real>
  GEN_SIM_INLINE Vector<Real> convertTo(UInts X) const {
    return isSigned(Quick.Src[0].Ty) ? convert<Real>(Ints(X))
                                     : convert<Real>(X);
  }

  /// Returns the bits of the destination's floats.
  GEN_SIM_INLINE UInts convertToFloat(UInts X) const {
    if constexpr (IsWide)
      if (Quick.Dst.Ty == Type::DF)
        return UInts(convertTo<double>(X));
    // What a float has to round is too large for an hf.
    Vector<float> Floats = convertTo<float>(X);
    return convert<UInt>(Quick.Dst.Ty == Type::F
                             ? Vector<uint32_t>(Floats)
                             : encodeWords(Floats, Type::HF));
  }

  GEN_SIM_INLINE bool execute() const {
    const QuickOperand &Dst = Quick.Dst;
    UInts X = compute();
    if (IsPacked || Quick.EndsPlainly) {
      // Nothing stands between the result and the destination.
    } else if (I.Op == Opcode::Cmp) {
      Ops.setFlag(Ints(X));
    } else if (Quick.Converts) {
      if (!Ops.hasUsualModes())
        return false;
      X = convertToFloat(X);
    } else {
      if (IsWide && I.Saturate)
        X = saturate(X);
      if (I.writesFlag())
        Ops.setFlag(compare(extend(X, Dst), UInts{}, !isSigned(Dst.Ty)));
      if (IsWide && I.Dst.isAcc() && Dst.Size == 4)
        writeAcc(Dst, X);
    }
    if (Ops.hasDestination())
      Ops.writeBits(Dst, X);
    return true;
  }
};

} // namespace

GEN_SIM_QUICK static uint32_t
executePackedDwords(Thread &T, const Instruction &I, uint32_t Lanes) {
  return executeInVectors<QuickInteger<int32_t, true>>(T, I, Lanes);
}

GEN_SIM_QUICK static uint32_t executeDwords(Thread &T, const Instruction &I,
                                            uint32_t Lanes) {
  return executeInVectors<QuickInteger<int32_t>>(T, I, Lanes);
}

GEN_SIM_QUICK static uint32_t executeQwords(Thread &T, const Instruction &I,
                                            uint32_t Lanes) {
  return executeInVectors<QuickInteger<int64_t>>(T, I, Lanes);
}

QuickFunction gensim::getQuickInteger(unsigned LaneBytes, bool IsPacked) {
  return LaneBytes == 8 ? executeQwords
         : IsPacked     ? executePackedDwords
                        : executeDwords;
}
