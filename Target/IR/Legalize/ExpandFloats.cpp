// The floating-point operations that the hardware lacks. Precise ones call the
// library, whose code takes no fast-math flag from its caller. With afn, and
// for native_ functions, the math unit's approximation is used as it is.

#include "IR/Legalize/Expansion.h"
#include "IR/Ops/Library.h"
#include "IR/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

static Value *createUnit(IRBuilderBase &B, unsigned Opcode, Value *X) {
  return createIntrinsic(B, Opcode, X->getType(), X);
}

static Value *scale(IRBuilderBase &B, Value *X, double Factor) {
  return B.CreateFMul(X, ConstantFP::get(X->getType(), Factor));
}

static bool tolerates(const Instruction &I, float ULPs) {
  return I.hasApproxFunc() || cast<FPMathOperator>(I).getFPAccuracy() >= ULPs;
}

// gen-keep-tolerances. The optimiser loses !fpmath when it merges instructions,
// but keeps flags. On these two, afn alone selects the same code as the
// metadata.
PreservedAnalyses KeepTolerancesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  bool Divides = false, DividesExactly = false;
  for (Instruction &I : instructions(F)) {
    bool IsDivide = I.getOpcode() == Instruction::FDiv;
    if ((IsDivide && tolerates(I, 2.5)) ||
        (match(&I, m_Sqrt(m_Value())) && tolerates(I, 3)))
      I.setHasApproxFunc(true);
    if (IsDivide && !I.getType()->getScalarType()->isDoubleTy())
      (I.hasApproxFunc() ? Divides : DividesExactly) = true;
  }
  // A division that absorbs a negation takes its flags. Doubles ignore afn.
  if (Divides && !DividesExactly)
    for (Instruction &I : instructions(F))
      if (is_contained<unsigned>({Instruction::FNeg, Instruction::FAdd,
                                  Instruction::FSub, Instruction::FMul},
                                 I.getOpcode()))
        I.setHasApproxFunc(true);
  return PreservedAnalyses::all();
}

/// X / Divisor for floats, such that a quotient that is a float comes out
/// exactly. Null if the reciprocal is too near the ends of the range.
static Value *divideByConstant(IRBuilderBase &B, Value *X, double Divisor) {
  double Inverse = 1 / Divisor;
  if (!std::isnormal(Inverse) || std::abs(std::ilogb(Inverse)) > 96)
    return nullptr;
  // An error of 2^-25 cannot move a product halfway to the next float.
  float High = Inverse;
  if (std::abs(High * Divisor - 1) <= 0x1p-25)
    return scale(B, X, High);
  // Two parts of one sign keep zeros and infinities.
  if (High * Divisor > 1)
    High = std::nextafter(High, 0.0f);
  Value *Rest = scale(B, X, float(Inverse - High));
  return B.CreateFMA(X, ConstantFP::get(X->getType(), High), Rest);
}

/// Float division within 2.5 ULP that keeps exact quotients.
static Value *divideLoosely(IRBuilderBase &B, Instruction &I) {
  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  if (const APFloat *Divisor; match(Y, m_APFloat(Divisor)))
    if (Value *Result = divideByConstant(B, X, Divisor->convertToFloat()))
      return Result;
  // The library's code serves kernels of either mode.
  const Function &F = *I.getFunction();
  if (isLibraryFunction(F) ||
      F.getDenormalMode(APFloat::IEEEsingle()) != DenormalMode::getIEEE())
    return createMathCall(B, "divide_flushing", {X, Y});
  // The reciprocal of a root, a half or an integer is never out of range.
  bool InRange = match(Y, m_Sqrt(m_Value())) ||
                 (isa<FPExtInst, SIToFPInst, UIToFPInst>(Y) &&
                  cast<CastInst>(Y)->getSrcTy()->getScalarSizeInBits() <= 64);
  return createMathCall(B, InRange ? "divide_unscaled" : "divide_loosely",
                        {X, Y});
}

static Value *expandDivide(IRBuilderBase &B, Instruction &I) {
  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  llvm::Type *Ty = I.getType();
  if (const APFloat *Divisor; match(Y, m_APFloat(Divisor))) {
    APFloat Inverse(Divisor->getSemantics(), 1);
    bool Exact = Inverse.divide(*Divisor, RoundingMode::NearestTiesToEven) ==
                 APFloat::opOK;
    if (Inverse.isNormal() && (Exact || I.hasAllowReciprocal()))
      return B.CreateFMul(X, ConstantFP::get(Ty, Inverse));
  }
  if (Ty->isDoubleTy() || !(I.hasAllowReciprocal() || tolerates(I, 2.5)))
    return createMathCall(B, Ty->isHalfTy() ? "divide_halves" : "divide",
                          {X, Y});
  if (Ty->isFloatTy() && !I.hasAllowReciprocal() && !match(X, m_FPOne()))
    return divideLoosely(B, I);

  X = B.CreateFPExt(X, B.getFloatTy());
  Y = B.CreateFPExt(Y, B.getFloatTy());
  Value *Root;
  Value *Inverse = match(Y, m_OneUse(m_Sqrt(m_Value(Root)))) &&
                           I.hasApproxFunc() && I.hasAllowReciprocal()
                       ? createUnit(B, G_GEN_RSQRT, Root)
                       : createUnit(B, G_GEN_RCP, Y);
  return B.CreateFPTrunc(
      match(X, m_FPOne()) ? Inverse : B.CreateFMul(X, Inverse), Ty);
}

static Value *expandSqrt(IRBuilderBase &B, IntrinsicInst &I) {
  Value *X = I.getArgOperand(0);
  if (I.getType()->isDoubleTy() ||
      (I.getType()->isFloatTy() && !tolerates(I, 3)))
    return createMathCall(B, "sqrt", X);
  return B.CreateFPTrunc(
      createUnit(B, G_GEN_SQRT, B.CreateFPExt(X, B.getFloatTy())), I.getType());
}

/// \p Args are floats.
static Value *approximate(IRBuilderBase &B, Intrinsic::ID ID,
                          ArrayRef<Value *> Args) {
  Value *X = Args[0];
  switch (ID) {
  case Intrinsic::sin:
    return createUnit(B, G_GEN_SIN, X);
  case Intrinsic::cos:
    return createUnit(B, G_GEN_COS, X);
  case Intrinsic::tan: {
    Value *Sine = createUnit(B, G_GEN_SIN, X);
    return B.CreateFMul(Sine,
                        createUnit(B, G_GEN_RCP, createUnit(B, G_GEN_COS, X)));
  }
  case Intrinsic::exp:
    return createUnit(B, G_GEN_EXP2, scale(B, X, numbers::log2e));
  case Intrinsic::exp2:
    return createUnit(B, G_GEN_EXP2, X);
  case Intrinsic::exp10:
    return createUnit(B, G_GEN_EXP2, scale(B, X, numbers::ln10 / numbers::ln2));
  case Intrinsic::log:
    return scale(B, createUnit(B, G_GEN_LOG2, X), numbers::ln2);
  case Intrinsic::log2:
    return createUnit(B, G_GEN_LOG2, X);
  case Intrinsic::log10:
    return scale(B, createUnit(B, G_GEN_LOG2, X), numbers::ln2 / numbers::ln10);
  case Intrinsic::pow:
    return createMathCall(B, "pow_loosely", Args);
  default:
    return nullptr;
  }
}

/// The library names its functions as LLVM does its intrinsics.
static Value *callLibrary(IRBuilderBase &B, Intrinsic::ID ID,
                          ArrayRef<Value *> Args) {
  llvm::Type *Ty = Args[0]->getType();
  if (B.getFastMathFlags().approxFunc() && !Ty->isDoubleTy()) {
    SmallVector<Value *, 2> Floats;
    for (Value *Arg : Args)
      Floats.push_back(B.CreateFPExt(Arg, B.getFloatTy()));
    if (Value *Result = approximate(B, ID, Floats))
      return B.CreateFPTrunc(Result, Ty);
  }
  return createMathCall(B, Intrinsic::getBaseName(ID).split('.').second, Args);
}

/// The sine and the cosine of one double share their reduction. Both ways give
/// the same bits.
static Value *expandSineOrCosine(IRBuilderBase &B, IntrinsicInst &I) {
  Value *X = I.getArgOperand(0);
  bool IsCosine = I.getIntrinsicID() == Intrinsic::cos;
  auto IsPartner = [&](Instruction &Other) {
    auto *Call = dyn_cast<CallInst>(&Other);
    return Call && (Call->getIntrinsicID() ==
                        (IsCosine ? Intrinsic::sin : Intrinsic::cos) ||
                    Call->getCalledOperand()->getName() == "__gen_sincos_f64");
  };
  if (I.getType()->isDoubleTy() && findNearbyUser(X, I.getParent(), IsPartner))
    return createSharedMathCall(B, "sincos", X, IsCosine);
  return callLibrary(B, I.getIntrinsicID(), X);
}

static Value *expandSinCos(IRBuilderBase &B, Value *X) {
  llvm::Type *Ty = X->getType();
  if (!Ty->isDoubleTy() && B.getFastMathFlags().approxFunc()) {
    Value *Sine = callLibrary(B, Intrinsic::sin, X);
    return createPair(B, Sine, callLibrary(B, Intrinsic::cos, X));
  }
  llvm::Type *Element = Ty->isHalfTy() ? B.getFloatTy() : Ty;
  Value *Both =
      createMathCall(B, "sincos", X, FixedVectorType::get(Element, 2));
  Value *Sine = B.CreateFPTrunc(getElement(B, Both, 0), Ty);
  return createPair(B, Sine, B.CreateFPTrunc(getElement(B, Both, 1), Ty));
}

static Value *expandModf(IRBuilderBase &B, Value *X) {
  Value *Whole = B.CreateUnaryIntrinsic(Intrinsic::trunc, X);
  Value *Same = B.CreateFCmpOEQ(X, Whole);
  Value *Rest = B.CreateSelect(Same, Constant::getNullValue(X->getType()),
                               B.CreateFSub(X, Whole));
  return createPair(B, B.CreateCopySign(Rest, X), Whole);
}

/// minimum and maximum, which give a NaN if an operand is one.
static Value *expandStrictMinMax(IRBuilderBase &B, Value *X, Value *Y,
                                 bool Max) {
  Value *Result = Max ? B.CreateMaxNum(X, Y) : B.CreateMinNum(X, Y);
  // Equal operands differ at most in the sign of a zero.
  Value *XBits = createBits(B, X);
  Value *Merged = B.CreateBinOp(Max ? Instruction::And : Instruction::Or, XBits,
                                createBits(B, Y));
  Merged = B.CreateBitCast(Merged, X->getType());
  Result = B.CreateSelect(B.CreateFCmpOEQ(X, Y), Merged, Result);
  return B.CreateSelect(B.CreateFCmpUNO(X, Y),
                        ConstantFP::getQNaN(X->getType()), Result);
}

/// The classes of one sign are adjacent ranges of the bit pattern.
static Value *expandClassTest(IRBuilderBase &B, Value *X, FPClassTest Test) {
  llvm::Type *Ty = X->getType();
  if (Test == fcNan)
    return B.CreateFCmpUNO(X, X);
  if (Test == fcInf || Test == fcFinite)
    return B.CreateFCmp(Test == fcInf ? CmpInst::FCMP_OEQ : CmpInst::FCMP_OLT,
                        B.CreateUnaryIntrinsic(Intrinsic::fabs, X),
                        ConstantFP::getInfinity(Ty));

  const fltSemantics &Format = Ty->getFltSemantics();
  unsigned Width = Ty->getScalarSizeInBits();
  APInt Sign = APInt::getSignMask(Width);
  APInt Infinity = APFloat::getInf(Format).bitcastToAPInt();
  const std::pair<FPClassTest, APInt> Starts[] = {
      {fcZero, APInt(Width, 0)},
      {fcSubnormal, APInt(Width, 1)},
      {fcNormal, APFloat::getSmallestNormalized(Format).bitcastToAPInt()},
      {fcInf, Infinity},
      {fcSNan, Infinity + 1},
      {fcQNan, APFloat::getQNaN(Format).bitcastToAPInt()},
      {fcNone, Sign}};
  Value *Result = B.getFalse();
  auto AddRanges = [&](Value *Bits, FPClassTest Wanted, const APInt &Base) {
    for (unsigned First = 0, End; First < 6; First = End + 1) {
      for (End = First; Starts[End].first & Wanted;)
        ++End;
      const APInt &Start = Starts[First].second;
      if (End != First)
        Result = B.CreateOr(
            B.CreateICmpULT(B.CreateSub(Bits, B.getInt(Base + Start)),
                            B.getInt(Starts[End].second - Start)),
            Result);
    }
  };
  Value *Bits = createBits(B, X);
  if (Test == fneg(Test)) {
    AddRanges(B.CreateAnd(Bits, ~Sign), Test, APInt(Width, 0));
  } else {
    AddRanges(Bits, Test & ~fcNegative, APInt(Width, 0));
    AddRanges(Bits, Test & ~fcPositive, Sign);
  }
  return Result;
}

static Value *expandSaturatingConversion(IRBuilderBase &B, Value *X,
                                         llvm::Type *Ty, bool Signed) {
  unsigned Bits = Ty->getIntegerBitWidth();
  if (Bits == 8 || Bits == 16 || Bits == 32)
    return nullptr;
  if (X->getType()->isHalfTy())
    X = B.CreateFPExt(X, B.getFloatTy());
  APInt Min = Signed ? APInt::getSignedMinValue(Bits) : APInt::getZero(Bits);
  double Limit = std::ldexp(1, Bits - Signed);
  auto Test = [&](CmpInst::Predicate Predicate, double Bound) {
    return B.CreateFCmp(Predicate, X, ConstantFP::get(X->getType(), Bound));
  };
  Value *Result = Signed ? B.CreateFPToSI(X, Ty) : B.CreateFPToUI(X, Ty);
  Result =
      B.CreateSelect(Test(CmpInst::FCMP_OGE, Limit), B.getInt(~Min), Result);
  Result = B.CreateSelect(Test(CmpInst::FCMP_ULE, Signed ? -Limit : 0),
                          B.getInt(Min), Result);
  return Signed ? B.CreateSelect(Test(CmpInst::FCMP_UNO, 0),
                                 Constant::getNullValue(Ty), Result)
                : Result;
}

static Value *expandIntrinsic(IRBuilderBase &B, IntrinsicInst &I) {
  SmallVector<Value *, 3> Args(I.args());
  llvm::Type *Ty = I.getType();
  switch (Intrinsic::ID ID = I.getIntrinsicID()) {
  case Intrinsic::sqrt:
    return expandSqrt(B, I);
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
  case Intrinsic::rint:
    return Ty->isDoubleTy() ? callLibrary(B, ID, Args) : nullptr;
  case Intrinsic::roundeven:
  case Intrinsic::nearbyint:
    return B.CreateUnaryIntrinsic(Intrinsic::rint, Args[0]);
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::atan2:
  case Intrinsic::cosh:
  case Intrinsic::exp:
  case Intrinsic::exp10:
  case Intrinsic::exp2:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::log2:
  case Intrinsic::pow:
  case Intrinsic::round:
  case Intrinsic::sinh:
  case Intrinsic::tan:
  case Intrinsic::tanh:
    return callLibrary(B, ID, Args);
  case Intrinsic::powi:
  case Intrinsic::ldexp:
    Args[1] = createSaturatingCast(B, Args[1], true, B.getInt32Ty(), true);
    return createMathCall(B, ID == Intrinsic::powi ? "pown" : "ldexp", Args);
  case Intrinsic::frexp: {
    Value *Fraction = createMathCall(B, "mantissa", Args);
    Value *Exponent = createMathCall(B, "exponent", Args, B.getInt32Ty());
    return createPair(B, Fraction,
                      B.CreateSExtOrTrunc(Exponent, Ty->getContainedType(1)));
  }
  case Intrinsic::sin:
  case Intrinsic::cos:
    return expandSineOrCosine(B, I);
  case Intrinsic::sincos:
    return expandSinCos(B, Args[0]);
  case Intrinsic::sincospi: {
    Value *Sine = createMathCall(B, "sinpi", Args);
    return createPair(B, Sine, createMathCall(B, "cospi", Args));
  }
  case Intrinsic::modf:
    return expandModf(B, Args[0]);
  case Intrinsic::lround:
  case Intrinsic::llround:
    return B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::round, Args[0]),
                          Ty);
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::rint, Args[0]), Ty);
  case Intrinsic::minimumnum:
    return B.CreateMinNum(Args[0], Args[1]);
  case Intrinsic::maximumnum:
    return B.CreateMaxNum(Args[0], Args[1]);
  case Intrinsic::minimum:
  case Intrinsic::maximum:
    return expandStrictMinMax(B, Args[0], Args[1], ID == Intrinsic::maximum);
  case Intrinsic::is_fpclass:
    return expandClassTest(
        B, Args[0], FPClassTest(cast<ConstantInt>(Args[1])->getZExtValue()));
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return expandSaturatingConversion(B, Args[0], Ty,
                                      ID == Intrinsic::fptosi_sat);
  case Intrinsic::fptrunc_round: {
    std::optional<RoundingMode> Mode = convertStrToRoundingMode(
        cast<MDString>(cast<MetadataAsValue>(Args[1])->getMetadata())
            ->getString());
    if (Mode == RoundingMode::NearestTiesToAway)
      return nullptr;
    return createRoundedCast(B, Args[0], true, Ty, *Mode);
  }
  default:
    return nullptr;
  }
}

/// Rounds the top 64 bits, with a sticky bit for the rest, and scales them.
static Value *expandWideToFloat(IRBuilderBase &B, Value *X, llvm::Type *Ty,
                                bool Signed) {
  unsigned Excess = X->getType()->getIntegerBitWidth() - 64;
  Value *Size =
      Signed ? B.CreateBinaryIntrinsic(Intrinsic::abs, X, B.getFalse()) : X;
  Value *Zeros = B.CreateBinaryIntrinsic(Intrinsic::ctlz, Size, B.getFalse());
  Value *Count =
      B.CreateBinaryIntrinsic(Intrinsic::usub_sat, B.getInt32(Excess),
                              B.CreateTrunc(Zeros, B.getInt32Ty()));
  Value *WideCount = B.CreateZExt(Count, X->getType());
  Value *Top = B.CreateLShr(Size, WideCount);
  Value *Sticky = B.CreateICmpNE(B.CreateShl(Top, WideCount), Size);
  Top = B.CreateTrunc(Top, B.getInt64Ty());
  Top = B.CreateOr(Top, B.CreateZExt(Sticky, B.getInt64Ty()));
  Value *Result = B.CreateLdexp(B.CreateUIToFP(Top, Ty), Count);
  if (!Signed)
    return Result;
  Value *Negated = B.CreateFNeg(Result);
  return B.CreateSelect(B.CreateIsNeg(X), Negated, Result);
}

static Value *expandFloatToWide(IRBuilderBase &B, Value *X, llvm::Type *Ty) {
  X = B.CreateFPExt(X, B.getDoubleTy());
  Value *Bits = createBits(B, X);
  // What remains after this shift fits in an i64.
  Value *Count = B.CreateBinaryIntrinsic(
      Intrinsic::usub_sat,
      B.CreateTrunc(B.CreateAnd(B.CreateLShr(Bits, 52), 0x7FF), B.getInt32Ty()),
      B.getInt32(1023 + 52));
  Value *Top =
      B.CreateFPToSI(B.CreateLdexp(X, B.CreateNeg(Count)), B.getInt64Ty());
  Top = B.CreateSExt(Top, Ty);
  return B.CreateShl(Top, B.CreateZExt(Count, Ty));
}

static Value *expandCast(IRBuilderBase &B, CastInst &I) {
  Value *X = I.getOperand(0);
  llvm::Type *From = I.getSrcTy(), *To = I.getDestTy();
  if (isa<FPTruncInst>(I) && From->isDoubleTy() && To->isHalfTy())
    return B.CreateFPTrunc(
        createMathCall(B, "narrow_to_odd", X, B.getFloatTy()), To);
  if (isa<SIToFPInst, UIToFPInst>(I)) {
    bool Signed = isa<SIToFPInst>(I);
    unsigned Bits = From->getIntegerBitWidth();
    if (Bits > 64)
      return expandWideToFloat(B, X, To, Signed);
    if (isOddInteger(From))
      return B.CreateCast(
          I.getOpcode(),
          B.CreateIntCast(X, B.getIntNTy(Bits < 32 ? 32 : 64), Signed), To);
    // What a float cannot hold exactly is beyond the largest half.
    if (Bits == 64 && To->isHalfTy())
      return B.CreateFPTrunc(B.CreateCast(I.getOpcode(), X, B.getFloatTy()),
                             To);
  } else if (isa<FPToSIInst, FPToUIInst>(I) &&
             (isOddInteger(To) || To->isIntegerTy(1))) {
    unsigned Bits = To->getIntegerBitWidth();
    if (Bits > 64)
      return expandFloatToWide(B, X, To);
    return B.CreateTrunc(B.CreateFPToSI(X, B.getIntNTy(Bits < 32 ? 32 : 64)),
                         To);
  }
  return nullptr;
}

Value *Gen::expandFloatOperation(IRBuilderBase &B, Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return expandIntrinsic(B, *Call);
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return expandCast(B, *Cast);
  if (I.getOpcode() == Instruction::FDiv)
    return expandDivide(B, I);
  if (I.getOpcode() == Instruction::FRem)
    return createMathCall(B, "fmod", {I.getOperand(0), I.getOperand(1)});
  return nullptr;
}
