// gen-merge-accesses: runs LLVM's load and store vectorizer, whose time grows
// with the square of the accesses in a block, on pieces of bounded size.

#include "Base/Intrinsics.h"
#include "IR/Optimize/Motion.h"
#include "IR/Optimize/Polynomial.h"
#include "IR/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Vectorize/LoadStoreVectorizer.h"

using namespace llvm;

/// A multiple of every vector length, so that a regular run loses no merge.
static constexpr unsigned AccessesPerPiece = 768;

static void mergeInPieces(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<Instruction *> Starts;
  for (BasicBlock &BB : F) {
    unsigned Count = 0;
    for (Instruction &I : BB)
      if (isa<LoadInst, StoreInst>(I) && Count++ &&
          Count % AccessesPerPiece == 1)
        Starts.push_back(&I);
  }

  // In these orders each instruction moves once.
  SmallVector<BasicBlock *> Pieces;
  for (Instruction *Start : reverse(Starts))
    Pieces.push_back(Start->getParent()->splitBasicBlock(Start));
  if (!Pieces.empty())
    FAM.invalidate(F, PreservedAnalyses::none());
  LoadStoreVectorizerPass().run(F, FAM);
  for (BasicBlock *Piece : reverse(Pieces))
    MergeBlockIntoPredecessor(Piece);
}

/// \p Index, an extension, as a sum of extensions and a constant.
static Value *pullOutConstant(IRBuilderBase &B, Instruction &Index) {
  Gen::Polynomial Sum(&Index);
  Value *Constant =
      ConstantInt::get(Index.getType(), Sum.takeConstant(),
                       /*IsSigned=*/false, /*ImplicitTrunc=*/true);
  return B.CreateAdd(Sum.build(B, Index.getType()), Constant);
}

namespace {
struct ReplacedIndex {
  WeakVH GEP;
  Instruction *Original;
};
} // namespace

static Use &getLastIndex(User &GEP) { return *std::prev(GEP.op_end()); }

/// LLVM 22's vectorizer compares extended indices by rules of its own, which
/// overlook the types of the GEPs and some wrapping. It leaves a sum to scalar
/// evolution, which is exact.
static SmallVector<ReplacedIndex> hideExtensions(Function &F) {
  SmallVector<ReplacedIndex> Replaced;
  for (Instruction &I : instructions(F)) {
    if (!isa<GetElementPtrInst>(I) || !I.getType()->isPointerTy() ||
        !isa<SExtInst, ZExtInst>(getLastIndex(I)))
      continue;
    IRBuilder<NoFolder> B(&I);
    Replaced.push_back({&I, cast<Instruction>(getLastIndex(I))});
    getLastIndex(I) = pullOutConstant(B, *Replaced.back().Original);
  }
  return Replaced;
}

/// A GEP may have moved above its old index.
static void restoreExtensions(ArrayRef<ReplacedIndex> Replaced) {
  for (const auto &[Handle, Original] : Replaced)
    if (auto *GEP = cast_or_null<Instruction>(Handle);
        GEP && Gen::hoistArithmetic(Original, *GEP))
      getLastIndex(*GEP) = Original;
}

/// LLVM merges nothing across a volatile store, which might not return. These
/// do, as they reach nothing outside the GPU.
static bool isInternalVolatile(const StoreInst &Store) {
  return Store.isVolatile() && !Store.isAtomic() &&
         is_contained({Gen::AddressSpace::Private, Gen::AddressSpace::Local},
                      Store.getPointerAddressSpace());
}

/// LLVM 22's vectorizer takes the accesses of a chain to be whole elements
/// apart, which these need not be.
static bool isMisaligned(const LoadInst &Load) {
  return Load.isSimple() &&
         Load.getAlign() <
             Load.getDataLayout()
                 .getTypeStoreSize(Load.getType()->getScalarType())
                 .getFixedValue();
}

static bool needsDisguise(const Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return isInternalVolatile(*Store);
  return isa<LoadInst>(I) && isMisaligned(cast<LoadInst>(I));
}

/// An unordered access is neither merged nor moved, and is no obstacle.
static void setDisguised(Instruction &Access, bool Disguised) {
  AtomicOrdering Order =
      Disguised ? AtomicOrdering::Unordered : AtomicOrdering::NotAtomic;
  if (auto *Store = dyn_cast<StoreInst>(&Access)) {
    Store->setVolatile(!Disguised);
    Store->setOrdering(Order);
  } else {
    cast<LoadInst>(Access).setOrdering(Order);
  }
}

PreservedAnalyses Gen::MergeAccessesPass::run(Function &F,
                                              FunctionAnalysisManager &FAM) {
  SmallVector<ReplacedIndex> Replaced = hideExtensions(F);

  SmallVector<Instruction *> Disguised(
      make_pointer_range(make_filter_range(instructions(F), needsDisguise)));
  for (Instruction *Access : Disguised)
    setDisguised(*Access, true);
  mergeInPieces(F, FAM);
  for (Instruction *Access : Disguised)
    setDisguised(*Access, false);
  restoreExtensions(Replaced);
  return PreservedAnalyses::none();
}
