// Carries values through a block that many paths share.

#ifndef GEN_IR_LEGALIZE_VALUECARRIER_H
#define GEN_IR_LEGALIZE_VALUECARRIER_H

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace llvm::Gen {

/// Repairs SSA after several edges, the sites, have been led through one shared
/// block that branches on to where each went. Values of different sites take
/// turns in one phi, so that the phis are no more than one site needs.
class ValueCarrier {
  struct Slot {
    PHINode *Phi;
    BitVector Taken;
  };

  BasicBlock &Shared;
  bool MixesPointers;
  /// The blocks that each site lay between.
  SmallVector<BasicBlock *> Before, After;
  DenseMap<BasicBlock *, unsigned> SiteOf;
  DenseMap<llvm::Type *, SmallVector<Slot>> Slots;

  BitVector findCrossedSites(Instruction &I) const;
  PHINode *takeSlot(llvm::Type *Ty, const BitVector &Sites);
  void carry(Instruction &I);

public:
  /// Mixed pointers can no longer be traced to their objects.
  ValueCarrier(BasicBlock &Shared, bool MixesPointers)
      : Shared(Shared), MixesPointers(MixesPointers) {}
  void addSite(BasicBlock *From, BasicBlock *To) {
    SiteOf[To] = Before.size();
    Before.push_back(From);
    After.push_back(To);
  }
  void run();
};

} // namespace llvm::Gen

#endif
