// gen-compute-local-ids: derives local IDs from a work-item's place in its
// group, in the kernels that cannot use those of the driver.
//
// A kernel with images and no buffers may get its IDs in tiles of four columns.
// At SIMD16 the driver then packs them into half GRFs, where the prologue does
// not look. At either width, threads no longer follow the order of linear IDs,
// which scans across a group rely on.

#include "Base/Arguments.h"
#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "Base/Resources.h"
#include "IR/Optimize/ChooseWidth.h"
#include "IR/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

/// The size that every group has in dimension \p Dim, or 0.
static uint64_t getFixedSize(const Function &F, unsigned Dim) {
  return hasUniformGroups(F) ? getRequiredGroupSize(F, Dim) : 0;
}

bool Gen::mayGetTiles(const Function &F) {
  auto IsImage = [](const Argument &Arg) {
    return ImageType::get(Arg.getType()).has_value();
  };
  auto IsBuffer = [](const Argument &Arg) {
    return isPointerArgument(Arg) && !isLocalArgument(Arg);
  };
  return any_of(F.args(), IsImage) && none_of(F.args(), IsBuffer) &&
         getFixedSize(F, 0) % 4 == 0 && getFixedSize(F, 1) % 4 == 0 &&
         getFixedSize(F, 2) <= 1;
}

/// Returns \p Index modulo the group's size in dimension \p Dim, and leaves the
/// quotient in it.
static Value *takeDimension(IRBuilderBase &B, Value *&Index, unsigned Dim) {
  llvm::Type *I32 = B.getInt32Ty(), *Float = B.getFloatTy();
  Value *Size, *Reciprocal;
  if (uint64_t Fixed = getFixedSize(*B.GetInsertBlock()->getParent(), Dim)) {
    Size = B.getInt32(Fixed);
    Reciprocal = ConstantFP::get(Float, 1.0 / Fixed);
  } else {
    Size = createIntrinsic(B, G_GEN_ARGUMENT, I32,
                           {B.getInt32(unsigned(ArgKind::LocalSize)),
                            B.getInt32(0), B.getInt32(4 * Dim)});
    Reciprocal =
        createIntrinsic(B, G_GEN_RCP, Float, B.CreateUIToFP(Size, Float));
  }
  // An index is below 2^10, so half a step is more than 2^-11 of the quotient:
  // far beyond the error of the reciprocal.
  Value *Centre =
      B.CreateFAdd(B.CreateUIToFP(Index, Float), ConstantFP::get(Float, 0.5));
  Value *Quotient = B.CreateFPToUI(B.CreateFMul(Centre, Reciprocal), I32);
  return B.CreateSub(std::exchange(Index, Quotient),
                     B.CreateMul(Quotient, Size));
}

PreservedAnalyses ComputeLocalIDsPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  if (!mayGetTiles(F))
    return PreservedAnalyses::all();
  SmallVector<Instruction *> Reads;
  bool NeedsLinearOrder = getSIMDWidth(F) == 16;
  for (Instruction &I : instructions(F)) {
    if (getIntrinsicOpcode(&I) == G_GEN_LOCAL_ID)
      Reads.push_back(&I);
    NeedsLinearOrder |= getIntrinsicOpcode(&I) == G_GEN_THREAD_ID;
  }
  if (Reads.empty() || !NeedsLinearOrder)
    return PreservedAnalyses::all();

  IRBuilder<> B(&F.getEntryBlock().front());
  Value *Thread = createIntrinsic(B, G_GEN_THREAD_ID, B.getInt32Ty(), {});
  Value *Lane = createIntrinsic(B, G_GEN_LANE_ID, B.getInt32Ty(), {});
  Value *Index =
      B.CreateAdd(B.CreateShl(Thread, Log2_32(getSIMDWidth(F))), Lane);
  Value *X = takeDimension(B, Index, 0), *Y = takeDimension(B, Index, 1);
  Value *IDs[] = {X, Y, Index};
  for (Instruction *Read : Reads) {
    Read->replaceAllUsesWith(
        IDs[cast<ConstantInt>(Read->getOperand(0))->getZExtValue()]);
    Read->eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
