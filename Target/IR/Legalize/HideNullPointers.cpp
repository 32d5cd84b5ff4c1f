// gen-hide-null-pointers: LLVM 22's inference of address spaces gives none to a
// phi that only null and undefined pointers lead to, and leaves its users
// without an operand. A freeze of those pointers makes it a generic one.

#include "IR/Ops/Memory.h"
#include "IR/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

static bool holdsGenericPointers(const Value *V) {
  return isGenericPointer(V->getType()->getScalarType());
}

static bool derivesPointer(const Value *V) {
  return holdsGenericPointers(V) &&
         isa<PHINode, SelectInst, GetElementPtrInst>(V);
}

PreservedAnalyses HideNullPointersPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  SetVector<const Value *> Real;
  for (Instruction &I : instructions(F))
    if (derivesPointer(&I) && any_of(I.operand_values(), [](Value *V) {
          return holdsGenericPointers(V) && !derivesPointer(V) &&
                 !isa<ConstantData>(V);
        }))
      Real.insert(&I);
  for (size_t Next = 0; Next != Real.size(); ++Next)
    for (const User *U : Real[Next]->users())
      if (derivesPointer(U))
        Real.insert(U);

  bool Changed = false;
  IRBuilder<> B(&F.getEntryBlock().front());
  SmallDenseMap<Value *, Value *> Frozen;
  for (Instruction &I : instructions(F)) {
    if (!derivesPointer(&I) || Real.contains(&I))
      continue;
    for (Use &U : I.operands())
      if (holdsGenericPointers(U) && isa<ConstantData>(U)) {
        Value *&Hidden = Frozen[U];
        U = Hidden = Hidden ? Hidden : B.CreateFreeze(U);
        Changed = true;
      }
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
