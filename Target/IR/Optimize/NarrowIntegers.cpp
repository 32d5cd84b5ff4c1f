// gen-narrow-integers: does 64-bit arithmetic in 32 bits where the result fits
// or only its low half is used. A 64-bit value takes twice the registers, and
// only its moves, additions and shifts are single instructions.

#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {
class Narrower {
  const DataLayout &DL;
  IRBuilder<InstSimplifyFolder> B;
  SmallPtrSet<Value *, 32> LowHalfOnly;

  bool needsOnlyLowHalf(const Use &U) const;
  bool fitsUnsigned(Value *V) const;
  Value *getLowHalf(Value *V);
  Value *getHighHalf(Value *V);
  Value *buildLowHalf(Instruction &I);
  Value *narrowCompare(ICmpInst &Compare);
  Value *narrow(Instruction &I);

public:
  explicit Narrower(Function &F)
      : DL(F.getDataLayout()), B(F.getContext(), InstSimplifyFolder(DL)) {}
  bool run(Function &F);
};
} // namespace

static auto shiftBelow32() {
  // The matcher keeps a reference.
  static const APInt Limit(64, 32);
  return m_SpecificInt_ICMP(ICmpInst::ICMP_ULT, Limit);
}

/// Whether the low half of \p I follows from the low halves of its operands.
static bool isModular(Instruction &I) {
  return I.getType()->isIntegerTy(64) &&
         (I.isBitwiseLogicOp() || isa<SelectInst>(I) ||
          is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                       I.getOpcode()) ||
          match(&I, m_Shl(m_Value(), shiftBelow32())));
}

bool Narrower::needsOnlyLowHalf(const Use &U) const {
  auto *I = cast<Instruction>(U.getUser());
  const APInt *C;
  return LowHalfOnly.contains(I) ||
         (isa<TruncInst>(I) && I->getType()->getScalarSizeInBits() <= 32) ||
         (match(I, m_And(m_Value(), m_APInt(C))) && C->isIntN(32)) ||
         (match(I, m_Shl(m_Value(), m_APInt(C))) && C->uge(32));
}

bool Narrower::fitsUnsigned(Value *V) const {
  return computeKnownBits(V, DL).countMaxActiveBits() <= 32;
}

Value *Narrower::getLowHalf(Value *V) {
  if (isa<ZExtInst, SExtInst>(V))
    return B.CreateIntCast(cast<CastInst>(V)->getOperand(0), B.getInt32Ty(),
                           isa<SExtInst>(V));
  return B.CreateTrunc(V, B.getInt32Ty());
}

/// The high half of \p V if its low half is zero by construction, or null.
Value *Narrower::getHighHalf(Value *V) {
  Value *X;
  const APInt *C;
  if (match(V, m_Shl(m_Value(X), m_APInt(C))) && C->uge(32) && C->ult(64))
    return B.CreateShl(getLowHalf(X), C->getZExtValue() - 32);
  if (!match(V, m_BinOp(m_Value(X), m_APInt(C))) || C->countr_zero() < 32)
    return nullptr;
  Value *High = B.getInt(C->extractBits(32, 32));
  if (match(V, m_Mul(m_Value(), m_Value())))
    return B.CreateMul(getLowHalf(X), High);
  if (match(V, m_AddLike(m_Value(), m_Value())))
    if (Value *Rest = getHighHalf(X))
      return B.CreateAdd(Rest, High);
  return nullptr;
}

Value *Narrower::buildLowHalf(Instruction &I) {
  if (isa<SelectInst>(I))
    return B.CreateSelect(I.getOperand(0), getLowHalf(I.getOperand(1)),
                          getLowHalf(I.getOperand(2)));
  Value *LHS = getLowHalf(I.getOperand(0)), *RHS = getLowHalf(I.getOperand(1));
  // Built without the folder, since the caller may add flags.
  Instruction *Low = B.Insert(
      BinaryOperator::Create(cast<BinaryOperator>(I).getOpcode(), LHS, RHS));
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I))
    cast<PossiblyDisjointInst>(Low)->setIsDisjoint(Or->isDisjoint());
  return Low;
}

Value *Narrower::narrowCompare(ICmpInst &Compare) {
  Value *LHS = Compare.getOperand(0), *RHS = Compare.getOperand(1);
  if (!LHS->getType()->isIntegerTy(64))
    return nullptr;
  CmpInst::Predicate Pred = Compare.getPredicate();
  if (fitsUnsigned(LHS) && fitsUnsigned(RHS))
    Pred = Compare.getUnsignedPredicate();
  else if (ComputeMaxSignificantBits(LHS, DL) > 32 ||
           ComputeMaxSignificantBits(RHS, DL) > 32)
    return nullptr;
  return B.CreateICmp(Pred, getLowHalf(LHS), getLowHalf(RHS));
}

Value *Narrower::narrow(Instruction &I) {
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return narrowCompare(*Compare);
  if (isa<TruncInst>(I) && isa<ZExtInst, SExtInst>(I.getOperand(0)) &&
      I.getOperand(0)->getType()->isIntegerTy(64))
    return B.CreateTrunc(getLowHalf(I.getOperand(0)), I.getType());
  llvm::Type *Ty = I.getType();
  if (!Ty->isIntegerTy(64))
    return nullptr;

  if (LowHalfOnly.contains(&I)) {
    // The high half changes, and the users' flags may speak of it.
    Value *Low = buildLowHalf(I);
    for (User *U : I.users())
      cast<Instruction>(U)->dropPoisonGeneratingFlags();
    return B.CreateZExt(Low, Ty);
  }

  // InstCombine's spelling of a sign extension: (x << 32) >> 32.
  Value *X;
  const APInt *Amount;
  if (match(&I, m_AShr(m_Value(X), m_APInt(Amount))) && Amount->ule(32))
    if (Value *High = getHighHalf(X))
      return B.CreateShl(B.CreateSExt(High, Ty), 32 - Amount->getZExtValue());

  bool IsRightShift = match(&I, m_LShr(m_Value(X), shiftBelow32()));
  if (IsRightShift ? !fitsUnsigned(X) : !isModular(I) || !fitsUnsigned(&I))
    return nullptr;
  Value *Low = buildLowHalf(I);
  if (isa<OverflowingBinaryOperator>(I) && isa<BinaryOperator>(I) &&
      all_of(I.operands(), [&](Value *V) { return fitsUnsigned(V); }))
    cast<Instruction>(Low)->setHasNoUnsignedWrap();
  return B.CreateZExt(Low, Ty);
}

bool Narrower::run(Function &F) {
  ReversePostOrderTraversal<Function *> Order(&F);
  for (BasicBlock *BB : reverse(Order))
    for (Instruction &I : reverse(*BB))
      if (isModular(I) &&
          all_of(I.uses(), [&](const Use &U) { return needsOnlyLowHalf(U); }))
        LowHalfOnly.insert(&I);

  SmallVector<WeakTrackingVH> Dead;
  for (BasicBlock *BB : Order)
    for (Instruction &I : *BB) {
      B.SetInsertPoint(&I);
      if (Value *Narrow = narrow(I)) {
        I.replaceAllUsesWith(Narrow);
        Dead.push_back(&I);
      }
    }
  bool Changed = !Dead.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return Changed;
}

PreservedAnalyses Gen::NarrowIntegersPass::run(Function &F,
                                               FunctionAnalysisManager &) {
  return Narrower(F).run(F) ? PreservedAnalyses::allInSet<CFGAnalyses>()
                            : PreservedAnalyses::all();
}
