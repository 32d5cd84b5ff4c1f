// gen-share-calls: bounds what inlining makes of a kernel. If it would grow
// beyond a limit, the calls of a large function become one call, which each
// place jumps to and which branches back:
//
//   f(a); X; f(b); Y      shared: %x = phi [a, b]; %site = phi [0, 1]
//                                 f(%x); switch %site [X, Y]
//
// That makes a loop of what lay between the calls, in which lanes may be at
// different places. So calls share a body only if no operation across lanes
// lies between them.

#include "Base/Diagnostics.h"
#include "Base/Kernel.h"
#include "Base/Options.h"
#include "IR/Legalize/ValueCarrier.h"
#include "IR/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// A function as it would be with everything inlined.
struct Summary {
  uint64_t Size = 0;
  /// The part of that in convergent functions, which cannot be shared.
  uint64_t FixedSize = 0;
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
    Result.FixedSize = SaturatingAdd(
        Result.FixedSize, Part.IsConvergent ? Part.FixedSize : 0, uint64_t(1));
    Result.IsConvergent |= isConvergent(I);
    Result.IsRecursive |= Part.IsRecursive;
  }
  return Summaries[&F] = Result;
}

/// The calls of \p Callee, in groups that may share a body. Each group lies in
/// one region, which has a single entry and no convergent operation.
static SmallVector<SmallVector<CallInst *>>
groupCalls(Function &Kernel, const Function &Callee, const CallTree &Tree) {
  ReversePostOrderTraversal<Function *> Order(&Kernel);
  // A region is named by the block or the instruction at which it starts.
  SmallPtrSet<const BasicBlock *, 8> Starts = {&Kernel.getEntryBlock()};
  MapVector<const Value *, SmallVector<CallInst *>> Groups;
  // Each round takes it that the other back edges stay in their regions.
  for (size_t Known = 0;
       std::exchange(Known, Starts.size()) != Starts.size();) {
    Groups.clear();
    DenseMap<const BasicBlock *, const Value *> AtStart;
    SmallPtrSet<const BasicBlock *, 32> Done;
    for (BasicBlock *BB : Order) {
      const Value *Region = Starts.contains(BB) ? BB : AtStart.lookup(BB);
      AtStart[BB] = Region;
      for (Instruction &I : *BB) {
        if (Tree.isConvergent(I))
          Region = &I;
        if (getDefinedCallee(I) == &Callee)
          Groups[Region].push_back(cast<CallInst>(&I));
      }
      Done.insert(BB);
      for (BasicBlock *Next : successors(BB)) {
        const Value *&Entered = AtStart.try_emplace(Next, Region).first->second;
        if (Entered == Region || Entered == Next)
          continue;
        if (Done.contains(Next))
          Starts.insert(Next);
        else
          Entered = Next;
      }
    }
  }
  return to_vector(make_second_range(Groups));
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
  ValueCarrier Carrier(*Shared, /*MixesPointers=*/false);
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
/// are in the kernel when its turn comes. Gives whether the result is within
/// \p MaxSize.
static bool limitGrowth(Function &Kernel, CallTree &Tree, uint64_t MaxSize) {
  unsigned InlineLimit = getOptions(Kernel).InlineLimit;
  Summary Whole = Tree.summarize(Kernel);
  if (Whole.IsRecursive || Whole.FixedSize > MaxSize)
    return Whole.Size <= MaxSize;
  removeUnreachableBlocks(Kernel);
  hoistAllocas(Kernel.getEntryBlock());
  for (const auto &[Callee, Body] : Tree.topDown()) {
    if (Body.Size < InlineLimit / 32 || Callee->isVarArg() || Callee == &Kernel)
      continue;
    if (Whole.Size <= InlineLimit)
      break;
    auto Groups = groupCalls(Kernel, *Callee, Tree);
    if (Kernel.getInstructionCount() +
            Groups.size() * uint64_t(Callee->getInstructionCount()) >
        MaxSize)
      return false;
    SmallVector<CallInst *> Calls;
    for (ArrayRef<CallInst *> Group : Groups) {
      if (Whole.Size != UINT64_MAX)
        Whole.Size -= (Group.size() - 1) * Body.Size;
      Calls.push_back(Group.size() > 1 ? share(Group) : Group.front());
    }
    for (CallInst *Call : reverse(Calls)) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info, /*MergeAttributes=*/true);
    }
  }
  return CallTree().summarize(Kernel).Size <= MaxSize;
}

PreservedAnalyses ShareCallsPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M) {
    if (!isKernel(F))
      continue;
    unsigned InlineLimit = getOptions(F).InlineLimit;
    uint64_t MaxSize = std::max<uint64_t>(InlineLimit, 2'000'000);
    CallTree Tree;
    if (Tree.summarize(F).Size <= InlineLimit)
      continue;
    Changed = true;
    if (limitGrowth(F, Tree, MaxSize))
      continue;
    reportError(F, "with its calls inlined the kernel has more than " +
                       Twine(MaxSize) +
                       " instructions; recursive functions, and those that "
                       "use barriers, sub-groups or images, cannot share a "
                       "body");
    // Clang's pipeline goes on after an error, and would inline it all.
    F.deleteBody();
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
