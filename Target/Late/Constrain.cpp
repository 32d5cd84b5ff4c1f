// Before allocation, arranges what expansion and splitting will rely on, since
// they have no registers of their own.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Late/Passes.h"

using namespace llvm;
using namespace llvm::Gen;

/// How many uniform products in a row may each have a GRF to themselves.
static constexpr unsigned MaxUnsharedProducts = 4;

static bool isReadThroughRegions(Register Reg, const MachineRegisterInfo &MRI) {
  return all_of(MRI.use_operands(Reg), [](const MachineOperand &Use) {
    return getForm(*Use.getParent()).hasRegions() && !Use.isTied();
  });
}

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

/// Whether a lane of \p MI reads another lane's part of a per-lane value. Such
/// a source cannot share registers with the destination, which is written in
/// several passes.
static bool readsAcrossLanes(const MachineInstr &MI,
                             const MachineRegisterInfo &MRI) {
  unsigned Lanes = getControl(MI).ExecSize;
  if (Lanes == 1 || getForm(MI).isSend() || MI.getOpcode() == DPAS ||
      getSpan(getRegion(MI, 0), 0, Lanes) == 1)
    return false;
  return any_of(drop_begin(getRegionOperands(MI)), [&](unsigned Index) {
    Operand Source(MI, Index);
    return Source.isReg() && Source.getReg().isVirtual() &&
           !isFlag(Source.getReg(), MRI) &&
           getShape(Source.getReg(), MRI).PerLane &&
           (Source.Rgn.isScalar() || Source.Rgn.Width > 1);
  });
}

void Gen::constrainOperands(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  bool IsXeHPC = getDevice(MF).isXeHPC();
  unsigned NumUnshared = 0;
  for (MachineBasicBlock &MBB : MF) {
    // Debug information stops at line tables.
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.isDebugInstr())
        MI.eraseFromParent();
  }
  for (MachineBasicBlock &MBB : MF) {
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.getOpcode() == MUL_LO || MI.getOpcode() == MUL_HI)
        alignProduct(MI, MRI, NumUnshared);

    for (MachineInstr &MI : MBB) {
      if (!getForm(MI).hasDst())
        continue;
      MachineOperand &Dst = MI.getOperand(0);
      if (Dst.getReg().isVirtual() && !Dst.isTied() &&
          (readsAcrossLanes(MI, MRI) || (IsXeHPC && getForm(MI).isSend())))
        Dst.setIsEarlyClobber();
    }
  }
}
