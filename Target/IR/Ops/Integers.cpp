// The integer operations that LLVM has no intrinsic for.

#include "IR/Ops/Integers.h"
#include "Base/Intrinsics.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;
using namespace llvm::Gen;

static unsigned getBits(const Value *X) {
  return X->getType()->getScalarSizeInBits();
}

static Value *widen(IRBuilderBase &B, Value *X, bool Signed) {
  return B.CreateIntCast(X, X->getType()->getExtendedType(), Signed);
}

static Value *createFullProduct(IRBuilderBase &B, Value *X, Value *Y,
                                bool Signed) {
  X = widen(B, X, Signed);
  return B.CreateMul(X, widen(B, Y, Signed));
}

Value *Gen::createMin(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  return B.CreateBinaryIntrinsic(Signed ? Intrinsic::smin : Intrinsic::umin, X,
                                 Y);
}

Value *Gen::createMax(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  return B.CreateBinaryIntrinsic(Signed ? Intrinsic::smax : Intrinsic::umax, X,
                                 Y);
}

Value *Gen::createAddSat(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  return B.CreateBinaryIntrinsic(
      Signed ? Intrinsic::sadd_sat : Intrinsic::uadd_sat, X, Y);
}

Value *Gen::createSubSat(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  return B.CreateBinaryIntrinsic(
      Signed ? Intrinsic::ssub_sat : Intrinsic::usub_sat, X, Y);
}

Value *Gen::createClamp(IRBuilderBase &B, Value *X, Value *Low, Value *High,
                        bool Signed) {
  return createMin(B, createMax(B, X, Low, Signed), High, Signed);
}

Value *Gen::createAbsDiff(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  Value *Larger = createMax(B, X, Y, Signed);
  return B.CreateSub(Larger, createMin(B, X, Y, Signed));
}

// x + y is both 2 (x & y) + (x ^ y) and 2 (x | y) - (x ^ y).
Value *Gen::createAverage(IRBuilderBase &B, Value *X, Value *Y, bool Signed,
                          bool RoundUp) {
  Value *Odd = B.CreateXor(X, Y);
  Value *Half = Signed ? B.CreateAShr(Odd, 1) : B.CreateLShr(Odd, 1);
  return RoundUp ? B.CreateSub(B.CreateOr(X, Y), Half)
                 : B.CreateAdd(B.CreateAnd(X, Y), Half);
}

Value *Gen::createMulAdd(IRBuilderBase &B, Value *X, Value *Y, Value *Z) {
  return B.CreateAdd(B.CreateMul(X, Y), Z);
}

Value *Gen::createMulHigh(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  return B.CreateTrunc(
      B.CreateLShr(createFullProduct(B, X, Y, Signed), getBits(X)),
      X->getType());
}

Value *Gen::createMulAddSat(IRBuilderBase &B, Value *X, Value *Y, Value *Z,
                            bool Signed) {
  Value *Product = createFullProduct(B, X, Y, Signed);
  return createSaturatingCast(B, B.CreateAdd(Product, widen(B, Z, Signed)),
                              Signed, X->getType(), Signed);
}

Value *Gen::createByteDot(IRBuilderBase &B, PackedBytes X, PackedBytes Y,
                          Value *Sum, bool Saturate) {
  if (X.Signed)
    std::swap(X, Y);
  Value *Dot = createIntrinsic(B,
                               X.Signed   ? G_GEN_DOT_SS
                               : Y.Signed ? G_GEN_DOT_US
                                          : G_GEN_DOT_UU,
                               B.getInt32Ty(),
                               {B.CreateBitCast(X.Bits, B.getInt32Ty()),
                                B.CreateBitCast(Y.Bits, B.getInt32Ty())});
  if (!Sum)
    return Dot;
  return Saturate ? createAddSat(B, Dot, Sum, X.Signed || Y.Signed)
                  : B.CreateAdd(Dot, Sum);
}

Value *Gen::createConcat(IRBuilderBase &B, Value *High, Value *Low,
                         bool Signed) {
  High = B.CreateShl(widen(B, High, Signed), getBits(High));
  return B.CreateOr(High, B.CreateZExt(Low, High->getType()));
}

/// Shifts by up to the full width, which gives zero or the sign.
static Value *shiftFully(IRBuilderBase &B, Instruction::BinaryOps Op, Value *X,
                         Value *Count) {
  Value *Half = B.CreateLShr(Count, 1);
  Value *Partly = B.CreateBinOp(Op, X, Half);
  return B.CreateBinOp(Op, Partly, B.CreateSub(Count, Half));
}

Value *Gen::createBitfieldInsert(IRBuilderBase &B, Value *X, Value *Field,
                                 Value *Offset, Value *Count) {
  Value *Ones = Constant::getAllOnesValue(X->getType());
  Value *Low = B.CreateNot(shiftFully(
      B, Instruction::Shl, Ones, B.CreateZExtOrTrunc(Count, X->getType())));
  Offset = B.CreateZExtOrTrunc(Offset, X->getType());
  Value *Mask = shiftFully(B, Instruction::Shl, Low, Offset);
  Value *Changes =
      B.CreateXor(X, shiftFully(B, Instruction::Shl, Field, Offset));
  return B.CreateXor(X, B.CreateAnd(Changes, Mask));
}

Value *Gen::createBitfieldExtract(IRBuilderBase &B, Value *X, Value *Offset,
                                  Value *Count, bool Signed) {
  Count = B.CreateZExtOrTrunc(Count, X->getType());
  Offset = B.CreateZExtOrTrunc(Offset, X->getType());
  Value *Rest =
      B.CreateSub(ConstantInt::get(Count->getType(), getBits(X)), Count);
  Value *Top = shiftFully(B, Instruction::Shl, X, B.CreateSub(Rest, Offset));
  Value *Field =
      shiftFully(B, Signed ? Instruction::AShr : Instruction::LShr, Top, Rest);
  return B.CreateSelect(B.CreateIsNull(Count), Count, Field);
}

Value *Gen::createBitSelect(IRBuilderBase &B, Value *Clear, Value *Set,
                            Value *Mask) {
  Value *X = createBits(B, Clear);
  Value *Changes = B.CreateXor(X, createBits(B, Set));
  Changes = B.CreateAnd(Changes, createBits(B, Mask));
  return B.CreateBitCast(B.CreateXor(X, Changes), Clear->getType());
}

Value *Gen::createFirstBit(IRBuilderBase &B, Value *X, FirstBit Which,
                           bool Signed, llvm::Type *Ty) {
  if (Signed)
    X = B.CreateXor(X, B.CreateAShr(X, getBits(X) - 1));
  Value *Index = B.CreateBinaryIntrinsic(
      Which == FirstBit::Low ? Intrinsic::cttz : Intrinsic::ctlz, X,
      B.getFalse());
  Index = B.CreateZExtOrTrunc(Index, Ty);
  if (Which == FirstBit::High)
    Index = B.CreateSub(ConstantInt::get(Ty, getBits(X) - 1), Index);
  return B.CreateSelect(B.CreateIsNull(X), Constant::getAllOnesValue(Ty),
                        Index);
}

Value *Gen::createAnyOrAll(IRBuilderBase &B, Value *X, bool All) {
  if (!X->getType()->isVectorTy())
    return X;
  return All ? B.CreateAndReduce(X) : B.CreateOrReduce(X);
}

Value *Gen::createPermute(IRBuilderBase &B, ArrayRef<Value *> Sources,
                          Value *Indices) {
  Value *Source =
      Sources.size() == 1 ? Sources[0] : concatenateVectors(B, Sources);
  Indices =
      B.CreateAnd(Indices, PowerOf2Ceil(getLength(Source->getType())) - 1);
  return mapElements(B, Indices, [&](ArrayRef<Value *> Index) {
    return B.CreateExtractElement(Source, Index[0]);
  });
}
