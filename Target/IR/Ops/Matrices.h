// The matrix engine's multiply-accumulate, for a sub-group of 16.

#ifndef GEN_IR_OPS_MATRICES_H
#define GEN_IR_OPS_MATRICES_H

#include "Base/Region.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// A lane's share of a matrix, and the type of the elements packed in it.
struct Matrix {
  Value *Data;
  Gen::Type Element;
};

/// \p Sum + \p Left * \p Right, or null if the engine has no such form.
Value *createMultiplyAccumulate(IRBuilderBase &B, Matrix Left, Matrix Right,
                                Value *Sum);

} // namespace llvm::Gen

#endif
