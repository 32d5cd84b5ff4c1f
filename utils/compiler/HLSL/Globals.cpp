// Takes the variables of cbuffers away from Clang, which has a faulty second
// way to emit each access to them. Buffers.cpp gives them their place.

#include "Globals.h"
#include "Modifiers.h"
#include "Repair.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaHLSL.h"

using namespace clang;
using namespace llvm::Gen;

namespace llvm::Gen {
DeclRepair collectGlobals;
ExprRepair leaveConstantSpace, copyChosenObject, openConstantBuffer,
    splitLoadWithStatus;
} // namespace llvm::Gen

static QualType withoutConstantSpace(ASTContext &AST, QualType T) {
  return T.getAddressSpace() == LangAS::hlsl_constant
             ? AST.removeAddrSpaceQualType(T)
             : T;
}

/// This takes the next place among the implicit bindings.
static HLSLBufferDecl *createDefaultCBuffer(Shader &S) {
  auto *Buffer = HLSLBufferDecl::Create(S.AST, S.AST.getTranslationUnitDecl(),
                                        /*CBuffer=*/true, {},
                                        &S.AST.Idents.get("$Globals"), {}, {});
  Sema::ContextRAII Inside(S.Sema, Buffer);
  S.Sema.HLSL().ActOnFinishBuffer(Buffer, {});
  return Buffer;
}

static void addConstant(Shader &S, VarDecl &Var, HLSLBufferDecl *Buffer) {
  Globals &All = S.get<Globals>();
  if (!Buffer && S.get<Modifiers>().PackOffsets.contains(Var.getLocation()))
    S.reject(Var.getLocation(), "packoffset is allowed only in a cbuffer");
  if (Var.hasInit() && !isa<CXXConstructExpr>(Var.getInit()))
    S.warn(Var.getLocation(), "the initializer of '" + Var.getName() +
                                  "' is ignored, as it is not static");
  Var.setInit(nullptr);
  Var.setType(withoutConstantSpace(S.AST, Var.getType()));
  VarDecl *Constant =
      Var.getType()->isHLSLIntangibleType() ? splitResources(S, Var) : &Var;
  Constant->setStorageClass(SC_Extern);
  if (!Buffer && !All.Default)
    All.Default = createDefaultCBuffer(S);
  All.CBuffers[Buffer ? Buffer : All.Default].push_back(Constant);
}

static void collect(Shader &S, Decl &D, HLSLBufferDecl *Buffer) {
  if (auto *Inner = dyn_cast<HLSLBufferDecl>(&D)) {
    if (!Inner->isCBuffer())
      return S.refuse(D.getLocation(), "a tbuffer");
    for (Decl *Member : Inner->buffer_decls())
      collect(S, *Member, Inner);
    // Clang emits nothing of a cbuffer that has no constants.
    if (Inner->getLayoutStruct()->isEmpty())
      for (Decl *Member : Inner->buffer_decls())
        if (isa<VarDecl, FunctionDecl>(Member))
          S.Sema.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Member));
  } else if (isa<NamespaceDecl, ExportDecl>(D)) {
    for (Decl *Member : cast<DeclContext>(D).decls())
      collect(S, *Member, nullptr);
  }

  auto *Var = dyn_cast<VarDecl>(&D);
  if (!Var || Var->isInvalidDecl() || Var->isTemplated() ||
      Var->isStaticDataMember() || Var->getStorageClass() == SC_Static ||
      isa<VarTemplateSpecializationDecl>(Var))
    return;
  QualType T = Var->getType();
  if (T->isHLSLResourceRecord() || T->isHLSLResourceRecordArray())
    S.get<Globals>().Resources.push_back(Var);
  else if (!withoutConstantSpace(S.AST, T).hasAddressSpace())
    addConstant(S, *Var, Buffer);
}

void llvm::Gen::collectGlobals(Shader &S, Decl &D) {
  // In Direct3D $Globals comes before all other cbuffers.
  if (Globals &All = S.get<Globals>(); !All.Default && !S.isVulkan())
    All.Default = createDefaultCBuffer(S);
  auto *Buffer = dyn_cast<HLSLBufferDecl>(&D);
  if (Buffer && Buffer->getLocation().isInvalid()) {
    // Clang's own $Globals has just put its variables back.
    for (Decl *Member : Buffer->buffer_decls())
      if (auto *Var = dyn_cast<VarDecl>(Member))
        Var->setType(withoutConstantSpace(S.AST, Var->getType()));
  } else if (!isa<HLSLBufferDecl>(D.getDeclContext()) &&
             !S.AST.getSourceManager().isInSystemHeader(D.getLocation())) {
    collect(S, D, nullptr);
  }
}

/// A namespace is parsed to its end before any repair sees its cbuffers.
Expr *llvm::Gen::leaveConstantSpace(Shader &S, Expr &E) {
  if (E.getType().isNull())
    return &E;
  E.setType(withoutConstantSpace(S.AST, E.getType()));
  auto *Name = dyn_cast<DeclRefExpr>(&E);
  auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (Var && Name->isNonOdrUse() == NOUR_Constant && !Var->getAnyInitializer())
    return new (S.AST)
        DeclRefExpr(S.AST, Var, false, E.getType(), VK_LValue, E.getExprLoc());
  return &E;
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

static bool mayBeInBuffer(const Expr *E) {
  E = getWholeObject(E);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return mayBeInBuffer(Choice->getTrueExpr()) ||
           mayBeInBuffer(Choice->getFalseExpr());
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return isa<VarDecl>(Name->getDecl()) &&
           cast<VarDecl>(Name->getDecl())->hasExternalStorage();
  return !isa<MaterializeTemporaryExpr>(E);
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

/// `c ? a : b` chooses between pointers, which may have different layouts.
Expr *llvm::Gen::copyChosenObject(Shader &S, Expr &E) {
  if (const Expr *Written = getWrittenOperand(E))
    if (const auto *Copy =
            dyn_cast<MaterializeTemporaryExpr>(getWholeObject(Written));
        Copy && isa<ConditionalOperator>(Copy->getSubExpr()->IgnoreImpCasts()))
      S.reject(E.getExprLoc(), "the result of ?: cannot be written");
  if (!isa<ConditionalOperator>(E) || !E.isGLValue() ||
      E.getType()->isHLSLIntangibleType() || !mayBeInBuffer(&E))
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
