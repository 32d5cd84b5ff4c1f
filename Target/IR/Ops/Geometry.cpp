// Products, lengths and directions.

#include "IR/Ops/Geometry.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Integers.h"
#include "IR/Ops/Library.h"
#include "IR/Ops/Maths.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <cmath>

using namespace llvm;
using namespace llvm::Gen;

Value *Gen::createDot(IRBuilderBase &B, ArrayRef<Value *> X,
                      ArrayRef<Value *> Y, Value *Sum) {
  for (auto [Left, Right] : zip_equal(X, Y)) {
    if (Left->getType()->isFloatingPointTy())
      Sum = Sum ? createMad(B, Left, Right, Sum) : B.CreateFMul(Left, Right);
    else
      Sum = Sum ? createMulAdd(B, Left, Right, Sum) : B.CreateMul(Left, Right);
  }
  return Sum;
}

Value *Gen::createDot(IRBuilderBase &B, Value *X, Value *Y) {
  Value *Sum = nullptr;
  for (unsigned Index : seq(getLength(X->getType()))) {
    Value *Left = getElement(B, X, Index), *Right = getElement(B, Y, Index);
    Sum = createDot(B, ArrayRef(Left), ArrayRef(Right), Sum);
  }
  return Sum;
}

Value *Gen::createCross(IRBuilderBase &B, Value *X, Value *Y) {
  assert(getLength(X->getType()) >= 3 && "too short for a cross product");
  Value *Result = getReal(X, 0);
  for (unsigned I = 0; I != 3; ++I) {
    auto Get = [&](Value *V, unsigned Step) {
      return getElement(B, V, (I + Step) % 3);
    };
    Value *X1 = Get(X, 1), *X2 = Get(X, 2), *Y1 = Get(Y, 1), *Y2 = Get(Y, 2);
    Value *Element = createMad(B, X1, Y2, B.CreateFNeg(B.CreateFMul(X2, Y1)));
    Result = B.CreateInsertElement(Result, Element, I);
  }
  return Result;
}

static Value *createSqrt(IRBuilderBase &B, Value *X) {
  return withTolerance(B.CreateUnaryIntrinsic(Intrinsic::sqrt, X), 3);
}

static Value *scale(IRBuilderBase &B, Value *X, Value *Factor) {
  if (PatternMatch::match(Factor, PatternMatch::m_FPOne()))
    return X;
  return mapElements(B, X, [&](ArrayRef<Value *> Element) {
    return B.CreateFMul(Element[0], Factor);
  });
}

/// 2 to the \p Sign times the exponent beyond which a sum of squares may have
/// overflowed or lost bits.
static Value *getSafeLimit(llvm::Type *Ty, int Sign) {
  return ConstantFP::get(Ty,
                         std::ldexp(1, Sign * (Ty->isDoubleTy() ? 600 : 100)));
}

/// A power of two, and its inverse, by which to scale a vector so that \p Sum,
/// that of its squares, is safe.
static std::pair<Value *, Value *> getSafeScale(IRBuilderBase &B, Value *Sum) {
  Value *Up = getSafeLimit(Sum->getType(), 1);
  Value *Down = getSafeLimit(Sum->getType(), -1);
  Value *One = getReal(Sum, 1);
  Value *Small = B.CreateFCmpOLT(Sum, Down), *Large = B.CreateFCmpOGT(Sum, Up);
  Value *Factor = B.CreateSelect(Small, Up, B.CreateSelect(Large, Down, One));
  return {Factor, B.CreateSelect(Small, Down, B.CreateSelect(Large, Up, One))};
}

/// Whether the sum of the squares of \p X can be taken as it is. Halves are
/// widened to make that so.
static bool prepareSquares(IRBuilderBase &B, Value *&X, bool Fast) {
  if (!X->getType()->getScalarType()->isHalfTy())
    return Fast;
  X = B.CreateFPExt(X, X->getType()->getWithNewType(B.getFloatTy()));
  return true;
}

Value *Gen::createLength(IRBuilderBase &B, Value *X, bool Fast) {
  llvm::Type *Ty = X->getType();
  if (!Ty->isVectorTy())
    return createAbs(B, X);
  if (prepareSquares(B, X, Fast))
    return B.CreateFPTrunc(createSqrt(B, createDot(B, X, X)),
                           Ty->getScalarType());
  auto [Factor, Inverse] = getSafeScale(B, createDot(B, X, X));
  X = scale(B, X, Factor);
  return B.CreateFMul(createSqrt(B, createDot(B, X, X)), Inverse);
}

/// The direction of \p X, were it scaled by \p Factor.
static Value *normalizeScaled(IRBuilderBase &B, Value *X, Value *Factor,
                              bool MayBeInfinite, StringRef Rsqrt) {
  Value *One = getReal(Factor, 1);
  Value *Scaled = scale(B, X, Factor);
  Value *Sum = createDot(B, Scaled, Scaled);
  // Scaling down comes last, or a small element would underflow.
  Value *Shrinks = B.CreateFCmpOLT(Factor, One);
  X = B.CreateSelect(Shrinks, X, Scaled);
  if (MayBeInfinite) {
    // Infinite elements count as 1, and the others then as 0.
    Value *Unit = B.CreateUIToFP(B.createIsFPClass(X, fcInf), X->getType());
    Value *Infinite = B.createIsFPClass(Sum, fcInf);
    X = B.CreateSelect(Infinite, B.CreateCopySign(Unit, X), X);
    Sum = B.CreateSelect(Infinite, createDot(B, Unit, Unit), Sum);
    Shrinks = B.CreateAnd(B.CreateNot(Infinite), Shrinks);
  }
  Sum = B.CreateSelect(B.createIsFPClass(Sum, fcZero), One, Sum);
  X = scale(B, X, createMathCall(B, Rsqrt, Sum));
  return scale(B, X, B.CreateSelect(Shrinks, Factor, One));
}

Value *Gen::createNormalize(IRBuilderBase &B, Value *X, bool Fast,
                            bool MayBeInfinite) {
  llvm::Type *Ty = X->getType();
  if (prepareSquares(B, X, Fast)) {
    Value *One = ConstantFP::get(X->getType()->getScalarType(), 1);
    return B.CreateFPTrunc(
        normalizeScaled(B, X, One, !Fast && MayBeInfinite, "rsqrt"), Ty);
  }

  // The math unit's error alone could use up the limit for float.
  Value *Sum = createDot(B, X, X);
  StringRef Rsqrt = Sum->getType()->isFloatTy() ? "rsqrt_closely" : "rsqrt";
  Value *Usual = scale(B, X, createMathCall(B, Rsqrt, Sum));
  Value *Small = B.CreateFCmpOLT(Sum, getSafeLimit(Sum->getType(), -1));
  Value *IsUnsafe =
      B.CreateOr(Small, B.CreateFCmpOGT(Sum, getSafeLimit(Sum->getType(), 1)));
  BasicBlock *Head = B.GetInsertBlock();
  Instruction *Next = &*B.GetInsertPoint();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(IsUnsafe, Next, false));
  Value *Rare =
      normalizeScaled(B, X, getSafeScale(B, Sum).first, MayBeInfinite, Rsqrt);
  BasicBlock *Side = B.GetInsertBlock();
  B.SetInsertPoint(Next);
  PHINode *Result = B.CreatePHI(Ty, 2);
  Result->addIncoming(Usual, Head);
  Result->addIncoming(Rare, Side);
  return Result;
}

Value *Gen::createHypot(IRBuilderBase &B, Value *X, Value *Y) {
  return mapElements(B, {X, Y}, [&](ArrayRef<Value *> Args) {
    Value *Length = createLength(B, createVector(B, Args), /*Fast=*/false);
    // An infinity wins over a NaN.
    Value *First = createAbs(B, Args[0]);
    Value *Larger = B.CreateMaxNum(First, createAbs(B, Args[1]));
    return B.CreateSelect(B.createIsFPClass(Larger, fcInf), Larger, Length);
  });
}

Value *Gen::createPlainLength(IRBuilderBase &B, Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::sqrt, createDot(B, X, X));
}

Value *Gen::createPlainNormalize(IRBuilderBase &B, Value *X) {
  return scale(B, X, createNativeRsqrt(B, createDot(B, X, X)));
}

Value *Gen::createFaceForward(IRBuilderBase &B, Value *X, Value *Incident,
                              Value *Normal) {
  Value *Facing = createDot(B, Incident, Normal);
  Value *IsToward = B.CreateFCmpOLT(Facing, getReal(Facing, 0));
  return B.CreateSelect(IsToward, X, B.CreateFNeg(X));
}

static Value *splat(IRBuilderBase &B, Value *Scalar, Value *Like) {
  auto *Vector = dyn_cast<VectorType>(Like->getType());
  return Vector ? B.CreateVectorSplat(Vector->getElementCount(), Scalar)
                : Scalar;
}

Value *Gen::createReflect(IRBuilderBase &B, Value *X, Value *Normal) {
  Value *Cosine = createDot(B, X, Normal);
  return createMad(B, splat(B, B.CreateFMul(Cosine, getReal(Cosine, -2)), X),
                   Normal, X);
}

Value *Gen::createRefract(IRBuilderBase &B, Value *X, Value *Normal,
                          Value *Ratio) {
  Value *Cosine = createDot(B, X, Normal);
  Ratio = B.CreateFPCast(Ratio, Cosine->getType());
  Value *K = createMad(B, Cosine, Cosine, getReal(Cosine, -1));
  K = createMad(B, B.CreateFMul(Ratio, Ratio), K, getReal(K, 1));
  Value *Bend = B.CreateFNeg(
      createMad(B, Ratio, Cosine, B.CreateUnaryIntrinsic(Intrinsic::sqrt, K)));
  Value *Along = B.CreateFMul(splat(B, Ratio, X), X);
  Value *Ray = createMad(B, splat(B, Bend, X), Normal, Along);
  return B.CreateSelect(B.CreateFCmpOLT(K, getReal(K, 0)), getReal(X, 0), Ray);
}
