// Takes the variables of cbuffers away from Clang, which has a faulty second
// way to emit each access to them. Buffers.cpp gives them their place.

#include "Globals.h"
#include "Modifiers.h"
#include "Repair.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaHLSL.h"

using namespace clang;
using namespace llvm::Gen;

namespace llvm::Gen {
DeclRepair collectGlobals;
ExprRepair leaveConstantSpace;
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
  // Clang sees only those that Modifiers.cpp cannot read.
  if (Var.hasAttr<HLSLPackOffsetAttr>())
    S.reject(Var.getLocation(), "packoffset takes (c1) or (c1.y)");
  if (Var.hasInit() && !isa<CXXConstructExpr>(Var.getInit()))
    S.warn(Var.getLocation(), "the initializer of '" + Var.getName() +
                                  "' is ignored, as it is not static");
  Var.setInit(nullptr);
  Var.setType(withoutConstantSpace(S.AST, Var.getType()));
  VarDecl *Constant =
      Var.getType()->isHLSLIntangibleType() ? splitResources(S, Var) : &Var;
  All.Constants.insert(Constant);
  if (!Buffer && !All.Default)
    All.Default = createDefaultCBuffer(S);
  All.CBuffers[Buffer ? Buffer : All.Default].push_back(Constant);
}

static void collect(Shader &S, Decl &D, HLSLBufferDecl *Buffer) {
  if (isa<NamespaceDecl, ExportDecl, HLSLBufferDecl>(D))
    for (Decl *Member : cast<DeclContext>(D).decls())
      collect(S, *Member, dyn_cast<HLSLBufferDecl>(&D));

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

static bool isHeader(Shader &S, const Decl &D) {
  const auto *Scope = dyn_cast<NamespaceDecl>(&D);
  return Scope && Scope->getName() == "hlsl" &&
         S.AST.getSourceManager().isInSystemHeader(D.getLocation());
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
  } else if (!isHeader(S, D)) {
    collect(S, D, nullptr);
  }
}

/// A namespace is parsed to its end before any repair sees its cbuffers.
Expr *llvm::Gen::leaveConstantSpace(Shader &S, Expr &E) {
  if (E.getType().isNull())
    return &E;
  E.setType(withoutConstantSpace(S.AST, E.getType()));
  auto *Name = dyn_cast<DeclRefExpr>(&E);
  // Its initializer was there when Clang took it for a constant.
  if (Name && Name->isNonOdrUse() == NOUR_Constant &&
      S.get<Globals>().Constants.contains(Name->getDecl()))
    return new (S.AST) DeclRefExpr(S.AST, Name->getDecl(), false, E.getType(),
                                   VK_LValue, E.getExprLoc());
  return &E;
}
