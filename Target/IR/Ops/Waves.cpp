// Groups lanes by value, and by the iteration in which they leave a loop.

#include "IR/Ops/Waves.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/SubGroups.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;

// All lanes go round together, once for each distinct value.
Value *Gen::createMatchingLanes(IRBuilderBase &B, Value *X) {
  Instruction *After = &*B.GetInsertPoint();
  Value *Bits = createBits(B, X), *Enabled = createBallot(B, B.getTrue());
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *Loop = SplitBlock(Before, After);
  BasicBlock *Exit = SplitBlock(Loop, After);
  Loop->getTerminator()->eraseFromParent();

  B.SetInsertPoint(Loop);
  PHINode *Left = B.CreatePHI(B.getInt32Ty(), 2);
  PHINode *Found = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Leader = createBroadcast(B, Bits, createHighestLane(B, Left));
  Value *IsSame = B.CreateAnd(splitElements(B, B.CreateICmpEQ(Bits, Leader)));
  Value *Same = createBallot(B, IsSame);
  Value *Result = B.CreateSelect(IsSame, Same, Found);
  Value *Rest = B.CreateXor(Left, Same);
  B.CreateCondBr(B.CreateIsNull(Rest), Exit, Loop);
  Left->addIncoming(Enabled, Before);
  Left->addIncoming(Rest, Loop);
  Found->addIncoming(B.getInt32(0), Before);
  Found->addIncoming(Result, Loop);

  B.SetInsertPoint(After);
  return Result;
}

static constexpr StringLiteral StayName = "gen.stay.in.loop";

Value *Gen::createStayInLoop(IRBuilderBase &B) {
  auto *Callee =
      cast<Function>(B.GetInsertBlock()
                         ->getModule()
                         ->getOrInsertFunction(StayName, B.getInt1Ty())
                         .getCallee());
  // Each call has its own result, and stays where it is.
  Callee->setOnlyAccessesInaccessibleMemory();
  Callee->addFnAttr(Attribute::NoMerge);
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  return B.CreateCall(Callee);
}

bool Gen::isStayInLoop(const Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->getCalledOperand()->getName() == StayName;
}

/// Whether \p Branch is in its loop even without the edge that is never taken.
static bool isNeedless(BranchInst &Branch, const LoopInfo &Loops) {
  const Loop *L = Loops.getLoopFor(Branch.getParent());
  while (L && !L->contains(Branch.getSuccessor(1)))
    L = L->getParentLoop();
  if (!L)
    return true;
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(Branch.getParent());
  BasicBlock *Taken = Branch.getSuccessor(0);
  for (auto Block = df_ext_begin(Taken, Seen);
       Block != df_ext_end(Taken, Seen);) {
    if (*Block == L->getHeader())
      return true;
    if (L->contains(*Block))
      ++Block;
    else
      Block.skipChildren();
  }
  return false;
}

bool Gen::lowerStaysInLoops(Function &F) {
  if (!F.getParent()->getFunction(StayName))
    return false;
  SmallVector<Instruction *> Calls;
  for (Instruction &I : instructions(F))
    if (isStayInLoop(&I))
      Calls.push_back(&I);
  LoopInfo Loops{DominatorTree(F)};
  for (Instruction *Call : Calls) {
    auto *Branch =
        Call->hasOneUse() ? dyn_cast<BranchInst>(Call->user_back()) : nullptr;
    bool Drops = Branch && isNeedless(*Branch, Loops);
    IRBuilder<> B(Call);
    Call->replaceAllUsesWith(Drops ? B.getTrue()
                                   : createAnyLane(B, B.getTrue()));
    Call->eraseFromParent();
    if (Drops)
      ConstantFoldTerminator(Branch->getParent());
  }
  return !Calls.empty();
}
