// Operations on vectors as a whole. A scalar counts as a vector of one.

#ifndef GEN_IR_OPS_GEOMETRY_H
#define GEN_IR_OPS_GEOMETRY_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// These take integers too.
Value *createDot(IRBuilderBase &B, ArrayRef<Value *> X, ArrayRef<Value *> Y,
                 Value *Sum = nullptr);
Value *createDot(IRBuilderBase &B, Value *X, Value *Y);

/// A fourth element is zero.
Value *createCross(IRBuilderBase &B, Value *X, Value *Y);

// Unless they are Fast, these take care that no square overflows or is lost.
Value *createLength(IRBuilderBase &B, Value *X, bool Fast);
/// A vector of zeros stays as it is.
Value *createNormalize(IRBuilderBase &B, Value *X, bool Fast,
                       bool MayBeInfinite = true);
/// The length of each pair of elements.
Value *createHypot(IRBuilderBase &B, Value *X, Value *Y);

// These do as shading languages say, and take no care of any special case.
Value *createPlainLength(IRBuilderBase &B, Value *X);
Value *createPlainNormalize(IRBuilderBase &B, Value *X);
Value *createFaceForward(IRBuilderBase &B, Value *X, Value *Incident,
                         Value *Normal);
Value *createReflect(IRBuilderBase &B, Value *X, Value *Normal);
Value *createRefract(IRBuilderBase &B, Value *X, Value *Normal, Value *Ratio);

} // namespace llvm::Gen

#endif
