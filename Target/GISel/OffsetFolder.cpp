// Moves constants from addresses into the immediate fields of messages.
//
// A 64-bit address gives up any constant, as the hardware's addition is the
// same as ours. A 32-bit address is bounds-checked before the immediate is
// added, so it gives up only a positive constant, and only when what remains
// cannot be negative.

#include "GISel/OffsetFolder.h"
#include "Base/Options.h"
#include "Base/Remarks.h"
#include "Core/GenSubtarget.h"
#include "llvm/CodeGen/GlobalISel/GISelChangeObserver.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"

#define DEBUG_TYPE "gen-fold-offsets"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::MIPatternMatch;

namespace {
/// A value as Base + Constant, in the value's own width.
struct Step {
  Register Base;
  int64_t Constant;
  bool NoUnsignedWrap;
};
} // namespace

static std::optional<Step> peelConstant(Register Reg,
                                        const MachineRegisterInfo &MRI) {
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  Register Base;
  int64_t C;
  if (mi_match(Reg, MRI, m_GAdd(m_Reg(Base), m_ICst(C))))
    return Step{Base, C, Def.getFlag(MachineInstr::NoUWrap)};
  if (Def.getFlag(MachineInstr::Disjoint) &&
      mi_match(Reg, MRI, m_GOr(m_Reg(Base), m_ICst(C))))
    return Step{Base, C, true};
  if (mi_match(Reg, MRI, m_GSub(m_Reg(Base), m_ICst(C))) && C != INT64_MIN)
    return Step{Base, -C, false};
  return std::nullopt;
}

OffsetFolder::OffsetFolder(MachineIRBuilder &B, GISelChangeObserver &Observer,
                           GISelValueTracking &VT, MachineFunction &MF)
    : B(B), Observer(Observer), VT(VT), MRI(MF.getRegInfo()),
      TheDevice(getDevice(MF)),
      FoldOffsets(getOptions(MF.getFunction()).FoldOffsets) {}

bool OffsetFolder::hasOffsetField(const GMessage &M) const {
  return FoldOffsets && TheDevice.hasMessageOffsets() &&
         (M.getMemory() != Memory::Surface ||
          getIConstantVRegVal(M.getSlot(), MRI));
}

/// Finds the deepest base that the address may be taken from, and the whole
/// offset from it, whether or not that fits.
bool OffsetFolder::findBase(MachineInstr &MI, OffsetFold &Fold) const {
  GMessage M(MI);
  if (!hasOffsetField(M))
    return false;
  Fold = {&M.address(), &M.offset(), Register(), 0, 0};

  Register Base = M.address().getReg();
  int64_t Offset = M.offset().getImm();
  bool NeverWraps = true;
  while (std::optional<Step> S = peelConstant(Base, MRI)) {
    if (AddOverflow(Offset, S->Constant, Offset))
      break;
    Base = S->Base;
    NeverWraps &= S->NoUnsignedWrap && S->Constant >= 0;
    if (M.getMemory() == Memory::Flat ||
        (isUInt<31>(Offset) && (NeverWraps || VT.signBitIsZero(Base)))) {
      Fold.Base = Base;
      Fold.Offset = Offset;
    }
  }
  return Fold.Base.isValid();
}

bool OffsetFolder::matchWholeOffset(MachineInstr &MI, OffsetFold &Fold) const {
  return findBase(MI, Fold) &&
         isLegalOffset(TheDevice, GMessage(MI).getModel(), Fold.Offset);
}

/// Leaves in Offset the part of it that the field holds. False if that is what
/// the field has already.
static bool splitOffset(const GMessage &M, OffsetFold &Fold) {
  unsigned Bits = getOffsetBits(M.getModel());
  uint64_t Whole = Fold.Offset, Aligned = Whole & ~uint64_t(3);
  Fold.Offset = M.getMemory() == Memory::Flat
                    ? SignExtend64(Aligned, Bits)
                    : Aligned & maskTrailingOnes<uint64_t>(Bits - 1);
  Fold.Rebase = Whole - Fold.Offset;
  return Fold.Offset != M.offset().getImm();
}

bool OffsetFolder::matchSplitOffset(MachineInstr &MI, OffsetFold &Fold) const {
  return findBase(MI, Fold) && splitOffset(GMessage(MI), Fold);
}

bool OffsetFolder::matchConstantAddress(MachineInstr &MI,
                                        OffsetFold &Fold) const {
  GMessage M(MI);
  std::optional<int64_t> Address =
      getIConstantVRegSExtVal(M.address().getReg(), MRI);
  if (!hasOffsetField(M) || !Address || !isUInt<31>(*Address))
    return false;
  Fold = {&M.address(), &M.offset(), Register(), 0,
          *Address + M.offset().getImm()};
  return isUInt<31>(Fold.Offset) && splitOffset(M, Fold);
}

/// Why a block message cannot hold this offset, or null if it can.
static const char *checkBlockOffset(const Device &D, const GBlockMessage &M,
                                    unsigned Axis, int64_t Offset) {
  if (!isInt<10>(Offset))
    return "it is out of range";
  if (Offset * M.getShape().ElementBytes % 4)
    return "its alignment is less than 4 bytes";
  // Wa_14020375314: ExDesc[15:12] is never 0xB.
  if (D.isXe2() && Axis == 0 && (Offset & 15) == 11)
    return "Wa_14020375314 forbids it";
  return nullptr;
}

bool OffsetFolder::matchCoordinate(MachineInstr &MI, unsigned Axis,
                                   OffsetFold &Fold) const {
  if (!FoldOffsets || !TheDevice.hasMessageOffsets())
    return false;
  GBlockMessage M(MI);
  Fold = {&M.coordinate(Axis), &M.offset(Axis), Register(), 0, 0};
  Register Base = Fold.Address->getReg();
  int64_t Offset = Fold.Immediate->getImm();

  if (std::optional<int64_t> Whole = getIConstantVRegSExtVal(Base, MRI)) {
    Fold.Offset = Offset + *Whole;
    return *Whole && !checkBlockOffset(TheDevice, M, Axis, Fold.Offset);
  }
  while (std::optional<Step> S = peelConstant(Base, MRI)) {
    Base = S->Base;
    Offset += S->Constant;
    if (!checkBlockOffset(TheDevice, M, Axis, Offset)) {
      Fold.Base = Base;
      Fold.Offset = Offset;
    }
  }
  return Fold.Base.isValid();
}

void OffsetFolder::apply(MachineInstr &MI, const OffsetFold &Fold) const {
  LLT Ty = MRI.getType(Fold.Address->getReg());
  Register Address = Fold.Base;
  if (!Fold.Base || Fold.Rebase) {
    Address = B.buildConstant(Ty, Fold.Rebase).getReg(0);
    if (Fold.Base)
      Address = B.buildAdd(Ty, Fold.Base, Address).getReg(0);
  }
  Observer.changingInstr(MI);
  Fold.Address->setReg(Address);
  Fold.Immediate->setImm(Fold.Offset);
  Observer.changedInstr(MI);
}

/// Whether \p Reg holds a constant that was added before an extension.
static bool hasExtendedConstant(Register Reg, const MachineRegisterInfo &MRI,
                                bool Extended, unsigned Depth) {
  if (Extended && peelConstant(Reg, MRI))
    return true;
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  bool Extends = is_contained({G_SEXT, G_ZEXT}, Def.getOpcode());
  if (!Depth ||
      (!Extends && !is_contained({G_ADD, G_SHL, G_MUL}, Def.getOpcode())))
    return false;
  return any_of(Def.all_uses(), [&](const MachineOperand &MO) {
    return hasExtendedConstant(MO.getReg(), MRI, Extended || Extends,
                               Depth - 1);
  });
}

const char *OffsetFolder::explainMiss(const GMessage &M) const {
  Register Address = M.address().getReg();
  std::optional<Step> S = peelConstant(Address, MRI);
  if (!S)
    return hasExtendedConstant(Address, MRI, false, /*Depth=*/6)
               ? "the narrow sum that holds it may wrap"
               : nullptr;
  if (!hasOffsetField(M))
    return "the message has no offset field";
  if (S->Constant % 4)
    return "its alignment is less than 4 bytes";
  if (!isIntN(getOffsetBits(M.getModel()), S->Constant))
    return "it is out of range";
  return S->Constant < 0 ? "a 32-bit address takes no negative offset"
                         : "the base may be negative";
}

const char *OffsetFolder::explainMiss(const GBlockMessage &M,
                                      unsigned Axis) const {
  std::optional<Step> S = peelConstant(M.coordinate(Axis).getReg(), MRI);
  if (!S)
    return nullptr;
  if (!TheDevice.hasMessageOffsets())
    return "the message has no offset field";
  return checkBlockOffset(TheDevice, M, Axis,
                          M.offset(Axis).getImm() + S->Constant);
}

void OffsetFolder::emitRemarks(MachineFunction &MF) const {
  MachineOptimizationRemarkEmitter ORE(MF, nullptr);
  if (!FoldOffsets || !ORE.allowExtraAnalysis(DEBUG_TYPE))
    return;
  auto Report = [&](MachineInstr &MI, StringRef What, int64_t Offset,
                    const char *Reason) {
    if (Offset) {
      Remark<MachineOptimizationRemark> R(DEBUG_TYPE, "Folded",
                                          MI.getDebugLoc(), MI.getParent());
      R << "folded " << What << " " << ore::NV("Offset", Offset)
        << " into the message";
      ORE.emit(R);
    }
    if (Reason) {
      Remark<MachineOptimizationRemarkMissed> R(
          DEBUG_TYPE, "NotFolded", MI.getDebugLoc(), MI.getParent());
      R << What << " not folded: " << Reason;
      ORE.emit(R);
    }
  };

  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (hasAddressOperands(MI.getOpcode())) {
        GMessage M(MI);
        Report(MI, "offset", M.offset().getImm(), explainMiss(M));
      } else if (isBlockMessage(MI.getOpcode())) {
        GBlockMessage M(MI);
        Report(MI, "X offset", M.offset(0).getImm(), explainMiss(M, 0));
        Report(MI, "Y offset", M.offset(1).getImm(), explainMiss(M, 1));
      }
    }
}
