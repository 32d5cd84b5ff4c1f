// Words and declarations that DXC accepts and Clang does not.

#include "Expressions.h"
#include "clang/AST/DeclContextInternals.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Token.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace llvm;
using namespace llvm::Gen;

static StringRef getWord(const Token &T) {
  return T.isAnnotation() || T.isLiteral() || !T.getIdentifierInfo()
             ? ""
             : T.getIdentifierInfo()->getName();
}

static bool endsType(const Token &T) {
  return T.isOneOf(tok::identifier, tok::greater, tok::kw_bool, tok::kw_int,
                   tok::kw_half, tok::kw_float, tok::kw_double);
}

// Each is also a fit name for a variable or a type.
void Gen::readQualifiers(Shader &S, std::vector<Token> &Tokens) {
  static constexpr StringLiteral OfOtherStages[] = {
      "centroid", "linear", "nointerpolation", "noperspective", "sample"};
  size_t Kept = 0;
  for (size_t I = 0; I != Tokens.size(); ++I) {
    StringRef Word = Tokens[I].is(tok::identifier) ? getWord(Tokens[I]) : "";
    bool StartsDeclaration = !Word.empty() && !getWord(Tokens[I + 1]).empty();
    if (Word == "precise")
      S.Clang.getLangOpts().setDefaultFPContractMode(LangOptions::FPM_Off);
    bool IsQualifier =
        StartsDeclaration &&
        (Word == "precise" ||
         (is_contained(OfOtherStages, Word) &&
          Tokens[I + 2].isOneOf(tok::identifier, tok::less, tok::kw_float)));
    if (!IsQualifier)
      Tokens[Kept++] = Tokens[I];
  }
  Tokens.resize(Kept);
}

// 1.#INF  ->  __builtin_inff()
void Gen::readInfinity(Shader &S, std::vector<Token> &Tokens) {
  for (size_t I = 1; I + 1 < Tokens.size(); ++I) {
    Token &One = Tokens[I - 1];
    if (Tokens[I].isNot(tok::hash) || One.isNot(tok::numeric_constant) ||
        StringRef(One.getLiteralData(), One.getLength()) != "1." ||
        getWord(Tokens[I + 1]) != "INF")
      continue;
    One.setKind(tok::identifier);
    One.setIdentifierInfo(&S.AST.Idents.get("__builtin_inff"));
    Tokens[I].setKind(tok::l_paren);
    Tokens[I + 1].setKind(tok::r_paren);
    Tokens[I + 1].setIdentifierInfo(nullptr);
  }
}

// matrix m;  ->  matrix<> m;
void Gen::completeBareTypes(Shader &S, std::vector<Token> &Tokens) {
  for (StringRef Name : {"vector", "matrix"}) {
    SmallVector<size_t> Uses;
    bool NamesVariable = false;
    for (size_t I = 1; I + 1 < Tokens.size(); ++I) {
      if (Tokens[I].isNot(tok::identifier) || getWord(Tokens[I]) != Name ||
          Tokens[I + 1].is(tok::less) || Tokens[I - 1].is(tok::period))
        continue;
      if (endsType(Tokens[I - 1]) && Tokens[I + 1].isNot(tok::identifier))
        NamesVariable = true;
      else if (!NamesVariable || Tokens[I + 1].is(tok::identifier))
        Uses.push_back(I);
    }
    if (Uses.empty())
      continue;

    std::vector<Token> Completed;
    for (auto [I, T] : enumerate(Tokens)) {
      Completed.push_back(T);
      if (!binary_search(Uses, I))
        continue;
      for (tok::TokenKind Kind : {tok::less, tok::greater}) {
        Token &Bracket = Completed.emplace_back();
        Bracket.startToken();
        Bracket.setKind(Kind);
        Bracket.setLocation(T.getLocation());
      }
    }
    Tokens = std::move(Completed);
  }
}

// Only the lookup of the name goes: hlsl.h has already found what it calls.
void Gen::hideIntrinsics(Shader &S, Decl &D) {
  if (isa<HLSLBufferDecl, EnumDecl>(D))
    for (Decl *Member : cast<DeclContext>(D).decls())
      if (Member->getDeclContext()->isTransparentContext())
        hideIntrinsics(S, *Member);
  auto *Global = dyn_cast<NamedDecl>(&D);
  if (!Global || !isa<VarDecl, TypeDecl, EnumConstantDecl>(D) ||
      !Global->getIdentifier() ||
      !D.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return;
  NamespaceDecl &Header = S.getHeader();
  DeclContextLookupResult Hidden = Header.lookup(Global->getDeclName());
  const auto *Old = Hidden.find_first<TypedefNameDecl>();
  const auto *New = dyn_cast<TypedefNameDecl>(Global);
  bool IsSame =
      Old && New &&
      S.AST.hasSameType(Old->getUnderlyingType(), New->getUnderlyingType());
  if (!Hidden.empty() && !IsSame)
    Header.getPrimaryContext()->getLookupPtr()->erase(Global->getDeclName());
}
