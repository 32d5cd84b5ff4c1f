// The passes of this folder. MachinePasses.def names and orders them.

#ifndef GEN_GISEL_PASSES_H
#define GEN_GISEL_PASSES_H

#include "Core/GenMachinePass.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachineUniformityAnalysis.h"

namespace llvm::Gen {

struct PreLegalizerCombiner final
    : MachinePass<PreLegalizerCombiner, NeedsSSA | KeepsCFG> {
  void run(MachineFunction &MF) override;
};

struct SharePayloads final : MachinePass<SharePayloads, NeedsSSA | KeepsCFG,
                                         MachineLoopInfoWrapperPass> {
  void run(MachineFunction &MF) override;
};

struct PostLegalizerCombiner final
    : MachinePass<PostLegalizerCombiner, NeedsSSA | KeepsCFG> {
  void run(MachineFunction &MF) override;
};

struct AssignShapes final : MachinePass<AssignShapes, NeedsSSA | KeepsCFG,
                                        MachineUniformityAnalysisPass> {
  void run(MachineFunction &MF) override;
};

struct FoldMoves final
    : MachinePass<FoldMoves, NeedsSSA | KeepsCFG | Optional> {
  void run(MachineFunction &MF) override;
};

struct IfConvert final : MachinePass<IfConvert, NeedsSSA | Optional> {
  void run(MachineFunction &MF) override;
};

struct Peephole final : MachinePass<Peephole, NeedsSSA | KeepsCFG | Optional> {
  void run(MachineFunction &MF) override;
};

struct Constrain final : MachinePass<Constrain, NeedsSSA | KeepsCFG> {
  void run(MachineFunction &MF) override;
};

} // namespace llvm::Gen

#endif
