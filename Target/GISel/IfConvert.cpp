// Replaces a divergent branch around a few instructions by predication.
//
// Arithmetic runs in every lane, since only its own side reads the result.
// Messages take the predicate, and so does the last step to each phi. That
// saves a goto and a join for each side and gives the scheduler a larger block,
// but a side now runs even when no lane takes it, so it must be short.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Core/PhysicalCFG.h"
#include "Core/Timing.h"
#include "GISel/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/Target/TargetMachine.h"

#define DEBUG_TYPE "gen-if-convert"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumConverted, "Branches replaced by predication");

/// Hardware instructions on one side. A slow one counts as several.
static constexpr unsigned MaxSideLength = 8;

namespace {
struct Side {
  /// Null when the branch leads straight to the tail.
  MachineBasicBlock *MBB;
  bool InvertsFlag;
};

class Converter {
  MachineBasicBlock &Head;
  MachineRegisterInfo &MRI;
  unsigned Width;
  MachineBasicBlock *Tail = nullptr;
  Register Flag;
  std::array<Side, 2> Sides{};

  bool isPerLane(Register Reg) const {
    return Reg.isVirtual() && !isFlag(Reg, MRI) && getShape(Reg, MRI).PerLane;
  }
  Register getIncoming(const MachineInstr &Phi, Side S) const;
  bool canRunInAllLanes(const MachineInstr &MI) const;
  bool canPredicate(const MachineInstr &Send) const;
  bool isShort(const MachineBasicBlock &MBB) const;
  bool canMerge(const MachineInstr &Phi) const;
  void predicate(MachineInstr &MI, Side S) const;
  Register merge(const MachineInstr &Phi);
  void absorbTail();

public:
  explicit Converter(MachineBasicBlock &Head)
      : Head(Head), MRI(Head.getParent()->getRegInfo()),
        Width(getInfo(*Head.getParent()).SIMDWidth) {}

  bool match();
  void convert();
};
} // namespace

Register Converter::getIncoming(const MachineInstr &Phi, Side S) const {
  unsigned Index = 1;
  while (Phi.getOperand(Index + 1).getMBB() != (S.MBB ? S.MBB : &Head))
    Index += 2;
  return Phi.getOperand(Index).getReg();
}

/// Code that tells which lanes are enabled does so by a masked write to part
/// of a flag, or over what an unmasked instruction has put in every lane.
bool Converter::canRunInAllLanes(const MachineInstr &MI) const {
  if (MI.isCopy() || MI.isImplicitDef() || MI.getOpcode() == COLLECT)
    return MI.getOperand(0).getReg().isVirtual();
  if (!getForm(MI).hasDst() || MI.isConvergent() ||
      MI.hasUnmodeledSideEffects())
    return false;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isPhysical() &&
        !isReservedGRF(MO.getReg(), *MI.getMF()) && MO.getReg() != NULLREG)
      return false;
  for (unsigned Index : getRegionOperands(MI))
    if (MI.getOperand(Index).isReg() &&
        isFlag(MI.getOperand(Index).getReg(), MRI))
      return false;
  Register Dst = MI.getOperand(0).getReg();
  Control C = getControl(MI);
  if (C.NoMask)
    return Dst == NULLREG || C.ExecSize == 1;
  return Dst == NULLREG || isPerLane(Dst);
}

/// Waiting for a result would stall threads that could have skipped the side.
bool Converter::canPredicate(const MachineInstr &Send) const {
  Register Dst = Send.getOperand(0).getReg();
  return !getControl(Send).NoMask && !getPredicate(Send) &&
         Send.hasOneMemOperand() &&
         (Dst == NULLREG ||
          all_of(MRI.use_instructions(Dst),
                 [](const MachineInstr &User) { return User.isPHI(); }));
}

bool Converter::isShort(const MachineBasicBlock &MBB) const {
  unsigned Length = 0;
  for (const MachineInstr &MI : MBB) {
    if (MI.getOpcode() == BR || MI.isDebugInstr())
      continue;
    if (getForm(MI).isSend() ? !canPredicate(MI) : !canRunInAllLanes(MI))
      return false;
    if (!getForm(MI).hasDst())
      continue;
    unsigned Lanes = getControl(MI).ExecSize;
    if (MI.getOpcode() == MUL_LO || MI.getOpcode() == MUL_HI)
      Length += 2 * divideCeil(Lanes, 16);
    else if (getPipe(MI) == Pipe::Math || getPipe(MI) == Pipe::Long)
      Length += divideCeil(getTiming(MI).Busy, 2);
    else
      Length +=
          divideCeil(getSpan(getRegion(MI, 0), 0, Lanes, getGRFBytes(MI)), 2);
    if (Length > MaxSideLength)
      return false;
  }
  return true;
}

bool Converter::canMerge(const MachineInstr &Phi) const {
  Register Result = Phi.getOperand(0).getReg();
  if (getIncoming(Phi, Sides[0]) == getIncoming(Phi, Sides[1]))
    return true;
  if (!isPerLane(Result) || getShape(Result, MRI).Count != 1)
    return false;
  return all_of(Sides, [&](Side S) {
    return MRI.getRegClass(getIncoming(Phi, S)) == MRI.getRegClass(Result);
  });
}

/// Whether the side has a message, and hardly any lane will send it.
static bool isRare(const MachineBasicBlock &Head,
                   const MachineBasicBlock &Side) {
  return Head.getSuccProbability(find(Head.successors(), &Side)) <
             BranchProbability(1, 1000) &&
         any_of(
             Side, [](const MachineInstr &MI) { return getForm(MI).isSend(); });
}

bool Converter::match() {
  auto Branch = Head.getFirstTerminator();
  if (Branch == Head.end() || Branch->getOpcode() != BR_COND ||
      Branch->getOperand(BranchOperand::Uniform).getImm() ||
      Head.succ_size() != 2)
    return false;
  Flag = Branch->getOperand(BranchOperand::Flag).getReg();
  bool Invert = Branch->getOperand(BranchOperand::Invert).getImm();
  for (auto [S, Next] : zip(Sides, Head.successors())) {
    S = {Next, Invert == (Next == getBranchTarget(*Branch))};
    if (Next->pred_size() != 1 || Next->succ_size() != 1)
      S.MBB = nullptr;
    else if (isRare(Head, *Next))
      return false;
    MachineBasicBlock *End = S.MBB ? *Next->succ_begin() : Next;
    if (Tail && Tail != End)
      return false;
    Tail = End;
  }
  // A tail with other predecessors keeps its join and a goto, so only two sides
  // leave something to save.
  unsigned NumSides = count_if(Sides, [](Side S) { return S.MBB; });
  return Tail != &Head && NumSides >= (Tail->pred_size() == 2 ? 1 : 2) &&
         all_of(Sides, [&](Side S) { return !S.MBB || isShort(*S.MBB); }) &&
         all_of(Tail->phis(),
                [&](const MachineInstr &Phi) { return canMerge(Phi); });
}

void Converter::predicate(MachineInstr &MI, Side S) const {
  Control C = getControl(MI);
  C.InvertPredicate = S.InvertsFlag;
  setControl(MI, C);
  MI.getOperand(getForm(MI).predicate()).setReg(Flag);
}

/// Returns the value of \p Phi for the lanes that come from the head.
Register Converter::merge(const MachineInstr &Phi) {
  Register Values[] = {getIncoming(Phi, Sides[0]), getIncoming(Phi, Sides[1])};
  if (Values[0] == Values[1])
    return Values[0];
  for (unsigned N : {0, 1})
    if (MRI.getVRegDef(Values[N])->isImplicitDef())
      return Values[1 - N];

  // A side's last instruction can write over the other value in its own lanes.
  for (unsigned N : {1, 0}) {
    MachineInstr &Def = *MRI.getVRegDef(Values[N]);
    if (Def.getParent() != Sides[N].MBB || !getForm(Def).hasDst() ||
        !MRI.hasOneUse(Values[N]) || Def.getNumImplicitOperands() ||
        getControl(Def).NoMask || getControl(Def).ExecSize != Width ||
        getControl(Def).Cond != Condition::None || Def.getOpcode() == SEL ||
        (getPredicate(Def) && !getForm(Def).isSend()))
      continue;
    // The first side runs first, and a message keeps its place.
    if (N == 0 && Sides[1].MBB) {
      if (getForm(Def).isSend())
        continue;
      Sides[1].MBB->splice(Sides[1].MBB->getFirstTerminator(), Def.getParent(),
                           Def);
    }
    predicate(Def, Sides[N]);
    keepRest(Def, 0, Values[1 - N]);
    return Values[N];
  }

  MachineBasicBlock &Last = *(Sides[1].MBB ? Sides[1].MBB : Sides[0].MBB);
  Builder B(Last, Last.getFirstTerminator(), Phi.getDebugLoc());
  Register Result = MRI.cloneVirtualRegister(Values[0]);
  Region Whole =
      Region::strided(getIntegerType(getShape(Result, MRI).ElementBytes), 1);
  Control C = Control::lanes(Width);
  C.InvertPredicate = Sides[0].InvertsFlag;
  if (Whole.Ty == Gen::Type::UQ)
    keepRest(B.build(MOV, C, {Result, Whole}, {{Values[0], Whole}}, Flag), 0,
             Values[1]);
  else
    B.build(SEL, C, {Result, Whole}, {{Values[0], Whole}, {Values[1], Whole}},
            Flag);
  return Result;
}

static void addBranch(MachineBasicBlock &From, MachineBasicBlock &To) {
  BuildMI(&From, DebugLoc(),
          From.getParent()->getSubtarget().getInstrInfo()->get(BR))
      .addMBB(&To);
}

void Converter::absorbTail() {
  for (MachineInstr &Phi : make_early_inc_range(Tail->phis())) {
    Register Result = Phi.getOperand(0).getReg();
    Register Value = Phi.getOperand(1).getReg();
    if (MRI.getRegClass(Result) == MRI.getRegClass(Value)) {
      Phi.eraseFromParent();
      MRI.replaceRegWith(Result, Value);
    } else {
      Phi.removeOperand(2);
      Phi.setDesc(Head.getParent()->getSubtarget().getInstrInfo()->get(COPY));
    }
  }
  if (!Tail->succ_empty() && (Tail->empty() || !Tail->back().isBarrier()))
    addBranch(*Tail, *Tail->getNextNode());
  Head.splice(Head.end(), Tail, Tail->begin(), Tail->end());
  Head.transferSuccessorsAndUpdatePHIs(Tail);
  Tail->eraseFromParent();
}

void Converter::convert() {
  for (Side S : Sides)
    if (S.MBB)
      for (MachineInstr &MI : *S.MBB)
        if (getForm(MI).isSend())
          predicate(MI, S);

  for (MachineInstr &Phi : Tail->phis()) {
    Register Merged = merge(Phi);
    for (Side S : Sides)
      Phi.removePHIIncomingValueFor(S.MBB ? *S.MBB : Head);
    MachineInstrBuilder(*Head.getParent(), Phi).addReg(Merged).addMBB(&Head);
  }

  Head.erase(Head.getFirstTerminator(), Head.end());
  while (!Head.succ_empty())
    Head.removeSuccessor(Head.succ_begin());
  for (Side S : Sides) {
    if (!S.MBB)
      continue;
    Head.splice(Head.end(), S.MBB, S.MBB->begin(), S.MBB->getFirstTerminator());
    S.MBB->removeSuccessor(Tail);
    S.MBB->eraseFromParent();
  }
  if (Tail->pred_empty())
    return absorbTail();
  Head.addSuccessor(Tail, BranchProbability::getOne());
  addBranch(Head, *Tail);
}

void IfConvert::run(MachineFunction &MF) {
  if (MF.getTarget().getOptLevel() == CodeGenOptLevel::None)
    return;
  for (MachineBasicBlock &MBB : MF)
    for (;;) {
      Converter C(MBB);
      if (!C.match())
        break;
      LLVM_DEBUG(dbgs() << "Predicating the sides of " << printMBBReference(MBB)
                        << '\n');
      ++NumConverted;
      C.convert();
    }
}
