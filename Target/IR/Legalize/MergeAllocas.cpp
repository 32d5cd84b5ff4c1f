// gen-merge-allocas: lets private objects that are never live together share
// their memory. Each inlined call brings its own copy of the callee's arrays,
// so a kernel could otherwise exceed the scratch limit that its source
// respects.

#include "IR/Passes.h"
#include "llvm/Analysis/StackLifetime.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::Gen;

/// Below this, separate objects are worth more: each gets the layout that suits
/// its accesses.
static constexpr uint64_t MinTotalBytes = 2048;

static uint64_t getSize(const AllocaInst *Object) {
  return *Object->getAllocationSize(Object->getDataLayout());
}

namespace {
struct Slot {
  AllocaInst *Largest;
  StackLifetime::LiveRange Live;
};
} // namespace

PreservedAnalyses MergeAllocasPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  SmallVector<AllocaInst *> Objects;
  uint64_t Total = 0;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Object = dyn_cast<AllocaInst>(&I);
        Object && Object->isStaticAlloca()) {
      Objects.push_back(Object);
      Total += getSize(Object);
    }
  if (Total < MinTotalBytes || Objects.size() < 2)
    return PreservedAnalyses::all();

  sort(Objects, [](AllocaInst *X, AllocaInst *Y) {
    return getSize(X) == getSize(Y) ? X->comesBefore(Y)
                                    : getSize(X) > getSize(Y);
  });
  SmallVector<const AllocaInst *> Tracked(Objects.begin(), Objects.end());
  StackLifetime Lifetimes(F, Tracked, StackLifetime::LivenessType::May);
  Lifetimes.run();

  SmallVector<Slot> Slots;
  for (AllocaInst *Object : Objects) {
    const StackLifetime::LiveRange &Live = Lifetimes.getLiveRange(Object);
    Slot *Free =
        find_if(Slots, [&](Slot &S) { return !S.Live.overlaps(Live); });
    if (Free == Slots.end()) {
      Slots.push_back({Object, Live});
      continue;
    }
    Free->Live.join(Live);
    AllocaInst *Shared = Free->Largest;
    Shared->setAlignment(std::max(Shared->getAlign(), Object->getAlign()));
    if (Object->comesBefore(Shared))
      Shared->moveBefore(Object->getIterator());
    Object->replaceAllUsesWith(Shared);
  }
  if (Slots.size() == Objects.size())
    return PreservedAnalyses::all();

  // Neither the markers nor the types of accesses tell objects apart any more.
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (I.isLifetimeStartOrEnd() || (isa<AllocaInst>(I) && I.use_empty()))
      I.eraseFromParent();
    else if (I.mayReadOrWriteMemory())
      I.setAAMetadata(AAMDNodes());
  }
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
