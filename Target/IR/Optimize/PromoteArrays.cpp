// gen-promote-arrays: moves private arrays with run-time indices to registers.
//
// If the indices follow loop counters, the loops are unrolled. Their trip
// counts need not be known: a loop that steps through an array in every turn
// cannot take more turns than the array has room for. Each copy keeps its exit
// test.
//
// Any other index selects among the elements that it can name, if those are
// few.

#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"
#include <numeric>

#define DEBUG_TYPE "gen-promote-arrays"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

STATISTIC(NumUnrolled, "Loops unrolled for the sake of an array");
STATISTIC(NumSelected, "Arrays that are indexed by selects");

/// In all the arrays that unrolling moves to registers.
static constexpr uint64_t MaxBytes = 320;
/// The instructions that unrolling may add to a kernel, before they simplify.
static constexpr uint64_t MaxGrowth = 3000;
/// The elements that one access may select among, and the size of their array.
static constexpr uint64_t MaxSelectedElements = 8, MaxSelectedBytes = 160;

/// On a loop: the most turns that it starts. Its copies inherit it.
static constexpr StringLiteral MaxTurnsKey = "gen.loop.max_turns";

namespace {
struct Array {
  AllocaInst *Alloca;
  uint64_t Bytes;
  /// The loads and stores with a run-time index.
  SmallVector<Instruction *> Indexed{};
};

/// The numbers First + N * Stride, for every integer N.
struct Congruence {
  int64_t First, Stride;

  Congruence operator+(Congruence Other) const {
    return {First + Other.First, std::gcd(Stride, Other.Stride)};
  }
  Congruence operator*(int64_t Factor) const {
    return {First * Factor, std::abs(Stride * Factor)};
  }
};

/// Chooses the loops to unroll.
class Planner {
  LoopInfo &LI;
  ScalarEvolution &SE;
  DominatorTree &DT;
  DenseMap<const Loop *, uint64_t> ArrayBounds;
  /// With the most turns of each.
  using LoopSet = MapVector<Loop *, uint64_t>;

  const SCEV *getOffset(Instruction &Access) const {
    return SE.removePointerBase(
        SE.getSCEV(getLoadStorePointerOperand(&Access)));
  }
  void boundLoops(const Array &A);
  bool addLoops(Instruction &Access, LoopSet &Loops) const;
  uint64_t getSize(Loop &L, const LoopSet &Loops) const;
  uint64_t getGrowth(const LoopSet &Loops) const;

public:
  Planner(Function &F, FunctionAnalysisManager &FAM)
      : LI(FAM.getResult<LoopAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)) {}
  /// Marks them with MaxTurnsKey, and tells whether there are any.
  bool run(ArrayRef<Array> Arrays);
};
} // namespace

/// False if the address escapes.
static bool findIndexedAccesses(Array &A) {
  SmallVector<std::pair<Value *, bool>> Pointers = {{A.Alloca, false}};
  while (!Pointers.empty()) {
    auto [Pointer, IsIndexed] = Pointers.pop_back_val();
    for (Use &U : Pointer->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
        Pointers.push_back({I, IsIndexed || !GEP->hasAllConstantIndices()});
      } else if (isa<LoadInst, StoreInst>(I)) {
        if (I->isVolatile() || I->isAtomic() ||
            U.getOperandNo() != unsigned(isa<StoreInst>(I)))
          return false;
        if (IsIndexed)
          A.Indexed.push_back(I);
      } else if (auto *Fill = dyn_cast<MemIntrinsic>(I)) {
        if (IsIndexed || Fill->isVolatile() ||
            !isa<ConstantInt>(Fill->getLength()))
          return false;
      } else if (!I->isLifetimeStartOrEnd()) {
        return false;
      }
    }
  }
  return true;
}

static SmallVector<Array> findArrays(Function &F) {
  SmallVector<Array> Arrays;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    std::optional<TypeSize> Size =
        Alloca ? Alloca->getAllocationSize(F.getDataLayout()) : std::nullopt;
    if (!Size || Size->isScalable() || Size->getFixedValue() > MaxBytes)
      continue;
    Array A = {Alloca, Size->getFixedValue()};
    if (findIndexedAccesses(A) && !A.Indexed.empty())
      Arrays.push_back(std::move(A));
  }
  return Arrays;
}

void Planner::boundLoops(const Array &A) {
  for (Instruction *Access : A.Indexed) {
    const auto *Offset = dyn_cast<SCEVAddRecExpr>(getOffset(*Access));
    if (!Offset || !Offset->getLoop()->contains(Access))
      continue;
    const Loop *L = Offset->getLoop();
    const auto *Step = dyn_cast<SCEVConstant>(Offset->getStepRecurrence(SE));
    BasicBlock *BB = Access->getParent();
    if (!Step || !L->getLoopLatch() || !DT.dominates(BB, L->getLoopLatch()))
      continue;
    uint64_t Turns = divideCeil(A.Bytes, Step->getAPInt().abs().getZExtValue());
    // One more turn may start, and leave before the access.
    SmallVector<BasicBlock *> Exiting;
    L->getExitingBlocks(Exiting);
    Turns +=
        any_of(Exiting, [&](BasicBlock *E) { return !DT.dominates(BB, E); });
    uint64_t &Bound = ArrayBounds.try_emplace(L, Turns).first->second;
    Bound = std::min(Bound, Turns);
  }
}

/// Adds the loops whose unrolling makes a constant of the index, if any does.
bool Planner::addLoops(Instruction &Access, LoopSet &Loops) const {
  return !SCEVExprContains(getOffset(Access), [&](const SCEV *Part) {
    const auto *Counter = dyn_cast<SCEVAddRecExpr>(Part);
    if (!Counter)
      return isa<SCEVUnknown>(Part);
    Loop *L = LI.getLoopFor(Counter->getLoop()->getHeader());
    uint64_t Turns = ArrayBounds.lookup_or(L, UINT64_MAX);
    if (uint64_t Counted = SE.getSmallConstantMaxTripCount(L))
      Turns = std::min(Turns, Counted);
    Loops[L] = Turns;
    return Turns > MaxBytes || !L->contains(&Access) ||
           !L->isLoopSimplifyForm() || !L->isSafeToClone() ||
           (hasUnrollTransformation(L) & TM_Disable);
  });
}

/// The size of \p L when \p Loops are unrolled, without what then folds away.
uint64_t Planner::getSize(Loop &L, const LoopSet &Loops) const {
  uint64_t Size = 0;
  for (Loop *Inner : L)
    Size = SaturatingAdd(Size, getSize(*Inner, Loops));
  for (BasicBlock *BB : L.blocks())
    if (LI.getLoopFor(BB) == &L)
      Size = SaturatingAdd<uint64_t>(
          Size, count_if(*BB, [](Instruction &I) {
            if (isa<LoadInst, StoreInst>(I))
              return getLoadStoreAddressSpace(&I) != 0;
            return !isa<PHINode, GetElementPtrInst, ZExtInst, SExtInst,
                        BranchInst, ICmpInst>(I);
          }));
  return SaturatingMultiply(Size, std::max<uint64_t>(Loops.lookup(&L), 1));
}

uint64_t Planner::getGrowth(const LoopSet &Loops) const {
  uint64_t Growth = 0;
  for (Loop *L : make_first_range(Loops)) {
    Loop *Outer = L->getParentLoop();
    while (Outer && !Loops.contains(Outer))
      Outer = Outer->getParentLoop();
    if (!Outer)
      Growth = SaturatingAdd(Growth, getSize(*L, Loops));
  }
  return Growth;
}

bool Planner::run(ArrayRef<Array> Arrays) {
  for (const Array &A : Arrays)
    boundLoops(A);
  LoopSet Chosen;
  uint64_t Bytes = 0;
  for (const Array &A : Arrays) {
    if (Bytes + A.Bytes > MaxBytes)
      continue;
    LoopSet Loops = Chosen;
    if (all_of(A.Indexed,
               [&](Instruction *I) { return addLoops(*I, Loops); }) &&
        getGrowth(Loops) <= MaxGrowth) {
      Chosen = std::move(Loops);
      Bytes += A.Bytes;
    }
  }
  for (auto [L, Turns] : Chosen)
    addStringMetadataToLoop(L, MaxTurnsKey.data(), Turns);
  return !Chosen.empty();
}

/// Unrolls the marked loops, outermost first: the trip counts of those inside
/// then often turn out to be constants.
static void unrollMarked(Function &F, FunctionAnalysisManager &FAM) {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  for (bool Changed = true; std::exchange(Changed, false);) {
    SmallVector<std::pair<Loop *, unsigned>> Outermost;
    for (SmallVector<Loop *> Nest(LI.begin(), LI.end()); !Nest.empty();) {
      Loop *L = Nest.pop_back_val();
      if (int Turns = getIntLoopAttribute(L, MaxTurnsKey))
        Outermost.push_back({L, Turns});
      else
        append_range(Nest, *L);
    }
    for (auto [L, Turns] : Outermost) {
      addStringMetadataToLoop(L, MaxTurnsKey.data(), 0);
      UnrollLoopOptions Options{};
      Options.Count = Turns;
      Options.Force = true;
      LoopUnrollResult Result = UnrollLoop(
          L, Options, &LI, &SE, &DT, &FAM.getResult<AssumptionAnalysis>(F),
          &FAM.getResult<TargetIRAnalysis>(F),
          &FAM.getResult<OptimizationRemarkEmitterAnalysis>(F),
          /*PreserveLCSSA=*/true);
      if (Result == LoopUnrollResult::PartiallyUnrolled)
        breakLoopBackedge(L, DT, SE, LI, nullptr);
      ++NumUnrolled;
      Changed = true;
    }
  }
}

/// The offset of \p Pointer into \p Alloca.
static Value *createOffset(IRBuilderBase &B, Value *Pointer) {
  Value *Offset = B.getInt32(0);
  while (auto *GEP = dyn_cast<GetElementPtrInst>(Pointer)) {
    Value *Term = emitGEPOffset(&B, GEP->getDataLayout(), GEP,
                                /*NoAssumptions=*/true);
    Offset = B.CreateAdd(Offset, B.CreateSExtOrTrunc(Term, B.getInt32Ty()));
    Pointer = GEP->getPointerOperand();
  }
  return Offset;
}

/// What a signed index may be. Only arithmetic that cannot wrap counts.
static Congruence findCongruence(Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4, MaxBits = 10;
  const APInt *C;
  Value *X, *Y;
  auto Inner = [&](Value *Operand) {
    return findCongruence(Operand, Depth + 1);
  };
  if (match(V, m_APInt(C)) && C->isSignedIntN(MaxBits))
    return {C->getSExtValue(), 0};
  if (Depth == MaxDepth)
    return {0, 1};
  if (match(V, m_SExtLike(m_Value(X))))
    return Inner(X);
  if (match(V, m_NSWAddLike(m_Value(X), m_Value(Y))))
    return Inner(X) + Inner(Y);
  if (match(V, m_NSWMul(m_Value(X), m_APInt(C))) && C->isSignedIntN(MaxBits))
    return Inner(X) * C->getSExtValue();
  if (match(V, m_NSWShl(m_Value(X), m_APInt(C))) && C->ult(MaxBits))
    return Inner(X) * (1 << C->getZExtValue());
  if (match(V, m_Select(m_Value(), m_Value(X), m_Value(Y)))) {
    Congruence A = Inner(X), B = Inner(Y);
    return A + Congruence{0, std::gcd(B.Stride, A.First - B.First)};
  }
  return {0, 1};
}

/// The offsets of the elements of \p A that \p Access can name. They are a row
/// apart if only the row of a matrix is unknown.
static SmallVector<uint64_t> findCandidates(const Array &A, Instruction &Access,
                                            int64_t Size) {
  const DataLayout &DL = Access.getDataLayout();
  Congruence Offset = {0, 0};
  Value *Pointer = getLoadStorePointerOperand(&Access);
  for (GEPOperator *GEP; (GEP = dyn_cast<GEPOperator>(Pointer));
       Pointer = GEP->getPointerOperand()) {
    APInt Constant(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
    SmallMapVector<Value *, APInt, 4> Indices;
    if (!GEP->hasNoUnsignedSignedWrap() ||
        !GEP->collectOffset(DL, Constant.getBitWidth(), Indices, Constant) ||
        !Constant.isSignedIntN(32))
      Offset.Stride = 1;
    else
      Offset.First += Constant.getSExtValue();
    for (auto &[Index, Scale] : Indices)
      Offset = Offset + (Scale.ule(A.Bytes)
                             ? findCongruence(Index) * Scale.getSExtValue()
                             : Congruence{0, 1});
  }
  if (!Offset.Stride || (Offset.Stride | Offset.First) % Size)
    Offset = {0, Size};
  SmallVector<uint64_t> Candidates;
  for (uint64_t At = mod(Offset.First, Offset.Stride); At + Size <= A.Bytes;
       At += Offset.Stride)
    Candidates.push_back(At);
  return Candidates;
}

/// Gives each indexed access one copy for each element, if there are few.
static bool selectElements(const Array &A) {
  llvm::Type *Ty = getLoadStoreType(A.Indexed.front());
  if (!Ty->isIntegerTy() && !Ty->isFloatingPointTy())
    return false;
  uint64_t Size = A.Alloca->getDataLayout().getTypeStoreSize(Ty);
  if (Size > A.Bytes || A.Bytes > MaxSelectedBytes || !isPowerOf2_64(Size) ||
      A.Alloca->getAlign() < Size || any_of(A.Indexed, [&](Instruction *I) {
        return getLoadStoreType(I) != Ty || getLoadStoreAlignment(I) < Size ||
               findCandidates(A, *I, Size).size() > MaxSelectedElements;
      }))
    return false;

  for (Instruction *Access : A.Indexed) {
    IRBuilder<> B(Access);
    Value *Offset = createOffset(B, getLoadStorePointerOperand(Access));
    Value *Result = nullptr;
    for (uint64_t At : findCandidates(A, *Access, Size)) {
      Value *Element = B.CreateInBoundsPtrAdd(A.Alloca, B.getInt32(At));
      Value *Old = B.CreateAlignedLoad(Ty, Element, Align(Size));
      Value *IsMeant = B.CreateICmpEQ(Offset, B.getInt32(At));
      if (isa<StoreInst>(Access))
        B.CreateAlignedStore(
            B.CreateSelect(IsMeant, Access->getOperand(0), Old), Element,
            Align(Size));
      else
        Result = Result ? B.CreateSelect(IsMeant, Old, Result) : Old;
    }
    if (isa<LoadInst>(Access))
      Access->replaceAllUsesWith(Result ? Result : PoisonValue::get(Ty));
    Access->eraseFromParent();
  }
  ++NumSelected;
  return true;
}

static void promote(Function &F, FunctionAnalysisManager &FAM) {
  FunctionPassManager FPM;
  FPM.addPass(InstSimplifyPass());
  FPM.addPass(SimplifyCFGPass());
  FPM.addPass(SROAPass(SROAOptions::PreserveCFG));
  FAM.invalidate(F, PreservedAnalyses::none());
  FPM.run(F, FAM);
}

PreservedAnalyses PromoteArraysPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (findArrays(F).empty())
    return PreservedAnalyses::all();
  FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
  FAM.invalidate(F, LCSSAPass().run(F, FAM));
  if (Planner(F, FAM).run(findArrays(F))) {
    unrollMarked(F, FAM);
    promote(F, FAM);
  }
  if (count_if(findArrays(F), selectElements))
    promote(F, FAM);
  return PreservedAnalyses::none();
}
