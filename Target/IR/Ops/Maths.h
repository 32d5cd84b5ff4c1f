// Operations on floats that neither LLVM's intrinsics nor the library have. The
// operands of one are scalars or vectors of one type, and the builder's
// fast-math flags apply.

#ifndef GEN_IR_OPS_MATHS_H
#define GEN_IR_OPS_MATHS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Lets the float division or square root \p V be this far off.
Value *withTolerance(Value *V, float ULPs);

/// The library's function \p Name on each element, which gives an \p Element if
/// that is not null.
Value *createLibraryCall(IRBuilderBase &B, StringRef Name,
                         ArrayRef<Value *> Args, llvm::Type *Element = nullptr);
/// The results of frexp, modf or sincos.
std::pair<Value *, Value *> createTwoResults(IRBuilderBase &B, Intrinsic::ID ID,
                                             Value *X);

Value *createAbs(IRBuilderBase &B, Value *X);
Value *createMad(IRBuilderBase &B, Value *X, Value *Y, Value *Z);
Value *createFloatClamp(IRBuilderBase &B, Value *X, Value *Low, Value *High);
Value *createSaturate(IRBuilderBase &B, Value *X);
/// The one of smaller magnitude, or with \p Max of larger.
Value *createByMagnitude(IRBuilderBase &B, Value *X, Value *Y, bool Max);
Value *createPositiveDifference(IRBuilderBase &B, Value *X, Value *Y);
/// 1 or -1; a zero as it is, and 0 for a NaN.
Value *createSign(IRBuilderBase &B, Value *X);
/// 1, 0 or -1 as a \p Ty. \p X may be a signed integer too.
Value *createIntegerSign(IRBuilderBase &B, Value *X, llvm::Type *Ty);
/// What \p X has beyond its \p Floor: always below 1, and zero for an infinity.
Value *createFraction(IRBuilderBase &B, Value *X, Value *Floor);
Value *createNextAfter(IRBuilderBase &B, Value *X, Value *Y);
Value *createNaN(IRBuilderBase &B, Value *Payload, llvm::Type *Ty);

Value *createDegrees(IRBuilderBase &B, Value *X);
Value *createRadians(IRBuilderBase &B, Value *X);
Value *createMix(IRBuilderBase &B, Value *X, Value *Y, Value *Weight);
Value *createUnitStep(IRBuilderBase &B, Value *Edge, Value *X);
Value *createSmoothStep(IRBuilderBase &B, Value *Low, Value *High, Value *X);

// These are as precise as the math unit.
Value *createNativePower(IRBuilderBase &B, Value *X, Value *Y);
Value *createNativeRsqrt(IRBuilderBase &B, Value *X);

} // namespace llvm::Gen

#endif
