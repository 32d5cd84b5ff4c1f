// gen-split-indices: takes constants, loop counters and loop invariants out of
// signed indices.
//
//   p[sext(i + k)]  ->  (p + sext(i))[sext(k)]
//
// That is sound only because the sum is `nsw`, and the optimiser soon loses the
// flag, so this runs early. Counters go because unrolling makes them constants,
// and invariants because LICM would regroup the sum without its flags.

#include "Base/Intrinsics.h"
#include "IR/Optimize/Indices.h"
#include "IR/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxDepth = 6;

/// Whether \p V is a constant in each copy of a fully unrolled loop.
static bool isConstantWhenUnrolled(Value *V, unsigned Depth) {
  if (isa<ConstantInt>(V))
    return true;
  if (auto *Phi = dyn_cast<PHINode>(V)) {
    BinaryOperator *Next;
    Value *Start, *Step;
    auto EndsAtConstant = [&](User *U) {
      return match(U, m_ICmp(m_Specific(Phi), m_ConstantInt()));
    };
    return matchSimpleRecurrence(Phi, Next, Start, Step) &&
           isa<ConstantInt>(Start) && isa<ConstantInt>(Step) &&
           any_of(Phi->users(), EndsAtConstant);
  }
  auto *Op = dyn_cast<BinaryOperator>(V);
  return Op && Depth < MaxDepth &&
         all_of(
             Op->operands(),
             [&](Value *Operand) {
               return isConstantWhenUnrolled(Operand, Depth + 1);
             });
}

namespace {
class IndexSplitter {
  Function &F;
  FunctionAnalysisManager &FAM;
  /// The loop around the access, if there is one.
  const Loop *L;

  bool isUniform(Value *V) const {
    return FAM.getResult<UniformityInfoAnalysis>(F).isUniform(V);
  }
  bool isWorthTaking(Value *Term, Value *Rest) const;

public:
  IndexSplitter(Instruction &Access, FunctionAnalysisManager &FAM)
      : F(*Access.getFunction()), FAM(FAM),
        L(FAM.getResult<LoopAnalysis>(F).getLoopFor(Access.getParent())) {}

  /// Returns what remains of \p Index. Each term has whether it is subtracted.
  Value *split(Value *Index,
               SmallVectorImpl<std::pair<Value *, bool>> &Terms) const;
};
} // namespace

bool Gen::isInvariantIn(const Loop &L, Value *V, unsigned Depth) {
  return L.isLoopInvariant(V) ||
         (isa<BinaryOperator, CastInst>(V) && Depth < MaxDepth &&
          all_of(
              cast<User>(V)->operands(),
              [&](Value *Operand) {
                return isInvariantIn(L, Operand, Depth + 1);
              }));
}

Value *Gen::getSignedIndex(Instruction &I) {
  auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  Value *Narrow;
  // The other memories have 32-bit addresses, where the sum may as well wrap.
  if (!GEP || GEP->getNumIndices() != 1 || !I.getType()->isPointerTy() ||
      is_contained({AddressSpace::Private, AddressSpace::Local},
                   GEP->getAddressSpace()) ||
      !GEP->getOperand(1)->getType()->isIntegerTy(64) ||
      !match(GEP->getOperand(1), m_SExt(m_Value(Narrow))))
    return nullptr;
  return Narrow;
}

bool IndexSplitter::isWorthTaking(Value *Term, Value *Rest) const {
  // Two per-lane terms would each be extended, and added in 64 bits.
  return isConstantWhenUnrolled(Term, 0) ||
         (L && isInvariantIn(*L, Term) && !isInvariantIn(*L, Rest) &&
          (isUniform(Term) || isUniform(Rest)));
}

// Only the outermost terms are taken: removing an inner one would leave a sum
// that the program never computed, and that sum might wrap.
Value *
IndexSplitter::split(Value *Index,
                     SmallVectorImpl<std::pair<Value *, bool>> &Terms) const {
  while (Terms.size() != MaxDepth) {
    Value *X, *Y;
    bool IsSub = match(Index, m_NSWSub(m_Value(X), m_Value(Y)));
    if (!IsSub && !match(Index, m_NSWAdd(m_Value(X), m_Value(Y))))
      break;
    if (!IsSub && !isWorthTaking(Y, X))
      std::swap(X, Y);
    if (!isWorthTaking(Y, X))
      break;
    Terms.push_back({Y, IsSub});
    Index = X;
  }
  return Index;
}

PreservedAnalyses Gen::SplitIndicesPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Narrow = getSignedIndex(I);
    if (!Narrow || isConstantWhenUnrolled(Narrow, 0))
      continue;
    auto *GEP = cast<GetElementPtrInst>(&I);
    SmallVector<std::pair<Value *, bool>> Terms;
    Value *Rest = IndexSplitter(I, FAM).split(Narrow, Terms);
    if (Terms.empty())
      continue;

    // A step may leave the object, so none is inbounds.
    Terms.push_back({Rest, false});
    IRBuilder<> B(GEP);
    Value *Pointer = GEP->getPointerOperand();
    for (auto [Term, IsSub] : reverse(Terms)) {
      Value *Wide = B.CreateSExt(Term, B.getInt64Ty());
      Pointer = B.CreateGEP(GEP->getSourceElementType(), Pointer,
                            IsSub ? B.CreateNeg(Wide) : Wide);
    }
    GEP->replaceAllUsesWith(Pointer);
    GEP->eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
