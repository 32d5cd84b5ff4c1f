// Initializer lists, constructors, and casts of structs and arrays. Each takes
// its operands apart into scalars, and a matrix goes row by row.

#include "Builder.h"
#include "Expressions.h"
#include "Requests.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;
using namespace llvm::Gen;

namespace {
struct Lists {
  /// Holds the variables that a list, as it is written, reads its operands
  /// from.
  DenseMap<const InitListExpr *, std::unique_ptr<Builder>> Variables;
  /// The operands that some lists had in the source.
  SmallVector<std::pair<InitListExpr *, SmallVector<Expr *, 4>>, 0> Written;
};
} // namespace

/// Whether \p E may be evaluated once for each of its scalars.
static bool isVariable(const Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return isVariable(Member->getBase());
  if (const auto *Swizzle = dyn_cast<ExtVectorElementExpr>(E))
    return isVariable(Swizzle->getBase());
  return isa<DeclRefExpr, CXXThisExpr>(E);
}

static void appendOperands(InitListExpr &List, SmallVectorImpl<Expr *> &Out) {
  for (Expr *E : List.inits())
    if (auto *Nested = dyn_cast<InitListExpr>(E))
      appendOperands(*Nested, Out);
    else
      Out.push_back(E);
}

/// Whether a list takes a \p Ty whole. Besides a scalar, a resource is such.
static bool isLeaf(QualType Ty) {
  return !Ty->isConstantArrayType() && !Ty->isVectorType() &&
         !Ty->isMatrixType() && !(Ty->isRecordType() && Ty->isAggregateType());
}

static void appendLeaves(const Builder &B, Expr *E,
                         SmallVectorImpl<Expr *> &Out) {
  if (isLeaf(E->getType()))
    return Out.push_back(E);
  for (Expr *Part : B.split(E))
    appendLeaves(B, Part, Out);
}

/// Nested lists in the form of \p Like, which is never evaluated. \p Make gives
/// each leaf, and \p Close may change each list.
static Expr *assemble(const Builder &B, Expr *Like,
                      function_ref<Expr *(QualType)> Make,
                      function_ref<Expr *(Expr *)> Close) {
  QualType Ty = Like->getType().getUnqualifiedType();
  if (isLeaf(Ty))
    return Make(Ty);
  return Close(B.list(Ty, map_to_vector(B.split(Like), [&](Expr *Part) {
                        return assemble(B, Part, Make, Close);
                      })));
}

static void setOperands(Shader &S, InitListExpr &List,
                        ArrayRef<Expr *> Operands) {
  List.resizeInits(S.AST, Operands.size());
  for (auto [I, Operand] : enumerate(Operands))
    List.setInit(I, Operand);
}

/// Each operand is evaluated once, and in its turn.
static SmallVector<Expr *> getLeaves(Shader &S, InitListExpr &List) {
  SmallVector<Expr *> Operands, Leaves;
  appendOperands(List, Operands);
  bool HasEffects =
      any_of(Operands, [&](const Expr *E) { return E->HasSideEffects(S.AST); });
  auto B = std::make_unique<Builder>(S, List);
  bool HasVariables = false;
  for (Expr *E : Operands) {
    bool IsNumber = Shape::get(E->getType()).has_value();
    bool NeedsVariable = isLeaf(E->getType()) ? IsNumber && HasEffects
                                              : HasEffects || !isVariable(E);
    // Sema lets a default argument name no local variable.
    if (S.Sema.currentEvaluationContext().Context ==
        Sema::ExpressionEvaluationContext::PotentiallyEvaluatedIfUsed) {
      if (!isLeaf(E->getType()) && E->HasSideEffects(S.AST))
        S.refuse(E->getExprLoc(), "this computation in a default argument");
    } else if (NeedsVariable && !B->isConstant(E)) {
      ExprResult Value =
          IsNumber ? S.Sema.DefaultLvalueConversion(E) : ExprEmpty();
      E = Value.isUsable() ? B->declare(Value.get()->getType(), Value.get())
                           : B->pin(E);
      HasVariables = true;
    }
    appendLeaves(*B, E, Leaves);
  }
  if (HasVariables)
    S.get<Lists>().Variables[&List] = std::move(B);
  return Leaves;
}

void Gen::matchList(Shader &S, ListRequest &R) {
  QualType Ty = R.Type.getNonReferenceType();
  const ArrayType *Unsized = S.AST.getAsIncompleteArrayType(Ty);
  if (R.List.isTypeDependent() || R.List.containsErrors() ||
      (!Unsized && !S.Sema.isCompleteType(R.Loc, Ty)))
    return;
  Builder B(S, R.Loc);
  auto MakeLike = [&](QualType Of) {
    return new (S.AST) OpaqueValueExpr(R.Loc, Of, VK_LValue);
  };
  SmallVector<Expr *> Leaves = getLeaves(S, R.List), Places;
  appendLeaves(B, MakeLike(Unsized ? Unsized->getElementType() : Ty), Places);
  size_t Count =
      Unsized && !Places.empty() ? divideCeil(Leaves.size(), Places.size()) : 1;
  R.Result = ExprError();
  if (size_t Wanted = Count * Places.size(); Wanted != Leaves.size()) {
    S.Sema.Diag(R.Loc, diag::err_hlsl_incorrect_num_initializers)
        << (Leaves.size() > Wanted) << S.AST.removeAddrSpaceQualType(Ty)
        << Wanted << Leaves.size();
    return;
  }
  if (Unsized)
    Ty = S.AST.getConstantArrayType(Unsized->getElementType(), APInt(64, Count),
                                    /*SizeExpr=*/nullptr,
                                    ArraySizeModifier::Normal, 0);

  bool Fails = false;
  Expr **Next = Leaves.begin();
  auto Convert = [&](QualType To) {
    Expr *Leaf = *Next++;
    ExprResult Value = S.Sema.PerformCopyInitialization(
        InitializedEntity::InitializeParameter(S.AST, To, /*Consumed=*/false),
        Leaf->getBeginLoc(), Leaf);
    Fails |= Value.isInvalid();
    return Value.isInvalid() ? Leaf : Value.get();
  };
  Expr *Whole =
      assemble(B, MakeLike(Ty), Convert, [](Expr *List) { return List; });
  if (Fails)
    return;
  S.get<Lists>().Written.emplace_back(&R.List, R.List.inits());
  setOperands(S, R.List,
              isLeaf(Ty) ? ArrayRef(Whole)
                         : cast<InitListExpr>(Whole)->inits());
  R.Result = &R.List;
}

// DXC converts one array to any other that has as many scalars.
void Gen::refuseArrayConversion(Shader &S, ConversionRequest &R) {
  const ConstantArrayType *From = S.AST.getAsConstantArrayType(R[0]->getType());
  const ConstantArrayType *To = S.AST.getAsConstantArrayType(R.Type);
  if (R.IsCast || !From || !To || isa<InitListExpr>(R[0]) ||
      R.Type->isDependentType() || From->getSize() == To->getSize())
    return;
  S.refuse(R[0]->getExprLoc(),
           "the conversion of an array to another length without a cast");
  R.Result = ExprError();
}

void Gen::openConstructorOperand(Shader &S, ConstructorRequest &R) {
  std::optional<Shape> To = Shape::get(R.Type->getType());
  if (!To || R.Operands.size() != 1)
    return;
  if (auto *List = dyn_cast<InitListExpr>(R[0]);
      List && List->getNumInits() > 1) {
    SmallVector<Expr *> Operands(List->inits());
    R.Result = S.Sema.BuildCXXTypeConstructExpr(R.Type, R.Loc, Operands, R.End,
                                                /*ListInitialization=*/false);
  } else if (isMatrix(R[0]) && Shape::of(R[0]).size() == To->size()) {
    R[0] = Builder(S, R.Loc).convert(R[0], Shape::of(R[0]).flat());
  } else {
    ConversionRequest Conversion = {{R.Loc, R.Operands}, R.Type->getType()};
    reshapeInitializer(S, Conversion);
  }
}

// Sema has made its own copy of each by now.
void Gen::restoreWrittenLists(Shader &S, Decl &) {
  auto &Written = S.get<Lists>().Written;
  for (auto &[List, Operands] : reverse(Written))
    setOperands(S, *List, Operands);
  Written.clear();
}

Expr *Gen::declareListVariables(Shader &S, Expr &E) {
  auto *List = dyn_cast<InitListExpr>(&E);
  auto &Variables = S.get<Lists>().Variables;
  auto Found = Variables.find(List ? List->getSyntacticForm() : nullptr);
  if (Found == Variables.end())
    return &E;
  Expr *Result = Found->second->finish(List, E);
  Variables.erase(Found);
  return cast<Expr>(S.rewrite(Result, [&](Stmt &Inner) {
    return isa<Expr>(Inner) ? declareListVariables(S, cast<Expr>(Inner))
                            : &Inner;
  }));
}

Expr *Gen::castAggregates(Shader &S, Expr &E) {
  auto *Cast = dyn_cast<CastExpr>(&E);
  if (!Cast ||
      !is_contained({CK_HLSLElementwiseCast, CK_HLSLAggregateSplatCast},
                    Cast->getCastKind()))
    return &E;
  Expr *Operand = Cast->getSubExpr();
  bool IsNumber = Shape::get(Operand->getType()).has_value();
  if (IsNumber && Shape::get(E.getType()))
    return &E;

  Builder B(S, E);
  if (auto *Load = dyn_cast<ImplicitCastExpr>(Operand);
      Load && !IsNumber &&
      is_contained({CK_LValueToRValue, CK_HLSLArrayRValue},
                   Load->getCastKind()))
    Operand = Load->getSubExpr();
  SmallVector<Expr *> Scalars;
  appendLeaves(B, IsNumber ? B.keep(Operand) : B.pin(Operand), Scalars);

  bool Repeats = Cast->getCastKind() == CK_HLSLAggregateSplatCast;
  size_t Taken = 0;
  auto Convert = [&](QualType To) {
    const EnumDecl *Enum = To->getAsEnumDecl();
    Expr *Value = B.convert(Scalars[Repeats ? 0 : Taken++],
                            {Enum ? Enum->getIntegerType() : To});
    return Enum ? B.cast(CK_IntegralCast, To, Value) : Value;
  };
  // The code generator would take the list of a matrix column by column.
  auto Close = [&](Expr *List) {
    if (!isMatrix(List))
      return List;
    Shape Of = Shape::of(List);
    List->setType(B.getType(Of.flat()));
    return B.convert(List, Of);
  };
  return B.finish(assemble(B, &E, Convert, Close), E);
}

// Clang would emit the same variables for each call.
Expr *Gen::refuseComputedDefaults(Shader &S, Expr &E) {
  if (auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    S.rewrite(Default->getExpr(), [&](Stmt &Node) {
      if (isa<StmtExpr>(Node))
        S.refuse(Node.getBeginLoc(), "this computation in a default argument");
      return &Node;
    });
  return &E;
}
