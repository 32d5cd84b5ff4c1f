// Operations on integers and on bits. The operands of one are scalars or
// vectors of one type.

#ifndef GEN_IR_OPS_INTEGERS_H
#define GEN_IR_OPS_INTEGERS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

Value *createMin(IRBuilderBase &B, Value *X, Value *Y, bool Signed);
Value *createMax(IRBuilderBase &B, Value *X, Value *Y, bool Signed);
Value *createAddSat(IRBuilderBase &B, Value *X, Value *Y, bool Signed);
Value *createSubSat(IRBuilderBase &B, Value *X, Value *Y, bool Signed);
Value *createClamp(IRBuilderBase &B, Value *X, Value *Low, Value *High,
                   bool Signed);
Value *createAbsDiff(IRBuilderBase &B, Value *X, Value *Y, bool Signed);
Value *createAverage(IRBuilderBase &B, Value *X, Value *Y, bool Signed,
                     bool RoundUp);

Value *createMulAdd(IRBuilderBase &B, Value *X, Value *Y, Value *Z);
Value *createMulHigh(IRBuilderBase &B, Value *X, Value *Y, bool Signed);
Value *createMulAddSat(IRBuilderBase &B, Value *X, Value *Y, Value *Z,
                       bool Signed);

/// Four bytes, as an i32 or a vector.
struct PackedBytes {
  Value *Bits;
  bool Signed;
};
/// The dot product as an i32, plus \p Sum if there is one.
Value *createByteDot(IRBuilderBase &B, PackedBytes X, PackedBytes Y,
                     Value *Sum = nullptr, bool Saturate = false);

/// An integer of twice the width.
Value *createConcat(IRBuilderBase &B, Value *High, Value *Low, bool Signed);
/// \p Offset and \p Count may have any width.
Value *createBitfieldInsert(IRBuilderBase &B, Value *X, Value *Field,
                            Value *Offset, Value *Count);
Value *createBitfieldExtract(IRBuilderBase &B, Value *X, Value *Offset,
                             Value *Count, bool Signed);
/// The bits of \p Set where \p Mask has ones, and else those of \p Clear. All
/// three may be floats.
Value *createBitSelect(IRBuilderBase &B, Value *Clear, Value *Set, Value *Mask);

enum class FirstBit {
  /// The lowest one.
  Low,
  /// The highest one, counted from the lowest bit or from the highest.
  High,
  HighFromTop
};
/// The position as a \p Ty, or -1 if there is none. In a negative \p X that is
/// \p Signed, zeros count instead.
Value *createFirstBit(IRBuilderBase &B, Value *X, FirstBit Which, bool Signed,
                      llvm::Type *Ty);

/// The bitwise or, or with \p All the and, of the elements of \p X.
Value *createAnyOrAll(IRBuilderBase &B, Value *X, bool All);
/// The elements of the vectors \p Sources that the low bits of \p Indices name.
Value *createPermute(IRBuilderBase &B, ArrayRef<Value *> Sources,
                     Value *Indices);

} // namespace llvm::Gen

#endif
