// Puts the physical registers in, and turns the copies that remain into moves.

#include "Core/GenMachineFunctionInfo.h"
#include "RegAlloc/Steps.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class Rewriter {
public:
  Rewriter(const Code &C, const Assignment &Addresses)
      : C(C), Addresses(Addresses), MF(C.getFunction()), MRI(MF.getRegInfo()),
        SIMDWidth(getInfo(MF).SIMDWidth) {}

  SmallVector<Register> run();

private:
  unsigned getAddress(Register Reg) const {
    return Reg.isVirtual() ? Addresses[Reg.virtRegIndex()]
                           : getGRFNumber(Reg) * GRFBytes;
  }
  bool isInPlace(const Access &A) const {
    return A.IsCopy &&
           getAddress(A.Reg) + A.Begin ==
               getAddress(getCopySource(A).Reg) + getCopySource(A).Begin;
  }

  bool repeatConstant(MachineInstr &MI, const Access &Write);
  void lowerCopy(MachineInstr &MI);
  void lowerPiece(MachineInstr &MI, unsigned Index);
  void lowerCopies(MachineInstr &MI, ArrayRef<Access> Accesses);
  void makePhysical(MachineInstr &MI);

  const Code &C;
  const unsigned GRFBytes = C.GRFBytes;
  const Assignment &Addresses;
  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  unsigned SIMDWidth;
  /// The definition of each constant, and its reads that were not replaced.
  DenseMap<Register, std::pair<MachineInstr *, unsigned>> Constants;
};
} // namespace

/// Replaces a copy of a constant by the constant itself.
bool Rewriter::repeatConstant(MachineInstr &MI, const Access &Write) {
  if (!Write.IsCopy)
    return false;
  const Access &Read = getCopySource(Write);
  auto Found = Constants.find(Read.Reg);
  if (Found == Constants.end() ||
      Read.End - Read.Begin != C[Read.Reg].getBytes())
    return false;
  auto &[Def, Reads] = Found->second;
  if (!C[Read.Reg].isUniform() && getControl(*Def).NoMask == Write.IsMasked)
    return false;
  Region To = getRegion(*Def, 0);
  // A vector immediate needs an aligned destination.
  if (getRegion(*Def, 2).Ty >= Gen::Type::UV)
    return false;
  To.Offset += Write.Begin;
  Builder(MI).build(MOV, getControl(*Def), {Write.Reg, To}, {{*Def, 2}});
  --Reads;
  return true;
}

void Rewriter::lowerCopy(MachineInstr &MI) {
  Register To = MI.getOperand(0).getReg(), From = MI.getOperand(1).getReg();
  if (getAddress(To) == getAddress(From))
    return;
  Shape S = getShape(To, MRI);
  unsigned Bytes = S.getBytes(SIMDWidth);
  unsigned Step =
      S.PerLane ? S.getPlaneBytes(SIMDWidth) : std::min(Bytes, GRFBytes);
  Gen::Type Ty = getIntegerType(!S.PerLane && Bytes == 8 ? 8 : S.ElementBytes);
  Control Lanes = Control::lanes(Step / getSize(Ty), /*NoMask=*/!S.PerLane);
  // The two may overlap.
  bool IsBackward = getAddress(To) > getAddress(From);
  for (unsigned Done = 0; Done != Bytes; Done += Step) {
    unsigned Offset = IsBackward ? Bytes - Step - Done : Done;
    Builder(MI).build(
        MOV, Lanes, {To, Region::strided(Ty, 1, Offset)},
        {{From, Region::strided(Ty, Lanes.ExecSize > 1, Offset)}});
  }
}

/// \p Index is that of the piece's source.
void Rewriter::lowerPiece(MachineInstr &MI, unsigned Index) {
  Operand From(MI, Index);
  Operand To(MI.getOperand(0).getReg(), getRegion(MI, Index + 1));
  if (From.Rgn.Ty == To.Rgn.Ty && !From.Rgn.hasModifier())
    From.Rgn.Ty = To.Rgn.Ty = getIntegerType(getSize(To.Rgn.Ty));
  bool IsUniform = C[To.getReg()].isUniform();
  if (IsUniform)
    To.Rgn = Region::strided(To.Rgn.Ty, 1, To.Rgn.Offset);
  Builder(MI).build(
      MOV, IsUniform ? Control::scalar() : Control::lanes(SIMDWidth), To, From);
}

void Rewriter::lowerCopies(MachineInstr &MI, ArrayRef<Access> Accesses) {
  bool IsPseudo =
      MI.isCopy() || MI.isImplicitDef() || MI.getOpcode() == COLLECT;
  bool IsReplaced = IsPseudo;
  for (const Access &A : Accesses) {
    if (!A.IsWrite)
      continue;
    if (isInPlace(A) || repeatConstant(MI, A))
      IsReplaced = true;
    else if (MI.isCopy())
      lowerCopy(MI);
    else if (MI.getOpcode() == COLLECT && A.Operand != 0)
      lowerPiece(MI, A.Operand);
  }
  if (IsReplaced)
    MI.eraseFromParent();
}

void Rewriter::makePhysical(MachineInstr &MI) {
  while (MI.getNumOperands() != MI.getNumExplicitOperands())
    MI.removeOperand(MI.getNumOperands() - 1);
  for (MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !(MO.getReg().isVirtual() || isGRF(MO.getReg())))
      continue;
    unsigned Index = MO.getOperandNo(), Address = getAddress(MO.getReg());
    if (getForm(MI).isSend() && Index == SendOperand::ExDesc) {
      MachineOperand &Sub = MI.getOperand(SendOperand::ExDescSub);
      Address += Sub.getImm();
      Sub.setImm(Address % GRFBytes);
    } else {
      Region R = getRegion(MI, Index);
      Address += R.Offset;
      R.Offset = Address % GRFBytes;
      setRegion(MI, Index, R);
    }
    MO.setReg(getGRF(Address / GRFBytes));
    MO.setIsUndef(false);
  }
}

SmallVector<Register> Rewriter::run() {
  for (Register Reg : C.getRegisters())
    if (MachineInstr *Def = getConstantDef(Reg, MRI))
      Constants[Reg] = {Def, range_size(MRI.use_operands(Reg))};
  for (unsigned Index : seq(C.size()))
    if (MachineInstr *MI = C.getInstr(Index))
      lowerCopies(*MI, C.getAccesses(Index));
  SmallVector<Register> Dropped;
  for (auto [Reg, Constant] : Constants)
    if (auto [Def, Reads] = Constant; Reads == 0) {
      Def->eraseFromParent();
      Dropped.push_back(Reg);
    }

  for (MachineBasicBlock &MBB : MF) {
    MBB.clearLiveIns();
    for (MachineInstr &MI : MBB)
      makePhysical(MI);
  }
  MRI.clearVirtRegs();
  MF.getProperties().setNoVRegs().resetTracksLiveness();
  return Dropped;
}

SmallVector<Register> Gen::rewrite(const Code &C, const Assignment &Addresses) {
  return Rewriter(C, Addresses).run();
}
