// gen-lower-generic-pointers: gives a run-time form to the generic pointers
// that LLVM's inference could not resolve. Such a pointer is a global address,
// whose top three bits are equal, or a private or local one under a tag in
// those bits. An access branches on the tag. Null is zero in every address
// space. gen-scalarize must have taken the pointers out of vectors and
// aggregates.

#include "IR/Legalize/Expansion.h"
#include "IR/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *createCast(IRBuilderBase &B, Value *Pointer, unsigned Space) {
  unsigned From = Pointer->getType()->getPointerAddressSpace();
  Value *Address = B.CreatePtrToInt(Pointer, B.getInt64Ty());
  if (From == AddressSpace::Generic && getTag(Space)) {
    Address = B.CreateAnd(Address, UINT32_MAX);
  } else if (Space == AddressSpace::Generic && getTag(From)) {
    Value *Tagged = B.CreateOr(Address, getTag(From) << TagShift);
    Address = isa<AllocaInst, GlobalVariable>(getUnderlyingObject(Pointer))
                  ? Tagged
                  : B.CreateSelect(B.CreateIsNull(Address), Address, Tagged);
  }
  return B.CreateIntToPtr(Address, B.getPtrTy(Space));
}

/// The address operand of an access through a generic pointer.
static Use *getGenericAddress(Instruction &I) {
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return nullptr;
  Use &Address = I.getOperandUse(isa<StoreInst>(I));
  return isGenericPointer(Address->getType()) ? &Address : nullptr;
}

/// Gives the users of \p Else a phi of it and \p Then, or of each of their
/// members.
static void joinResults(Instruction &Then, Instruction &Else) {
  if (Else.getType()->isStructTy()) {
    for (User *U : to_vector(Else.users())) {
      auto *Member = cast<ExtractValueInst>(U);
      Instruction *Copy = Member->clone();
      Copy->setOperand(0, &Then);
      Copy->insertAfter(&Then);
      Member->moveAfter(&Else);
      joinResults(*Copy, *Member);
    }
    return;
  }
  BasicBlock *Join = Else.getParent()->getSingleSuccessor();
  PHINode *Result = PHINode::Create(Else.getType(), 2, "", Join->begin());
  Else.replaceAllUsesWith(Result);
  Result->addIncoming(&Then, Then.getParent());
  Result->addIncoming(&Else, Else.getParent());
}

/// Makes a copy of \p Access for each of \p Spaces, the last being the default.
static void dispatch(Instruction *Access, ArrayRef<unsigned> Spaces) {
  IRBuilder<NoFolder> B(Access);
  Use &Address = *getGenericAddress(*Access);
  Value *Pointer = Address;
  for (unsigned Space : Spaces.drop_back()) {
    Instruction *Then = nullptr, *Else = nullptr;
    SplitBlockAndInsertIfThenElse(createIsInAddressSpace(B, Pointer, Space),
                                  Access, &Then, &Else);
    Access->moveBefore(Else->getIterator());
    B.SetInsertPoint(Then);
    Value *Resolved = createCast(B, Pointer, Space);
    Instruction *Copy = Access->clone();
    Copy->insertBefore(Then->getIterator());
    Copy->setOperand(Address.getOperandNo(), Resolved);
    if (!Access->use_empty())
      joinResults(*Copy, *Access);
    B.SetInsertPoint(Access);
  }
  Address = createCast(B, Pointer, Spaces.back());
}

/// A private or local address that the program holds as a number, in a register
/// or in memory, may come back as a generic pointer. So it takes the tag too.
static void tagNumbers(Function &F) {
  if (none_of(instructions(F), [](const Instruction &I) {
        return isa<IntToPtrInst, LoadInst>(I) && isGenericPointer(I.getType());
      }))
    return;
  for (Instruction &I : instructions(F)) {
    if (!isa<PtrToIntInst, StoreInst>(I))
      continue;
    auto *Ty = dyn_cast<PointerType>(I.getOperand(0)->getType());
    if (!Ty || !getTag(Ty->getAddressSpace()) ||
        (isa<PtrToIntInst>(I) && I.getType()->getIntegerBitWidth() <= 32))
      continue;
    IRBuilder<NoFolder> B(&I);
    I.setOperand(0, B.CreateAddrSpaceCast(I.getOperand(0),
                                          B.getPtrTy(AddressSpace::Generic)));
  }
}

/// Generic values become global ones, which have the same size.
static void retype(Function &F) {
  IRBuilder<NoFolder> B(F.getContext());
  PointerType *Ty = B.getPtrTy(AddressSpace::Global);
  // A compare-and-swap gives a pair.
  auto Retype = [&](llvm::Type *Old) -> llvm::Type * {
    if (auto *Pair = dyn_cast<StructType>(Old);
        Pair && Pair->getNumElements() == 2 &&
        isGenericPointer(Pair->getElementType(0)))
      return StructType::get(Ty, Pair->getElementType(1));
    return isGenericPointer(Old) ? Ty : nullptr;
  };
  for (Instruction &I : instructions(F)) {
    for (Use &Operand : I.operands())
      if (llvm::Type *New = Retype(Operand->getType());
          New && isa<ConstantData>(Operand))
        Operand = Constant::getNullValue(New);
    if (llvm::Type *New = Retype(I.getType()); New && !isa<CallBase>(I))
      I.mutateType(New);
  }
}

PreservedAnalyses LowerGenericPointersPass::run(Function &F,
                                                FunctionAnalysisManager &) {
  if (!usesGenericPointers(F))
    return PreservedAnalyses::all();
  expandConstantExpressions(F);
  tagNumbers(F);

  SmallVector<Instruction *> Accesses, Casts;
  SmallSetVector<unsigned, 4> Spaces;
  for (Instruction &I : instructions(F)) {
    if (getGenericAddress(I))
      Accesses.push_back(&I);
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&I)) {
      Casts.push_back(Cast);
      // Private and local pointers cannot come from outside the kernel.
      if (getTag(Cast->getSrcAddressSpace()))
        Spaces.insert(Cast->getSrcAddressSpace());
    }
  }
  Spaces.insert(AddressSpace::Global);
  for (Instruction *Access : reverse(Accesses))
    dispatch(Access, Spaces.getArrayRef());
  for (Instruction *Cast : Casts) {
    IRBuilder<NoFolder> B(Cast);
    Cast->replaceAllUsesWith(createCast(
        B, Cast->getOperand(0), Cast->getType()->getPointerAddressSpace()));
    Cast->eraseFromParent();
  }
  retype(F);
  return PreservedAnalyses::none();
}

bool Gen::usesGenericPointers(const Function &F) {
  auto Mentions = [](auto &Self, const Value *V) -> bool {
    if (isGenericPointer(V->getType()->getScalarType()) ||
        isa<AddrSpaceCastOperator>(V))
      return true;
    return isa<ConstantExpr, ConstantAggregate>(V) &&
           any_of(cast<User>(V)->operands(),
                  [&](const Value *Operand) { return Self(Self, Operand); });
  };
  return any_of(instructions(F), [&](const Instruction &I) {
    return Mentions(Mentions, &I) || any_of(I.operands(), [&](const Value *V) {
             return Mentions(Mentions, V);
           });
  });
}
