// Improves selected code within each block, while it is still in SSA form:
// shares instructions that selection emitted twice, and lets arithmetic
// saturate its own result, or set the flag that a compare with zero would.

#include "Core/Footprint.h"
#include "Core/GenSubtarget.h"
#include "GISel/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Target/TargetMachine.h"

#define DEBUG_TYPE "gen-peephole"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumShared, "Repeated instructions removed");
STATISTIC(NumSaturationsFolded, "Saturating moves removed");
STATISTIC(NumComparesFolded, "Compares that became conditions");

/// Flags are scarce, so one is set at most this many instructions earlier.
static constexpr unsigned MaxFlagDistance = 16;
/// An older result is not worth the registers that would hold it.
static constexpr unsigned MaxSharingDistance = 128;

/// Whether \p MI computes one new value from values that never change.
static bool isPure(const MachineInstr &MI, const MachineRegisterInfo &MRI) {
  if (!getForm(MI).hasDst() || MI.hasUnmodeledSideEffects() ||
      MI.getNumImplicitOperands() || getCondFlag(MI) ||
      !MI.getOperand(0).getReg().isVirtual() ||
      isFlag(MI.getOperand(0).getReg(), MRI) ||
      (getDenormalBits(MI) && !MRI.def_empty(CR0)))
    return false;
  return all_of(MI.all_uses(), [&](const MachineOperand &MO) {
    return !MO.getReg().isPhysical() || isReservedGRF(MO.getReg(), *MI.getMF());
  });
}

/// A value that becomes part of another would have to be copied if it were
/// shared, so those stay apart.
static void shareResults(MachineBasicBlock &MBB, MachineRegisterInfo &MRI) {
  DenseMap<MachineInstr *, unsigned, MachineInstrExpressionTrait> Positions;
  unsigned Position = 0;
  for (MachineInstr &MI : make_early_inc_range(MBB)) {
    ++Position;
    if (!isPure(MI, MRI))
      continue;
    Register Dst = MI.getOperand(0).getReg();
    if (!isReadThroughRegions(Dst, MRI))
      continue;
    if (auto Found = Positions.find(&MI); Found != Positions.end()) {
      Register Earlier = Found->first->getOperand(0).getReg();
      if (Position - Found->second <= MaxSharingDistance &&
          MRI.getRegClass(Earlier) == MRI.getRegClass(Dst)) {
        ++NumShared;
        Found->second = Position;
        MI.eraseFromParent();
        MRI.replaceRegWith(Dst, Earlier);
        continue;
      }
      Positions.erase(Found);
    }
    Positions[&MI] = Position;
  }
}

/// Whether the condition \p Cond on \p Def says what a compare of its result,
/// read as \p Ty, with zero does.
static bool canSetFlag(const MachineInstr &Def, Gen::Type Ty, Condition Cond) {
  Gen::Type Result = getRegion(Def, 0).Ty;
  if (getSize(Result) != 4 || getSize(Ty) != 4 ||
      isFloat(Result) != isFloat(Ty) || !getForm(Def).testsResultOf(Result))
    return false;
  return isFloat(Ty) || ((Cond == Condition::EQ || Cond == Condition::NE) &&
                         getSize(getRegion(Def, 2).Ty) <= 4);
}

///   %a = AND ...; CMP.ne %flag, %a, 0  ->  %a = AND.ne %flag, ...
static void foldCompare(MachineInstr &Compare, MachineRegisterInfo &MRI) {
  Operand Value(Compare, 2), Zero(Compare, 4);
  if (Compare.getOperand(0).getReg() != NULLREG || getPredicate(Compare) ||
      Compare.getNumImplicitOperands() || !Zero.Value.isImm() ||
      Zero.Value.getImm() || !Value.getReg().isVirtual() ||
      Value.Rgn.hasModifier())
    return;
  MachineInstr &Def = *MRI.getVRegDef(Value.getReg());
  Control C = getControl(Compare);
  if (Def.getParent() != Compare.getParent() || !isPure(Def, MRI) ||
      getPredicate(Def) || !canSetFlag(Def, Value.Rgn.Ty, C.Cond))
    return;
  Region Written = getRegion(Def, 0);
  if (Written.Offset != Value.Rgn.Offset || getControl(Def).Saturate ||
      getControl(Def).Cond != Condition::None)
    return;

  bool IsOnlyUse = MRI.hasOneUse(Value.getReg());
  unsigned DefLanes = getControl(Def).ExecSize;
  bool HasSameLanes = DefLanes == C.ExecSize && Value.Rgn.Width == 1 &&
                      getControl(Def).NoMask == C.NoMask &&
                      (DefLanes == 1 || Written.VStride == Value.Rgn.VStride);
  // With no result to write, a scalar instruction can run in every lane.
  bool CanWiden = IsOnlyUse && DefLanes == 1 && Value.Rgn.isScalar() &&
                  all_of(drop_begin(getRegionOperands(Def)), [&](unsigned I) {
                    return getRegion(Def, I).isScalar();
                  });
  if (!HasSameLanes && !CanWiden)
    return;
  const MachineInstr *Earlier = &Compare;
  for (unsigned N = 0; N != MaxFlagDistance && Earlier != &Def; ++N)
    Earlier = Earlier->getPrevNode();
  if (Earlier != &Def)
    return;

  SmallVector<Operand, 3> Sources;
  for (unsigned Index : drop_begin(getRegionOperands(Def)))
    Sources.emplace_back(Def, Index);
  // Three-source instructions have no null destination.
  bool KeepsResult = !IsOnlyUse || Sources.size() == 3;
  if (KeepsResult && !HasSameLanes)
    return;
  Operand Dst(Def, 0);
  if (!KeepsResult)
    Dst = {NULLREG, Region::strided(Written.Ty, Written.VStride)};
  Builder(IsOnlyUse ? Compare : Def)
      .build(Def.getOpcode(), C, Dst, Sources, Register(),
             getCondFlag(Compare));
  ++NumComparesFolded;
  Compare.eraseFromParent();
  Def.eraseFromParent();
}

///   %a = MAD ...; %b = MOV.sat %a  ->  %b = MAD.sat ...
static void foldSaturation(MachineInstr &Move, MachineRegisterInfo &MRI) {
  Operand To(Move, 0), From(Move, 2);
  if (!isFloat(To.Rgn.Ty) || !From.isReg() || !From.getReg().isVirtual() ||
      From.Rgn.hasModifier() || From.Rgn.Ty != To.Rgn.Ty || From.Rgn.Offset ||
      !MRI.hasOneUse(From.getReg()) || !isPure(Move, MRI) || getPredicate(Move))
    return;
  MachineInstr &Def = *MRI.getVRegDef(From.getReg());
  if (Def.getParent() != Move.getParent() || !isPure(Def, MRI) ||
      !getForm(Def).saturates() || getPredicate(Def) ||
      getRegion(Def, 0) != To.Rgn ||
      MRI.getRegClass(From.getReg()) != MRI.getRegClass(To.getReg()))
    return;
  Control C = getControl(Def);
  C.Saturate = true;
  if (C.pack() != getControl(Move).pack() ||
      (C.ExecSize > 1 && From.Rgn != To.Rgn))
    return;
  ++NumSaturationsFolded;
  setControl(Def, C);
  Def.getOperand(0).setReg(To.getReg());
  Move.eraseFromParent();
}

void Peephole::run(MachineFunction &MF) {
  if (MF.getTarget().getOptLevel() == CodeGenOptLevel::None)
    return;
  MachineRegisterInfo &MRI = MF.getRegInfo();
  for (MachineBasicBlock &MBB : MF) {
    shareResults(MBB, MRI);
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.getOpcode() == CMP)
        foldCompare(MI, MRI);
      else if (MI.getOpcode() == MOV && getControl(MI).Saturate)
        foldSaturation(MI, MRI);
  }
}
