// The parameters of an entry point.

#include "Builder.h"
#include "Expressions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;
using namespace llvm::Gen;

void Gen::allowSignedIds(Shader &S, QualType &Ty) {
  if (Ty->hasSignedIntegerRepresentation())
    Ty = S.AST.getCorrespondingUnsignedType(Ty);
}

static bool isEmptyOrDerived(QualType Ty) {
  const CXXRecordDecl *Record = Ty->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() &&
         (Record->getNumBases() || Record->field_empty() ||
          any_of(Record->fields(), [](const FieldDecl *F) {
            return isEmptyOrDerived(F->getType());
          }));
}

/// Whether Clang can fill a \p Ty with an ID, which it has as an i32.
static bool holdsId(const Shader &S, QualType Ty) {
  if (const RecordDecl *Record = Ty->getAsRecordDecl())
    return all_of(Record->fields(),
                  [&](const FieldDecl *F) { return holdsId(S, F->getType()); });
  std::optional<Shape> Id = Shape::get(Ty);
  return Id && !Id->isFloat() && S.AST.getIntWidth(Id->Element) == 32;
}

void Gen::refuseEntryParameters(Shader &S, Decl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  const auto *Stage = F ? F->getAttr<HLSLShaderAttr>() : nullptr;
  if (!Stage || !F->doesThisDeclarationHaveABody())
    return;
  if (isEmptyOrDerived(F->getReturnType()))
    S.refuse(F->getLocation(),
             "an entry point that gives an empty or a derived struct");
  for (const ParmVarDecl *Input : F->parameters())
    if (isEmptyOrDerived(Input->getType()))
      S.refuse(Input->getLocation(),
               "an input that is an empty or a derived struct");
    else if (Stage->getType() == Triple::Compute &&
             !holdsId(S, Input->getType()))
      S.refuse(Input->getLocation(), "an input that is not of 32-bit integers");
}
