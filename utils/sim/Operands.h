// Moves the lanes of an operand between the registers and a plain array.

#ifndef GEN_SIM_OPERANDS_H
#define GEN_SIM_OPERANDS_H

#include "Thread.h"

namespace gensim {

/// An instruction in execution: its operands as one thread sees them.
class Operands {
public:
  Operands(Thread &T, const Instruction &I, uint32_t Enabled)
      : T(T), I(I), Enabled(Enabled), Count(I.ExecSize) {}

  /// Reads each lane as an Element, and converts it to a Value.
  template <typename Element, typename Value>
  GEN_SIM_INLINE void read(const Operand &Op, Value *__restrict Lanes) const {
    const uint8_t *Base = T.Registers + Op.Offset;
    unsigned N = Count;
    if (Op.isImm()) {
      Value Scalar = readAs<Element>(&Op.Imm);
      for (unsigned L = 0; L != N; ++L)
        Lanes[L] = Scalar;
    } else if (Op.isIndirect() || Op.Stride < 0) {
      for (unsigned L = 0; L != N; ++L)
        Lanes[L] = readAs<Element>(T.Registers + getOffset(Op, L));
    } else if (Op.Stride == 1) {
      for (size_t L = 0; L != N; ++L)
        Lanes[L] = readAs<Element>(Base + L * sizeof(Element));
    } else if (Op.Stride == 0) {
      Value Scalar = readAs<Element>(Base);
      for (unsigned L = 0; L != N; ++L)
        Lanes[L] = Scalar;
    } else {
      size_t Step = Op.Stride * sizeof(Element);
      for (size_t L = 0; L != N; ++L)
        Lanes[L] = readAs<Element>(Base + L * Step);
    }
  }

  /// Converts each enabled lane to an Element and writes it.
  template <typename Element, typename Value>
  GEN_SIM_INLINE void write(const Operand &Op,
                            const Value *__restrict Lanes) const {
    uint8_t *Base = T.Registers + Op.Offset;
    unsigned N = Count;
    if (Op.isIndirect()) {
      for (unsigned L : setBits(Enabled))
        writeAs<Element>(T.Registers + getOffset(Op, L), Lanes[L]);
    } else if (Op.Stride == 1 && Enabled == maskOfLanes(N)) {
      for (size_t L = 0; L != N; ++L)
        writeAs<Element>(Base + L * sizeof(Element), Lanes[L]);
    } else if (!Op.isNull()) {
      size_t Step = Op.Stride * sizeof(Element);
      for (unsigned L : setBits(Enabled))
        writeAs<Element>(Base + L * Step, Lanes[L]);
    }
  }

  /// Reads integers, extended as their type says, or the bits of floats.
  template <typename Value>
  GEN_SIM_INLINE void readBits(const Operand &Op, Value *Lanes) const {
    switch (Op.Ty) {
    case Type::UB:
      return read<uint8_t>(Op, Lanes);
    case Type::B:
      return read<int8_t>(Op, Lanes);
    case Type::UW:
    case Type::HF:
    case Type::BF:
      return read<uint16_t>(Op, Lanes);
    case Type::W:
      return read<int16_t>(Op, Lanes);
    case Type::UD:
    case Type::F:
    case Type::TF32:
      return read<uint32_t>(Op, Lanes);
    case Type::D:
      return read<int32_t>(Op, Lanes);
    case Type::UV:
    case Type::V:
      for (unsigned L = 0; L != Count; ++L)
        Lanes[L] = Op.Ty == Type::V ? signExtend(Op.Imm >> L % 8 * 4, 4)
                                    : Op.Imm >> L % 8 * 4 & 15;
      return;
    default:
      return read<uint64_t>(Op, Lanes);
    }
  }

  /// Writes the low bits of each enabled lane.
  template <typename Value>
  GEN_SIM_INLINE void writeBits(const Operand &Op, const Value *Lanes) const {
    switch (Op.size()) {
    case 1:
      return write<uint8_t>(Op, Lanes);
    case 2:
      return write<uint16_t>(Op, Lanes);
    case 4:
      return write<uint32_t>(Op, Lanes);
    default:
      return write<uint64_t>(Op, Lanes);
    }
  }

  /// Returns a mask of the lanes in which \p Holds is true.
  template <typename Test> GEN_SIM_INLINE uint32_t collect(Test Holds) const {
    uint32_t Mask = 0;
    for (unsigned L = 0, N = Count; L != N; ++L)
      Mask |= uint32_t(Holds(L)) << L;
    return Mask;
  }

  /// Compares lane by lane. The condition is neither None nor OV.
  template <typename Value>
  GEN_SIM_INLINE uint32_t compare(const Value *A, const Value *B) const {
    switch (I.Cond) {
    case Condition::EQ:
      return collect([&](unsigned L) { return A[L] == B[L]; });
    case Condition::NE:
      return collect([&](unsigned L) { return A[L] != B[L]; });
    case Condition::GT:
      return collect([&](unsigned L) { return A[L] > B[L]; });
    case Condition::GE:
      return collect([&](unsigned L) { return A[L] >= B[L]; });
    case Condition::LT:
      return collect([&](unsigned L) { return A[L] < B[L]; });
    case Condition::LE:
      return collect([&](unsigned L) { return A[L] <= B[L]; });
    default:
      return collect(
          [&](unsigned L) { return !(A[L] < B[L] || A[L] >= B[L]); });
    }
  }

  template <typename Value>
  GEN_SIM_INLINE uint32_t compareWithZero(const Value *A) const {
    static const Value Zeros[MaxLanes] = {};
    return compare(A, Zeros);
  }

  /// Replaces the lanes of \p A that are not in \p Keep with those of \p B.
  template <typename Value>
  GEN_SIM_INLINE void select(uint32_t Keep, Value *A, const Value *B) const {
    for (unsigned L = 0, N = Count; L != N; ++L)
      A[L] = Keep >> L & 1 ? A[L] : B[L];
  }

  /// Ends a cmp: all ones or zeros go to the destination, a bit to the flag.
  void writeComparison(uint32_t Holds) const {
    if (!I.Dst.isNull()) {
      int64_t Lanes[MaxLanes];
      for (unsigned L = 0; L != Count; ++L)
        Lanes[L] = -int64_t(Holds >> L & 1);
      writeBits(I.Dst, Lanes);
    }
    T.setFlag(I, Enabled, Holds);
  }

  Thread &T;
  const Instruction &I;
  const uint32_t Enabled;
  const unsigned Count;

private:
  unsigned getOffset(const Operand &Op, unsigned Lane) const {
    if (!Op.isIndirect())
      return Op.Offset + Op.getLaneOffset(Lane);
    return T.IndirectOffsets[&Op == &I.Dst ? 2 : &Op - I.Src][Lane];
  }
};

/// The two halves of the ALU, by the type of the sources. Each can write a
/// destination of the other's kind.
void executeInteger(const Operands &Ops);
void executeFloat(const Operands &Ops);
void writeIntegers(const Operands &Ops, int64_t *Lanes);
void writeIntegersAsFloats(const Operands &Ops, const int64_t *Lanes,
                           bool Unsigned);

} // namespace gensim

#endif // GEN_SIM_OPERANDS_H
