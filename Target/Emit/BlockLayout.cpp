// Fixes the order of the blocks, in the form that Core/PhysicalCFG.h relies on.
//
// The order is topological, so lanes that part meet again at the first block
// that they share. Each loop is contiguous and ends with its latch, and the
// block with END comes last. A block keeps at most one branch; its other
// successor follows it. The function stays in SSA form.

#include "Base/Diagnostics.h"
#include "Core/GenSubtarget.h"
#include "Core/PhysicalCFG.h"
#include "Emit/Passes.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;
using namespace llvm::Gen;

static void removeUnreachableBlocks(MachineFunction &MF) {
  df_iterator_default_set<MachineBasicBlock *> Reached;
  for ([[maybe_unused]] MachineBasicBlock *MBB : depth_first_ext(&MF, Reached))
    ;
  SmallVector<MachineBasicBlock *> Unreached;
  for (MachineBasicBlock &MBB : MF)
    if (!Reached.contains(&MBB))
      Unreached.push_back(&MBB);
  for (MachineBasicBlock *MBB : Unreached)
    while (!MBB->succ_empty()) {
      (*MBB->succ_begin())->removePHIsIncomingValuesForPredecessor(*MBB);
      MBB->removeSuccessor(MBB->succ_begin());
    }
  for (MachineBasicBlock *MBB : Unreached)
    MBB->eraseFromParent();
}

/// Leaves only a BR_COND that decides something. The successor list then says
/// where a block goes otherwise.
static void removePlainBranches(MachineBasicBlock &MBB) {
  if (MBB.succ_size() == 2 && *MBB.succ_begin() == *MBB.succ_rbegin())
    MBB.removeSuccessor(MBB.succ_begin());
  for (MachineInstr &MI : make_early_inc_range(MBB.terminators()))
    if (MI.getOpcode() == BR || (MI.isBranch() && MBB.succ_size() == 1))
      MI.eraseFromParent();
}

/// Puts an empty block on an edge, and places it after \p From.
static void splitEdge(MachineBasicBlock &From, MachineBasicBlock &To) {
  MachineFunction &MF = *From.getParent();
  MachineBasicBlock *Middle = MF.CreateMachineBasicBlock();
  MF.insert(std::next(From.getIterator()), Middle);
  From.ReplaceUsesOfBlockWith(&To, Middle);
  Middle->addSuccessor(&To);
  To.replacePhiUsesWith(&From, Middle);
}

/// Returns the blocks in their new order, or too few of them if the CFG is
/// irreducible. Going depth first keeps nested regions together.
static SmallVector<MachineBasicBlock *>
sortBlocks(MachineFunction &MF, const MachineLoopInfo &Loops) {
  auto IsBackEdge = [&](MachineBasicBlock *From, MachineBasicBlock *To) {
    return Loops.isLoopHeader(To) && Loops.getLoopFor(To)->contains(From);
  };
  std::vector<unsigned> Missing(MF.getNumBlockIDs());
  for (MachineBasicBlock &MBB : MF)
    for (MachineBasicBlock *Succ : MBB.successors())
      Missing[Succ->getNumber()] += !IsBackEdge(&MBB, Succ);

  // For each loop that has begun, by depth, the blocks that may come next.
  SmallVector<SmallVector<MachineBasicBlock *>> Ready = {{&MF.front()}};
  SmallVector<MachineBasicBlock *> Order, Last;
  while (!Ready.empty()) {
    if (Ready.back().empty()) {
      Ready.pop_back();
      continue;
    }
    MachineBasicBlock *MBB = Ready.back().pop_back_val();
    (MBB->isReturnBlock() ? Last : Order).push_back(MBB);
    if (Loops.isLoopHeader(MBB))
      Ready.emplace_back();

    SmallVector<MachineBasicBlock *, 2> Successors(MBB->successors());
    sort(Successors, [](MachineBasicBlock *A, MachineBasicBlock *B) {
      return A->getNumber() > B->getNumber();
    });
    for (MachineBasicBlock *Succ : Successors)
      if (!IsBackEdge(MBB, Succ) && --Missing[Succ->getNumber()] == 0)
        Ready[Loops.getLoopDepth(Succ) - Loops.isLoopHeader(Succ)].push_back(
            Succ);
  }
  append_range(Order, Last);
  return Order;
}

/// Gives \p MBB the one branch that it needs where it now stands.
static void restoreBranch(MachineBasicBlock &MBB) {
  MachineInstr *Branch = getBranch(MBB);
  if (!Branch) {
    if (!MBB.succ_empty() && !MBB.isLayoutSuccessor(*MBB.succ_begin()))
      BuildMI(&MBB, MBB.findPrevDebugLoc(MBB.instr_end()),
              MBB.getParent()->getSubtarget().getInstrInfo()->get(BR))
          .addMBB(*MBB.succ_begin());
    return;
  }
  MachineBasicBlock *Taken = getBranchTarget(*Branch);
  MachineBasicBlock *Other =
      *MBB.succ_begin() == Taken ? *MBB.succ_rbegin() : *MBB.succ_begin();
  // Of two back edges, this block takes that of the inner loop.
  auto GetRank = [&](MachineBasicBlock *Succ) {
    return Succ->getNumber() <= MBB.getNumber() ? Succ->getNumber() + 1
                                                : -MBB.isLayoutSuccessor(Succ);
  };
  if (GetRank(Other) > GetRank(Taken)) {
    std::swap(Taken, Other);
    Branch->getOperand(BranchOperand::Target).setMBB(Taken);
    MachineOperand &Invert = Branch->getOperand(BranchOperand::Invert);
    Invert.setImm(!Invert.getImm());
  }
  if (!MBB.isLayoutSuccessor(Other))
    splitEdge(MBB, *Other);
}

void BlockLayout::run(MachineFunction &MF) {
  removeUnreachableBlocks(MF);
  for (MachineBasicBlock &MBB : MF)
    removePlainBranches(MBB);
  MF.RenumberBlocks();

  const MachineLoopInfo &Loops =
      getAnalysis<MachineLoopInfoWrapperPass>().getLI();
  SmallVector<MachineBasicBlock *> Order = sortBlocks(MF, Loops);
  if (Order.size() != MF.size() ||
      any_of(Loops.getLoopsInPreorder(),
             [](MachineLoop *L) { return !L->getLoopLatch(); }))
    return reportError(MF.getFunction(),
                       "a loop has several entries or several back edges");
  for (MachineBasicBlock *MBB : Order)
    MF.splice(MF.end(), MBB);
  MF.RenumberBlocks();
  for (MachineBasicBlock &MBB : MF)
    restoreBranch(MBB);
  MF.RenumberBlocks();
}
