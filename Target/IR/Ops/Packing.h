// Small numbers that share a dword.

#ifndef GEN_IR_OPS_PACKING_H
#define GEN_IR_OPS_PACKING_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// What becomes of a signed number that does not fit a byte.
enum class ByteOverflow { Wrap, ClampUnsigned, ClampSigned };
/// Makes an i32 of a vector of four integers, the first in the low byte.
Value *createPackBytes(IRBuilderBase &B, Value *X, ByteOverflow Overflow);
/// Gives a vector of four \p Element.
Value *createUnpackBytes(IRBuilderBase &B, Value *Bits, llvm::Type *Element,
                         bool Signed);

/// \p Sum plus the distances between the bytes of two i32, but for those that
/// are zero in \p Reference.
Value *createMaskedDistance(IRBuilderBase &B, Value *Reference, Value *Source,
                            Value *Sum);

/// The i32 whose low bits hold \p X as a half, rounded toward zero.
Value *createTruncatedHalfBits(IRBuilderBase &B, Value *X);

} // namespace llvm::Gen

#endif
