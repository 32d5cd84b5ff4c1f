// Matrices whose elements are spread over the 16 lanes of a sub-group, as the
// matrix engine wants them. Each lane's share is a vector.

#ifndef GEN_IR_OPS_SHAREDMATRICES_H
#define GEN_IR_OPS_SHAREDMATRICES_H

#include "Base/Region.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// A share is made of tiles of whole columns, and runs down each tile. A tile
/// has a column for each lane, or in a left factor 32 bytes of each row.
struct MatrixShape {
  static constexpr unsigned Lanes = 16;

  llvm::Type *Element;
  unsigned Rows, Columns;
  bool IsLeftFactor;

  /// Whether the matrix is made of whole tiles, and fits in registers.
  bool isValid() const;
  unsigned getTileColumns() const;
  /// The elements of one tile in a share.
  unsigned getTileLength() const;
  FixedVectorType *getShareType() const;
};

struct MatrixPosition {
  /// These are i32.
  Value *Row, *Column;
};

/// Where element \p Index of this lane's share is in the matrix.
MatrixPosition createPosition(IRBuilderBase &B, const MatrixShape &Shape,
                              Value *Index);

/// A matrix's place in a surface, which is an array of its elements.
struct MatrixPlace {
  Value *Base = nullptr;
  /// The elements from one row of the surface to the next.
  Value *Stride = nullptr;
  /// An i1: whether the surface's rows are the matrix's columns.
  Value *IsTransposed = nullptr;
  /// Whether each dword holds one column of neighbouring rows.
  bool IsPacked = false;
  bool IsVolatile = false;
  /// Both null, or where the matrix starts and where the surface ends. Beyond
  /// the surface, nothing is written and zeros are read.
  MatrixPosition Corner = {}, End = {};
};

Value *createMatrixLoad(IRBuilderBase &B, const MatrixShape &Shape,
                        const MatrixPlace &Place);
void createMatrixStore(IRBuilderBase &B, const MatrixShape &Shape,
                       const MatrixPlace &Place, Value *Share);
/// \p X in every element that lies inside the surface, if there is one.
Value *createMatrixFill(IRBuilderBase &B, const MatrixShape &Shape,
                        const MatrixPlace &Place, Value *X);

struct SharedMatrix {
  Value *Share;
  MatrixShape Shape;
  /// What the engine takes the elements for.
  Gen::Type Element;
};

/// \p Sum + \p Left * \p Right, where \p Sum is a share of floats or of i32.
/// Null if the shapes do not agree, or the engine has no such form.
Value *createMatrixProduct(IRBuilderBase &B, const SharedMatrix &Left,
                           const SharedMatrix &Right, Value *Sum);

} // namespace llvm::Gen

#endif
