// Stores that write more than they should.

#include "Expressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

// store (insertelement (load P), X, I), P  ->  store X, &P[I]
void Gen::storeSingleElements(Shader &, Module &M) {
  SmallVector<StoreInst *> Stores;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Store = dyn_cast<StoreInst>(&I))
        Stores.push_back(Store);
  for (StoreInst *Store : Stores) {
    Value *Pointer = Store->getPointerOperand(), *Element, *Index;
    Instruction *Load;
    if (!match(Store->getValueOperand(),
               m_OneUse(m_InsertElt(
                   m_CombineAnd(m_Instruction(Load),
                                m_OneUse(m_Load(m_Specific(Pointer)))),
                   m_Value(Element), m_Value(Index)))) ||
        isa<AllocaInst>(getUnderlyingObject(Pointer)))
      continue;
    IRBuilder<> B(Store);
    B.CreateStore(Element, B.CreateGEP(Element->getType(), Pointer, Index));
    auto *Insert = cast<Instruction>(Store->getValueOperand());
    for (Instruction *Dead : {cast<Instruction>(Store), Insert, Load})
      Dead->eraseFromParent();
  }
}

// The copy that an out parameter refers to has bits, and is written as words.
void Gen::widenBoolTemporaries(Shader &, Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && Slot->getAllocatedType()->isIntOrIntVectorTy(1)) {
        Slot->setAllocatedType(
            Slot->getAllocatedType()->getWithNewBitWidth(32));
        Slot->setAlignment(std::max(Slot->getAlign(), Align(4)));
      }
}
