// Checks the calls of dx.op.*, and takes their results apart.

#include "Frontend/DXIL/Operations.h"

using namespace llvm;
using namespace llvm::Gen;

DXILCall::DXILCall(CallInst &Call, const DXILMetadata &Info,
                   DXILHandles &Handles)
    : OpCall(Call), Info(Info), Handles(Handles),
      IsPrecise(Info.IsAllPrecise || Call.hasMetadata("dx.precise")) {
  setFastMathFlags(IsPrecise ? FastMathFlags() : getImpreciseFlags());
  Args.erase(Args.begin());
}

static bool isReal(const llvm::Type *Ty) {
  return Ty->isHalfTy() || Ty->isFloatTy() || Ty->isDoubleTy();
}

static bool isWord(const llvm::Type *Ty) {
  return Ty->isIntegerTy(16) || Ty->isIntegerTy(32) || Ty->isIntegerTy(64);
}

bool DXILCall::isNumber(const llvm::Type *Ty) {
  return isReal(Ty) || isWord(Ty);
}

static bool matchesLetter(char Letter, const Value *V) {
  llvm::Type *Ty = V->getType();
  switch (Letter) {
  case 'F':
    return isReal(Ty);
  case 'I':
    return isWord(Ty);
  case 'N':
    return DXILCall::isNumber(Ty) || Ty->isIntegerTy(1);
  case 'b':
    return Ty->isIntegerTy(1);
  case 'i':
    return Ty->isIntegerTy(32);
  case 'h':
    return Ty->isHalfTy();
  case 'f':
    return Ty->isFloatTy();
  case 'd':
    return Ty->isDoubleTy();
  case 'c':
    return isa<ConstantInt>(V);
  default:
    return true;
  }
}

bool DXILCall::hasSignature(StringRef Signature) const {
  if (Signature.size() != Args.size())
    return false;
  size_t Overloaded = Signature.find_first_of("FIN");
  return all_of(zip_equal(Signature, Args), [&](auto Pair) {
    auto [Letter, Arg] = Pair;
    if (Letter == 'H')
      return Handles.find(Arg) != nullptr;
    return matchesLetter(Letter, Arg) &&
           (!StringRef("FIN").contains(Letter) ||
            Arg->getType() == Args[Overloaded]->getType());
  });
}

llvm::Type *DXILCall::getMemberType(unsigned Count) const {
  auto *Struct = dyn_cast<StructType>(getResultType());
  if (!Struct || Struct->getNumElements() < Count ||
      !all_equal(Struct->elements().take_front(Count)))
    return nullptr;
  llvm::Type *Ty = Struct->getElementType(0);
  return isNumber(Ty) ? Ty : nullptr;
}

unsigned DXILCall::getUsedMembers() const {
  unsigned Used = 0;
  for (const User *U : Call.users()) {
    auto *Extract = dyn_cast<ExtractValueInst>(U);
    Used |= Extract ? 1u << std::min(Extract->getIndices()[0], 31u) : ~0u;
  }
  return Used;
}

Value *DXILCall::createResult(ArrayRef<Value *> Members) {
  auto *Struct = dyn_cast<StructType>(getResultType());
  if (!Struct || Struct->getNumElements() < Members.size())
    return nullptr;
  for (auto [Member, Ty] : zip_first(Members, Struct->elements()))
    if (Member && Member->getType() != Ty)
      return nullptr;

  // DXC takes every such result apart at once, so no struct need be built.
  for (User *U : make_early_inc_range(Call.users()))
    if (auto *Extract = dyn_cast<ExtractValueInst>(U))
      if (unsigned N = Extract->getIndices()[0];
          N < Members.size() && Members[N])
        Extract->replaceAllUsesWith(Members[N]);
  Value *Result = Constant::getNullValue(Struct);
  if (any_of(Call.users(), std::not_fn(IsaPred<ExtractValueInst>)))
    for (auto [N, Member] : enumerate(Members))
      if (Member)
        Result = CreateInsertValue(Result, Member, N);
  return Result;
}
