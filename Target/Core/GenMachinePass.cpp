// What Gen's machine passes have in common.

#include "Core/GenMachinePass.h"
#include "Base/Diagnostics.h"

using namespace llvm;
using namespace llvm::Gen;

void MachinePassBase::getAnalysisUsage(AnalysisUsage &AU) const {
  if (Traits & KeepsCFG)
    AU.setPreservesCFG();
  MachineFunctionPass::getAnalysisUsage(AU);
}

MachineFunctionProperties MachinePassBase::getRequiredProperties() const {
  MachineFunctionProperties Required;
  if (Traits & NeedsSSA)
    Required.setIsSSA();
  if (Traits & NeedsPhysicalRegisters)
    Required.setNoVRegs();
  return Required;
}

bool MachinePassBase::runOnMachineFunction(MachineFunction &MF) {
  MachineFunctionProperties &Properties = MF.getProperties();
  const Function &F = MF.getFunction();
  if (Properties.hasFailedISel() && !hasErrors(F))
    reportError(F, "an operation cannot be selected; "
                   "-pass-remarks-missed=gisel names it");
  if (!hasErrors(F) && !(Traits & Optional && skipFunction(F)))
    run(MF);
  if (!hasErrors(F))
    return true;

  // What is left must suit every later pass and analysis.
  MF.reset();
  MF.initTargetMachineFunctionInfo(MF.getSubtarget());
  MF.push_back(MF.CreateMachineBasicBlock());
  Properties.setNoVRegs().setLegalized().setRegBankSelected().setSelected();
  return true;
}
