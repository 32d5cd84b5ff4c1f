// Whether a load or a store may move.

#include "IR/Optimize/Motion.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

bool Gen::isPlainAccess(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic();
}

static bool canPass(const Instruction &Access, const Instruction &Other,
                    AAResults &AA) {
  bool BothRead = isa<LoadInst>(Access) && !Other.mayWriteToMemory();
  if (Gen::isPlainAccess(Other))
    return BothRead || AA.isNoAlias(MemoryLocation::get(&Access),
                                    MemoryLocation::get(&Other));
  // Anything else that writes may synchronise with another work-item.
  return isAssumeLikeIntrinsic(&Other) ||
         ((BothRead || !Other.mayReadOrWriteMemory()) && !Other.isAtomic() &&
          isGuaranteedToTransferExecutionToSuccessor(&Other));
}

bool Gen::canCross(const Instruction &Access, const Instruction &From,
                   const Instruction &To, AAResults &AA,
                   ArrayRef<Instruction *> Companions) {
  unsigned Budget = 256;
  SmallPtrSet<const BasicBlock *, 8> Seen;
  SmallVector<const Instruction *, 8> Work = {&To};
  while (!Work.empty()) {
    const Instruction *I = Work.pop_back_val();
    const BasicBlock *BB = I->getParent();
    while ((I = I->getPrevNode()) && I != &From)
      if (!--Budget ||
          (!is_contained(Companions, I) && !canPass(Access, *I, AA)))
        return false;
    if (I)
      continue;
    for (const BasicBlock *Before : predecessors(BB))
      if (Seen.insert(Before).second)
        Work.push_back(Before->getTerminator());
    if (Seen.size() > Budget)
      return false;
  }
  return true;
}

bool Gen::hoistArithmetic(Value *V, Instruction &To,
                          function_ref<bool(Instruction &)> MayMove,
                          unsigned Depth) {
  constexpr unsigned MaxDepth = 6;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != To.getParent() || I->comesBefore(&To))
    return true;
  bool IsArithmetic =
      isa<BinaryOperator, CastInst, GetElementPtrInst>(I) && !I->isIntDivRem();
  if (Depth == MaxDepth || !(IsArithmetic || (MayMove && MayMove(*I))) ||
      !all_of(I->operands(), [&](Value *Operand) {
        return hoistArithmetic(Operand, To, MayMove, Depth + 1);
      }))
    return false;
  I->moveBefore(To.getIterator());
  return true;
}
