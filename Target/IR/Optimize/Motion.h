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

} // namespace Gen
} // namespace llvm

#endif
