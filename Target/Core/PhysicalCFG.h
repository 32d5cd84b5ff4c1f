// How a thread moves through the blocks once their order is fixed.
//
// Lanes that take a goto wait at its target while the thread runs the blocks in
// between for the other lanes. The layout makes that predictable: only a loop's
// last block jumps backward, and each block has at most one branch.

#ifndef GEN_CORE_PHYSICALCFG_H
#define GEN_CORE_PHYSICALCFG_H

#include "llvm/CodeGen/MachineFunctionPass.h"

namespace llvm::Gen {

namespace BranchOperand {
/// The operands of BR_COND.
enum : unsigned { Flag, Invert, Uniform, Target };
} // namespace BranchOperand

/// The BR or BR_COND that ends \p MBB, or null.
MachineInstr *getBranch(MachineBasicBlock &MBB);

inline MachineBasicBlock *getBranchTarget(const MachineInstr &Branch) {
  return Branch.getOperand(Branch.getNumExplicitOperands() - 1).getMBB();
}

/// Blocks go by their numbers, which the constructor puts in layout order.
class PhysicalCFG {
public:
  static constexpr unsigned None = ~0u;

  struct Block {
    /// Where the branch leads.
    unsigned Target = None;
    /// Whether the branch is a goto rather than a jmpi.
    bool IsGoto = false;
    /// Lanes may be waiting for this block while any from WaitingFrom up to it
    /// runs. None if it needs no join.
    unsigned WaitingFrom = None;
    /// The first later block at which lanes may be waiting while this one runs.
    unsigned NextJoin = None;
    /// Whether its lanes all come straight from the block before it.
    bool Continues = false;
    /// The header of the innermost loop around this block.
    unsigned Loop = None;
    unsigned LoopDepth = 0;
    /// In a header: the loop's last block, and the header of the loop around.
    unsigned Latch = None;
    unsigned OuterLoop = None;

    bool isJoin() const { return WaitingFrom != None; }
  };

  explicit PhysicalCFG(MachineFunction &MF);

  unsigned size() const { return Blocks.size(); }
  const Block &operator[](unsigned Number) const { return Blocks[Number]; }
  const Block &operator[](const MachineBasicBlock &MBB) const {
    return Blocks[MBB.getNumber()];
  }

  /// Where the thread can go from the end of a block, other than straight on.
  /// A goto that leaves no lane enabled leads to the nearest join.
  unsigned getJumpTarget(unsigned Number) const {
    const Block &B = Blocks[Number];
    return B.IsGoto && B.Target > Number ? std::min(B.Target, B.NextJoin)
                                         : B.Target;
  }
  /// Where the thread goes instead of a block at which no lane was waiting.
  unsigned getSkipTarget(unsigned Number) const {
    return Blocks[Number].isJoin() ? Blocks[Number].NextJoin : None;
  }

  /// A guess at how often block \p Number runs.
  float getFrequency(unsigned Number) const {
    return float(1u << 3 * std::min(Blocks[Number].LoopDepth, 8u));
  }

private:
  void findLoops();
  bool addWaitingEdge(unsigned From, unsigned To);
  bool findJoins();

  std::vector<Block> Blocks;
};

/// Shares a PhysicalCFG between passes. It is computed when it is first needed.
class PhysicalCFGAnalysis final : public MachineFunctionPass {
public:
  static inline char ID = 0;

  PhysicalCFGAnalysis() : MachineFunctionPass(ID) {}

  const PhysicalCFG &get(MachineFunction &MF) {
    return CFG ? *CFG : CFG.emplace(MF);
  }

private:
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }
  bool runOnMachineFunction(MachineFunction &) override {
    CFG.reset();
    return false;
  }

  std::optional<PhysicalCFG> CFG;
};

} // namespace llvm::Gen

#endif
