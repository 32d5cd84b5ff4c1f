// The integer and relational functions, and those that select bits or elements.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *applyBySign(BuiltinCall &C, Intrinsic::ID Signed,
                          Intrinsic::ID Unsigned, Value *X, Value *Y) {
  return C.CreateBinaryIntrinsic(C.isSigned() ? Signed : Unsigned, X, Y);
}

static Value *createMin(BuiltinCall &C, Value *X, Value *Y) {
  return applyBySign(C, Intrinsic::smin, Intrinsic::umin, X, Y);
}

static Value *createMax(BuiltinCall &C, Value *X, Value *Y) {
  return applyBySign(C, Intrinsic::smax, Intrinsic::umax, X, Y);
}

static unsigned getBits(BuiltinCall &C) {
  return C[0]->getType()->getScalarSizeInBits();
}

static Value *shiftRight(BuiltinCall &C, Value *X, unsigned Count) {
  return C.isSigned() ? C.CreateAShr(X, Count) : C.CreateLShr(X, Count);
}

static Value *widen(BuiltinCall &C, Value *X) {
  return C.CreateIntCast(X, X->getType()->getExtendedType(), C.isSigned());
}

static Value *createFullProduct(BuiltinCall &C) {
  Value *X = widen(C, C[0]);
  return C.CreateMul(X, widen(C, C[1]));
}

static Value *lowerMulHi(BuiltinCall &C) {
  return C.CreateTrunc(C.CreateLShr(createFullProduct(C), getBits(C)),
                       C[0]->getType());
}

static Value *lowerMadSat(BuiltinCall &C) {
  Value *Product = createFullProduct(C);
  return createSaturatingCast(C, C.CreateAdd(Product, widen(C, C[2])),
                              C.isSigned(), C[0]->getType(), C.isSigned());
}

/// x + y is both 2 (x & y) + (x ^ y) and 2 (x | y) - (x ^ y).
static Value *lowerHalfAdd(BuiltinCall &C, bool RoundUp) {
  Value *Half = shiftRight(C, C.CreateXor(C[0], C[1]), 1);
  return RoundUp ? C.CreateSub(C.CreateOr(C[0], C[1]), Half)
                 : C.CreateAdd(C.CreateAnd(C[0], C[1]), Half);
}

static Value *lowerAbsDiff(BuiltinCall &C) {
  Value *Larger = createMax(C, C[0], C[1]);
  return C.CreateSub(Larger, createMin(C, C[0], C[1]));
}

static Value *lowerUpsample(BuiltinCall &C) {
  Value *High = C.CreateShl(widen(C, C[0]), getBits(C));
  return C.CreateOr(High, C.CreateZExt(C[1], High->getType()));
}

/// Shifts by up to the full width, which gives zero or the sign.
static Value *shiftFully(BuiltinCall &C, Instruction::BinaryOps Op, Value *X,
                         Value *Count) {
  Value *Half = C.CreateLShr(Count, 1);
  Value *Partly = C.CreateBinOp(Op, X, Half);
  return C.CreateBinOp(Op, Partly, C.CreateSub(Count, Half));
}

static Value *getCount(BuiltinCall &C, unsigned Index) {
  return C.CreateZExtOrTrunc(C[Index], C[0]->getType());
}

static Value *lowerBitfieldInsert(BuiltinCall &C) {
  Value *Ones = Constant::getAllOnesValue(C[0]->getType());
  Value *Low =
      C.CreateNot(shiftFully(C, Instruction::Shl, Ones, getCount(C, 3)));
  Value *Offset = getCount(C, 2);
  Value *Mask = shiftFully(C, Instruction::Shl, Low, Offset);
  Value *Changes =
      C.CreateXor(C[0], shiftFully(C, Instruction::Shl, C[1], Offset));
  return C.CreateXor(C[0], C.CreateAnd(Changes, Mask));
}

static Value *lowerBitfieldExtract(BuiltinCall &C, Instruction::BinaryOps Op) {
  Value *Count = getCount(C, 2);
  Value *Rest =
      C.CreateSub(ConstantInt::get(Count->getType(), getBits(C)), Count);
  Value *Top =
      shiftFully(C, Instruction::Shl, C[0], C.CreateSub(Rest, getCount(C, 1)));
  Value *Field = shiftFully(C, Op, Top, Rest);
  return C.CreateSelect(C.CreateIsNull(Count), Count, Field);
}

/// The dot product of four bytes, and its saturating sum with a third argument.
static Value *lowerByteDot(BuiltinCall &C, bool XSigned, bool YSigned) {
  if (C[0]->getType()->getPrimitiveSizeInBits() != 32 ||
      (C.Args.size() == 3 && !C[2]->getType()->isIntegerTy(32)))
    return nullptr;
  auto Unpack = [&](Value *Packed, bool Signed) {
    return C.CreateIntCast(
        C.CreateBitCast(Packed, FixedVectorType::get(C.getInt8Ty(), 4)),
        FixedVectorType::get(C.getInt32Ty(), 4), Signed);
  };
  Value *X = Unpack(C[0], XSigned);
  Value *Sum = C.CreateAddReduce(C.CreateMul(X, Unpack(C[1], YSigned)));
  if (C.Args.size() == 2)
    return Sum;
  return C.CreateBinaryIntrinsic(XSigned || YSigned ? Intrinsic::sadd_sat
                                                    : Intrinsic::uadd_sat,
                                 Sum, C[2]);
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

static Value *lowerAnyOrAll(BuiltinCall &C, bool All) {
  Value *Merged = C[0];
  if (Merged->getType()->isVectorTy())
    Merged = All ? C.CreateAndReduce(Merged) : C.CreateOrReduce(Merged);
  return C.CreateZExt(C.CreateIsNeg(Merged), C.getInt32Ty());
}

static Value *lowerBitSelect(BuiltinCall &C) {
  Value *X = createBits(C, C[0]);
  Value *Changes = C.CreateXor(X, createBits(C, C[1]));
  Changes = C.CreateAnd(Changes, createBits(C, C[2]));
  return C.CreateBitCast(C.CreateXor(X, Changes), C[0]->getType());
}

static Value *lowerSelect(BuiltinCall &C) {
  return C.CreateSelect(C[2]->getType()->isVectorTy() ? C.CreateIsNeg(C[2])
                                                      : C.CreateIsNotNull(C[2]),
                        C[1], C[0]);
}

static Value *lowerShuffle(BuiltinCall &C) {
  Value *Mask = C.Args.pop_back_val();
  if (!C[0]->getType()->isVectorTy() || !Mask->getType()->isVectorTy() ||
      !Mask->getType()->isIntOrIntVectorTy())
    return nullptr;
  Value *Source = concatenateVectors(C, C.Args);
  Mask = C.CreateAnd(Mask, PowerOf2Ceil(getLength(Source->getType())) - 1);
  return mapElements(C, Mask, [&](ArrayRef<Value *> Index) {
    return C.CreateExtractElement(Source, Index[0]);
  });
}

ArrayRef<Builtin> Gen::getIntegerBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_BUILTIN("abs", "i",
                  C.isSigned() ? C.CreateBinaryIntrinsic(Intrinsic::abs, C[0],
                                                         C.getFalse())
                               : C[0]),
      {"abs_diff", "ii", lowerAbsDiff},
      GEN_BUILTIN(
          "add_sat", "ii",
          applyBySign(C, Intrinsic::sadd_sat, Intrinsic::uadd_sat, C[0], C[1])),
      GEN_BUILTIN(
          "sub_sat", "ii",
          applyBySign(C, Intrinsic::ssub_sat, Intrinsic::usub_sat, C[0], C[1])),
      GEN_BUILTIN("hadd", "ii", lowerHalfAdd(C, false)),
      GEN_BUILTIN("rhadd", "ii", lowerHalfAdd(C, true)),
      GEN_BUILTIN("min", "ii", createMin(C, C[0], C[1])),
      GEN_BUILTIN("max", "ii", createMax(C, C[0], C[1])),
      GEN_BUILTIN("clamp", "iii", createMin(C, createMax(C, C[0], C[1]), C[2])),
      GEN_BUILTIN("clz", "i",
                  C.CreateBinaryIntrinsic(Intrinsic::ctlz, C[0], C.getFalse())),
      GEN_BUILTIN("ctz", "i",
                  C.CreateBinaryIntrinsic(Intrinsic::cttz, C[0], C.getFalse())),
      GEN_BUILTIN("popcount", "i", C.apply(Intrinsic::ctpop)),
      GEN_BUILTIN("rotate", "ii",
                  C.CreateIntrinsic(Intrinsic::fshl, C[0]->getType(),
                                    {C[0], C[0], C[1]})),
      {"mul_hi", "ii", lowerMulHi},
      GEN_BUILTIN("mad_hi", "iii", C.CreateAdd(lowerMulHi(C), C[2])),
      {"mad_sat", "iii", lowerMadSat},
      GEN_BUILTIN("mul24", "ii", C.CreateMul(C[0], C[1])),
      GEN_BUILTIN("mad24", "iii", C.CreateAdd(C.CreateMul(C[0], C[1]), C[2])),
      {"upsample", "ii", lowerUpsample},

      GEN_BUILTIN("bit_reverse", "i", C.apply(Intrinsic::bitreverse)),
      {"bitfield_insert", "iikk", lowerBitfieldInsert},
      GEN_BUILTIN("bitfield_extract_signed", "ikk",
                  lowerBitfieldExtract(C, Instruction::AShr)),
      GEN_BUILTIN("bitfield_extract_unsigned", "ikk",
                  lowerBitfieldExtract(C, Instruction::LShr)),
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
      {"bitselect", "nnn", lowerBitSelect},
      {"select", "nnk", lowerSelect},
      {"shuffle", "nv", lowerShuffle},
      {"shuffle2", "nnv", lowerShuffle},
  };
  return Table;
}
