// gen-loop-over-slots: a message has one surface, so an access whose lanes may
// name different slots repeats until it has served them all. So does a sample
// whose lanes may differ in their offsets.
//
//   head:  %first = read.first(%slot); br (%slot == %first), serve, latch
//   serve: the access, on %first
//   latch: br (%slot == %first), done, head
//
// The access must stay inside the loop and keep %first as its operand, so no
// pass that threads jumps or propagates equalities may follow.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#define DEBUG_TYPE "gen-loop-over-slots"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumLoops, "Number of accesses repeated for each slot");

static Use *getVariableSlot(Instruction &I) {
  unsigned Opcode = getIntrinsicOpcode(&I);
  if (Opcode == G_GEN_IMAGE_SAMPLE) {
    Use &Control = *std::prev(cast<CallInst>(I).arg_end());
    return isa<Constant>(Control) ? nullptr : &Control;
  }
  bool HasSlot = hasAddressOperands(Opcode) ||
                 is_contained({G_GEN_IMAGE_LOAD, G_GEN_IMAGE_VOLATILE_LOAD,
                               G_GEN_IMAGE_STORE, G_GEN_IMAGE_VOLATILE_STORE,
                               G_GEN_IMAGE_ATOMIC},
                              Opcode);
  return HasSlot && !isa<Constant>(I.getOperand(1)) ? &I.getOperandUse(1)
                                                    : nullptr;
}

/// Lets the users of \p Access read it after the loop. Only messages may have
/// vector types by now, so each element has a phi of its own.
static void carryResult(Instruction &Access, BasicBlock *Head,
                        BasicBlock *Latch, BasicBlock *Done) {
  SmallVector<Use *> Uses(make_pointer_range(Access.uses()));
  if (Uses.empty())
    return;
  IRBuilder<> Inside(Access.getNextNode()), Join(&Latch->front());
  IRBuilder<> After(&Done->front());
  auto Carry = [&](Value *V) {
    PHINode *Phi = Join.CreatePHI(V->getType(), 2);
    Phi->addIncoming(V, Access.getParent());
    Phi->addIncoming(PoisonValue::get(V->getType()), Head);
    return Phi;
  };

  Value *Result = PoisonValue::get(Access.getType());
  if (auto *Vector = dyn_cast<FixedVectorType>(Access.getType()))
    for (unsigned N = 0; N != Vector->getNumElements(); ++N)
      Result = After.CreateInsertElement(
          Result, Carry(Inside.CreateExtractElement(&Access, N)), N);
  else
    Result = Carry(&Access);
  for (Use *U : Uses)
    U->set(Result);
}

static void buildLoop(Use &Slot) {
  auto &Access = *cast<Instruction>(Slot.getUser());
  BasicBlock *Head = SplitBlock(Access.getParent(), &Access);
  BasicBlock *Serve = SplitBlock(Head, &Access);
  BasicBlock *Latch = SplitBlock(Serve, Access.getNextNode());
  BasicBlock *Done = SplitBlock(Latch, Latch->begin());
  Head->setName("slots.head");
  Serve->setName("slots.serve");
  Latch->setName("slots.latch");
  Done->setName("slots.done");

  IRBuilder<> B(&Access);
  B.SetInsertPoint(Head->getTerminator());
  Value *First =
      createIntrinsic(B, G_GEN_READ_FIRST, Slot->getType(), Slot.get());
  Value *IsServed = B.CreateICmpEQ(Slot, First);
  ReplaceInstWithInst(Head->getTerminator(),
                      BranchInst::Create(Serve, Latch, IsServed));
  ReplaceInstWithInst(Latch->getTerminator(),
                      BranchInst::Create(Done, Head, IsServed));
  Slot.set(First);
  carryResult(Access, Head, Latch, Done);
}

PreservedAnalyses LoopOverSlotsPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  SmallVector<Use *> Slots;
  for (Instruction &I : instructions(F))
    if (Use *Slot = getVariableSlot(I);
        Slot && FAM.getResult<UniformityInfoAnalysis>(F).isDivergentUse(*Slot))
      Slots.push_back(Slot);
  NumLoops += Slots.size();
  // From the end, each split moves only what lies before the previous one.
  for (Use *Slot : reverse(Slots))
    buildLoop(*Slot);
  return Slots.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
