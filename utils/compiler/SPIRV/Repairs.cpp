// Each of these makes valid what LLVM's verifier would refuse.

#include "SPIRV/Repairs.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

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

/// The translator makes a kernel of the function that an entry point wraps,
/// though other functions may call that too.
static void repairCalledKernel(Function &Kernel) {
  if (Kernel.use_empty())
    return;
  Function *Callee = &Kernel;
  if (!Kernel.isDeclaration()) {
    ValueToValueMapTy Map;
    Callee = CloneFunction(&Kernel, Map);
    Callee->setLinkage(GlobalValue::InternalLinkage);
  }
  Callee->setCallingConv(CallingConv::SPIR_FUNC);
  for (Use &U : make_early_inc_range(Kernel.uses()))
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U)) {
      Call->setCallingConv(CallingConv::SPIR_FUNC);
      Call->setCalledOperand(Callee);
    }
}

/// The distance of a shift may have another width than what is shifted.
static void repairShift(Instruction &Shift) {
  llvm::Type *Ty = Shift.getType(), *Distance = Shift.getOperand(1)->getType();
  if (Ty->isIntOrIntVectorTy() && Distance->isIntOrIntVectorTy() &&
      Distance->getWithNewType(Ty->getScalarType()) == Ty)
    Shift.setOperand(
        1, IRBuilder<>(&Shift).CreateZExtOrTrunc(Shift.getOperand(1), Ty));
}

void Gen::repairTranslation(Module &M) {
  for_each(M.globals(), repairVariable);
  for (Function &F : M) {
    for (Instruction &I : instructions(F))
      if (I.isShift())
        repairShift(I);
    if (F.getCallingConv() == CallingConv::SPIR_KERNEL)
      repairCalledKernel(F);
  }
}
