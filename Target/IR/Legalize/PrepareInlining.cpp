// gen-prepare-inlining: makes the kernels the only roots of the module, and
// marks every other function for inlining into them.

#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "IR/Passes.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static bool synchronizes(const Module &M) {
  return any_of(M, [](const Function &F) {
    StringRef Name = F.getName();
    return F.isDeclaration() &&
           (Name.contains("barrier") || Name.contains("fence") ||
            Name.contains("wait_group_events"));
  });
}

static bool isConstArgument(const Argument &Arg) {
  const MDNode *Qualifiers =
      Arg.getParent()->getMetadata("kernel_arg_type_qual");
  if (!Qualifiers || Arg.getArgNo() >= Qualifiers->getNumOperands())
    return false;
  auto *Text =
      dyn_cast_or_null<MDString>(Qualifiers->getOperand(Arg.getArgNo()));
  return Text && Text->getString().contains("const");
}

/// To LLVM, restrict means that no call changes the memory, so it would move
/// accesses across the barrier behind which other work-items write it.
static void dropSharedRestrict(Function &F) {
  for (Argument &Arg : F.args()) {
    if (!Arg.hasNoAliasAttr())
      continue;
    unsigned Space = Arg.getType()->getPointerAddressSpace();
    bool Unchanging = Space == AddressSpace::Global && isConstArgument(Arg);
    if (!Unchanging && Space != AddressSpace::Private &&
        Space != AddressSpace::Constant)
      Arg.removeAttr(Attribute::NoAlias);
  }
}

static void prepareFunction(Function &F, bool Synchronizes) {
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
  if (Synchronizes)
    dropSharedRestrict(F);
  if (isKernel(F)) {
    F.setLinkage(GlobalValue::ExternalLinkage);
    return;
  }
  F.setLinkage(GlobalValue::InternalLinkage);
  F.addFnAttr(Attribute::AlwaysInline);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U))
      Call->removeFnAttr(Attribute::NoInline);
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
  bool Synchronizes = synchronizes(M);
  for (Function &F : M)
    prepareFunction(F, Synchronizes);
  return PreservedAnalyses::none();
}
