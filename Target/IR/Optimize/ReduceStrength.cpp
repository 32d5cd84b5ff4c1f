// gen-reduce-strength: replaces multiplications by additions.
//
// A 64-bit address that advances evenly around a loop becomes a phi of its own.
// And (x + C) * p, where another product of x and the uniform p is at hand,
// becomes that product plus a scalar: 32 x 32 bits takes two instructions for
// each 16 lanes.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

/// Appends the instructions of \p L that compute \p V from the loop's phis,
/// operands first. False if there are many, or of other kinds than arithmetic.
static bool collectSlice(Value *V, const Loop &L,
                         SmallVectorImpl<Instruction *> &Slice,
                         unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 10;
  auto *I = dyn_cast<Instruction>(V);
  if (L.isLoopInvariant(V) || is_contained(Slice, I))
    return true;
  if (isa<PHINode>(I))
    return I->getParent() == L.getHeader();
  if (Depth == MaxDepth || !isa<BinaryOperator, CastInst>(I) ||
      I->isIntDivRem() || !all_of(I->operands(), [&](Value *Operand) {
        return collectSlice(Operand, L, Slice, Depth + 1);
      }))
    return false;
  Slice.push_back(I);
  return true;
}

/// What the last of \p Slice is in the loop's first iteration.
static Value *buildStart(ArrayRef<Instruction *> Slice, const Loop &L) {
  BasicBlock *Preheader = L.getLoopPreheader();
  SmallDenseMap<Value *, Value *> First;
  for (PHINode &Phi : L.getHeader()->phis())
    First[&Phi] = Phi.getIncomingValueForBlock(Preheader);
  for (Instruction *I : Slice) {
    Instruction *Copy = I->clone();
    Copy->insertBefore(Preheader->getTerminator()->getIterator());
    for (Use &U : Copy->operands())
      if (Value *Start = First.lookup(U))
        U = Start;
    First[I] = Copy;
  }
  return First[Slice.back()];
}

/// The phi that now stands for \p Base, or null.
static Value *reduceAddress(Value *Base, const Loop &L, ScalarEvolution &SE) {
  SmallVector<Instruction *> Slice;
  // One addition is what the phi would cost too.
  if (!collectSlice(Base, L, Slice) || Slice.size() < 2)
    return nullptr;
  const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Base));
  if (!Recurrence || Recurrence->getLoop() != &L || !Recurrence->isAffine())
    return nullptr;
  Instruction *Entry = L.getLoopPreheader()->getTerminator();
  const SCEV *Step = Recurrence->getStepRecurrence(SE);
  SCEVExpander Expander(SE, "step");
  if (SE.containsAddRecurrence(Step) || !Expander.isSafeToExpandAt(Step, Entry))
    return nullptr;

  Value *Start = buildStart(Slice, L);
  Value *Stride = Expander.expandCodeFor(Step, Base->getType(), Entry);
  IRBuilder<> B(&L.getHeader()->front());
  PHINode *Phi = B.CreatePHI(Base->getType(), 2);
  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  Phi->addIncoming(Start, L.getLoopPreheader());
  Phi->addIncoming(B.CreateAdd(Phi, Stride), L.getLoopLatch());
  Base->replaceAllUsesWith(Phi);
  return Phi;
}

/// Whether \p Base is one step from an address that is computed anyway.
static bool followsAnother(Value *Base,
                           const SmallPtrSetImpl<Value *> &Others) {
  auto *Step = dyn_cast<BinaryOperator>(Base);
  return Step && Others.contains(Step->getOperand(0));
}

static bool reduceAddresses(Function &F, FunctionAnalysisManager &FAM) {
  // Each takes up to four GRFs, where the accesses might have shared one index.
  constexpr unsigned MaxPhisInLoop = 4;
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  DenseMap<const Loop *, unsigned> NumPhis;
  SmallPtrSet<Value *, 16> Bases;
  // Asked once for each loop, as it takes a walk over all its blocks.
  DenseMap<const Loop *, const BasicBlock *> Latches;
  for (const Loop *L : LI.getLoopsInPreorder())
    if (L->isLoopSimplifyForm())
      Latches[L] = L->getLoopLatch();
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    const Loop *L = LI.getLoopFor(BB);
    if (!Latches.contains(L) || !DT.dominates(BB, Latches[L]))
      continue;
    for (Instruction &I : *BB) {
      if (!hasAddressOperands(getIntrinsicOpcode(&I)) ||
          !I.getOperand(0)->getType()->isIntegerTy(64) ||
          NumPhis[L] == MaxPhisInLoop)
        continue;
      Value *Base = I.getOperand(0), *Rest;
      if (match(Base, m_Add(m_Value(Rest), m_ConstantInt())))
        Base = Rest;
      Value *Phi = nullptr;
      if (!followsAnother(Base, Bases))
        Phi =
            reduceAddress(Base, *L, FAM.getResult<ScalarEvolutionAnalysis>(F));
      NumPhis[L] += Phi != nullptr;
      Bases.insert(Phi ? Phi : Base);
    }
  }
  return any_of(NumPhis, [](const auto &Entry) { return Entry.second; });
}

static bool reduceProducts(Function &F, FunctionAnalysisManager &FAM) {
  auto &UI = FAM.getResult<UniformityInfoAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  IRBuilder<InstSimplifyFolder> B(F.getContext(),
                                  InstSimplifyFolder(F.getDataLayout()));
  // For x and p, the latest product (x + C) * p, and its C.
  DenseMap<std::pair<Value *, Value *>, std::pair<Instruction *, APInt>> Known;
  SmallVector<std::pair<Value *, Value *>> Replacements;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB) {
      Value *X, *Pitch, *Rest;
      if (!match(&I, m_Mul(m_Value(X), m_Value(Pitch))) ||
          !I.getType()->isIntegerTy(32) || isa<Constant>(Pitch))
        continue;
      // Of two uniform factors, the pitch is the one that is computed first.
      if (UI.isUniform(X) &&
          (!UI.isUniform(Pitch) || (isa<Instruction>(Pitch) &&
                                    DT.dominates(X, cast<Instruction>(Pitch)))))
        std::swap(X, Pitch);
      if (!UI.isUniform(Pitch))
        continue;
      APInt Offset(32, 0);
      for (const APInt *C; match(X, m_AddLike(m_Value(Rest), m_APInt(C)));
           X = Rest)
        Offset += *C;

      auto &[Last, LastOffset] = Known[{X, Pitch}];
      Instruction *Product = &I;
      if (Last && DT.dominates(Last, &I)) {
        // It may have wrapped where this one does not.
        Last->dropPoisonGeneratingFlags();
        B.SetInsertPoint(&I);
        Product = B.Insert(BinaryOperator::CreateAdd(
            Last, B.CreateMul(Pitch, B.getInt(Offset - LastOffset))));
        Replacements.push_back({&I, Product});
      }
      Last = Product;
      LastOffset = Offset;
    }
  // Only now, as the analysis knows nothing of the new values.
  for (auto [Old, New] : Replacements)
    Old->replaceAllUsesWith(New);
  return !Replacements.empty();
}

PreservedAnalyses ReduceStrengthPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  bool Changed = reduceProducts(F, FAM);
  Changed |= reduceAddresses(F, FAM);
  SmallVector<WeakTrackingVH> MaybeDead;
  for (Instruction &I : instructions(F))
    if (I.use_empty())
      MaybeDead.push_back(&I);
  Changed |= RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
  // The counters of the old addresses are left to feed only themselves.
  for (BasicBlock &BB : F)
    Changed |= DeleteDeadPHIs(&BB);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
