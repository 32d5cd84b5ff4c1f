// Moves sixteen lanes of an operand between the registers and a Vector.

#ifndef GEN_SIM_QUICKOPERANDS_H
#define GEN_SIM_QUICKOPERANDS_H

#include "Thread.h"
#include "Vectors.h"

namespace gensim {

/// Sixteen lanes of an instruction in execution, each as wide as an Int. It
/// reads, and writes back, bytes between and after the operand's own. If
/// IsPacked, each operand is plain, and is a scalar or has no gaps.
template <typename Int, bool IsPacked> struct QuickOperands {
  using UInt = std::make_unsigned_t<Int>;
  using Ints = Vector<Int>;
  using UInts = Vector<UInt>;

  Thread &T;
  const Instruction &I;
  const unsigned First;
  /// Bit 0 is the lane First.
  const uint32_t Enabled;
  const QuickForm &Quick = I.Quick;

  /// The bits above those of the operand's type are arbitrary.
  GEN_SIM_INLINE UInts readBits(const QuickOperand &Op) const {
    const uint8_t *At = T.Registers + Op.Offset;
    if (GEN_SIM_USUALLY(Op.Pitch == sizeof(Int)))
      return loadVector<UInt>(At + First * sizeof(Int));
    if (IsPacked || Op.Pitch == 0)
      return broadcast<UInt>(Op.IsConstant ? Quick.Constants[&Op - Quick.Src]
                             : sizeof(Int) == 8 && Op.Size == 8
                                 ? readAs<UInt>(At)
                                 : readAs<uint32_t>(At));
    At += First * Op.Pitch;
    if (Op.Pitch == 2)
      return convert<UInt>(loadVector<uint16_t>(At));
    if (Op.Pitch == 1)
      return convert<UInt>(loadVector<uint8_t>(At));
    return convert<UInt>(loadVector<OtherUInt>(At));
  }

  /// Writes the low bits of each enabled lane.
  GEN_SIM_INLINE void writeBits(const QuickOperand &Op, UInts X) const {
    uint8_t *At = T.Registers + Op.Offset;
    if (GEN_SIM_USUALLY(Op.Pitch == sizeof(Int)))
      write<UInt>(At, IsPacked ? sizeof(Int) : Op.Size, X);
    else if (IsPacked || Op.Pitch == 0)
      writeSized(At, IsPacked ? sizeof(Int) : Op.Size, X[0]);
    else if (Op.Pitch == 2)
      write<uint16_t>(At, Op.Size, X);
    else if (Op.Pitch == 1)
      write<uint8_t>(At, Op.Size, X);
    else
      write<OtherUInt>(At, Op.Size, X);
  }

  /// Returns a mask. The condition is one of EQ to LE.
  template <typename V> GEN_SIM_INLINE Ints compare(V A, V B) const {
    switch (I.Cond) {
    case Condition::EQ:
      return Ints(A == B);
    case Condition::NE:
      return Ints(A != B);
    case Condition::GT:
      return Ints(A > B);
    case Condition::GE:
      return Ints(A >= B);
    case Condition::LT:
      return Ints(A < B);
    default:
      return Ints(A <= B);
    }
  }

  GEN_SIM_INLINE Ints getPredicate() const {
    return toMask<Int>(T.getPredicate(I) >> First);
  }

  GEN_SIM_INLINE void setFlag(Ints Holds) const {
    T.setFlag(I, Enabled << First, toBits(Holds) << First);
  }

  bool hasDestination() const { return Quick.Dst.Offset < NullRow * GRFBytes; }

  /// Whether cr0 has the only modes that the quick forms know.
  bool hasUsualModes() const {
    return !(T.getControl() & (AlternativeFloatMode | 3 << RoundingShift));
  }

private:
  using OtherUInt = std::conditional_t<sizeof(Int) == 4, uint64_t, uint32_t>;

  template <typename Place>
  GEN_SIM_INLINE void write(uint8_t *At, unsigned Size, UInts X) const {
    At += First * sizeof(Place);
    Vector<Place> New = convert<Place>(X);
    if (Size != sizeof(Place) || GEN_SIM_RARELY(Enabled != AllVectorLanes)) {
      Vector<Place> Mask =
          toMask<Place>(Enabled) & Place(zeroExtend(~uint64_t(0), 8 * Size));
      New = (New & Mask) | (loadVector<Place>(At) & ~Mask);
    }
    storeVector(At, New);
  }
};

/// Has a \p Form execute each sixteen lanes, until one declines. Returns the
/// lanes that are left.
template <typename Form>
GEN_SIM_HELPER uint32_t executeInVectors(Thread &T, const Instruction &I,
                                         uint32_t Lanes) {
#pragma unroll
  for (unsigned First = 0; First != MaxLanes; First += VectorLanes) {
    uint32_t Enabled = Lanes >> First & AllVectorLanes;
    if (Enabled && !Form{{T, I, First, Enabled}}.execute())
      return Lanes >> First << First;
  }
  return 0;
}

} // namespace gensim

#endif // GEN_SIM_QUICKOPERANDS_H
