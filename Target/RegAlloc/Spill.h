// Choosing what to keep out of registers, and writing the code for that.

#ifndef GEN_REGALLOC_SPILL_H
#define GEN_REGALLOC_SPILL_H

#include "RegAlloc/Webs.h"

namespace llvm::Gen {

/// An instruction that needs a variable in a register.
struct Reference {
  unsigned Index;
  unsigned Block;
  bool Reads = false;
  bool Writes = false;
  /// A write that must leave the elements of waiting lanes as they are.
  bool Merges = false;
  /// Whether it finds the variable where the reference before it left it.
  bool Continues = false;
  /// Stands for the end of the block, which is just before a loop.
  bool IsHoisted = false;
};

/// Registers that phis and partial writes tie together. They have one home.
struct Variable {
  SmallVector<Register, 1> Members;
  SmallVector<Reference> References;
  /// Copies between members, and IMPLICIT_DEFs.
  SmallVector<MachineInstr *, 0> Redundant;
  /// Whether it can be computed afresh, and if it is defined at all, by what.
  bool IsRecomputed = false;
  MachineInstr *Recipe = nullptr;
  /// Where any lane needs it.
  Range Extent;
};

struct SpillPlan {
  /// These live in a register only at their references.
  std::vector<Variable> Variables;
  /// The pressure that results.
  unsigned PeakBytes = 0;
};

/// Tries to bring the pressure down to \p LimitBytes everywhere. Without
/// \p UseScratch it only recomputes values.
SpillPlan planSpills(const Code &C, const Liveness &Live, unsigned LimitBytes,
                     bool UseScratch);

/// Returns the bytes of scratch space that it used.
unsigned insertSpillCode(const Code &C, const SpillPlan &Plan);

} // namespace llvm::Gen

#endif
