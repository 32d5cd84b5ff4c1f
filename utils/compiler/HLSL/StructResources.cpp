// Binds the resources in a global struct, which Clang leaves without a handle.
//
//   struct { Buffer<int> b; int n; } s : register(t3);
//   =>  Buffer<int> s.b : register(t3);  static s = {s.b, constants.n};

#include "Globals.h"
#include "Repair.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaHLSL.h"

using namespace clang;
using namespace llvm::Gen;
using RegisterType = HLSLResourceBindingAttr::RegisterType;

/// Far more than a kernel can have as arguments.
static constexpr uint64_t MaxResources = 1024;

static uint64_t countResources(ASTContext &AST, QualType T) {
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(T))
    return llvm::SaturatingMultiply(
        Array->getZExtSize(), countResources(AST, Array->getElementType()));
  // An unbounded array has too many.
  if (T->isHLSLResourceRecord() || T->isHLSLResourceRecordArray())
    return T->isArrayType() ? UINT64_MAX : 1;
  uint64_t Count = 0;
  if (const CXXRecordDecl *Record = T->getAsCXXRecordDecl()) {
    for (const CXXBaseSpecifier &Base : Record->bases())
      Count = llvm::SaturatingAdd(Count, countResources(AST, Base.getType()));
    for (const FieldDecl *Field : Record->fields())
      Count = llvm::SaturatingAdd(Count, countResources(AST, Field->getType()));
  }
  return Count;
}

namespace {
class Splitter {
public:
  Splitter(Shader &S, VarDecl &Var) : S(S), Var(Var), Loc(Var.getLocation()) {}

  VarDecl *declare(const Twine &Name, QualType T) const;
  Expr *refer(VarDecl *To) const {
    return S.Sema.BuildDeclRefExpr(To, To->getType(), VK_LValue, Loc);
  }
  /// The value of the part named \p Name, whose twin in the cbuffer is \p Twin.
  Expr *initialize(Expr *Twin, const std::string &Name);

private:
  VarDecl *bind(QualType T, StringRef Name);
  Expr *copyResources(Expr *Source) const;
  Expr *getElement(Expr *Array, uint64_t Index) const;
  Expr *createList(QualType T, ArrayRef<Expr *> Parts) const;

  Shader &S;
  VarDecl &Var;
  SourceLocation Loc;
  /// How many registers of each class are taken.
  std::array<unsigned, 4> Taken = {};
};
} // namespace

VarDecl *Splitter::declare(const Twine &Name, QualType T) const {
  return VarDecl::Create(S.AST, S.AST.getTranslationUnitDecl(), Loc, Loc,
                         &S.AST.Idents.get(Name.str()), T,
                         S.AST.getTrivialTypeSourceInfo(T, Loc), SC_None);
}

VarDecl *Splitter::bind(QualType T, StringRef Name) {
  const auto *Handle = HLSLAttributedResourceType::findHandleTypeOnResource(
      S.AST.getBaseElementType(T).getTypePtr());
  // The two enumerations agree.
  auto Class = RegisterType(Handle->getAttrs().ResourceClass);
  std::optional<unsigned> Slot;
  unsigned Space = 0;
  for (const auto *Given : Var.specific_attrs<HLSLResourceBindingAttr>()) {
    if (Given->hasRegisterSlot() && Given->getRegisterType() != Class)
      continue;
    Space = Given->getSpaceNumber();
    if (Given->hasRegisterSlot())
      Slot = Given->getSlotNumber() + Taken[unsigned(Class)];
  }
  Taken[unsigned(Class)] += countResources(S.AST, T);

  VarDecl *Resource = declare(Name, T);
  auto *Binding = HLSLResourceBindingAttr::CreateImplicit(S.AST, "", "0", {});
  Binding->setBinding(Class, Slot, Space);
  Resource->addAttr(Binding);
  S.Sema.HLSL().ActOnVariableDeclarator(Resource);
  S.Sema.HLSL().ActOnUninitializedVarDecl(Resource);
  S.Sema.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Resource));
  return Resource;
}

Expr *Splitter::getElement(Expr *Array, uint64_t Index) const {
  Expr *Number = S.Sema.ActOnIntegerConstant(Loc, Index).get();
  return S.Sema.CreateBuiltinArraySubscriptExpr(Array, Loc, Number, Loc).get();
}

Expr *Splitter::createList(QualType T, ArrayRef<Expr *> Parts) const {
  Expr *List = new (S.AST) InitListExpr(S.AST, Loc, Parts, Loc);
  List->setType(T);
  return List;
}

Expr *Splitter::copyResources(Expr *Source) const {
  QualType T = Source->getType();
  const ConstantArrayType *Array = S.AST.getAsConstantArrayType(T);
  if (!Array)
    return S.Sema
        .PerformCopyInitialization(InitializedEntity::InitializeTemporary(T),
                                   Loc, Source)
        .get();
  SmallVector<Expr *> Parts;
  for (uint64_t I : llvm::seq(Array->getZExtSize()))
    Parts.push_back(copyResources(getElement(Source, I)));
  return createList(T, Parts);
}

Expr *Splitter::initialize(Expr *Twin, const std::string &Name) {
  QualType T = Twin->getType();
  if (!T->isHLSLIntangibleType())
    return ImplicitCastExpr::Create(S.AST, T, CK_LValueToRValue, Twin, nullptr,
                                    VK_PRValue, {});
  if (T->isHLSLResourceRecord() || T->isHLSLResourceRecordArray())
    return copyResources(refer(bind(T, Name)));

  SmallVector<Expr *> Parts;
  if (const ConstantArrayType *Array = S.AST.getAsConstantArrayType(T)) {
    for (uint64_t I : llvm::seq(Array->getZExtSize()))
      Parts.push_back(
          initialize(getElement(Twin, I), Name + "." + std::to_string(I)));
    return createList(T, Parts);
  }
  CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  for (CXXBaseSpecifier &Base : Record->bases()) {
    CXXCastPath Path = {&Base};
    Parts.push_back(initialize(ImplicitCastExpr::Create(S.AST, Base.getType(),
                                                        CK_DerivedToBase, Twin,
                                                        &Path, VK_LValue, {}),
                               Name));
  }
  for (FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField())
      Parts.push_back(initialize(
          MemberExpr::CreateImplicit(S.AST, Twin, /*IsArrow=*/false, Field,
                                     Field->getType(), VK_LValue, OK_Ordinary),
          Name + "." + Field->getNameAsString()));
  return createList(T, Parts);
}

VarDecl *llvm::Gen::splitResources(Shader &S, VarDecl &Var) {
  if (S.isVulkan()) {
    S.refuse(Var.getLocation(), "a global struct with resources under -spirv");
    return &Var;
  }
  if (countResources(S.AST, Var.getType()) > MaxResources) {
    S.refuse(Var.getLocation(),
             "a global struct with over " + Twine(MaxResources) + " resources");
    return &Var;
  }
  Splitter Parts(S, Var);
  VarDecl *Twin = Parts.declare(Var.getName() + ".constants", Var.getType());
  Twin->setStorageClass(SC_Extern);
  Var.setStorageClass(SC_Static);
  Var.invalidateCachedLinkage();
  Var.setInit(Parts.initialize(Parts.refer(Twin), Var.getNameAsString()));
  return Twin;
}
