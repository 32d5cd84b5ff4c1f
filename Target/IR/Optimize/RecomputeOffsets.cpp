// gen-recompute-offsets: undoes what GVN does to a partly redundant offset,
// which would hide the constant from the messages that could take it.
//
//   phi(x + 32, x + 32)  ->  x + 32

#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

static bool addsConstant(Value *V) {
  auto *GEP = dyn_cast<GetElementPtrInst>(V);
  return GEP ? GEP->hasAllConstantIndices()
             : match(V, m_AddLike(m_Value(), m_ConstantInt()));
}

PreservedAnalyses Gen::RecomputeOffsetsPass::run(Function &F,
                                                 FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (PHINode *Phi : to_vector(make_pointer_range(BB->phis()))) {
      auto *First = dyn_cast<Instruction>(Phi->getIncomingValue(0));
      if (!First || Phi->hasConstantValue() || !addsConstant(First) ||
          !all_of(Phi->incoming_values(), [&](Value *V) {
            return isa<Instruction>(V) &&
                   First->isIdenticalTo(cast<Instruction>(V));
          }))
        continue;
      Instruction *Copy = First->clone();
      Copy->insertBefore(BB->getFirstInsertionPt());
      Phi->replaceAllUsesWith(Copy);
      Phi->eraseFromParent();
      Changed = true;
    }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
