// gen-store-components: makes a store to some components of a vector write only
// those. Clang reads the vector and writes it back whole, which would undo what
// other work-items store in the rest meanwhile.
//
//   store (insertelement (load p), x, 1), p  ->  store x, p + 1
//
// This runs first, before the optimiser can move the load from the store.

#include "Base/Intrinsics.h"
#include "IR/Ops/Elements.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"

#define DEBUG_TYPE "gen-store-components"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumNarrowed, "Number of stores narrowed to their components");

/// The load of the vector that \p Store replaces, if no write lies between.
static LoadInst *findOldVector(StoreInst &Store) {
  constexpr unsigned MaxDistance = 16;
  Instruction *I = Store.getPrevNode();
  for (unsigned Steps = 0; I && Steps != MaxDistance;
       ++Steps, I = I->getPrevNode()) {
    if (auto *Load = dyn_cast<LoadInst>(I);
        Load && Load->getPointerOperand() == Store.getPointerOperand() &&
        Load->getType() == Store.getValueOperand()->getType())
      return Load->isAtomic() ? nullptr : Load;
    if (I->mayWriteToMemory())
      break;
  }
  return nullptr;
}

/// The vector and the index that an element comes from, as far as shuffles and
/// insertions of others lead. The vector is null for an undefined element.
static std::pair<Value *, int> trace(Value *Vector, int Index) {
  constexpr unsigned MaxDepth = 16;
  for (unsigned Depth = 0; Depth != MaxDepth; ++Depth) {
    if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(Vector)) {
      int Length = getLength(Shuffle->getOperand(0)->getType());
      Index = Shuffle->getMaskValue(Index);
      if (Index < 0)
        return {nullptr, 0};
      Vector = Shuffle->getOperand(Index / Length);
      Index %= Length;
      continue;
    }
    auto *Insert = dyn_cast<InsertElementInst>(Vector);
    auto *At = Insert ? dyn_cast<ConstantInt>(Insert->getOperand(2)) : nullptr;
    if (!At || At->equalsInt(Index))
      break;
    Vector = Insert->getOperand(0);
  }
  return {isa<UndefValue>(Vector) ? nullptr : Vector, Index};
}

/// Whether \p Vector is \p Old or, as a vector of three is, the start of it.
static bool isUnchanged(Value *Vector, const LoadInst &Old) {
  return all_of(seq<int>(getLength(Vector->getType())), [&](int Index) {
    auto [Source, From] = trace(Vector, Index);
    return Source == &Old && From == Index;
  });
}

/// Gives whether it has stored all that \p Store changes in \p Old.
static bool storeChanges(StoreInst &Store, const LoadInst &Old) {
  Value *Vector = Store.getValueOperand();
  llvm::Type *Element = Vector->getType()->getScalarType();
  uint64_t Bytes = Store.getDataLayout().getTypeAllocSize(Element);
  if (Store.getDataLayout().getTypeSizeInBits(Element) != 8 * Bytes)
    return false;
  IRBuilder<> B(&Store);
  auto Write = [&](Value *Data, Value *Index, uint64_t Offset) {
    B.CreateAlignedStore(
        Data, B.CreateInBoundsGEP(Element, Store.getPointerOperand(), Index),
        commonAlignment(Store.getAlign(), Offset), Store.isVolatile());
  };

  SmallVector<int, 16> Changed;
  bool KeepsAny = false;
  auto *Indexed = dyn_cast_or_null<InsertElementInst>(trace(Vector, 0).first);
  for (int Index : seq<int>(getLength(Vector->getType()))) {
    auto [Source, From] = trace(Vector, Index);
    if (Source && (Source != Indexed || From != Index))
      Indexed = nullptr;
    if (Source == &Old && From == Index)
      KeepsAny = true;
    else if (Source)
      Changed.push_back(Index);
  }
  if (Indexed && !isa<Constant>(Indexed->getOperand(2)) &&
      isUnchanged(Indexed->getOperand(0), Old)) {
    Write(Indexed->getOperand(1),
          B.CreateZExtOrTrunc(Indexed->getOperand(2), B.getInt64Ty()), Bytes);
    return true;
  }
  if (!KeepsAny || Changed.empty())
    return false;
  for (int Index : Changed)
    Write(B.CreateExtractElement(Vector, Index), B.getInt64(Index),
          Index * Bytes);
  return true;
}

PreservedAnalyses StoreComponentsPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || Store->isAtomic() ||
        Store->getPointerAddressSpace() == AddressSpace::Private ||
        !isa<FixedVectorType>(Store->getValueOperand()->getType()))
      continue;
    LoadInst *Old = findOldVector(*Store);
    if (!Old || !storeChanges(*Store, *Old))
      continue;
    // The program never asked for this read.
    if (Store->isVolatile() && Old->hasOneUse())
      Old->setVolatile(false);
    ++NumNarrowed;
    Store->eraseFromParent();
    Changed = true;
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
