// Turns BR and BR_COND into jmpi, goto and join.
//
// First it removes the blocks that allocation left empty. That never makes
// lanes wait where the allocator did not expect them to. Afterwards the
// successor lists hold the paths that the thread can take, and each join is
// alone in its block.

#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Core/PhysicalCFG.h"
#include "Emit/Passes.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

static void eraseBlock(MachineBasicBlock &MBB) {
  while (!MBB.succ_empty())
    MBB.removeSuccessor(MBB.succ_begin());
  MBB.eraseFromParent();
}

/// A header stays even if it is empty, since no two loops may share one.
static bool isLoopHeader(const MachineBasicBlock &MBB) {
  return any_of(MBB.predecessors(), [&](const MachineBasicBlock *Pred) {
    return Pred->getNumber() >= MBB.getNumber();
  });
}

/// Removes branches to the next block, and empty blocks that fall through.
static void removeFallThroughs(MachineFunction &MF) {
  for (MachineBasicBlock *MBB = &MF.back(), *Previous; MBB; MBB = Previous) {
    Previous = MBB->getPrevNode();
    MachineInstr *Branch = getBranch(*MBB);
    if (Branch && MBB->isLayoutSuccessor(getBranchTarget(*Branch)))
      Branch->eraseFromParent();
    if (!Previous || !MBB->empty() || MBB->succ_empty() || isLoopHeader(*MBB))
      continue;
    while (!MBB->pred_empty())
      (*MBB->pred_rbegin())->ReplaceUsesOfBlockWith(MBB, *MBB->succ_begin());
    eraseBlock(*MBB);
  }
}

/// Bypasses the blocks that hold nothing but a BR.
static bool threadBranches(MachineFunction &MF) {
  PhysicalCFG CFG(MF);
  bool Changed = false;
  for (MachineBasicBlock *MBB = &MF.back(), *Previous;
       (Previous = MBB->getPrevNode()); MBB = Previous) {
    if (MBB->empty() || MBB->front().getOpcode() != BR || isLoopHeader(*MBB))
      continue;
    MachineBasicBlock *Target = getBranchTarget(MBB->front());
    bool IsGoto = CFG[*MBB].IsGoto;
    bool IsForward = Target->getNumber() > MBB->getNumber();

    if (IsForward && (IsGoto || !CFG[*MBB].isJoin()))
      for (MachineBasicBlock *Pred : to_vector(MBB->predecessors()))
        if (Pred != Previous && CFG[*Pred].IsGoto == IsGoto) {
          Pred->ReplaceUsesOfBlockWith(MBB, Target);
          Changed = true;
        }

    // A conditional branch over this block can take the place of its BR.
    MachineInstr *Branch = getBranch(*Previous);
    if (MBB->pred_size() == 1 && Previous->isSuccessor(MBB) && Branch &&
        Branch->getOpcode() == BR_COND &&
        MBB->isLayoutSuccessor(getBranchTarget(*Branch)) &&
        (CFG[*Previous].IsGoto == IsGoto || !IsForward)) {
      Branch->getOperand(BranchOperand::Target).setMBB(Target);
      MachineOperand &Invert = Branch->getOperand(BranchOperand::Invert);
      Invert.setImm(!Invert.getImm());
      Previous->replaceSuccessor(MBB, Target);
    }
    if (MBB->pred_empty()) {
      eraseBlock(*MBB);
      Changed = true;
    }
  }
  return Changed;
}

static void addEdge(MachineBasicBlock &From, MachineBasicBlock *To) {
  if (!From.isSuccessor(To))
    From.addSuccessorWithoutProb(To);
}

static void append(MachineBasicBlock &MBB, const DebugLoc &Loc, unsigned Opcode,
                   ArrayRef<MachineBasicBlock *> Targets, Control C,
                   Register Predicate = Register()) {
  MachineInstrBuilder MIB = BuildMI(
      &MBB, Loc, MBB.getParent()->getSubtarget().getInstrInfo()->get(Opcode));
  for (MachineBasicBlock *Target : Targets)
    MIB.addMBB(Target);
  MIB.addImm(C.pack()).addReg(Predicate).addReg(Register());
  MIB.addImm(SWSB().pack());
}

void LowerBranches::run(MachineFunction &MF) {
  // Each round uncovers less, and bounding them keeps this linear.
  constexpr unsigned MaxRounds = 4;
  MF.RenumberBlocks();
  removeFallThroughs(MF);
  for (unsigned Round = 0; Round != MaxRounds && threadBranches(MF); ++Round)
    removeFallThroughs(MF);

  PhysicalCFG CFG(MF);
  SmallVector<MachineBasicBlock *> Bodies(make_pointer_range(MF));
  // Where a forward branch enters each block.
  SmallVector<MachineBasicBlock *> Entries = Bodies;
  for (auto [N, Body] : enumerate(Bodies)) {
    while (!Body->succ_empty())
      Body->removeSuccessor(Body->succ_begin());
    if (CFG[N].isJoin()) {
      Entries[N] = MF.CreateMachineBasicBlock();
      MF.insert(Body->getIterator(), Entries[N]);
    }
  }

  Control AllLanes = Control::lanes(getInfo(MF).SIMDWidth);
  for (auto [N, Body] : enumerate(Bodies)) {
    const PhysicalCFG::Block &Info = CFG[N];
    if (Info.isJoin()) {
      // If no lane is enabled after a join, the thread moves on to the next.
      MachineBasicBlock *JIP =
          Info.NextJoin == PhysicalCFG::None ? Body : Entries[Info.NextJoin];
      append(*Entries[N], Body->findDebugLoc(Body->instr_begin()), JOIN, JIP,
             AllLanes);
      addEdge(*Entries[N], Body);
      addEdge(*Entries[N], JIP);
    }

    MachineInstr *Branch = getBranch(*Body);
    bool IsConditional = Branch && Branch->getOpcode() == BR_COND;
    if ((!Branch || IsConditional) && Body->getNextNode())
      addEdge(*Body, Body->getNextNode());
    if (!Branch)
      continue;

    Control C = Info.IsGoto ? AllLanes : Control::scalar();
    Register Flag;
    if (IsConditional) {
      Flag = Branch->getOperand(BranchOperand::Flag).getReg();
      C.InvertPredicate = Branch->getOperand(BranchOperand::Invert).getImm();
    }
    DebugLoc Loc = Branch->getDebugLoc();
    Branch->eraseFromParent();

    bool IsBackward = Info.Target <= N;
    MachineBasicBlock *Target = (IsBackward ? Bodies : Entries)[Info.Target];
    if (!Info.IsGoto) {
      append(*Body, Loc, JMPI, Target, C, Flag);
      addEdge(*Body, Target);
      continue;
    }
    MachineBasicBlock *JIP =
        Entries[IsBackward ? N + 1 : std::min(Info.NextJoin, Info.Target)];
    C.BranchControl = IsBackward;
    append(*Body, Loc, GOTO, {JIP, Target}, C, Flag);
    addEdge(*Body, IsBackward ? Target : JIP);
  }
  MF.RenumberBlocks();
}
