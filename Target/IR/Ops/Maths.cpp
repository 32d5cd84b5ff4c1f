// The maths and common functions that take a few instructions.

#include "IR/Ops/Maths.h"
#include "Base/Intrinsics.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Library.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

Value *Gen::withTolerance(Value *V, float ULPs) {
  if (auto *I = dyn_cast<Instruction>(V);
      I && I->getType()->getScalarType()->isFloatTy())
    I->setMetadata(LLVMContext::MD_fpmath,
                   MDBuilder(I->getContext()).createFPMath(ULPs));
  return V;
}

Value *Gen::createLibraryCall(IRBuilderBase &B, StringRef Name,
                              ArrayRef<Value *> Args, llvm::Type *Element) {
  return mapElements(B, Args, [&](ArrayRef<Value *> Scalars) {
    return createMathCall(B, Name, Scalars, Element);
  });
}

// Each element has a call, as InstCombine breaks the vector forms after a
// shuffle.
std::pair<Value *, Value *> Gen::createTwoResults(IRBuilderBase &B,
                                                  Intrinsic::ID ID, Value *X) {
  SmallVector<llvm::Type *, 2> Types = {X->getType()->getScalarType()};
  if (ID == Intrinsic::frexp)
    Types.push_back(B.getInt32Ty());
  SmallVector<Value *, 16> Second;
  Value *First = mapElements(B, X, [&](ArrayRef<Value *> Element) {
    CallInst *Pair = B.CreateIntrinsic(ID, Types, Element);
    Second.push_back(B.CreateExtractValue(Pair, 1));
    return B.CreateExtractValue(Pair, 0);
  });
  return {First,
          X->getType()->isVectorTy() ? createVector(B, Second) : Second[0]};
}

Value *Gen::createAbs(IRBuilderBase &B, Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
}

Value *Gen::createMad(IRBuilderBase &B, Value *X, Value *Y, Value *Z) {
  return B.CreateIntrinsic(Intrinsic::fmuladd, X->getType(), {X, Y, Z});
}

Value *Gen::createFloatClamp(IRBuilderBase &B, Value *X, Value *Low,
                             Value *High) {
  return B.CreateMinNum(B.CreateMaxNum(X, Low), High);
}

Value *Gen::createSaturate(IRBuilderBase &B, Value *X) {
  return createFloatClamp(B, X, getReal(X, 0), getReal(X, 1));
}

Value *Gen::createByMagnitude(IRBuilderBase &B, Value *X, Value *Y, bool Max) {
  Value *Left = createAbs(B, X), *Right = createAbs(B, Y);
  Value *Result = B.CreateIntrinsic(Max ? Intrinsic::maxnum : Intrinsic::minnum,
                                    X->getType(), {X, Y});
  Result = B.CreateSelect(B.CreateFCmpOGT(Left, Right), Max ? X : Y, Result);
  return B.CreateSelect(B.CreateFCmpOLT(Left, Right), Max ? Y : X, Result);
}

Value *Gen::createPositiveDifference(IRBuilderBase &B, Value *X, Value *Y) {
  Value *Below = B.CreateFCmpOLE(X, Y);
  return B.CreateSelect(Below, getReal(X, 0), B.CreateFSub(X, Y));
}

Value *Gen::createSign(IRBuilderBase &B, Value *X) {
  Value *Zero = getReal(X, 0);
  Value *Rest = B.CreateSelect(B.CreateFCmpUNO(X, Zero), Zero, X);
  Value *Unit = B.CreateCopySign(getReal(X, 1), X);
  return B.CreateSelect(B.CreateFCmpONE(X, Zero), Unit, Rest);
}

Value *Gen::createIntegerSign(IRBuilderBase &B, Value *X, llvm::Type *Ty) {
  bool IsFloat = X->getType()->isFPOrFPVectorTy();
  Value *Zero = Constant::getNullValue(X->getType());
  Value *Above =
      B.CreateCmp(IsFloat ? CmpInst::FCMP_OGT : CmpInst::ICMP_SGT, X, Zero);
  Value *Below =
      B.CreateCmp(IsFloat ? CmpInst::FCMP_OLT : CmpInst::ICMP_SLT, X, Zero);
  return B.CreateSelect(Above, ConstantInt::get(Ty, 1),
                        B.CreateSExt(Below, Ty));
}

Value *Gen::createFraction(IRBuilderBase &B, Value *X, Value *Floor) {
  llvm::Type *Ty = X->getType();
  APFloat BelowOne(Ty->getScalarType()->getFltSemantics(), 1);
  BelowOne.next(/*nextDown=*/true);
  Value *Limit = ConstantFP::get(Ty, BelowOne);
  Value *Rest = B.CreateFSub(X, Floor);
  Rest = B.CreateSelect(B.CreateFCmpOGT(Rest, Limit), Limit, Rest);
  Value *Zero = B.CreateCopySign(getReal(X, 0), X);
  return B.CreateSelect(B.createIsFPClass(X, fcInf | fcZero), Zero, Rest);
}

Value *Gen::createNextAfter(IRBuilderBase &B, Value *X, Value *Y) {
  // From zero, start on the side of Y.
  Value *Signed = B.CreateCopySign(X, Y);
  Value *Start = B.CreateSelect(B.CreateFCmpOEQ(X, getReal(X, 0)), Signed, X);
  Value *Next = createStep(B, Start, B.CreateFCmpOLT(X, Y));
  Next = B.CreateSelect(B.CreateFCmpOEQ(X, Y), Y, Next);
  Value *Unordered = B.CreateFCmpUNO(X, Y);
  return B.CreateSelect(Unordered, B.CreateFAdd(X, Y), Next);
}

Value *Gen::createNaN(IRBuilderBase &B, Value *Payload, llvm::Type *Ty) {
  return B.CreateBitCast(
      B.CreateOr(Payload, createBits(B, ConstantFP::getQNaN(Ty))), Ty);
}

Value *Gen::createDegrees(IRBuilderBase &B, Value *X) {
  return B.CreateFMul(X, getReal(X, 180 / numbers::pi));
}

Value *Gen::createRadians(IRBuilderBase &B, Value *X) {
  return B.CreateFMul(X, getReal(X, numbers::pi / 180));
}

Value *Gen::createMix(IRBuilderBase &B, Value *X, Value *Y, Value *Weight) {
  return createMad(B, B.CreateFSub(Y, X), Weight, X);
}

Value *Gen::createUnitStep(IRBuilderBase &B, Value *Edge, Value *X) {
  return B.CreateSelect(B.CreateFCmpOLT(X, Edge), getReal(X, 0), getReal(X, 1));
}

Value *Gen::createSmoothStep(IRBuilderBase &B, Value *Low, Value *High,
                             Value *X) {
  Value *Offset = B.CreateFSub(X, Low);
  Value *T = withTolerance(B.CreateFDiv(Offset, B.CreateFSub(High, Low)), 2.5);
  T = createSaturate(B, T);
  Value *Square = B.CreateFMul(T, T);
  return B.CreateFMul(Square, createMad(B, T, getReal(X, -2), getReal(X, 3)));
}

Value *Gen::createNativePower(IRBuilderBase &B, Value *X, Value *Y) {
  Value *Log = B.CreateUnaryIntrinsic(Intrinsic::log2, X);
  return B.CreateUnaryIntrinsic(Intrinsic::exp2, B.CreateFMul(Y, Log));
}

Value *Gen::createNativeRsqrt(IRBuilderBase &B, Value *X) {
  if (X->getType()->getScalarType()->isDoubleTy())
    return B.CreateFDiv(getReal(X, 1),
                        B.CreateUnaryIntrinsic(Intrinsic::sqrt, X));
  return mapElements(B, X, [&](ArrayRef<Value *> Element) {
    return createIntrinsic(B, G_GEN_RSQRT, Element[0]->getType(), Element);
  });
}
