// gen-merge-accesses: runs LLVM's load and store vectorizer, whose time grows
// with the square of the accesses in a block, on pieces of bounded size.

#include "IR/Passes.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Vectorize/LoadStoreVectorizer.h"

using namespace llvm;

/// A multiple of every vector length, so that a regular run loses no merge.
static constexpr unsigned AccessesPerPiece = 768;

PreservedAnalyses Gen::MergeAccessesPass::run(Function &F,
                                              FunctionAnalysisManager &FAM) {
  SmallVector<Instruction *> Starts;
  for (BasicBlock &BB : F) {
    unsigned Count = 0;
    for (Instruction &I : BB)
      if (isa<LoadInst, StoreInst>(I) && Count++ &&
          Count % AccessesPerPiece == 1)
        Starts.push_back(&I);
  }
  if (Starts.empty())
    return LoadStoreVectorizerPass().run(F, FAM);

  // In these orders each instruction moves once.
  SmallVector<BasicBlock *> Pieces;
  for (Instruction *Start : reverse(Starts))
    Pieces.push_back(Start->getParent()->splitBasicBlock(Start));
  FAM.invalidate(F, PreservedAnalyses::none());
  LoadStoreVectorizerPass().run(F, FAM);
  for (BasicBlock *Piece : reverse(Pieces))
    MergeBlockIntoPredecessor(Piece);
  return PreservedAnalyses::none();
}
