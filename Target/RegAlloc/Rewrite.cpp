// Puts the physical registers in, and turns the copies that remain into moves.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "RegAlloc/Steps.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class Rewriter {
public:
  Rewriter(const Code &C, const Plan &P, const Assignment &Addresses)
      : C(C), P(P), Addresses(Addresses), MF(C.getFunction()),
        MRI(MF.getRegInfo()), SIMDWidth(getInfo(MF).SIMDWidth) {}

  SmallVector<Register> run();

private:
  bool hasSpot(const Access &A) const {
    return bool(P.Accesses[C.getNumber(A)]);
  }
  /// Of the register of \p A.
  unsigned getAddress(const Access &A) const {
    return Addresses[P.Accesses[C.getNumber(A)]];
  }
  Operand locate(const Access &A, Region R) const {
    return getOperandAt(getAddress(A), R, GRFBytes);
  }

  void lowerCopy(MachineInstr &MI, const Access &Write);
  void lowerPiece(MachineInstr &MI, const Access &Write);
  bool lowerCopies(MachineInstr &MI, ArrayRef<Access> Accesses);
  void setOperand(MachineInstr &MI, unsigned Index, unsigned Address);
  void makePhysical(MachineInstr &MI, ArrayRef<Access> Accesses);

  const Code &C;
  const unsigned GRFBytes = C.GRFBytes;
  const Plan &P;
  const Assignment &Addresses;
  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  unsigned SIMDWidth;
};
} // namespace

void Rewriter::lowerCopy(MachineInstr &MI, const Access &Write) {
  Register Source = MI.getOperand(1).getReg();
  unsigned To = getAddress(Write);
  unsigned From = Source.isVirtual() ? getAddress(getCopySource(Write))
                                     : getGRFNumber(Source) * GRFBytes;
  if (To == From)
    return;
  Shape S = getShape(Write.Reg, MRI);
  unsigned Bytes = S.getBytes(SIMDWidth);
  unsigned Step =
      S.PerLane ? S.getPlaneBytes(SIMDWidth) : std::min(Bytes, GRFBytes);
  Gen::Type Ty = getIntegerType(!S.PerLane && Bytes == 8 ? 8 : S.ElementBytes);
  Control Lanes = Control::lanes(Step / getSize(Ty), /*NoMask=*/!S.PerLane);
  for (unsigned Done = 0; Done != Bytes; Done += Step) {
    // The two may overlap.
    unsigned Offset = To > From ? Bytes - Step - Done : Done;
    Builder(MI).build(
        MOV, Lanes, getOperandAt(To, Region::strided(Ty, 1, Offset), GRFBytes),
        getOperandAt(From, Region::strided(Ty, Lanes.ExecSize > 1, Offset),
                     GRFBytes));
  }
}

void Rewriter::lowerPiece(MachineInstr &MI, const Access &Write) {
  Operand From(MI, Write.Operand);
  if (From.isReg() && From.getReg().isVirtual())
    From = locate(getCopySource(Write), From.Rgn);
  else if (From.isReg() && isGRF(From.getReg()))
    From = getOperandAt(getGRFNumber(From.getReg()) * GRFBytes, From.Rgn,
                        GRFBytes);
  Region To = getRegion(MI, Write.Operand + 1);
  if (From.Rgn.Ty == To.Ty && !From.Rgn.hasModifier())
    From.Rgn.Ty = To.Ty = getIntegerType(getSize(To.Ty));
  bool IsUniform = C[Write.Reg].isUniform();
  if (IsUniform)
    To = Region::strided(To.Ty, 1, To.Offset);
  Builder(MI).build(MOV,
                    IsUniform ? Control::scalar() : Control::lanes(SIMDWidth),
                    locate(Write, To), From);
}

/// Returns whether that leaves \p MI nothing to do.
bool Rewriter::lowerCopies(MachineInstr &MI, ArrayRef<Access> Accesses) {
  bool IsReplaced =
      MI.isCopy() || MI.isImplicitDef() || MI.getOpcode() == COLLECT;
  for (const Access &A : Accesses) {
    if (!A.IsWrite)
      continue;
    if (!hasSpot(A)) {
      IsReplaced = true;
    } else if (A.IsCopy && !hasSpot(getCopySource(A))) {
      const MachineInstr &Def = *getRepeatedConstant(C, A);
      Region To = getRegion(Def, 0);
      To.Offset += A.Begin;
      Builder(MI).build(MOV, getControl(Def), locate(A, To), {{Def, 2}});
      IsReplaced = true;
    } else if (A.IsCopy &&
               getAddress(A) + A.Begin ==
                   getAddress(getCopySource(A)) + getCopySource(A).Begin) {
      IsReplaced = true;
    } else if (MI.isCopy()) {
      lowerCopy(MI, A);
    } else if (MI.getOpcode() == COLLECT && A.Operand != 0) {
      lowerPiece(MI, A);
    }
  }
  return IsReplaced;
}

void Rewriter::setOperand(MachineInstr &MI, unsigned Index, unsigned Address) {
  MachineOperand &MO = MI.getOperand(Index);
  MO.setIsUndef(false);
  if (getForm(MI).isSend() && Index == SendOperand::ExDesc) {
    MachineOperand &Sub = MI.getOperand(SendOperand::ExDescSub);
    Address += Sub.getImm();
    Sub.setImm(Address % GRFBytes);
    return MO.setReg(getGRF(Address / GRFBytes));
  }
  Operand New = getOperandAt(Address, getRegion(MI, Index), GRFBytes);
  setRegion(MI, Index, New.Rgn);
  MO.setReg(New.getReg());
}

void Rewriter::makePhysical(MachineInstr &MI, ArrayRef<Access> Accesses) {
  while (MI.getNumOperands() != MI.getNumExplicitOperands())
    MI.removeOperand(MI.getNumOperands() - 1);
  for (MachineOperand &MO : MI.operands())
    if (MO.isReg() && isGRF(MO.getReg()))
      setOperand(MI, MO.getOperandNo(), getGRFNumber(MO.getReg()) * GRFBytes);
  for (const Access &A : Accesses)
    if (A.Operand < MI.getNumOperands())
      setOperand(MI, A.Operand, getAddress(A));
}

SmallVector<Register> Rewriter::run() {
  // A constant is not needed if each copy of it is replaced by its definition.
  BitVector IsRead(C.getNumVirtRegs());
  for (unsigned Index : seq(C.size()))
    for (const Access &A : C.getAccesses(Index))
      if (!A.IsWrite && hasSpot(A))
        IsRead.set(A.Reg.virtRegIndex());
      else if (A.IsCopy && !hasSpot(A))
        IsRead.set(getCopySource(A).Reg.virtRegIndex());

  SmallVector<Register> Dropped;
  BitVector IsReplaced(C.size());
  for (unsigned Index : seq(C.size())) {
    MachineInstr *MI = C.getInstr(Index);
    ArrayRef<Access> Accesses = C.getAccesses(Index);
    if (Accesses.size() == 1 && Accesses[0].IsWrite &&
        !IsRead[Accesses[0].Reg.virtRegIndex()] &&
        getConstantDef(Accesses[0].Reg, MRI)) {
      Dropped.push_back(Accesses[0].Reg);
      IsReplaced.set(Index);
    } else if (MI) {
      IsReplaced[Index] = lowerCopies(*MI, Accesses);
    }
  }
  for (unsigned Index : seq(C.size()))
    if (IsReplaced[Index])
      C.getInstr(Index)->eraseFromParent();
    else if (MachineInstr *MI = C.getInstr(Index))
      makePhysical(*MI, C.getAccesses(Index));

  for (MachineBasicBlock &MBB : MF)
    MBB.clearLiveIns();
  MRI.clearVirtRegs();
  MF.getProperties().setNoVRegs().resetTracksLiveness();
  return Dropped;
}

SmallVector<Register> Gen::rewrite(const Code &C, const Plan &P,
                                   const Assignment &Addresses) {
  return Rewriter(C, P, Addresses).run();
}
