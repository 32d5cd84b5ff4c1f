// What the unroller needs to know about 2D block messages.

#ifndef GEN_IR_OPTIMIZE_MERGEBLOCKS_H
#define GEN_IR_OPTIMIZE_MERGEBLOCKS_H

namespace llvm {
class Instruction;
class Loop;
class ScalarEvolution;

namespace Gen {

/// Whether \p I is a 2D load that would merge with that of the next turn.
bool readsHalfLines(Instruction &I, const Loop &L, ScalarEvolution &SE);

/// Whether \p I is a 2D prefetch as wide as it advances in \p Turns turns.
bool prefetchesTurns(Instruction &I, unsigned Turns, const Loop &L,
                     ScalarEvolution &SE);

} // namespace Gen
} // namespace llvm

#endif
