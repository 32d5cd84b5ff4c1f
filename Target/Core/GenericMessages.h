// Named access to the operands of the G_GEN_* memory instructions.

#ifndef GEN_CORE_GENERICMESSAGES_H
#define GEN_CORE_GENERICMESSAGES_H

#include "Base/Intrinsics.h"
#include "Base/Message.h"
#include "llvm/CodeGen/MachineInstr.h"

namespace llvm::Gen {

/// A view of an instruction whose inputs are numbered from 0.
class GInputs {
protected:
  MachineInstr &MI;

public:
  explicit GInputs(const MachineInstr &MI)
      : MI(const_cast<MachineInstr &>(MI)) {}
  MachineOperand &input(unsigned N) const {
    return MI.getOperand(MI.getNumExplicitDefs() + N);
  }
};

/// An instruction for which hasAddressOperands holds.
struct GMessage : GInputs {
  using GInputs::GInputs;

  MachineOperand &address() const { return input(0); }
  Register getSlot() const { return input(1).getReg(); }
  Memory getMemory() const { return Memory(input(2).getImm()); }
  MachineOperand &offset() const { return input(3); }
  unsigned getFlags() const { return input(4).getImm(); }
  /// The operands that follow the address.
  MachineOperand &extra(unsigned N) const { return input(5 + N); }

  AddressModel getModel() const {
    return getMemory() == Memory::Scratch   ? AddressModel::SS
           : getMemory() == Memory::Surface ? AddressModel::BTI
                                            : AddressModel::Flat;
  }
};

inline bool isBlockMessage(unsigned Opcode) {
  return Opcode == G_GEN_BLOCK2D_LOAD || Opcode == G_GEN_BLOCK2D_PREFETCH ||
         Opcode == G_GEN_BLOCK2D_STORE;
}

/// An instruction for which isBlockMessage holds. Axis 0 is X and 1 is Y.
struct GBlockMessage : GInputs {
  using GInputs::GInputs;

  /// The base, width, height and pitch.
  static constexpr unsigned NumSurfaceInputs = 4;

  MachineOperand &coordinate(unsigned Axis) const { return input(4 + Axis); }
  BlockShape getShape() const { return BlockShape::unpack(input(6).getImm()); }
  Register getData() const { return input(7).getReg(); }
  MachineOperand &offset(unsigned Axis) const {
    return MI.getOperand(MI.getNumExplicitOperands() - 3 + Axis);
  }
  MachineOperand &payload() const {
    return MI.getOperand(MI.getNumExplicitOperands() - 1);
  }
};

} // namespace llvm::Gen

#endif
