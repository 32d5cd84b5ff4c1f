// What must not overlap for a counted loop's stores to be put off: those to a
// fixed address until the loop ends, and the others until a round of turns
// does.

#ifndef GEN_IR_OPTIMIZE_LOOPOVERLAPS_H
#define GEN_IR_OPTIMIZE_LOOPOVERLAPS_H

#include "IR/Optimize/CountedLoop.h"

namespace llvm {
class AAResults;
class SCEVExpander;

namespace Gen {

struct LoopAccess {
  /// A load or a store.
  Instruction *I;
  std::optional<Progression> Addresses;
  /// Whether its pointer is the same in every turn.
  bool IsFixed;
};

class LoopOverlaps {
  /// An access, and a store that it is to pass.
  struct Pair {
    const LoopAccess *Other, *Store;
  };
  SmallVector<Pair> Pairs;
  ScalarEvolution &SE;
  unsigned Factor;

  std::pair<const SCEV *, const SCEV *> getTest(Pair P,
                                                const SCEV *LastTurn) const;

public:
  /// A round has \p Factor turns.
  LoopOverlaps(ScalarEvolution &SE, unsigned Factor) : SE(SE), Factor(Factor) {}

  /// False if a few tests cannot tell, or if some accesses always overlap.
  bool collect(const Loop &L, const CountedLoop &Counted,
               ArrayRef<LoopAccess> Accesses, AAResults &AA);

  bool empty() const { return Pairs.empty(); }

  /// About as many turns as must gain by rounds to make up for the test.
  unsigned getCostInTurns() const;

  /// Whether some accesses may overlap in the turns that \p Room promises.
  Value *createTest(IRBuilderBase &B, SCEVExpander &Expander, Value *Room,
                    Value *Stride) const;
};

} // namespace Gen
} // namespace llvm

#endif
