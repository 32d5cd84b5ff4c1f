// gen-move-private-memory: moves a kernel's private memory from scratch space
// to a buffer in global memory, if it would leave too little room for spills.
// The layout stays the same, with the lanes interleaved.

#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "IR/Optimize/ChooseWidth.h"
#include "IR/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

/// The driver sets this much aside for each lane of every thread of the device.
static constexpr uint64_t MaxLaneBytes = 1 << 20;
/// The operand of a memory intrinsic that holds its Gen::Memory.
static constexpr unsigned MemoryOperand = 2;

static bool accessesScratch(const Instruction &I) {
  return hasAddressOperands(getIntrinsicOpcode(&I)) &&
         cast<ConstantInt>(I.getOperand(MemoryOperand))
             ->equalsInt(unsigned(Memory::Scratch));
}

PreservedAnalyses MovePrivateMemoryPass::run(Function &F,
                                             FunctionAnalysisManager &) {
  uint64_t Bytes = F.getFnAttributeAsParsedInteger(LanePrivateBytesAttr);
  if (fitsInScratch(Bytes, getForcedSIMDWidth(F) == 32u ? 32 : 16))
    return PreservedAnalyses::all();
  if (Bytes > MaxLaneBytes) {
    reportError(F, "a work-item needs " + Twine(Bytes) +
                       " bytes of private memory; the limit is " +
                       Twine(MaxLaneBytes));
    return PreservedAnalyses::all();
  }
  F.removeFnAttr(LanePrivateBytesAttr);
  F.addFnAttr(LaneGlobalPrivateBytesAttr,
              utostr(alignTo(Bytes, GlobalPrivateUnit)));

  IRBuilder<> B(&F.getEntryBlock().front());
  Value *Base = createIntrinsic(B, G_GEN_ARGUMENT, B.getInt64Ty(),
                                {B.getInt32(unsigned(ArgKind::PrivateBase)),
                                 B.getInt32(0), B.getInt32(0)});
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!accessesScratch(I))
      continue;
    B.SetInsertPoint(&I);
    SmallVector<Value *, 8> Args(cast<CallInst>(I).args());
    Args[0] = B.CreateAdd(Base, B.CreateZExt(Args[0], B.getInt64Ty()));
    Args[MemoryOperand] = B.getInt32(unsigned(Memory::Flat));
    I.replaceAllUsesWith(
        createIntrinsic(B, getIntrinsicOpcode(&I), I.getType(), Args));
    I.eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
