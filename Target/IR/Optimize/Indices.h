// What gen-split-indices and gen-share-indices both ask of an index.

#ifndef GEN_IR_OPTIMIZE_INDICES_H
#define GEN_IR_OPTIMIZE_INDICES_H

namespace llvm {
class Instruction;
class Loop;
class Value;

namespace Gen {

/// If \p I is `p + sext(i)` with a 64-bit address, i. Otherwise null.
Value *getSignedIndex(Instruction &I);

/// Nothing has been hoisted yet, so this looks into the loop's arithmetic.
bool isInvariantIn(const Loop &L, Value *V, unsigned Depth = 0);

} // namespace Gen
} // namespace llvm

#endif
