// The last IR passes, which give selection the forms that it expects.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

/// gen-unify-exits: a thread ends once, for all its lanes, so a kernel has one
/// return. Lanes that reach `unreachable` go there too.
PreservedAnalyses UnifyExitsPass::run(Function &F, FunctionAnalysisManager &) {
  for (BasicBlock &BB : F)
    ConstantFoldTerminator(&BB);
  removeUnreachableBlocks(F);

  SmallVector<Instruction *> Exits;
  for (BasicBlock &BB : F)
    if (succ_empty(&BB))
      Exits.push_back(BB.getTerminator());
  if (Exits.empty() || (Exits.size() == 1 && isa<ReturnInst>(Exits[0])))
    return PreservedAnalyses::none();

  BasicBlock *Unified = BasicBlock::Create(F.getContext(), "exit", &F);
  IRBuilder<>(Unified).CreateRetVoid();
  for (Instruction *Exit : Exits) {
    IRBuilder<>(Exit).CreateBr(Unified);
    Exit->eraseFromParent();
  }
  return PreservedAnalyses::none();
}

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

/// Builds a message's payload right before the message, from all its elements.
static void rebuildPayload(Use &U) {
  if (!isa<InsertElementInst>(U))
    return;
  IRBuilder<> B(cast<Instruction>(U.getUser()));
  auto *Ty = cast<FixedVectorType>(U->getType());
  Value *Payload = PoisonValue::get(Ty);
  for (unsigned I = 0; I != Ty->getNumElements(); ++I)
    Payload = B.CreateInsertElement(Payload, getElement(B, U, I), I);
  U = Payload;
}

static Value *simplify(Instruction &I) {
  IRBuilder<> B(&I);
  Value *X, *Y;
  uint64_t Index;
  if (match(&I, m_ExtractElt(m_Value(X), m_ConstantInt(Index))) &&
      !isa<CallInst>(X))
    return getElement(B, X, Index);
  // From here on nothing takes advantage of poison.
  if (isa<FreezeInst>(I))
    return isa<UndefValue>(I.getOperand(0))
               ? Constant::getNullValue(I.getType())
               : I.getOperand(0);
  if (!isa<SelectInst>(I) || !I.getType()->isIntegerTy(1))
    return nullptr;
  if (match(&I, m_LogicalAnd(m_Value(X), m_Value(Y))))
    return B.CreateAnd(X, Y);
  if (match(&I, m_LogicalOr(m_Value(X), m_Value(Y))))
    return B.CreateOr(X, Y);
  return nullptr;
}

/// gen-prepare-selection: leaves vectors only where a message makes or takes
/// one, and removes what only the optimiser needs.
PreservedAnalyses PrepareSelectionPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  // GlobalISel would skip combines that selection depends on.
  for (Attribute::AttrKind Kind : {Attribute::OptimizeNone, Attribute::MinSize,
                                   Attribute::OptimizeForSize})
    F.removeFnAttr(Kind);

  SmallVector<WeakTrackingVH> MaybeDead;
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallInst>(&I))
      for_each(Call->args(), rebuildPayload);
    else if (Value *Simpler = simplify(I))
      I.replaceAllUsesWith(Simpler);
    MaybeDead.push_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
