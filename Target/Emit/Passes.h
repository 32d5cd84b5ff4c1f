// The passes of this folder. MachinePasses.def names and orders them.

#ifndef GEN_EMIT_PASSES_H
#define GEN_EMIT_PASSES_H

#include "Core/GenMachinePass.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

namespace llvm::Gen {

struct BlockLayout final
    : MachinePass<BlockLayout, NeedsSSA, MachineLoopInfoWrapperPass> {
  void run(MachineFunction &MF) override;
};

struct LowerBranches final
    : MachinePass<LowerBranches, NeedsPhysicalRegisters> {
  void run(MachineFunction &MF) override;
};

struct NarrowCompares final
    : MachinePass<NarrowCompares,
                  NeedsPhysicalRegisters | KeepsCFG | Optional> {
  void run(MachineFunction &MF) override;
};

struct InsertPrologue final
    : MachinePass<InsertPrologue, NeedsPhysicalRegisters> {
  void run(MachineFunction &MF) override;
};

struct ExpandPseudos final
    : MachinePass<ExpandPseudos, NeedsPhysicalRegisters | KeepsCFG> {
  void run(MachineFunction &MF) override;
};

struct SplitInstructions final
    : MachinePass<SplitInstructions, NeedsPhysicalRegisters | KeepsCFG> {
  void run(MachineFunction &MF) override;
};

struct ApplyWorkarounds final
    : MachinePass<ApplyWorkarounds, NeedsPhysicalRegisters | KeepsCFG> {
  void run(MachineFunction &MF) override;
};

struct SetScoreboard final
    : MachinePass<SetScoreboard, NeedsPhysicalRegisters> {
  void run(MachineFunction &MF) override;
};

struct ReportTiming final : MachinePass<ReportTiming, KeepsCFG> {
  void run(MachineFunction &MF) override;
};

struct ReportResources final : MachinePass<ReportResources, KeepsCFG> {
  void run(MachineFunction &MF) override;
};

} // namespace llvm::Gen

#endif
