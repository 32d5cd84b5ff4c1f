// gen-find-indirect-accesses: counts the accesses that may reach global memory
// other than a kernel's buffers and variables, and marks the arguments that
// their addresses come from. The driver keeps such memory resident only for a
// kernel that says so, so any pointer of unknown origin counts.

#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "IR/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::Gen;

using ValueSet = SmallSetVector<const Value *, 16>;

/// Whether the result of \p U points into whatever its pointer operands do.
static bool keepsOrigin(const User *U) {
  return isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst, BitCastInst,
             AddrSpaceCastInst>(U);
}

static bool hasUnknownOrigin(const Value *V) {
  if (isa<Constant>(V) && V->getType()->isPointerTy())
    return !isa<GlobalVariable, ConstantData>(getUnderlyingObject(V, 0));
  return isa<Instruction>(V) && V->getType()->isPointerTy() &&
         !keepsOrigin(cast<User>(V));
}

static ValueSet findUnknownPointers(const Function &F) {
  ValueSet Unknown;
  for (const Instruction &I : instructions(F))
    if (hasUnknownOrigin(&I) ||
        (keepsOrigin(&I) && any_of(I.operands(), hasUnknownOrigin)))
      Unknown.insert(&I);
  for (size_t Next = 0; Next != Unknown.size(); ++Next)
    for (const User *U : Unknown[Next]->users())
      if (keepsOrigin(U))
        Unknown.insert(U);
  return Unknown;
}

/// The pointer or the i64 with which \p I reaches global memory, if it does.
static const Value *getFlatAddress(const Instruction &I) {
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    const Value *Pointer = I.getOperand(isa<StoreInst>(I));
    bool IsFlat = !is_contained(
        {AddressSpace::Private, AddressSpace::Local, AddressSpace::Surface},
        Pointer->getType()->getPointerAddressSpace());
    return IsFlat ? Pointer : nullptr;
  }
  if (getIntrinsicOpcode(&I) && I.mayReadOrWriteMemory() &&
      I.getOperand(0)->getType()->isIntegerTy(64))
    return I.getOperand(0);
  return nullptr;
}

/// Follows \p Sources back to the arguments that they are computed from.
static void markArguments(Function &F, ValueSet Sources) {
  for (size_t Next = 0; Next != Sources.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Sources[Next]);
    if (!I || I->mayReadFromMemory())
      continue;
    auto GetImmediate = [&](unsigned N) {
      return cast<ConstantInt>(I->getOperand(N))->getZExtValue();
    };
    if (isa<GetElementPtrInst>(I))
      Sources.insert(I->getOperand(0));
    else if (getIntrinsicOpcode(I) != G_GEN_ARGUMENT)
      Sources.insert(I->value_op_begin(), I->value_op_end());
    else if (ArgKind(GetImmediate(0)) == ArgKind::Explicit &&
             I->getType()->isIntegerTy(64) && GetImmediate(1) < F.arg_size())
      F.addParamAttr(GetImmediate(1),
                     Attribute::get(F.getContext(), HoldsAddressAttr));
  }
}

PreservedAnalyses FindIndirectAccessesPass::run(Function &F,
                                                FunctionAnalysisManager &) {
  ValueSet Unknown = findUnknownPointers(F), Addresses;
  unsigned Loads = 0, Stores = 0, Atomics = 0;
  for (const Instruction &I : instructions(F)) {
    const Value *Address = getFlatAddress(I);
    if (!Address)
      continue;
    if (auto *Cast = dyn_cast<PtrToIntOperator>(Address))
      Address = Cast->getPointerOperand();
    if (Address->getType()->isPointerTy() && !Unknown.contains(Address) &&
        !hasUnknownOrigin(Address))
      continue;
    Addresses.insert(Address);
    ++(I.isAtomic()                                ? Atomics
       : isa<LoadInst>(I) || !I.mayWriteToMemory() ? Loads
                                                   : Stores);
  }
  markArguments(F, std::move(Addresses));
  for (auto [Name, Count] : {std::pair(IndirectLoadsAttr, Loads),
                             std::pair(IndirectStoresAttr, Stores),
                             std::pair(IndirectAtomicsAttr, Atomics)})
    if (Count)
      F.addFnAttr(Name, utostr(Count));
  return PreservedAnalyses::all();
}
