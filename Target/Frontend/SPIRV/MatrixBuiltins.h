// The instructions on cooperative matrices, in terms of the lanes' shares.

#ifndef GEN_FRONTEND_SPIRV_MATRIXBUILTINS_H
#define GEN_FRONTEND_SPIRV_MATRIXBUILTINS_H

#include "IR/Ops/OpCall.h"
#include "IR/Ops/SharedMatrices.h"

namespace llvm::Gen::SPIRV {

bool isMatrix(const llvm::Type *Ty);
/// Nothing unless \p Ty is a matrix that a sub-group of 16 can share.
std::optional<MatrixShape> getShape(const llvm::Type *Ty);

/// In the arguments of \p C, shares have replaced matrices, whose shapes are
/// all valid. Gives null if the call is no instruction that Gen has.
Value *lowerMatrixCall(OpCall &C);

} // namespace llvm::Gen::SPIRV

#endif
