// The steps of register allocation. RegAlloc.cpp puts them together.

#ifndef GEN_REGALLOC_STEPS_H
#define GEN_REGALLOC_STEPS_H

#include "RegAlloc/Plan.h"

namespace llvm::Gen {

/// Replaces phis and tied operands by copies and by registers that are written
/// more than once.
void leaveSSA(MachineFunction &MF);

/// Adds the copies that let small uniform values leave the whole GRFs that
/// sends need, and takes tuples apart early. Both lower the pressure.
void loosenTuples(MachineFunction &MF, const PhysicalCFG &CFG);

/// Splits the webs of \p P so that they need at most \p LimitBytes at once, as
/// far as that is possible.
void spill(const Code &C, Plan &P, unsigned LimitBytes);

/// The same, but only by recomputing constants. Returns whether that is enough.
bool recompute(const Code &C, Plan &P, unsigned LimitBytes);

/// Places the webs in the first \p GRFCount GRFs. If it fails, \p Misfits has
/// the webs that found no place.
std::optional<Assignment> assignWebs(const Code &C, const Plan &P,
                                     unsigned GRFCount,
                                     SmallVectorImpl<unsigned> &Misfits);

/// The address of the first spill in a thread's scratch space.
unsigned getSpillStart(const MachineFunction &MF);

/// Writes the plan's loads, stores and recomputations.
void insertSpillCode(const Code &C, const Plan &P, const Assignment &Addresses);

/// Makes every operand physical, and turns the copies that remain into moves.
/// Returns the constants that are in no register, as each use repeats them.
SmallVector<Register> rewrite(const Code &C, const Plan &P,
                              const Assignment &Addresses);

/// Improves what rewrite leaves.
void tidy(const Code &C, const Plan &P, const Assignment &Addresses);

/// \p R in a register that starts \p Address bytes after r0.
inline Operand getOperandAt(unsigned Address, Region R, unsigned GRFBytes) {
  Address += R.Offset;
  R.Offset = Address % GRFBytes;
  return {getGRF(Address / GRFBytes), R};
}

} // namespace llvm::Gen

#endif
