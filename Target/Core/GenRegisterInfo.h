// Registers, and the shapes of virtual ones.

#ifndef GEN_CORE_GENREGISTERINFO_H
#define GEN_CORE_GENREGISTERINFO_H

#include "Base/Opcodes.h"
#include "Base/Shape.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

#define GET_REGINFO_HEADER
#include "GenGenRegisterInfo.inc"

namespace llvm {

class GenRegisterInfo final : public GenGenRegisterInfo {
public:
  GenRegisterInfo() : GenGenRegisterInfo(Gen::IP) {}

  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override;
  BitVector getReservedRegs(const MachineFunction &) const override;
  bool eliminateFrameIndex(MachineBasicBlock::iterator, int, unsigned,
                           RegScavenger *) const override;
  Register getFrameRegister(const MachineFunction &) const override {
    return Register();
  }
};

namespace Gen {

inline MCRegister getGRF(unsigned Number) { return R0 + Number; }
inline bool isGRF(Register Reg) { return Reg >= R0 && Reg <= R255; }
inline unsigned getGRFNumber(Register Reg) { return Reg - R0; }

inline bool isFlag(Register Reg, const MachineRegisterInfo &MRI) {
  return Reg.isVirtual() ? MRI.getRegClassOrNull(Reg) == &FlagRegClass
                         : FlagRegClass.contains(Reg);
}

/// The shape of a virtual register that is not a flag.
Shape getShape(Register Reg, const MachineRegisterInfo &MRI);

/// The smallest class that holds \p S, or null.
const TargetRegisterClass *getRegClass(Shape S);

} // namespace Gen
} // namespace llvm

#endif
