// convert_*, and the vector and half loads and stores.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Memory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::Gen;

static RoundingMode getRounding(StringRef Name, RoundingMode Default) {
  return StringSwitch<RoundingMode>(Name)
      .EndsWith("_rte", RoundingMode::NearestTiesToEven)
      .EndsWith("_rtz", RoundingMode::TowardZero)
      .EndsWith("_rtp", RoundingMode::TowardPositive)
      .EndsWith("_rtn", RoundingMode::TowardNegative)
      .Default(Default);
}

static Value *convertToFloat(BuiltinCall &C, Value *X, llvm::Type *Ty) {
  C.clearFastMathFlags();
  return createRoundedCast(
      C, X, C.isSigned(), Ty,
      getRounding(C.Suffix, RoundingMode::NearestTiesToEven));
}

/// Whether the name ends in a length and then perhaps in "_sat" and a rounding
/// mode. Any other is the program's own, such as convert_to_gray.
static bool hasModifiersOnly(StringRef Rest) {
  Rest = Rest.drop_while(isDigit);
  Rest.consume_front("_sat");
  return is_contained({"", "_rte", "_rtz", "_rtp", "_rtn"}, Rest);
}

static bool namesConversion(StringRef Suffix) {
  Suffix.consume_front("u");
  for (StringRef Name :
       {"char", "short", "int", "long", "half", "float", "double"})
    if (Suffix.consume_front(Name))
      return hasModifiersOnly(Suffix);
  return false;
}

static bool namesAccess(StringRef Suffix) {
  if (!Suffix.consume_front("a_half"))
    Suffix.consume_front("_half");
  return hasModifiersOnly(Suffix);
}

static Value *lowerConvert(BuiltinCall &C) {
  llvm::Type *Ty = C.getResultType();
  if (!namesConversion(C.Suffix) || !Ty->getScalarSizeInBits() ||
      Ty->isScalableTy() ||
      C[0]->getType()->getWithNewType(Ty->getScalarType()) != Ty)
    return nullptr;
  if (Ty->isFPOrFPVectorTy())
    return convertToFloat(C, C[0], Ty);
  bool Signed = !C.Suffix.starts_with("u");
  bool Saturate = C.Suffix.contains("_sat");
  if (C.isFloat())
    return createFloatToInteger(
        C, C[0], Ty, Signed, Saturate,
        getRounding(C.Suffix, RoundingMode::TowardZero));
  return Saturate ? createSaturatingCast(C, C[0], C.isSigned(), Ty, Signed)
                  : C.CreateIntCast(C[0], Ty, C.isSigned());
}

static Value *lowerLoad(BuiltinCall &C) {
  llvm::Type *Result = C.getResultType();
  bool IsHalf = C.Suffix.contains("_half");
  unsigned Bits = Result->getScalarSizeInBits();
  if (!namesAccess(C.Suffix) || Bits < 8 || !isPowerOf2_32(Bits) ||
      Result->isScalableTy() || (IsHalf && !Result->isFPOrFPVectorTy()))
    return nullptr;
  llvm::Type *Ty = IsHalf ? Result->getWithNewType(C.getHalfTy()) : Result;
  Value *Data = createVectorLoad(C, Ty, C[1], C[0], C.Suffix.starts_with("a"));
  return IsHalf ? C.CreateFPExt(Data, Result) : Data;
}

static Value *lowerStore(BuiltinCall &C) {
  if (!namesAccess(C.Suffix))
    return nullptr;
  Value *Data = C[0];
  if (C.Suffix.contains("_half"))
    Data =
        convertToFloat(C, Data, Data->getType()->getWithNewType(C.getHalfTy()));
  return createVectorStore(C, Data, C[2], C[1], C.Suffix.starts_with("a"));
}

static Value *lowerToBFloat(BuiltinCall &C) {
  return C[0]->getType()->getScalarType()->isFloatTy()
             ? createBFloatBits(C, C[0])
             : nullptr;
}

static Value *lowerFromBFloat(BuiltinCall &C) {
  return C[0]->getType()->isIntOrIntVectorTy(16) ? createFromBFloatBits(C, C[0])
                                                 : nullptr;
}

static Value *lowerToTensorFloat(BuiltinCall &C) {
  llvm::Type *Ty = C[0]->getType();
  return Ty->getScalarType()->isFloatTy()
             ? C.CreateBitCast(createShortFloat(C, C[0], 13), Ty)
             : nullptr;
}

ArrayRef<Builtin> Gen::getConversionBuiltins() {
  static constexpr Builtin Table[] = {
      {"convert_*", "n", lowerConvert},
      {"intel_convert_bfloat16*", "f", lowerToBFloat},
      {"intel_convert_as_bfloat16*", "i", lowerFromBFloat},
      {"intel_convert_tfloat32*", "f", lowerToTensorFloat},
      {"vload*", "sp", lowerLoad},
      {"vstore*", "nsp", lowerStore}};
  return Table;
}
