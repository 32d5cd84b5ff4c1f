// The maths, common and geometric functions.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Geometry.h"
#include "IR/Ops/Maths.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *lowerToLibrary(BuiltinCall &C) {
  StringRef Name = C.Sig.Name;
  Name.consume_front("half_");
  Name.consume_front("native_");
  return createLibraryCall(C, Name, C.Args);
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

static Value *lowerSqrt(BuiltinCall &C) {
  Value *Root = C.apply(Intrinsic::sqrt);
  if (auto *I = dyn_cast<Instruction>(Root))
    I->copyMetadata(C.Call, LLVMContext::MD_fpmath);
  return Root;
}

static void storeResult(BuiltinCall &C, Value *V) {
  C.CreateAlignedStore(V, C.Args.back(),
                       Align(V->getType()->getScalarSizeInBits() / 8));
}

static Value *lowerToPair(BuiltinCall &C, Intrinsic::ID ID) {
  auto [Result, Stored] = createTwoResults(C, ID, C[0]);
  storeResult(C, Stored);
  return Result;
}

/// The library function \p Name, storing the integer that \p Second gives.
static Value *lowerWithInteger(BuiltinCall &C, StringRef Name,
                               StringRef Second) {
  ArrayRef<Value *> Inputs = ArrayRef(C.Args).drop_back();
  storeResult(C, createLibraryCall(C, Second, Inputs, C.getInt32Ty()));
  return createLibraryCall(C, Name, Inputs);
}

static Value *lowerFract(BuiltinCall &C) {
  Value *Floor = C.CreateUnaryIntrinsic(Intrinsic::floor, C[0]);
  storeResult(C, Floor);
  return createFraction(C, C[0], Floor);
}

static Value *lowerNaN(BuiltinCall &C) {
  llvm::Type *Ty = C.getResultType();
  if (!Ty->isFPOrFPVectorTy() || getIntegerType(Ty) != C[0]->getType())
    return nullptr;
  return createNaN(C, C[0], Ty);
}

static Value *lowerDistance(BuiltinCall &C, bool Fast) {
  return createLength(C, C.CreateFSub(C[0], C[1]), Fast);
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
      GEN_BUILTIN("native_powr", "ff",
                  createNativePower(approximate(C), C[0], C[1])),
      GEN_LIBRARY("half_rsqrt", "f"),
      GEN_LIBRARY("native_rsqrt", "f"),
      GEN_BUILTIN("half_recip", "f",
                  approximate(C).CreateFDiv(getReal(C[0], 1), C[0])),
      GEN_BUILTIN("native_recip", "f",
                  approximate(C).CreateFDiv(getReal(C[0], 1), C[0])),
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
      GEN_BUILTIN("maxmag", "ff", createByMagnitude(C, C[0], C[1], true)),
      GEN_BUILTIN("minmag", "ff", createByMagnitude(C, C[0], C[1], false)),
      GEN_BUILTIN("fdim", "ff",
                  createPositiveDifference(strict(C), C[0], C[1])),
      GEN_BUILTIN("fract", "fp", lowerFract(strict(C))),
      GEN_BUILTIN("hypot", "ff", createHypot(strict(C), C[0], C[1])),
      GEN_BUILTIN("ilogb", "f",
                  createLibraryCall(C, "ilogb", C[0], C.getInt32Ty())),
      {"nan", "i", lowerNaN},
      GEN_BUILTIN("nextafter", "ff", createNextAfter(strict(C), C[0], C[1])),
      {"sqrt", "f", lowerSqrt},

      GEN_INTRINSIC("max", "ff", maxnum),
      GEN_INTRINSIC("min", "ff", minnum),
      GEN_BUILTIN("clamp", "fff", createFloatClamp(C, C[0], C[1], C[2])),
      GEN_BUILTIN("degrees", "f", createDegrees(C, C[0])),
      GEN_BUILTIN("radians", "f", createRadians(C, C[0])),
      GEN_BUILTIN("mix", "fff", createMix(C, C[0], C[1], C[2])),
      GEN_BUILTIN("step", "ff", createUnitStep(C, C[0], C[1])),
      GEN_BUILTIN("smoothstep", "fff",
                  createSmoothStep(strict(C), C[0], C[1], C[2])),
      GEN_BUILTIN("sign", "f", createSign(C, C[0])),

      GEN_BUILTIN("dot", "ff", createDot(C, C[0], C[1])),
      GEN_BUILTIN("cross", "ff",
                  getLength(C[0]->getType()) < 3 ? nullptr
                                                 : createCross(C, C[0], C[1])),
      GEN_BUILTIN("length", "f", createLength(strict(C), C[0], false)),
      GEN_BUILTIN("fast_length", "f", createLength(C, C[0], true)),
      GEN_BUILTIN("distance", "ff", lowerDistance(strict(C), false)),
      GEN_BUILTIN("fast_distance", "ff", lowerDistance(C, true)),
      GEN_BUILTIN("normalize", "f",
                  createNormalize(strict(C), C[0], false, !C.Call.hasNoInfs())),
      GEN_BUILTIN("fast_normalize", "f", createNormalize(C, C[0], true)),
  };
  return Table;
}
