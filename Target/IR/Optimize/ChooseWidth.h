// What earlier passes need to know about the choice of a kernel's SIMD width.

#ifndef GEN_IR_OPTIMIZE_CHOOSEWIDTH_H
#define GEN_IR_OPTIMIZE_CHOOSEWIDTH_H

#include "Base/Device.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Function.h"

namespace llvm::Gen {

/// The width that the kernel or the options force, if any.
std::optional<unsigned> getForcedSIMDWidth(Function &F);

/// The bytes that \p I holds for each lane.
unsigned getLaneBytes(const Instruction &I, const UniformityInfo &UI);

/// Whether \p F is unlikely to fit at the least width that it may have.
bool isShortOfRegisters(Function &F, FunctionAnalysisManager &FAM);

/// Half of the scratch space is left for spills.
inline bool fitsInScratch(uint64_t LaneBytes, unsigned Width) {
  return LaneBytes * Width <= MaxScratchBytes / 2;
}

/// Whether the driver may lay out the local IDs in tiles, and not row by row.
bool mayGetTiles(const Function &F);

} // namespace llvm::Gen

#endif
