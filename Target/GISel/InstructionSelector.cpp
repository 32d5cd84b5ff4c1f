// The instruction selector: Gen::Selection first, then GenPatterns.td.

#include "llvm/CodeGen/GlobalISel/InstructionSelector.h"
#include "Base/Diagnostics.h"
#include "GISel/GISel.h"
#include "GISel/Selection.h"
#include "llvm/CodeGen/GlobalISel/GIMatchTableExecutorImpl.h"

#define DEBUG_TYPE "gen-isel"

using namespace llvm;

namespace {
#define GET_GLOBALISEL_PREDICATE_BITSET
#include "GenGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATE_BITSET

class GenInstructionSelector final : public InstructionSelector {
  const GenInstrInfo &TII;
  const GenRegisterInfo &TRI;
  const RegisterBankInfo &RBI;
  mutable std::optional<Gen::Selection> Selection;

  /// A source is found only once its pattern has matched, since finding it may
  /// add instructions.
  template <Gen::Type Ty, unsigned Folds>
  ComplexRendererFns selectSource(MachineOperand &Root) const {
    return renderSource(Root.getReg(), Ty, Folds);
  }
  ComplexRendererFns renderSource(Register Reg, Gen::Type Ty,
                                  unsigned Folds) const;
  bool selectImpl(MachineInstr &I, CodeGenCoverage &CoverageInfo) const;

public:
  GenInstructionSelector(const GenSubtarget &STI, const RegisterBankInfo &RBI);

  static const char *getName() { return DEBUG_TYPE; }
  void setupMF(MachineFunction &MF, GISelValueTracking *VT,
               CodeGenCoverage *Coverage, ProfileSummaryInfo *PSI,
               BlockFrequencyInfo *BFI) override {
    InstructionSelector::setupMF(MF, VT, Coverage, PSI, BFI);
    Selection.emplace(MF);
  }
  bool select(MachineInstr &MI) override;

private:
#define GET_GLOBALISEL_PREDICATES_DECL
#include "GenGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATES_DECL

#define GET_GLOBALISEL_TEMPORARIES_DECL
#include "GenGenGlobalISel.inc"
#undef GET_GLOBALISEL_TEMPORARIES_DECL
};
} // namespace

#define GET_GLOBALISEL_IMPL
#include "GenGenGlobalISel.inc"
#undef GET_GLOBALISEL_IMPL

GenInstructionSelector::GenInstructionSelector(const GenSubtarget &STI,
                                               const RegisterBankInfo &RBI)
    : TII(*STI.getInstrInfo()), TRI(*STI.getRegisterInfo()), RBI(RBI),
#define GET_GLOBALISEL_PREDICATES_INIT
#include "GenGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATES_INIT
#define GET_GLOBALISEL_TEMPORARIES_INIT
#include "GenGenGlobalISel.inc"
#undef GET_GLOBALISEL_TEMPORARIES_INIT
{
}

InstructionSelector::ComplexRendererFns
GenInstructionSelector::renderSource(Register Reg, Gen::Type Ty,
                                     unsigned Folds) const {
  return {{[=](MachineInstrBuilder &MIB) {
             MIB.add(Selection->getSource(Reg, Ty, Folds).Value);
           },
           [=](MachineInstrBuilder &MIB) {
             MIB.addImm(Selection->getSource(Reg, Ty, Folds).Rgn.pack());
           }}};
}

bool GenInstructionSelector::select(MachineInstr &MI) {
  MachineRegisterInfo &MRI = MF->getRegInfo();
  if (MI.getOpcode() == TargetOpcode::G_PHI) {
    MI.setDesc(TII.get(TargetOpcode::PHI));
    return true;
  }
  // The copies that selection adds ahead of itself are of payload registers.
  bool IsGenericCopy = MI.isCopy() && MI.getOperand(1).getReg().isVirtual() &&
                       MRI.getType(MI.getOperand(1).getReg()).isValid();
  if ((!MI.isPreISelOpcode() && !IsGenericCopy) || Selection->select(MI))
    return true;

  Register Dst = MI.getNumDefs() ? MI.getOperand(0).getReg() : Register();
  const TargetRegisterClass *RC = Dst ? MRI.getRegClass(Dst) : nullptr;
  if (selectImpl(MI, *CoverageInfo)) {
    if (!Dst)
      return true;
    // To TableGen, shapes of one size are the same class, so constraining the
    // result may have changed it.
    MRI.setRegClass(Dst, RC);
    Selection->complete(*MRI.getVRegDef(Dst));
    return true;
  }

  // Failing would abort the process, so report it and go on.
  Gen::reportError(MF->getFunction(),
                   "cannot select " + TII.getName(MI.getOpcode()),
                   MI.getDebugLoc());
  for (const MachineOperand &Def : MI.defs())
    BuildMI(*MI.getParent(), MI, DebugLoc(),
            TII.get(TargetOpcode::IMPLICIT_DEF), Def.getReg());
  MI.eraseFromParent();
  return true;
}

std::unique_ptr<InstructionSelector>
Gen::createInstructionSelector(const GenSubtarget &STI,
                               const RegisterBankInfo &RBI) {
  return std::make_unique<GenInstructionSelector>(STI, RBI);
}
