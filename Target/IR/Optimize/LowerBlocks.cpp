// gen-lower-blocks: splits the block reads and writes of a sub-group into
// transposed messages.

#include "Base/Intrinsics.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/WorkItems.h"
#include "IR/Optimize/ChooseWidth.h"
#include "IR/Optimize/MemoryAccess.h"
#include "IR/Passes.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr unsigned MaxMessageBytes = 256;

/// The operands that a message starts with.
static SmallVector<Value *, 6> getAddress(IRBuilderBase &B, Value *Pointer) {
  bool IsLocal =
      Pointer->getType()->getPointerAddressSpace() == AddressSpace::Local;
  // gen-lower-pointers would not find a variable in a constant expression.
  Value *Address =
      B.Insert(new PtrToIntInst(Pointer, B.getIntNTy(IsLocal ? 32 : 64)));
  if (IsLocal)
    Address = B.CreateAdd(Address, B.getInt32(-NullTag));
  return {Address, B.getInt32(0),
          B.getInt32(unsigned(IsLocal ? Memory::Local : Memory::Flat)),
          B.getInt32(0), B.getInt32(0)};
}

static void lower(CallInst &Call, bool IsSIMD16) {
  IRBuilder<> B(&Call);
  Value *Data = Call.getType()->isVoidTy() ? Call.getArgOperand(1) : nullptr;
  llvm::Type *Ty = (Data ? Data : &Call)->getType();
  unsigned Bytes = Ty->getScalarSizeInBits() / 8;
  unsigned MaxRows = MaxMessageBytes / Bytes / (IsSIMD16 ? 16 : 32);
  SmallVector<Value *> Rows;
  while (Rows.size() != getLength(Ty)) {
    unsigned First = Rows.size();
    unsigned Count = std::min(MaxRows, bit_floor(getLength(Ty) - First));
    Value *Pointer = Call.getArgOperand(0);
    if (First)
      Pointer =
          B.CreatePtrAdd(Pointer, B.CreateMul(IsSIMD16 ? B.getInt32(16)
                                                       : createSubGroupWidth(B),
                                              B.getInt32(First * Bytes)));
    SmallVector<Value *, 6> Args = getAddress(B, Pointer);
    if (!Data) {
      Value *Piece =
          createIntrinsic(B, G_GEN_BLOCK_LOAD,
                          getScalarOrVector(Ty->getScalarType(), Count), Args);
      for (unsigned Row : seq(Count))
        Rows.push_back(getElement(B, Piece, Row));
      continue;
    }
    for (unsigned Row : seq(Count))
      Rows.push_back(getElement(B, Data, First + Row));
    Args.push_back(Count == 1
                       ? Rows.back()
                       : createVector(B, ArrayRef(Rows).take_back(Count)));
    createIntrinsic(B, G_GEN_BLOCK_STORE, B.getVoidTy(), Args);
  }
  if (!Data)
    Call.replaceAllUsesWith(Ty->isVectorTy() ? createVector(B, Rows) : Rows[0]);
  Call.eraseFromParent();
}

PreservedAnalyses LowerBlocksPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<CallInst *> Blocks;
  for (Instruction &I : instructions(F))
    if (is_contained({G_GEN_BLOCK_READ, G_GEN_BLOCK_WRITE},
                     getIntrinsicOpcode(&I)) &&
        I.getOperand(0)->getType()->isPointerTy() &&
        is_contained(
            {AddressSpace::Global, AddressSpace::Constant, AddressSpace::Local},
            I.getOperand(0)->getType()->getPointerAddressSpace()))
      Blocks.push_back(cast<CallInst>(&I));
  if (Blocks.empty())
    return PreservedAnalyses::all();
  bool IsSIMD16 = getForcedSIMDWidth(F) == 16u;
  for (CallInst *Call : Blocks)
    lower(*Call, IsSIMD16);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
