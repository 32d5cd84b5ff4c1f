// gen-fold-moves: lets an integer instruction write where its result is moved.
//
//   %a = ADD ...; MOV %b.1<2>, %a  ->  ADD %b.1<2>, ...
//
// Such moves put dwords into the halves of qwords and into message payloads.
// The allocator cannot coalesce them, as the two registers differ in shape.

#include "Core/GenInstrInfo.h"
#include "GISel/Passes.h"
#include "llvm/ADT/Statistic.h"

#define DEBUG_TYPE "gen-fold-moves"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumFolded, "Moves folded into the instruction before");

static bool isDwordInteger(Region R) {
  return !isFloat(R.Ty) && getSize(R.Ty) == 4;
}

/// Whether \p MI may write any dword region instead of its own.
static bool canRetarget(const MachineInstr &MI) {
  if (!getForm(MI).writesAnyRegion() || MI.getNumImplicitOperands() ||
      getPredicate(MI) || getCondFlag(MI) || !isDwordInteger(getRegion(MI, 0)))
    return false;
  Form Operands = getForm(MI);
  // The lanes of src2 must lie as the destination's do.
  if (Operands.getNumSources() == 3 &&
      !getRegion(MI, Operands.source(2)).isScalar())
    return false;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  return all_of(seq(Operands.getNumSources()), [&](unsigned N) {
    Operand Source(MI, Operands.source(N));
    return !isFloat(Source.Rgn.Ty) && getSize(Source.Rgn.Ty) <= 4 &&
           !(Source.isReg() && isFlag(Source.getReg(), MRI));
  });
}

static void setSource(MachineInstr &MI, unsigned Index, const Operand &Source) {
  MI.getOperand(Index).setReg(Source.getReg());
  setRegion(MI, Index, Source.Rgn);
}

/// Gives src2 of a sum a scalar, if it has one, which suits any destination.
static void putScalarLast(MachineInstr &Sum) {
  Form Operands = getForm(Sum);
  unsigned Last = Operands.source(2);
  for (unsigned Index : {Operands.source(0), Operands.source(1)}) {
    Operand Scalar(Sum, Index), Vector(Sum, Last);
    if (!Scalar.isReg() || !Scalar.Rgn.isScalar() || Vector.Rgn.isScalar())
      continue;
    setSource(Sum, Index, Vector);
    setSource(Sum, Last, Scalar);
  }
}

static void foldMove(MachineInstr &Move, MachineRegisterInfo &MRI) {
  Operand To(Move, 0), From(Move, 2);
  if (!From.isReg() || !From.getReg().isVirtual() || !To.getReg().isVirtual() ||
      isFlag(To.getReg(), MRI) || !MRI.hasOneUse(From.getReg()) ||
      getPredicate(Move) || !isDwordInteger(To.Rgn) ||
      !isDwordInteger(From.Rgn) || From.Rgn.hasModifier() || From.Rgn.Offset ||
      From.Rgn.Width != 1)
    return;
  MachineInstr &Def = *MRI.getVRegDef(From.getReg());
  if (Def.getOpcode() == ADD3)
    putScalarLast(Def);
  if (Def.getParent() != Move.getParent() || !canRetarget(Def))
    return;
  Control DefLanes = getControl(Def), MoveLanes = getControl(Move);
  Region Written = getRegion(Def, 0);
  if (DefLanes.ExecSize != MoveLanes.ExecSize ||
      DefLanes.NoMask != MoveLanes.NoMask || Written.Offset ||
      (DefLanes.ExecSize > 1 && Written.VStride != From.Rgn.VStride))
    return;

  ++NumFolded;
  Def.moveBefore(&Move);
  Def.getOperand(0).setReg(To.getReg());
  To.Rgn.Ty = Written.Ty;
  setRegion(Def, 0, To.Rgn);
  if (Move.getNumImplicitOperands())
    keepRest(Def, 0, Move.implicit_operands().begin()->getReg());
  Move.eraseFromParent();
}

/// Packed words, as the local IDs are, suit every source of a sum but src2.
static void foldWords(MachineInstr &Sum, MachineRegisterInfo &MRI) {
  unsigned Last = getForm(Sum).source(2);
  Operand Dwords(Sum, Last);
  auto IsWhole = [](Region R) {
    return isDwordInteger(R) && R == Region::strided(R.Ty, 1);
  };
  auto IsScalar = [&](unsigned N) {
    Operand Source(Sum, getForm(Sum).source(N));
    return Source.isReg() && Source.Rgn.isScalar();
  };
  if (!Dwords.isReg() || !Dwords.getReg().isVirtual() || !IsWhole(Dwords.Rgn) ||
      !MRI.hasOneUse(Dwords.getReg()) || !(IsScalar(0) || IsScalar(1)))
    return;
  MachineInstr &Move = *MRI.getVRegDef(Dwords.getReg());
  if (Move.getOpcode() != MOV || !canRetarget(Move) ||
      Move.getParent() != Sum.getParent() ||
      getControl(Move).pack() != getControl(Sum).pack() ||
      !IsWhole(getRegion(Move, 0)) ||
      getRegion(Move, 2) != Region::strided(Gen::Type::UW, 1))
    return;
  ++NumFolded;
  setSource(Sum, Last, Operand(Move, 2));
  putScalarLast(Sum);
  Move.eraseFromParent();
}

void FoldMoves::run(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.getOpcode() == MOV)
        foldMove(MI, MF.getRegInfo());
      else if (MI.getOpcode() == ADD3)
        foldWords(MI, MF.getRegInfo());
}
