// What the IR optimiser needs to know about the hardware.

#include "Base/Intrinsics.h"
#include "GenTargetMachine.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class GenTTIImpl final : public TargetTransformInfoImplCRTPBase<GenTTIImpl> {
  using TTI = TargetTransformInfo;

public:
  explicit GenTTIImpl(const DataLayout &DL)
      : TargetTransformInfoImplCRTPBase(DL) {}

  bool hasBranchDivergence(const Function *) const override { return true; }
  InstructionUniformity getInstructionUniformity(const Value *V) const override;
  unsigned getFlatAddressSpace() const override {
    return AddressSpace::Generic;
  }

  // Each lane is scalar, so the vectorisers have no registers to use.
  unsigned getRegisterClassForType(bool Vector, llvm::Type *) const override {
    return Vector;
  }
  unsigned getNumberOfRegisters(unsigned Vector) const override {
    return Vector ? 0 : 64;
  }
  bool isTypeLegal(llvm::Type *Ty) const override {
    return Ty->isIntegerTy(32) || Ty->isFloatTy();
  }
  bool shouldBuildLookupTables() const override { return false; }
  TTI::PopcntSupportKind getPopcntSupport(unsigned) const override {
    return TTI::PSK_FastHardware;
  }
  void getUnrollingPreferences(Loop *L, ScalarEvolution &,
                               TTI::UnrollingPreferences &UP,
                               OptimizationRemarkEmitter *) const override;
  void getPeelingPreferences(Loop *, ScalarEvolution &,
                             TTI::PeelingPreferences &PP) const override {
    PP.AllowPeeling = false;
  }

  // gen-lower-pointers splits a merged access again as far as it has to.
  unsigned getLoadStoreVecRegBitWidth(unsigned Space) const override {
    return Space == AddressSpace::Private ? 128 : 8 * CacheLineBytes;
  }
  bool allowsMisalignedMemoryAccesses(LLVMContext &, unsigned, unsigned,
                                      Align Alignment,
                                      unsigned *Fast) const override {
    if (Fast)
      *Fast = std::min<uint64_t>(Alignment.value(), 4);
    return true;
  }
};
} // namespace

InstructionUniformity
GenTTIImpl::getInstructionUniformity(const Value *V) const {
  bool Differs = isa<AtomicRMWInst, AtomicCmpXchgInst>(V);
  if (const auto *Load = dyn_cast<LoadInst>(V))
    Differs = is_contained({AddressSpace::Private, AddressSpace::Generic},
                           Load->getPointerAddressSpace());
  else if (const auto *Arg = dyn_cast<Argument>(V))
    Differs = Arg->getParent()->getCallingConv() != CallingConv::SPIR_KERNEL;
  else if (const IntrinsicInfo *Info =
               getIntrinsicInfo(getIntrinsicOpcode(V))) {
    if (Info->Result == AlwaysUniform)
      return InstructionUniformity::AlwaysUniform;
    Differs = Info->Result == NeverUniform;
  } else if (isa<CallBase>(V))
    Differs = !isa<IntrinsicInst>(V);
  return Differs ? InstructionUniformity::NeverUniform
                 : InstructionUniformity::Default;
}

/// Whether \p L indexes a private array that would fit in registers.
static bool indexesPrivateArray(const Loop &L, const DataLayout &DL) {
  constexpr uint64_t MaxBytes = 512;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      if (!isa<GetElementPtrInst>(I) || L.hasLoopInvariantOperands(&I))
        continue;
      const auto *Array = dyn_cast<AllocaInst>(getUnderlyingObject(&I));
      std::optional<TypeSize> Size =
          Array ? Array->getAllocationSize(DL) : std::nullopt;
      if (Size && Size->getKnownMinValue() <= MaxBytes)
        return true;
    }
  return false;
}

/// Whether \p L is short, and each turn loads what the one before has stored,
/// as in `a[i] += a[i - 1]`. Unrolled, it keeps that in a register.
static bool carriesThroughMemory(const Loop &L, ScalarEvolution &SE) {
  constexpr int MaxInstructions = 24;
  BasicBlock &Body = *L.getHeader();
  if (L.getNumBlocks() != 1 || Body.sizeWithoutDebug() > MaxInstructions)
    return false;
  return any_of(Body, [&](Instruction &Store) {
    return isa<StoreInst>(Store) && any_of(Body, [&](Instruction &Load) {
             if (!isa<LoadInst>(Load) || Load.isVolatile())
               return false;
             const auto *Address =
                 dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Load.getOperand(0)));
             return Address && Address->getLoop() == &L &&
                    Address->getPostIncExpr(SE) ==
                        SE.getSCEV(Store.getOperand(1));
           });
  });
}

void GenTTIImpl::getUnrollingPreferences(Loop *L, ScalarEvolution &SE,
                                         TTI::UnrollingPreferences &UP,
                                         OptimizationRemarkEmitter *) const {
  // Full unrolling turns indices into constants: those of private arrays then
  // become registers, and the others fold into messages.
  UP.Threshold = indexesPrivateArray(*L, DL) ? 1600 : 400;
  // gen-unroll-loops does the rest, unless a pragma asks.
  UP.PartialThreshold = UP.Threshold;
  UP.DefaultUnrollRuntimeCount = 4;
  if (carriesThroughMemory(*L, SE)) {
    UP.Partial = UP.Runtime = true;
    UP.MaxCount = UP.DefaultUnrollRuntimeCount = 16;
  }
}

TargetTransformInfo
GenTargetMachine::getTargetTransformInfo(const Function &F) const {
  return TargetTransformInfo(std::make_unique<GenTTIImpl>(F.getDataLayout()));
}
