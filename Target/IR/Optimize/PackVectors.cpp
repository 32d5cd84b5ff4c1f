// gen-pack-vectors: keeps the data of block messages and dpas in whole vectors.
// As scalars, 8- and 16-bit elements would each be moved to a dword and back.
//
// Phis that together carry a result become one phi:
//
//   phi(extract(v, 0), a), phi(extract(v, 1), b)  ->  phi(v, <a, b>)
//
// An operand is built from its elements once for each block, and outside the
// loops in which it stays the same. Selection reads one that is a slice of
// another vector in place.

#include "Base/Intrinsics.h"
#include "IR/Ops/Elements.h"
#include "IR/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

using Elements = SmallVector<Value *, 8>;

static Value *stripBitCasts(Value *V) {
  while (isa<BitCastInst>(V) && !cast<BitCastInst>(V)->getSrcTy()->isVectorTy())
    V = cast<BitCastInst>(V)->getOperand(0);
  return V;
}

static Elements getInserted(IRBuilderBase &B, Value *Vector) {
  Elements Result(getLength(Vector->getType()));
  Value *Element;
  uint64_t At;
  while (match(Vector, m_InsertElt(m_Value(Vector), m_Value(Element),
                                   m_ConstantInt(At))))
    if (At < Result.size() && !Result[At])
      Result[At] = Element;
  for (auto [Index, Slot] : enumerate(Result))
    if (!Slot)
      Slot = B.CreateExtractElement(Vector, Index);
  return Result;
}

/// The vector that \p Parts are, unchanged.
static Value *findWhole(ArrayRef<Value *> Parts) {
  Value *Whole = nullptr, *Source;
  for (auto [Index, Part] : enumerate(Parts)) {
    if (!match(stripBitCasts(Part),
               m_ExtractElt(m_Value(Source), m_SpecificInt(Index))) ||
        (Whole && Source != Whole))
      return nullptr;
    Whole = Source;
  }
  return getLength(Whole->getType()) == Parts.size() ? Whole : nullptr;
}

/// Replaces \p Phis by the elements of a new phi of type \p Ty.
static PHINode *mergePhis(ArrayRef<PHINode *> Phis, llvm::Type *Ty) {
  BasicBlock *BB = Phis[0]->getParent();
  IRBuilder<> B(Phis[0]);
  PHINode *Merged = B.CreatePHI(Ty, Phis[0]->getNumIncomingValues());
  for (BasicBlock *From : Phis[0]->blocks()) {
    if (Merged->getBasicBlockIndex(From) >= 0) {
      Merged->addIncoming(Merged->getIncomingValueForBlock(From), From);
      continue;
    }
    B.SetInsertPoint(From->getTerminator());
    Elements Parts;
    for (PHINode *Phi : Phis)
      Parts.push_back(B.CreateBitCast(Phi->getIncomingValueForBlock(From),
                                      Ty->getScalarType()));
    Merged->addIncoming(createVector(B, Parts), From);
  }
  B.SetInsertPoint(BB->getFirstInsertionPt());
  for (auto [Index, Phi] : enumerate(Phis)) {
    Phi->replaceAllUsesWith(
        B.CreateBitCast(B.CreateExtractElement(Merged, Index), Phi->getType()));
    Phi->eraseFromParent();
  }
  return Merged;
}

/// Phis of one block that take all the elements of \p Vector along one edge.
static SmallVector<PHINode *> findCarriers(Value *Vector) {
  MapVector<std::pair<BasicBlock *, BasicBlock *>, SmallVector<PHINode *>>
      ByEdge;
  unsigned Length = getLength(Vector->getType());
  for (User *Extract : Vector->users()) {
    uint64_t Index;
    if (!match(Extract, m_ExtractElt(m_Value(), m_ConstantInt(Index))) ||
        Index >= Length)
      continue;
    for (SmallVector<Value *> Aliases = {Extract}; !Aliases.empty();)
      for (Use &U : Aliases.pop_back_val()->uses()) {
        if (isa<BitCastInst>(U.getUser()))
          Aliases.push_back(U.getUser());
        if (auto *Phi = dyn_cast<PHINode>(U.getUser())) {
          auto &Phis = ByEdge[{Phi->getIncomingBlock(U), Phi->getParent()}];
          Phis.resize(Length);
          Phis[Index] = Phi;
        }
      }
  }
  for (auto &[Edge, Phis] : ByEdge)
    if (!is_contained(Phis, nullptr))
      return Phis;
  return {};
}

namespace {
class OperandBuilder {
  const LoopInfo &LI;
  std::map<std::pair<BasicBlock *, Elements>, Value *> Built;

public:
  SmallVector<WeakTrackingVH> MaybeDead;

  explicit OperandBuilder(const LoopInfo &LI) : LI(LI) {}
  void rebuild(Use &U, Instruction *Before);
};
} // namespace

void OperandBuilder::rebuild(Use &U, Instruction *Before) {
  if (!isa<InsertElementInst>(U))
    return;
  IRBuilder<> B(Before);
  Elements Parts = getInserted(B, U);
  MaybeDead.push_back(U.get());
  Value *Whole = findWhole(Parts);
  if (!Whole && !isa<PHINode>(U.getUser()))
    for (const Loop *L = LI.getLoopFor(Before->getParent());
         L && L->getLoopPredecessor() &&
         all_of(Parts, [&](Value *Part) { return L->isLoopInvariant(Part); });
         L = L->getParentLoop())
      Before = L->getLoopPredecessor()->getTerminator();

  B.SetInsertPoint(Before);
  Value *&Vector = Built[{Before->getParent(), Parts}];
  auto *Earlier = dyn_cast_or_null<Instruction>(Vector);
  if (!Vector || (Earlier && Earlier->getParent() == Before->getParent() &&
                  !Earlier->comesBefore(Before)))
    Vector =
        Whole ? B.CreateBitCast(Whole, U->getType()) : createVector(B, Parts);
  U = Vector;
}

PreservedAnalyses PackVectorsPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  SmallVector<Instruction *> Work;
  for (Instruction &I : instructions(F))
    if (hasPackedData(getIntrinsicOpcode(&I)))
      Work.push_back(&I);
  if (Work.empty())
    return PreservedAnalyses::all();

  size_t NumCalls = Work.size();
  for (size_t Next = 0; Next != Work.size(); ++Next) {
    Instruction *Vector = Work[Next];
    if (Vector->getType()->isVectorTy())
      for (SmallVector<PHINode *> Phis; !(Phis = findCarriers(Vector)).empty();)
        Work.push_back(mergePhis(Phis, Vector->getType()));
  }

  OperandBuilder Operands(FAM.getResult<LoopAnalysis>(F));
  for (Instruction *Call : ArrayRef(Work).take_front(NumCalls))
    for (Use &U : cast<CallInst>(Call)->args())
      Operands.rebuild(U, Call);
  for (Instruction *Phi : drop_begin(Work, NumCalls))
    for (Use &U : Phi->operands())
      Operands.rebuild(
          U, cast<PHINode>(Phi)->getIncomingBlock(U)->getTerminator());
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands.MaybeDead);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
