// What the two combiners share.

#ifndef GEN_GISEL_COMBINER_H
#define GEN_GISEL_COMBINER_H

#include "Core/GenSubtarget.h"
#include "GISel/OffsetFolder.h"
#include "llvm/CodeGen/GlobalISel/CSEInfo.h"
#include "llvm/CodeGen/GlobalISel/Combiner.h"
#include "llvm/CodeGen/GlobalISel/CombinerHelper.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"

namespace llvm::Gen {

/// What must exist before llvm::Combiner is constructed.
struct CombinerAnalyses {
  CombinerInfo Options;
  GISelValueTracking Values;
  GISelCSEInfo Expressions;

  explicit CombinerAnalyses(MachineFunction &MF)
      : Options(/*AllowIllegalOps=*/true, /*ShouldLegalizeIllegal=*/false,
                nullptr, /*OptEnabled=*/true, /*OptSize=*/false,
                /*MinSize=*/false),
        Values(MF) {
    Options.MaxIterations = 1;
    Options.ObserverLvl = CombinerInfo::ObserverLevel::SinglePass;
    Expressions.setCSEConfig(std::make_unique<CSEConfigFull>());
    Expressions.analyze(MF);
  }
};

/// Holds the helpers that the rules name.
class CombinerBase : CombinerAnalyses, public Combiner {
protected:
  const GenSubtarget &STI;
  const CombinerHelper Helper;

  bool fitsUnsigned(const MachineOperand &MO, unsigned Bits) const {
    return VT->getKnownBits(MO.getReg()).countMaxActiveBits() <= Bits;
  }
  bool fitsSigned(const MachineOperand &MO, unsigned Bits) const {
    return MRI.getType(MO.getReg()).getSizeInBits() -
               VT->computeNumSignBits(MO.getReg()) <
           Bits;
  }
  /// Whether the one user of \p Def is an addition in its block.
  bool isOnlyAdded(const MachineOperand &Def) const {
    const MachineInstr *User = MRI.getOneNonDBGUser(Def.getReg());
    return MRI.hasOneNonDBGUse(Def.getReg()) && User->getOpcode() == G_ADD &&
           User->getParent() == Def.getParent()->getParent();
  }

public:
  const OffsetFolder Offsets;

  CombinerBase(MachineFunction &MF, bool IsPreLegalize)
      : CombinerAnalyses(MF),
        Combiner(MF, Options, nullptr, &Values, &Expressions),
        STI(MF.getSubtarget<GenSubtarget>()),
        Helper(Observer, B, IsPreLegalize, VT, nullptr,
               IsPreLegalize ? nullptr : STI.getLegalizerInfo()),
        Offsets(B, Observer, Values, MF) {}
};

} // namespace llvm::Gen

#endif
