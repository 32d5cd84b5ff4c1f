// Fits the arguments of an intrinsic function to what hlsl.h can declare, and
// the object of a method to what C++ asks of it.

#include "Expressions.h"
#include "Literals.h"
#include "Requests.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace llvm;
using namespace llvm::Gen;

static bool isInHeader(const NamedDecl *D) {
  const auto *Space = dyn_cast<NamespaceDecl>(D->getDeclContext());
  return Space && Space->getName() == "hlsl" &&
         D->getASTContext().getSourceManager().isInSystemHeader(
             D->getLocation());
}

static bool mayTakeMatrix(const NamedDecl *D) {
  const FunctionDecl *F = D->getAsFunction();
  return !F || any_of(F->parameters(), [](const ParmVarDecl *P) {
    QualType Ty = P->getType().getNonReferenceType();
    return Ty->isDependentType() || Ty->isMatrixType();
  });
}

/// The name of the intrinsic function that is called with numbers, if any, and
/// if the shader has no overload that may be meant.
static StringRef getIntrinsicName(const CallRequest &R) {
  if (R.Operands.empty() || !all_of(R.Operands, [](const Expr *E) {
        return Shape::get(E->getType());
      }))
    return {};
  const Expr *Callee = R.Callee->IgnoreParenImpCasts();
  if (const auto *Resolved = dyn_cast<DeclRefExpr>(Callee)) {
    const ValueDecl *F = Resolved->getDecl();
    return isInHeader(F) && F->getIdentifier() ? F->getName() : "";
  }
  const auto *Set = dyn_cast<UnresolvedLookupExpr>(Callee);
  if (!Set || Set->hasExplicitTemplateArgs() ||
      !Set->getName().isIdentifier() || none_of(Set->decls(), isInHeader))
    return {};
  bool HasMatrix = any_of(R.Operands, isMatrix);
  if (any_of(Set->decls(), [&](const NamedDecl *D) {
        return !isInHeader(D) && (!HasMatrix || mayTakeMatrix(D));
      }))
    return {};
  return Set->getName().getAsIdentifierInfo()->getName();
}

void Gen::typeLiteralArguments(Shader &S, CallRequest &R) {
  static constexpr StringLiteral OfOneType[] = {
      "atan2", "clamp",  "distance",   "dot", "fma", "fmod",
      "ldexp", "lerp",   "mad",        "max", "min", "mul",
      "pow",   "select", "smoothstep", "step"};
  StringRef Name = getIntrinsicName(R);
  if (!is_contained(OfOneType, Name) || R.Operands.size() < 2)
    return;
  MutableArrayRef<Expr *> Peers = R.Operands.drop_front(Name == "select");
  QualType Element = getCommonElement(S, Peers);
  for (Expr *&E : Peers)
    if (isUntyped(S, E))
      E = Builder(S, *E).convert(E, {Element});
}

// abs(m)  ->  (float2x2)abs((float4)m)
void Gen::callByComponent(Shader &S, CallRequest &R) {
  static constexpr StringLiteral TakeMatrices[] = {
      "determinant", "frexp", "modf", "mul", "sincos", "transpose"};
  StringRef Name = none_of(R.Operands, isMatrix) ? "" : getIntrinsicName(R);
  if (Name.empty() || Name.starts_with("__") ||
      is_contained(TakeMatrices, Name) ||
      (Name == "asuint" && R.Operands.size() == 3))
    return;
  Shape Common = Shape::of(*find_if(R.Operands, isMatrix));
  for (Expr *E : make_filter_range(R.Operands, isMatrix))
    if (Shape Own = Shape::of(E);
        Common.size() == 1 || (Own.size() > 1 && Common.fits(Own)))
      Common = Own;
  if (any_of(R.Operands, [&](Expr *E) {
        return isMatrix(E) && !Shape::of(E).fits(Common);
      }))
    return;

  Builder B(S, R.Loc);
  for (Expr *&E : make_filter_range(R.Operands, isMatrix)) {
    Shape Cut = Common.with(Shape::of(E).Element);
    E = B.convert(B.convert(E, Cut), Cut.flat());
  }
  LookupResult Overloads(S.Sema, &S.AST.Idents.get(Name),
                         R.Callee->getExprLoc(), Sema::LookupOrdinaryName);
  S.Sema.LookupQualifiedName(Overloads, &S.getHeader());
  Expr *Callee =
      Overloads.empty()
          ? R.Callee
          : S.Sema.BuildDeclarationNameExpr({}, Overloads, /*NeedsADL=*/false)
                .get();
  R.Result = S.Sema.BuildCallExpr(nullptr, Callee, R.Loc, R.Operands, R.End);
  if (!R.Result.isUsable() || Name == "WaveMatch")
    return;
  if (std::optional<Shape> Flat = Shape::get(R.Result.get()->getType());
      Flat && Flat->Kind == Shape::Vector && Flat->size() == Common.size())
    R.Result = B.convert(R.Result.get(), Common.with(Flat->Element));
}

// No reference binds to a component. addressComponent replaces this cast.
void Gen::bindAtomicComponent(Shader &S, CallRequest &R) {
  if (!getIntrinsicName(R).starts_with("Interlocked") || !R[0]->isLValue() ||
      R[0]->isOrdinaryOrBitFieldObject() ||
      !R[0]->getType()->isArithmeticType())
    return;
  const Expr *Whole = R[0]->IgnoreParens();
  while (!Whole->isOrdinaryOrBitFieldObject())
    Whole = cast<Expr>(*Whole->child_begin())->IgnoreParens();
  QualType Ty = S.AST.getQualifiedType(R[0]->getType().getUnqualifiedType(),
                                       Whole->getType().getQualifiers());
  R[0] = Builder(S, R.Loc).cast(CK_LValueBitCast, Ty, R[0], VK_LValue);
}

// HLSL cannot mark a method const.
void Gen::callMethodOfConstObject(Shader &S, MemberRequest &R) {
  QualType Ty = R[0]->getType();
  CXXRecordDecl *Record = Ty->getAsCXXRecordDecl();
  if (!Record || !Ty.isConstQualified() || !S.Sema.isCompleteType(R.Loc, Ty))
    return;
  LookupResult Found(S.Sema, &S.AST.Idents.get(R.Name), R.Loc,
                     Sema::LookupMemberName);
  Found.suppressDiagnostics();
  S.Sema.LookupQualifiedName(Found, Record);
  if (Found.empty() || !all_of(Found, [](const NamedDecl *D) {
        const auto *Method =
            dyn_cast_if_present<CXXMethodDecl>(D->getAsFunction());
        return Method && !Method->isConst();
      }))
    return;
  Qualifiers Kept = Ty.getQualifiers();
  Kept.removeConst();
  R[0] = Builder(S, R.Loc).cast(
      CK_NoOp, S.AST.getQualifiedType(Ty.getUnqualifiedType(), Kept), R[0],
      R[0]->getValueKind());
}

// Sema takes an implicit this to be a pointer, which it need not look at.
void Gen::giveCalleeAnObject(Shader &S, CallRequest &R) {
  auto *Set = dyn_cast<UnresolvedMemberExpr>(R.Callee);
  if (!Set || Set->isArrow() || !Set->children().empty() ||
      Set->isTypeDependent())
    return;
  TemplateArgumentListInfo Arguments;
  Set->copyTemplateArgumentsInto(Arguments);
  Expr *This = CXXThisExpr::Create(S.AST, R.Loc, Set->getBaseType(),
                                   /*IsImplicit=*/true);
  R.Callee = UnresolvedMemberExpr::Create(
      S.AST, Set->hasUnresolvedUsing(), This, Set->getBaseType(),
      /*IsArrow=*/false, Set->getOperatorLoc(), Set->getQualifierLoc(),
      Set->getTemplateKeywordLoc(), Set->getMemberNameInfo(),
      Set->hasExplicitTemplateArgs() ? &Arguments : nullptr, Set->decls_begin(),
      Set->decls_end());
}
