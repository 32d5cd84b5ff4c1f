// gen-hoist-allocas: moves private objects of a fixed size to the top of the
// entry block, where no inlining can part them from it. Only there can they
// live in registers or get a place in memory. One in a loop is a new object on
// each trip, so it moves only if no trip can keep its address. In SPIR-V it is
// always the same object.

#include "IR/Ops/Origin.h"
#include "IR/Passes.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::Gen;

static bool isOnlyAccessed(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    const User *Access = U.getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst>(Access))
      return isOnlyAccessed(*Access);
    if (auto *Call = dyn_cast<CallBase>(Access))
      return Call->isArgOperand(&U) &&
             Call->doesNotCapture(Call->getArgOperandNo(&U));
    return isa<LoadInst>(Access) ||
           (isa<StoreInst>(Access) &&
            U.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

PreservedAnalyses HoistAllocasPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  bool Changed = false;
  BasicBlock::iterator Top = F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  for (BasicBlock &Block : F)
    for (Instruction &I : make_early_inc_range(make_range(
             Block.isEntryBlock() ? Top : Block.begin(), Block.end()))) {
      auto *Object = dyn_cast<AllocaInst>(&I);
      if (!Object || !isa<ConstantInt>(Object->getArraySize()))
        continue;
      if (isFromSPIRV(*F.getParent()) || isOnlyAccessed(I) ||
          !FAM.getResult<CycleAnalysis>(F).getCycle(&Block)) {
        I.moveBefore(Top);
        Changed = true;
      }
    }
  return Changed ? PreservedAnalyses::none().preserveSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
