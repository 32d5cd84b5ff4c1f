// Checks the operands of the matrix engine against its element types.

#include "IR/Ops/Matrices.h"
#include "Base/Intrinsics.h"
#include "IR/Ops/Elements.h"

using namespace llvm;
using namespace llvm::Gen;

Value *Gen::createMultiplyAccumulate(IRBuilderBase &B, Matrix Left,
                                     Matrix Right, Value *Sum) {
  llvm::Type *Ty = Sum->getType();
  unsigned Rows = getLength(Ty);
  // A left row is 32 bytes, so two rows of tf32 lie side by side in the lanes.
  bool IsTF32 = Left.Element == Gen::Type::TF32;
  llvm::Type *LeftTy =
      IsTF32 ? getScalarOrVector(B.getFloatTy(), divideCeil(Rows, 2))
             : Ty->getWithNewType(B.getInt16Ty());
  if (Rows > 8 || Left.Data->getType() != LeftTy ||
      Right.Data->getType() !=
          FixedVectorType::get(IsTF32 ? B.getFloatTy() : B.getInt32Ty(), 8))
    return nullptr;
  Gen::Type Result = Gen::Type::D;
  if (isFloat(Left.Element))
    Result = Ty->getScalarSizeInBits() == 32 ? Gen::Type::F : Left.Element;
  if (Ty->getScalarSizeInBits() != 8 * getSize(Result))
    return nullptr;
  return createIntrinsic(B, G_GEN_DPAS, Ty,
                         {Sum, Right.Data, Left.Data,
                          B.getInt32(unsigned(Result)),
                          B.getInt32(unsigned(Right.Element)),
                          B.getInt32(unsigned(Left.Element))});
}
