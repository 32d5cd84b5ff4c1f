// gen-share-reciprocals: where the program allows it, divides once by a double
// that several divisions or all lanes share. That takes dozens of instructions.
//
//   a / y, b / y  ->  r = 1 / y; a * r, b * r

#include "IR/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

PreservedAnalyses Gen::ShareReciprocalsPass::run(Function &F,
                                                 FunctionAnalysisManager &FAM) {
  MapVector<Value *, SmallVector<Instruction *, 2>> ByDivisor;
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::FDiv && I.getType()->isDoubleTy() &&
        I.hasAllowReciprocal() && !isa<Constant>(I.getOperand(1)) &&
        FAM.getResult<DominatorTreeAnalysis>(F).isReachableFromEntry(
            I.getParent()))
      ByDivisor[I.getOperand(1)].push_back(&I);
  ByDivisor.remove_if([&](const auto &Entry) {
    auto &UI = FAM.getResult<UniformityInfoAnalysis>(F);
    return Entry.second.size() == 1 &&
           (UI.isDivergent(Entry.first) || UI.isUniform(Entry.second.front()));
  });

  for (ArrayRef<Instruction *> Divisions : ByDivisor.values()) {
    Instruction *First = Divisions.front();
    for (Instruction *I : Divisions)
      First =
          FAM.getResult<DominatorTreeAnalysis>(F).findNearestCommonDominator(
              First, I);
    IRBuilder<> B(First);
    // The divisor may itself have been a division.
    Value *Inverse = B.CreateFDiv(ConstantFP::get(B.getDoubleTy(), 1),
                                  Divisions.front()->getOperand(1));
    for (Instruction *I : Divisions) {
      B.SetInsertPoint(I);
      I->replaceAllUsesWith(B.CreateFMulFMF(I->getOperand(0), Inverse, I));
      I->eraseFromParent();
    }
  }
  return ByDivisor.empty() ? PreservedAnalyses::all()
                           : PreservedAnalyses::allInSet<CFGAnalyses>();
}
