// Small pieces of IR from which the built-ins and the legalisation passes build
// their expansions. They take scalars or fixed vectors.

#ifndef GEN_IR_LEGALIZE_EXPANSION_H
#define GEN_IR_LEGALIZE_EXPANSION_H

#include "Base/Intrinsics.h"
#include "llvm/IR/IRBuilder.h"
#include <cmath>

namespace llvm::Gen {

/// A scalar counts as a vector of one.
inline unsigned getLength(const llvm::Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}
inline Value *getElement(IRBuilderBase &B, Value *V, unsigned Index) {
  return V->getType()->isVectorTy() ? B.CreateExtractElement(V, Index) : V;
}
Value *createVector(IRBuilderBase &B, ArrayRef<Value *> Elements);
/// Applies \p Map to the elements of \p Args at each position.
Value *mapElements(IRBuilderBase &B, ArrayRef<Value *> Args,
                   function_ref<Value *(ArrayRef<Value *>)> Map);

/// Whether \p Ty is an integer of a width that the hardware lacks.
bool isOddInteger(const llvm::Type *Ty);
/// The integer type with the shape and width of \p Ty.
inline llvm::Type *getIntegerType(llvm::Type *Ty) {
  return Ty->getWithNewType(
      IntegerType::get(Ty->getContext(), Ty->getScalarSizeInBits()));
}
inline Value *createBits(IRBuilderBase &B, Value *V) {
  return B.CreateBitCast(V, getIntegerType(V->getType()));
}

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

SyncScope::ID getSyncScope(LLVMContext &Ctx, Scope Reach);
/// A fence on the Gen::FenceMemory mask \p Memory, unless that is empty.
void createFence(IRBuilderBase &B, unsigned Memory, Scope Reach,
                 AtomicOrdering Order = AtomicOrdering::AcquireRelease);
/// The fence that an atomic or a `fence` instruction implies.
void createFence(IRBuilderBase &B, SyncScope::ID ID, AtomicOrdering Order);
/// Whether \p Pointer, which may be generic, points into \p Space.
Value *createIsInAddressSpace(IRBuilderBase &B, Value *Pointer, unsigned Space);

/// Turns the constant expressions among the operands in \p F into instructions.
bool expandConstantExpressions(Function &F);
bool usesGenericPointers(const Function &F);
/// A type in \p I that no pass can legalise, or null.
llvm::Type *findUnsupportedType(const Instruction &I);
/// Whether gen-lower-bfloats handles \p I, should it have or use a bfloat.
bool canLowerBFloats(const Instruction &I);
/// Whether a call of llvm.gen.* has the operands that its table entry states.
bool isWellFormed(const CallInst &Call, const IntrinsicInfo &Info);

// What gen-expand-operations replaces an instruction by, or null if it is core
// IR or of another kind. The builder inserts in front of the instruction.
Value *expandFloatOperation(IRBuilderBase &B, Instruction &I);
Value *expandIntegerOperation(IRBuilderBase &B, Instruction &I);
/// The result of an intrinsic that gives two values.
Value *createPair(IRBuilderBase &B, Value *First, Value *Second);

} // namespace llvm::Gen

#endif
