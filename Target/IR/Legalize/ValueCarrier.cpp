// Finds the values that a shared block cuts off from their uses, and gives each
// a phi there.

#include "IR/Legalize/ValueCarrier.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::Gen;

/// Walks back from the uses of \p I as if each site were still an edge.
BitVector ValueCarrier::findCrossedSites(Instruction &I) const {
  BitVector Sites(Before.size());
  SmallVector<BasicBlock *> Pending;
  for (Use &U : I.uses()) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    Pending.push_back(Phi ? Phi->getIncomingBlock(U)
                          : cast<Instruction>(U.getUser())->getParent());
  }
  SmallPtrSet<BasicBlock *, 16> Seen = {I.getParent()};
  while (!Pending.empty()) {
    BasicBlock *BB = Pending.pop_back_val();
    if (!Seen.insert(BB).second)
      continue;
    if (auto Site = SiteOf.find(BB); Site != SiteOf.end()) {
      Sites.set(Site->second);
      Pending.push_back(Before[Site->second]);
    } else {
      append_range(Pending, predecessors(BB));
    }
  }
  return Sites;
}

PHINode *ValueCarrier::takeSlot(llvm::Type *Ty, const BitVector &Sites) {
  if (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy() ||
      (MixesPointers && Ty->isPointerTy()))
    for (Slot &S : Slots[Ty])
      if (!S.Taken.anyCommon(Sites)) {
        S.Taken |= Sites;
        return S.Phi;
      }
  PHINode *Phi = PHINode::Create(Ty, Before.size(), "", Shared.begin());
  for (BasicBlock *From : Before)
    Phi->addIncoming(PoisonValue::get(Ty), From);
  Slots[Ty].push_back({Phi, Sites});
  return Phi;
}

void ValueCarrier::carry(Instruction &I) {
  BitVector Sites = findCrossedSites(I);
  SmallVector<Use *> Uses(make_pointer_range(I.uses()));
  PHINode *Phi = takeSlot(I.getType(), Sites);
  SSAUpdater Updater;
  Updater.Initialize(I.getType(), I.getName());
  Updater.AddAvailableValue(I.getParent(), &I);
  for (unsigned Site : Sites.set_bits())
    Updater.AddAvailableValue(After[Site], Phi);
  for (unsigned Site : Sites.set_bits())
    Phi->setIncomingValue(Site, Updater.GetValueAtEndOfBlock(Before[Site]));
  for (Use *U : Uses)
    Updater.RewriteUseAfterInsertions(*U);
}

void ValueCarrier::run() {
  DominatorTree DT(*Shared.getParent());
  SmallVector<Instruction *> Cut;
  for (Instruction &I : instructions(Shared.getParent()))
    if (any_of(I.uses(), [&](const Use &U) { return !DT.dominates(&I, U); }))
      Cut.push_back(&I);
  for (Instruction *I : Cut)
    carry(*I);
}
