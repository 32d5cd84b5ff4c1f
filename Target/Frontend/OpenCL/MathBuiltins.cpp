// The maths, common and geometric functions.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Library.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include <cmath>

using namespace llvm;
using namespace llvm::Gen;

static Value *lowerToLibrary(BuiltinCall &C) {
  StringRef Name = C.Sig.Name;
  Name.consume_front("half_");
  Name.consume_front("native_");
  return mapElements(C, C.Args, [&](ArrayRef<Value *> Args) {
    return createMathCall(C, Name, Args);
  });
}

/// The native_ and half_ functions, which the math unit computes directly.
static BuiltinCall &approximate(BuiltinCall &C) {
  FastMathFlags Flags = C.getFastMathFlags();
  Flags.setApproxFunc();
  Flags.setAllowReciprocal();
  C.setFastMathFlags(Flags);
  return C;
}

/// For the functions that OpenCL's options do not relax, and that take several
/// steps. A step may overflow, or need its rounding, when the result does not.
static BuiltinCall &strict(BuiltinCall &C) {
  C.clearFastMathFlags();
  return C;
}

/// For the functions whose approximation is within OpenCL's relaxed limits for
/// float, but not within those for half, which no option relaxes.
static BuiltinCall &strictForHalf(BuiltinCall &C) {
  return C[0]->getType()->getScalarType()->isHalfTy() ? strict(C) : C;
}

/// The precision that OpenCL asks of float division and square roots.
static Value *withTolerance(Value *V, float ULPs) {
  if (auto *I = dyn_cast<Instruction>(V);
      I && I->getType()->getScalarType()->isFloatTy())
    I->setMetadata(LLVMContext::MD_fpmath,
                   MDBuilder(I->getContext()).createFPMath(ULPs));
  return V;
}

static Value *createSqrt(BuiltinCall &C, Value *X) {
  return withTolerance(C.CreateUnaryIntrinsic(Intrinsic::sqrt, X), 3);
}

static Value *lowerSqrt(BuiltinCall &C) {
  Value *Root = C.apply(Intrinsic::sqrt);
  if (auto *I = dyn_cast<Instruction>(Root))
    I->copyMetadata(C.Call, LLVMContext::MD_fpmath);
  return Root;
}

static Value *lowerNativePowr(BuiltinCall &C) {
  Value *Log = approximate(C).CreateUnaryIntrinsic(Intrinsic::log2, C[0]);
  return C.CreateUnaryIntrinsic(Intrinsic::exp2, C.CreateFMul(C[1], Log));
}

static Value *createAbs(BuiltinCall &C, Value *X) {
  return C.CreateUnaryIntrinsic(Intrinsic::fabs, X);
}

static Value *createMad(BuiltinCall &C, Value *X, Value *Y, Value *Z) {
  return C.CreateIntrinsic(Intrinsic::fmuladd, X->getType(), {X, Y, Z});
}

static Value *createClamp(BuiltinCall &C, Value *X, Value *Low, Value *High) {
  return C.CreateMinNum(C.CreateMaxNum(X, Low), High);
}

static void storeResult(BuiltinCall &C, Value *V) {
  C.CreateAlignedStore(V, C.Args.back(),
                       Align(V->getType()->getScalarSizeInBits() / 8));
}

/// For the intrinsics that give a result and a value to store. They are called
/// for each element, as InstCombine breaks their vector forms after a shuffle.
static Value *lowerToPair(BuiltinCall &C, Intrinsic::ID ID) {
  SmallVector<llvm::Type *, 2> Types = {C[0]->getType()->getScalarType()};
  if (ID == Intrinsic::frexp)
    Types.push_back(C.getInt32Ty());
  SmallVector<Value *, 16> Stored;
  Value *Result = mapElements(C, C[0], [&](ArrayRef<Value *> X) {
    CallInst *Pair = C.CreateIntrinsic(ID, Types, X);
    Stored.push_back(C.CreateExtractValue(Pair, 1));
    return C.CreateExtractValue(Pair, 0);
  });
  storeResult(C, Result->getType()->isVectorTy() ? createVector(C, Stored)
                                                 : Stored[0]);
  return Result;
}

/// The library function \p Name, storing the integer that \p Second gives.
static Value *lowerWithInteger(BuiltinCall &C, StringRef Name,
                               StringRef Second) {
  ArrayRef<Value *> Inputs = ArrayRef(C.Args).drop_back();
  storeResult(C, mapElements(C, Inputs, [&](ArrayRef<Value *> Args) {
                return createMathCall(C, Second, Args, C.getInt32Ty());
              }));
  return mapElements(C, Inputs, [&](ArrayRef<Value *> Args) {
    return createMathCall(C, Name, Args);
  });
}

static Value *lowerILogB(BuiltinCall &C) {
  return mapElements(C, C.Args, [&](ArrayRef<Value *> Args) {
    return createMathCall(C, "ilogb", Args, C.getInt32Ty());
  });
}

static Value *lowerFract(BuiltinCall &C) {
  llvm::Type *Ty = C[0]->getType();
  Value *Floor = C.CreateUnaryIntrinsic(Intrinsic::floor, C[0]);
  storeResult(C, Floor);
  APFloat BelowOne(Ty->getScalarType()->getFltSemantics(), 1);
  BelowOne.next(/*nextDown=*/true);
  Value *Limit = ConstantFP::get(Ty, BelowOne);
  Value *Rest = C.CreateFSub(C[0], Floor);
  Rest = C.CreateSelect(C.CreateFCmpOGT(Rest, Limit), Limit, Rest);
  Value *Zero = C.CreateCopySign(C.getReal(0), C[0]);
  return C.CreateSelect(C.createIsFPClass(C[0], fcInf | fcZero), Zero, Rest);
}

static Value *lowerNextAfter(BuiltinCall &C) {
  Value *X = C[0], *Y = C[1];
  // From zero, start on the side of Y.
  Value *Signed = C.CreateCopySign(X, Y);
  Value *Start = C.CreateSelect(C.CreateFCmpOEQ(X, C.getReal(0)), Signed, X);
  Value *Next = createStep(C, Start, C.CreateFCmpOLT(X, Y));
  Next = C.CreateSelect(C.CreateFCmpOEQ(X, Y), Y, Next);
  Value *Unordered = C.CreateFCmpUNO(X, Y);
  return C.CreateSelect(Unordered, C.CreateFAdd(X, Y), Next);
}

static Value *lowerNaN(BuiltinCall &C) {
  llvm::Type *Ty = C.getResultType();
  if (!Ty->isFPOrFPVectorTy() || getIntegerType(Ty) != C[0]->getType())
    return nullptr;
  return C.CreateBitCast(
      C.CreateOr(C[0], createBits(C, ConstantFP::getQNaN(Ty))), Ty);
}

static Value *lowerByMagnitude(BuiltinCall &C, bool Max) {
  Value *X = createAbs(C, C[0]), *Y = createAbs(C, C[1]);
  Value *Result = C.apply(Max ? Intrinsic::maxnum : Intrinsic::minnum);
  Result = C.CreateSelect(C.CreateFCmpOGT(X, Y), C[!Max], Result);
  return C.CreateSelect(C.CreateFCmpOLT(X, Y), C[Max], Result);
}

static Value *lowerFDim(BuiltinCall &C) {
  Value *Below = C.CreateFCmpOLE(C[0], C[1]);
  return C.CreateSelect(Below, C.getReal(0), C.CreateFSub(C[0], C[1]));
}

static Value *lowerSign(BuiltinCall &C) {
  Value *Zero = C.getReal(0);
  Value *Rest = C.CreateSelect(C.CreateFCmpUNO(C[0], Zero), Zero, C[0]);
  Value *Unit = C.CreateCopySign(C.getReal(1), C[0]);
  return C.CreateSelect(C.CreateFCmpONE(C[0], Zero), Unit, Rest);
}

static Value *lowerSmoothStep(BuiltinCall &C) {
  Value *Offset = C.CreateFSub(C[2], C[0]);
  Value *T = withTolerance(C.CreateFDiv(Offset, C.CreateFSub(C[1], C[0])), 2.5);
  T = createClamp(C, T, C.getReal(0), C.getReal(1));
  Value *Square = C.CreateFMul(T, T);
  return C.CreateFMul(Square, createMad(C, T, C.getReal(-2), C.getReal(3)));
}

static Value *createDot(BuiltinCall &C, Value *X, Value *Y) {
  Value *Sum = nullptr;
  for (unsigned I = 0, E = getLength(X->getType()); I != E; ++I) {
    Value *A = getElement(C, X, I), *B = getElement(C, Y, I);
    Sum = Sum ? createMad(C, A, B, Sum) : C.CreateFMul(A, B);
  }
  return Sum;
}

static Value *lowerCross(BuiltinCall &C) {
  if (getLength(C[0]->getType()) < 3)
    return nullptr;
  Value *Result = C.getReal(0);
  for (unsigned I = 0; I != 3; ++I) {
    auto Get = [&](unsigned Arg, unsigned Step) {
      return getElement(C, C[Arg], (I + Step) % 3);
    };
    Value *X1 = Get(0, 1), *X2 = Get(0, 2), *Y1 = Get(1, 1), *Y2 = Get(1, 2);
    Value *Element = createMad(C, X1, Y2, C.CreateFNeg(C.CreateFMul(X2, Y1)));
    Result = C.CreateInsertElement(Result, Element, I);
  }
  return Result;
}

static Value *scale(BuiltinCall &C, Value *X, Value *Factor) {
  if (PatternMatch::match(Factor, PatternMatch::m_FPOne()))
    return X;
  return mapElements(C, X, [&](ArrayRef<Value *> Element) {
    return C.CreateFMul(Element[0], Factor);
  });
}

/// A power of two, and its inverse, by which to scale \p X so that the sum of
/// its squares neither overflows nor loses bits.
static std::pair<Value *, Value *> getSafeScale(BuiltinCall &C, Value *X) {
  llvm::Type *Ty = X->getType()->getScalarType();
  int Exponent = Ty->isDoubleTy() ? 600 : 100;
  Value *Up = ConstantFP::get(Ty, std::ldexp(1, Exponent));
  Value *Down = ConstantFP::get(Ty, std::ldexp(1, -Exponent));
  Value *One = ConstantFP::get(Ty, 1);
  Value *Sum = createDot(C, X, X);
  Value *Small = C.CreateFCmpOLT(Sum, Down), *Large = C.CreateFCmpOGT(Sum, Up);
  Value *Factor = C.CreateSelect(Small, Up, C.CreateSelect(Large, Down, One));
  return {Factor, C.CreateSelect(Small, Down, C.CreateSelect(Large, Up, One))};
}

/// Whether the sum of the squares of \p X can be taken as it is. Halves are
/// widened to make that so.
static bool prepareSquares(BuiltinCall &C, Value *&X, bool Fast) {
  if (!X->getType()->getScalarType()->isHalfTy())
    return Fast;
  X = C.CreateFPExt(X, X->getType()->getWithNewType(C.getFloatTy()));
  return true;
}

static Value *createLength(BuiltinCall &C, Value *X, bool Fast) {
  llvm::Type *Ty = X->getType();
  if (!Ty->isVectorTy())
    return createAbs(C, X);
  if (prepareSquares(C, X, Fast))
    return C.CreateFPTrunc(createSqrt(C, createDot(C, X, X)),
                           Ty->getScalarType());
  auto [Factor, Inverse] = getSafeScale(C, X);
  X = scale(C, X, Factor);
  return C.CreateFMul(createSqrt(C, createDot(C, X, X)), Inverse);
}

static Value *lowerDistance(BuiltinCall &C, bool Fast) {
  return createLength(C, C.CreateFSub(C[0], C[1]), Fast);
}

static Value *lowerHypot(BuiltinCall &C) {
  return mapElements(C, C.Args, [&](ArrayRef<Value *> Args) {
    Value *Length = createLength(C, createVector(C, Args), /*Fast=*/false);
    // An infinity wins over a NaN.
    Value *X = createAbs(C, Args[0]);
    Value *Larger = C.CreateMaxNum(X, createAbs(C, Args[1]));
    return C.CreateSelect(C.createIsFPClass(Larger, fcInf), Larger, Length);
  });
}

static Value *lowerNormalize(BuiltinCall &C, bool Fast) {
  Value *X = C[0];
  bool AsItIs = prepareSquares(C, X, Fast);
  Value *One = ConstantFP::get(X->getType()->getScalarType(), 1);
  Value *Factor = AsItIs ? One : getSafeScale(C, X).first;
  Value *Scaled = scale(C, X, Factor);
  Value *Sum = createDot(C, Scaled, Scaled);
  // Scaling down comes last, or a small element would underflow.
  Value *Shrinks = C.CreateFCmpOLT(Factor, One);
  X = C.CreateSelect(Shrinks, X, Scaled);
  if (!Fast && !C.Call.hasNoInfs()) {
    // Infinite elements count as 1, and the others then as 0.
    Value *Unit = C.CreateUIToFP(C.createIsFPClass(X, fcInf), X->getType());
    Value *Infinite = C.createIsFPClass(Sum, fcInf);
    X = C.CreateSelect(Infinite, C.CreateCopySign(Unit, X), X);
    Sum = C.CreateSelect(Infinite, createDot(C, Unit, Unit), Sum);
    Shrinks = C.CreateAnd(C.CreateNot(Infinite), Shrinks);
  }
  Sum = C.CreateSelect(C.createIsFPClass(Sum, fcZero), One, Sum);
  // The math unit's error alone could use up the limit for float.
  bool Refines = !AsItIs && Sum->getType()->isFloatTy();
  X = scale(C, X, createMathCall(C, Refines ? "rsqrt_closely" : "rsqrt", Sum));
  return C.CreateFPTrunc(scale(C, X, C.CreateSelect(Shrinks, Factor, One)),
                         C[0]->getType());
}

#define GEN_INTRINSIC(NAME, ARGUMENTS, ID)                                     \
  GEN_BUILTIN(NAME, ARGUMENTS, C.apply(Intrinsic::ID))
#define GEN_STRICT(NAME, ARGUMENTS, ID)                                        \
  GEN_BUILTIN(NAME, ARGUMENTS, strict(C).apply(Intrinsic::ID))
#define GEN_RELAXED_FLOAT(ID, ARGUMENTS)                                       \
  GEN_BUILTIN(#ID, ARGUMENTS, strictForHalf(C).apply(Intrinsic::ID))
#define GEN_PRECISE(ID) GEN_INTRINSIC(#ID, "f", ID)
#define GEN_APPROXIMATE(NAME, ID)                                              \
  GEN_BUILTIN(NAME, "f", approximate(C).apply(Intrinsic::ID))
#define GEN_NATIVE(ID) GEN_APPROXIMATE("native_" #ID, ID)
#define GEN_HALF(ID) GEN_APPROXIMATE("half_" #ID, ID)
#define GEN_LIBRARY(NAME, ARGUMENTS)                                           \
  Builtin { NAME, ARGUMENTS, lowerToLibrary }

ArrayRef<Builtin> Gen::getMathBuiltins() {
  static constexpr Builtin Table[] = {
      // clang-format off
      GEN_PRECISE(acos), GEN_PRECISE(asin), GEN_PRECISE(atan),
      GEN_RELAXED_FLOAT(cos, "f"), GEN_RELAXED_FLOAT(sin, "f"),
      GEN_RELAXED_FLOAT(tan, "f"), GEN_RELAXED_FLOAT(pow, "ff"),
      GEN_PRECISE(cosh), GEN_PRECISE(sinh), GEN_PRECISE(tanh),
      GEN_PRECISE(exp), GEN_PRECISE(exp2), GEN_PRECISE(exp10),
      GEN_PRECISE(log), GEN_PRECISE(log2), GEN_PRECISE(log10),
      GEN_PRECISE(ceil), GEN_PRECISE(floor), GEN_PRECISE(trunc),
      GEN_PRECISE(rint), GEN_PRECISE(round), GEN_PRECISE(fabs),

      GEN_NATIVE(cos), GEN_NATIVE(sin), GEN_NATIVE(tan), GEN_NATIVE(sqrt),
      GEN_NATIVE(exp), GEN_NATIVE(exp2), GEN_NATIVE(exp10),
      GEN_NATIVE(log), GEN_NATIVE(log2), GEN_NATIVE(log10),
      GEN_HALF(exp), GEN_HALF(exp2), GEN_HALF(exp10), GEN_HALF(sqrt),

      GEN_LIBRARY("acosh", "f"), GEN_LIBRARY("acospi", "f"),
      GEN_LIBRARY("asinh", "f"), GEN_LIBRARY("asinpi", "f"),
      GEN_LIBRARY("atanh", "f"), GEN_LIBRARY("atanpi", "f"),
      GEN_LIBRARY("cospi", "f"), GEN_LIBRARY("sinpi", "f"),
      GEN_LIBRARY("tanpi", "f"), GEN_LIBRARY("cbrt", "f"),
      GEN_LIBRARY("erf", "f"), GEN_LIBRARY("erfc", "f"),
      GEN_LIBRARY("expm1", "f"), GEN_LIBRARY("log1p", "f"),
      GEN_LIBRARY("lgamma", "f"), GEN_LIBRARY("tgamma", "f"),
      GEN_LIBRARY("logb", "f"), GEN_LIBRARY("rsqrt", "f"),
      GEN_LIBRARY("atan2pi", "ff"), GEN_LIBRARY("remainder", "ff"),
      GEN_LIBRARY("pown", "fk"), GEN_LIBRARY("rootn", "fk"),
      GEN_LIBRARY("powr", "ff"),
      // clang-format on

      // The math unit's absolute error is too large for these half_ functions.
      GEN_STRICT("half_cos", "f", cos),
      GEN_STRICT("half_sin", "f", sin),
      GEN_STRICT("half_tan", "f", tan),
      GEN_STRICT("half_log", "f", log),
      GEN_STRICT("half_log2", "f", log2),
      GEN_STRICT("half_log10", "f", log10),
      GEN_LIBRARY("half_powr", "ff"),
      {"native_powr", "ff", lowerNativePowr},
      GEN_LIBRARY("half_rsqrt", "f"),
      GEN_LIBRARY("native_rsqrt", "f"),
      GEN_BUILTIN("half_recip", "f",
                  approximate(C).CreateFDiv(C.getReal(1), C[0])),
      GEN_BUILTIN("native_recip", "f",
                  approximate(C).CreateFDiv(C.getReal(1), C[0])),
      GEN_BUILTIN("half_divide", "ff",
                  withTolerance(strict(C).CreateFDiv(C[0], C[1]), 2.5)),
      GEN_BUILTIN("native_divide", "ff", approximate(C).CreateFDiv(C[0], C[1])),

      GEN_INTRINSIC("atan2", "ff", atan2),
      GEN_INTRINSIC("copysign", "ff", copysign),
      GEN_INTRINSIC("fma", "fff", fma),
      GEN_INTRINSIC("mad", "fff", fmuladd),
      GEN_INTRINSIC("fmax", "ff", maxnum),
      GEN_INTRINSIC("fmin", "ff", minnum),
      GEN_BUILTIN("fmod", "ff", C.CreateFRem(C[0], C[1])),
      GEN_BUILTIN("ldexp", "fk", C.CreateLdexp(C[0], C[1])),
      GEN_BUILTIN("frexp", "fp", lowerToPair(C, Intrinsic::frexp)),
      GEN_BUILTIN("modf", "fp", lowerToPair(strict(C), Intrinsic::modf)),
      GEN_BUILTIN("sincos", "fp",
                  lowerToPair(strictForHalf(C), Intrinsic::sincos)),
      GEN_BUILTIN("lgamma_r", "fp",
                  lowerWithInteger(C, "lgamma", "gamma_sign")),
      GEN_BUILTIN("remquo", "ffp",
                  lowerWithInteger(C, "remainder", "quotient")),
      GEN_BUILTIN("maxmag", "ff", lowerByMagnitude(C, true)),
      GEN_BUILTIN("minmag", "ff", lowerByMagnitude(C, false)),
      GEN_BUILTIN("fdim", "ff", lowerFDim(strict(C))),
      GEN_BUILTIN("fract", "fp", lowerFract(strict(C))),
      GEN_BUILTIN("hypot", "ff", lowerHypot(strict(C))),
      {"ilogb", "f", lowerILogB},
      {"nan", "i", lowerNaN},
      GEN_BUILTIN("nextafter", "ff", lowerNextAfter(strict(C))),
      {"sqrt", "f", lowerSqrt},

      GEN_INTRINSIC("max", "ff", maxnum),
      GEN_INTRINSIC("min", "ff", minnum),
      GEN_BUILTIN("clamp", "fff", createClamp(C, C[0], C[1], C[2])),
      GEN_BUILTIN("degrees", "f",
                  C.CreateFMul(C[0], C.getReal(180 / numbers::pi))),
      GEN_BUILTIN("radians", "f",
                  C.CreateFMul(C[0], C.getReal(numbers::pi / 180))),
      GEN_BUILTIN("mix", "fff",
                  createMad(C, C.CreateFSub(C[1], C[0]), C[2], C[0])),
      GEN_BUILTIN("step", "ff",
                  C.CreateSelect(C.CreateFCmpOLT(C[1], C[0]), C.getReal(0),
                                 C.getReal(1))),
      GEN_BUILTIN("smoothstep", "fff", lowerSmoothStep(strict(C))),
      {"sign", "f", lowerSign},

      GEN_BUILTIN("dot", "ff", createDot(C, C[0], C[1])),
      {"cross", "ff", lowerCross},
      GEN_BUILTIN("length", "f", createLength(strict(C), C[0], false)),
      GEN_BUILTIN("fast_length", "f", createLength(C, C[0], true)),
      GEN_BUILTIN("distance", "ff", lowerDistance(strict(C), false)),
      GEN_BUILTIN("fast_distance", "ff", lowerDistance(C, true)),
      GEN_BUILTIN("normalize", "f", lowerNormalize(strict(C), false)),
      GEN_BUILTIN("fast_normalize", "f", lowerNormalize(C, true)),
  };
  return Table;
}
