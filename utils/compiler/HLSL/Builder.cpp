// The nodes are made without Sema, in forms that Clang's code generator gets
// right. Values are kept in variables, never in an OpaqueValueExpr: in an
// initializer list Clang evaluates those ahead of their conditions.

#include "Builder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm::Gen;

std::optional<Shape> Shape::get(QualType Ty) {
  Ty = Ty.getCanonicalType().getUnqualifiedType();
  if (Ty->isDependentType())
    return std::nullopt;
  if (const auto *V = dyn_cast<ExtVectorType>(Ty))
    return Shape{V->getElementType().getUnqualifiedType(), Vector, 1,
                 V->getNumElements()};
  if (const auto *M = dyn_cast<ConstantMatrixType>(Ty))
    return Shape{M->getElementType().getUnqualifiedType(), Matrix,
                 M->getNumRows(), M->getNumColumns()};
  if (!Ty->isArithmeticType())
    return std::nullopt;
  const EnumDecl *Enum = Ty->getAsEnumDecl();
  return Shape{Enum ? Enum->getPromotionType().getCanonicalType() : Ty};
}

bool Shape::fits(const Shape &To) const {
  if (size() == 1 || To.size() == 1)
    return true;
  if (Kind == To.Kind)
    return Rows >= To.Rows && Columns >= To.Columns;
  const Shape &Grid = Kind == Matrix ? *this : To;
  return Grid.Rows == 1 || Grid.Columns == 1 ? size() >= To.size()
                                             : size() == To.size();
}

QualType Builder::getType(const Shape &Of) const {
  if (Of.Kind == Shape::Matrix)
    return AST.getConstantMatrixType(Of.Element, Of.Rows, Of.Columns);
  return Of.Kind == Shape::Vector ? AST.getExtVectorType(Of.Element, Of.Columns)
                                  : Of.Element;
}

bool Builder::isConstant(const Expr *E) const {
  return !E->isValueDependent() && Shape::get(E->getType()) &&
         E->isEvaluatable(AST);
}

Expr *Builder::integer(unsigned Value) const {
  return IntegerLiteral::Create(AST, llvm::APInt(32, Value), AST.UnsignedIntTy,
                                Loc);
}

Expr *Builder::cast(CastKind Kind, QualType Ty, Expr *E,
                    ExprValueKind Category) const {
  return ImplicitCastExpr::Create(AST, Ty, Kind, E, /*BasePath=*/nullptr,
                                  Category, FPOptionsOverride());
}

Expr *Builder::load(Expr *E) const {
  return E->isPRValue()
             ? E
             : cast(CK_LValueToRValue, E->getType().getUnqualifiedType(), E);
}

static CastKind getElementCast(const Shape &From, const Shape &To) {
  if (To.isBool())
    return From.isFloat() ? CK_FloatingToBoolean : CK_IntegralToBoolean;
  if (To.isFloat())
    return From.isFloat() ? CK_FloatingCast : CK_IntegralToFloating;
  return From.isFloat() ? CK_FloatingToIntegral : CK_IntegralCast;
}

Expr *Builder::convert(Expr *E, const Shape &To) const {
  E = load(E);
  QualType Ty = getType(To);
  if (AST.hasSameUnqualifiedType(E->getType(), Ty))
    return E;
  if (const EnumDecl *Enum = E->getType()->getAsEnumDecl())
    return convert(cast(CK_IntegralCast, Enum->getIntegerType(), E), To);
  Shape From = Shape::of(E);
  if (From.Kind == Shape::Matrix || To.Kind == Shape::Matrix)
    return cast(CK_HLSLElementwiseCast, Ty, E);

  if (From.Kind == Shape::Vector &&
      (To.Kind == Shape::Scalar || From.size() != To.size())) {
    From = From.size() == 1 ? Shape{From.Element} : To.with(From.Element);
    E = cast(CK_HLSLVectorTruncation, getType(From), E);
  }
  if (QualType Same = getType(From.with(To.Element));
      !AST.hasSameUnqualifiedType(E->getType(), Same))
    E = cast(getElementCast(From, To), Same, E);
  return From.Kind == To.Kind ? E : cast(CK_VectorSplat, Ty, E);
}

Expr *Builder::unary(UnaryOperatorKind Opcode, Expr *E, QualType Ty) const {
  bool IsPlace = Opcode == UO_Deref || UnaryOperator::isPrefix(Opcode);
  return UnaryOperator::Create(AST, E, Opcode, Ty,
                               IsPlace ? VK_LValue : VK_PRValue, OK_Ordinary,
                               Loc, /*CanOverflow=*/false, FPOptionsOverride());
}

Expr *Builder::binary(BinaryOperatorKind Opcode, Expr *LHS, Expr *RHS) const {
  Shape Result = Shape::of(LHS);
  if (BinaryOperator::isComparisonOp(Opcode))
    Result.Element = AST.BoolTy;
  return BinaryOperator::Create(AST, LHS, RHS, Opcode, getType(Result),
                                VK_PRValue, OK_Ordinary, Loc,
                                FPOptionsOverride());
}

Expr *Builder::assign(Expr *Place, Expr *Value) const {
  return BinaryOperator::Create(
      AST, Place, load(Value), BO_Assign, Place->getType(), VK_LValue,
      Place->getObjectKind(), Loc, FPOptionsOverride());
}

Expr *Builder::list(QualType Ty, ArrayRef<Expr *> Elements) const {
  auto *List = new (AST) InitListExpr(AST, Loc, Elements, Loc);
  List->setType(Ty);
  return List;
}

Expr *Builder::element(Expr *Base, Expr *Index) const {
  QualType Ty = Base->getType();
  if (Ty->isArrayType()) {
    Ty = AST.getArrayDecayedType(Ty);
    return new (AST)
        ArraySubscriptExpr(cast(CK_ArrayToPointerDecay, Ty, Base), Index,
                           Ty->getPointeeType(), VK_LValue, OK_Ordinary, Loc);
  }
  return new (AST) ArraySubscriptExpr(
      Base, Index,
      AST.getQualifiedType(Shape::of(Base).Element, Ty.getQualifiers()),
      Base->getValueKind(),
      Base->isPRValue() ? OK_Ordinary : OK_VectorComponent, Loc);
}

Expr *Builder::element(Expr *Matrix, Expr *Row, Expr *Column) const {
  return new (AST)
      MatrixSubscriptExpr(Matrix, Row, Column, Shape::of(Matrix).Element, Loc);
}

Expr *Builder::swizzle(Expr *Vector, ArrayRef<unsigned> Indices) const {
  std::string Name = "s";
  for (unsigned Index : Indices)
    Name += llvm::hexdigit(Index);
  QualType Ty = AST.getExtVectorType(Shape::of(Vector).Element, Indices.size());
  return new (AST) ExtVectorElementExpr(
      AST.getQualifiedType(Ty, Vector->getType().getQualifiers()),
      Vector->getValueKind(), Vector, AST.Idents.get(Name), Loc);
}

SmallVector<Expr *> Builder::split(Expr *Whole) const {
  SmallVector<Expr *> Parts;
  QualType Ty = Whole->getType();
  if (std::optional<Shape> Number = Shape::get(Ty)) {
    for (unsigned I = 0; I != Number->size(); ++I)
      Parts.push_back(isMatrix(Whole)
                          ? element(Whole, integer(I / Number->Columns),
                                    integer(I % Number->Columns))
                          : element(Whole, integer(I)));
    return Parts;
  }
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Ty)) {
    for (unsigned I = 0; I != Array->getZExtSize(); ++I)
      Parts.push_back(element(Whole, integer(I)));
    return Parts;
  }

  CXXRecordDecl *Record = Ty->castAsCXXRecordDecl();
  auto Qualify = [&](QualType Part) {
    return AST.getQualifiedType(Part, Ty.getQualifiers());
  };
  for (CXXBaseSpecifier &Base : Record->bases()) {
    CXXCastPath Path = {&Base};
    Parts.push_back(ImplicitCastExpr::Create(
        AST, Qualify(Base.getType()), CK_UncheckedDerivedToBase, Whole, &Path,
        VK_LValue, FPOptionsOverride()));
  }
  for (FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField())
      Parts.push_back(MemberExpr::CreateImplicit(
          AST, Whole, /*IsArrow=*/false, Field, Qualify(Field->getType()),
          VK_LValue, Field->isBitField() ? OK_BitField : OK_Ordinary));
  return Parts;
}

namespace {
/// A variable is local only if it belongs to a function, which the initializer
/// of a global lacks.
struct TemporaryOwner {
  FunctionDecl *Function = nullptr;
};
} // namespace

Expr *Builder::declare(QualType Ty, Expr *Init) {
  FunctionDecl *&Owner = S.get<TemporaryOwner>().Function;
  if (!Owner)
    Owner = FunctionDecl::Create(
        AST, AST.getTranslationUnitDecl(), Loc, Loc, &AST.Idents.get("__owner"),
        AST.getFunctionType(AST.VoidTy, {}, {}), /*TInfo=*/nullptr, SC_Static);
  auto *Var =
      VarDecl::Create(AST, Owner, Loc, Loc, &AST.Idents.get("__kept"), Ty,
                      AST.getTrivialTypeSourceInfo(Ty, Loc), SC_Auto);
  Var->setImplicit();
  Var->addAttr(NoDebugAttr::CreateImplicit(AST));
  if (Init)
    Var->setInit(Init);
  add(new (AST) DeclStmt(DeclGroupRef(Var), Loc, Loc));
  return new (AST)
      DeclRefExpr(AST, Var, /*RefersToEnclosingVariableOrCapture=*/false,
                  Ty.getNonReferenceType(), VK_LValue, Loc);
}

Expr *Builder::keep(Expr *E) {
  if (isConstant(E))
    return load(E);
  return load(declare(E->getType().getUnqualifiedType(), load(E)));
}

Expr *Builder::pin(Expr *E) {
  E = E->IgnoreParens();
  if (E->isPRValue())
    return declare(E->getType(), E);
  if (isa<DeclRefExpr, CXXThisExpr>(E))
    return E;
  if (auto *Member = dyn_cast<MemberExpr>(E); Member && !Member->isArrow())
    return MemberExpr::CreateImplicit(
        AST, pin(Member->getBase()), /*IsArrow=*/false, Member->getMemberDecl(),
        E->getType(), VK_LValue, E->getObjectKind());
  if (auto *Swizzle = dyn_cast<ExtVectorElementExpr>(E))
    return new (AST)
        ExtVectorElementExpr(E->getType(), VK_LValue, pin(Swizzle->getBase()),
                             Swizzle->getAccessor(), Loc);
  if (auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    Expr *Base = Subscript->getBase();
    if (auto *Decay = dyn_cast<ImplicitCastExpr>(Base);
        Decay && Decay->getCastKind() == CK_ArrayToPointerDecay)
      Base = Decay->getSubExpr();
    if (!Base->getType()->isPointerType()) {
      Base = pin(Base);
      return element(Base, keep(Subscript->getIdx()));
    }
  }
  if (auto *Row = dyn_cast<MatrixSingleSubscriptExpr>(E)) {
    Expr *Base = pin(Row->getBase());
    return new (AST) MatrixSingleSubscriptExpr(Base, keep(Row->getRowIdx()),
                                               E->getType(), Loc);
  }
  if (auto *Cell = dyn_cast<MatrixSubscriptExpr>(E)) {
    Expr *Base = pin(Cell->getBase()), *Row = keep(Cell->getRowIdx());
    return element(Base, Row, keep(Cell->getColumnIdx()));
  }
  if (auto *Cast = dyn_cast<ImplicitCastExpr>(E)) {
    CXXCastPath Path(Cast->path());
    return ImplicitCastExpr::Create(AST, E->getType(), Cast->getCastKind(),
                                    pin(Cast->getSubExpr()), &Path, VK_LValue,
                                    FPOptionsOverride());
  }
  // What has no address, such as the result of v.x = 1, is only read.
  if (!E->isOrdinaryOrBitFieldObject() || E->refersToBitField())
    return declare(E->getType().getUnqualifiedType(), load(E));
  return declare(AST.getLValueReferenceType(E->getType()), E);
}

Expr *Builder::finish(Expr *Result, const Expr &Replaced) {
  if (!Statements.empty()) {
    add(Result = load(Result));
    Result = new (AST) StmtExpr(
        CompoundStmt::Create(AST, Statements, FPOptionsOverride(), Loc, Loc),
        Result->getType(), Loc, Loc, /*TemplateDepth=*/0);
    Statements.clear();
  }
  if (Replaced.isPRValue())
    return load(Result);
  if (Result->isGLValue())
    return Result;
  QualType Ty = Result->getType();
  return new (AST)
      CompoundLiteralExpr(Loc, AST.getTrivialTypeSourceInfo(Ty, Loc), Ty,
                          VK_LValue, Result, /*fileScope=*/false);
}
