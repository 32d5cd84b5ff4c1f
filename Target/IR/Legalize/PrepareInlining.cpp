// gen-prepare-inlining: makes the kernels the only roots of the module, and
// marks every other function for inlining into them.

#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "IR/Passes.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

void Gen::markForInlining(Function &F) {
  F.removeFnAttr(Attribute::NoInline);
  F.addFnAttr(Attribute::AlwaysInline);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U))
      Call->removeFnAttr(Attribute::NoInline);
}

static void prepareFunction(Function &F) {
  if (const IntrinsicInfo *Info = findIntrinsic(F))
    setIntrinsicAttributes(F, *Info);
  if (F.isDeclaration())
    return;
  // Lowering needs every pass to run. There is no C library to call.
  F.removeFnAttr(Attribute::OptimizeNone);
  F.removeFnAttr(Attribute::NoInline);
  F.addFnAttr("no-builtins");
  F.addFnAttr(PreparedAttr);
  F.setComdat(nullptr);
  if (isKernel(F)) {
    F.setLinkage(GlobalValue::ExternalLinkage);
    return;
  }
  F.setLinkage(GlobalValue::InternalLinkage);
  markForInlining(F);
}

PreservedAnalyses PrepareInliningPass::run(Module &M, ModuleAnalysisManager &) {
  for (StringRef Name :
       {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable *List = M.getNamedGlobal(Name);
        List && List->use_empty())
      List->eraseFromParent();
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    Alias.eraseFromParent();
  }
  for (GlobalVariable &Variable : M.globals())
    if (!Variable.isDeclaration() && !Variable.hasLocalLinkage() &&
        !Variable.hasAppendingLinkage()) {
      Variable.setLinkage(GlobalValue::InternalLinkage);
      Variable.setComdat(nullptr);
    }
  for (Function &F : M)
    prepareFunction(F);
  return PreservedAnalyses::none();
}
