// The integer and relational functions, and those that select bits or elements.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Integers.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *lowerByteDot(BuiltinCall &C, bool XSigned, bool YSigned) {
  Value *Sum = C.getOptional(2);
  if (C[0]->getType()->getPrimitiveSizeInBits() != 32 ||
      (Sum && !Sum->getType()->isIntegerTy(32)))
    return nullptr;
  return createByteDot(C, {C[0], XSigned}, {C[1], YSigned}, Sum,
                       /*Saturate=*/true);
}

static Value *lowerVectorDot(BuiltinCall &C) {
  return lowerByteDot(C, C.isSigned(0), C.isSigned(1));
}

static Value *lowerPackedDot(BuiltinCall &C) {
  return lowerByteDot(C, C.Suffix.starts_with("s"), C.Suffix.contains("s_"));
}

/// True is 1 in a scalar and -1 in a vector.
static Value *toResult(BuiltinCall &C, Value *Condition) {
  if (!C[0]->getType()->isVectorTy())
    return C.CreateZExt(Condition, C.getInt32Ty());
  return C.CreateSExt(Condition, getIntegerType(C[0]->getType()));
}

static Value *compare(BuiltinCall &C, CmpInst::Predicate Predicate) {
  return toResult(C, C.CreateFCmp(Predicate, C[0], C[1]));
}

static Value *classify(BuiltinCall &C, FPClassTest Test) {
  return toResult(C, C.createIsFPClass(C[0], Test));
}

static Value *lowerSelect(BuiltinCall &C) {
  return C.CreateSelect(C[2]->getType()->isVectorTy() ? C.CreateIsNeg(C[2])
                                                      : C.CreateIsNotNull(C[2]),
                        C[1], C[0]);
}

static Value *lowerAnyOrAll(BuiltinCall &C, bool All) {
  return C.toInt(C.CreateIsNeg(createAnyOrAll(C, C[0], All)));
}

static Value *lowerShuffle(BuiltinCall &C) {
  Value *Mask = C.Args.pop_back_val();
  if (!C[0]->getType()->isVectorTy() || !Mask->getType()->isVectorTy() ||
      !Mask->getType()->isIntOrIntVectorTy())
    return nullptr;
  return createPermute(C, C.Args, Mask);
}

#define GEN_BINARY(NAME, CREATE)                                               \
  GEN_BUILTIN(NAME, "ii", CREATE(C, C[0], C[1], C.isSigned()))

ArrayRef<Builtin> Gen::getIntegerBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_BUILTIN("abs", "i",
                  C.isSigned() ? C.CreateBinaryIntrinsic(Intrinsic::abs, C[0],
                                                         C.getFalse())
                               : C[0]),
      GEN_BINARY("abs_diff", createAbsDiff),
      GEN_BINARY("add_sat", createAddSat),
      GEN_BINARY("sub_sat", createSubSat),
      GEN_BINARY("min", createMin),
      GEN_BINARY("max", createMax),
      GEN_BUILTIN("hadd", "ii",
                  createAverage(C, C[0], C[1], C.isSigned(), false)),
      GEN_BUILTIN("rhadd", "ii",
                  createAverage(C, C[0], C[1], C.isSigned(), true)),
      GEN_BUILTIN("clamp", "iii",
                  createClamp(C, C[0], C[1], C[2], C.isSigned())),
      GEN_BUILTIN("clz", "i",
                  C.CreateBinaryIntrinsic(Intrinsic::ctlz, C[0], C.getFalse())),
      GEN_BUILTIN("ctz", "i",
                  C.CreateBinaryIntrinsic(Intrinsic::cttz, C[0], C.getFalse())),
      GEN_BUILTIN("popcount", "i", C.apply(Intrinsic::ctpop)),
      GEN_BUILTIN("rotate", "ii",
                  C.CreateIntrinsic(Intrinsic::fshl, C[0]->getType(),
                                    {C[0], C[0], C[1]})),
      GEN_BINARY("mul_hi", createMulHigh),
      GEN_BUILTIN(
          "mad_hi", "iii",
          C.CreateAdd(createMulHigh(C, C[0], C[1], C.isSigned()), C[2])),
      GEN_BUILTIN("mad_sat", "iii",
                  createMulAddSat(C, C[0], C[1], C[2], C.isSigned())),
      GEN_BUILTIN("mul24", "ii", C.CreateMul(C[0], C[1])),
      GEN_BUILTIN("mad24", "iii", createMulAdd(C, C[0], C[1], C[2])),
      GEN_BINARY("upsample", createConcat),

      GEN_BUILTIN("bit_reverse", "i", C.apply(Intrinsic::bitreverse)),
      GEN_BUILTIN("bitfield_insert", "iikk",
                  createBitfieldInsert(C, C[0], C[1], C[2], C[3])),
      GEN_BUILTIN("bitfield_extract_signed", "ikk",
                  createBitfieldExtract(C, C[0], C[1], C[2], true)),
      GEN_BUILTIN("bitfield_extract_unsigned", "ikk",
                  createBitfieldExtract(C, C[0], C[1], C[2], false)),
      {"dot", "ii", lowerVectorDot},
      {"dot_acc_sat", "iis", lowerVectorDot},
      {"dot_4x8packed_*", "ii", lowerPackedDot},
      {"dot_acc_sat_4x8packed_*", "iis", lowerPackedDot},

      GEN_BUILTIN("isequal", "ff", compare(C, CmpInst::FCMP_OEQ)),
      GEN_BUILTIN("isnotequal", "ff", compare(C, CmpInst::FCMP_UNE)),
      GEN_BUILTIN("isgreater", "ff", compare(C, CmpInst::FCMP_OGT)),
      GEN_BUILTIN("isgreaterequal", "ff", compare(C, CmpInst::FCMP_OGE)),
      GEN_BUILTIN("isless", "ff", compare(C, CmpInst::FCMP_OLT)),
      GEN_BUILTIN("islessequal", "ff", compare(C, CmpInst::FCMP_OLE)),
      GEN_BUILTIN("islessgreater", "ff", compare(C, CmpInst::FCMP_ONE)),
      GEN_BUILTIN("isordered", "ff", compare(C, CmpInst::FCMP_ORD)),
      GEN_BUILTIN("isunordered", "ff", compare(C, CmpInst::FCMP_UNO)),
      GEN_BUILTIN("isfinite", "f", classify(C, fcFinite)),
      GEN_BUILTIN("isinf", "f", classify(C, fcInf)),
      GEN_BUILTIN("isnan", "f", classify(C, fcNan)),
      GEN_BUILTIN("isnormal", "f", classify(C, fcNormal)),
      GEN_BUILTIN("signbit", "f",
                  toResult(C, C.CreateIsNeg(createBits(C, C[0])))),
      GEN_BUILTIN("any", "i", lowerAnyOrAll(C, false)),
      GEN_BUILTIN("all", "i", lowerAnyOrAll(C, true)),
      GEN_BUILTIN("bitselect", "nnn", createBitSelect(C, C[0], C[1], C[2])),
      {"select", "nnk", lowerSelect},
      {"shuffle", "nv", lowerShuffle},
      {"shuffle2", "nnv", lowerShuffle},
  };
  return Table;
}
