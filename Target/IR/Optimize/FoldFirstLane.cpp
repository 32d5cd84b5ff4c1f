// gen-fold-first-lane: removes llvm.gen.read.first of values that all lanes
// share, so that the optimiser sees where a block's address comes from.
//
//   inttoptr(read.first(ptrtoint uniform))  ->  uniform

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "gen-fold-first-lane"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

STATISTIC(NumFolded, "Number of reads of a uniform value removed");

static void fold(Instruction &Read) {
  Value *Shared = Read.getOperand(0), *Pointer;
  Instruction *Result = &Read;
  if (match(Shared, m_PtrToInt(m_Value(Pointer))) && Read.hasOneUse() &&
      isa<IntToPtrInst>(Read.user_back()) &&
      Read.user_back()->getType() == Pointer->getType() &&
      (Read.getType()->isIntegerTy(64) ||
       Pointer->getType()->getPointerAddressSpace() == AddressSpace::Local)) {
    Result = Read.user_back();
    Shared = Pointer;
  }
  Result->replaceAllUsesWith(Shared);
}

PreservedAnalyses FoldFirstLanePass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  SmallVector<Instruction *> Reads;
  for (Instruction &I : instructions(F))
    if (getIntrinsicOpcode(&I) == G_GEN_READ_FIRST &&
        isWellFormed(cast<CallInst>(I), *getIntrinsicInfo(G_GEN_READ_FIRST)))
      Reads.push_back(&I);
  if (Reads.empty() ||
      !FAM.getResult<TargetIRAnalysis>(F).hasBranchDivergence(&F))
    return PreservedAnalyses::all();

  splitForkingHeaders(FAM.getResult<LoopAnalysis>(F));
  FAM.invalidate(F, PreservedAnalyses::none());
  const UniformityInfo &UI = FAM.getResult<UniformityInfoAnalysis>(F);
  erase_if(Reads, [&](Instruction *Read) {
    return UI.isDivergentUse(Read->getOperandUse(0));
  });
  NumFolded += Reads.size();
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction *Read : Reads) {
    fold(*Read);
    Dead.push_back(Read->use_empty() ? Read : Read->user_back());
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return PreservedAnalyses::none();
}
