// The rules that hardware does not enforce but needs: operand regions, types
// and the workarounds that are on by default.

#ifndef GEN_SIM_RULES_H
#define GEN_SIM_RULES_H

#include "Instruction.h"

namespace gensim {

/// Fails if \p I breaks a rule on its own. A send's message must be decoded.
void checkRules(const Instruction &I, const Device &Dev);

/// Fails if an indirect src0 may not lie at \p Offsets, one for each lane.
void checkIndirectSource(const Instruction &I, const uint16_t *Offsets,
                         const Device &Dev);

/// Fails if a thread may not start with \p I.
void checkFirstInstruction(const Instruction &I, const Device &Dev);

/// Fails if \p I may not be the next after \p Previous in the integer pipe, or
/// among the instructions with a float destination.
void checkIntegerNeighbours(const Instruction &Previous, const Instruction &I);
void checkFloatNeighbours(const Instruction &Previous, const Instruction &I);

/// Fails if the dpas \p I may not be in one {Atomic} chain with \p Earlier.
void checkDpasChain(const Instruction &Earlier, const Instruction &I);

} // namespace gensim

#endif // GEN_SIM_RULES_H
