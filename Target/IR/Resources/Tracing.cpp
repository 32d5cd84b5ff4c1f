// Follows an image, a sampler or a pointer back to where it comes from.

#include "IR/Resources/Tracing.h"
#include "Base/Intrinsics.h"
#include "Base/Resources.h"
#include "IR/Resources/ShaderResources.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

/// Whether \p V is its first operand under another type.
static bool isCast(Value *V) {
  if (CallInst *Call = getCallOf(V, SamplerInitializerName))
    return Call->arg_size() == 1;
  return isa<BitCastInst, AddrSpaceCastInst>(V) && V->getType()->isPointerTy();
}

SmallVector<Use *, 2> Gen::getSources(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getType()->isVectorTy())
    return {};
  if (isa<PHINode, SelectInst>(I))
    return to_vector<2>(
        make_pointer_range(drop_begin(I->operands(), isa<SelectInst>(I))));
  if (isa<FreezeInst, GetElementPtrInst>(I) || isCast(I))
    return {&I->getOperandUse(0)};
  return {};
}

MutableArrayRef<Argument> Gen::getElements(Value *V) {
  CallInst *Call = getCallOf(V, ResourceElementName);
  if (!Call || Call->arg_size() != 3 ||
      !Call->getArgOperand(1)->getType()->isIntegerTy(32))
    return {};
  auto *First = dyn_cast<Argument>(Call->getArgOperand(0));
  auto *Count = dyn_cast<ConstantInt>(Call->getArgOperand(2));
  if (!First || !Count ||
      Count->getValue().ugt(First->getParent()->arg_end() - First))
    return {};
  MutableArrayRef<Argument> Elements(First, Count->getZExtValue());
  if (any_of(Elements,
             [&](Argument &A) { return A.getType() != V->getType(); }))
    return {};
  return Elements;
}

SmallSetVector<Value *, 4> Gen::findRoots(Value *Resource) {
  SmallSetVector<Value *, 4> Roots;
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(Resource);
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    Value *V = Seen[Next];
    for (Use *Source : getSources(V))
      Seen.insert(Source->get());
    for (Argument &Element : getElements(V))
      Seen.insert(&Element);
    if (getSources(V).empty() && getElements(V).empty() && !isa<UndefValue>(V))
      Roots.insert(V);
  }
  return Roots;
}

SmallVector<CallInst *> Gen::findBufferWidths(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (CallInst *Call = getCallOf(&I, BufferWidthName);
        Call && Call->arg_size() == 2 && Call->getType()->isIntegerTy(32) &&
        isa<Argument>(Call->getArgOperand(0)) &&
        Call->getArgOperand(1)->getType()->isIntegerTy(32))
      Calls.push_back(Call);
  return Calls;
}

Value *Gen::readProperty(IRBuilderBase &B, ArgKind Kind, const Argument &Arg) {
  return createIntrinsic(
      B, G_GEN_ARGUMENT,
      Kind == ArgKind::BufferSize ? B.getInt64Ty() : B.getInt32Ty(),
      {B.getInt32(unsigned(Kind)), B.getInt32(Arg.getArgNo()), B.getInt32(0)});
}

static Value *stripCasts(Value *V) {
  // Unreachable code can cast a value to itself.
  SmallPtrSet<Value *, 4> Seen;
  for (; isCast(V); V = cast<Instruction>(V)->getOperand(0))
    if (!Seen.insert(V).second)
      return PoisonValue::get(V->getType());
  return V;
}

/// A copy still has the sources of its original.
Value *ResourceMap::create(Value *V) {
  if (isa<UndefValue>(V))
    return PoisonValue::get(Ty);
  if (!getSources(V).empty()) {
    Instruction *Copy = cast<Instruction>(V)->clone();
    Copy->mutateType(Ty);
    Copy->insertBefore(cast<Instruction>(V)->getIterator());
    Copy->setName(V->getName());
    return Copy;
  }
  MutableArrayRef<Argument> Elements = getElements(V);
  if (Elements.empty()) {
    IRBuilder<> B(F.getContext());
    B.SetInsertPoint(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    B.SetCurrentDebugLocation(DebugLoc());
    return Root(B, V);
  }

  IRBuilder<> B(cast<Instruction>(V));
  Value *Index = cast<CallInst>(V)->getArgOperand(1);
  if (Element)
    return Element(B, Elements.front(), Index);
  Value *Chosen = get(&Elements.front());
  for (unsigned N = 1; N != Elements.size(); ++N)
    Chosen = B.CreateSelect(B.CreateICmpEQ(Index, B.getInt32(N)),
                            get(&Elements[N]), Chosen);
  return Chosen;
}

Value *ResourceMap::get(Value *Resource) {
  SmallVector<Use *> Pending;
  auto Visit = [&](Value *V) {
    V = stripCasts(V);
    if (Value *Known = Mapped.lookup(V))
      return Known;
    Value *New = create(V);
    for (Use *Source : getSources(V))
      Pending.push_back(
          &cast<User>(New)->getOperandUse(Source->getOperandNo()));
    return Mapped[V] = New;
  };
  Value *Result = Visit(Resource);
  while (!Pending.empty()) {
    Use *Source = Pending.pop_back_val();
    Source->set(Visit(Source->get()));
  }
  return Result;
}
