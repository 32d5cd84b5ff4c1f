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
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/GlobalISel/GISelChangeObserver.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"

#define DEBUG_TYPE "gen-fold-offsets"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumFolded, "Constants moved into messages");

namespace {
/// A value as Base + Constant, in the value's own width.
struct Step {
  Register Base;
  int64_t Constant;
  bool NoUnsignedWrap;
};
} // namespace

// Like the patterns, these two look through copies.
static std::optional<int64_t> getConstant(Register Reg,
                                          const MachineRegisterInfo &MRI) {
  return getIConstantVRegSExtVal(getSrcRegIgnoringCopies(Reg, MRI), MRI);
}

static std::optional<Step> peelConstant(Register Reg,
                                        const MachineRegisterInfo &MRI) {
  const MachineInstr &Def = *getDefIgnoringCopies(Reg, MRI);
  bool IsDisjoint =
      Def.getOpcode() == G_OR && Def.getFlag(MachineInstr::Disjoint);
  if (Def.getOpcode() != G_ADD && !IsDisjoint)
    return std::nullopt;
  std::optional<int64_t> C = getConstant(Def.getOperand(2).getReg(), MRI);
  if (!C)
    return std::nullopt;
  return Step{Def.getOperand(1).getReg(), *C,
              IsDisjoint || Def.getFlag(MachineInstr::NoUWrap)};
}

OffsetFolder::OffsetFolder(MachineIRBuilder &B, GISelChangeObserver &Observer,
                           GISelValueTracking &VT, MachineFunction &MF)
    : B(B), Observer(Observer), VT(VT), MRI(MF.getRegInfo()),
      TheDevice(getDevice(MF)),
      FoldOffsets(getOptions(MF.getFunction()).FoldOffsets) {}

bool OffsetFolder::hasOffsetField(const GMessage &M) const {
  return FoldOffsets && TheDevice.has(Feature::MessageOffsets) &&
         (M.getMemory() != Memory::Surface ||
          getIConstantVRegVal(M.getSlot(), MRI));
}

/// Adds to the immediate the constants that lie between the address and its
/// base. False if the sum overflows.
static bool sumConstants(const MachineRegisterInfo &MRI, OffsetFold &Fold,
                         bool &NeverWraps) {
  Fold.Offset = Fold.Immediate->getImm();
  NeverWraps = true;
  for (Register Term = Fold.Address->getReg(); Term != Fold.Base;) {
    Step S = Fold.Base ? *peelConstant(Term, MRI)
                       : Step{{}, *getConstant(Term, MRI), true};
    if (AddOverflow(Fold.Offset, S.Constant, Fold.Offset))
      return false;
    Term = S.Base;
    NeverWraps &= S.NoUnsignedWrap && S.Constant >= 0;
  }
  return true;
}

/// Whether the address may be taken from \p Base, whether or not
/// the whole offset fits.
bool OffsetFolder::canRebase(MachineInstr &MI, Register Base,
                             OffsetFold &Fold) const {
  GMessage M(MI);
  Fold = {&M.address(), &M.offset(), Base, 0, 0};
  bool NeverWraps;
  if (!hasOffsetField(M) || !sumConstants(MRI, Fold, NeverWraps))
    return false;
  if (!Fold.Base)
    return NeverWraps && isUInt<31>(Fold.Offset);
  return M.getMemory() == Memory::Flat ||
         (isUInt<31>(Fold.Offset) &&
          (NeverWraps || VT.signBitIsZero(Fold.Base)));
}

bool OffsetFolder::foldWhole(MachineInstr &MI, Register Base,
                             OffsetFold &Fold) const {
  return canRebase(MI, Base, Fold) &&
         isLegalOffset(TheDevice, GMessage(MI).getModel(), Fold.Offset);
}

/// Takes the part of the offset that the field holds, unless it has that
/// already.
bool OffsetFolder::foldPart(MachineInstr &MI, Register Base,
                            OffsetFold &Fold) const {
  if (!canRebase(MI, Base, Fold))
    return false;
  GMessage M(MI);
  unsigned Bits = getOffsetBits(M.getModel());
  uint64_t Whole = Fold.Offset, Aligned = Whole & ~uint64_t(3);
  Fold.Offset = M.getMemory() == Memory::Flat
                    ? SignExtend64(Aligned, Bits)
                    : Aligned & maskTrailingOnes<uint64_t>(Bits - 1);
  Fold.Rebase = Whole - Fold.Offset;
  return Fold.Offset != M.offset().getImm();
}

/// Why a block message cannot hold this offset, or null if it can.
static const char *checkBlockOffset(const Device &D, const GBlockMessage &M,
                                    unsigned Axis, int64_t Offset) {
  if (!isInt<10>(Offset))
    return "it is out of range";
  if (Offset * M.getShape().ElementBytes % 4)
    return "its alignment is less than 4 bytes";
  // Wa_14020375314: ExDesc[15:12] is never 0xB.
  if (D.has(Erratum::ExDescNibble) && Axis == 0 && (Offset & 15) == 11)
    return "Wa_14020375314 forbids it";
  return nullptr;
}

bool OffsetFolder::foldCoordinate(MachineInstr &MI, unsigned Axis,
                                  Register Base, OffsetFold &Fold) const {
  GBlockMessage M(MI);
  Fold = {&M.coordinate(Axis), &M.offset(Axis), Base, 0, 0};
  bool NeverWraps;
  return FoldOffsets && TheDevice.has(Feature::MessageOffsets) &&
         sumConstants(MRI, Fold, NeverWraps) &&
         (Fold.Base || Fold.Offset != Fold.Immediate->getImm()) &&
         !checkBlockOffset(TheDevice, M, Axis, Fold.Offset);
}

void OffsetFolder::apply(MachineInstr &MI, const OffsetFold &Fold) const {
  ++NumFolded;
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

/// A sum with a constant that is extended on its way into \p Reg, or null.
static Register findNarrowSum(Register Reg, const MachineRegisterInfo &MRI,
                              bool Extended = false, unsigned Depth = 6) {
  if (Extended && peelConstant(Reg, MRI))
    return Reg;
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  bool Extends = is_contained({G_SEXT, G_ZEXT}, Def.getOpcode());
  if (!Depth ||
      (!Extends && !is_contained({G_ADD, G_SHL, G_MUL}, Def.getOpcode())))
    return {};
  for (const MachineOperand &MO : Def.all_uses())
    if (Register Sum =
            findNarrowSum(MO.getReg(), MRI, Extended || Extends, Depth - 1))
      return Sum;
  return {};
}

/// The narrow sums that messages with different offsets start from. Taking the
/// constant out of such a base would save no address.
static DenseSet<Register> findSharedSums(MachineFunction &MF) {
  DenseMap<Register, int64_t> Offsets;
  DenseSet<Register> Shared;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (!hasAddressOperands(MI.getOpcode()))
        continue;
      GMessage M(MI);
      int64_t Offset = M.offset().getImm();
      if (Register Sum = findNarrowSum(M.address().getReg(), MF.getRegInfo());
          Sum && Offsets.insert({Sum, Offset}).first->second != Offset)
        Shared.insert(Sum);
    }
  return Shared;
}

const char *
OffsetFolder::explainMiss(const GMessage &M,
                          const DenseSet<Register> &SharedSums) const {
  Register Address = M.address().getReg();
  std::optional<Step> S = peelConstant(Address, MRI);
  if (!S) {
    Register Sum = findNarrowSum(Address, MRI);
    return Sum && !SharedSums.contains(Sum)
               ? "the narrow sum that holds it may wrap"
               : nullptr;
  }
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
  if (!TheDevice.has(Feature::MessageOffsets))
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

  DenseSet<Register> SharedSums = findSharedSums(MF);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (hasAddressOperands(MI.getOpcode())) {
        GMessage M(MI);
        Report(MI, "offset", M.offset().getImm(), explainMiss(M, SharedSums));
      } else if (isBlockMessage(MI.getOpcode())) {
        GBlockMessage M(MI);
        Report(MI, "X offset", M.offset(0).getImm(), explainMiss(M, 0));
        Report(MI, "Y offset", M.offset(1).getImm(), explainMiss(M, 1));
      }
    }
}
