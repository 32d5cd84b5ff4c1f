// Conversions between numbers, as scalars or fixed vectors.

#ifndef GEN_IR_OPS_CONVERSIONS_H
#define GEN_IR_OPS_CONVERSIONS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// The float after or before \p X, which for a zero must lie on its side.
Value *createStep(IRBuilderBase &B, Value *X, Value *Up);
/// Converts between integers, clamping to the range of \p Ty.
Value *createSaturatingCast(IRBuilderBase &B, Value *X, bool FromSigned,
                            llvm::Type *Ty, bool ToSigned);
/// Converts an integer or a float to the floating-point type \p Ty.
Value *createRoundedCast(IRBuilderBase &B, Value *X, bool FromSigned,
                         llvm::Type *Ty, RoundingMode Mode);

/// The bits of the float \p X, rounded to nearest even so that the lowest
/// \p Dropped are zero. That is 16 for a bfloat and 13 for a tf32.
Value *createShortFloat(IRBuilderBase &B, Value *X, unsigned Dropped);
/// Convert between a float and the i16 that holds a bfloat.
Value *createBFloatBits(IRBuilderBase &B, Value *X);
Value *createFromBFloatBits(IRBuilderBase &B, Value *Bits);

Value *createFloatToInteger(IRBuilderBase &B, Value *X, llvm::Type *Ty,
                            bool Signed, bool Saturate, RoundingMode Mode);

/// The float of the half in the low bits of an i32.
Value *createFromHalfBits(IRBuilderBase &B, Value *Bits);

} // namespace llvm::Gen

#endif
