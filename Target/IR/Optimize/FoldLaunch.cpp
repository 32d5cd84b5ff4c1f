// gen-fold-launch: tells the optimiser what is known about a kernel's launch:
// required sizes become constants, and indices and sizes get their ranges.

#include "Base/Device.h"
#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "IR/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
struct Launch {
  /// 0 where the size is not fixed.
  std::array<uint64_t, 3> Size;
  uint64_t Width;
  bool IsUniform;

  explicit Launch(const Function &F);
  uint64_t getVolume() const { return Size[0] * Size[1] * Size[2]; }
  uint64_t getMaxSize(uint64_t Dim) const {
    return Dim < 3 && Size[Dim] ? Size[Dim] : MaxGroupSize;
  }
  uint64_t getMaxThreads() const {
    return divideCeil(getVolume() ? getVolume() : MaxGroupSize,
                      Width ? Width : 16);
  }
  void foldGlobalSize(CallInst &Call) const;
  void foldArgument(CallInst &Call) const;
  void fold(CallInst &Call, unsigned Opcode) const;
};
} // namespace

// Impossible sizes count as unknown here; the choice of width reports them.
Launch::Launch(const Function &F)
    : Width(getRequiredSIMDWidth(F)), IsUniform(hasUniformGroups(F)) {
  if (Width != 16 && Width != 32)
    Width = 0;
  for (unsigned Dim = 0; Dim != 3; ++Dim) {
    Size[Dim] = getRequiredGroupSize(F, Dim);
    if (Size[Dim] > MaxGroupSize)
      Size[Dim] = 0;
  }
}

static uint64_t getImmediate(const CallInst &Call, unsigned Index) {
  return cast<ConstantInt>(Call.getArgOperand(Index))->getLimitedValue();
}

static void setBounds(CallInst &Call, uint64_t Min, uint64_t Max) {
  if (!Call.getType()->isIntegerTy(32))
    return;
  if (Min != Max)
    return Call.addRangeRetAttr(
        ConstantRange(APInt(32, Min), APInt(32, Max) + 1));
  Call.replaceAllUsesWith(ConstantInt::get(Call.getType(), Min));
  Call.eraseFromParent();
}

/// With whole groups only, the size is their product. Written as the built-in
/// writes it, that cancels the built-in's allowance for a short last group.
void Launch::foldGlobalSize(CallInst &Call) const {
  IRBuilder<> B(&Call);
  auto Read = [&](ArgKind Kind) {
    CallInst *Argument = createIntrinsic(
        B, G_GEN_ARGUMENT, B.getInt32Ty(),
        {B.getInt32(unsigned(Kind)), Call.getOperand(1), Call.getOperand(2)});
    auto *Wide = cast<Instruction>(B.CreateZExt(Argument, B.getInt64Ty()));
    foldArgument(*Argument);
    return Wide;
  };
  Value *Count = Read(ArgKind::GroupCount);
  Value *Items = B.CreateMul(Count, Read(ArgKind::EnqueuedLocalSize), "",
                             /*HasNUW=*/true, /*HasNSW=*/true);
  Call.replaceAllUsesWith(B.CreateTrunc(Items, Call.getType()));
  Call.eraseFromParent();
}

void Launch::foldArgument(CallInst &Call) const {
  uint64_t Dim = getImmediate(Call, 2) / 4;
  uint64_t Required = Dim < 3 ? Size[Dim] : 0;
  switch (ArgKind(getImmediate(Call, 0))) {
  case ArgKind::LocalSize:
    if (!IsUniform)
      return setBounds(Call, 1, getMaxSize(Dim));
    Call.setArgOperand(0,
                       ConstantInt::get(Call.getArgOperand(0)->getType(),
                                        unsigned(ArgKind::EnqueuedLocalSize)));
    [[fallthrough]];
  case ArgKind::EnqueuedLocalSize:
    return setBounds(Call, Required ? Required : 1, getMaxSize(Dim));
  case ArgKind::GlobalSize:
    if (IsUniform && Call.getType()->isIntegerTy(32))
      foldGlobalSize(Call);
    return;
  case ArgKind::WorkDimensions:
    return setBounds(Call, 1, 3);
  default:
    return;
  }
}

void Launch::fold(CallInst &Call, unsigned Opcode) const {
  switch (Opcode) {
  case G_GEN_ARGUMENT:
    return foldArgument(Call);
  case G_GEN_LOCAL_ID:
    return setBounds(Call, 0, getMaxSize(getImmediate(Call, 0)) - 1);
  case G_GEN_LANE_ID:
    return setBounds(Call, 0, (Width ? Width : 32) - 1);
  case G_GEN_SIMD_WIDTH:
    return setBounds(Call, Width ? Width : 16, Width ? Width : 32);
  case G_GEN_THREAD_ID:
    return setBounds(Call, 0, getMaxThreads() - 1);
  case G_GEN_THREAD_COUNT:
    return setBounds(Call,
                     Width && IsUniform && getVolume() ? getMaxThreads() : 1,
                     getMaxThreads());
  default:
    return;
  }
}

PreservedAnalyses FoldLaunchPass::run(Function &F, FunctionAnalysisManager &) {
  if (!isKernel(F))
    return PreservedAnalyses::all();
  Launch Known(F);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (unsigned Opcode = getIntrinsicOpcode(&I);
        Opcode && isWellFormed(cast<CallInst>(I), *getIntrinsicInfo(Opcode)))
      Known.fold(cast<CallInst>(I), Opcode);
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
