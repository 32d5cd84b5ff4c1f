// gen-split-indices: takes constants and loop counters out of signed indices.
//
//   p[sext(i + k)]  ->  (p + sext(i))[sext(k)]
//
// That is sound only because the sum is `nsw`, and the optimiser soon loses the
// flag, so this runs early. Counters go too, as unrolling makes them constants.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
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
/// An index as Variable + Offset, of which only Offset is 64 bits wide.
struct Index {
  Value *Variable;
  Value *Offset = nullptr;
};
} // namespace

// Only the outermost terms are taken: removing an inner one would leave a sum
// that the program never computed, and that sum might wrap.
static Index splitIndex(IRBuilderBase &B, Value *V, unsigned Depth) {
  Value *X, *Y;
  bool IsSub = match(V, m_NSWSub(m_Value(X), m_Value(Y)));
  if (Depth == MaxDepth ||
      (!IsSub && !match(V, m_NSWAdd(m_Value(X), m_Value(Y)))))
    return {V};
  if (!IsSub && !isConstantWhenUnrolled(Y, 0))
    std::swap(X, Y);
  if (!isConstantWhenUnrolled(Y, 0))
    return {V};

  Index Rest = splitIndex(B, X, Depth + 1);
  Value *Offset = B.CreateSExt(Y, B.getInt64Ty());
  if (IsSub)
    Offset = B.CreateNeg(Offset);
  return {Rest.Variable,
          Rest.Offset ? B.CreateAdd(Rest.Offset, Offset) : Offset};
}

PreservedAnalyses Gen::SplitIndicesPass::run(Function &F,
                                             FunctionAnalysisManager &) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    Value *Narrow;
    // The other memories have 32-bit addresses, where the sum may as well wrap.
    if (!GEP || GEP->getNumIndices() != 1 || !I.getType()->isPointerTy() ||
        is_contained({AddressSpace::Private, AddressSpace::Local},
                     GEP->getAddressSpace()) ||
        !GEP->getOperand(1)->getType()->isIntegerTy(64) ||
        !match(GEP->getOperand(1), m_SExt(m_Value(Narrow))) ||
        isConstantWhenUnrolled(Narrow, 0))
      continue;
    IRBuilder<> B(GEP);
    auto [Variable, Offset] = splitIndex(B, Narrow, 0);
    if (!Offset)
      continue;
    // The first step may leave the object, so neither is inbounds.
    llvm::Type *Element = GEP->getSourceElementType();
    Value *Base = B.CreateGEP(Element, GEP->getPointerOperand(),
                              B.CreateSExt(Variable, B.getInt64Ty()));
    GEP->replaceAllUsesWith(B.CreateGEP(Element, Base, Offset));
    GEP->eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
