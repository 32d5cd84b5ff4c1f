// Narrows the compares that are wider than their branch needs, which shows only
// once the branches are fixed.

#include "Core/Footprint.h"
#include "Emit/Passes.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::Gen;

/// A jmpi reads one bit of its flag.
static void narrowCompares(MachineBasicBlock &MBB) {
  if (MBB.empty() || MBB.back().getOpcode() != JMPI)
    return;
  Register Flag = getPredicate(MBB.back());
  if (!Flag || getControl(MBB.back()).Predicate != PredicateMode::PerLane)
    return;
  Footprint Bits = getFootprint(MBB.back());
  for (MachineInstr &MI : drop_begin(reverse(MBB))) {
    if (!overlap(getFootprint(MI), Bits) && getPredicate(MI) != Flag)
      continue;
    Control C = getControl(MI);
    if (getCondFlag(MI) != Flag || !C.NoMask || C.ChannelOffset ||
        C.Predicate != PredicateMode::PerLane ||
        MI.getOperand(0).getReg() != NULLREG ||
        !all_of(drop_begin(getRegionOperands(MI)),
                [&](unsigned I) { return getRegion(MI, I).isScalar(); }))
      return;
    C.ExecSize = 1;
    setControl(MI, C);
    if (!getPredicate(MI))
      return;
  }
}

void NarrowCompares::run(MachineFunction &MF) {
  if (MF.getTarget().getOptLevel() != CodeGenOptLevel::None)
    for_each(MF, narrowCompares);
}
