// gen-test-wraps: lets neighbouring accesses merge although their 32-bit
// indices may wrap, as unsigned ones do.
//
//   p[i], p[i + 1], p[i + 2]  ->  if (i <= UINT_MAX - 2)
//                                   q = p + i; q[0], q[1], q[2]
//                                 if (i > UINT_MAX - 2)
//                                   p[i], p[i + 1], p[i + 2]
//
// The jump over the rare side thus comes while the message is under way. No
// size of a buffer is assumed. Runs of loads that can be issued together share
// one test.

#include "Base/Intrinsics.h"
#include "IR/Optimize/Motion.h"
#include "IR/Optimize/Polynomial.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

static constexpr size_t MaxCandidates = 16, MaxRunsInBatch = 4;
static constexpr int64_t MaxRunBytes = 64;

namespace {
/// The address Array + Scale * extend(Root + Step).
struct Element {
  Value *Array, *Root;
  int64_t Scale, Step;
  bool IsSigned;
};

/// Loads, or stores, in one block whose addresses differ only in the step.
struct Run {
  Element First;
  SmallVector<Instruction *, 4> Accesses;
  SmallVector<int64_t, 4> Steps;
};
using Batch = SmallVector<Run, 1>;
using AccessSet = SmallPtrSet<Instruction *, 16>;
} // namespace

static std::optional<Element> getElement(Instruction &I) {
  if (!isPlainAccess(I) ||
      !is_contained({AddressSpace::Global, AddressSpace::Constant},
                    getLoadStoreAddressSpace(&I)))
    return std::nullopt;
  auto *GEP = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&I));
  Value *Root, *Rest;
  if (!GEP || GEP->getNumIndices() != 1 ||
      !match(GEP->getOperand(1), m_ZExtOrSExt(m_Value(Root))) ||
      !Root->getType()->isIntegerTy(32) ||
      !GEP->getOperand(1)->getType()->isIntegerTy(64))
    return std::nullopt;
  APInt Step(32, 0);
  for (const APInt *C; match(Root, m_AddLike(m_Value(Rest), m_APInt(C)));
       Root = Rest)
    Step += *C;
  int64_t Scale = I.getDataLayout()
                      .getTypeAllocSize(GEP->getSourceElementType())
                      .getKnownMinValue();
  if (Scale > MaxRunBytes)
    return std::nullopt;
  return Element{GEP->getPointerOperand(), Root, Scale, Step.getSExtValue(),
                 isa<SExtInst>(GEP->getOperand(1))};
}

static bool canJoin(const Run &R, Instruction &I, const Element &E,
                    AAResults &AA) {
  Instruction &First = *R.Accesses.front();
  if (First.getOpcode() != I.getOpcode() || E.Array != R.First.Array ||
      E.Root != R.First.Root || E.Scale != R.First.Scale ||
      E.IsSigned != R.First.IsSigned || is_contained(R.Steps, E.Step) ||
      std::abs(E.Step - R.First.Step) * E.Scale >= MaxRunBytes)
    return false;
  if (isa<LoadInst>(I))
    return canCross(I, First, I, AA);
  return all_of(R.Accesses, [&](Instruction *Store) {
    return canCross(*Store, *R.Accesses.back(), I, AA);
  });
}

static SmallVector<Run, 0> findRuns(BasicBlock &BB, AAResults &AA) {
  SmallVector<Run, 0> Runs;
  for (Instruction &I : BB) {
    std::optional<Element> E = getElement(I);
    if (!E)
      continue;
    auto Latest = MutableArrayRef(Runs).take_back(MaxCandidates);
    Run *R = find_if(Latest, [&](Run &R) { return canJoin(R, I, *E, AA); });
    if (R == Latest.end())
      R = &Runs.emplace_back(Run{*E, {}, {}});
    R->Accesses.push_back(&I);
    R->Steps.push_back(E->Step);
  }
  return Runs;
}

static Polynomial getWideIndex(Instruction *Access) {
  return Polynomial(
      cast<User>(getLoadStorePointerOperand(Access))->getOperand(1));
}

/// Whether flags or ranges prove that the indices of \p A and \p B wrap alike.
static bool haveKnownDistance(Instruction *A, Instruction *B,
                              ScalarEvolution &SE) {
  Polynomial Distance = getWideIndex(A);
  Distance.add(getWideIndex(B), -1);
  Distance.takeConstant();
  return Distance.terms().empty() ||
         SE.computeConstantDifference(
             SE.getSCEV(getLoadStorePointerOperand(A)),
             SE.getSCEV(getLoadStorePointerOperand(B)));
}

/// Whether two accesses of \p R are adjacent, but cannot be proved so.
static bool gainsByTest(const Run &R, ScalarEvolution &SE) {
  for (auto [I, Step] : zip(R.Accesses, R.Steps)) {
    int64_t Bytes = I->getDataLayout().getTypeStoreSize(getLoadStoreType(I));
    for (auto [Next, NextStep] : zip(R.Accesses, R.Steps))
      if ((NextStep - Step) * R.First.Scale == Bytes &&
          !haveKnownDistance(I, Next, SE))
        return true;
  }
  return false;
}

/// Makes the accesses of \p R consecutive: loads rise, and stores sink. False
/// if another run has moved into their way.
static bool gather(const Run &R, AAResults &AA) {
  Instruction *First = R.Accesses.front(), *Last = R.Accesses.back();
  if (isa<StoreInst>(First)) {
    if (!all_of(drop_end(R.Accesses), [&](Instruction *Store) {
          return canCross(*Store, *Store, *Last, AA, R.Accesses);
        }))
      return false;
    for (Instruction *Store : drop_end(R.Accesses))
      Store->moveBefore(Last->getIterator());
    return true;
  }
  if (!all_of(drop_begin(R.Accesses), [&](Instruction *Load) {
        return canCross(*Load, *First, *Load, AA);
      }))
    return false;
  for (auto [Before, Load] : zip(R.Accesses, drop_begin(R.Accesses)))
    Load->moveAfter(Before);
  return true;
}

static bool extendBatch(Batch &Runs, const Run &R, const AccessSet &InRuns,
                        AAResults &AA) {
  Instruction &First = *Runs.front().Accesses.front();
  Instruction *Last = Runs.back().Accesses.back();
  // An index may be loaded. The loads of runs keep their places.
  auto MayMove = [&](Instruction &I) {
    return isa<LoadInst>(I) && isPlainAccess(I) && !InRuns.contains(&I) &&
           canCross(I, First, I, AA);
  };
  if (Runs.size() == MaxRunsInBatch || !isa<LoadInst>(First) ||
      R.First.IsSigned != Runs.front().First.IsSigned ||
      !all_of(R.Accesses,
              [&](Instruction *I) {
                return isa<LoadInst>(I) && canCross(*I, *Last, *I, AA);
              }) ||
      !hoistArithmetic(R.First.Array, First, MayMove) ||
      !hoistArithmetic(R.First.Root, First, MayMove))
    return false;
  for (Instruction *Load : R.Accesses)
    Load->moveAfter(std::exchange(Last, Load));
  Runs.push_back(R);
  return true;
}

static Value *getIndex(IRBuilderBase &B, const Run &R, int64_t Step) {
  return Step ? B.CreateAdd(R.First.Root, B.getInt32(Step)) : R.First.Root;
}

static Value *getAddress(IRBuilderBase &B, const Run &R, int64_t Step) {
  return B.CreateGEP(
      ArrayType::get(B.getInt8Ty(), R.First.Scale), R.First.Array,
      B.CreateIntCast(getIndex(B, R, Step), B.getInt64Ty(), R.First.IsSigned));
}

static void createVersions(const Batch &Runs) {
  Instruction *First = Runs.front().Accesses.front();
  IRBuilder<> B(First);
  // The run that comes closest to wrapping decides.
  bool IsSigned = Runs.front().First.IsSigned;
  Value *Highest = nullptr;
  uint32_t Length = 0;
  for (const Run &R : Runs) {
    int64_t Low = *min_element(R.Steps);
    Length = std::max<uint32_t>(Length, *max_element(R.Steps) - Low);
    Value *Index = getIndex(B, R, Low);
    Highest = Highest ? B.CreateBinaryIntrinsic(IsSigned ? Intrinsic::smax
                                                         : Intrinsic::umax,
                                                Highest, Index)
                      : Index;
  }
  Value *Limit = B.getInt32((IsSigned ? INT32_MAX : UINT32_MAX) - Length);
  CmpInst::Predicate Above = IsSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
  SmallVector<Value *, MaxRunsInBatch> Bases;
  for (const Run &R : Runs)
    Bases.push_back(getAddress(B, R, *min_element(R.Steps)));
  auto CreateSide = [&](CmpInst::Predicate Test, MDNode *Weights) {
    B.SetInsertPoint(First);
    return SplitBlockAndInsertIfThen(B.CreateICmp(Test, Highest, Limit), First,
                                     /*Unreachable=*/false, Weights);
  };
  Instruction *Fast = CreateSide(CmpInst::getInversePredicate(Above), nullptr);
  Instruction *Slow = CreateSide(
      Above, MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  // The result of the side that ends in \p End, or else \p Other.
  auto Merge = [&](Instruction *End, Value *Result, Value *Other) {
    BasicBlock *Side = End->getParent();
    B.SetInsertPoint(End->getSuccessor(0)->begin());
    PHINode *Phi = B.CreatePHI(Result->getType(), 2);
    Phi->addIncoming(Result, Side);
    Phi->addIncoming(Other, Side->getSinglePredecessor());
    return Phi;
  };

  for (auto [R, Base] : zip(Runs, Bases)) {
    int64_t Low = *min_element(R.Steps);
    for (auto [Access, Step] : zip(R.Accesses, R.Steps)) {
      unsigned Pointer = isa<StoreInst>(Access);
      Instruction *Copy = Access->clone();
      B.SetInsertPoint(Fast);
      Copy->setOperand(Pointer,
                       B.CreateConstGEP1_64(B.getInt8Ty(), Base,
                                            (Step - Low) * R.First.Scale));
      Copy->insertBefore(Fast->getIterator());
      B.SetInsertPoint(Slow);
      Access->setOperand(Pointer, getAddress(B, R, Step));
      Access->moveBefore(Slow->getIterator());
      if (isa<StoreInst>(Access))
        continue;
      Value *Result = Merge(
          Slow, Access, Merge(Fast, Copy, PoisonValue::get(Copy->getType())));
      Access->replaceUsesWithIf(Result,
                                [&](Use &U) { return U.getUser() != Result; });
    }
  }
}

PreservedAnalyses TestWrapsPass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  AAResults &AA = FAM.getResult<AAManager>(F);
  SmallVector<Batch, 0> Batches;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    SmallVector<Run, 0> Runs = findRuns(*BB, AA);
    erase_if(Runs, [&](const Run &R) {
      return R.Accesses.size() == 1 ||
             !gainsByTest(R, FAM.getResult<ScalarEvolutionAnalysis>(F)) ||
             FAM.getResult<UniformityInfoAnalysis>(F).isUniform(
                 getLoadStorePointerOperand(R.Accesses.front()));
    });
    erase_if(Runs, [&](const Run &R) { return !gather(R, AA); });
    sort(Runs, [](const Run &A, const Run &B) {
      return A.Accesses.front()->comesBefore(B.Accesses.front());
    });
    AccessSet InRuns;
    for (const Run &R : Runs)
      InRuns.insert_range(R.Accesses);
    for (const Run &R : Runs)
      if (&R == Runs.begin() || !extendBatch(Batches.back(), R, InRuns, AA))
        Batches.push_back({R});
  }
  if (Batches.empty())
    return PreservedAnalyses::all();
  // From the end, so that no root has been replaced by a phi yet.
  for (const Batch &Runs : reverse(Batches))
    createVersions(Runs);
  FAM.invalidate(F, PreservedAnalyses::none());
  splitForkingHeaders(FAM.getResult<LoopAnalysis>(F));
  return PreservedAnalyses::none();
}
