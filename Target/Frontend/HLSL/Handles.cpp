// Follows handles to their resources, and their numbers to kernel arguments.

#include "Frontend/HLSL/Handles.h"
#include "IR/Resources/ShaderResources.h"
#include "IR/Resources/TextureOps.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

/// The Vulkan form gives a counter a handle, which shares its buffer's number.
static bool isHandleAlias(const Value *V) {
  return isCounterBindingCall(V) ||
         getShaderIntrinsic(V) == Intrinsic::dx_resource_casthandle;
}

bool Gen::isTexelPointer(const Value *V) {
  return V->getType()->isPointerTy() && TextureAccess::match(V);
}

void Gen::setInsertPointAfter(IRBuilderBase &B, Value *V) {
  if (auto *I = dyn_cast<Instruction>(V)) {
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
    B.SetCurrentDebugLocation(I->getDebugLoc());
  }
}

HandleNumbers::HandleNumbers(const Bindings &All, IRBuilderBase &B,
                             Function &Entry)
    : All(All), B(B) {
  for (Instruction &I : instructions(Entry))
    if (isBindingCall(&I) || isHandleAlias(&I))
      Creations.push_back(cast<CallInst>(&I));
}

Targets HandleNumbers::findTargets(Value *V) const {
  Targets Found;
  SmallSetVector<Value *, 8> Values;
  Values.insert(V);
  for (unsigned N = 0; N != Values.size(); ++N) {
    V = Values[N];
    if (isBindingCall(V)) {
      Found.Resources.insert(&All.get(*cast<CallInst>(V)));
    } else if (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(V) ||
               isElementPointer(V) || isTexelPointer(V) || isHandleAlias(V)) {
      Found.HasCast |= isa<AddrSpaceCastOperator>(V);
      Values.insert(cast<User>(V)->getOperand(0));
    } else if (auto *Select = dyn_cast<SelectInst>(V)) {
      Values.insert_range(drop_begin(Select->operands()));
    } else if (auto *Phi = dyn_cast<PHINode>(V)) {
      Values.insert_range(Phi->incoming_values());
    } else if (isa<LoadInst>(V) && isHandle(V)) {
      for (CallInst *Creation : Creations)
        if (Creation->getType() == V->getType())
          Values.insert(Creation);
    } else if (auto *Alloca = dyn_cast<AllocaInst>(V);
               isa<GlobalVariable>(V) || (Alloca && Alloca->isStaticAlloca())) {
      Found.Objects.insert(V);
    } else if (!isa<UndefValue, ConstantPointerNull>(V)) {
      Found.HasUnknown = true;
    }
  }
  return Found;
}

Value *HandleNumbers::getNumber(Value *Handle) {
  if (Value *Known = Numbers.lookup(Handle))
    return Known;
  IRBuilderBase::InsertPointGuard Guard(B);
  if (auto *Phi = dyn_cast<PHINode>(Handle)) {
    B.SetInsertPoint(Phi);
    PHINode *Number = B.CreatePHI(B.getInt32Ty(), Phi->getNumIncomingValues());
    Numbers[Handle] = Number;
    for (auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks()))
      Number->addIncoming(getNumber(Incoming), Block);
    return Number;
  }

  setInsertPointAfter(B, Handle);
  Value *Number = PoisonValue::get(B.getInt32Ty());
  if (isBindingCall(Handle)) {
    auto *Call = cast<CallInst>(Handle);
    const Resource &R = All.get(*Call);
    Number = B.CreateNUWAdd(B.CreateBinaryIntrinsic(Intrinsic::umin,
                                                    Call->getArgOperand(3),
                                                    B.getInt32(R.Count)),
                            B.getInt32(R.FirstNumber));
  } else if (isa<FreezeInst>(Handle) || isHandleAlias(Handle)) {
    Number = getNumber(cast<User>(Handle)->getOperand(0));
  } else if (auto *Select = dyn_cast<SelectInst>(Handle)) {
    Value *IfTrue = getNumber(Select->getTrueValue());
    Number = B.CreateSelect(Select->getCondition(), IfTrue,
                            getNumber(Select->getFalseValue()));
  } else if (auto *Load = dyn_cast<LoadInst>(Handle)) {
    Number = B.CreateAlignedLoad(B.getInt32Ty(), Load->getPointerOperand(),
                                 Load->getAlign());
  }
  return Numbers[Handle] = Number;
}

Value *HandleNumbers::getIndex(Value *Number, const Resource &R) {
  return B.CreateSub(Number, B.getInt32(R.FirstNumber));
}

Value *HandleNumbers::isOneOf(Value *Number, const Resource &R) {
  return B.CreateICmpULE(getIndex(Number, R), B.getInt32(R.Count));
}

/// What \p Get gives for the resource to which \p Number belongs.
Value *HandleNumbers::choose(Value *Number, const ResourceSet &Resources,
                             function_ref<Value *(const Resource &)> Get) {
  Value *Result = Get(*Resources.front());
  for (const Resource *R : drop_begin(Resources))
    if (Value *Other = Get(*R); Other != Result)
      Result = B.CreateSelect(isOneOf(Number, *R), Other, Result);
  return Result;
}

Value *HandleNumbers::isInRange(Value *Number, const ResourceSet &Resources) {
  return choose(Number, Resources, [&](const Resource &R) {
    if (R.Count == 1 && !R.IsUnbounded)
      return static_cast<Value *>(B.getTrue());
    return B.CreateICmpULT(getIndex(Number, R), B.getInt32(R.Count));
  });
}

Value *HandleNumbers::getArgument(Value *Number, const ResourceSet &Resources,
                                  const ShaderKernel::ArgumentMap &Arguments) {
  return choose(Number, Resources, [&](const Resource &R) -> Value * {
    Argument *First = Arguments.at(&R);
    if (R.Count == 1)
      return First;
    Value *Index = B.CreateBinaryIntrinsic(Intrinsic::umin, getIndex(Number, R),
                                           B.getInt32(R.Count - 1));
    if (auto *Known = dyn_cast<ConstantInt>(Index))
      return First + Known->getZExtValue();
    return createResourceElement(B, *First, Index, R.Count);
  });
}
