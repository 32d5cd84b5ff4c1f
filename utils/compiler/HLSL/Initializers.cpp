// Initializer lists, constructors, and casts of structs and arrays. Each takes
// its operands apart into scalars, and a matrix goes row by row.

#include "Builder.h"
#include "Expressions.h"
#include "Requests.h"
#include "clang/AST/ExprCXX.h"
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

static void appendWithoutMatrices(const Builder &B, Expr *E,
                                  SmallVectorImpl<Expr *> &Out) {
  if (!holdsMatrix(E->getType()))
    return Out.push_back(E);
  for (Expr *Part : B.split(E))
    appendWithoutMatrices(B, Part, Out);
}

void Gen::splitListOperands(Shader &S, InitListExpr &List) {
  if (List.isTypeDependent() || List.containsErrors())
    return;
  SmallVector<Expr *> Operands, Parts;
  appendOperands(List, Operands);
  bool HasEffects =
      any_of(Operands, [&](const Expr *E) { return E->HasSideEffects(S.AST); });

  auto B = std::make_unique<Builder>(S, List);
  bool HasVariables = false;
  for (Expr *E : Operands) {
    bool IsNumber = Shape::get(E->getType()).has_value();
    bool IsRepeated = !E->getType()->isScalarType() && !isVariable(E);
    if ((IsNumber || E->getType()->isAggregateType()) &&
        (HasEffects || IsRepeated) && !B->isConstant(E)) {
      ExprResult Value = IsNumber ? S.Sema.DefaultLvalueConversion(E) : E;
      E = IsNumber && Value.isUsable()
              ? B->declare(Value.get()->getType(), Value.get())
              : B->pin(E);
      HasVariables = true;
    }
    appendWithoutMatrices(*B, E, Parts);
  }

  Lists &Known = S.get<Lists>();
  if (HasVariables)
    Known.Variables[&List] = std::move(B);
  Known.Written.emplace_back(&List, List.inits());
  List.resizeInits(S.AST, Parts.size());
  for (auto [I, Part] : enumerate(Parts))
    List.setInit(I, Part);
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
  for (auto &[List, Operands] : reverse(Written)) {
    List->resizeInits(S.AST, Operands.size());
    for (auto [I, Operand] : enumerate(Operands))
      List->setInit(I, Operand);
  }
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

static void appendScalars(const Builder &B, Expr *E,
                          SmallVectorImpl<Expr *> &Out) {
  if (E->getType()->isScalarType())
    return Out.push_back(E);
  for (Expr *Part : B.split(E))
    appendScalars(B, Part, Out);
}

/// A value of the type of \p Like, which is never evaluated, from the scalars
/// that \p Next gives.
static Expr *assemble(const Builder &B, Expr *Like,
                      function_ref<Expr *()> Next) {
  QualType Ty = Like->getType().getUnqualifiedType();
  if (Ty->isScalarType()) {
    const EnumDecl *Enum = Ty->getAsEnumDecl();
    Expr *Value = B.convert(Next(), {Enum ? Enum->getIntegerType() : Ty});
    return Enum ? B.cast(CK_IntegralCast, Ty, Value) : Value;
  }
  auto Parts = map_to_vector(
      B.split(Like), [&](Expr *Part) { return assemble(B, Part, Next); });
  if (!isMatrix(Like))
    return B.list(Ty, Parts);
  Shape Of = Shape::of(Like);
  return B.cast(CK_HLSLElementwiseCast, Ty,
                B.list(B.getType(Of.flat()), Parts));
}

Expr *Gen::castAggregates(Shader &S, Expr &E) {
  auto *Cast = dyn_cast<CastExpr>(&E);
  if (!Cast ||
      !is_contained({CK_HLSLElementwiseCast, CK_HLSLAggregateSplatCast},
                    Cast->getCastKind()))
    return &E;
  Expr *Operand = Cast->getSubExpr();
  bool IsNumber = Shape::get(Operand->getType()).has_value();
  if ((IsNumber && Shape::get(E.getType())) ||
      (!holdsMatrix(E.getType()) && !holdsMatrix(Operand->getType())))
    return &E;

  Builder B(S, E);
  if (auto *Load = dyn_cast<ImplicitCastExpr>(Operand);
      Load && !IsNumber &&
      is_contained({CK_LValueToRValue, CK_HLSLArrayRValue},
                   Load->getCastKind()))
    Operand = Load->getSubExpr();
  SmallVector<Expr *> Scalars;
  appendScalars(B, IsNumber ? B.keep(Operand) : B.pin(Operand), Scalars);
  bool Repeats = Cast->getCastKind() == CK_HLSLAggregateSplatCast;
  size_t Taken = 0;
  return B.finish(
      assemble(B, &E, [&] { return Scalars[Repeats ? 0 : Taken++]; }), E);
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
