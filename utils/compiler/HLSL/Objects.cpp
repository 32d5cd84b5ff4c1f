// Repairs the expressions that name, choose or assign whole objects.

#include "Globals.h"
#include "Repair.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace llvm::Gen;

namespace llvm::Gen {
TagRepair assignDerivedStructs, dropConstOfElements;
ExprRepair checkWrite, copyChosenObject, openConstantBuffer,
    splitLoadWithStatus;
} // namespace llvm::Gen

/// Clang would give the operator a body that takes `this` for a pointer. It
/// never calls a trivial one.
void llvm::Gen::assignDerivedStructs(Shader &S, TagDecl &Tag) {
  auto *Record = dyn_cast<CXXRecordDecl>(&Tag);
  if (!Record || Record->isDependentType() || !Record->getNumBases())
    return;
  S.Sema.ForceDeclarationOfImplicitMembers(Record);
  for (CXXMethodDecl *Method : Record->methods())
    if (Method->isImplicit() && Method->getOverloadedOperator() == OO_Equal &&
        !Method->isDeleted()) {
      Method->setTrivial(true);
      Method->setBody(CompoundStmt::Create(S.AST, {}, {}, {}, {}));
    }
}

static bool isReadOnlyBuffer(const CXXRecordDecl *Record) {
  return isStructuredBuffer(Record) && Record->getName() == "StructuredBuffer";
}

/// No method of HLSL is const, so a const struct has none that can be called.
void llvm::Gen::dropConstOfElements(Shader &S, TagDecl &Tag) {
  auto *Record = dyn_cast<CXXRecordDecl>(&Tag);
  if (!isReadOnlyBuffer(Record))
    return;
  for (CXXMethodDecl *Method : Record->methods()) {
    QualType Element = Method->getReturnType().getNonReferenceType();
    if (Method->getOverloadedOperator() != OO_Subscript ||
        !Element->isRecordType())
      continue;
    const auto *Old = Method->getType()->castAs<FunctionProtoType>();
    Element =
        S.AST.getAddrSpaceQualType(cast<ClassTemplateSpecializationDecl>(Record)
                                       ->getTemplateArgs()[0]
                                       .getAsType(),
                                   Element.getAddressSpace());
    Method->setType(S.AST.getFunctionType(S.AST.getLValueReferenceType(Element),
                                          Old->getParamTypes(),
                                          Old->getExtProtoInfo()));
  }
}

/// The variable, call or temporary of which the lvalue \p E is a part.
static const Expr *getWholeObject(const Expr *E) {
  while (
      isa<ParenExpr, CastExpr, MemberExpr, ArraySubscriptExpr,
          ExtVectorElementExpr, MatrixSubscriptExpr, MatrixSingleSubscriptExpr>(
          E))
    E = cast<Expr>(*E->child_begin());
  return E;
}

static bool isCBufferVariable(Shader &S, const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && S.get<Globals>().Constants.contains(Name->getDecl());
}

static bool mayBeInBuffer(Shader &S, const Expr *E) {
  E = getWholeObject(E);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return mayBeInBuffer(S, Choice->getTrueExpr()) ||
           mayBeInBuffer(S, Choice->getFalseExpr());
  return isCBufferVariable(S, E) ||
         !isa<DeclRefExpr, MaterializeTemporaryExpr>(E);
}

static const Expr *getWrittenOperand(const Expr &E) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E))
    return Call->isAssignmentOp() ? Call->getArg(0) : nullptr;
  const auto *Out = dyn_cast<HLSLOutArgExpr>(&E);
  return Out ? Out->getArgLValue() : nullptr;
}

Expr *llvm::Gen::checkWrite(Shader &S, Expr &E) {
  const Expr *Written = getWrittenOperand(E);
  if (!Written)
    return &E;
  Written = getWholeObject(Written);
  const auto *Element = dyn_cast<CXXOperatorCallExpr>(Written);
  const auto *Copy = dyn_cast<MaterializeTemporaryExpr>(Written);
  if (isCBufferVariable(S, Written) ||
      (Element &&
       isReadOnlyBuffer(Element->getArg(0)->getType()->getAsCXXRecordDecl())))
    S.reject(E.getExprLoc(), "this writes to a buffer that is read-only");
  else if (isa<DeclRefExpr>(Written) && Written->getType().isConstQualified())
    S.reject(E.getExprLoc(), "this writes to a variable that is const");
  else if (Copy &&
           isa<ConditionalOperator>(Copy->getSubExpr()->IgnoreImpCasts()))
    S.reject(E.getExprLoc(), "the result of ?: cannot be written");
  return &E;
}

/// `c ? a : b` chooses between pointers, which may have different layouts.
Expr *llvm::Gen::copyChosenObject(Shader &S, Expr &E) {
  if (!isa<ConditionalOperator>(E) || !E.isGLValue() ||
      E.getType()->isHLSLIntangibleType() || !mayBeInBuffer(S, &E))
    return &E;
  QualType T = S.AST.removeAddrSpaceQualType(E.getType());
  Expr *Copy = new (S.AST) MaterializeTemporaryExpr(
      T,
      ImplicitCastExpr::Create(S.AST, T.getUnqualifiedType(), CK_LValueToRValue,
                               &E, nullptr, VK_PRValue, {}),
      /*BoundToLvalueReference=*/true);
  return T == E.getType()
             ? Copy
             : ImplicitCastExpr::Create(S.AST, E.getType(),
                                        CK_AddressSpaceConversion, Copy,
                                        nullptr, VK_LValue, {});
}

static Expr *callMethod(Shader &S, Expr *Object, StringRef Name,
                        MultiExprArg Args) {
  SourceLocation Loc = Object->getExprLoc();
  CXXScopeSpec Scope;
  ExprResult Method = S.Sema.BuildMemberReferenceExpr(
      Object, Object->getType(), Loc, /*IsArrow=*/false, Scope, {}, nullptr,
      DeclarationNameInfo(&S.AST.Idents.get(Name), Loc), nullptr, nullptr);
  Expr *Call =
      S.Sema.BuildCallExpr(nullptr, Method.get(), Loc, Args, Loc).get();
  S.Sema.PerformPendingInstantiations();
  return Call;
}

/// ConstantBuffer<T> derives from T, only for Clang to find T's members.
Expr *llvm::Gen::openConstantBuffer(Shader &S, Expr &E) {
  auto *Cast = dyn_cast<CastExpr>(&E);
  if (!Cast || (Cast->getCastKind() != CK_DerivedToBase &&
                Cast->getCastKind() != CK_UncheckedDerivedToBase))
    return &E;
  Expr *Buffer = Cast->getSubExpr();
  if (!Buffer->getType()->isHLSLResourceRecord() ||
      Buffer->getType()->getAsCXXRecordDecl()->getName() != "ConstantBuffer")
    return &E;
  Expr *Pointer = callMethod(S, Buffer, "__contents", {});
  QualType T = Pointer->getType()->getPointeeType();
  Expr *Contents =
      UnaryOperator::Create(S.AST, Pointer, UO_Deref, T, VK_LValue, OK_Ordinary,
                            E.getExprLoc(), /*CanOverflow=*/false, {});
  T = S.AST.getQualifiedType(S.AST.removeAddrSpaceQualType(T),
                             E.getType().getQualifiers());
  Contents = ImplicitCastExpr::Create(S.AST, T, CK_AddressSpaceConversion,
                                      Contents, nullptr, VK_LValue, {});
  CXXCastPath Path(std::next(Cast->path_begin()), Cast->path_end());
  if (Path.empty())
    return Contents;
  return ImplicitCastExpr::Create(S.AST, E.getType(), Cast->getCastKind(),
                                  Contents, &Path, VK_LValue, {});
}

/// No resource is sparse: Load(i, status) => (status = 1, Load(i))
Expr *llvm::Gen::splitLoadWithStatus(Shader &S, Expr &E) {
  auto *Call = dyn_cast<CXXMemberCallExpr>(&E);
  if (!Call || Call->getNumArgs() != 2 ||
      !isStructuredBuffer(Call->getRecordDecl()) ||
      Call->getMethodDecl()->getName() != "Load")
    return &E;
  SourceLocation Loc = E.getExprLoc();
  Expr *Index = Call->getArg(0);
  ExprResult Status = S.Sema.CreateBuiltinBinOp(
      Loc, BO_Assign, cast<HLSLOutArgExpr>(Call->getArg(1))->getArgLValue(),
      S.Sema.ActOnIntegerConstant(Loc, 1).get());
  if (Status.isInvalid())
    return &E;
  return BinaryOperator::Create(
      S.AST, Status.get(),
      callMethod(S, Call->getImplicitObjectArgument(), "Load", Index), BO_Comma,
      E.getType(), VK_PRValue, OK_Ordinary, Loc, {});
}
