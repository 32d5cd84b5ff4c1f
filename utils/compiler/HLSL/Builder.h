// Makes expressions on HLSL's numbers: scalars, vectors and matrices.

#ifndef GEN_COMPILER_HLSL_BUILDER_H
#define GEN_COMPILER_HLSL_BUILDER_H

#include "Repair.h"
#include "clang/AST/Expr.h"

namespace llvm::Gen {

/// The type of a number, taken apart. A vector is one row.
struct Shape {
  enum KindType { Scalar, Vector, Matrix };
  clang::QualType Element;
  KindType Kind = Scalar;
  unsigned Rows = 1, Columns = 1;

  /// Nothing if \p Ty is no number. An unscoped enumeration is its integer.
  static std::optional<Shape> get(clang::QualType Ty);
  static Shape of(const clang::Expr *Number) { return *get(Number->getType()); }

  unsigned size() const { return Rows * Columns; }
  bool isBool() const { return Element->isBooleanType(); }
  bool isFloat() const { return Element->isFloatingType(); }
  Shape with(clang::QualType Other) const {
    return {Other, Kind, Rows, Columns};
  }
  /// The vector that holds a matrix, column by column.
  Shape flat() const {
    return Kind == Matrix ? Shape{Element, Vector, 1, size()} : *this;
  }
  /// Whether HLSL repeats, cuts or reshapes this to \p To without a cast.
  bool fits(const Shape &To) const;
};

inline bool isMatrix(const clang::Expr *E) {
  return E->getType()->isConstantMatrixType();
}

class Builder {
public:
  using Expr = clang::Expr;

  Builder(Shader &S, clang::SourceLocation Loc) : S(S), AST(S.AST), Loc(Loc) {}
  Builder(Shader &S, const Expr &At) : Builder(S, At.getExprLoc()) {}

  clang::QualType getType(const Shape &Of) const;
  bool isConstant(const Expr *E) const;

  Expr *integer(unsigned Value) const;
  Expr *cast(clang::CastKind Kind, clang::QualType Ty, Expr *E,
             clang::ExprValueKind Category = clang::VK_PRValue) const;
  Expr *load(Expr *E) const;
  /// A conversion from or to a matrix is one cast, for lowerMatrices.
  Expr *convert(Expr *E, const Shape &To) const;
  Expr *unary(clang::UnaryOperatorKind Opcode, Expr *E,
              clang::QualType Ty) const;
  /// The operands are values of one type.
  Expr *binary(clang::BinaryOperatorKind Opcode, Expr *LHS, Expr *RHS) const;
  Expr *assign(Expr *Place, Expr *Value) const;
  Expr *list(clang::QualType Ty, ArrayRef<Expr *> Elements) const;

  /// Of an array or a vector.
  Expr *element(Expr *Base, Expr *Index) const;
  Expr *element(Expr *Matrix, Expr *Row, Expr *Column) const;
  Expr *swizzle(Expr *Vector, ArrayRef<unsigned> Indices) const;
  /// The bases and members of a struct, or the elements of anything else, in
  /// the order of an initializer list. \p Whole is evaluated for each.
  SmallVector<Expr *> split(Expr *Whole) const;

  // These add statements, which finish() puts in front of the result.

  void add(clang::Stmt *Statement) { Statements.push_back(Statement); }
  /// A new variable, as an lvalue. \p Init may be null.
  Expr *declare(clang::QualType Ty, Expr *Init);
  /// The value that \p E has now, to be used any number of times.
  Expr *keep(Expr *E);
  /// The same for the object that \p E stands for.
  Expr *pin(Expr *E);
  /// Gives \p Result, in a form that can stand where \p Replaced did.
  Expr *finish(Expr *Result, const Expr &Replaced);

private:
  Shader &S;
  clang::ASTContext &AST;
  clang::SourceLocation Loc;
  SmallVector<clang::Stmt *> Statements;
};

} // namespace llvm::Gen

#endif
