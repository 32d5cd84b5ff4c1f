// gen-hoist-consumers: in a kernel that is short of registers, moves arithmetic
// up to the block that defines its operands, if fewer bytes then leave that
// block. The scheduler cannot do so, as it stays within a block.
//
//   a, b, c = ...               a, b, c = ...
//   if (p) ...             ->   s = a * b + c
//   s = a * b + c               if (p) ...

#include "IR/Optimize/ChooseWidth.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

#define DEBUG_TYPE "gen-hoist-consumers"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumHoisted, "Instructions moved up to their operands");

namespace {
class Hoister {
  const DominatorTree &DT;
  const PostDominatorTree &PDT;
  const LoopInfo &LI;
  const UniformityInfo &UI;
  /// Each comes after those of its operands that are among them.
  SmallSetVector<Instruction *, 16> Consumers;

  bool canJoin(Instruction &I, BasicBlock &Home) const;
  int getSavedBytes(const BasicBlock &Home) const;

public:
  Hoister(Function &F, FunctionAnalysisManager &FAM)
      : DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        PDT(FAM.getResult<PostDominatorTreeAnalysis>(F)),
        LI(FAM.getResult<LoopAnalysis>(F)),
        UI(FAM.getResult<UniformityInfoAnalysis>(F)) {}
  void hoistTo(BasicBlock &Home);
};
} // namespace

/// Only what runs exactly when \p Home does may move there.
bool Hoister::canJoin(Instruction &I, BasicBlock &Home) const {
  BasicBlock *Own = I.getParent();
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsArithmetic =
      isa<BinaryOperator, UnaryOperator, CastInst>(I) ||
      (Call && Call->doesNotAccessMemory() && !Call->isConvergent());
  return IsArithmetic && Own != &Home && isSafeToSpeculativelyExecute(&I) &&
         LI.getLoopFor(Own) == LI.getLoopFor(&Home) &&
         DT.isReachableFromEntry(Own) && PDT.dominates(Own, &Home) &&
         all_of(I.operands(), [&](Value *Operand) {
           auto *Def = dyn_cast<Instruction>(Operand);
           return !Def || Consumers.contains(Def) ||
                  DT.dominates(Def->getParent(), &Home);
         });
}

int Hoister::getSavedBytes(const BasicBlock &Home) const {
  auto IsNeededLater = [&](Instruction *Def) {
    return any_of(Def->users(), [&](User *U) {
      auto *Reader = cast<Instruction>(U);
      return !Consumers.contains(Reader) &&
             (isa<PHINode>(Reader) ||
              !DT.dominates(Reader->getParent(), &Home));
    });
  };
  int Saved = 0;
  SmallPtrSet<Instruction *, 16> Seen;
  for (Instruction *I : Consumers) {
    if (IsNeededLater(I))
      Saved -= getLaneBytes(*I, UI);
    for (Value *Operand : I->operands())
      if (auto *Def = dyn_cast<Instruction>(Operand);
          Def && !Consumers.contains(Def) && Seen.insert(Def).second &&
          !IsNeededLater(Def))
        Saved += getLaneBytes(*Def, UI);
  }
  return Saved;
}

void Hoister::hoistTo(BasicBlock &Home) {
  Consumers.clear();
  auto AddUsers = [&](Instruction &Def) {
    for (User *U : Def.users())
      if (auto *I = cast<Instruction>(U); canJoin(*I, Home))
        Consumers.insert(I);
  };
  for_each(Home, AddUsers);
  for (size_t Next = 0; Next != Consumers.size(); ++Next)
    AddUsers(*Consumers[Next]);
  if (getSavedBytes(Home) <= 0)
    return;
  for (Instruction *I : Consumers)
    I->moveBefore(Home.getTerminator()->getIterator());
  NumHoisted += Consumers.size();
}

PreservedAnalyses HoistConsumersPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  if (F.size() == 1 || !isShortOfRegisters(F, FAM))
    return PreservedAnalyses::all();
  Hoister H(F, FAM);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    H.hoistTo(*BB);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
