// Changes what Clang believes of its target, so that its own memory is sound:
// private, static and groupshared variables.

#include "IR/Resources/Shader.h"
#include "Layout.h"
#include "Repair.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/MacroBuilder.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;
using namespace llvm::Gen;

namespace llvm::Gen {
TargetRepair replaceTarget, dropStaticLocks;
TagRepair alignMembers;
} // namespace llvm::Gen

namespace {
/// Clang's DirectX or Vulkan target, but for the data layout and one rule.
class RepairedTarget final : public TargetInfo {
public:
  explicit RepairedTarget(TargetInfo &Base) : TargetInfo(Base), Base(&Base) {
    resetDataLayout(getShaderDataLayout(getRepairedTriple(getTriple())));
  }

  /// The methods of a struct, its copies among them, take the default space.
  bool isAddressSpaceSupersetOf(LangAS A, LangAS B) const override {
    return (A == LangAS::Default &&
            (B == LangAS::hlsl_groupshared || B == LangAS::hlsl_constant)) ||
           Base->isAddressSpaceSupersetOf(A, B);
  }

  void getTargetDefines(const LangOptions &Options,
                        MacroBuilder &Builder) const override {
    Base->getTargetDefines(Options, Builder);
    Builder.defineMacro("__GEN_DXC");
  }
  SmallVector<Builtin::InfosShard> getTargetBuiltins() const override {
    return Base->getTargetBuiltins();
  }
  bool hasFeature(StringRef Name) const override {
    return Base->hasFeature(Name);
  }
  CallingConv getDefaultCallingConv() const override {
    return Base->getDefaultCallingConv();
  }
  bool useFP16ConversionIntrinsics() const override { return false; }
  BuiltinVaListKind getBuiltinVaListKind() const override {
    return Base->getBuiltinVaListKind();
  }

  // There is no inline assembly.
  bool validateAsmConstraint(const char *&, ConstraintInfo &) const override {
    return false;
  }
  std::string_view getClobbers() const override { return ""; }
  ArrayRef<const char *> getGCCRegNames() const override { return {}; }
  ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

private:
  IntrusiveRefCntPtr<TargetInfo> Base;
};
} // namespace

void llvm::Gen::replaceTarget(CompilerInstance &Clang) {
  Clang.setTarget(new RepairedTarget(Clang.getTarget()));
}

void llvm::Gen::dropStaticLocks(CompilerInstance &Clang) {
  Clang.getLangOpts().ThreadsafeStatics = false;
}

void llvm::Gen::alignMembers(Shader &S, TagDecl &Tag) {
  auto *Record = dyn_cast<RecordDecl>(&Tag);
  if (!Record || Record->isDependentType())
    return;
  for (FieldDecl *Field : Record->fields()) {
    // As in DXC, bit fields share an integer of their declared type.
    if (Field->isBitField() && !Record->hasAttr<MSStructAttr>())
      Record->addAttr(MSStructAttr::CreateImplicit(S.AST));
    if (Field->isBitField())
      continue;
    Expr *Bytes = IntegerLiteral::Create(
        S.AST, llvm::APInt(32, getScalarAlignment(S, Field->getType()).value()),
        S.AST.IntTy, SourceLocation());
    Field->addAttr(AlignedAttr::CreateImplicit(S.AST, true, Bytes));
  }
}
