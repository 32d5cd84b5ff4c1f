// What generic passes ask about instructions, and how Gen's passes build them.

#ifndef GEN_CORE_GENINSTRINFO_H
#define GEN_CORE_GENINSTRINFO_H

#include "Base/Message.h"
#include "Base/Operands.h"
#include "Core/GenRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

#define GET_INSTRINFO_HEADER
#include "GenGenInstrInfo.inc"

namespace llvm {
class GenSubtarget;

class GenInstrInfo final : public GenGenInstrInfo {
  const GenRegisterInfo RI;

public:
  explicit GenInstrInfo(const GenSubtarget &STI);

  const GenRegisterInfo &getRegisterInfo() const { return RI; }

  const MIRFormatter *getMIRFormatter() const override;
  InstructionUniformity
  getInstructionUniformity(const MachineInstr &MI) const override;
  ArrayRef<std::pair<unsigned, const char *>>
  getSerializableDirectMachineOperandTargetFlags() const override;
  std::pair<unsigned, unsigned>
  decomposeMachineOperandsTargetFlags(unsigned Flags) const override {
    return {Flags, 0};
  }
};

namespace Gen {

inline Form getForm(const MachineInstr &MI) { return Form(MI.getDesc()); }

inline Control getControl(const MachineInstr &MI) {
  return Control::unpack(MI.getOperand(getForm(MI).control()).getImm());
}
inline void setControl(MachineInstr &MI, Control C) {
  MI.getOperand(getForm(MI).control()).setImm(C.pack());
}
inline Register getPredicate(const MachineInstr &MI) {
  return MI.getOperand(getForm(MI).predicate()).getReg();
}
inline Register getCondFlag(const MachineInstr &MI) {
  return MI.getOperand(getForm(MI).condFlag()).getReg();
}

/// Whether \p MI ends its block, or the thread.
inline bool mustBeLast(const MachineInstr &MI) {
  return MI.isTerminator() || MI.getOpcode() == JOIN ||
         (getForm(MI).isSend() && getControl(MI).EndOfThread);
}

/// A destination or source, with its region.
struct Operand {
  MachineOperand Value = MachineOperand::CreateReg(NULLREG, /*isDef=*/false);
  Region Rgn = Region::strided(Type::UD, 1);

  /// The null register.
  Operand() = default;
  Operand(Register Reg, Region Rgn)
      : Value(MachineOperand::CreateReg(Reg, /*isDef=*/false)), Rgn(Rgn) {}
  /// The destination or source at operand \p Index.
  Operand(const MachineInstr &MI, unsigned Index);

  static Operand null(Type Ty) { return {NULLREG, Region::strided(Ty, 1)}; }
  static Operand immediate(Type Ty, uint64_t Bits);

  bool isReg() const { return Value.isReg(); }
  Register getReg() const { return Value.getReg(); }
};

/// A send whose descriptor is an immediate.
struct Message {
  SFID Unit = SFID::UGM;
  uint32_t Desc = 0;
  /// With a register ExDesc, and for scratch, this is ExDescImm.
  uint32_t ExDesc = 0;
  /// A uniform dword that holds ExDesc; a late pass moves it to a0. Scratch
  /// messages (model SS) have $noreg there, and that pass supplies the surface.
  Register ExDescReg;
  Operand Dst, Address, Data;
  unsigned DataLength = 0;
};

/// Inserts hardware instructions.
class Builder {
protected:
  MachineBasicBlock *MBB;
  MachineBasicBlock::iterator InsertPt;
  DebugLoc Loc;

public:
  Builder(MachineBasicBlock &MBB, MachineBasicBlock::iterator InsertPt,
          DebugLoc Loc = DebugLoc())
      : MBB(&MBB), InsertPt(InsertPt), Loc(std::move(Loc)) {}
  explicit Builder(MachineInstr &Before)
      : Builder(*Before.getParent(), Before, Before.getDebugLoc()) {}

  /// An opcode with no destination ignores \p Dst.
  MachineInstr &build(unsigned Opcode, Control C, const Operand &Dst,
                      ArrayRef<Operand> Sources,
                      Register Predicate = Register(),
                      Register CondFlag = Register());
  MachineInstr &send(Control C, const Message &M,
                     Register Predicate = Register());
};

/// In SSA form, says that what \p MI does not write of its def \p DefIndex
/// comes from \p Old. This is an implicit use that is tied to the def.
void keepRest(MachineInstr &MI, unsigned DefIndex, Register Old);

} // namespace Gen
} // namespace llvm

#endif
