// Reports what the scheduling model says of each instruction, for
// -Rpass-analysis=gen-timing.

#include "Base/Remarks.h"
#include "Core/GenSubtarget.h"
#include "Core/Timing.h"
#include "Emit/Passes.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;

static constexpr const char *PassName = "gen-timing";

void Gen::ReportTiming::run(MachineFunction &MF) {
  const Function &F = MF.getFunction();
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(F, PassName))
    return;

  static constexpr const char *UnitNames[NumUnits] = {
      "", "float", "int", "load/store", "long", "math", "systolic"};
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB) {
      Timing Time = getTiming(MI);
      if (Time.Occupies == Unit::None)
        continue;
      using ore::NV;
      Remark<OptimizationRemarkAnalysis> Report(PassName, "Timing", &F);
      Report << "block " << NV("Block", MBB.getNumber()) << ", "
             << NV("Opcode", TII.getName(MI.getOpcode())) << ": "
             << NV("Unit", UnitNames[unsigned(Time.Occupies)]) << " busy "
             << NV("Busy", Time.Busy) << ", latency "
             << NV("Latency", Time.Result);
      F.getContext().diagnose(Report);
    }
}
