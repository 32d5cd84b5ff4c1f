#include "IR/Optimize/LoopOverlaps.h"
#include "Base/Intrinsics.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::Gen;

/// Whether \p Store, in any turn, may write what \p Other accesses in any.
static bool mayOverlap(const Loop &L, Instruction &Store, Instruction &Other,
                       AAResults &AA) {
  auto Locate = [](Instruction &I) {
    return MemoryLocation::getBeforeOrAfter(
        getUnderlyingObject(getLoadStorePointerOperand(&I)));
  };
  MemoryLocation Written = Locate(Store), Accessed = Locate(Other);
  // Within a space, the analysis compares the values of one turn.
  if (Written.Ptr->getType() == Accessed.Ptr->getType() &&
      !(L.isLoopInvariant(Written.Ptr) && L.isLoopInvariant(Accessed.Ptr)))
    return true;
  return isModSet(AA.getModRefInfoMask(Accessed)) &&
         !AA.isNoAlias(Written, Accessed);
}

/// The accesses overlap only if the first result is below the second.
std::pair<const SCEV *, const SCEV *>
LoopOverlaps::getTest(Pair P, const SCEV *LastTurn) const {
  Progression Other = *P.Other->Addresses, Store = *P.Store->Addresses;
  llvm::Type *I64 = Other.First->getType();
  auto Span = [&](const SCEV *Step, const SCEV *From, const SCEV *To) {
    const SCEV *A = SE.getMulExpr(Step, From), *B = SE.getMulExpr(Step, To);
    // The turns are in order, so a constant step tells which end is which.
    if (isa<SCEVConstant>(Step))
      return SE.isKnownNegative(Step) ? std::pair(B, A) : std::pair(A, B);
    return std::pair(SE.getSMinExpr(A, B), SE.getSMaxExpr(A, B));
  };

  // How far the other access can have gained on the store.
  const SCEV *Least, *Most;
  if (Other.Step == Store.Step) {
    std::tie(Least, Most) = Span(
        Other.Step, SE.getConstant(I64, P.Other->I->comesBefore(P.Store->I)),
        SE.getConstant(I64, Factor - 1));
  } else {
    auto [OtherLow, OtherHigh] = Span(Other.Step, SE.getZero(I64), LastTurn);
    auto [StoreLow, StoreHigh] = Span(Store.Step, SE.getZero(I64), LastTurn);
    Least = SE.getMinusSCEV(OtherLow, StoreHigh);
    Most = SE.getMinusSCEV(OtherHigh, StoreLow);
  }

  auto GetSize = [&](const LoopAccess *Access) {
    return SE.getStoreSizeOfExpr(I64, getLoadStoreType(Access->I));
  };
  Most = SE.getAddExpr(Most, GetSize(P.Other), SE.getMinusOne(I64));
  const SCEV *Distance =
      SE.getAddExpr(SE.getMinusSCEV(Other.First, Store.First), Most);
  const SCEV *Length =
      SE.getAddExpr(SE.getMinusSCEV(Most, Least), GetSize(P.Store));
  if (getLoadStoreAddressSpace(P.Store->I) != AddressSpace::Local)
    return {Distance, Length};
  llvm::Type *I32 = llvm::Type::getInt32Ty(I64->getContext());
  return {SE.getTruncateExpr(Distance, I32), SE.getTruncateExpr(Length, I32)};
}

/// Whether both access one variable, which a register can then stand for.
static bool isSameVariable(const LoopAccess &A, const LoopAccess &B) {
  return A.IsFixed &&
         getLoadStorePointerOperand(A.I) == getLoadStorePointerOperand(B.I) &&
         getLoadStoreType(A.I) == getLoadStoreType(B.I);
}

bool LoopOverlaps::collect(const Loop &L, const CountedLoop &Counted,
                           ArrayRef<LoopAccess> Accesses, AAResults &AA) {
  constexpr size_t MaxTests = 10;
  for (const LoopAccess &Store : Accesses) {
    if (!isa<StoreInst>(Store.I))
      continue;
    unsigned Space = getLoadStoreAddressSpace(Store.I);
    for (const LoopAccess &Other : Accesses) {
      // Stores that move on keep their order.
      if ((isa<StoreInst>(Other.I) && !Store.IsFixed) ||
          isSameVariable(Store, Other) ||
          !mayOverlap(L, *Store.I, *Other.I, AA))
        continue;
      if (!Store.Addresses || !Other.Addresses ||
          Space != getLoadStoreAddressSpace(Other.I) ||
          !is_contained({AddressSpace::Global, AddressSpace::Local}, Space))
        return false;

      Pair P = {&Other, &Store};
      if (Store.Addresses->Step == Other.Addresses->Step) {
        auto [Distance, Length] = getTest(P, nullptr);
        if (isa<SCEVConstant>(Distance) && isa<SCEVConstant>(Length)) {
          if (SE.isKnownPredicate(CmpInst::ICMP_ULT, Distance, Length))
            return false;
          continue;
        }
      } else if (!Counted.hasConstantStep()) {
        // Counting the turns would take a division.
        return false;
      }
      if (Pairs.size() == MaxTests)
        return false;
      Pairs.push_back(P);
    }
  }
  return true;
}

unsigned LoopOverlaps::getCostInTurns() const {
  // A run-time step takes a 64-bit product, a minimum and a maximum.
  constexpr unsigned RunTimeStepCost = 12;
  SmallPtrSet<const SCEV *, 4> Steps;
  for (Pair P : Pairs)
    if (P.Other->Addresses->Step != P.Store->Addresses->Step)
      for (const LoopAccess *Access : {P.Other, P.Store})
        if (!isa<SCEVConstant>(Access->Addresses->Step))
          Steps.insert(Access->Addresses->Step);
  return Pairs.size() + RunTimeStepCost * Steps.size();
}

Value *LoopOverlaps::createTest(IRBuilderBase &B, SCEVExpander &Expander,
                                Value *Room, Value *Stride) const {
  const SCEV *LastTurn = nullptr;
  if (auto *Fixed = dyn_cast<ConstantInt>(Stride)) {
    Value *Last = B.CreateSub(Room, ConstantInt::get(Room->getType(), 1));
    // Rounding the stride down errs on the safe side.
    Last = B.CreateLShr(Last, Fixed->getValue().logBase2());
    LastTurn = SE.getNoopOrZeroExtend(SE.getUnknown(Last), B.getInt64Ty());
  }
  Value *Overlaps = B.getFalse();
  for (Pair P : Pairs) {
    auto [Distance, Length] = getTest(P, LastTurn);
    Value *X = Expander.expandCodeFor(Distance, nullptr, B.GetInsertPoint());
    Value *Y = Expander.expandCodeFor(Length, nullptr, B.GetInsertPoint());
    Overlaps = B.CreateOr(Overlaps, B.CreateICmpULT(X, Y));
  }
  return Overlaps;
}
