// OpenCL.std, conversions, and the other instructions that compute on numbers.

#include "Frontend/SPIRV/Builtins.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Geometry.h"
#include "IR/Ops/Integers.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

static bool isBFloat(const llvm::Type *Ty) {
  return Ty->getScalarType()->isBFloatTy();
}

static Value *toFloat(BuiltinCall &C, Value *X) {
  return C.CreateFPExt(X, X->getType()->getWithNewType(C.getFloatTy()));
}

static void widenBFloats(BuiltinCall &C) {
  for (Value *&Arg : C.Args)
    if (isBFloat(Arg->getType()))
      Arg = toFloat(C, Arg);
}

/// Like lowerAs, but computes bfloats as floats.
static Value *lowerMaths(BuiltinCall &C, StringRef Name, bool IsSigned = true) {
  if (!isBFloat(C.getResultType()))
    return lowerAs(C, Name, 0, IsSigned);
  if (Name == "nextafter" ||
      any_of(C.Args, [](Value *Arg) { return Arg->getType()->isPointerTy(); }))
    return nullptr;
  widenBFloats(C);
  Value *Wide = lowerAs(C, Name);
  return Wide && Wide->getType()->isFPOrFPVectorTy()
             ? C.CreateFPTrunc(Wide,
                               Wide->getType()->getWithNewType(C.getBFloatTy()))
             : nullptr;
}

/// The suffix is like "_s_abs" or "_vload_half_Rfloat".
static Value *lowerExtended(BuiltinCall &C) {
  StringRef Name = C.Suffix.substr(1).split("_R").first;
  bool IsSigned = !Name.consume_front("u_");
  Name.consume_front("s_");
  Name.consume_back("_common");
  return lowerMaths(C, Name == "fclamp" ? "clamp" : Name, IsSigned);
}

/// The last argument is the length, which the result has too.
static Value *lowerLoad(BuiltinCall &C, StringRef Name) {
  C.Args.truncate(2);
  return lowerAs(C, Name);
}

static Value *lowerRoundedStore(BuiltinCall &C, StringRef Name) {
  static constexpr StringLiteral Modes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  std::optional<uint64_t> Mode = getLiteral(C.Args.pop_back_val());
  return Mode && *Mode < std::size(Modes) ? lowerAs(C, Name + Modes[*Mode])
                                          : nullptr;
}

static Value *lowerPrintf(BuiltinCall &C) {
  if (C.Args.empty())
    return nullptr;
  auto *Ty = FunctionType::get(C.getInt32Ty(), C[0]->getType(), true);
  return C.CreateCall(C.Call.getModule()->getOrInsertFunction("printf", Ty),
                      C.Args);
}

/// The suffix is like "_Ruint4_sat_rte".
static Value *lowerConvert(BuiltinCall &C, bool FromSigned, bool ToSigned,
                           bool Saturates = false) {
  llvm::Type *From = C[0]->getType();
  // Between a half and a bfloat there is no single cast.
  if (isBFloat(From) ||
      (From->getScalarType()->isHalfTy() && isBFloat(C.getResultType())))
    C.Args[0] = toFloat(C, C[0]);
  else if (From->isIntOrIntVectorTy(1))
    C.Args[0] = C.CreateIntCast(C[0], From->getWithNewBitWidth(8), FromSigned);
  // Of the type in the name, only whether it is signed counts.
  StringRef Modifiers = C.Suffix;
  if (Modifiers.consume_front("_R"))
    Modifiers = Modifiers.substr(Modifiers.find('_'));
  Saturates |= Modifiers.consume_front("_sat");
  return lowerAs(C,
                 Twine(ToSigned ? "convert_int" : "convert_uint") +
                     (Saturates ? "_sat" : "") + Modifiers,
                 0, FromSigned);
}

/// A vector of truths may have bytes for its elements.
static Value *toTruth(BuiltinCall &C, Value *Condition) {
  llvm::Type *Ty = C.getResultType();
  if (!Ty->isIntOrIntVectorTy() ||
      Ty->getWithNewBitWidth(1) != Condition->getType())
    return nullptr;
  return C.CreateIntCast(Condition, Ty, /*isSigned=*/Ty->isVectorTy());
}

static Value *lowerTest(BuiltinCall &C, StringRef Name) {
  widenBFloats(C);
  Value *Result = lowerAs(C, Name);
  return Result ? toTruth(C, C.CreateIsNotNull(Result)) : nullptr;
}

static Value *lowerAnyOrAll(BuiltinCall &C, bool All) {
  return C.isFloat()
             ? nullptr
             : toTruth(C, createAnyOrAll(C, C.CreateIsNotNull(C[0]), All));
}

/// A scalar operand is four packed bytes.
static Value *lowerIntegerDot(BuiltinCall &C, bool XSigned, bool YSigned,
                              bool Accumulates) {
  llvm::Type *Ty = C.getResultType(), *From = C[0]->getType();
  Value *Sum = Accumulates ? C.getOptional(2) : nullptr;
  if (!Ty->isIntegerTy() || (Accumulates && (!Sum || Sum->getType() != Ty)) ||
      !(From->isVectorTy() || From->isIntegerTy(32)))
    return nullptr;
  Value *Dot;
  if (From->isIntegerTy(32) || From == FixedVectorType::get(C.getInt8Ty(), 4)) {
    if (Ty->isIntegerTy(32))
      return createByteDot(C, {C[0], XSigned}, {C[1], YSigned}, Sum,
                           /*Saturate=*/true);
    Dot = C.CreateSExtOrTrunc(
        createByteDot(C, {C[0], XSigned}, {C[1], YSigned}), Ty);
  } else {
    llvm::Type *Wide = From->getWithNewType(Ty);
    Value *X = C.CreateIntCast(C[0], Wide, XSigned);
    Dot = createDot(C, X, C.CreateIntCast(C[1], Wide, YSigned));
  }
  return Sum ? createAddSat(C, Dot, Sum, XSigned) : Dot;
}

/// The translator returns a pair through a pointer that comes first.
static Value *lowerWideProduct(BuiltinCall &C, bool IsSigned) {
  Value *Result = C.Args.size() == 3 ? C[0] : nullptr;
  if (Result)
    C.Args.erase(C.Args.begin());
  if ((Result && !Result->getType()->isPointerTy()) || !C.match("ii"))
    return nullptr;
  llvm::Type *Part = C[0]->getType();
  auto *Ty = Result ? StructType::get(Part, Part)
                    : dyn_cast<StructType>(C.getResultType());
  if (!Ty || Ty->elements() != ArrayRef({Part, Part}))
    return nullptr;
  Value *Pair =
      C.CreateInsertValue(PoisonValue::get(Ty), C.CreateMul(C[0], C[1]), 0);
  Pair = C.CreateInsertValue(Pair, createMulHigh(C, C[0], C[1], IsSigned), 1);
  return Result ? C.CreateStore(Pair, Result) : Pair;
}

/// Bit A + 2B + 4C of the table is the result for those bits of the operands.
static Value *lowerBitwiseFunction(BuiltinCall &C) {
  std::optional<uint64_t> Table = getLiteral(C[3]);
  if (!Table)
    return nullptr;
  SmallVector<Value *, 8> Choices;
  for (unsigned Bit : seq(8))
    Choices.push_back(
        ConstantInt::getSigned(C[0]->getType(), *Table >> Bit & 1 ? -1 : 0));
  for (unsigned Operand : seq(3))
    for (unsigned Pair : seq(4 >> Operand))
      Choices[Pair] = createBitSelect(C, Choices[2 * Pair],
                                      Choices[2 * Pair + 1], C[Operand]);
  return Choices[0];
}

#define GEN_AS(NAME, FUNCTION) GEN_BUILTIN(NAME, "*", lowerMaths(C, FUNCTION))
#define GEN_TEST(NAME, FUNCTION) GEN_BUILTIN(NAME, "*", lowerTest(C, FUNCTION))
#define GEN_CONVERT(NAME, ...)                                                 \
  GEN_BUILTIN(NAME, ".", lowerConvert(C, __VA_ARGS__))
#define GEN_DOT(NAME, ...)                                                     \
  GEN_BUILTIN(NAME, "ii?ss", lowerIntegerDot(C, __VA_ARGS__)),                 \
      GEN_BUILTIN(NAME "KHR", "ii?ss", lowerIntegerDot(C, __VA_ARGS__))

ArrayRef<Builtin> SPIRV::getArithmeticBuiltins() {
  static constexpr Builtin Table[] = {
      {"ocl_printf", "*", lowerPrintf},
      GEN_BUILTIN("ocl_vloadn", "sp?s", lowerLoad(C, "vload")),
      GEN_BUILTIN("ocl_vload_halfn", "sp?s", lowerLoad(C, "vload_half")),
      GEN_BUILTIN("ocl_vloada_halfn", "sp?s", lowerLoad(C, "vloada_half")),
      GEN_AS("ocl_vstoren", "vstore"),
      GEN_AS("ocl_vstore_halfn", "vstore_half"),
      GEN_AS("ocl_vstorea_halfn", "vstorea_half"),
      GEN_BUILTIN("ocl_vstore_half_r", "fsps",
                  lowerRoundedStore(C, "vstore_half")),
      GEN_BUILTIN("ocl_vstore_halfn_r", "fsps",
                  lowerRoundedStore(C, "vstore_half")),
      GEN_BUILTIN("ocl_vstorea_halfn_r", "fsps",
                  lowerRoundedStore(C, "vstorea_half")),
      {"ocl", "*", lowerExtended},

      GEN_CONVERT("ConvertFToS", true, true),
      GEN_CONVERT("ConvertFToU", true, false),
      GEN_CONVERT("ConvertSToF", true, true),
      GEN_CONVERT("ConvertUToF", false, true),
      GEN_CONVERT("FConvert", true, true),
      GEN_CONVERT("SConvert", true, true),
      GEN_CONVERT("UConvert", false, false),
      GEN_CONVERT("SatConvertSToU", true, false, true),
      GEN_CONVERT("SatConvertUToS", false, true, true),
      GEN_BUILTIN("ConvertFToBF16INTEL", "f",
                  fitResult(C, lowerAs(C, "intel_convert_bfloat16"))),
      GEN_AS("ConvertBF16ToFINTEL", "intel_convert_as_bfloat16"),
      GEN_AS("RoundFToTF32INTEL", "intel_convert_tfloat32"),

      GEN_TEST("IsNan", "isnan"),
      GEN_TEST("IsInf", "isinf"),
      GEN_TEST("IsFinite", "isfinite"),
      GEN_TEST("IsNormal", "isnormal"),
      GEN_TEST("SignBitSet", "signbit"),
      GEN_TEST("Ordered", "isordered"),
      GEN_TEST("Unordered", "isunordered"),
      GEN_TEST("LessOrGreater", "islessgreater"),
      GEN_TEST("FOrdNotEqual", "islessgreater"),
      GEN_TEST("FOrdEqual", "isequal"),
      GEN_TEST("FUnordNotEqual", "isnotequal"),
      GEN_TEST("FOrdLessThan", "isless"),
      GEN_TEST("FOrdLessThanEqual", "islessequal"),
      GEN_TEST("FOrdGreaterThan", "isgreater"),
      GEN_TEST("FOrdGreaterThanEqual", "isgreaterequal"),
      GEN_BUILTIN("Any", "b", lowerAnyOrAll(C, false)),
      GEN_BUILTIN("All", "b", lowerAnyOrAll(C, true)),

      GEN_AS("Dot", "dot"),
      GEN_AS("FmaKHR", "fma"),
      GEN_DOT("SDot", true, true, false),
      GEN_DOT("UDot", false, false, false),
      GEN_DOT("SUDot", true, false, false),
      GEN_DOT("SDotAccSat", true, true, true),
      GEN_DOT("UDotAccSat", false, false, true),
      GEN_DOT("SUDotAccSat", true, false, true),
      GEN_BUILTIN("SMulExtended", "*", lowerWideProduct(C, true)),
      GEN_BUILTIN("UMulExtended", "*", lowerWideProduct(C, false)),

      GEN_BUILTIN("BitCount", "i", fitResult(C, lowerAs(C, "popcount"))),
      GEN_AS("BitReverse", "bit_reverse"),
      GEN_AS("BitFieldInsert", "bitfield_insert"),
      GEN_AS("BitFieldSExtract", "bitfield_extract_signed"),
      GEN_AS("BitFieldUExtract", "bitfield_extract_unsigned"),
      {"BitwiseFunctionINTEL", "iiis", lowerBitwiseFunction},
  };
  return Table;
}
