// Registers, and the shapes of virtual ones.

#include "Core/GenRegisterInfo.h"
#include "Core/GenSubtarget.h"

#define GET_REGINFO_TARGET_DESC
#include "GenGenRegisterInfo.inc"

using namespace llvm;

static_assert(Gen::R255 - Gen::R0 == 255, "GRFs must be numbered in order");

const MCPhysReg *
GenRegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
  static const MCPhysReg None[] = {0};
  return None;
}

// An operand can reach past the register that it names, so LLVM's liveness of
// physical registers would be wrong. Reserving them all turns it off.
BitVector GenRegisterInfo::getReservedRegs(const MachineFunction &) const {
  return BitVector(getNumRegs(), true);
}

bool GenRegisterInfo::eliminateFrameIndex(MachineBasicBlock::iterator, int,
                                          unsigned, RegScavenger *) const {
  llvm_unreachable("private memory is laid out in IR");
}

// The size of a class, in bits for one lane, by its ID.
static unsigned getClassBits(const TargetRegisterClass &RC) {
  return RC.MC->getSizeInBits();
}

static Gen::Shape getClassShape(const TargetRegisterClass &RC) {
  unsigned ElementBytes = 1 << (RC.TSFlags >> 1 & 3);
  return {bool(RC.TSFlags & 1), ElementBytes,
          getClassBits(RC) / 8 / ElementBytes};
}

Gen::Shape Gen::getShape(Register Reg, const MachineRegisterInfo &MRI) {
  assert(Reg.isVirtual() && "a physical register has no shape");
  return getClassShape(*MRI.getRegClass(Reg));
}

const TargetRegisterClass *Gen::getRegClass(Shape S) {
  static const GenRegisterInfo TRI;
  // TableGen orders the classes by size.
  for (const TargetRegisterClass *RC : TRI.regclasses()) {
    if (RC == &AnyRegRegClass || RC == &FlagRegClass)
      continue;
    Shape Offered = getClassShape(*RC);
    if (Offered.PerLane == S.PerLane &&
        (!S.PerLane || Offered.ElementBytes == S.ElementBytes) &&
        Offered.getBytes(1) >= S.getBytes(1))
      return RC;
  }
  return nullptr;
}
