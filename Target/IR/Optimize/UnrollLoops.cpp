// gen-unroll-loops: puts a faster version in front of a loop that waits for
// memory. It takes several turns in a round, with all their loads before their
// stores, and keeps in registers what lies at a fixed address.
//
//   do *sum += a[i];        if (i + 3 < n && sum is not in a[i..n]) {
//   while (++i < n);   ->     s = *sum;
//                             do s = s + a[i] + a[i+1] + a[i+2] + a[i+3];
//                             while ((i += 4) + 3 < n);
//                             *sum = s;
//                           }
//                           the loop as it was, for the turns that are left
//
// A round starts only if all its turns would have run, so it accesses nothing
// new. LLVM's unroller needs a trip count: a division, if it finds one at all.

#include "Base/Intrinsics.h"
#include "IR/Optimize/LoopOverlaps.h"
#include "IR/Optimize/MergeBlocks.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#define DEBUG_TYPE "gen-unroll-loops"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumUnrolled, "Loops unrolled");
STATISTIC(NumVersioned, "Loops unrolled behind a test for overlap");

namespace {
/// All that the rewriting needs, so that it can do without analyses.
struct Plan {
  BasicBlock *Preheader, *Body, *Exit;
  unsigned Factor;
  /// Null if the rounds leave no turn over.
  Value *Enters = nullptr;
  /// Whether any lane has enough turns to try rounds. Null if one round is.
  Value *IsLong = nullptr;
  Value *Room = nullptr, *Stride = nullptr;
  /// For a pointer, the bytes that it advances in a turn.
  SmallDenseMap<Value *, Value *> Steps{};
  SmallPtrSet<Instruction *, 4> FixedAccesses{};
  /// The prefetches that only the last turn of a round needs.
  SmallPtrSet<Instruction *, 4> WidePrefetches{};
};

/// Memory at a fixed address.
struct Variable {
  Value *Current = nullptr;
  /// Null unless it is read before it is written.
  PHINode *Phi = nullptr;
  StoreInst *LastStore = nullptr;
};

class Unroller {
  const Plan &P;
  BasicBlock *Before, *Round, *After;
  IRBuilder<> B;
  /// The copies in the latest turn.
  ValueToValueMapTy Copies;
  MapVector<std::pair<Value *, llvm::Type *>, Variable> Variables;
  SmallVector<Instruction *> Stores;

  Value *getCopy(Value *V) const {
    Value *Copy = Copies.lookup(V);
    return Copy ? Copy : V;
  }
  Value *getNext(PHINode &Phi) const {
    return getCopy(Phi.getIncomingValueForBlock(P.Body));
  }
  BasicBlock *createBlock(StringRef Name) const {
    return BasicBlock::Create(P.Body->getContext(), Name, P.Body->getParent(),
                              P.Body);
  }
  void accessVariable(Instruction &I);
  void copyTurn(unsigned Turn);
  Value *createRoomTest();
  void connect(Value *GoesOn);

public:
  explicit Unroller(const Plan &P)
      : P(P), Before(createBlock("rounds")), Round(createBlock("round")),
        After(createBlock("rounds.end")), B(Round) {}
  /// Returns the new loop.
  BasicBlock *run();
};
} // namespace

void Unroller::accessVariable(Instruction &I) {
  Variable &V =
      Variables[{getLoadStorePointerOperand(&I), getLoadStoreType(&I)}];
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    V.Current = getCopy(Store->getValueOperand());
    V.LastStore = Store;
    return;
  }
  if (!V.Current) {
    V.Current = V.Phi = PHINode::Create(I.getType(), 2, "", Round->begin());
    Instruction *First = I.clone();
    First->insertInto(Before, Before->end());
    V.Phi->addIncoming(First, Before);
  }
  Copies[&I] = V.Current;
}

void Unroller::copyTurn(unsigned Turn) {
  if (Turn) {
    SmallVector<std::pair<Value *, Value *>> Carried;
    for (PHINode &Phi : P.Body->phis())
      Carried.push_back({&Phi, getNext(Phi)});
    for (auto [Phi, Next] : Carried)
      Copies[Phi] = Next;
  }
  for (Instruction &I : make_range(P.Body->getFirstNonPHIIt(),
                                   P.Body->getTerminator()->getIterator())) {
    B.SetCurrentDebugLocation(I.getDebugLoc());
    if (P.FixedAccesses.contains(&I)) {
      accessVariable(I);
    } else if (Value *Step = Turn ? P.Steps.lookup(&I) : nullptr) {
      Value *Next = B.CreatePtrAdd(getCopy(&I), Step);
      Copies[&I] = Next;
    } else if (!P.WidePrefetches.contains(&I) || Turn + 1 == P.Factor) {
      Instruction *Copy = B.Insert(I.clone());
      for (Use &U : Copy->operands())
        U = getCopy(U);
      // A scope may hold for one turn only.
      Copy->setMetadata(LLVMContext::MD_noalias, nullptr);
      Copy->setMetadata(LLVMContext::MD_alias_scope, nullptr);
      Copies[&I] = Copy;
      if (isa<StoreInst>(Copy))
        Stores.push_back(Copy);
    }
  }
}

/// Whether there is room for another round after this one.
Value *Unroller::createRoomTest() {
  llvm::Type *Ty = P.Room->getType();
  IRBuilder<> Outside(Before);
  auto Times = [&](unsigned Turns) {
    return Outside.CreateMul(P.Stride, ConstantInt::get(Ty, Turns));
  };
  PHINode *Room = PHINode::Create(Ty, 2, "room", Round->begin());
  Room->addIncoming(P.Room, Before);
  Value *Test = B.CreateICmpUGT(Room, Times(2 * P.Factor - 1));
  Room->addIncoming(B.CreateSub(Room, Times(P.Factor)), Round);
  return Test;
}

/// \p GoesOn is the condition of the last turn's branch.
void Unroller::connect(Value *GoesOn) {
  auto *Latch = cast<BranchInst>(P.Body->getTerminator());
  auto BranchLikeLatch = [&](BasicBlock *Stay, BasicBlock *Leave) {
    if (Latch->getSuccessor(0) != P.Body)
      std::swap(Stay, Leave);
    B.CreateCondBr(GoesOn, Stay, Leave);
  };
  if (P.Enters)
    B.CreateCondBr(createRoomTest(), Round, After);
  else
    BranchLikeLatch(Round, After);

  B.SetInsertPoint(After);
  for (auto &[Key, V] : Variables) {
    if (V.Phi)
      V.Phi->addIncoming(V.Current, Round);
    if (V.LastStore)
      B.Insert(V.LastStore->clone())->setOperand(0, V.Current);
  }
  for (PHINode &Phi : P.Exit->phis())
    Phi.addIncoming(getNext(Phi), After);
  if (P.Enters) {
    for (PHINode &Phi : P.Body->phis())
      Phi.addIncoming(getNext(Phi), After);
    BranchLikeLatch(P.Body, P.Exit);
  } else {
    B.CreateBr(P.Exit);
  }

  B.SetInsertPoint(Before);
  B.CreateBr(Round);
  P.Preheader->getTerminator()->eraseFromParent();
  B.SetInsertPoint(P.Preheader);
  if (P.IsLong) {
    BasicBlock *Test = createBlock("long");
    Test->moveBefore(Before);
    B.CreateCondBr(P.IsLong, Test, P.Body);
    for (PHINode &Phi : P.Body->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(P.Preheader), Test);
    B.SetInsertPoint(Test);
  }
  if (P.Enters) {
    B.CreateCondBr(P.Enters, Before, P.Body);
  } else {
    B.CreateBr(Before);
    DeleteDeadBlock(P.Body, nullptr, /*KeepOneInputPHIs=*/true);
  }
}

BasicBlock *Unroller::run() {
  SmallVector<std::pair<PHINode *, PHINode *>> Phis;
  for (PHINode &Phi : P.Body->phis()) {
    PHINode *Copy = B.CreatePHI(Phi.getType(), 2);
    Copy->addIncoming(Phi.getIncomingValueForBlock(P.Preheader), Before);
    Copies[&Phi] = Copy;
    Phis.push_back({&Phi, Copy});
  }
  for (unsigned Turn : seq(P.Factor))
    copyTurn(Turn);
  for (Instruction *Store : Stores)
    Store->moveBefore(*Round, Round->end());
  for (auto [Phi, Copy] : Phis)
    Copy->addIncoming(getNext(*Phi), Round);
  connect(getCopy(cast<BranchInst>(P.Body->getTerminator())->getCondition()));
  return Round;
}

/// Whether turns can be interleaved: the loop has only plain accesses, and
/// other reads only if it writes nothing.
static bool hasPlainEffects(const BasicBlock &Body) {
  bool Writes = false, ReadsInCall = false;
  for (const Instruction &I : Body) {
    if (I.isVolatile() || I.isAtomic() || isa<AllocaInst>(I))
      return false;
    if (isa<StoreInst>(I))
      Writes = true;
    else if (I.mayWriteToMemory() &&
             getIntrinsicOpcode(&I) != G_GEN_BLOCK2D_PREFETCH)
      return false;
    else if (!isa<LoadInst>(I))
      ReadsInCall |= I.mayReadFromMemory();
  }
  return !Writes || !ReadsInCall;
}

/// The turns in a round: as many as keep the code and the loaded values small.
static unsigned chooseFactor(const Loop &L, ScalarEvolution &SE) {
  constexpr unsigned MaxFactor = 4, MaxRoundSize = 256, MaxLaneBytes = 80;
  unsigned Size = 0, LaneBytes = 0;
  bool Waits = false;
  for (Instruction &I : *L.getHeader()) {
    if (readsHalfLines(I, L, SE))
      return 2;
    Size += !isa<PHINode, GetElementPtrInst, ExtractElementInst>(I);
    if (isa<StoreInst>(I))
      Waits |= L.isLoopInvariant(getLoadStorePointerOperand(&I));
    if (!I.mayReadFromMemory() || I.getType()->isVoidTy())
      continue;
    Waits = true;
    LaneBytes += alignTo(
        I.getDataLayout().getTypeStoreSize(I.getType()).getFixedValue(), 4);
  }
  if (!Waits)
    return 1;
  unsigned Factor = std::min(
      {MaxFactor, MaxRoundSize / Size, MaxLaneBytes / std::max(LaneBytes, 1u)});
  if (unsigned MaxTurns = SE.getSmallConstantMaxTripCount(&L))
    Factor = std::min(Factor, MaxTurns);
  return bit_floor(Factor);
}

/// Adds the tests to the preheader, but leaves the control flow as it is.
static std::optional<Plan> makePlan(Loop &L, FunctionAnalysisManager &FAM) {
  BasicBlock &Body = *L.getHeader();
  Function &F = *Body.getParent();
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  std::optional<CountedLoop> Counted = CountedLoop::match(L, SE);
  unsigned Factor = Counted ? chooseFactor(L, SE) : 1;
  if (!Counted || Factor < 2)
    return std::nullopt;

  Plan P = {L.getLoopPreheader(), &Body, L.getExitBlock(), Factor};
  SmallVector<LoopAccess> Accesses;
  for (Instruction &I : Body)
    if (Value *Pointer = getLoadStorePointerOperand(&I))
      Accesses.push_back(
          {&I, Counted->getAddresses(Pointer), L.isLoopInvariant(Pointer)});
    else if (prefetchesTurns(I, Factor, L, SE))
      P.WidePrefetches.insert(&I);
  LoopOverlaps Overlaps(SE, Factor);
  if (!Overlaps.collect(L, *Counted, Accesses, FAM.getResult<AAManager>(F)))
    return std::nullopt;

  IRBuilder<> B(P.Preheader->getTerminator());
  SCEVExpander Expander(SE, "step");
  for (const LoopAccess &Access : Accesses) {
    Value *Pointer = getLoadStorePointerOperand(Access.I);
    if (Access.IsFixed)
      P.FixedAccesses.insert(Access.I);
    // The offsets into a surface wrap at 32 bits, and are checked for bounds.
    else if (Access.Addresses &&
             getLoadStoreAddressSpace(Access.I) != AddressSpace::Surface)
      P.Steps[Pointer] = Expander.expandCodeFor(Access.Addresses->Step, nullptr,
                                                B.GetInsertPoint());
  }
  if (Overlaps.empty() && Counted->hasAddressesInAllTurns() &&
      SE.getSmallConstantTripMultiple(&L) % Factor == 0)
    return P;

  // Where lanes have bounds of their own, a short loop would take a round for
  // some and then all its turns for the others.
  UniformityInfo &UI = FAM.getResult<UniformityInfoAnalysis>(F);
  unsigned MinTurns =
      std::max(UI.isUniform(Counted->getBound()) ? Factor : 2 * Factor,
               Overlaps.getCostInTurns());
  P.Stride = Counted->createStride(B);
  P.Room = Counted->createRoom(B, P.Stride, std::max(2 * Factor, MinTurns));
  auto Takes = [&](unsigned Turns) {
    Value *Before = ConstantInt::get(P.Stride->getType(), Turns - 1);
    return B.CreateICmpUGT(P.Room, B.CreateMul(P.Stride, Before));
  };
  // Uniform answers keep uniform counters so in both versions.
  auto Any = [&](Value *Holds) {
    return B.CreateIsNotNull(
        createIntrinsic(B, G_GEN_BALLOT, B.getInt32Ty(), Holds));
  };
  if (MinTurns > Factor || !Overlaps.empty())
    P.IsLong = UI.hasDivergentTerminator(Body) ? Any(Takes(MinTurns))
                                               : Takes(MinTurns);
  P.Enters = Takes(Factor);
  if (!Overlaps.empty()) {
    Value *Fails = B.CreateLogicalAnd(
        P.Enters, Overlaps.createTest(B, Expander, P.Room, P.Stride));
    P.Enters = B.CreateAnd(P.Enters, B.CreateNot(Any(Fails)));
    ++NumVersioned;
  }
  return P;
}

/// Moves what only a long loop tests from the preheader to its own block.
static void sinkTest(const Plan &P) {
  BasicBlock *Test = P.Preheader->getTerminator()->getSuccessor(0);
  for (Instruction &I : make_early_inc_range(reverse(*P.Preheader)))
    if (!isa<PHINode>(I) && !I.use_empty() && !I.mayReadOrWriteMemory() &&
        all_of(I.users(), [&](User *U) {
          return cast<Instruction>(U)->getParent() == Test;
        }))
      I.moveBefore(Test->begin());
}

/// Lanes that leave at different times must still meet in the same turns.
static bool keepsLanesTogether(BasicBlock &Body, FunctionAnalysisManager &FAM) {
  return none_of(Body,
                 [](Instruction &I) {
                   return isa<CallBase>(I) && cast<CallBase>(I).isConvergent();
                 }) ||
         !FAM.getResult<UniformityInfoAnalysis>(*Body.getParent())
              .hasDivergentTerminator(Body);
}

PreservedAnalyses UnrollLoopsPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  SmallVector<Loop *> Candidates;
  for (Loop *L : LI.getLoopsInPreorder())
    if (L->getNumBlocks() == 1 && hasPlainEffects(*L->getHeader()) &&
        !(hasUnrollTransformation(L) & TM_Disable) &&
        keepsLanesTogether(*L->getHeader(), FAM))
      Candidates.push_back(L);
  if (Candidates.empty())
    return PreservedAnalyses::all();

  // The two versions of a loop merge their results in its exit's phis.
  for (Loop *L : Candidates)
    formLCSSA(*L, FAM.getResult<DominatorTreeAnalysis>(F), &LI, nullptr);
  SmallVector<Plan, 1> Plans;
  for (Loop *L : Candidates)
    if (std::optional<Plan> P = makePlan(*L, FAM))
      Plans.push_back(std::move(*P));
  SmallVector<BasicBlock *> Rounds;
  for (const Plan &P : Plans)
    Rounds.push_back(Unroller(P).run());
  // Only now, as these may move or delete values that the plans name.
  for (const Plan &P : Plans)
    if (P.IsLong)
      sinkTest(P);
  for (BasicBlock *Round : Rounds)
    SimplifyInstructionsInBlock(Round);
  NumUnrolled += Plans.size();
  if (Plans.empty())
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  return SimplifyFlowPass().run(F, FAM);
}
