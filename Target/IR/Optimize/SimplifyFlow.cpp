// gen-simplify-flow: leaves only the control flow that goto and join can
// express.
//
// Every loop gets one entry and one latch. A thread ends once, for all its
// lanes, so there is one return, to which lanes that reach `unreachable` go
// too.

#include "IR/Legalize/ValueCarrier.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/FixIrreducible.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"

using namespace llvm;

static void unifyExits(Function &F) {
  SmallVector<Instruction *> Exits;
  for (BasicBlock &BB : F)
    if (succ_empty(&BB))
      Exits.push_back(BB.getTerminator());
  if (Exits.empty() || (Exits.size() == 1 && isa<ReturnInst>(Exits[0])))
    return;

  BasicBlock *Unified = BasicBlock::Create(F.getContext(), "exit", &F);
  IRBuilder<>(Unified).CreateRetVoid();
  for (Instruction *Exit : Exits) {
    IRBuilder<>(Exit).CreateBr(Unified);
    Exit->eraseFromParent();
  }
}

/// Each is a branch's operand.
using Edges = SmallVector<Use *>;

/// Adds the edges that close \p C and the cycles in it, leaving out the nests
/// of natural loops. Gives whether it has added any.
static bool addBackEdges(const Cycle &C, Edges &Found) {
  bool IsTangled = !C.isReducible();
  for (const Cycle *Child : C.children())
    IsTangled |= addBackEdges(*Child, Found);
  if (IsTangled)
    for (Use &U : C.getHeader()->uses())
      if (C.contains(cast<Instruction>(U.getUser())->getParent()))
        Found.push_back(&U);
  return IsTangled;
}

/// Finds the irreducible cycles that are better off as one loop, and for each
/// the edges that are to pass its header. Lanes in such a loop are at different
/// places, so it may hold no convergent operation.
static void findTangles(const Cycle &C, SmallVectorImpl<Edges> &Tangles) {
  constexpr size_t MinEdges = 8;
  auto IsConvergent = [](const BasicBlock *BB) {
    return any_of(*BB, [](const Instruction &I) {
      return isa<CallBase>(I) && cast<CallBase>(I).isConvergent();
    });
  };
  if (C.isReducible() || any_of(C.blocks(), IsConvergent)) {
    for (const Cycle *Child : C.children())
      findTangles(*Child, Tangles);
    return;
  }
  Edges Found;
  addBackEdges(C, Found);
  for (BasicBlock *Entry : C.entries())
    for (Use &U : Entry->uses())
      if (!C.contains(cast<Instruction>(U.getUser())->getParent()))
        Found.push_back(&U);
  if (Found.size() >= MinEdges)
    Tangles.push_back(std::move(Found));
}

/// Leads \p Tangle through one switch. LLVM's own repair makes a loop of each
/// nested cycle, with a test for each of its entries, which is quadratic.
static void dispatch(Function &F, const Edges &Tangle) {
  LLVMContext &Ctx = F.getContext();
  auto *Header = BasicBlock::Create(Ctx, "dispatch", &F);
  IRBuilder<> B(Header);
  PHINode *Site = B.CreatePHI(B.getInt32Ty(), Tangle.size(), "site");
  SwitchInst *Switch = nullptr;
  Gen::ValueCarrier Carrier(*Header, /*MixesPointers=*/true);
  for (auto [Index, Edge] : enumerate(Tangle)) {
    auto *Target = cast<BasicBlock>(Edge->get());
    auto *Before = BasicBlock::Create(Ctx, "leave", &F);
    auto *After = BasicBlock::Create(Ctx, "resume", &F);
    BranchInst::Create(Header, Before);
    BranchInst::Create(Target, After);
    Target->replacePhiUsesWith(cast<Instruction>(Edge->getUser())->getParent(),
                               After);
    Edge->set(Before);
    Site->addIncoming(B.getInt32(Index), Before);
    Carrier.addSite(Before, After);
    if (Switch)
      Switch->addCase(B.getInt32(Index), After);
    else
      Switch = B.CreateSwitch(Site, After);
  }
  Carrier.run();
}

static void makeReducible(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<Edges> Tangles;
  for (const Cycle *C : FAM.getResult<CycleAnalysis>(F).toplevel_cycles())
    findTangles(*C, Tangles);
  for (const Edges &Tangle : Tangles)
    dispatch(F, Tangle);
  FAM.invalidate(F, PreservedAnalyses::none());
  LowerSwitchPass().run(F, FAM);

  // When a block branches to two entries of a cycle and only one edge is
  // redirected, LLVM 22 drops the phi operands of the other edge.
  SplitAllCriticalEdges(F);
  FAM.invalidate(F, PreservedAnalyses::none());
  FAM.invalidate(F, FixIrreduciblePass().run(F, FAM));
}

void Gen::splitForkingHeaders(const LoopInfo &LI) {
  SmallVector<BasicBlock *> Headers;
  for (const Loop *L : LI.getLoopsInPreorder())
    if (succ_size(L->getHeader()) > 1 && !L->isLoopExiting(L->getHeader()))
      Headers.push_back(L->getHeader());
  for (BasicBlock *Header : Headers)
    Header->splitBasicBlock(Header->getFirstNonPHIIt());
}

PreservedAnalyses Gen::SimplifyFlowPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  for (BasicBlock &BB : F)
    ConstantFoldTerminator(&BB);
  removeUnreachableBlocks(F);
  unifyExits(F);

  FAM.invalidate(F, PreservedAnalyses::none());
  ReversePostOrderTraversal<Function *> Order(&F);
  if (containsIrreducibleCFG<BasicBlock *>(Order,
                                           FAM.getResult<LoopAnalysis>(F)))
    makeReducible(F, FAM);
  FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
  splitForkingHeaders(FAM.getResult<LoopAnalysis>(F));
  return PreservedAnalyses::none();
}
