// The state of a hardware thread, and the units that execute its instructions.

#ifndef GEN_SIM_THREAD_H
#define GEN_SIM_THREAD_H

#include "Instruction.h"
#include "Numerics.h"
#include "Support.h"

namespace gensim {

/// The bits of cr0.0.
enum ControlBits : uint32_t {
  AlternativeFloatMode = 1 << 0,
  RoundingShift = 4,
  KeepDoubleDenormals = 1 << 6,
  KeepFloatDenormals = 1 << 7,
  KeepHalfDenormals = 1 << 10,
  KeepSystolicDenormals = 1 << 30
};

/// Returns the bit that keeps the denormals of a float type.
constexpr uint32_t getDenormalBit(Type Ty) {
  return Ty == Type::DF   ? KeepDoubleDenormals
         : Ty == Type::HF ? KeepHalfDenormals
                          : KeepFloatDenormals;
}

struct Thread {
  alignas(GRFBytes) uint8_t Registers[NumRows * GRFBytes];
  /// The upper halves of the accumulators' integer dwords.
  int32_t AccHigh[8 * GRFBytes / 4];
  /// The mme registers: a power of two that scales each lane's value.
  int16_t MacroExponents[NoMacroRegister][MaxLanes];
  /// Where each lane of an indirect operand lies: src0, src1, destination.
  uint16_t IndirectOffsets[3][MaxLanes];

  uint32_t PC;
  /// The lanes that the thread started with, and those that execute now.
  uint32_t Dispatched, Active;
  /// The lanes that a goto has sent to wait for the join at their ResumePC.
  uint32_t Waiting;
  alignas(GRFBytes) uint32_t ResumePC[MaxLanes] = {};

  struct Frame {
    uint32_t Active, Called;
  };
  std::vector<Frame> Calls;
  MathUnit Math;

  uint8_t *row(unsigned Row) { return Registers + Row * GRFBytes; }
  const uint8_t *row(unsigned Row) const { return Registers + Row * GRFBytes; }
  uint32_t getDword(unsigned Row, unsigned Index) const {
    return readAs<uint32_t>(row(Row) + Index * 4);
  }
  void setDword(unsigned Row, unsigned Index, uint32_t Value) {
    writeAs(row(Row) + Index * 4, Value);
  }
  uint32_t getControl() const { return getDword(ControlRow, 0); }
  bool hasSoftwareException() const {
    return getDword(ControlRow, 1) >> 29 & 1;
  }

  // In the masks below, bit 0 is the instruction's first lane.

  uint32_t getPredicate(const Instruction &I) const {
    uint32_t All = maskOfLanes(I.ExecSize);
    if (GEN_SIM_USUALLY(I.Pred == Predicate::None))
      return All;
    uint32_t Bits = readAs<uint32_t>(row(FlagRow) + I.getFlagBit() / 8) & All;
    if (I.Pred != Predicate::Normal)
      Bits = (I.Pred == Predicate::Any ? Bits != 0 : Bits == All) ? All : 0;
    return I.InvertPredicate ? Bits ^ All : Bits;
  }

  /// Returns the lanes that execute \p I. The predicate of sel only chooses.
  uint32_t getEnabled(const Instruction &I) const {
    uint32_t Lanes = I.NoMask ? ~0u : Active >> I.ChannelOffset;
    return Lanes &
           (I.Op == Opcode::Sel ? maskOfLanes(I.ExecSize) : getPredicate(I));
  }

  void setFlag(const Instruction &I, uint32_t Lanes, uint32_t Bits) {
    uint8_t *At = row(FlagRow) + I.getFlagBit() / 8;
    writeAs(At, (readAs<uint32_t>(At) & ~Lanes) | (Bits & Lanes));
  }
};

/// Sets IndirectOffsets, and adds what the enabled lanes reach to \p Touched.
void resolveIndirect(Thread &T, const Instruction &I, uint32_t Lanes,
                     unsigned GRFCount, Footprint &Touched);

/// The general forms.
void executeALU(Thread &T, const Instruction &I, uint32_t Lanes);
void executeDpas(Thread &T, const Instruction &I, uint32_t Lanes);

/// Executes an ALU instruction or a dpas, in its quick form where it has one.
inline void executeArithmetic(Thread &T, const Instruction &I, uint32_t Lanes) {
  if (GEN_SIM_USUALLY(I.Quick.Execute))
    Lanes = I.Quick.Execute(T, I, Lanes);
  if (GEN_SIM_USUALLY(!Lanes))
    return;
  if (I.Form == Format::ALU)
    executeALU(T, I, Lanes);
  else if (I.Form == Format::Dpas)
    executeDpas(T, I, Lanes);
}

/// Sets the PC. \p CodeAddress is the address of the instruction at PC 0.
void executeBranch(Thread &T, const Instruction &I, uint32_t CodeAddress);

} // namespace gensim

#endif // GEN_SIM_THREAD_H
