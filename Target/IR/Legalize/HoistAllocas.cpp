// gen-hoist-allocas: moves private objects of a fixed size to the entry block,
// where they must be to live in registers or get a place in memory. One in a
// loop is a new object on each trip, so it moves only if no trip can keep its
// address. In SPIR-V it is always the same object.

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
  for (BasicBlock &Block : drop_begin(F))
    for (Instruction &I : make_early_inc_range(Block)) {
      auto *Object = dyn_cast<AllocaInst>(&I);
      if (!Object || !isa<ConstantInt>(Object->getArraySize()))
        continue;
      if (isFromSPIRV(*F.getParent()) || isOnlyAccessed(I) ||
          !FAM.getResult<CycleAnalysis>(F).getCycle(&Block)) {
        I.moveBefore(F.getEntryBlock().begin());
        Changed = true;
      }
    }
  return Changed ? PreservedAnalyses::none().preserveSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
