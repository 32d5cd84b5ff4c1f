// gen-simplify-flow: leaves only the control flow that goto and join can
// express.
//
// Every loop gets one entry and one latch. A thread ends once, for all its
// lanes, so there is one return, to which lanes that reach `unreachable` go
// too.

#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/FixIrreducible.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

static void unifyExits(Function &F) {
  SmallVector<Instruction *> Exits;
  for (BasicBlock &BB : F)
    if (succ_empty(&BB))
      Exits.push_back(BB.getTerminator());
  if (Exits.empty() || (Exits.size() == 1 && isa<ReturnInst>(Exits[0])))
    return;

  BasicBlock *Unified = BasicBlock::Create(F.getContext(), "exit", &F);
  IRBuilder<>(Unified).CreateRetVoid();
  for (Instruction *Exit : Exits) {
    IRBuilder<>(Exit).CreateBr(Unified);
    Exit->eraseFromParent();
  }
}

void Gen::splitForkingHeaders(const LoopInfo &LI) {
  SmallVector<BasicBlock *> Headers;
  for (const Loop *L : LI.getLoopsInPreorder())
    if (succ_size(L->getHeader()) > 1 && !L->isLoopExiting(L->getHeader()))
      Headers.push_back(L->getHeader());
  for (BasicBlock *Header : Headers)
    Header->splitBasicBlock(Header->getFirstNonPHIIt());
}

PreservedAnalyses Gen::SimplifyFlowPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  for (BasicBlock &BB : F)
    ConstantFoldTerminator(&BB);
  removeUnreachableBlocks(F);
  unifyExits(F);

  FAM.invalidate(F, PreservedAnalyses::none());
  ReversePostOrderTraversal<Function *> Order(&F);
  if (containsIrreducibleCFG<BasicBlock *>(Order,
                                           FAM.getResult<LoopAnalysis>(F))) {
    // When a block branches to two entries of a cycle and only one edge is
    // redirected, LLVM 22 drops the phi operands of the other edge.
    SplitAllCriticalEdges(F);
    FAM.invalidate(F, PreservedAnalyses::none());
    FAM.invalidate(F, FixIrreduciblePass().run(F, FAM));
  }
  FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
  splitForkingHeaders(FAM.getResult<LoopAnalysis>(F));
  return PreservedAnalyses::none();
}
