// gen-share-calls: bounds what inlining makes of a kernel. If it would grow
// beyond a limit, the calls of a large function become one call, which each
// place jumps to and which branches back:
//
//   f(a); X; f(b); Y      shared: %x = phi [a, b]; %site = phi [0, 1]
//                                 f(%x); switch %site [X, Y]
//
// That makes a loop of what lay between the calls, in which lanes may be at
// different places. So no operation across lanes may follow a shared call.

#include "Base/Kernel.h"
#include "Base/Options.h"
#include "IR/Passes.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// A function as it would be with everything inlined.
struct Summary {
  uint64_t Size = 0;
  bool IsConvergent = false;
  bool IsRecursive = false;
};

class CallTree {
  /// Callees come before their callers.
  MapVector<Function *, Summary> Summaries;
  SmallPtrSet<Function *, 16> Open;

public:
  Summary summarize(Function &F);
  auto topDown() const { return reverse(Summaries); }
  bool isConvergent(const Instruction &I) const;
};
} // namespace

static Function *getDefinedCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? Callee : nullptr;
}

/// Clang calls every function convergent, so a body has to be looked into.
bool CallTree::isConvergent(const Instruction &I) const {
  if (Function *Callee = getDefinedCallee(I))
    return Summaries.lookup(Callee).IsConvergent;
  return isa<CallBase>(I) && cast<CallBase>(I).isConvergent();
}

Summary CallTree::summarize(Function &F) {
  if (const auto *Found = Summaries.find(&F); Found != Summaries.end())
    return Found->second;
  Summary Result;
  if (!Open.insert(&F).second) {
    Result.IsRecursive = true;
    return Result;
  }
  for (Instruction &I : instructions(F)) {
    Function *Callee = getDefinedCallee(I);
    Summary Part = Callee ? summarize(*Callee) : Summary();
    Result.Size = SaturatingAdd(Result.Size, Part.Size, uint64_t(1));
    Result.IsConvergent |= isConvergent(I);
    Result.IsRecursive |= Part.IsRecursive;
  }
  return Summaries[&F] = Result;
}

static bool reachesConvergent(ArrayRef<CallInst *> Calls,
                              const CallTree &Tree) {
  auto IsConvergent = [&](const Instruction &I) {
    return Tree.isConvergent(I);
  };
  df_iterator_default_set<BasicBlock *> Seen;
  for (CallInst *Call : Calls) {
    BasicBlock *Start = Call->getParent();
    if (std::any_of(Call->getIterator(), Start->end(), IsConvergent))
      return true;
    for (BasicBlock *Next : successors(Start))
      for (BasicBlock *BB : depth_first_ext(Next, Seen))
        if (any_of(*BB, IsConvergent))
          return true;
  }
  return false;
}

namespace {
/// Carries the values that live across the calls through the shared block.
/// Those of different calls take turns in one phi, so that the phis are no more
/// than one call needs.
class ValueCarrier {
  struct Slot {
    PHINode *Phi;
    BitVector Taken;
  };

  BasicBlock &Shared;
  /// The blocks that each call lay between.
  SmallVector<BasicBlock *> Before, After;
  DenseMap<BasicBlock *, unsigned> SiteOf;
  DenseMap<llvm::Type *, SmallVector<Slot>> Slots;

  BitVector findCrossedSites(Instruction &I) const;
  PHINode *takeSlot(llvm::Type *Ty, const BitVector &Sites);
  void carry(Instruction &I);

public:
  explicit ValueCarrier(BasicBlock &Shared) : Shared(Shared) {}
  void addSite(BasicBlock *From, BasicBlock *To) {
    SiteOf[To] = Before.size();
    Before.push_back(From);
    After.push_back(To);
  }
  void run();
};
} // namespace

/// Walks back from the uses of \p I as if the calls were still in place.
BitVector ValueCarrier::findCrossedSites(Instruction &I) const {
  BitVector Sites(Before.size());
  SmallVector<BasicBlock *> Pending;
  for (Use &U : I.uses()) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    Pending.push_back(Phi ? Phi->getIncomingBlock(U)
                          : cast<Instruction>(U.getUser())->getParent());
  }
  SmallPtrSet<BasicBlock *, 16> Seen = {I.getParent()};
  while (!Pending.empty()) {
    BasicBlock *BB = Pending.pop_back_val();
    if (!Seen.insert(BB).second)
      continue;
    if (auto Site = SiteOf.find(BB); Site != SiteOf.end()) {
      Sites.set(Site->second);
      Pending.push_back(Before[Site->second]);
    } else {
      append_range(Pending, predecessors(BB));
    }
  }
  return Sites;
}

PHINode *ValueCarrier::takeSlot(llvm::Type *Ty, const BitVector &Sites) {
  // Mixed pointers could no longer be traced to their objects.
  if (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy())
    for (Slot &S : Slots[Ty])
      if (!S.Taken.anyCommon(Sites)) {
        S.Taken |= Sites;
        return S.Phi;
      }
  PHINode *Phi = PHINode::Create(Ty, Before.size(), "", Shared.begin());
  for (BasicBlock *From : Before)
    Phi->addIncoming(PoisonValue::get(Ty), From);
  Slots[Ty].push_back({Phi, Sites});
  return Phi;
}

void ValueCarrier::carry(Instruction &I) {
  BitVector Sites = findCrossedSites(I);
  SmallVector<Use *> Uses(make_pointer_range(I.uses()));
  PHINode *Phi = takeSlot(I.getType(), Sites);
  SSAUpdater Updater;
  Updater.Initialize(I.getType(), I.getName());
  Updater.AddAvailableValue(I.getParent(), &I);
  for (unsigned Site : Sites.set_bits())
    Updater.AddAvailableValue(After[Site], Phi);
  for (unsigned Site : Sites.set_bits())
    Phi->setIncomingValue(Site, Updater.GetValueAtEndOfBlock(Before[Site]));
  for (Use *U : Uses)
    Updater.RewriteUseAfterInsertions(*U);
}

void ValueCarrier::run() {
  DominatorTree DT(*Shared.getParent());
  SmallVector<Instruction *> Cut;
  for (Instruction &I : instructions(Shared.getParent()))
    if (any_of(I.uses(), [&](const Use &U) { return !DT.dominates(&I, U); }))
      Cut.push_back(&I);
  for (Instruction *I : Cut)
    carry(*I);
}

static CallInst *share(ArrayRef<CallInst *> Calls) {
  Function &F = *Calls.front()->getFunction();
  Function &Callee = *Calls.front()->getCalledFunction();
  auto *Shared = BasicBlock::Create(F.getContext(), "shared", &F);
  IRBuilder<> B(Shared);
  PHINode *Site = B.CreatePHI(B.getInt32Ty(), Calls.size(), "site");
  SmallVector<Value *> Args;
  for (Argument &Arg : Callee.args())
    Args.push_back(B.CreatePHI(Arg.getType(), Calls.size()));
  CallInst *Merged = B.CreateCall(&Callee, Args);
  Merged->setCallingConv(Callee.getCallingConv());
  Merged->setDebugLoc(Calls.front()->getDebugLoc());

  SwitchInst *Return = nullptr;
  ValueCarrier Carrier(*Shared);
  for (auto [Index, Call] : enumerate(Calls)) {
    BasicBlock *Before = Call->getParent();
    BasicBlock *After = Before->splitBasicBlock(Call, "returned");
    Before->getTerminator()->setSuccessor(0, Shared);
    Carrier.addSite(Before, After);
    Site->addIncoming(B.getInt32(Index), Before);
    for (auto [Phi, Arg] : zip(Args, Call->args()))
      cast<PHINode>(Phi)->addIncoming(Arg, Before);
    if (Return)
      Return->addCase(B.getInt32(Index), After);
    else
      Return = B.CreateSwitch(Site, After);
    // Each result is a value of its own, which a later call leaves alone.
    if (!Call->use_empty()) {
      PHINode *Result = PHINode::Create(Call->getType(), 1, "", After->begin());
      Result->addIncoming(Merged, Shared);
      Call->replaceAllUsesWith(Result);
    }
    Call->eraseFromParent();
  }
  Carrier.run();
  // An object that all the calls are given can then live in registers.
  for (Use &Arg : Merged->args())
    if (Value *Common = cast<PHINode>(Arg)->hasConstantValue();
        isa_and_nonnull<AllocaInst>(Common) &&
        cast<AllocaInst>(Common)->isStaticAlloca())
      Arg = Common;
  return Merged;
}

/// An alloca must stay in the entry block when a call splits that.
static void hoistAllocas(BasicBlock &Entry) {
  BasicBlock::iterator End = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(make_range(End, Entry.end())))
    if (isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca())
      I.moveBefore(End);
}

/// Inlines the large functions from the top down, so that all the calls of one
/// are in the kernel when its turn comes.
static bool limitGrowth(Function &Kernel) {
  unsigned InlineLimit = getOptions(Kernel).InlineLimit;
  CallTree Tree;
  Summary Whole = Tree.summarize(Kernel);
  if (Whole.Size <= InlineLimit || Whole.IsRecursive)
    return false;
  removeUnreachableBlocks(Kernel);
  hoistAllocas(Kernel.getEntryBlock());
  for (const auto &[Callee, Body] : Tree.topDown()) {
    if (Body.Size < InlineLimit / 32 || Callee->isVarArg())
      continue;
    if (Whole.Size <= InlineLimit)
      break;
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(Kernel))
      if (getDefinedCallee(I) == Callee)
        Calls.push_back(cast<CallInst>(&I));
    if (Calls.size() > 1 && !reachesConvergent(Calls, Tree)) {
      if (Whole.Size != UINT64_MAX)
        Whole.Size -= (Calls.size() - 1) * Body.Size;
      Calls = {share(Calls)};
    }
    for (CallInst *Call : Calls) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info, /*MergeAttributes=*/true);
    }
  }
  return true;
}

PreservedAnalyses ShareCallsPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    if (isKernel(F) && !F.isDeclaration())
      Changed |= limitGrowth(F);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
