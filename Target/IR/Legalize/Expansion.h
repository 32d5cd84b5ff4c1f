// What the legalisation passes share.

#ifndef GEN_IR_LEGALIZE_EXPANSION_H
#define GEN_IR_LEGALIZE_EXPANSION_H

#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Memory.h"
#include <cmath>

namespace llvm::Gen {

/// Whether \p Ty is an integer of a width that the hardware lacks.
bool isOddInteger(const llvm::Type *Ty);

/// Turns the constant expressions among the operands in \p F into instructions.
bool expandConstantExpressions(Function &F);
bool usesGenericPointers(const Function &F);
/// A type in \p I that no pass can legalise, or null.
llvm::Type *findUnsupportedType(const Instruction &I);
/// Whether gen-lower-bfloats handles \p I, should it have or use a bfloat.
bool canLowerBFloats(const Instruction &I);

// What gen-expand-scalars replaces an instruction by, or null if it is core
// IR or of another kind. The builder inserts in front of the instruction.
Value *expandFloatOperation(IRBuilderBase &B, Instruction &I);
Value *expandIntegerOperation(IRBuilderBase &B, Instruction &I);
/// The result of an intrinsic that gives two values.
Value *createPair(IRBuilderBase &B, Value *First, Value *Second);

} // namespace llvm::Gen

#endif
