// Conversions between numbers, as scalars or fixed vectors.

#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include <cmath>

using namespace llvm;
using namespace llvm::Gen;

Value *Gen::createStep(IRBuilderBase &B, Value *X, Value *Up) {
  Value *Bits = createBits(B, X);
  llvm::Type *Ty = Bits->getType();
  Value *Outwards = B.CreateXor(B.CreateIsNeg(Bits), Up);
  Value *Step = B.CreateSelect(Outwards, ConstantInt::get(Ty, 1),
                               Constant::getAllOnesValue(Ty));
  return B.CreateBitCast(B.CreateAdd(Bits, Step), X->getType());
}

Value *Gen::createSaturatingCast(IRBuilderBase &B, Value *X, bool FromSigned,
                                 llvm::Type *Ty, bool ToSigned) {
  llvm::Type *From = X->getType();
  unsigned FromBits = From->getScalarSizeInBits();
  unsigned ToBits = Ty->getScalarSizeInBits();
  unsigned ValueBits = ToBits - ToSigned;
  if (FromSigned && (!ToSigned || ToBits < FromBits)) {
    APInt Min =
        APInt::getBitsSetFrom(FromBits, ToSigned ? ValueBits : FromBits);
    X = B.CreateBinaryIntrinsic(Intrinsic::smax, X,
                                ConstantInt::get(From, Min));
  }
  if (ValueBits < FromBits - FromSigned)
    X = B.CreateBinaryIntrinsic(
        FromSigned ? Intrinsic::smin : Intrinsic::umin, X,
        ConstantInt::get(From, APInt::getLowBitsSet(FromBits, ValueBits)));
  return B.CreateIntCast(X, Ty, FromSigned);
}

// Rounds to nearest, converts back, and steps if that went the wrong way.
Value *Gen::createRoundedCast(IRBuilderBase &B, Value *X, bool FromSigned,
                              llvm::Type *Ty, RoundingMode Mode) {
  llvm::Type *From = X->getType();
  unsigned FromBits = From->getScalarSizeInBits();
  bool FromFloat = From->isFPOrFPVectorTy();
  Value *Nearest = FromFloat    ? B.CreateFPCast(X, Ty)
                   : FromSigned ? B.CreateSIToFP(X, Ty)
                                : B.CreateUIToFP(X, Ty);
  int Exact = FromFloat ? Ty->getScalarSizeInBits() : Ty->getFPMantissaWidth();
  if (Mode == RoundingMode::NearestTiesToEven || int(FromBits) <= Exact)
    return Nearest;

  Value *Above, *Below;
  if (FromFloat) {
    Value *Back = B.CreateFPExt(Nearest, From);
    Above = B.CreateFCmpOGT(Back, X);
    Below = B.CreateFCmpOLT(Back, X);
  } else {
    Value *Back = B.CreateIntrinsic(FromSigned ? Intrinsic::fptosi_sat
                                               : Intrinsic::fptoui_sat,
                                    {From, Ty}, Nearest);
    auto Greater = FromSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
    // Saturation hides a result beyond the range of the integer.
    Value *Limit = ConstantFP::get(Ty, std::ldexp(1, FromBits - FromSigned));
    Value *Beyond = B.CreateFCmpOGE(Nearest, Limit);
    Above = B.CreateOr(Beyond, B.CreateICmp(Greater, Back, X));
    Beyond = B.CreateFCmpOEQ(Nearest, ConstantFP::getInfinity(Ty, true));
    Below = B.CreateOr(Beyond, B.CreateICmp(Greater, X, Back));
  }
  Value *Up = ConstantInt::getBool(Above->getType(),
                                   Mode == RoundingMode::TowardPositive);
  if (Mode == RoundingMode::TowardZero)
    Up = B.CreateIsNeg(createBits(B, Nearest));
  Value *Wrong = B.CreateSelect(Up, Below, Above);
  return B.CreateSelect(Wrong, createStep(B, Nearest, Up), Nearest);
}

Value *Gen::createShortFloat(IRBuilderBase &B, Value *X, unsigned Dropped) {
  constexpr uint32_t QuietBit = 1 << 22;
  Value *Bits = createBits(B, X);
  uint32_t Mask = maskTrailingOnes<uint32_t>(Dropped);
  Value *Odd = B.CreateAnd(B.CreateLShr(Bits, Dropped), 1);
  Value *Rounded = B.CreateAdd(B.CreateAdd(Bits, Odd),
                               ConstantInt::get(Bits->getType(), Mask / 2));
  Value *Quiet = B.CreateOr(Bits, QuietBit);
  return B.CreateAnd(B.CreateSelect(B.CreateFCmpUNO(X, X), Quiet, Rounded),
                     ~Mask);
}

Value *Gen::createBFloatBits(IRBuilderBase &B, Value *X) {
  return B.CreateTrunc(B.CreateLShr(createShortFloat(B, X, 16), 16),
                       X->getType()->getWithNewType(B.getInt16Ty()));
}

Value *Gen::createFromBFloatBits(IRBuilderBase &B, Value *Bits) {
  llvm::Type *Ty = Bits->getType()->getWithNewType(B.getFloatTy());
  return B.CreateBitCast(
      B.CreateShl(B.CreateZExt(Bits, getIntegerType(Ty)), 16), Ty);
}

Value *Gen::createFloatToInteger(IRBuilderBase &B, Value *X, llvm::Type *Ty,
                                 bool Signed, bool Saturate,
                                 RoundingMode Mode) {
  if (Mode != RoundingMode::TowardZero)
    X = B.CreateUnaryIntrinsic(
        Mode == RoundingMode::TowardPositive   ? Intrinsic::ceil
        : Mode == RoundingMode::TowardNegative ? Intrinsic::floor
                                               : Intrinsic::rint,
        X);
  // Out of range the result is ours to choose, but it must not be poison.
  if (!Saturate && Ty->getScalarSizeInBits() != 32)
    return B.CreateFreeze(Signed ? B.CreateFPToSI(X, Ty)
                                 : B.CreateFPToUI(X, Ty));
  return B.CreateIntrinsic(Signed ? Intrinsic::fptosi_sat
                                  : Intrinsic::fptoui_sat,
                           {Ty, X->getType()}, X);
}

Value *Gen::createFromHalfBits(IRBuilderBase &B, Value *Bits) {
  auto With = [&](llvm::Type *Ty) {
    return Bits->getType()->getWithNewType(Ty);
  };
  Value *Half = B.CreateBitCast(B.CreateTrunc(Bits, With(B.getInt16Ty())),
                                With(B.getHalfTy()));
  return B.CreateFPExt(Half, With(B.getFloatTy()));
}
