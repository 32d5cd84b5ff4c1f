// Executes the commonest ALU instructions in 32 bits and with a fixed number of
// lanes, which the host does several times faster than the general forms of
// IntegerALU.cpp and FloatALU.cpp. The results are the same.

#include "Thread.h"
#include <algorithm>

using namespace gensim;

template <typename Test> static bool allSources(const Instruction &I, Test Fn) {
  return std::all_of(I.Src, I.Src + I.NumSources, Fn);
}

static bool isEasyToRead(const Operand &Op) {
  if (Op.size() > 4 || isVectorImmediate(Op.Ty))
    return false;
  return Op.isImm() || (Op.isDirect() && Op.Stride >= 0);
}

/// Whether the low dword of the result depends on the sources' low dwords
/// alone.
static bool computesInDwords(const Instruction &I) {
  auto IsPlain = [](const Operand &Op) { return !Op.hasModifier(); };
  switch (I.Op) {
  case Opcode::Mov:
  case Opcode::Sel:
  case Opcode::Add:
  case Opcode::Add3:
  case Opcode::Mul:
  case Opcode::Mad:
  case Opcode::Shl:
  case Opcode::Shr:
    return allSources(I, [](const Operand &Op) { return !Op.Absolute; });
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
    return allSources(I, IsPlain);
  case Opcode::Asr:
    return I.Src[0].Ty != Type::UD && allSources(I, IsPlain);
  default:
    return false;
  }
}

DwordForm gensim::getDwordForm(const Instruction &I) {
  if (I.Form != Format::ALU || I.Saturate || I.Serializes ||
      (I.ExecSize != 1 && I.ExecSize < 16) || !allSources(I, isEasyToRead))
    return DwordForm::None;
  bool HasIntegers =
      allSources(I, [](const Operand &Op) { return !isFloat(Op.Ty); });
  if (I.Op == Opcode::Cmp && I.Dst.isNull() && HasIntegers &&
      I.Cond != Condition::None && I.Cond <= Condition::LE &&
      allSources(I, [](const Operand &Op) { return !Op.hasModifier(); })) {
    if (allSources(I, [](const Operand &Op) { return Op.Ty != Type::UD; }))
      return DwordForm::SignedCompare;
    if (allSources(I, [](const Operand &Op) { return !isSigned(Op.Ty); }))
      return DwordForm::UnsignedCompare;
  }
  if (I.Cond != Condition::None || !I.Dst.isDirect() || I.Dst.size() > 4)
    return DwordForm::None;
  // An accumulator keeps more than a dword of an integer.
  if (I.Dst.isGRF() && (I.IsRawMove || (HasIntegers && !isFloat(I.Dst.Ty) &&
                                        computesInDwords(I))))
    return DwordForm::Integer;
  if (I.Dst.Ty == Type::F &&
      allSources(I, [](const Operand &Op) { return Op.Ty == Type::F; }) &&
      (I.Op == Opcode::Add || I.Op == Opcode::Mul || I.Op == Opcode::Mad))
    return DwordForm::Float;
  return DwordForm::None;
}

namespace {

template <unsigned Count> struct Dwords {
  using Lanes = uint32_t[Count];

  Thread &T;
  const Instruction &I;
  const uint32_t Enabled;
  /// The sources. The result replaces A.
  Lanes &A, &B, &C;

  GEN_SIM_INLINE static bool execute(Thread &T, const Instruction &I,
                                     uint32_t Enabled) {
    alignas(32) Lanes A, B, C;
    return Dwords{T, I, Enabled, A, B, C}.execute();
  }

  GEN_SIM_INLINE bool execute() {
    if (I.Dwords == DwordForm::Float)
      return executeFloat();
    readInteger(I.Src[0], A);
    if (I.NumSources > 1)
      readInteger(I.Src[1], B);
    if (I.NumSources > 2)
      readInteger(I.Src[2], C);
    if (I.Dwords != DwordForm::Integer) {
      T.setFlag(I, Enabled, compare());
      return true;
    }
    computeInteger();
    if (I.Dst.size() == 4)
      write<uint32_t>();
    else if (I.Dst.size() == 2)
      write<uint16_t>();
    else
      write<uint8_t>();
    return true;
  }

  template <typename Fn> GEN_SIM_INLINE static void set(Lanes &Out, Fn Get) {
    for (unsigned L = 0; L != Count; ++L)
      Out[L] = Get(L);
  }

  template <typename Element>
  GEN_SIM_INLINE void read(const Operand &Op, Lanes &Out) const {
    const uint8_t *Base = Op.isImm()
                              ? reinterpret_cast<const uint8_t *>(&Op.Imm)
                              : T.Registers + Op.Offset;
    auto ReadEvery = [&](size_t Stride) GEN_SIM_INLINE {
      set(Out, [&](unsigned L) {
        return readAs<Element>(Base + L * Stride * sizeof(Element));
      });
    };
    if (Count == 1 || Op.isImm() || Op.Stride == 0)
      ReadEvery(0);
    else if (Op.Stride == 1)
      ReadEvery(1);
    else if (Op.Stride == 2)
      ReadEvery(2);
    else
      ReadEvery(Op.Stride);
  }

  GEN_SIM_INLINE void readInteger(const Operand &Op, Lanes &Out) const {
    if (Op.size() == 4)
      read<uint32_t>(Op, Out);
    else if (Op.size() == 2)
      Op.Ty == Type::W ? read<int16_t>(Op, Out) : read<uint16_t>(Op, Out);
    else
      Op.Ty == Type::B ? read<int8_t>(Op, Out) : read<uint8_t>(Op, Out);
    if (Op.Negate)
      set(Out, [&](unsigned L) { return -Out[L]; });
  }

  GEN_SIM_INLINE void readFloat(const Operand &Op, Lanes &Out) const {
    read<uint32_t>(Op, Out);
    uint32_t Clears = uint32_t(Op.Absolute) << 31;
    uint32_t Flips = uint32_t(Op.Negate) << 31;
    set(Out, [&](unsigned L) { return (Out[L] & ~Clears) ^ Flips; });
  }

  template <typename Element> GEN_SIM_INLINE void write() {
    uint8_t *Base = T.Registers + I.Dst.Offset;
    size_t Step = I.Dst.Stride * sizeof(Element);
    if (Enabled != maskOfLanes(Count))
      for (unsigned L : setBits(Enabled))
        writeAs<Element>(Base + L * Step, A[L]);
    else if (I.Dst.Stride == 1)
      for (unsigned L = 0; L != Count; ++L)
        writeAs<Element>(Base + L * sizeof(Element), A[L]);
    else
      for (unsigned L = 0; L != Count; ++L)
        writeAs<Element>(Base + L * Step, A[L]);
  }

  GEN_SIM_INLINE uint32_t compare() const {
    uint32_t Bias = uint32_t(I.Dwords == DwordForm::SignedCompare) << 31;
    uint32_t Less = 0, Equal = 0;
    for (unsigned L = 0; L != Count; ++L) {
      Less |= uint32_t((A[L] ^ Bias) < (B[L] ^ Bias)) << L;
      Equal |= uint32_t(A[L] == B[L]) << L;
    }
    // In the order of Condition.
    uint32_t Holds[] = {0,     Equal, ~Equal,      ~(Less | Equal),
                        ~Less, Less,  Less | Equal};
    return Holds[unsigned(I.Cond)];
  }

  GEN_SIM_INLINE void computeInteger() {
    switch (I.Op) {
    case Opcode::Sel:
      return set(A, [&, Keep = T.getPredicate(I)](unsigned L) {
        return Keep >> L & 1 ? A[L] : B[L];
      });
    case Opcode::Add:
      return set(A, [&](unsigned L) { return A[L] + B[L]; });
    case Opcode::Add3:
      return set(A, [&](unsigned L) { return A[L] + B[L] + C[L]; });
    case Opcode::Mul:
      return set(A, [&](unsigned L) { return A[L] * B[L]; });
    case Opcode::Mad:
      return set(A, [&](unsigned L) { return A[L] + B[L] * C[L]; });
    case Opcode::And:
      return set(A, [&](unsigned L) { return A[L] & B[L]; });
    case Opcode::Or:
      return set(A, [&](unsigned L) { return A[L] | B[L]; });
    case Opcode::Xor:
      return set(A, [&](unsigned L) { return A[L] ^ B[L]; });
    case Opcode::Shl:
      return set(A, [&](unsigned L) { return A[L] << (B[L] & 31); });
    case Opcode::Shr:
      return set(A, [&](unsigned L) { return A[L] >> (B[L] & 31); });
    case Opcode::Asr:
      return set(A, [&](unsigned L) { return int32_t(A[L]) >> (B[L] & 31); });
    default:
      return;
    }
  }

  GEN_SIM_INLINE bool executeFloat() {
    constexpr uint32_t Modes =
        AlternativeFloatMode | 3 << RoundingShift | KeepFloatDenormals;
    if ((T.getControl() & Modes) != KeepFloatDenormals)
      return false;
    readFloat(I.Src[0], A);
    readFloat(I.Src[1], B);
    auto Compute = [&](auto Fn) GEN_SIM_INLINE {
      set(A, [&](unsigned L) {
        return bitCast<uint32_t>(
            Fn(bitCast<float>(A[L]), bitCast<float>(B[L]), L));
      });
    };
    if (I.Op == Opcode::Mad) {
      readFloat(I.Src[2], C);
      Compute([&](float X, float Y, unsigned L) {
        return __builtin_fmaf(Y, bitCast<float>(C[L]), X);
      });
    } else if (I.Op == Opcode::Mul) {
      Compute([](float X, float Y, unsigned) { return X * Y; });
    } else {
      Compute([](float X, float Y, unsigned) { return X + Y; });
    }
    // The general form decides which of several NaNs a result takes.
    uint32_t Largest = 0;
    for (uint32_t Bits : A)
      Largest = std::max(Largest, Bits << 1);
    if (Largest > 0xFF000000)
      return false;
    write<uint32_t>();
    return true;
  }
};

} // namespace

GEN_SIM_VECTORIZED static bool execute(Thread &T, const Instruction &I,
                                       uint32_t Enabled) {
  if (I.ExecSize == 32)
    return Dwords<32>::execute(T, I, Enabled);
  if (I.ExecSize == 16)
    return Dwords<16>::execute(T, I, Enabled);
  return Dwords<1>::execute(T, I, Enabled);
}

bool gensim::tryDwordForm(Thread &T, const Instruction &I, uint32_t Enabled) {
  return I.Dwords != DwordForm::None && execute(T, I, Enabled);
}
