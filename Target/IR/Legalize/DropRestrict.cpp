// gen-drop-restrict: removes `noalias` from the shared memory of functions that
// synchronise with other work-items. To LLVM it means that nothing else changes
// the memory, so it would move accesses across the barrier behind which others
// write it. This runs when built-ins are lowered but nothing is inlined yet.

#include "Base/Intrinsics.h"
#include "Base/Resources.h"
#include "IR/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static bool synchronizes(const Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return isStrongerThanMonotonic(Load->getOrdering());
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return isStrongerThanMonotonic(Store->getOrdering());
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return isStrongerThanMonotonic(Update->getOrdering());
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return isStrongerThanMonotonic(Swap->getMergedOrdering());
  return isa<FenceInst>(I) ||
         is_contained({G_GEN_FENCE, G_GEN_BARRIER, G_GEN_BARRIER_ARRIVE,
                       G_GEN_BARRIER_WAIT},
                      getIntrinsicOpcode(&I));
}

static bool mayBeWrittenByOthers(const Argument &Arg) {
  unsigned Space = Arg.getType()->getPointerAddressSpace();
  if (Space == AddressSpace::Global)
    return !is_contained(
        split(getArgumentMetadata(Arg, "kernel_arg_type_qual"), ' '), "const");
  return Space != AddressSpace::Private && Space != AddressSpace::Constant;
}

/// Another compiler that inlined such a function has left scopes instead.
static void dropScopes(Instruction &I) {
  I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
  I.setMetadata(LLVMContext::MD_noalias, nullptr);
}

PreservedAnalyses DropRestrictPass::run(Module &M, ModuleAnalysisManager &) {
  SmallSetVector<Function *, 16> Synchronizing;
  for (Function &F : M)
    for (Instruction &I : make_filter_range(instructions(F), synchronizes)) {
      dropScopes(I);
      Synchronizing.insert(&F);
    }
  for (size_t Next = 0; Next != Synchronizing.size(); ++Next) {
    Function &F = *Synchronizing[Next];
    for (Argument &Arg : F.args())
      if (Arg.hasNoAliasAttr() && mayBeWrittenByOthers(Arg))
        Arg.removeAttr(Attribute::NoAlias);
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U)) {
        dropScopes(*Call);
        // The inliner also believes the call's own attributes.
        for (unsigned Index : seq(Call->arg_size()))
          Call->removeParamAttr(Index, Attribute::NoAlias);
        Synchronizing.insert(Call->getFunction());
      }
  }
  return Synchronizing.empty() ? PreservedAnalyses::all()
                               : PreservedAnalyses::none();
}
