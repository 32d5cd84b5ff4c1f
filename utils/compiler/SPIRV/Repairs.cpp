// Each of these makes valid what LLVM's verifier would refuse.

#include "SPIRV/Repairs.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// A variable needs neither linkage nor an initializer.
static void repairVariable(GlobalVariable &Variable) {
  if (Variable.hasInitializer() || !Variable.hasLocalLinkage())
    return;
  if (Variable.getName().starts_with("__spirv_BuiltIn"))
    Variable.setLinkage(GlobalValue::ExternalLinkage);
  else
    Variable.setInitializer(UndefValue::get(Variable.getValueType()));
}

void Gen::repairTranslation(Module &M) {
  for_each(M.globals(), repairVariable);
}
