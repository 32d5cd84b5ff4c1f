// Repairs what textures, samplers and typed buffers need from Clang.

#include "IR/Resources/Shader.h"
#include "IR/Resources/TextureOps.h"
#include "Repair.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace clang;
using llvm::Gen::Shader;

namespace llvm::Gen {
TokenRepair completeTextureNames;
ExprRepair disguiseSamplerHandle;
ModuleRepair hideTypedElements;
} // namespace llvm::Gen

/// Texture2D alone means Texture2D<>.
void llvm::Gen::completeTextureNames(Shader &S, std::vector<Token> &Tokens) {
  static constexpr StringLiteral Shapes[] = {
      "1D", "1DArray", "2D", "2DArray", "3D", "Cube", "CubeArray"};
  std::vector<Token> Completed;
  size_t Copied = 0;
  for (size_t N = 0; N + 1 < Tokens.size(); ++N) {
    const Token &Name = Tokens[N];
    if (Name.isNot(tok::identifier))
      continue;
    StringRef Shape = Name.getIdentifierInfo()->getName();
    Shape.consume_front("RW");
    if (!Shape.consume_front("Texture") ||
        S.AST.getSourceManager().isInSystemHeader(Name.getLocation()))
      continue;
    if (Shape == "2DMS" || Shape == "2DMSArray")
      return S.reject(Name.getLocation(),
                      "multisampled textures are not supported");
    if (!is_contained(Shapes, Shape) ||
        !Tokens[N + 1].isOneOf(tok::identifier, tok::greater, tok::comma,
                               tok::r_paren, tok::kw_const))
      continue;
    Completed.insert(Completed.end(), &Tokens[Copied], &Tokens[N + 1]);
    Copied = N + 1;
    for (tok::TokenKind Kind : {tok::less, tok::greater}) {
      Token &Bracket = Completed.emplace_back();
      Bracket.startToken();
      Bracket.setKind(Kind);
      Bracket.setLocation(Name.getLocation());
    }
  }
  if (!Copied)
    return;
  Completed.insert(Completed.end(), Tokens.begin() + Copied, Tokens.end());
  Tokens = std::move(Completed);
}

/// Sema needs the class of a sampler to accept register(s0). After it, the
/// contained type alone tells a sampler.
Expr *llvm::Gen::disguiseSamplerHandle(Shader &S, Expr &E) {
  const auto *Handle = dyn_cast_if_present<HLSLAttributedResourceType>(
      E.getType().getTypePtrOrNull());
  if (!Handle ||
      Handle->getAttrs().ResourceClass != dxil::ResourceClass::Sampler)
    return &E;
  HLSLAttributedResourceType::Attributes Attrs = Handle->getAttrs();
  Attrs.ResourceClass = dxil::ResourceClass::SRV;
  QualType Disguise = S.AST.getHLSLAttributedResourceType(
      Handle->getWrappedType(), Handle->getContainedType(), Attrs);
  E.setType(Disguise);
  if (auto *Member = dyn_cast<MemberExpr>(&E))
    Member->getMemberDecl()->setType(Disguise);
  return &E;
}

/// What is read back from a typed buffer has passed through its format, so the
/// optimiser must not take it from the store.
void llvm::Gen::hideTypedElements(Shader &, llvm::Module &M) {
  SmallVector<Instruction *> Elements;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isElementPointer(&I))
        if (auto Buffer = ResourceType::get(I.getOperand(0)->getType());
            Buffer && Buffer->Kind == ResourceType::Typed && Buffer->IsWritable)
          Elements.push_back(&I);
  for (Instruction *Element : Elements) {
    IRBuilder<> B(Element->getNextNode());
    llvm::Value *Texel =
        createTextureOp(B, {TextureOp::Texel, Element}, Element->getType());
    Element->replaceUsesWithIf(Texel,
                               [&](Use &U) { return U.getUser() != Texel; });
  }
}
