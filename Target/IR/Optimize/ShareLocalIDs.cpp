// gen-share-local-ids: makes a local ID uniform where the required group size
// keeps each thread within one row or one plane of its group.

#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "IR/Optimize/ChooseWidth.h"
#include "IR/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

PreservedAnalyses ShareLocalIDsPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  if (!hasUniformGroups(F) || !getRequiredGroupSize(F) || mayGetTiles(F))
    return PreservedAnalyses::all();
  uint64_t Width = getForcedSIMDWidth(F).value_or(32);
  uint64_t Row = getRequiredGroupSize(F, 0);
  uint64_t Plane = Row * getRequiredGroupSize(F, 1);
  bool IsShared[] = {false, Row % Width == 0, Plane % Width == 0};

  SmallVector<CallInst *> Reads;
  for (Instruction &I : instructions(F))
    if (getIntrinsicOpcode(&I) == G_GEN_LOCAL_ID &&
        IsShared[cast<ConstantInt>(I.getOperand(0))->getZExtValue()])
      Reads.push_back(cast<CallInst>(&I));

  // At the start, lane 0 is enabled.
  for (CallInst *Read : Reads) {
    Read->moveBefore(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    IRBuilder<> B(Read->getNextNode());
    CallInst *Shared = createIntrinsic(B, G_GEN_BROADCAST, Read->getType(),
                                       {Read, B.getInt32(0)});
    if (std::optional<ConstantRange> Range = Read->getRange())
      Shared->addRangeRetAttr(*Range);
    Read->replaceUsesWithIf(Shared,
                            [&](Use &U) { return U.getUser() != Shared; });
  }
  return Reads.empty() ? PreservedAnalyses::all()
                       : PreservedAnalyses::allInSet<CFGAnalyses>();
}
