// Checks and replaces the call that a front end's table names.

#include "IR/Ops/OpCall.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

OpCall::OpCall(CallInst &Call)
    : IRBuilder<>(&Call), Call(Call), Args(Call.args()) {
  if (isa<FPMathOperator>(Call))
    setFastMathFlags(Call.getFastMathFlags());
}

static bool isNumber(llvm::Type *Ty) {
  llvm::Type *Element = Ty->getScalarType();
  unsigned Bits = Element->getScalarSizeInBits();
  return !Ty->isScalableTy() && Bits >= 8 && Bits <= 64 &&
         isPowerOf2_32(Bits) && !Element->isBFloatTy();
}

static bool matchesLetter(char Letter, llvm::Type *Ty) {
  switch (Letter) {
  case 'i':
  case 'k':
    return isNumber(Ty) && Ty->isIntOrIntVectorTy();
  case 'f':
    return isNumber(Ty) && Ty->isFPOrFPVectorTy();
  case 'n':
  case 'v':
    return isNumber(Ty);
  case 'b':
    return isNumber(Ty) || (Ty->isIntOrIntVectorTy(1) && !Ty->isScalableTy());
  case 's':
    return Ty->isIntegerTy();
  case 'p':
    return Ty->isPointerTy();
  default:
    return true;
  }
}

bool OpCall::match(StringRef Pattern) {
  auto [Required, Optional] = Pattern.split('?');
  SmallString<8> Letters({Required, Optional});
  if (Args.size() < Required.size() || Args.size() > Letters.size())
    return false;

  llvm::Type *Element = nullptr;
  VectorType *Shape = nullptr;
  for (auto [Arg, Letter] : zip_first(Args, Letters)) {
    llvm::Type *Ty = Arg->getType();
    if (!matchesLetter(Letter, Ty))
      return false;
    if (StringRef("ifn").contains(Letter)) {
      if (Element && Element != Ty->getScalarType())
        return false;
      Element = Ty->getScalarType();
    }
    if (auto *Vector = dyn_cast<VectorType>(Ty);
        Vector && StringRef("ifnk").contains(Letter)) {
      if (Shape && Shape->getElementCount() != Vector->getElementCount())
        return false;
      Shape = Vector;
    }
  }
  for (auto [Arg, Letter] : zip_first(Args, Letters))
    if (Shape && StringRef("ifnk").contains(Letter) &&
        !Arg->getType()->isVectorTy())
      Arg = CreateVectorSplat(Shape->getElementCount(), Arg);
  return true;
}

bool OpCall::replaceWith(Value *Result) {
  if (!Call.use_empty()) {
    if (Result == &Call || Result->getType() != Call.getType())
      return false;
    Call.replaceAllUsesWith(Result);
  }
  Call.eraseFromParent();
  return true;
}

Function *Gen::declareCallee(IRBuilderBase &B, StringRef Name,
                             llvm::Type *Result, ArrayRef<Value *> Args) {
  auto Params = map_to_vector(Args, [](Value *V) { return V->getType(); });
  auto *Ty = FunctionType::get(Result, Params, /*isVarArg=*/false);
  Module &M = *B.GetInsertBlock()->getModule();
  Function *F = M.getFunction(Name);
  if (!F || F->getFunctionType() != Ty)
    F = Function::Create(Ty, GlobalValue::ExternalLinkage, Name, M);
  F->setDoesNotThrow();
  F->setWillReturn();
  return F;
}
