// Packs bytes and halves.

#include "IR/Ops/Packing.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Integers.h"

using namespace llvm;
using namespace llvm::Gen;

static llvm::Type *getBytesType(IRBuilderBase &B) {
  return FixedVectorType::get(B.getInt8Ty(), 4);
}

Value *Gen::createPackBytes(IRBuilderBase &B, Value *X, ByteOverflow Overflow) {
  Value *Bytes =
      Overflow == ByteOverflow::Wrap
          ? B.CreateTrunc(X, getBytesType(B))
          : createSaturatingCast(B, X, /*FromSigned=*/true, getBytesType(B),
                                 Overflow == ByteOverflow::ClampSigned);
  return B.CreateBitCast(Bytes, B.getInt32Ty());
}

Value *Gen::createUnpackBytes(IRBuilderBase &B, Value *Bits,
                              llvm::Type *Element, bool Signed) {
  return B.CreateIntCast(B.CreateBitCast(Bits, getBytesType(B)),
                         FixedVectorType::get(Element, 4), Signed);
}

Value *Gen::createMaskedDistance(IRBuilderBase &B, Value *Reference,
                                 Value *Source, Value *Sum) {
  Value *X = createUnpackBytes(B, Reference, B.getInt32Ty(), false);
  Value *Y = createUnpackBytes(B, Source, B.getInt32Ty(), false);
  Value *Distances = createAbsDiff(B, X, Y, /*Signed=*/false);
  Distances = B.CreateSelect(B.CreateIsNull(X), X, Distances);
  for (Value *Distance : splitElements(B, Distances))
    Sum = B.CreateAdd(Sum, Distance);
  return Sum;
}

Value *Gen::createTruncatedHalfBits(IRBuilderBase &B, Value *X) {
  IRBuilderBase::FastMathFlagGuard Exact(B);
  B.clearFastMathFlags();
  llvm::Type *Ty = X->getType();
  Value *Half = createRoundedCast(B, X, /*FromSigned=*/true,
                                  Ty->getWithNewType(B.getHalfTy()),
                                  RoundingMode::TowardZero);
  return B.CreateZExt(createBits(B, Half), Ty->getWithNewType(B.getInt32Ty()));
}
