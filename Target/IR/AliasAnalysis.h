// Alias analysis by address space.

#ifndef GEN_IR_ALIASANALYSIS_H
#define GEN_IR_ALIASANALYSIS_H

#include "Base/Intrinsics.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Module.h"

namespace llvm::Gen {

/// Private and local memory are apart from each other and from all buffers, and
/// nothing writes constant memory.
struct AddressSpaceAA : AnalysisInfoMixin<AddressSpaceAA> {
  static inline AnalysisKey Key;

  struct Result : AAResultBase {
    /// Shaders number their address spaces differently until they are lowered.
    bool IsSPIR;

    explicit Result(bool IsSPIR) : IsSPIR(IsSPIR) {}

    bool invalidate(Function &, const PreservedAnalyses &,
                    FunctionAnalysisManager::Invalidator &) {
      return false;
    }

    AliasResult alias(const MemoryLocation &A, const MemoryLocation &B,
                      AAQueryInfo &, const Instruction *) {
      auto [Low, High] = std::minmax({getSpace(A), getSpace(B)});
      bool IsApart = Low == AddressSpace::Private ||
                     Low == AddressSpace::Local || High == AddressSpace::Local;
      return IsSPIR && IsApart && Low != High && High != AddressSpace::Generic
                 ? AliasResult::NoAlias
                 : AliasResult::MayAlias;
    }

    ModRefInfo getModRefInfoMask(const MemoryLocation &Loc, AAQueryInfo &,
                                 bool) {
      return IsSPIR && getSpace(Loc) == AddressSpace::Constant
                 ? ModRefInfo::NoModRef
                 : ModRefInfo::ModRef;
    }

  private:
    static unsigned getSpace(const MemoryLocation &Loc) {
      return Loc.Ptr->getType()->getPointerAddressSpace();
    }
  };

  Result run(Function &F, FunctionAnalysisManager &) {
    return Result(F.getParent()->getTargetTriple().isSPIR());
  }
};

} // namespace llvm::Gen

#endif
