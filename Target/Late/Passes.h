// The passes of this folder. MachinePasses.def describes and orders them.

#ifndef GEN_LATE_PASSES_H
#define GEN_LATE_PASSES_H

namespace llvm {
class MachineFunction;

namespace Gen {
void layOutBlocks(MachineFunction &MF);
void convertBranches(MachineFunction &MF);
void runPeepholes(MachineFunction &MF);
void constrainOperands(MachineFunction &MF);
void scheduleBeforeAllocation(MachineFunction &MF);
void lowerBranches(MachineFunction &MF);
void tidyAllocatedCode(MachineFunction &MF);
void insertPrologue(MachineFunction &MF);
void expandPseudos(MachineFunction &MF);
void splitInstructions(MachineFunction &MF);
void scheduleAfterAllocation(MachineFunction &MF);
void applyWorkarounds(MachineFunction &MF);
void setScoreboard(MachineFunction &MF);
void reportResources(MachineFunction &MF);
} // namespace Gen
} // namespace llvm

#endif
