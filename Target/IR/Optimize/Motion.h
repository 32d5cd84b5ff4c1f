// Whether a load or a store may move.

#ifndef GEN_IR_OPTIMIZE_MOTION_H
#define GEN_IR_OPTIMIZE_MOTION_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class AAResults;
class Instruction;

namespace Gen {

/// Whether \p I is a load or a store that is neither volatile nor atomic.
bool isPlainAccess(const Instruction &I);

/// Whether the plain \p Access may pass all that can run between \p From and
/// \p To, other than \p Companions. \p From dominates \p To. False if they lie
/// far apart.
bool canCross(const Instruction &Access, const Instruction &From,
              const Instruction &To, AAResults &AA,
              ArrayRef<Instruction *> Companions = {});

/// Moves the arithmetic of \p V above \p To in its block, with whatever else
/// \p MayMove allows, and tells whether that sufficed.
bool hoistArithmetic(Value *V, Instruction &To,
                     function_ref<bool(Instruction &)> MayMove = nullptr,
                     unsigned Depth = 0);

} // namespace Gen
} // namespace llvm

#endif
