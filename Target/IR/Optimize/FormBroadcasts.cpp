// gen-form-broadcasts: a shuffle in which all lanes name one lane has a uniform
// result, which needs one element and makes its users uniform too.
//
//   shuffle(x, uniform)  ->  broadcast(x, uniform)

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

PreservedAnalyses FormBroadcastsPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  SmallVector<Instruction *> Shuffles;
  for (Instruction &I : instructions(F))
    if (getIntrinsicOpcode(&I) == G_GEN_SHUFFLE &&
        !FAM.getResult<UniformityInfoAnalysis>(F).isDivergentUse(
            I.getOperandUse(1)))
      Shuffles.push_back(&I);

  for (Instruction *I : Shuffles) {
    IRBuilder<> B(I);
    I->replaceAllUsesWith(
        createIntrinsic(B, G_GEN_BROADCAST, I->getType(),
                        {I->getOperand(0), I->getOperand(1)}));
    I->eraseFromParent();
  }
  return Shuffles.empty() ? PreservedAnalyses::all()
                          : PreservedAnalyses::allInSet<CFGAnalyses>();
}
