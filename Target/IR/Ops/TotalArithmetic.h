// Arithmetic, on scalars or vectors, that keeps its promise for every operand.

#ifndef GEN_IR_OPS_TOTALARITHMETIC_H
#define GEN_IR_OPS_TOTALARITHMETIC_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// \p Opcode is one of the four integer divisions. By zero, each gives all
/// ones. The lowest signed number divided by -1 wraps.
Value *createTotalDivision(IRBuilderBase &B, Instruction::BinaryOps Opcode,
                           Value *X, Value *Y);

/// X - floor(X), which stays below 1 for a tiny negative \p X too.
Value *createUnitFraction(IRBuilderBase &B, Value *X);

/// Takes back every promise in \p F that a value is neither NaN nor infinite.
/// Only arithmetic may still lose the sign of a zero, and no choice of values.
void allowSpecialValues(Function &F);

} // namespace llvm::Gen

#endif
