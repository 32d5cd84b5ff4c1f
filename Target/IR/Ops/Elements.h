// Treats scalars and fixed vectors alike.

#ifndef GEN_IR_OPS_ELEMENTS_H
#define GEN_IR_OPS_ELEMENTS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// A scalar counts as a vector of one.
inline unsigned getLength(const llvm::Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}
inline llvm::Type *getScalarOrVector(llvm::Type *Element, unsigned Length) {
  return Length == 1 ? Element : FixedVectorType::get(Element, Length);
}
inline Value *getElement(IRBuilderBase &B, Value *V, unsigned Index) {
  return V->getType()->isVectorTy() ? B.CreateExtractElement(V, Index) : V;
}
Value *createVector(IRBuilderBase &B, ArrayRef<Value *> Elements);
/// Applies \p Map to the elements of \p Args at each position.
Value *mapElements(IRBuilderBase &B, ArrayRef<Value *> Args,
                   function_ref<Value *(ArrayRef<Value *>)> Map);

SmallVector<Value *> splitElements(IRBuilderBase &B, Value *V);
/// A floating-point constant with the type of \p Like.
inline Constant *getReal(const Value *Like, double X) {
  return ConstantFP::get(Like->getType(), X);
}

/// The integer type with the shape and width of \p Ty.
inline llvm::Type *getIntegerType(llvm::Type *Ty) {
  return Ty->getWithNewType(
      IntegerType::get(Ty->getContext(), Ty->getScalarSizeInBits()));
}
inline Value *createBits(IRBuilderBase &B, Value *V) {
  return B.CreateBitCast(V, getIntegerType(V->getType()));
}

} // namespace llvm::Gen

#endif
