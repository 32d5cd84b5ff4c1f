#include "IR/Optimize/CountedLoop.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

/// \p Tested is the counter, before or after its step.
bool CountedLoop::matchCounter(Value *Tested) {
  BasicBlock *Body = L->getHeader();
  for (PHINode &Phi : Body->phis()) {
    Value *Next = Phi.getIncomingValueForBlock(Body);
    if (Tested != &Phi && Tested != Next)
      continue;
    if (!PatternMatch::match(Next, m_c_Add(m_Specific(&Phi), m_Value(Step))) ||
        !L->isLoopInvariant(Step))
      continue;
    Counter = &Phi;
    auto *Fixed = dyn_cast<ConstantInt>(Step);
    if (Fixed && Fixed->isZero())
      return false;
    if (Predicate == CmpInst::ICMP_NE) {
      Descends = Fixed && Fixed->isNegative();
      return true;
    }
    Descends = ICmpInst::isGT(Predicate) || ICmpInst::isGE(Predicate);
    // i < n is i + 1 <= n. Other tests before the step allow more turns than
    // they are taken to.
    if (Tested == &Phi && Fixed && Fixed->getValue().abs().isOne())
      Predicate = CmpInst::getNonStrictPredicate(Predicate);
    return Predicate != CmpInst::ICMP_EQ &&
           (!Fixed || Fixed->isNegative() == Descends);
  }
  return false;
}

std::optional<CountedLoop> CountedLoop::match(const Loop &L,
                                              ScalarEvolution &SE) {
  if (L.getNumBlocks() != 1 || !L.isLoopSimplifyForm())
    return std::nullopt;
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || !L.getExitBlock() ||
      !(Test->getOperand(0)->getType()->isIntegerTy(32) ||
        Test->getOperand(0)->getType()->isIntegerTy(64)))
    return std::nullopt;

  CountedLoop Result(L, SE);
  Value *Tested = Test->getOperand(0);
  Result.Bound = Test->getOperand(1);
  Result.Predicate = L.contains(L.getHeader()->getTerminator()->getSuccessor(0))
                         ? Test->getPredicate()
                         : Test->getInversePredicate();
  if (L.isLoopInvariant(Tested)) {
    std::swap(Tested, Result.Bound);
    Result.Predicate = CmpInst::getSwappedPredicate(Result.Predicate);
  }
  if (!L.isLoopInvariant(Result.Bound) || !Result.matchCounter(Tested))
    return std::nullopt;
  return Result;
}

Value *CountedLoop::createStride(IRBuilderBase &B) const {
  return Descends ? B.CreateNeg(Step) : Step;
}

Value *CountedLoop::createRoom(IRBuilderBase &B, Value *Stride,
                               unsigned MaxTurns) const {
  auto *Ty = cast<IntegerType>(Counter->getType());
  Value *Zero = ConstantInt::get(Ty, 0), *One = ConstantInt::get(Ty, 1);
  Value *Start = Counter->getIncomingValueForBlock(L->getLoopPreheader());
  Value *Room =
      Descends ? B.CreateSub(Start, Bound) : B.CreateSub(Bound, Start);
  // If this wraps, it promises nothing.
  if (CmpInst::isNonStrictPredicate(Predicate))
    Room = B.CreateAdd(Room, One);
  if (Predicate != CmpInst::ICMP_NE)
    Room = B.CreateSelect(B.CreateICmp(Predicate, Start, Bound), Room, Zero);
  APInt MaxStride = APInt::getSignedMaxValue(Ty->getBitWidth()).udiv(MaxTurns);
  return B.CreateSelect(
      B.CreateICmpULT(B.CreateSub(Stride, One), B.getInt(MaxStride)), Room,
      Zero);
}

bool CountedLoop::hasAddressesInAllTurns() const {
  const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(SE->getSCEV(Counter));
  return Predicate == CmpInst::ICMP_NE ||
         (Recurrence && (CmpInst::isSigned(Predicate)
                             ? Recurrence->hasNoSignedWrap()
                             : !Descends && Recurrence->hasNoUnsignedWrap()));
}

const SCEV *CountedLoop::widen(Value *Invariant, Reading As) const {
  llvm::Type *I64 = llvm::Type::getInt64Ty(Invariant->getContext());
  const SCEV *S = isa<ConstantInt>(Invariant) ? SE->getSCEV(Invariant)
                                              : SE->getUnknown(Invariant);
  if (Invariant->getType()->isPointerTy())
    return SE->getPtrToIntExpr(S, I64);
  return As == Reading::Unsigned ? SE->getNoopOrZeroExtend(S, I64)
                                 : SE->getNoopOrSignExtend(S, I64);
}

std::optional<Progression> CountedLoop::followGEP(GEPOperator &GEP,
                                                  Progression Base,
                                                  unsigned Depth) const {
  const DataLayout &DL = SE->getDataLayout();
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Offset(64, 0);
  if (DL.getIndexTypeSizeInBits(GEP.getType()) != 64 ||
      !GEP.collectOffset(DL, 64, Scaled, Offset))
    return std::nullopt;
  Base.First = SE->getAddExpr(Base.First, SE->getConstant(Offset));
  for (auto &[Index, Bytes] : Scaled) {
    std::optional<Progression> Term = follow(Index, Reading::Signed, Depth + 1);
    if (!Term)
      return std::nullopt;
    const SCEV *Scale = SE->getConstant(Bytes);
    Base = {SE->getAddExpr(Base.First, SE->getMulExpr(Term->First, Scale)),
            SE->getAddExpr(Base.Step, SE->getMulExpr(Term->Step, Scale))};
  }
  return Base;
}

std::optional<Progression> CountedLoop::followPhi(PHINode &Phi, Reading As,
                                                  unsigned Depth) const {
  Value *Next = Phi.getIncomingValueForBlock(L->getHeader()), *Increment;
  const SCEV *First =
      widen(Phi.getIncomingValueForBlock(L->getLoopPreheader()), As);
  if (auto *GEP = dyn_cast<GEPOperator>(Next)) {
    const SCEV *Zero = SE->getZero(First->getType());
    std::optional<Progression> Offset;
    if (GEP->getPointerOperand() == &Phi)
      Offset = followGEP(*GEP, {Zero, Zero}, Depth);
    if (!Offset || !Offset->Step->isZero())
      return std::nullopt;
    return Progression{First, Offset->First};
  }

  if (!PatternMatch::match(Next,
                           m_c_Add(m_Specific(&Phi), m_Value(Increment))) ||
      !L->isLoopInvariant(Increment))
    return std::nullopt;
  // The counter stays on its side of the bound.
  if (&Phi == Counter && Predicate != CmpInst::ICMP_NE &&
      CmpInst::isSigned(Predicate) == (As == Reading::Signed))
    return Progression{First, widen(Increment, Reading::Signed)};
  auto *Sum = cast<OverflowingBinaryOperator>(Next);
  if (As == Reading::Signed
          ? !Sum->hasNoSignedWrap()
          : As == Reading::Unsigned && !Sum->hasNoUnsignedWrap())
    return std::nullopt;
  return Progression{First, widen(Increment, As)};
}

std::optional<Progression> CountedLoop::follow(Value *V, Reading As,
                                               unsigned Depth) const {
  constexpr unsigned MaxDepth = 10;
  uint64_t Bits = SE->getTypeSizeInBits(V->getType());
  if (Depth > MaxDepth || Bits > 64 ||
      (V->getType()->isPointerTy() && Bits != 64))
    return std::nullopt;
  if (Bits == 64)
    As = Reading::Wrapping;
  auto Follow = [&](unsigned Operand, Reading As) {
    return follow(cast<User>(V)->getOperand(Operand), As, Depth + 1);
  };

  if (auto *GEP = dyn_cast<GEPOperator>(V)) {
    std::optional<Progression> Base = Follow(0, As);
    return Base ? followGEP(*GEP, *Base, Depth) : std::nullopt;
  }
  if (L->isLoopInvariant(V)) {
    const SCEV *Fixed = widen(V, As);
    return Progression{Fixed, SE->getZero(Fixed->getType())};
  }
  if (auto *Phi = dyn_cast<PHINode>(V))
    return followPhi(*Phi, As, Depth);

  auto *I = cast<Instruction>(V);
  if (isa<SExtInst>(I) && As != Reading::Unsigned)
    return Follow(0, Reading::Signed);
  if (isa<ZExtInst>(I)) {
    std::optional<Progression> Signed =
        I->hasNonNeg() ? Follow(0, Reading::Signed) : std::nullopt;
    return Signed ? Signed : Follow(0, Reading::Unsigned);
  }

  bool IsSum = PatternMatch::match(I, m_DisjointOr(m_Value(), m_Value()));
  if (!IsSum &&
      (!isa<OverflowingBinaryOperator>(I) || !isa<BinaryOperator>(I) ||
       (As == Reading::Signed && !I->hasNoSignedWrap()) ||
       (As == Reading::Unsigned && !I->hasNoUnsignedWrap())))
    return std::nullopt;
  std::optional<Progression> X = Follow(0, As);
  std::optional<Progression> Y = X ? Follow(1, As) : std::nullopt;
  if (!X || !Y)
    return std::nullopt;
  if (IsSum || I->getOpcode() == Instruction::Add)
    return Progression{SE->getAddExpr(X->First, Y->First),
                       SE->getAddExpr(X->Step, Y->Step)};
  if (I->getOpcode() == Instruction::Sub)
    return Progression{SE->getMinusSCEV(X->First, Y->First),
                       SE->getMinusSCEV(X->Step, Y->Step)};
  if (I->getOpcode() == Instruction::Shl) {
    auto *Count = dyn_cast<ConstantInt>(I->getOperand(1));
    if (!Count || Count->uge(Bits))
      return std::nullopt;
    Y->First = SE->getConstant(APInt::getOneBitSet(64, Count->getZExtValue()));
  }
  if (!Y->Step->isZero())
    std::swap(X, Y);
  if (!Y->Step->isZero())
    return std::nullopt;
  return Progression{SE->getMulExpr(X->First, Y->First),
                     SE->getMulExpr(X->Step, Y->First)};
}
