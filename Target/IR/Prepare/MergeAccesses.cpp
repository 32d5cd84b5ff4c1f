// gen-merge-accesses: runs LLVM's load and store vectorizer, whose time grows
// with the square of the accesses in a block, on pieces of bounded size.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Vectorize/LoadStoreVectorizer.h"

using namespace llvm;

/// A multiple of every vector length, so that a regular run loses no merge.
static constexpr unsigned AccessesPerPiece = 768;

static PreservedAnalyses mergeInPieces(Function &F,
                                       FunctionAnalysisManager &FAM) {
  SmallVector<Instruction *> Starts;
  for (BasicBlock &BB : F) {
    unsigned Count = 0;
    for (Instruction &I : BB)
      if (isa<LoadInst, StoreInst>(I) && Count++ &&
          Count % AccessesPerPiece == 1)
        Starts.push_back(&I);
  }
  if (Starts.empty())
    return LoadStoreVectorizerPass().run(F, FAM);

  // In these orders each instruction moves once.
  SmallVector<BasicBlock *> Pieces;
  for (Instruction *Start : reverse(Starts))
    Pieces.push_back(Start->getParent()->splitBasicBlock(Start));
  FAM.invalidate(F, PreservedAnalyses::none());
  LoadStoreVectorizerPass().run(F, FAM);
  for (BasicBlock *Piece : reverse(Pieces))
    MergeBlockIntoPredecessor(Piece);
  return PreservedAnalyses::none();
}

/// LLVM 22's vectorizer compares the indices of two GEPs on one pointer without
/// looking at their types, and so takes a[i] for ((long *)a)[i]. Each further
/// type therefore gets its own copy of the pointer.
static bool separateStrides(Function &F) {
  DenseMap<Value *, Type *> FirstType;
  DenseMap<std::pair<Value *, Type *>, Instruction *> Copies;
  for (Instruction &I : instructions(F)) {
    auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    if (!GEP || GEP->hasAllConstantIndices())
      continue;
    Value *Base = GEP->getPointerOperand();
    Type *Ty = GEP->getSourceElementType();
    if (FirstType.try_emplace(Base, Ty).first->second == Ty)
      continue;
    Instruction *&Copy = Copies[{Base, Ty}];
    if (!Copy) {
      auto *Def = dyn_cast<Instruction>(Base);
      Copy = GetElementPtrInst::CreateInBounds(
          Ty, Base, ConstantInt::get(F.getContext(), APInt(64, 0)), "",
          Def ? *Def->getInsertionPointAfterDef() : F.front().begin());
    }
    GEP->setOperand(0, Copy);
  }
  return !Copies.empty();
}

/// Whether \p Store is volatile, but cannot reach anything outside the GPU.
static bool isInternalVolatile(const StoreInst &Store) {
  return Store.isVolatile() && !Store.isAtomic() &&
         is_contained({Gen::AddressSpace::Private, Gen::AddressSpace::Local},
                      Store.getPointerAddressSpace());
}

PreservedAnalyses Gen::MergeAccessesPass::run(Function &F,
                                              FunctionAnalysisManager &FAM) {
  bool Changed = separateStrides(F);
  if (Changed)
    FAM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());

  // LLVM merges nothing across a volatile store, which might not return. These
  // do, so they pose as unordered ones, which are neither merged nor moved.
  SmallVector<StoreInst *> Disguised;
  for (Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && isInternalVolatile(*Store)) {
      Store->setVolatile(false);
      Store->setOrdering(AtomicOrdering::Unordered);
      Disguised.push_back(Store);
    }
  PreservedAnalyses Preserved = mergeInPieces(F, FAM);
  for (StoreInst *Store : Disguised) {
    Store->setOrdering(AtomicOrdering::NotAtomic);
    Store->setVolatile(true);
  }
  return Changed ? PreservedAnalyses::none() : Preserved;
}
