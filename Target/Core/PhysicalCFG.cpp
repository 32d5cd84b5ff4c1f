// Decides which branches make lanes wait, and where.

#include "Core/PhysicalCFG.h"
#include "Base/Opcodes.h"
#include <queue>

using namespace llvm;
using namespace llvm::Gen;

MachineInstr *Gen::getBranch(MachineBasicBlock &MBB) {
  auto Terminator = MBB.getFirstTerminator();
  return Terminator != MBB.end() && Terminator->isBranch() ? &*Terminator
                                                           : nullptr;
}

static bool isDivergentBranch(const MachineInstr &Branch) {
  return Branch.getOpcode() == BR_COND &&
         !Branch.getOperand(BranchOperand::Uniform).getImm();
}

PhysicalCFG::PhysicalCFG(MachineFunction &MF) : Blocks(MF.size()) {
  MF.RenumberBlocks();
  for (MachineBasicBlock &MBB : MF)
    if (const MachineInstr *Branch = getBranch(MBB)) {
      Block &B = Blocks[MBB.getNumber()];
      B.Target = getBranchTarget(*Branch)->getNumber();
      B.IsGoto = isDivergentBranch(*Branch);
    }
  findLoops();
  while (findJoins())
    ;
  for (const MachineBasicBlock &MBB : MF) {
    Block &B = Blocks[MBB.getNumber()];
    B.Continues = !B.isJoin() && MBB.getSinglePredecessor() &&
                  MBB.getSinglePredecessor() == MBB.getPrevNode();
  }
}

void PhysicalCFG::findLoops() {
  for (unsigned N = 0; N != size(); ++N)
    if (Blocks[N].Target <= N)
      Blocks[Blocks[N].Target].Latch = N;

  unsigned Loop = None, Depth = 0;
  for (unsigned N = 0; N != size(); ++N) {
    Block &B = Blocks[N];
    if (B.Latch != None) {
      B.OuterLoop = std::exchange(Loop, N);
      ++Depth;
    }
    B.Loop = Loop;
    B.LoopDepth = Depth;
    if (B.Target <= N) {
      Loop = Blocks[Loop].OuterLoop;
      --Depth;
    }
  }
}

/// Returns whether this makes lanes wait during blocks before \p From.
bool PhysicalCFG::addWaitingEdge(unsigned From, unsigned To) {
  // The other lanes may go around every loop that this edge leaves.
  unsigned First = From + 1;
  for (unsigned L = Blocks[From].Loop; L != None && Blocks[L].Latch < To;
       L = Blocks[L].OuterLoop)
    First = L;
  if (First >= Blocks[To].WaitingFrom)
    return false;
  Blocks[To].WaitingFrom = First;
  return First <= From;
}

/// One sweep. A jmpi would leave behind the lanes of any join that it skips, so
/// such a branch becomes a goto. Returns whether another sweep is needed.
bool PhysicalCFG::findJoins() {
  SmallVector<std::pair<unsigned, unsigned>> Known;
  for (unsigned N = 0; N != size(); ++N)
    if (Blocks[N].isJoin())
      Known.emplace_back(Blocks[N].WaitingFrom, N);
  sort(Known, std::greater<>());

  std::priority_queue<unsigned, SmallVector<unsigned>, std::greater<>> Pending;
  bool Changed = false;
  for (unsigned N = 0; N != size(); ++N) {
    while (!Known.empty() && Known.back().first <= N)
      Pending.push(Known.pop_back_val().second);
    while (!Pending.empty() && Pending.top() <= N)
      Pending.pop();

    Block &B = Blocks[N];
    B.NextJoin = Pending.empty() ? None : Pending.top();
    if (B.Target == None)
      continue;
    B.IsGoto |= B.NextJoin < B.Target;
    if (!B.IsGoto)
      continue;
    // At a backward goto, it is the lanes that fall through that wait.
    unsigned Join = B.Target <= N ? N + 1 : B.Target;
    Changed |= addWaitingEdge(N, Join);
    Pending.push(Join);
  }
  return Changed;
}
