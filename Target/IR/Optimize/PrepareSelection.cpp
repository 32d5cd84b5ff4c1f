// gen-prepare-selection: leaves vectors only where a message makes or takes
// one or gen-pack-vectors keeps it, and removes what only the optimiser needs.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

/// Element \p Index of \p Vector, seen through insertions.
static Value *getElement(IRBuilderBase &B, Value *Vector, unsigned Index) {
  Value *Element;
  uint64_t At;
  while (match(Vector, m_InsertElt(m_Value(Vector), m_Value(Element),
                                   m_ConstantInt(At))))
    if (At == Index)
      return Element;
  return B.CreateExtractElement(Vector, Index);
}

/// The call whose result \p Vector puts together again, unchanged.
static Value *findWholeResult(Value *Vector, FixedVectorType *Ty) {
  Value *Result = nullptr;
  for (unsigned I = 0; I != Ty->getNumElements(); ++I) {
    Value *Element = findScalarElement(Vector, I), *Source;
    if (!Element ||
        !match(Element, m_ExtractElt(m_Value(Source), m_SpecificInt(I))) ||
        (Result && Source != Result))
      return nullptr;
    Result = Source;
  }
  return isa<CallInst>(Result) && Result->getType() == Ty ? Result : nullptr;
}

/// Builds a message's payload right before the message, from all its elements.
static void rebuildPayload(Use &U) {
  if (!isa<InsertElementInst>(U))
    return;
  auto *Ty = cast<FixedVectorType>(U->getType());
  if (Value *Result = findWholeResult(U, Ty)) {
    U = Result;
    return;
  }
  IRBuilder<> B(cast<Instruction>(U.getUser()));
  Value *Payload = PoisonValue::get(Ty);
  for (unsigned I = 0; I != Ty->getNumElements(); ++I)
    Payload = B.CreateInsertElement(Payload, getElement(B, U, I), I);
  U = Payload;
}

using CopyMap = SmallDenseMap<Instruction *, Instruction *>;

/// Gives \p User its block's own copy of its first operand.
static void useCopyInBlock(Instruction &User, CopyMap &Copies) {
  auto *Original = dyn_cast<Instruction>(User.getOperand(0));
  if (!Original || Original->getParent() == User.getParent())
    return;
  Instruction *&Copy = Copies[Original];
  if (!Copy) {
    Copy = Original->clone();
    Copy->insertBefore(User.getIterator());
  }
  User.setOperand(0, Copy);
}

/// Repeats `base + C` in each block that accesses it. Where the constant cannot
/// be folded, one addition costs less than a register for each such address.
static void sinkOffsets(BasicBlock &BB) {
  CopyMap Copies;
  for (Instruction &I : BB)
    if (hasAddressOperands(getIntrinsicOpcode(&I)) &&
        match(I.getOperand(0), m_Add(m_Value(), m_ConstantInt())))
      useCopyInBlock(I, Copies);
}

/// Repeats a compare with a constant in each block that needs it in a flag,
/// where a boolean would be made in a register and then compared in turn.
static void sinkCompares(BasicBlock &BB) {
  CopyMap Copies;
  for (Instruction &I : BB) {
    auto *Compare = isa<BranchInst, SelectInst>(I)
                        ? dyn_cast<ICmpInst>(I.getOperand(0))
                        : nullptr;
    if (Compare && Compare->getOperand(0)->getType()->isIntegerTy(32) &&
        isa<Constant>(Compare->getOperand(1)))
      useCopyInBlock(I, Copies);
  }
}

static Value *simplify(Instruction &I) {
  IRBuilder<> B(&I);
  Value *X, *Y;
  uint64_t Index;
  if (match(&I, m_ExtractElt(m_Value(X), m_ConstantInt(Index))) &&
      !isa<CallInst, PHINode>(X))
    return getElement(B, X, Index);
  if (!isa<SelectInst>(I) || !I.getType()->isIntegerTy(1))
    return nullptr;
  if (match(&I, m_LogicalAnd(m_Value(X), m_Value(Y))))
    return B.CreateAnd(X, Y);
  if (match(&I, m_LogicalOr(m_Value(X), m_Value(Y))))
    return B.CreateOr(X, Y);
  return nullptr;
}

/// From here on only an undefined operand can give a value that differs between
/// its uses. So zero takes the place of those that reach a freeze.
static void removeFreezes(Function &F) {
  SmallSetVector<Instruction *, 16> Frozen;
  for (Instruction &I : instructions(F))
    if (isa<FreezeInst>(I))
      Frozen.insert(&I);
  for (size_t Next = 0; Next != Frozen.size(); ++Next)
    for (Use &Operand : Frozen[Next]->operands()) {
      auto *Source = dyn_cast<Instruction>(Operand);
      if (Source && !Source->mayReadOrWriteMemory())
        Frozen.insert(Source);
      else if (isa<UndefValue>(Operand) && !Operand->getType()->isVectorTy())
        Operand = Constant::getNullValue(Operand->getType());
    }
  for (Instruction *I : Frozen)
    if (isa<FreezeInst>(I)) {
      I->replaceAllUsesWith(I->getOperand(0));
      I->eraseFromParent();
    }
}

PreservedAnalyses PrepareSelectionPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  // GlobalISel would skip combines that selection depends on.
  for (Attribute::AttrKind Kind : {Attribute::OptimizeNone, Attribute::MinSize,
                                   Attribute::OptimizeForSize})
    F.removeFnAttr(Kind);

  for_each(F, sinkOffsets);
  for_each(F, sinkCompares);
  SmallVector<WeakTrackingVH> MaybeDead;
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && !hasPackedData(getIntrinsicOpcode(Call)))
      for_each(Call->args(), rebuildPayload);
    else if (Value *Simpler = simplify(I))
      I.replaceAllUsesWith(Simpler);
    MaybeDead.push_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
  removeFreezes(F);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
