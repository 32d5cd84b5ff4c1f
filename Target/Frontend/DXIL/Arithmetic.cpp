// Maps DXIL's operations on numbers.

#include "Frontend/DXIL/Operations.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Geometry.h"
#include "IR/Ops/Integers.h"
#include "IR/Ops/Maths.h"
#include "IR/Ops/Packing.h"
#include "IR/Ops/TotalArithmetic.h"

using namespace llvm;
using namespace llvm::Gen;

/// `precise` forbids rewriting. It asks no more of these than the math unit
/// has.
static Value *approximate(DXILCall &C, Intrinsic::ID ID) {
  C.getFastMathFlags().setApproxFunc();
  return C.apply(ID);
}

/// \p Sum plus the products of the first half of \p Factors with the second. A
/// precise product is rounded before it is added.
static Value *lowerDot(DXILCall &C, ArrayRef<Value *> Factors,
                       Value *Sum = nullptr) {
  ArrayRef X = Factors.take_front(Factors.size() / 2);
  ArrayRef Y = Factors.take_back(X.size());
  if (!C.IsPrecise)
    return createDot(C, X, Y, Sum);
  for (auto [Left, Right] : zip_equal(X, Y)) {
    Value *Product = C.CreateFMul(Left, Right);
    Sum = Sum ? C.CreateFAdd(Sum, Product) : Product;
  }
  return Sum;
}

static Value *lowerHalfDot(DXILCall &C) {
  for (Value *&Half : drop_begin(C.Args))
    Half = C.CreateFPExt(Half, C.getFloatTy());
  return lowerDot(C, ArrayRef(C.Args).drop_front(), C[0]);
}

static Value *lowerFirstBit(DXILCall &C, FirstBit Which, bool Signed = false) {
  return createFirstBit(C, C[0], Which, Signed, C.getInt32Ty());
}

static Value *lowerWideProduct(DXILCall &C, bool Signed) {
  return C.createResult(
      {createMulHigh(C, C[0], C[1], Signed), C.CreateMul(C[0], C[1])});
}

static Value *lowerWithCarry(DXILCall &C, Intrinsic::ID ID) {
  Value *Pair = C.apply(ID);
  return C.createResult(
      {C.CreateExtractValue(Pair, 0), C.CreateExtractValue(Pair, 1)});
}

static Value *lowerDivision(DXILCall &C) {
  Value *Quotient = createTotalDivision(C, Instruction::UDiv, C[0], C[1]);
  return C.createResult(
      {Quotient, createTotalDivision(C, Instruction::URem, C[0], C[1])});
}

/// The offset and the width of a bit field, which ends with its word.
static std::pair<Value *, Value *> getField(DXILCall &C) {
  Value *Offset = C.CreateAnd(C[1], 31);
  Value *Room = C.CreateSub(C.getInt32(32), Offset);
  return {Offset, createMin(C, C.CreateAnd(C[0], 31), Room, /*Signed=*/false)};
}

static Value *lowerExtract(DXILCall &C, bool Signed) {
  auto [Offset, Width] = getField(C);
  return createBitfieldExtract(C, C[2], Offset, Width, Signed);
}

static Value *lowerInsert(DXILCall &C) {
  auto [Offset, Width] = getField(C);
  return createBitfieldInsert(C, C[3], C[2], Offset, Width);
}

static Value *lowerSplitDouble(DXILCall &C) {
  Value *Bits = createBits(C, C[0]);
  Value *Low = C.CreateTrunc(Bits, C.getInt32Ty());
  return C.createResult(
      {Low, C.CreateTrunc(C.CreateLShr(Bits, 32), C.getInt32Ty())});
}

static Value *lowerBitCast(DXILCall &C) {
  return CastInst::isBitCastable(C[0]->getType(), C.getResultType())
             ? C.CreateBitCast(C[0], C.getResultType())
             : nullptr;
}

static Value *lowerToInteger(DXILCall &C, bool Signed) {
  return createFloatToInteger(C, C[0], C.getInt32Ty(), Signed,
                              /*Saturate=*/true, RoundingMode::TowardZero);
}

static Value *lowerUnpack(DXILCall &C) {
  llvm::Type *Ty = C.getMemberType(4);
  std::optional<bool> Signed = C.choose(0, {false, true});
  if (!Ty || !Ty->isIntegerTy() || !Signed)
    return nullptr;
  return C.createResult(
      splitElements(C, createUnpackBytes(C, C[1], Ty, *Signed)));
}

static Value *lowerPack(DXILCall &C) {
  auto Overflow = C.choose(0, {ByteOverflow::Wrap, ByteOverflow::ClampUnsigned,
                               ByteOverflow::ClampSigned});
  Value *Numbers = createVector(C, ArrayRef(C.Args).drop_front());
  return Overflow ? createPackBytes(C, Numbers, *Overflow) : nullptr;
}

static constexpr DXILOperation Operations[] = {
    GEN_DXIL_OP(6, FAbs, "F", createAbs(C, C[0])),
    GEN_DXIL_OP(7, Saturate, "F", createSaturate(C, C[0])),
    GEN_DXIL_OP(8, IsNaN, "F", C.createIsFPClass(C[0], fcNan)),
    GEN_DXIL_OP(9, IsInf, "F", C.createIsFPClass(C[0], fcInf)),
    GEN_DXIL_OP(10, IsFinite, "F", C.createIsFPClass(C[0], fcFinite)),
    GEN_DXIL_OP(11, IsNormal, "F", C.createIsFPClass(C[0], fcNormal)),
    GEN_DXIL_OP(12, Cos, "F", approximate(C, Intrinsic::cos)),
    GEN_DXIL_OP(13, Sin, "F", approximate(C, Intrinsic::sin)),
    GEN_DXIL_OP(14, Tan, "F", approximate(C, Intrinsic::tan)),
    GEN_DXIL_OP(15, Acos, "F", approximate(C, Intrinsic::acos)),
    GEN_DXIL_OP(16, Asin, "F", approximate(C, Intrinsic::asin)),
    GEN_DXIL_OP(17, Atan, "F", approximate(C, Intrinsic::atan)),
    GEN_DXIL_OP(18, Hcos, "F", approximate(C, Intrinsic::cosh)),
    GEN_DXIL_OP(19, Hsin, "F", approximate(C, Intrinsic::sinh)),
    GEN_DXIL_OP(20, Htan, "F", approximate(C, Intrinsic::tanh)),
    GEN_DXIL_OP(21, Exp, "F", approximate(C, Intrinsic::exp2)),
    GEN_DXIL_OP(22, Frc, "F", createUnitFraction(C, C[0])),
    GEN_DXIL_OP(23, Log, "F", approximate(C, Intrinsic::log2)),
    GEN_DXIL_OP(24, Sqrt, "F", C.apply(Intrinsic::sqrt)),
    GEN_DXIL_OP(25, Rsqrt, "F", createNativeRsqrt(C, C[0])),
    GEN_DXIL_OP(26, Round_ne, "F", C.apply(Intrinsic::roundeven)),
    GEN_DXIL_OP(27, Round_ni, "F", C.apply(Intrinsic::floor)),
    GEN_DXIL_OP(28, Round_pi, "F", C.apply(Intrinsic::ceil)),
    GEN_DXIL_OP(29, Round_z, "F", C.apply(Intrinsic::trunc)),
    GEN_DXIL_OP(30, Bfrev, "I", C.apply(Intrinsic::bitreverse)),
    GEN_DXIL_OP(31, Countbits, "I",
                C.CreateZExtOrTrunc(C.apply(Intrinsic::ctpop), C.getInt32Ty())),
    GEN_DXIL_OP(32, FirstbitLo, "I", lowerFirstBit(C, FirstBit::Low)),
    GEN_DXIL_OP(33, FirstbitHi, "I", lowerFirstBit(C, FirstBit::HighFromTop)),
    GEN_DXIL_OP(34, FirstbitSHi, "I",
                lowerFirstBit(C, FirstBit::HighFromTop, true)),
    GEN_DXIL_OP(35, FMax, "FF", C.apply(Intrinsic::maxnum)),
    GEN_DXIL_OP(36, FMin, "FF", C.apply(Intrinsic::minnum)),
    GEN_DXIL_OP(37, IMax, "II", C.apply(Intrinsic::smax)),
    GEN_DXIL_OP(38, IMin, "II", C.apply(Intrinsic::smin)),
    GEN_DXIL_OP(39, UMax, "II", C.apply(Intrinsic::umax)),
    GEN_DXIL_OP(40, UMin, "II", C.apply(Intrinsic::umin)),
    GEN_DXIL_OP(41, IMul, "ii", lowerWideProduct(C, true)),
    GEN_DXIL_OP(42, UMul, "ii", lowerWideProduct(C, false)),
    GEN_DXIL_OP(43, UDiv, "ii", lowerDivision(C)),
    GEN_DXIL_OP(44, UAddc, "ii",
                lowerWithCarry(C, Intrinsic::uadd_with_overflow)),
    GEN_DXIL_OP(45, USubb, "ii",
                lowerWithCarry(C, Intrinsic::usub_with_overflow)),
    GEN_DXIL_OP(46, FMad, "FFF", lowerDot(C, {C[0], C[1]}, C[2])),
    GEN_DXIL_OP(47, Fma, "FFF", C.apply(Intrinsic::fma)),
    GEN_DXIL_OP(48, IMad, "III", createMulAdd(C, C[0], C[1], C[2])),
    GEN_DXIL_OP(49, UMad, "III", createMulAdd(C, C[0], C[1], C[2])),
    GEN_DXIL_OP(50, Msad, "iii", createMaskedDistance(C, C[0], C[1], C[2])),
    GEN_DXIL_OP(51, Ibfe, "iii", lowerExtract(C, true)),
    GEN_DXIL_OP(52, Ubfe, "iii", lowerExtract(C, false)),
    GEN_DXIL_OP(53, Bfi, "iiii", lowerInsert(C)),
    GEN_DXIL_OP(54, Dot2, "FFFF", lowerDot(C, C.Args)),
    GEN_DXIL_OP(55, Dot3, "FFFFFF", lowerDot(C, C.Args)),
    GEN_DXIL_OP(56, Dot4, "FFFFFFFF", lowerDot(C, C.Args)),
    GEN_DXIL_OP(
        101, MakeDouble, "ii",
        C.CreateBitCast(createConcat(C, C[1], C[0], false), C.getDoubleTy())),
    GEN_DXIL_OP(102, SplitDouble, "d", lowerSplitDouble(C)),
    GEN_DXIL_OP(124, BitcastI16toF16, "I", lowerBitCast(C)),
    GEN_DXIL_OP(125, BitcastF16toI16, "h", lowerBitCast(C)),
    GEN_DXIL_OP(126, BitcastI32toF32, "I", lowerBitCast(C)),
    GEN_DXIL_OP(127, BitcastF32toI32, "f", lowerBitCast(C)),
    GEN_DXIL_OP(128, BitcastI64toF64, "I", lowerBitCast(C)),
    GEN_DXIL_OP(129, BitcastF64toI64, "d", lowerBitCast(C)),
    GEN_DXIL_OP(130, LegacyF32ToF16, "f", createTruncatedHalfBits(C, C[0])),
    GEN_DXIL_OP(131, LegacyF16ToF32, "i", createFromHalfBits(C, C[0])),
    GEN_DXIL_OP(132, LegacyDoubleToFloat, "d",
                C.CreateFPTrunc(C[0], C.getFloatTy())),
    GEN_DXIL_OP(133, LegacyDoubleToSInt32, "d", lowerToInteger(C, true)),
    GEN_DXIL_OP(134, LegacyDoubleToUInt32, "d", lowerToInteger(C, false)),
    GEN_DXIL_OP(162, Dot2AddHalf, "fhhhh", lowerHalfDot(C)),
    GEN_DXIL_OP(163, Dot4AddI8Packed, "iii",
                createByteDot(C, {C[1], true}, {C[2], true}, C[0])),
    GEN_DXIL_OP(164, Dot4AddU8Packed, "iii",
                createByteDot(C, {C[1], false}, {C[2], false}, C[0])),
    GEN_DXIL_OP(219, Unpack4x8, "ci", lowerUnpack(C)),
    GEN_DXIL_OP(220, Pack4x8, "cIIII", lowerPack(C)),
};

ArrayRef<DXILOperation> Gen::getDXILArithmetic() { return Operations; }
