// Takes the words about memory that Clang lacks or misjudges out of the source,
// and notes what they said.

#include "Modifiers.h"
#include "Repair.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm::Gen;

namespace llvm::Gen {
SetupRepair readMatrixOrder;
TokenRepair readModifiers, dropConstInCBuffers, refuseUnknownWords;
} // namespace llvm::Gen

static StringRef getWord(const Token &T) {
  return T.isAnnotation() || !T.getIdentifierInfo()
             ? ""
             : T.getIdentifierInfo()->getName();
}

static bool isMatrixOrder(StringRef Word) {
  return Word == "row_major" || Word == "column_major";
}

namespace {
class PackMatrixHandler final : public PragmaHandler {
public:
  explicit PackMatrixHandler(Shader &S) : PragmaHandler("pack_matrix"), S(S) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Name) override {
    SmallVector<Token, 4> Line;
    do
      PP.Lex(Line.emplace_back());
    while (Line.back().isNot(tok::eod));
    if (Line.size() != 4 || Line[0].isNot(tok::l_paren) ||
        !isMatrixOrder(getWord(Line[1])) || Line[2].isNot(tok::r_paren))
      return S.reject(Name.getLocation(),
                      "pack_matrix takes (row_major) or (column_major)");
    S.get<Modifiers>().Pragmas.emplace_back(Name.getLocation(),
                                            getWord(Line[1]) == "row_major");
  }

private:
  Shader &S;
};
} // namespace

void llvm::Gen::readMatrixOrder(Shader &S) {
  // The order matters only in buffers, so Clang is left with one.
  using Order = LangOptions::MatrixMemoryLayout;
  LangOptions &Options = S.Clang.getLangOpts();
  S.get<Modifiers>().IsRowMajorByDefault =
      Options.getDefaultMatrixMemoryLayout() == Order::MatrixRowMajor;
  Options.setDefaultMatrixMemoryLayout(Order::MatrixColMajor);
  S.Clang.getPreprocessor().AddPragmaHandler(new PackMatrixHandler(S));
}

/// The identifiers in the run of words that has \p Before and \p After.
static SmallVector<SourceLocation> getNeighbours(ArrayRef<Token> Before,
                                                 ArrayRef<Token> After) {
  auto IsWord = [](const Token &T) { return !getWord(T).empty(); };
  size_t Start = Before.size();
  while (Start && IsWord(Before[Start - 1]))
    --Start;
  SmallVector<SourceLocation> Locations;
  for (ArrayRef<Token> Run :
       {Before.drop_front(Start), After.take_while(IsWord)})
    for (const Token &T : Run)
      if (T.is(tok::identifier))
        Locations.push_back(T.getLocation());
  return Locations;
}

/// The name of the declarator that \p Before ends with, past its dimensions and
/// its annotations.
static SourceLocation findName(ArrayRef<Token> Before) {
  int Depth = 0;
  for (size_t I = Before.size(); I-- > 1;) {
    Depth += Before[I].isOneOf(tok::r_square, tok::r_paren);
    Depth -= Before[I].isOneOf(tok::l_square, tok::l_paren);
    if (!Depth && Before[I].is(tok::identifier) &&
        Before[I - 1].isNot(tok::colon))
      return Before[I].getLocation();
  }
  return {};
}

/// Reads `(c1)` or `(c1.y)` as a number of bytes, and drops it from \p Rest.
static std::optional<uint64_t> takeOffset(ArrayRef<Token> &Rest) {
  if (Rest.size() < 5 || Rest[0].isNot(tok::l_paren))
    return std::nullopt;
  StringRef Register = getWord(Rest[1]);
  uint32_t Row;
  if (!Register.consume_front_insensitive("c") ||
      Register.getAsInteger(10, Row))
    return std::nullopt;
  size_t Length = Rest[2].is(tok::period) ? 5 : 3;
  StringRef Name = Length == 5 ? getWord(Rest[3]) : "x";
  size_t Component = StringRef("xyzwrgba").find(Name);
  if (Name.size() != 1 || Component == StringRef::npos ||
      Rest[Length - 1].isNot(tok::r_paren))
    return std::nullopt;
  Rest = Rest.drop_front(Length);
  return 16 * uint64_t(Row) + 4 * (Component % 4);
}

/// Whether \p Word, before \p Rest, is a modifier that does not concern memory
/// or a compute shader.
static bool isIdle(StringRef Word, ArrayRef<Token> Rest) {
  static constexpr llvm::StringLiteral Idle[] = {
      "centroid", "linear", "nointerpolation", "noperspective",
      "sample",   "shared", "uniform"};
  // A type and a name follow a modifier.
  return is_contained(Idle, Word) && !getWord(Rest[0]).empty() &&
         (!getWord(Rest[1]).empty() ||
          Rest[1].isOneOf(tok::less, tok::coloncolon));
}

void llvm::Gen::readModifiers(Shader &S, std::vector<Token> &Tokens) {
  Modifiers &Words = S.get<Modifiers>();
  size_t Kept = 0;
  for (ArrayRef<Token> Rest = Tokens; !Rest.empty();) {
    Token T = Rest.consume_front();
    StringRef Word = getWord(T);
    ArrayRef<Token> Before(Tokens.data(), Kept);
    bool FollowsColon = Kept && Before.back().is(tok::colon);
    if (isMatrixOrder(Word)) {
      for (SourceLocation Loc : getNeighbours(Before, Rest))
        Words.IsRowMajor[Loc] = Word == "row_major";
    } else if (Word == "globallycoherent") {
      auto Neighbours = getNeighbours(Before, Rest);
      Words.Coherent.insert(Neighbours.empty() ? T.getLocation()
                                               : Neighbours.front());
    } else if (FollowsColon && (Word == "packoffset" || Word == "register")) {
      auto &Offsets = Word == "register" ? Words.Registers : Words.PackOffsets;
      if (std::optional<uint64_t> Offset = takeOffset(Rest))
        Offsets[findName(Before.take_front(--Kept))] = *Offset;
      else
        Tokens[Kept++] = T;
    } else if (!isIdle(Word, Rest)) {
      Tokens[Kept++] = T;
    }
  }
  Tokens.resize(Kept);
}

/// Clang wants an initializer for a const variable of a cbuffer.
void llvm::Gen::dropConstInCBuffers(Shader &, std::vector<Token> &Tokens) {
  bool IsInside = false, IsStatic = false;
  int Depth = 0;
  size_t Kept = 0;
  for (size_t I = 0; I != Tokens.size(); ++I) {
    Token T = Tokens[I];
    if (IsInside) {
      Depth += T.isOneOf(tok::l_brace, tok::l_paren);
      Depth -= T.isOneOf(tok::r_brace, tok::r_paren);
      IsInside = Depth || T.isNot(tok::r_brace);
      IsStatic = T.isNot(tok::semi) && (IsStatic || T.is(tok::kw_static));
    }
    IsInside |= T.is(tok::kw_cbuffer);
    if (!IsInside || Depth != 1 || T.isNot(tok::kw_const) || IsStatic ||
        Tokens[I + 1].is(tok::kw_static))
      Tokens[Kept++] = T;
  }
  Tokens.resize(Kept);
}

void llvm::Gen::refuseUnknownWords(Shader &S, std::vector<Token> &Tokens) {
  for (auto [T, Next] : zip(Tokens, drop_begin(Tokens))) {
    if (T.is(tok::kw_tbuffer) || getWord(T) == "TextureBuffer")
      S.refuse(T.getLocation(), "a " + getWord(T));
    else if (S.isVulkan() && getWord(T) == "vk" && Next.is(tok::coloncolon) &&
             getWord((&Next)[1]) == "offset")
      S.refuse(T.getLocation(), "the attribute vk::offset");
  }
}

static std::optional<bool> findOrder(Shader &S, TypeLoc Type,
                                     SourceLocation Name) {
  const Modifiers &Words = S.get<Modifiers>();
  SourceLocation Start = Type.getBeginLoc();
  for (SourceLocation Loc : {Start, Name})
    if (auto Found = Words.IsRowMajor.find(Loc);
        Loc.isValid() && Found != Words.IsRowMajor.end())
      return Found->second;

  QualType T = Type.getType().IgnoreParens();
  while (const auto *Array = dyn_cast<ArrayType>(T))
    T = Array->getElementType().IgnoreParens();
  // A template's argument loses its order.
  if (isa<SubstTemplateTypeParmType>(T))
    return std::nullopt;
  if (const auto *Alias = T->getAs<TypedefType>())
    if (const TypeSourceInfo *Info = Alias->getDecl()->getTypeSourceInfo())
      if (auto Order =
              findOrder(S, Info->getTypeLoc(), Alias->getDecl()->getLocation()))
        return Order;
  if (!T->isMatrixType() || Start.isInvalid())
    return std::nullopt;
  const auto *Next = partition_point(Words.Pragmas, [&](const auto &Pragma) {
    return S.AST.getSourceManager().isBeforeInTranslationUnit(Pragma.first,
                                                              Start);
  });
  if (Next == Words.Pragmas.begin())
    return std::nullopt;
  return std::prev(Next)->second;
}

bool llvm::Gen::isRowMajor(Shader &S, TypeLoc Type, SourceLocation Name) {
  return S.AST.getBaseElementType(Type.getType())->isMatrixType() &&
         findOrder(S, Type, Name)
             .value_or(S.get<Modifiers>().IsRowMajorByDefault);
}
