// Reports what each kernel uses, for -Rpass-analysis=gen-resources.

#include "Base/Remarks.h"
#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Emit/Passes.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

static constexpr const char *PassName = "gen-resources";

void Gen::ReportResources::run(MachineFunction &MF) {
  const Function &F = MF.getFunction();
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(F, PassName))
    return;

  BitVector Used(FirstAccUnit);
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      for (const RegisterAccess &Access : getFootprint(MI))
        if (Access.isGRF())
          Used.set(Access.Unit);

  const GenMachineFunctionInfo &Info = getInfo(MF);
  using ore::NV;
  Remark<OptimizationRemarkAnalysis> Report(PassName, "Resources", &F);
  Report << NV("Kernel", demangle(F.getName())) << ": SIMD"
         << NV("Width", Info.SIMDWidth) << ", "
         << NV("UsedGRFs", unsigned(Used.count())) << " of "
         << NV("GRFs", Info.GRFCount) << " registers, "
         << NV("SpillBytes", Info.SpillBytes) << " bytes of spills, "
         << NV("PrivateBytes",
               Info.PrivateBytes +
                   Info.SIMDWidth * F.getFnAttributeAsParsedInteger(
                                        LaneGlobalPrivateBytesAttr))
         << " bytes of private memory, "
         << NV("LocalBytes", F.getFnAttributeAsParsedInteger(LocalBytesAttr))
         << " bytes of local memory, "
         << NV("Instructions", MF.getInstructionCount()) << " instructions";
  F.getContext().diagnose(Report);
}
