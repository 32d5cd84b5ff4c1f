// SPV_KHR_cooperative_matrix, and what SPV_INTEL_joint_matrix adds to it. As in
// Intel's compiler, a stride counts the matrix's elements, whatever the pointer
// points to, and a factor of floats is one of tf32.

#include "Frontend/SPIRV/MatrixBuiltins.h"
#include "Frontend/SPIRV/Builtins.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

bool SPIRV::isMatrix(const llvm::Type *Ty) {
  auto *Ext = dyn_cast<TargetExtType>(Ty);
  return Ext && Ext->getName() == "spirv.CooperativeMatrixKHR";
}

std::optional<MatrixShape> SPIRV::getShape(const llvm::Type *Ty) {
  enum { MatrixA };
  auto *Ext = dyn_cast<TargetExtType>(Ty);
  if (!isMatrix(Ty) || Ext->getNumTypeParameters() != 1 ||
      Ext->getNumIntParameters() != 4 || Ext->getIntParameter(0) != Subgroup)
    return std::nullopt;
  MatrixShape Shape = {Ext->getTypeParameter(0), Ext->getIntParameter(1),
                       Ext->getIntParameter(2),
                       Ext->getIntParameter(3) == MatrixA};
  return Shape.isValid() ? std::optional(Shape) : std::nullopt;
}

/// That of argument \p Index, or else of the result.
static std::optional<MatrixShape>
getShapeOf(OpCall &C, std::optional<unsigned> Index = std::nullopt) {
  return getShape(Index ? C.Call.getArgOperand(*Index)->getType()
                        : C.getResultType());
}

static Value *toInt(OpCall &C, unsigned Index) {
  return C.CreateSExtOrTrunc(C[Index], C.getInt32Ty());
}

namespace {
/// Which arguments describe the memory of a load or store.
struct AccessForm {
  /// None in a load.
  std::optional<unsigned> Matrix;
  unsigned Layout;
  /// A corner follows the pointer, and the surface's size the layout.
  bool IsChecked = false;
};
} // namespace

static Value *lowerAccess(OpCall &C, AccessForm Form) {
  enum { ColumnMajor = 1, Packed };
  std::optional<MatrixShape> Shape = getShapeOf(C, Form.Matrix);
  unsigned Stride = Form.Layout + (Form.IsChecked ? 3 : 1);
  Value *Layout = toInt(C, Form.Layout);
  MatrixPlace Place = {
      C[0], C[Stride], C.CreateICmpEQ(Layout, C.getInt32(ColumnMajor)),
      getLiteral(Layout) == Packed,
      (getLiteral(C.getOptional(Stride + 1)).value_or(0) & 1) != 0};
  if (!Shape || (Place.IsPacked &&
                 (Shape->IsLeftFactor ||
                  Shape->Rows * Shape->Element->getScalarSizeInBits() % 32)))
    return nullptr;
  if (Form.IsChecked) {
    Place.Corner = {toInt(C, 1), toInt(C, 2)};
    Place.End = {toInt(C, Form.Layout + 1), toInt(C, Form.Layout + 2)};
  }
  if (!Form.Matrix)
    return createMatrixLoad(C, *Shape, Place);
  createMatrixStore(C, *Shape, Place, C[*Form.Matrix]);
  return C.done();
}

static Value *lowerFill(OpCall &C) {
  std::optional<MatrixShape> Shape = getShapeOf(C);
  Value *X = C.Args.back();
  // DPC++ passes a bfloat16 by the address of its bits.
  if (Shape && X->getType()->isPointerTy())
    X = C.CreateLoad(Shape->Element, X);
  if (!Shape || X->getType() != Shape->Element)
    return nullptr;
  MatrixPlace Place;
  Place.IsTransposed = C.getFalse();
  if (C.Args.size() == 5) {
    Place.Corner = {toInt(C, 0), toInt(C, 1)};
    Place.End = {toInt(C, 2), toInt(C, 3)};
  }
  return createMatrixFill(C, *Shape, Place, X);
}

static Value *lowerLength(OpCall &C) {
  return getShapeOf(C, 0) && C.getResultType()->isIntegerTy()
             ? ConstantInt::get(C.getResultType(), getLength(C[0]->getType()))
             : nullptr;
}

static Value *lowerCoordinates(OpCall &C) {
  std::optional<MatrixShape> Shape = getShapeOf(C, 0);
  if (!Shape)
    return nullptr;
  auto [Row, Column] = createPosition(C, *Shape, toInt(C, 1));
  return createVector(C, {Row, Column});
}

namespace {
enum ProductOperands {
  SignedA = 0x1,
  SignedB = 0x2,
  Saturates = 0x10,
  BFloatFactors = 0x40,
  BFloatSum = 0x80,
  BFloatResult = 0x100
};
} // namespace

static std::optional<SharedMatrix> getFactor(OpCall &C, unsigned Index,
                                             uint64_t Mask) {
  std::optional<MatrixShape> Shape = getShapeOf(C, Index);
  if (!Shape)
    return std::nullopt;
  llvm::Type *Ty = Shape->Element;
  SharedMatrix Factor = {C[Index], *Shape, Gen::Type::BF};
  if (Ty->isIntegerTy(8))
    Factor.Element =
        Mask & (Index ? SignedB : SignedA) ? Gen::Type::B : Gen::Type::UB;
  else if (Ty->isHalfTy() || Ty->isFloatTy())
    Factor.Element = Ty->isHalfTy() ? Gen::Type::HF : Gen::Type::TF32;
  else if (!Ty->isBFloatTy() && !(Ty->isIntegerTy(16) && Mask & BFloatFactors))
    return std::nullopt;
  return Factor;
}

/// Sums of 16 bits are computed as floats.
static Value *lowerProduct(OpCall &C) {
  std::optional<uint64_t> Mask = C.Args.size() == 3 ? 0 : getLiteral(C[3]);
  if (!Mask || *Mask & Saturates)
    return nullptr;
  auto A = getFactor(C, 0, *Mask), B = getFactor(C, 1, *Mask);
  std::optional<MatrixShape> In = getShapeOf(C, 2), Out = getShapeOf(C);
  if (!A || !B || !In || !Out || In->IsLeftFactor || Out->IsLeftFactor ||
      In->Rows != A->Shape.Rows || Out->Rows != In->Rows)
    return nullptr;
  if (!isFloat(A->Element))
    return In->Element->isIntegerTy(32) ? createMatrixProduct(C, *A, *B, C[2])
                                        : nullptr;

  Value *Sum = C[2];
  if (In->Element->isIntegerTy(16) && *Mask & BFloatSum)
    Sum = createFromBFloatBits(C, Sum);
  if (!Sum->getType()->isFPOrFPVectorTy())
    return nullptr;
  Sum = C.CreateFPExt(Sum, Sum->getType()->getWithNewType(C.getFloatTy()));
  Sum = createMatrixProduct(C, *A, *B, Sum);
  if (Sum && Out->Element->isIntegerTy(16) && *Mask & BFloatResult)
    return createBFloatBits(C, Sum);
  return Sum && Out->Element->isFloatingPointTy()
             ? C.CreateFPTrunc(Sum,
                               Sum->getType()->getWithNewType(Out->Element))
             : nullptr;
}

static Value *lowerBinary(OpCall &C, Instruction::BinaryOps Op, bool OnFloats) {
  return C.isFloat() == OnFloats ? C.CreateBinOp(Op, C[0], C[1]) : nullptr;
}

static Value *lowerCast(OpCall &C, bool FromSigned, bool ToSigned) {
  std::optional<MatrixShape> From = getShapeOf(C, 0), To = getShapeOf(C);
  if (!From || !To || From->Rows != To->Rows || From->Columns != To->Columns ||
      From->getTileColumns() != To->getTileColumns())
    return nullptr;
  Value *X = C[0];
  // Between a half and a bfloat there is no single cast.
  if (C.isFloat())
    X = C.CreateFPExt(X, X->getType()->getWithNewType(C.getFloatTy()));
  llvm::Type *Ty = To->getShareType();
  return C.CreateCast(CastInst::getCastOpcode(X, FromSigned, Ty, ToSigned), X,
                      Ty);
}

namespace {
struct MatrixBuiltin {
  StringLiteral Name, Arguments;
  Value *(*Lower)(OpCall &);
};
} // namespace

#define GEN_ROW(NAME, ARGUMENTS, ...)                                          \
  MatrixBuiltin {                                                              \
    NAME, ARGUMENTS, [](OpCall &C) -> Value * { return __VA_ARGS__; }          \
  }
#define GEN_BINARY(NAME, OP, ON_FLOATS)                                        \
  GEN_ROW(NAME, "nn", lowerBinary(C, Instruction::OP, ON_FLOATS))

static constexpr MatrixBuiltin Table[] = {
    GEN_ROW("CooperativeMatrixLoadKHR", "pss?sss", lowerAccess(C, {{}, 1})),
    GEN_ROW("CooperativeMatrixStoreKHR", "p.ss?sss", lowerAccess(C, {1, 2})),
    GEN_ROW("CooperativeMatrixLoadCheckedINTEL", "pssssss?sss",
            lowerAccess(C, {{}, 3, true})),
    GEN_ROW("CooperativeMatrixStoreCheckedINTEL", "pss.ssss?sss",
            lowerAccess(C, {3, 4, true})),
    {"CompositeConstruct", ".", lowerFill},
    {"ConstantComposite", ".", lowerFill},
    {"CooperativeMatrixConstructCheckedINTEL", "ssss.", lowerFill},
    {"CooperativeMatrixLengthKHR", ".", lowerLength},
    {"CooperativeMatrixGetElementCoordINTEL", ".s", lowerCoordinates},
    {"JointMatrixGetElementCoordINTEL", ".s", lowerCoordinates},
    {"CooperativeMatrixMulAddKHR", "...?s", lowerProduct},

    GEN_BINARY("FAdd", FAdd, true),
    GEN_BINARY("FSub", FSub, true),
    GEN_BINARY("FMul", FMul, true),
    GEN_BINARY("FDiv", FDiv, true),
    GEN_BINARY("IAdd", Add, false),
    GEN_BINARY("ISub", Sub, false),
    GEN_BINARY("IMul", Mul, false),
    GEN_BINARY("SDiv", SDiv, false),
    GEN_BINARY("UDiv", UDiv, false),
    GEN_ROW("FNegate", "f", C.CreateFNeg(C[0])),
    GEN_ROW("SNegate", "i", C.CreateNeg(C[0])),
    GEN_ROW("ConvertFToS", ".", lowerCast(C, true, true)),
    GEN_ROW("ConvertFToU", ".", lowerCast(C, true, false)),
    GEN_ROW("ConvertSToF", ".", lowerCast(C, true, true)),
    GEN_ROW("ConvertUToF", ".", lowerCast(C, false, true)),
    GEN_ROW("FConvert", ".", lowerCast(C, true, true)),
    GEN_ROW("SConvert", ".", lowerCast(C, true, true)),
    GEN_ROW("UConvert", ".", lowerCast(C, false, false)),
};

Value *SPIRV::lowerMatrixCall(OpCall &C) {
  auto [Name, Suffix] = getBuiltinName(*C.Call.getCalledOperand()).split('_');
  // A conversion that saturates or rounds otherwise.
  if (Suffix.contains("_sat") || Suffix.contains("_rt"))
    return nullptr;
  for (const MatrixBuiltin &Row : Table)
    if (Row.Name == Name && C.match(Row.Arguments))
      return Row.Lower(C);
  return nullptr;
}
