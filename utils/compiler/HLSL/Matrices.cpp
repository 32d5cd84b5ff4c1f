// Leaves Clang only loads, stores and single elements of matrices. All else is
// done on the flat vector, which has the same type in IR.

#include "Builder.h"
#include "Expressions.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace llvm;
using namespace llvm::Gen;

static Expr *flatten(const Builder &B, Expr *E) {
  E = B.load(E);
  return isMatrix(E) ? B.cast(CK_BitCast, B.getType(Shape::of(E).flat()), E)
                     : E;
}

static Expr *reshape(const Builder &B, Expr *Flat, const Shape &To) {
  return To.Kind == Shape::Matrix ? B.cast(CK_BitCast, B.getType(To), Flat)
                                  : Flat;
}

/// A smaller matrix is the upper left corner. Between a matrix and a vector,
/// the elements go row by row.
static Expr *convertMatrix(const Builder &B, Expr *E, const Shape &To) {
  Shape From = Shape::of(E);
  E = flatten(B, E);
  if (From.size() > 1 && To.size() > 1) {
    SmallVector<unsigned, 16> Indices;
    for (unsigned I = 0; I != To.size(); ++I) {
      unsigned Row = I % To.Rows, Column = I / To.Rows;
      if (From.Kind != To.Kind) {
        unsigned Position = Row * To.Columns + Column;
        Row = Position / From.Columns;
        Column = Position % From.Columns;
      }
      Indices.push_back(Column * From.Rows + Row);
    }
    E = B.swizzle(E, Indices);
  }
  return reshape(B, B.convert(E, To.flat()), To);
}

static Expr *lowerCast(const Builder &B, CastExpr &Cast) {
  Expr *Operand = Cast.getSubExpr();
  std::optional<Shape> To = Shape::get(Cast.getType());
  if (!To || !Shape::get(Operand->getType()) || Cast.isGLValue() ||
      is_contained(
          {CK_BitCast, CK_NoOp, CK_LValueToRValue, CK_LValueToRValueBitCast},
          Cast.getCastKind()))
    return &Cast;
  return isMatrix(&Cast) || isMatrix(Operand) ? convertMatrix(B, Operand, *To)
                                              : &Cast;
}

Expr *Gen::lowerMatrices(Shader &S, Expr &E) {
  Builder B(S, E);
  if (auto *Cast = dyn_cast<CastExpr>(&E))
    return lowerCast(B, *Cast);
  if (!isMatrix(&E) || E.isGLValue())
    return &E;

  Shape Of = Shape::of(&E);
  QualType Flat = B.getType(Of.flat());
  if (auto *Op = dyn_cast<BinaryOperator>(&E); Op && !Op->isCommaOp())
    return reshape(B,
                   B.binary(Op->getOpcode(), flatten(B, Op->getLHS()),
                            flatten(B, Op->getRHS())),
                   Of);
  if (auto *Op = dyn_cast<UnaryOperator>(&E))
    return reshape(
        B, B.unary(Op->getOpcode(), flatten(B, Op->getSubExpr()), Flat), Of);
  if (auto *Op = dyn_cast<ConditionalOperator>(&E);
      Op && isMatrix(Op->getCond())) {
    Expr *Chosen = new (S.AST) ConditionalOperator(
        flatten(B, Op->getCond()), Op->getQuestionLoc(),
        flatten(B, Op->getLHS()), Op->getColonLoc(), flatten(B, Op->getRHS()),
        Flat, VK_PRValue, OK_Ordinary);
    return reshape(B, Chosen, Of);
  }
  return &E;
}

// A comparison with zero serves whether the load gives words or bits.
Expr *Gen::loadBoolMatrices(Shader &S, Expr &E) {
  auto *Load = dyn_cast<ImplicitCastExpr>(&E);
  // The value of a statement expression goes through memory.
  if (!isa<StmtExpr>(E) && (!Load || Load->getCastKind() != CK_LValueToRValue))
    return &E;
  Builder B(S, E);
  Expr *Source = Load ? Load->getSubExpr()->IgnoreParens() : &E;
  auto *Cell = dyn_cast<MatrixSubscriptExpr>(Source);
  Expr *Matrix = Cell ? Cell->getBase() : Source;
  if (!Matrix->getType()->isConstantMatrixBoolType())
    return &E;
  Shape Of = Shape::of(Matrix);
  Expr *Value = reshape(
      B, B.cast(CK_IntegralToBoolean, B.getType(Of.flat()), B.load(Matrix)),
      Of);
  return Cell ? B.element(Value, Cell->getRowIdx(), Cell->getColumnIdx())
              : Value;
}
