// Where an instruction keeps each operand, in a MachineInstr or an MCInst.

#ifndef GEN_BASE_OPERANDS_H
#define GEN_BASE_OPERANDS_H

#include "Base/Control.h"
#include "Base/Region.h"
#include "llvm/MC/MCInstrDesc.h"

namespace llvm::Gen {

/// The properties and operand indices of a RegionInstruction, which
/// GenInstrFormats.td explains. The region of the destination or of a source is
/// at the next index.
class Form {
  uint64_t Flags;
  unsigned NumOperands;

  unsigned get(FormShift Field, unsigned Bits = 1) const {
    return Flags >> Field & ((1 << Bits) - 1);
  }

public:
  explicit Form(const MCInstrDesc &Desc)
      : Flags(Desc.TSFlags), NumOperands(Desc.getNumOperands()) {}

  /// False for COPY, PHI and the like, of which nothing else here is true.
  bool hasRegions() const { return get(FormShift::HasRegions); }
  bool hasDst() const { return get(FormShift::HasDst); }
  unsigned getNumSources() const { return get(FormShift::NumSources, 2); }
  bool isSend() const { return get(FormShift::IsSend); }
  ExecutionUnit getUnit() const {
    return ExecutionUnit(get(FormShift::Unit, 2));
  }
  bool takes(Type Ty) const {
    return get(FormShift::Types, 4) & getTypeClass(Ty);
  }
  bool testsResultOf(Type Ty) const {
    return get(FormShift::TestedTypes, 4) & getTypeClass(Ty);
  }
  SourceModifiers getModifiers() const {
    return SourceModifiers(get(FormShift::Modifiers, 2));
  }
  bool saturates() const { return get(FormShift::Saturates); }
  bool writesAnyRegion() const { return get(FormShift::WritesAnyRegion); }
  bool usesAccumulator() const { return get(FormShift::UsesAccumulator); }
  bool takesAccumulators() const { return get(FormShift::TakesAccumulators); }

  unsigned source(unsigned N) const { return 2 * (hasDst() + N); }
  unsigned control() const { return NumOperands - 4; }
  unsigned predicate() const { return NumOperands - 3; }
  unsigned condFlag() const { return NumOperands - 2; }
  unsigned swsb() const { return NumOperands - 1; }
};

namespace SendOperand {
enum : unsigned {
  Dst = 0,
  Address = 2,
  Data = 4,
  ExDesc = 6,
  ExDescSub,
  ExDescImm,
  Desc,
  DataLength
};
} // namespace SendOperand

/// The region of the destination or source at operand \p Index.
template <class InstT> Region getRegion(const InstT &I, unsigned Index) {
  return Region::unpack(I.getOperand(Index + 1).getImm());
}
template <class InstT> void setRegion(InstT &I, unsigned Index, Region R) {
  I.getOperand(Index + 1).setImm(R.pack());
}

/// Target flags of a symbol operand: which half of its address is meant.
enum SymbolPart : unsigned { AddressLow = 1, AddressHigh };

} // namespace llvm::Gen

#endif
