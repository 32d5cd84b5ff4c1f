// The passes of this folder. MachinePasses.def names and orders them.

#ifndef GEN_SCHED_PASSES_H
#define GEN_SCHED_PASSES_H

#include "Core/GenMachinePass.h"
#include "Core/PhysicalCFG.h"

namespace llvm::Gen {

struct PreSchedule final
    : MachinePass<PreSchedule, NeedsSSA | KeepsCFG | Optional,
                  PhysicalCFGAnalysis> {
  void run(MachineFunction &MF) override;
};

struct UseAccumulators final
    : MachinePass<UseAccumulators, NeedsSSA | KeepsCFG | Optional> {
  void run(MachineFunction &MF) override;
};

struct PostSchedule final
    : MachinePass<PostSchedule, NeedsPhysicalRegisters | KeepsCFG | Optional> {
  void run(MachineFunction &MF) override;
};

} // namespace llvm::Gen

#endif
