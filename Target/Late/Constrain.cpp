// Before allocation, gives each product a destination that its expansion can
// write, since that has no registers of its own.

#include "Core/Footprint.h"
#include "Late/Passes.h"

using namespace llvm;
using namespace llvm::Gen;

/// How many uniform products in a row may each have a GRF to themselves.
static constexpr unsigned MaxUnsharedProducts = 4;

static bool isReadSoon(Register Reg, const MachineInstr &Def,
                       const MachineRegisterInfo &MRI) {
  return MRI.hasOneUse(Reg) &&
         MRI.use_instr_begin(Reg)->getParent() == Def.getParent();
}

/// The result of mach and macl is a packed run of dwords that starts on a GRF.
/// Any other destination gets its value through a move.
static void alignProduct(MachineInstr &MI, MachineRegisterInfo &MRI,
                         unsigned &NumUnshared) {
  Operand Dst(MI, 0);
  if (!Dst.getReg().isVirtual())
    return;
  Shape S = getShape(Dst.getReg(), MRI);
  bool IsPacked = Dst.Rgn.VStride == 1 && getSize(Dst.Rgn.Ty) == 4 &&
                  Dst.Rgn.Offset % GRFBytes == 0;
  if (IsPacked && (S.PerLane || S.getBytes(1) >= GRFBytes))
    return;
  if (IsPacked && !MI.getOperand(0).isTied() &&
      isReadThroughRegions(Dst.getReg(), MRI) &&
      (isReadSoon(Dst.getReg(), MI, MRI) ||
       NumUnshared++ < MaxUnsharedProducts))
    return MRI.setRegClass(Dst.getReg(), &Uniform512RegClass);

  Register Product = MRI.createVirtualRegister(S.PerLane ? &Lane32RegClass
                                                         : &Uniform512RegClass);
  Control C = getControl(MI);
  Gen::Type Ty = getIntegerType(4, isSignedInteger(Dst.Rgn.Ty));
  Builder B(MI);
  B.build(MI.getOpcode(), Control::lanes(C.ExecSize, C.NoMask),
          {Product, Region::strided(Ty, 1)}, {Operand(MI, 2), Operand(MI, 4)});
  MachineInstr &Move =
      B.build(MOV, C, Dst, {{Product, Region::strided(Ty, C.ExecSize > 1)}},
              getPredicate(MI));
  if (MI.getOperand(0).isTied())
    keepRest(Move, 0, MI.getOperand(MI.findTiedOperandIdx(0)).getReg());
  MI.eraseFromParent();
}

void Gen::constrainOperands(MachineFunction &MF) {
  unsigned NumUnshared = 0;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.getOpcode() == MUL_LO || MI.getOpcode() == MUL_HI)
        alignProduct(MI, MF.getRegInfo(), NumUnshared);
}
