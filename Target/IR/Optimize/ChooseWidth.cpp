// gen-choose-width: picks a kernel's SIMD width and the size of its register
// file, and folds llvm.gen.simd.width.
//
// SIMD32 halves the instructions for each work-item, so it is chosen whenever
// the estimated pressure fits. A kernel whose lanes loop together may even take
// a larger register file: half the threads at twice the width keep as many
// lanes in flight. The allocator too takes more registers rather than spill,
// if the largest group that the kernel may get leaves room for them.

#include "IR/Optimize/ChooseWidth.h"
#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "Base/Options.h"
#include "Core/Pressure.h"
#include "IR/Optimize/MemoryAccess.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

static constexpr unsigned DefaultGRFs = 128;

unsigned Gen::getLaneBytes(const Instruction &I, const UniformityInfo &UI) {
  // A vector lives on as its elements, and a compare mostly in a flag.
  if (I.getType()->isVectorTy() || I.getType()->isVoidTy() ||
      UI.isUniform(&I) || (isa<CmpInst>(I) && I.hasOneUse()))
    return 0;
  return I.getType()->getScalarSizeInBits() == 64 ? 8 : 4;
}

/// The most bytes that a lane has live at once, with the blocks in a line.
static unsigned estimatePressure(Function &F, const UniformityInfo &UI,
                                 const LoopInfo &LI) {
  ReversePostOrderTraversal<Function *> Order(&F);
  DenseMap<const Instruction *, unsigned> Position;
  DenseMap<const Loop *, unsigned> LoopEnd;
  for (BasicBlock *BB : Order) {
    for (Instruction &I : *BB)
      Position.insert({&I, Position.size()});
    for (Loop *L = LI.getLoopFor(BB); L; L = L->getParentLoop())
      LoopEnd[L] = Position.size();
  }

  Lifetimes Values(Position.size());
  for (BasicBlock *BB : Order)
    if (LI.isLoopHeader(BB))
      Values.addLoop(Position[&BB->front()], LoopEnd[LI.getLoopFor(BB)]);
  for (auto [I, Begin] : Position) {
    int Bytes = getLaneBytes(*I, UI);
    if (!Bytes)
      continue;
    unsigned End = Begin;
    for (const Use &U : I->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (auto *Phi = dyn_cast<PHINode>(User))
        User = Phi->getIncomingBlock(U)->getTerminator();
      End = std::max(End, Values.getEnd(Begin, Position.lookup(User)));
    }
    Values.add(Begin, End, {Bytes});
  }
  return Values.getPeak().Bytes;
}

static unsigned countGRFs(const Function &F, unsigned Width,
                          unsigned LaneBytes) {
  // The payload, the uniform values and the temporaries of selection.
  constexpr unsigned OtherGRFs = 24;
  return Width * LaneBytes / getDevice(*F.getParent()).GRFBytes + OtherGRFs;
}

bool Gen::isShortOfRegisters(Function &F, FunctionAnalysisManager &FAM) {
  auto Exceeds =
      [&, Width = getForcedSIMDWidth(F).value_or(16)](unsigned LaneBytes) {
        return countGRFs(F, Width, LaneBytes) >
               getOptions(F).GRFCount.value_or(DefaultGRFs);
      };
  // Most kernels are too short for the estimate to be worth making.
  return Exceeds(4 * F.getInstructionCount()) &&
         Exceeds(estimatePressure(F, FAM.getResult<UniformityInfoAnalysis>(F),
                                  FAM.getResult<LoopAnalysis>(F)));
}

static bool usesAnyOf(Function &F, ArrayRef<unsigned> Opcodes) {
  return any_of(instructions(F), [&](Instruction &I) {
    return is_contained(Opcodes, getIntrinsicOpcode(&I));
  });
}

static bool usesMatrixHardware(Function &F) {
  return usesAnyOf(F, {G_GEN_DPAS, G_GEN_BLOCK2D_LOAD, G_GEN_BLOCK2D_STORE,
                       G_GEN_BLOCK2D_PREFETCH});
}

/// A group runs on the engines of one core.
static uint64_t getMaxGroupSize(const Device &D, unsigned Width,
                                unsigned GRFCount) {
  return std::min(MaxGroupSize,
                  D.EnginesPerCore * D.getThreadsPerEngine(GRFCount) * Width);
}

/// The largest group that the kernel must be able to run.
static uint64_t getGroupSizeBound(const Function &F) {
  if (uint64_t Required = getRequiredGroupSize(F))
    return Required;
  uint64_t Promised = 1;
  for (unsigned Dim : seq(3u))
    Promised = SaturatingMultiply(
        Promised, getKernelMetadata(F, "max_work_group_size", Dim));
  return Promised ? std::min<uint64_t>(Promised, MaxGroupSize) : MaxGroupSize;
}

static bool hasDivergentLoop(const LoopInfo &LI, UniformityInfo &UI) {
  return any_of(LI.getLoopsInPreorder(), [&](const Loop *L) {
    return any_of(L->blocks(), [&](BasicBlock *BB) {
      return L->isLoopExiting(BB) && UI.hasDivergentTerminator(*BB);
    });
  });
}

std::optional<unsigned> Gen::getForcedSIMDWidth(Function &F) {
  if (uint64_t Required = getRequiredSIMDWidth(F))
    return std::min<uint64_t>(Required, UINT_MAX);
  if (usesMatrixHardware(F))
    return 16;
  KernelOptions Options = getOptions(F);
  if (Options.SIMDWidth)
    return *Options.SIMDWidth;
  bool NeedsWide =
      Options.GRFCount &&
      getRequiredGroupSize(F) >
          getMaxGroupSize(getDevice(*F.getParent()), 16, *Options.GRFCount);
  return NeedsWide ? std::optional(32u) : std::nullopt;
}

/// May raise \p GRFCount, unless the user has fixed it.
static unsigned chooseWidth(Function &F, FunctionAnalysisManager &FAM,
                            unsigned &GRFCount) {
  if (std::optional<unsigned> Forced = getForcedSIMDWidth(F))
    return *Forced;

  const Device &D = getDevice(*F.getParent());
  uint64_t GroupSize = getRequiredGroupSize(F);
  bool WastesLanes = GroupSize < 128 && alignTo(GroupSize, 16) % 32;
  uint64_t PrivateBytes = F.getFnAttributeAsParsedInteger(LanePrivateBytesAttr);
  if (WastesLanes || !fitsInScratch(PrivateBytes, 32))
    return 16;
  // A row of 32 dwords is too wide for one message.
  if (usesAnyOf(F, {G_GEN_IMAGE_BLOCK_LOAD, G_GEN_IMAGE_BLOCK_STORE}))
    return 16;

  auto &UI = FAM.getResult<UniformityInfoAnalysis>(F);
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  if (gainsByWideMessages(F, LI, UI))
    return 16;
  unsigned Needed = countGRFs(F, 32, estimatePressure(F, UI, LI));
  if (Needed <= GRFCount)
    return 32;
  const unsigned *Larger = lower_bound(D.getGRFCounts(), Needed);
  if (getOptions(F).GRFCount || Larger == D.getGRFCounts().end() ||
      LI.empty() || hasDivergentLoop(LI, UI))
    return 16;
  GRFCount = *Larger;
  return 32;
}

static bool checkLimits(Function &F, const Device &D, unsigned Width,
                        unsigned GRFCount) {
  if (!is_contained(D.getGRFCounts(), GRFCount)) {
    std::string Choices;
    for (unsigned Count : D.getGRFCounts())
      Choices += (Choices.empty() ? "" : ", ") + utostr(Count);
    reportError(F, "a thread cannot have " + Twine(GRFCount) + " GRFs on " +
                       D.Name + "; the choices are " + Choices);
  } else if (Width != 16 && Width != 32) {
    reportError(F, "a sub-group cannot have " + Twine(Width) +
                       " work-items; the choices are 16 and 32");
  } else if (Width != 16 && usesMatrixHardware(F)) {
    reportError(F,
                "2D block and matrix operations need a sub-group size of 16");
  } else if (getRequiredGroupSize(F) > getMaxGroupSize(D, Width, GRFCount)) {
    reportError(F, "a work-group cannot have " +
                       Twine(getRequiredGroupSize(F)) +
                       " work-items; the limit is " +
                       Twine(getMaxGroupSize(D, Width, GRFCount)));
  }
  return !hasErrors(F);
}

PreservedAnalyses ChooseWidthPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  const Device &D = getDevice(*F.getParent());
  std::optional<unsigned> FixedGRFs = getOptions(F).GRFCount;
  unsigned GRFCount = FixedGRFs.value_or(DefaultGRFs);
  unsigned Width = chooseWidth(F, FAM, GRFCount);
  uint64_t PrivateBytes =
      Width * F.getFnAttributeAsParsedInteger(LanePrivateBytesAttr);
  if (!checkLimits(F, D, Width, GRFCount))
    return PreservedAnalyses::all();

  F.addFnAttr(SIMDWidthAttr, utostr(Width));
  F.addFnAttr(GRFCountAttr, utostr(GRFCount));
  F.addFnAttr(PrivateBytesAttr, utostr(PrivateBytes));
  if (!FixedGRFs)
    for (unsigned Count : D.getGRFCounts())
      if (getGroupSizeBound(F) <= getMaxGroupSize(D, Width, Count))
        F.addFnAttr(MaxGRFCountAttr, utostr(Count));

  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (getIntrinsicOpcode(&I) == G_GEN_SIMD_WIDTH) {
      I.replaceAllUsesWith(ConstantInt::get(I.getType(), Width));
      I.eraseFromParent();
    }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
