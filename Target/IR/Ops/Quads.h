// A quad is lanes 4n to 4n+3, which stand for a square: the upper left, upper
// right, lower left and lower right corner.

#ifndef GEN_IR_OPS_QUADS_H
#define GEN_IR_OPS_QUADS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Each is what the lanes' numbers differ in.
enum class Across { X = 1, Y = 2, Diagonal = 3 };

// These take a scalar or a vector, and mark the function as one that has quads.
Value *createQuadRead(IRBuilderBase &B, Value *X, Value *Corner);
Value *createQuadSwap(IRBuilderBase &B, Value *X, Across Direction);
/// \p Direction is X or Y. Unless \p Fine, the whole quad gets one value.
Value *createDerivative(IRBuilderBase &B, Value *X, Across Direction,
                        bool Fine);
/// Whether the i1 \p Condition holds in any, or \p All, of the enabled lanes.
Value *createQuadVote(IRBuilderBase &B, Value *Condition, bool All);

void markQuads(Function &F);
/// Whether \p F is marked, and its groups of \p Sizes divide into squares. Its
/// local IDs must then come from createQuadLocalId.
bool hasSquareQuads(const Function &F, ArrayRef<unsigned> Sizes);
Value *createQuadLocalId(IRBuilderBase &B, unsigned Dim,
                         ArrayRef<unsigned> Sizes);

} // namespace llvm::Gen

#endif
