// gen-export-variables: lists the variables that the host can look up, read and
// change. Their addresses escape into the list, so no later pass folds or drops
// them, even once every variable has internal linkage.

#include "Base/Intrinsics.h"
#include "Base/Program.h"
#include "IR/Passes.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static bool isVisibleToHost(const GlobalVariable &Variable) {
  return !Variable.isDeclaration() &&
         (!Variable.isDiscardableIfUnused() ||
          Variable.hasAttribute(HostNameAttr)) &&
         !Variable.hasAppendingLinkage() && Variable.hasName() &&
         is_contained({AddressSpace::Global, AddressSpace::Constant},
                      Variable.getAddressSpace());
}

PreservedAnalyses ExportVariablesPass::run(Module &M, ModuleAnalysisManager &) {
  auto *Pointer = PointerType::get(M.getContext(), AddressSpace::Global);
  SmallVector<Constant *> Addresses;
  for (GlobalVariable &Variable : M.globals())
    if (isVisibleToHost(Variable))
      Addresses.push_back(ConstantExpr::getPointerCast(&Variable, Pointer));
  if (Addresses.empty())
    return PreservedAnalyses::all();

  if (GlobalVariable *Earlier = M.getNamedGlobal(ExportListName);
      Earlier && Earlier->hasAppendingLinkage()) {
    for (Value *Address : Earlier->getInitializer()->operands())
      Addresses.push_back(cast<Constant>(Address));
    Earlier->eraseFromParent();
  }
  auto *Ty = ArrayType::get(Pointer, Addresses.size());
  new GlobalVariable(M, Ty, /*isConstant=*/false, GlobalValue::AppendingLinkage,
                     ConstantArray::get(Ty, Addresses), ExportListName);
  return PreservedAnalyses::none();
}
