// Savings that show only once registers and branches are fixed: constants that
// a register already holds, pairs of instructions that one can do, and compares
// that are wider than their branch needs.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/Verifier.h"
#include "Late/Passes.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::Gen;

/// How far ahead the other half of a pair is looked for.
static constexpr unsigned MaxPairDistance = 8;

static bool isConstantMove(const MachineInstr &MI) {
  return MI.getOpcode() == MOV && isGRF(MI.getOperand(0).getReg()) &&
         MI.getOperand(2).isImm() && !getPredicate(MI) && !getCondFlag(MI) &&
         !getDenormalBits(MI);
}

/// A block with one predecessor and no join has at most that block's lanes.
static void removeRepeatedConstants(MachineFunction &MF) {
  // The move that last wrote each GRF, if one did.
  using Known = SmallDenseMap<unsigned, const MachineInstr *, 4>;
  DenseMap<const MachineBasicBlock *, Known> Inherited;
  for (MachineBasicBlock &MBB : MF) {
    Known Moves = Inherited.lookup(&MBB);
    Inherited.erase(&MBB);
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (MI.getOpcode() == JOIN)
        Moves.clear();
      bool IsConstant = isConstantMove(MI);
      if (Moves.empty() && !IsConstant)
        continue;
      Footprint Written = getFootprint(MI);
      erase_if(Written, [](RegisterAccess A) { return !A.IsWrite; });
      if (IsConstant && all_of(Written, [&](RegisterAccess A) {
            const MachineInstr *Earlier = Moves.lookup(A.Unit);
            return Earlier && Earlier->isIdenticalTo(MI);
          })) {
        MI.eraseFromParent();
        continue;
      }
      for (RegisterAccess A : Written)
        if (IsConstant)
          Moves[A.Unit] = &MI;
        else
          Moves.erase(A.Unit);
    }
    for (const MachineBasicBlock *Next : MBB.successors())
      if (Next->pred_size() == 1 && !Moves.empty())
        Inherited[Next] = Moves;
  }
}

/// A jmpi reads one bit of its flag.
static void narrowCompares(MachineBasicBlock &MBB) {
  if (MBB.empty() || MBB.back().getOpcode() != JMPI)
    return;
  Register Flag = getPredicate(MBB.back());
  if (!Flag || getControl(MBB.back()).Predicate != PredicateMode::PerLane)
    return;
  Footprint Bits = getFootprint(MBB.back());
  for (MachineInstr &MI : drop_begin(reverse(MBB))) {
    if (!overlap(getFootprint(MI), Bits) && getPredicate(MI) != Flag)
      continue;
    Control C = getControl(MI);
    if (getCondFlag(MI) != Flag || !C.NoMask || C.ChannelOffset ||
        C.Predicate != PredicateMode::PerLane ||
        MI.getOperand(0).getReg() != NULLREG ||
        !all_of(drop_begin(getRegionOperands(MI)),
                [&](unsigned I) { return getRegion(MI, I).isScalar(); }))
      return;
    C.ExecSize = 1;
    setControl(MI, C);
    if (!getPredicate(MI))
      return;
  }
}

/// The blocks that can run while lanes wait that have work left. Elsewhere a
/// disabled lane holds nothing.
static BitVector findDivergentBlocks(MachineFunction &MF) {
  MF.RenumberBlocks();
  int LastWork = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (MI.getOpcode() != JOIN && MI.getOpcode() != END)
        LastWork = MBB.getNumber();

  BitVector Divergent(MF.size());
  for (const MachineBasicBlock &MBB : MF) {
    if (MBB.empty() || MBB.back().getOpcode() != GOTO)
      continue;
    int Next = MBB.getNumber() + 1;
    int Target = MBB.back().getOperand(1).getMBB()->getNumber();
    if (std::max(Next, Target) <= LastWork)
      Divergent.set(std::min(Next, Target), std::max(Next, Target));
  }
  // Lanes that have left a loop wait all through its later iterations.
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineBasicBlock *Header : MBB.successors())
      if (Header->getNumber() <= MBB.getNumber() && Divergent[MBB.getNumber()])
        Divergent.set(Header->getNumber(), MBB.getNumber());
  return Divergent;
}

/// Whether \p MI fills one GRF, lane by lane, with no flag involved.
static bool canBeHalf(const MachineInstr &MI) {
  return getForm(MI).hasDst() && !MI.isPseudo() && !getForm(MI).isSend() &&
         MI.getOpcode() != DPAS && getControl(MI).ExecSize == 16 &&
         !getPredicate(MI) && !getCondFlag(MI) &&
         isGRF(MI.getOperand(0).getReg()) &&
         getRegion(MI, 0).getLaneOffset(16) == GRFBytes;
}

static bool areHalves(const MachineInstr &Low, const MachineInstr &High) {
  if (Low.getOpcode() != High.getOpcode() ||
      getControl(Low).pack() != getControl(High).pack())
    return false;
  return all_of(getRegionOperands(Low), [&](unsigned Index) {
    const MachineOperand &A = Low.getOperand(Index),
                         &B = High.getOperand(Index);
    Region R = getRegion(Low, Index);
    if (R != getRegion(High, Index) || R.Mode != Addressing::Direct)
      return false;
    if (R.isScalar())
      return A.isIdenticalTo(B);
    return isGRF(A.getReg()) && B.getReg() == A.getReg() + 1 && R.Width == 1 &&
           R.getLaneOffset(16) - R.Offset == GRFBytes;
  });
}

static bool conflict(const Footprint &A, const Footprint &B) {
  return any_of(A, [&](RegisterAccess First) {
    return any_of(B, [&](RegisterAccess Second) {
      return First.overlaps(Second) && (First.IsWrite || Second.IsWrite);
    });
  });
}

/// Two instructions of 16 lanes on neighbouring GRFs become one of 32. That one
/// cannot be masked.
static void joinHalves(MachineBasicBlock &MBB) {
  for (auto It = MBB.begin(); It != MBB.end(); ++It) {
    if (!canBeHalf(*It))
      continue;
    auto Other = std::next(It);
    for (unsigned N = 0; N != MaxPairDistance && Other != MBB.end();
         ++N, ++Other) {
      if (!canBeHalf(*Other))
        continue;
      bool IsLow = areHalves(*It, *Other);
      if (!IsLow && !areHalves(*Other, *It))
        continue;
      Footprint Moved = getFootprint(*Other);
      Moved.push_back({~uint64_t(0), StateUnit, /*IsWrite=*/false});
      if (any_of(make_range(It, Other), [&](const MachineInstr &Passed) {
            return conflict(getFootprint(Passed), Moved);
          }))
        break;

      MachineInstr &Low = IsLow ? *It : *Other, &High = IsLow ? *Other : *It;
      Control Half = getControl(Low), Whole = Half;
      Whole.ExecSize = 32;
      Whole.ChannelOffset = 0;
      Whole.NoMask = true;
      setControl(Low, Whole);
      if (findBrokenRule(Low)) {
        setControl(Low, Half);
        break;
      }
      if (!IsLow)
        Low.moveBefore(&High);
      It = Low;
      High.eraseFromParent();
      break;
    }
  }
}

void Gen::tidyAllocatedCode(MachineFunction &MF) {
  if (MF.getTarget().getOptLevel() == CodeGenOptLevel::None)
    return;
  removeRepeatedConstants(MF);
  BitVector Divergent = findDivergentBlocks(MF);
  for (MachineBasicBlock &MBB : MF) {
    narrowCompares(MBB);
    if (getInfo(MF).SIMDWidth == 16 && !Divergent[MBB.getNumber()])
      joinHalves(MBB);
  }
}
