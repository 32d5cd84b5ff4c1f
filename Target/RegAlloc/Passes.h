// The passes of this folder. MachinePasses.def names and orders them.

#ifndef GEN_REGALLOC_PASSES_H
#define GEN_REGALLOC_PASSES_H

#include "Core/GenMachinePass.h"
#include "Core/PhysicalCFG.h"

namespace llvm::Gen {

struct PreparePhis final
    : MachinePass<PreparePhis, NeedsSSA | KeepsCFG | Optional> {
  void run(MachineFunction &MF) override;
};

struct AllocateFlags final : MachinePass<AllocateFlags, NeedsSSA | KeepsCFG> {
  void run(MachineFunction &MF) override;
};

struct AllocateRegisters final
    : MachinePass<AllocateRegisters, NeedsSSA | KeepsCFG, PhysicalCFGAnalysis> {
  void run(MachineFunction &MF) override;
};

} // namespace llvm::Gen

#endif
