// Legalises every function, then the library functions that they have come to
// call, and so on, and inlines those. A library function is legalised once,
// however often it is inlined.

#include "IR/Ops/Library.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

#define DEBUG_TYPE "gen-inline-library"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumInlined, "Number of calls of the library inlined");

/// Inlines backwards, which keeps the blocks that each call splits short.
static void inlineLibraryCalls(Function &F, SmallPtrSetImpl<Function *> &Done) {
  if (!Done.insert(&F).second)
    return;
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration() && isLibraryFunction(*Callee))
        Calls.push_back(Call);
  for (CallInst *Call : reverse(Calls)) {
    inlineLibraryCalls(*Call->getCalledFunction(), Done);
    ++NumInlined;
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info, /*MergeAttributes=*/true, nullptr,
                   /*InsertLifetime=*/false);
  }
}

PreservedAnalyses InlineLibraryPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<Function *> Users, Library;
  for (Function &F : M)
    if (!F.isDeclaration())
      Users.push_back(&F);

  for (SmallVector<Function *> Work = Users; !Work.empty();) {
    for (Function *F : Work)
      Legalize.run(*F, FAM);
    Work = linkLibrary(M);
    Library.append(Work);
  }

  SmallPtrSet<Function *, 16> Done;
  for (Function *F : Users)
    inlineLibraryCalls(*F, Done);
  for (Function *F : Library)
    F->deleteBody();
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && F.use_empty()) {
      FAM.clear(F, F.getName());
      F.eraseFromParent();
    }
  return PreservedAnalyses::none();
}
