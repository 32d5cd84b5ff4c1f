// Gives operators the types that DXC does. Each works by component, after its
// operands have been brought to one shape and one type of component.

#include "Expressions.h"
#include "Literals.h"
#include "Requests.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace llvm;
using namespace llvm::Gen;

static bool areNumbers(ArrayRef<Expr *> Operands) {
  return all_of(Operands,
                [](const Expr *E) { return Shape::get(E->getType()); });
}

/// Before HLSL 2021, the operators &&, || and ?: work by component and evaluate
/// all their operands.
static bool hasShortCircuits(const Shader &S) {
  return S.AST.getLangOpts().getHLSLVersion() >= LangOptions::HLSL_2021;
}

/// Converts an operand. Sema must know of the load, or a constant that has no
/// definition would need one.
static Expr *convertOperand(Shader &S, Expr *E, const Shape &To) {
  ExprResult Value = S.Sema.DefaultLvalueConversion(E);
  return Builder(S, *E).convert(Value.isUsable() ? Value.get() : E, To);
}

/// A single component is repeated, and otherwise the larger operand is cut.
static std::optional<Shape> getCommonShape(Shape A, Shape B) {
  if (A.size() < B.size() || (A.size() == B.size() && A.Kind == Shape::Scalar))
    std::swap(A, B);
  if (B.fits(A))
    return A;
  return A.fits(B) ? std::optional(B) : std::nullopt;
}

static bool isWritable(const Shader &S, const Expr *E) {
  return E->isModifiableLvalue(S.AST) == Expr::MLV_Valid;
}

static QualType promoteBool(const Shader &S, QualType Element) {
  return Element->isBooleanType() ? S.AST.IntTy : Element;
}

/// The type of the components in which \p Opcode works, or null if it cannot.
static QualType getWorkingElement(const Shader &S, BinaryOperatorKind Opcode,
                                  ArrayRef<Expr *> Operands) {
  if (BinaryOperator::isLogicalOp(Opcode))
    return S.AST.BoolTy;
  QualType Common = getCommonElement(S, Operands);
  if (BinaryOperator::isComparisonOp(Opcode))
    return Common;
  bool IsShift = BinaryOperator::isShiftOp(Opcode);
  if (Common->isFloatingType() &&
      (IsShift || BinaryOperator::isBitwiseOp(Opcode)))
    return {};
  if (IsShift && isUntyped(S, Operands[0]) && !isUntyped(S, Operands[1]))
    return Common == S.AST.UnsignedIntTy ? Common : QualType(S.AST.IntTy);
  return promoteBool(S, IsShift ? Shape::of(Operands[0]).Element : Common);
}

/// Whether C's conversions lead to \p Working too, so that Sema can go on and
/// give its warnings.
static bool isSameInC(const Shader &S, ArrayRef<Expr *> Operands,
                      QualType Working) {
  return !Working->isBooleanType() && S.AST.getTypeSize(Working) >= 32 &&
         all_of(Operands, [&](const Expr *E) {
           Shape Operand = Shape::of(E);
           return Operand.Kind == Shape::Scalar && !E->getSourceBitField() &&
                  (Operand.Element == Working ||
                   Operand.Element == S.AST.IntTy);
         });
}

/// Clang masks the count of a shift that it emits, but not of one that it
/// folds.
static Expr *maskCount(Shader &S, Expr *Count) {
  Builder B(S, *Count);
  if (!B.isConstant(Count))
    return Count;
  Shape Of = Shape::of(Count);
  Expr *Mask = B.integer(S.AST.getIntWidth(Of.Element) - 1);
  return B.binary(BO_And, Count, B.convert(Mask, Of));
}

void Gen::typeBinaryOperator(Shader &S, BinaryRequest &R) {
  if (!R.Result.isUnset() || !areNumbers(R.Operands) || R.Opcode == BO_Comma ||
      R.Opcode == BO_Assign)
    return;
  bool Assigns = BinaryOperator::isCompoundAssignmentOp(R.Opcode);
  BinaryOperatorKind Opcode =
      Assigns ? BinaryOperator::getOpForCompoundAssignment(R.Opcode) : R.Opcode;
  // Sema reports what is wrong with these.
  if ((BinaryOperator::isLogicalOp(Opcode) && hasShortCircuits(S)) ||
      (Assigns && (!isWritable(S, R[0]) || R[0]->getType()->isEnumeralType())))
    return;

  Shape Left = Shape::of(R[0]), Right = Shape::of(R[1]);
  std::optional<Shape> Working = Assigns ? Left : getCommonShape(Left, Right);
  QualType Element = getWorkingElement(S, Opcode, R.Operands);
  if (!Working || Element.isNull() || !Right.fits(*Working)) {
    ExprResult LHS = R[0], RHS = R[1];
    S.Sema.InvalidOperands(R.Loc, LHS, RHS);
    R.Result = ExprError();
    return;
  }
  Working->Element = Element;
  bool IsShift = BinaryOperator::isShiftOp(Opcode);
  if (!IsShift && isSameInC(S, R.Operands, Element))
    return;

  Builder B(S, R.Loc);
  Expr *RHS = convertOperand(S, R[1], *Working);
  if (Assigns) {
    QualType Ty = B.getType(*Working);
    R.Result = CompoundAssignOperator::Create(
        S.AST, R[0], RHS, R.Opcode, R[0]->getType(), VK_LValue,
        R[0]->getObjectKind(), R.Loc, FPOptionsOverride(), Ty, Ty);
    return;
  }
  if (BinaryOperator::isLogicalOp(Opcode))
    Opcode = Opcode == BO_LAnd ? BO_And : BO_Or;
  R.Result = B.binary(Opcode, convertOperand(S, R[0], *Working),
                      IsShift ? maskCount(S, RHS) : RHS);
}

void Gen::typeUnaryOperator(Shader &S, UnaryRequest &R) {
  std::optional<Shape> Of = Shape::get(R[0]->getType());
  if (!Of)
    return;
  Builder B(S, R.Loc);
  if (UnaryOperator::isIncrementDecrementOp(R.Opcode)) {
    if (Of->Kind != Shape::Scalar && !Of->isBool() && isWritable(S, R[0]))
      R.Result = B.unary(R.Opcode, R[0],
                         UnaryOperator::isPrefix(R.Opcode) ? R[0]->getType()
                                                           : B.getType(*Of));
    return;
  }
  if (!UnaryOperator::isArithmeticOp(R.Opcode) ||
      (R.Opcode == UO_Not && Of->isFloat()))
    return;
  Of->Element =
      R.Opcode == UO_LNot ? S.AST.BoolTy : promoteBool(S, Of->Element);
  if (!isSameInC(S, R.Operands, Of->Element))
    R.Result = B.unary(R.Opcode, convertOperand(S, R[0], *Of), B.getType(*Of));
}

void Gen::typeConditional(Shader &S, ConditionalRequest &R) {
  if (!areNumbers(R.Operands) ||
      (R[1]->getType()->isEnumeralType() && R[2]->getType()->isEnumeralType()))
    return;
  Shape Condition = Shape::of(R[0]);
  std::optional<Shape> Result =
      getCommonShape(Shape::of(R[1]), Shape::of(R[2]));
  if (Result && Condition.size() > 1)
    Result = getCommonShape(*Result, Condition);
  if (!Result)
    return;
  Result->Element = getCommonElement(S, R.Operands.drop_front());
  Condition = Condition.size() > 1 ? *Result : Shape();
  R.Result = new (S.AST) ConditionalOperator(
      convertOperand(S, R[0], Condition.with(S.AST.BoolTy)), R.Loc,
      convertOperand(S, R[1], *Result), R.Loc, convertOperand(S, R[2], *Result),
      Builder(S, R.Loc).getType(*Result), VK_PRValue, OK_Ordinary);
}

void Gen::allowReshaping(Shader &S) {
  S.Sema.getDiagnostics().setSeverity(diag::warn_impcast_matrix_scalar,
                                      diag::Severity::Ignored, {});
}

void Gen::reshapeInitializer(Shader &S, ConversionRequest &R) {
  std::optional<Shape> From = Shape::get(R[0]->getType()),
                       To = Shape::get(R.Type);
  if (!From || !To || !From->fits(*To) || R.Type->isEnumeralType() ||
      S.AST.hasSameUnqualifiedType(R[0]->getType(), R.Type))
    return;
  if (From->Kind == Shape::Matrix || To->Kind == Shape::Matrix ||
      (From->Kind == Shape::Vector && From->size() < To->size()))
    R[0] = convertOperand(S, R[0], *To);
}

void Gen::reshapeAssignedValue(Shader &S, BinaryRequest &R) {
  ConversionRequest Conversion = {{R.Loc, R[1]}, R[0]->getType()};
  if (R.Opcode == BO_Assign)
    reshapeInitializer(S, Conversion);
}

void Gen::convertIndex(Shader &S, SubscriptRequest &R) {
  std::optional<Shape> Index = Shape::get(R[1]->getType());
  if (Index && !R[0]->getType()->isRecordType() && Index->size() == 1 &&
      (Index->isFloat() || Index->isBool() || Index->Kind != Shape::Scalar))
    R[1] = convertOperand(S, R[1], {S.AST.UnsignedIntTy});
  if (auto *Row = dyn_cast<MatrixSingleSubscriptExpr>(R[0]->IgnoreParens()))
    R.Result = S.Sema.CreateBuiltinMatrixSubscriptExpr(
        Row->getBase(), Row->getRowIdx(), R[1], R.Loc);
}

/// Whether Clang's code generator cannot update \p Place where it is.
static bool needsSeparateUpdate(const Expr *Place) {
  return Shape::get(Place->getType()) &&
         (Shape::of(Place).Kind != Shape::Scalar ||
          (Shape::of(Place).isBool() && !Place->isOrdinaryOrBitFieldObject()));
}

// v[i++] *= x  ->  { y = x; j = i++; v[j] = (int2)((float2)v[j] * y); }
Expr *Gen::separateUpdates(Shader &S, Expr &E) {
  Builder B(S, E);
  if (auto *Op = dyn_cast<CompoundAssignOperator>(&E);
      Op && needsSeparateUpdate(Op->getLHS())) {
    Shape Working = *Shape::get(Op->getComputationLHSType());
    Expr *RHS = B.keep(B.convert(Op->getRHS(), Working));
    Expr *Place = B.pin(Op->getLHS());
    Expr *New = B.binary(Op->getOpForCompoundAssignment(Op->getOpcode()),
                         B.convert(Place, Working), RHS);
    New = B.keep(B.convert(New, Shape::of(Place)));
    B.add(B.assign(Place, New));
    return B.finish(New, E);
  }
  if (auto *Op = dyn_cast<UnaryOperator>(&E);
      Op && Op->isIncrementDecrementOp() &&
      needsSeparateUpdate(Op->getSubExpr())) {
    Expr *Place = B.pin(Op->getSubExpr()), *Old = B.keep(Place);
    Expr *New = B.binary(Op->isIncrementOp() ? BO_Add : BO_Sub, Old,
                         B.convert(B.integer(1), Shape::of(Old)));
    B.add(B.assign(Place, New));
    return B.finish(Op->isPrefix() ? New : Old, E);
  }
  return &E;
}

Expr *Gen::evaluateBothChoices(Shader &S, Expr &E) {
  auto *Op = dyn_cast<ConditionalOperator>(&E);
  if (!Op || hasShortCircuits(S) || !Shape::get(E.getType()))
    return &E;
  Builder B(S, E);
  for (Stmt *&Operand : Op->children())
    Operand = B.keep(cast<Expr>(Operand));
  return B.finish(Op, E);
}
