// The parts of a vector or a matrix that a swizzle, a row or a member such as
// _m01 names. In a matrix they lie apart, and each is read or written by
// itself.

#include "Builder.h"
#include "Expressions.h"
#include "Requests.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;
using namespace llvm::Gen;

/// The places in the flat vector that a name such as _m00_m11 or _11_22 lists.
/// None if it is no such name.
static SmallVector<unsigned, 4> parseMembers(StringRef Name, const Shape &Of) {
  SmallVector<unsigned, 4> Indices;
  bool IsZeroBased = Name.starts_with("_m");
  char First = IsZeroBased ? '0' : '1';
  while (!Name.empty()) {
    if (!Name.consume_front(IsZeroBased ? "_m" : "_") || Name.size() < 2)
      return {};
    unsigned Row = Name[0] - First, Column = Name[1] - First;
    if (Row >= Of.Rows || Column >= Of.Columns || Indices.size() == 4)
      return {};
    Indices.push_back(Column * Of.Rows + Row);
    Name = Name.drop_front(2);
  }
  return Indices;
}

// Several members become a swizzle of the matrix as a flat vector, which an
// instantiation brings here again.
void Gen::findMatrixMembers(Shader &S, MemberRequest &R) {
  if (!isMatrix(R[0]))
    return;
  Shape Of = Shape::of(R[0]);
  SmallVector<unsigned, 4> Indices = parseMembers(R.Name, Of);
  if (S.Sema.inTemplateInstantiation() && R.Name.starts_with("s") &&
      all_of(R.Name.drop_front(),
             [&](char C) { return hexDigitValue(C) < Of.size(); }))
    transform(R.Name.drop_front(), std::back_inserter(Indices), hexDigitValue);

  Builder B(S, R.Loc);
  if (Indices.size() == 1) {
    R.Result = B.element(R[0], B.integer(Indices[0] % Of.Rows),
                         B.integer(Indices[0] / Of.Rows));
  } else if (!Indices.empty()) {
    QualType Flat = S.AST.getQualifiedType(B.getType(Of.flat()),
                                           R[0]->getType().getQualifiers());
    CastKind Kind = R[0]->isPRValue() ? CK_BitCast : CK_LValueBitCast;
    R.Result =
        B.swizzle(B.cast(Kind, Flat, R[0], R[0]->getValueKind()), Indices);
  }
}

// Clang takes the scalar for a vector at the same address, which a component
// or a bit field lacks.
void Gen::loadSwizzledComponent(Shader &S, MemberRequest &R) {
  if (!R[0]->getType()->isArithmeticType() || R[0]->isPRValue())
    return;
  if (R.Name == "x" || R.Name == "r")
    R.Result = R[0];
  else if (R[0]->getObjectKind() != OK_Ordinary)
    R[0] = Builder(S, R.Loc).load(R[0]);
}

/// The matrix, if \p E is the flat vector that findMatrixMembers makes of one.
static Expr *getFlattenedMatrix(Expr *E) {
  auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  return Cast && Cast->getCastKind() == CK_LValueBitCast &&
                 isMatrix(Cast->getSubExpr())
             ? Cast->getSubExpr()
             : nullptr;
}

/// What \p E picks from, after any number of swizzles.
static Expr *ignoreSwizzles(Expr *E) {
  E = E->IgnoreParens();
  if (auto *Swizzle = dyn_cast<ExtVectorElementExpr>(E))
    return ignoreSwizzles(Swizzle->getBase());
  if (auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == CK_NoOp)
    return ignoreSwizzles(Cast->getSubExpr());
  return E;
}

static bool isPartOfMatrix(Expr *E) {
  Expr *Root = ignoreSwizzles(E);
  return E->isGLValue() &&
         (isa<MatrixSingleSubscriptExpr>(Root) || getFlattenedMatrix(Root));
}

/// ((T *)&Whole)[Index], which has an address.
static Expr *indexMemory(Shader &S, Expr *Whole, Expr *Index) {
  Builder B(S, *Whole);
  QualType Ty = S.AST.getQualifiedType(Shape::of(Whole).Element,
                                       Whole->getType().getQualifiers());
  Expr *Address =
      B.unary(UO_AddrOf, Whole, S.AST.getPointerType(Whole->getType()));
  return new (S.AST) ArraySubscriptExpr(
      B.cast(CK_BitCast, S.AST.getPointerType(Ty), Address), Index, Ty,
      VK_LValue, OK_Ordinary, Whole->getExprLoc());
}

/// Component \p Index of the lvalue \p E, as a subscript of a whole vector or a
/// whole matrix.
static Expr *pick(Shader &S, Expr *E, Expr *Index) {
  Builder B(S, *E);
  E = E->IgnoreParens();
  if (auto *Cast = dyn_cast<ImplicitCastExpr>(E)) {
    if (Cast->getCastKind() == CK_NoOp)
      return pick(S, Cast->getSubExpr(), Index);
    if (Cast->getCastKind() == CK_VectorSplat)
      return Cast->getSubExpr();
  }
  if (auto *Swizzle = dyn_cast<ExtVectorElementExpr>(E)) {
    SmallVector<uint32_t, 4> Indices;
    Swizzle->getEncodedElementAccess(Indices);
    auto Table =
        map_to_vector(Indices, [&](uint32_t I) { return B.integer(I); });
    QualType Ty = S.AST.getExtVectorType(S.AST.UnsignedIntTy, Table.size());
    return pick(S, Swizzle->getBase(), B.element(B.list(Ty, Table), Index));
  }
  if (auto *Row = dyn_cast<MatrixSingleSubscriptExpr>(E))
    return B.element(Row->getBase(), Row->getRowIdx(), Index);
  Expr *Matrix = getFlattenedMatrix(E);
  if (!Matrix)
    return B.element(E, Index);
  if (!B.isConstant(Index))
    return indexMemory(S, Matrix, Index);
  Expr *Rows = B.integer(Shape::of(Matrix).Rows);
  return B.element(Matrix, B.binary(BO_Rem, Index, Rows),
                   B.binary(BO_Div, Index, Rows));
}

/// \p Place is pinned.
static Expr *gather(Shader &S, Builder &B, Expr *Place) {
  Shape Of = Shape::of(Place);
  SmallVector<Expr *, 4> Elements;
  for (unsigned I = 0; I != Of.size(); ++I)
    Elements.push_back(B.load(pick(S, Place, B.integer(I))));
  return B.list(B.getType(Of), Elements);
}

/// \p Place is pinned, and \p Value kept.
static void scatter(Shader &S, Builder &B, Expr *Place, Expr *Value) {
  for (auto [I, Element] : enumerate(B.split(Value)))
    B.add(B.assign(pick(S, Place, B.integer(I)), Element));
}

// f(m[i])  ->  { j = i; v = m[j]; r = f(v); m[j] = v; r; }
static Expr *passThroughVariables(Shader &S, CallExpr &Call) {
  Builder B(S, Call);
  SmallVector<std::pair<Expr *, Expr *>> Copies;
  for (unsigned I = 0; I != Call.getNumArgs(); ++I) {
    auto *Out = dyn_cast<HLSLOutArgExpr>(Call.getArg(I)->IgnoreImpCasts());
    if (!Out || !isPartOfMatrix(Out->getArgLValue()))
      continue;
    Expr *Written = Out->getArgLValue(), *Place = B.pin(Written);
    Expr *Copy = B.declare(B.getType(Shape::of(Place)), gather(S, B, Place));
    S.rewrite(Out, [&](Stmt &E) { return &E == Written ? Copy : &E; });
    Copies.emplace_back(Place, Copy);
  }
  if (Copies.empty())
    return &Call;

  Expr *Result = B.cast(CK_ToVoid, S.AST.VoidTy, B.integer(0));
  if (Call.getType()->isVoidType())
    B.add(&Call);
  else
    Result = B.keep(&Call);
  for (auto [Place, Copy] : Copies)
    scatter(S, B, Place, Copy);
  return B.finish(Result, Call);
}

Expr *Gen::accessComponents(Shader &S, Expr &E) {
  Builder B(S, E);
  if (auto *Call = dyn_cast<CallExpr>(&E))
    return passThroughVariables(S, *Call);
  if (isa<ExtVectorElementExpr>(E) && !E.getType()->isVectorType() &&
      isPartOfMatrix(&E))
    return pick(S, &E, B.integer(0));
  if (auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E);
      Subscript && E.isGLValue())
    if (Expr *Base = Subscript->getBase();
        isa<ExtVectorElementExpr>(Base->IgnoreParens()) || isPartOfMatrix(Base))
      return pick(S, Base, Subscript->getIdx());

  if (auto *Load = dyn_cast<ImplicitCastExpr>(&E);
      Load && Load->getCastKind() == CK_LValueToRValue &&
      isPartOfMatrix(Load->getSubExpr()))
    return B.finish(gather(S, B, B.pin(Load->getSubExpr())), E);
  if (auto *Op = dyn_cast<BinaryOperator>(&E);
      Op && Op->getOpcode() == BO_Assign && isPartOfMatrix(Op->getLHS())) {
    Expr *Value = B.keep(Op->getRHS());
    scatter(S, B, B.pin(Op->getLHS()), Value);
    return B.finish(Value, E);
  }
  return &E;
}

// What accessComponents leaves is not written, as in m[i]; or (x, m[i]).y
void Gen::readRemainingParts(Shader &S, Stmt &Parent) {
  if (auto *E = dyn_cast<Expr>(&Parent); E && isPartOfMatrix(E))
    return;
  for (Stmt *&Child : Parent.children())
    if (auto *Part = dyn_cast_if_present<Expr>(Child);
        Part && isPartOfMatrix(Part)) {
      Builder B(S, *Part);
      Child = B.finish(gather(S, B, B.pin(Part)), *Part);
    }
}

// The cast that bindAtomicComponent leaves  ->  ((T *)&v)[i]
Expr *Gen::addressComponent(Shader &S, Expr &E) {
  auto *Cast = dyn_cast<ImplicitCastExpr>(&E);
  if (!Cast || Cast->getCastKind() != CK_LValueBitCast ||
      !E.getType()->isArithmeticType())
    return &E;
  Builder B(S, E);
  Expr *Component = Cast->getSubExpr()->IgnoreParens(), *Whole, *Index;
  if (isa<ExtVectorElementExpr>(Component))
    Component = pick(S, Component, B.integer(0));
  if (auto *Cell = dyn_cast<MatrixSubscriptExpr>(Component)) {
    Shape Uint = {S.AST.UnsignedIntTy};
    Whole = Cell->getBase();
    Index = B.binary(BO_Mul, B.convert(Cell->getColumnIdx(), Uint),
                     B.integer(Shape::of(Whole).Rows));
    Index = B.binary(BO_Add, Index, B.convert(Cell->getRowIdx(), Uint));
  } else if (auto *Subscript = dyn_cast<ArraySubscriptExpr>(Component);
             Subscript && E.getObjectKind() != Component->getObjectKind()) {
    Whole = Subscript->getBase();
    Index = Subscript->getIdx();
  } else {
    return Component;
  }
  return indexMemory(S, Whole, Index);
}
