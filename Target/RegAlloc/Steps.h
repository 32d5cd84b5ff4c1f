// The steps of register allocation. RegAlloc.cpp puts them together.

#ifndef GEN_REGALLOC_STEPS_H
#define GEN_REGALLOC_STEPS_H

#include "RegAlloc/Webs.h"

namespace llvm::Gen {

/// Replaces phis and tied operands by copies and by registers that are written
/// more than once.
void leaveSSA(MachineFunction &MF);

/// Adds the copies that let small uniform values leave the whole GRFs that
/// sends need, and takes tuples apart early. Both lower the pressure.
void loosenTuples(MachineFunction &MF, const PhysicalCFG &CFG);

/// The address of each virtual register by its index, in bytes from r0.
using Assignment = std::vector<unsigned>;

/// Places the webs in the first \p GRFCount GRFs. With \p MaySplit, a web that
/// fits nowhere is taken apart, which brings some of its copies back.
std::optional<Assignment> assignWebs(const Code &C, const Liveness &Live,
                                     ArrayRef<Web> Webs, unsigned GRFCount,
                                     bool MaySplit);

/// Makes every operand physical, and turns the copies that remain into moves.
/// Returns the constants that are in no register, as each use repeats them.
SmallVector<Register> rewrite(const Code &C, const Assignment &Addresses);

/// Improves what rewrite leaves.
void tidy(const Code &C, const Liveness &Live, const Assignment &Addresses);

} // namespace llvm::Gen

#endif
