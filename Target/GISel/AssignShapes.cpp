// gen-assign-shapes: gives each value a uniform or a per-lane register class.
// It takes the place of RegBankSelect.
//
// Afterwards an instruction with a uniform result reads only uniform values,
// unless it is one that works across lanes, and a phi's operands have its
// class.

#include "Base/Diagnostics.h"
#include "Core/GenSubtarget.h"
#include "GISel/Passes.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

static const TargetRegisterClass *getClass(LLT Ty, bool PerLane) {
  unsigned Bytes = divideCeil(Ty.getScalarSizeInBits(), 8);
  if (!Ty.isVector())
    return getRegClass({PerLane, std::max(Bytes, 4u), 1});
  return getRegClass({PerLane, Bytes, Ty.getNumElements()});
}

static Register buildCopy(MachineIRBuilder &B, Register Source,
                          const TargetRegisterClass *RC) {
  MachineRegisterInfo &MRI = *B.getMRI();
  Register Copy = MRI.cloneVirtualRegister(Source);
  MRI.setRegClass(Copy, RC);
  B.buildCopy(Copy, Source);
  return Copy;
}

/// A uniform register goes on changing after a lane has left its loop, so the
/// lane keeps a copy.
static void copyLoopResults(MachineIRBuilder &B,
                            const MachineUniformityInfo &UI) {
  MachineRegisterInfo &MRI = *B.getMRI();
  DenseMap<Register, Register> Copies;
  for (auto [Reg, User, Cycle] : UI.getTemporalDivergenceList()) {
    MachineInstr &Def = *MRI.getVRegDef(Reg);
    if (UI.isDivergent(Reg) || User->isDebugInstr() ||
        is_contained({G_CONSTANT, G_FCONSTANT, G_IMPLICIT_DEF},
                     Def.getOpcode()))
      continue;
    Register &Copy = Copies[Reg];
    if (!Copy) {
      MachineBasicBlock &MBB = *Def.getParent();
      B.setInsertPt(MBB, MBB.SkipPHIsAndLabels(std::next(Def.getIterator())));
      B.setDebugLoc(Def.getDebugLoc());
      Copy = buildCopy(B, Reg, getClass(MRI.getType(Reg), /*PerLane=*/true));
    }
    for (MachineOperand &MO : User->all_uses())
      if (MO.getReg() == Reg)
        MO.setReg(Copy);
  }
}

static void copyPhiOperands(MachineIRBuilder &B, MachineInstr &Phi) {
  MachineRegisterInfo &MRI = *B.getMRI();
  const TargetRegisterClass *RC = MRI.getRegClass(Phi.getOperand(0).getReg());
  for (unsigned I = 1; I < Phi.getNumOperands(); I += 2) {
    Register In = Phi.getOperand(I).getReg();
    // A constant is best made where it is needed.
    if (MRI.getRegClass(In) == RC &&
        !is_contained({G_CONSTANT, G_FCONSTANT, G_IMPLICIT_DEF},
                      MRI.getVRegDef(In)->getOpcode()))
      continue;
    MachineBasicBlock &From = *Phi.getOperand(I + 1).getMBB();
    B.setInsertPt(From, From.getFirstTerminator());
    B.setDebugLoc(DebugLoc());
    Phi.getOperand(I).setReg(buildCopy(B, In, RC));
  }
}

/// Blocks move later, so none may fall through.
static void addBranch(MachineIRBuilder &B, MachineBasicBlock &MBB) {
  if (MBB.succ_empty() || (!MBB.empty() && MBB.back().isBarrier()))
    return;
  B.setInsertPt(MBB, MBB.end());
  B.buildBr(*MBB.getNextNode());
}

void AssignShapes::run(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  const MachineUniformityInfo &UI =
      getAnalysis<MachineUniformityAnalysisPass>().getUniformityInfo();

  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      for (MachineOperand &Def : MI.all_defs()) {
        LLT Ty = MRI.getType(Def.getReg());
        const TargetRegisterClass *RC =
            getClass(Ty, UI.isDivergent(Def.getReg()));
        if (!RC)
          reportError(MF.getFunction(), "a message is too large",
                      MI.getDebugLoc());
        MRI.setRegClass(Def.getReg(), RC ? RC : &AnyRegRegClass);
      }

  MachineIRBuilder B(MF);
  copyLoopResults(B, UI);
  // Debug values would keep registers alive, and -g must not change the code.
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.isDebugInstr())
        MI.eraseFromParent();

  for (MachineBasicBlock &MBB : MF) {
    addBranch(B, MBB);
    // In a loop of one block, a copy can land right after the phis.
    for (MachineInstr *Phi : to_vector(make_pointer_range(MBB.phis())))
      copyPhiOperands(B, *Phi);
  }
  MF.getProperties().setRegBankSelected();
}
