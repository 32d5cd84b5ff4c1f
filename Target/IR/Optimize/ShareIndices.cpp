// gen-share-indices: computes one per-lane index for the signed indices that
// differ only by constants and loop counters, however deep those lie.
//
//   p[y * 640 + x], p[(y + 1) * 640 + x]  ->  q = p + (y * 640 + x); *q, q[640]
//
// An index whose arithmetic is all `nsw` equals its polynomial, so the distance
// between two is exact. The shared index must be exact too. It is one that the
// program has used, or else it is computed in 64 bits. The optimiser drops the
// flags when it multiplies a constant out, so this runs early.

#include "IR/Optimize/Indices.h"
#include "IR/Optimize/Polynomial.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

/// How many of the latest families, or of a family's bases, are tried.
static constexpr size_t MaxCandidates = 16;

namespace {
/// An index, as its family's polynomial plus Offset.
struct Member {
  GetElementPtrInst *GEP;
  /// Constants, and multiples of counters that all lanes share.
  Polynomial Offset;
  /// The outermost loop that has a counter in Offset.
  const Loop *Outermost;
  /// The member that this one is computed from, which may be itself.
  const Member *Base = nullptr;
  /// Of a base: its i64 index, and its Offset in the first iteration.
  Value *Index = nullptr, *FirstOffset = nullptr;
};

struct Family {
  Polynomial Shared;
  SmallVector<Member, 0> Members;
};

class IndexSharer {
  Function &F;
  FunctionAnalysisManager &FAM;
  DominatorTree &DT;
  LoopInfo &LI;
  IRBuilder<> B;
  SmallVector<Family, 0> Families;

  bool isUniform(Value *V) const {
    return FAM.getResult<UniformityInfoAnalysis>(F).isUniform(V);
  }
  const Loop *getCountedLoop(Value *V, const Instruction &At) const;
  Member takeOffset(GetElementPtrInst &GEP, Polynomial &Index) const;
  bool canBeBase(const Member &M) const;
  unsigned chooseBases(Family &Fam) const;
  void buildBase(Member &M, const Polynomial &Shared);
  void rewrite(Member &M, Value *Index, Value *FirstOffset,
               Instruction *Shared);
  void share(Family &Fam);

public:
  IndexSharer(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        LI(FAM.getResult<LoopAnalysis>(F)), B(F.getContext()) {}
  void run();
};
} // namespace

static Value *getStart(Value *Counter, const Loop &L) {
  return cast<PHINode>(Counter)->getIncomingValueForBlock(
      L.getLoopPredecessor());
}

/// The loop around \p At that \p V counts in all lanes alike, or null.
const Loop *IndexSharer::getCountedLoop(Value *V, const Instruction &At) const {
  auto *Phi = dyn_cast<PHINode>(V);
  BinaryOperator *Next;
  Value *Start, *Step;
  if (!Phi || !LI.isLoopHeader(Phi->getParent()) ||
      !matchSimpleRecurrence(Phi, Next, Start, Step))
    return nullptr;
  const Loop *L = LI.getLoopFor(Phi->getParent());
  bool Counts = L->contains(&At) && L->getLoopPredecessor() &&
                ((isa<Constant>(Start) && isa<Constant>(Step)) || isUniform(V));
  return Counts ? L : nullptr;
}

Member IndexSharer::takeOffset(GetElementPtrInst &GEP,
                               Polynomial &Index) const {
  SmallVector<Value *, 8> Counters, Others;
  for (const Polynomial::Term &T : Index.terms())
    for (Polynomial::Factor Factor : T.Factors)
      (getCountedLoop(Factor.getPointer(), GEP) ? Counters : Others)
          .push_back(Factor.getPointer());

  // From the innermost loop out, while all else in the index stays the same.
  const Loop *Outermost = nullptr;
  for (const Loop *L = LI.getLoopFor(GEP.getParent()); L && !Counters.empty();
       L = L->getParentLoop()) {
    if (!all_of(Others, [&](Value *V) { return isInvariantIn(*L, V); }))
      break;
    for (Value *Counter : Counters)
      if (getCountedLoop(Counter, GEP) == L) {
        Outermost = L;
        Others.push_back(getStart(Counter, *L));
      }
  }

  auto Varies = [&](Polynomial::Factor Factor) {
    return Outermost && is_contained(Counters, Factor.getPointer()) &&
           !Outermost->isLoopInvariant(Factor.getPointer());
  };
  auto IsShared = [&](Polynomial::Factor Factor) {
    return Varies(Factor) || isUniform(Factor.getPointer());
  };
  if (any_of(Index.terms(), [&](const Polynomial::Term &T) {
        return any_of(T.Factors, Varies) && !all_of(T.Factors, IsShared);
      }))
    Outermost = nullptr;
  Polynomial Offset = Index.take([&](const Polynomial::Term &T) {
    return T.Factors.empty() || any_of(T.Factors, Varies);
  });
  return {&GEP, std::move(Offset), Outermost};
}

/// Whether \p L, once entered, runs its whole body.
static bool completesAnIteration(const Loop &L) {
  CmpPredicate Predicate;
  Value *Counter;
  ConstantInt *Limit;
  BasicBlock *IfTrue, *IfFalse;
  if (L.getExitingBlock() == L.getLoopLatch())
    return true;
  if (L.getExitingBlock() != L.getHeader() || !L.getLoopPredecessor() ||
      !match(L.getHeader()->getTerminator(),
             m_Br(m_ICmp(Predicate, m_Value(Counter), m_ConstantInt(Limit)),
                  IfTrue, IfFalse)) ||
      !isa<PHINode>(Counter) ||
      cast<PHINode>(Counter)->getParent() != L.getHeader())
    return false;
  auto *Start = dyn_cast<ConstantInt>(getStart(Counter, L));
  return Start && L.contains(ICmpInst::compare(Start->getValue(),
                                               Limit->getValue(), Predicate)
                                 ? IfTrue
                                 : IfFalse);
}

/// Whether the index of \p M cannot have overflowed in the first iteration of
/// its loops, because the program has accessed memory with it.
bool IndexSharer::canBeBase(const Member &M) const {
  if (!programUndefinedIfPoison(M.GEP))
    return false;
  if (!M.Outermost)
    return true;
  const BasicBlock *BB = M.GEP->getParent();
  for (const Loop *L = LI.getLoopFor(BB);; L = L->getParentLoop()) {
    if (!L->getLoopLatch() || !DT.dominates(BB, L->getLoopLatch()))
      return false;
    if (L == M.Outermost)
      return true;
    if (!completesAnIteration(*L))
      return false;
    BB = L->getHeader();
  }
}

/// Returns how many indices the family then computes, at the least.
unsigned IndexSharer::chooseBases(Family &Fam) const {
  SmallVector<const Member *> Bases;
  unsigned Unshared = 0;
  for (Member &M : Fam.Members) {
    for (const Member *Base : ArrayRef(Bases).take_back(MaxCandidates))
      if (const Loop *L = LI.getLoopFor(Base->GEP->getParent());
          DT.dominates(Base->GEP, M.GEP) && (!L || L->contains(M.GEP)))
        M.Base = Base;
    if (!M.Base && canBeBase(M))
      Bases.push_back(M.Base = &M);
    if (!M.Base)
      Unshared += M.Outermost ? 2 : 1;
  }
  return Bases.size() + Unshared;
}

void IndexSharer::buildBase(Member &M, const Polynomial &Shared) {
  auto AtStart = [&](Value *V) {
    const Loop *L = M.Outermost ? getCountedLoop(V, *M.GEP) : nullptr;
    return L && M.Outermost->contains(L) ? getStart(V, *L) : V;
  };
  B.SetInsertPoint(M.GEP);
  M.Index = M.GEP->getOperand(1);
  M.FirstOffset = M.Offset.build(B, B.getInt64Ty(), AtStart);
  if (!M.Outermost)
    return;
  llvm::Type *Narrow = cast<SExtInst>(M.Index)->getSrcTy();
  // What all lanes share comes first, as it takes only scalar instructions.
  Polynomial Lanes = Shared;
  Polynomial Uniform = Lanes.take([&](const Polynomial::Term &T) {
    return all_of(T.Factors, [&](Polynomial::Factor Factor) {
      return isUniform(Factor.getPointer());
    });
  });
  Value *Sum = Uniform.build(B, Narrow);
  Sum = B.CreateAdd(Sum, B.CreateTrunc(M.FirstOffset, Narrow));
  Sum = B.CreateAdd(Lanes.build(B, Narrow), Sum);
  M.Index = B.CreateSExt(Sum, B.getInt64Ty());
}

/// The base goes before \p Shared, where its users all find it, if it can.
void IndexSharer::rewrite(Member &M, Value *Index, Value *FirstOffset,
                          Instruction *Shared) {
  Value *Array = M.GEP->getPointerOperand();
  B.SetInsertPoint(DT.dominates(Array, Shared) ? Shared : M.GEP);
  Value *Pointer = B.CreateGEP(M.GEP->getSourceElementType(), Array, Index);
  B.SetInsertPoint(M.GEP);
  // A step may leave the object.
  M.GEP->setNoWrapFlags(GEPNoWrapFlags::none());
  M.GEP->setOperand(0, Pointer);
  M.GEP->setOperand(
      1, B.CreateSub(M.Offset.build(B, B.getInt64Ty()), FirstOffset));
}

void IndexSharer::share(Family &Fam) {
  if (all_of(Fam.Members, [&](const Member &M) {
        return !M.Outermost && M.Offset == Fam.Members.front().Offset;
      }))
    return;

  // A 64-bit product of variables costs more than the indices that it saves.
  bool IsLinear = all_of(Fam.Shared.terms(), [](const Polynomial::Term &T) {
    return T.Factors.size() == 1;
  });
  if (chooseBases(Fam) > 1 && IsLinear) {
    Instruction *First = Fam.Members.front().GEP;
    for (const Member &M : Fam.Members)
      First = DT.findNearestCommonDominator(First, M.GEP);
    B.SetInsertPoint(First);
    Value *Index = Fam.Shared.build(B, B.getInt64Ty());
    for (Member &M : Fam.Members)
      rewrite(M, Index, B.getInt64(0), First);
    return;
  }
  for (Member &M : Fam.Members) {
    if (M.Base == &M)
      buildBase(M, Fam.Shared);
    if (M.Base && (M.Base != &M || M.Outermost))
      rewrite(M, M.Base->Index, M.Base->FirstOffset, M.GEP);
  }
}

void IndexSharer::run() {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB) {
      Value *Narrow = getSignedIndex(I);
      if (!Narrow)
        continue;
      Polynomial Shared(Narrow, /*Signed=*/true);
      Member M = takeOffset(cast<GetElementPtrInst>(I), Shared);
      // gen-split-indices has dealt with a lone value.
      if (Shared.terms().empty() ||
          (!isa<BinaryOperator>(Narrow) && Shared.terms().size() == 1))
        continue;
      auto Latest = MutableArrayRef(Families).take_back(MaxCandidates);
      Family *Fam = find_if(
          Latest, [&](Family &Other) { return Other.Shared == Shared; });
      if (Fam == Latest.end())
        Fam = &Families.emplace_back(Family{std::move(Shared), {}});
      Fam->Members.push_back(std::move(M));
    }
  for (Family &Fam : Families)
    share(Fam);
}

PreservedAnalyses ShareIndicesPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  IndexSharer(F, FAM).run();
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
