// Inserts the copies that make every constraint local. Coalescing removes most.
//
// A phi gets a register of its own, which each predecessor writes last and the
// phi's block reads first (method I of Sreedhar et al., "Translating Out of
// Static Single Assignment Form"). No edge needs to be split for that.

#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "RegAlloc/Steps.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

static bool isUndefined(const MachineOperand &MO,
                        const MachineRegisterInfo &MRI) {
  if (!MO.isReg() || !MO.getReg().isVirtual())
    return false;
  const MachineOperand *Def = MRI.getOneDef(MO.getReg());
  return MO.isUndef() || (Def && Def->getParent()->isImplicitDef());
}

static MachineInstrBuilder insert(MachineBasicBlock &MBB,
                                  MachineBasicBlock::iterator Before,
                                  unsigned Opcode, Register Dst) {
  return BuildMI(MBB, Before, MBB.findDebugLoc(Before),
                 MBB.getParent()->getSubtarget().getInstrInfo()->get(Opcode),
                 Dst);
}

/// Makes \p Use read a copy of its register.
static void isolateUse(MachineOperand &Use, Register Copy) {
  MachineInstr &MI = *Use.getParent();
  insert(*MI.getParent(), MI, COPY, Copy).addReg(Use.getReg());
  Use.setReg(Copy);
}

namespace {
struct PhiCopy {
  Register Result, Carrier;
  /// None if it is undefined.
  Register Source;
};
} // namespace

/// A copy that reads the result of another phi goes before the copy for that
/// phi, so that result and carrier can share a register.
static void insertPhiCopies(MachineBasicBlock &Pred, ArrayRef<PhiCopy> Copies) {
  DenseMap<Register, unsigned> ByResult;
  for (auto [N, Copy] : enumerate(Copies))
    ByResult[Copy.Result] = N;

  // Each chain is in reverse, and comes before the chains that it runs into.
  SmallVector<unsigned> Order;
  BitVector Seen(Copies.size());
  for (unsigned First : reverse(seq<unsigned>(Copies.size()))) {
    size_t Start = Order.size();
    for (unsigned N = First; !Seen[N];
         N = ByResult.lookup_or(Copies[N].Source, N)) {
      Seen.set(N);
      Order.push_back(N);
    }
    std::reverse(Order.begin() + Start, Order.end());
  }

  MachineBasicBlock::iterator End = Pred.getFirstTerminator();
  for (unsigned N : reverse(Order))
    if (Copies[N].Source)
      insert(Pred, End, COPY, Copies[N].Carrier).addReg(Copies[N].Source);
    else
      insert(Pred, End, IMPLICIT_DEF, Copies[N].Carrier);
}

static void removePhis(MachineBasicBlock &MBB) {
  MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  MapVector<MachineBasicBlock *, SmallVector<PhiCopy>> Incoming;
  SmallVector<MachineInstr *> Phis(make_pointer_range(MBB.phis()));
  MachineBasicBlock::iterator Body = MBB.getFirstNonPHI();
  for (MachineInstr *Phi : Phis) {
    Register Result = Phi->getOperand(0).getReg();
    Register Carrier = MRI.cloneVirtualRegister(Result);
    for (unsigned I = 1; I != Phi->getNumOperands(); I += 2) {
      const MachineOperand &Source = Phi->getOperand(I);
      Incoming[Phi->getOperand(I + 1).getMBB()].push_back(
          {Result, Carrier,
           isUndefined(Source, MRI) ? Register() : Source.getReg()});
    }
    Phi->eraseFromParent();
    insert(MBB, Body, COPY, Result).addReg(Carrier);
  }
  for (auto &[Pred, Copies] : Incoming)
    insertPhiCopies(*Pred, Copies);
}

static void copyAllLanes(MachineInstr &Before, Register To, Register From) {
  unsigned SIMDWidth = getInfo(*Before.getMF()).SIMDWidth;
  Shape S = getShape(To, Before.getMF()->getRegInfo());
  Gen::Type Ty = getIntegerType(std::max(S.ElementBytes, 4u));
  unsigned Step = std::max(S.getPlaneBytes(SIMDWidth), getGRFBytes(Before));
  for (unsigned Offset = 0; Offset < S.getBytes(SIMDWidth); Offset += Step) {
    Region R = Region::strided(Ty, 1, Offset);
    Builder(Before).build(MOV,
                          Control::lanes(Step / getSize(Ty), /*NoMask=*/true),
                          {To, R}, {{From, R}});
  }
}

/// A partial write updates a copy of the old value. \p Unmasked collects the
/// per-lane registers that hold something in their disabled lanes.
static void untie(MachineInstr &MI, DenseSet<Register> &Unmasked) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  const MachineOperand &Def = MI.getOperand(0);
  Register New = Def.getReg();
  bool IsPerLane = getShape(New, MRI).PerLane;
  if (IsPerLane && getControl(MI).NoMask)
    Unmasked.insert(New);
  if (!Def.isTied())
    return;

  unsigned Index = MI.findTiedOperandIdx(0);
  MI.untieRegOperand(0);
  MachineOperand &Old = MI.getOperand(Index);
  if (isUndefined(Old, MRI))
    return MI.removeOperand(Index);
  if (!Unmasked.contains(New) && !Unmasked.contains(Old.getReg()))
    return isolateUse(Old, New);
  Unmasked.insert(New);
  copyAllLanes(MI, New, Old.getReg());
  Old.setReg(New);
}

/// An accumulator is either exactly the destination or apart from it. Choose
/// the first if nothing else needs the accumulator.
static bool shouldAccumulateInPlace(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  const MachineOperand &Accumulator = MI.getOperand(getForm(MI).source(0));
  Register Old = Accumulator.getReg(), New = MI.getOperand(0).getReg();
  return Old.isVirtual() && MRI.hasOneUse(Old) && MRI.hasOneDef(Old) &&
         MRI.getVRegDef(Old)->getParent() == MI.getParent() &&
         MRI.getRegClass(Old) == MRI.getRegClass(New) &&
         getRegion(MI, 0) == getRegion(MI, Accumulator.getOperandNo());
}

static void separatePayloads(MachineInstr &MI) {
  MachineOperand &Address = MI.getOperand(SendOperand::Address);
  if (Address.getReg().isVirtual() &&
      Address.getReg() == MI.getOperand(SendOperand::Data).getReg())
    isolateUse(Address,
               MI.getMF()->getRegInfo().cloneVirtualRegister(Address.getReg()));
}

static void dropUndefinedPieces(MachineInstr &MI) {
  for (unsigned End = MI.getNumOperands(); End > 1; End -= CollectPieceOperands)
    if (isUndefined(MI.getOperand(End - CollectPieceOperands),
                    MI.getMF()->getRegInfo()))
      for (unsigned N = 1; N <= CollectPieceOperands; ++N)
        MI.removeOperand(End - N);
}

void Gen::leaveSSA(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  MRI.leaveSSA();
  DenseSet<Register> Unmasked;
  SmallVector<MachineInstr *> InPlace;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      MI.clearKillInfo();
      Form F = getForm(MI);
      if (F.hasDst() && MI.getOperand(0).getReg().isVirtual())
        untie(MI, Unmasked);
      if (F.isSend())
        separatePayloads(MI);
      else if (MI.getOpcode() == DPAS && shouldAccumulateInPlace(MI))
        InPlace.push_back(&MI);
      else if (MI.getOpcode() == COLLECT)
        dropUndefinedPieces(MI);
    }
  // Only now, as a result would have a second definition and a second use when
  // the next dpas of its chain is judged.
  for (MachineInstr *MI : InPlace)
    isolateUse(MI->getOperand(getForm(*MI).source(0)),
               MI->getOperand(0).getReg());
  for (MachineBasicBlock &MBB : MF)
    removePhis(MBB);
  MF.getProperties().setNoPHIs();
}

/// Moves \p MI, a copy of part of \p Tuple, up to where the tuple is written.
static void extractEarly(MachineInstr &MI, Register Tuple) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  if (!MRI.hasOneDef(Tuple) || !MRI.hasOneDef(MI.getOperand(0).getReg()))
    return;
  MachineInstr &Def = *MRI.getVRegDef(Tuple);
  Def.getParent()->insertAfter(Def, MI.removeFromParent());
}

void Gen::loosenTuples(MachineFunction &MF, const PhysicalCFG &CFG) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  Code C(MF, CFG);
  for (unsigned Index : seq(C.size()))
    for (const Access &A : C.getAccesses(Index)) {
      MachineInstr &MI = *C.getInstr(Index);
      if (A.IsCopy && MI.getOpcode() == MOV) {
        Register Tuple = getCopySource(A).Reg;
        if (C[Tuple].NumParts > C[A.Reg].NumParts)
          extractEarly(MI, Tuple);
      }
      if (!getForm(MI).isSend() || A.Operand > SendOperand::Data ||
          !C[A.Reg].isUniform() || getShape(A.Reg, MRI).Count * 4 >= C.GRFBytes)
        continue;
      MachineOperand &MO = MI.getOperand(A.Operand);
      if (!A.IsWrite) {
        isolateUse(MO, MRI.cloneVirtualRegister(A.Reg));
      } else if (MRI.hasOneDef(A.Reg)) {
        MO.setReg(MRI.cloneVirtualRegister(A.Reg));
        insert(*MI.getParent(), std::next(MI.getIterator()), COPY, A.Reg)
            .addReg(MO.getReg());
      }
    }
}
