// Declares OpenCL's built-in functions on demand.
//
// Clang does that too, but only for a name that has no declaration, so one
// overload of the program's hides all the others. Here the overloads come into
// scope when the lexer reaches the parenthesis in `name(`, which is just before
// the parser looks the name up, and they leave with the next token. They
// therefore never collide with what the program declares.

#include "OpenCL.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

/// gen-opencl.h after the preprocessor.
static constexpr llvm::StringLiteral Header =
#include "OpenCLDeclarations.inc"
    ;

namespace {
/// The parts of `Result __attribute__((Attributes)) name(Parameters);`.
struct Prototype {
  StringRef Result, Attributes, Parameters;
};
using PrototypeMap = llvm::StringMap<SmallVector<Prototype, 0>>;
using Overloads = SmallVector<FunctionDecl *, 0>;

class BuiltinDeclarer final : public SemaConsumer {
public:
  explicit BuiltinDeclarer(LangOptions &Options)
      : Options(Options), UsesClangsTable(Options.DeclareOpenCLBuiltins) {}

  void InitializeSema(Sema &NewSema) override;
  Overloads &getOverloads(IdentifierInfo *Name, SourceLocation Loc);

private:
  QualType findType(StringRef Name) const;
  QualType parseType(StringRef Text) const;
  FunctionDecl *declare(const Prototype &P, IdentifierInfo *Name,
                        SourceLocation Loc) const;
  void searchClangsTable(LookupResult &Found);
  void show(const Token &Name, bool IsCall);
  void restoreScope();
  void watch(const Token &T);

  LangOptions &Options;
  bool UsesClangsTable;
  Sema *S = nullptr;
  Token Previous;
  bool PreviousFollowsParen = false;
  llvm::DenseMap<const IdentifierInfo *, Overloads> Known;
  /// The predefined macros that the program has undefined.
  SmallVector<IdentifierInfo *> Undefined;
  /// What show() has put in scope, and has taken out.
  SmallVector<NamedDecl *> Shown, Hidden;
};

struct UndefWatcher final : PPCallbacks {
  const SourceManager &Sources;
  SmallVectorImpl<IdentifierInfo *> &Undefined;

  UndefWatcher(const SourceManager &Sources,
               SmallVectorImpl<IdentifierInfo *> &Undefined)
      : Sources(Sources), Undefined(Undefined) {}
  void MacroUndefined(const Token &Name, const MacroDefinition &Definition,
                      const MacroDirective *) override {
    const MacroInfo *Info = Definition.getMacroInfo();
    if (Info && Sources.isInSystemHeader(Info->getDefinitionLoc()) &&
        !Sources.isInSystemHeader(Name.getLocation()))
      Undefined.push_back(Name.getIdentifierInfo());
  }
};

/// Serves the uses of a built-in that do not look like a call.
struct LastResort final : ExternalSemaSource {
  BuiltinDeclarer &Declarer;

  explicit LastResort(BuiltinDeclarer &Declarer) : Declarer(Declarer) {}
  bool LookupUnqualified(LookupResult &R, Scope *) override {
    IdentifierInfo *Name = R.getLookupName().getAsIdentifierInfo();
    if (!Name || R.isForRedeclaration() ||
        R.getLookupKind() != Sema::LookupOrdinaryName)
      return false;
    for (FunctionDecl *F : Declarer.getOverloads(Name, R.getNameLoc()))
      R.addDecl(F);
    R.resolveKind();
    return !R.empty();
  }
};
} // namespace

static const PrototypeMap &getPrototypes() {
  static const PrototypeMap Map = [] {
    PrototypeMap Result;
    for (StringRef Text : llvm::split(Header, ';')) {
      auto [Type, AfterType] = Text.split("__attribute__((");
      auto [Attributes, Declarator] = AfterType.split("))");
      auto [Name, Parameters] = Declarator.split('(');
      Result[Name.trim()].push_back({Type, Attributes, Parameters.rtrim(')')});
    }
    return Result;
  }();
  return Map;
}

/// Null if this version of the language lacks the type.
QualType BuiltinDeclarer::findType(StringRef Name) const {
  ASTContext &C = S->Context;
  QualType Type = llvm::StringSwitch<QualType>(Name)
                      .Case("void", C.VoidTy)
                      .Case("char", C.CharTy)
                      .Case("short", C.ShortTy)
                      .Case("int", C.IntTy)
                      .Case("long", C.LongTy)
                      .Case("half", C.HalfTy)
                      .Case("float", C.FloatTy)
                      .Case("double", C.DoubleTy)
#define IMAGE_TYPE(NAME, ID, SINGLETON, ACCESS, SUFFIX)                        \
  .Case("__" #ACCESS " " #NAME "_t", C.SINGLETON)
#include "clang/Basic/OpenCLImageTypes.def"
                      .Default({});
  if (Type.isNull())
    for (NamedDecl *D : S->IdResolver.decls(&C.Idents.get(Name)))
      if (auto *Alias = dyn_cast<TypedefNameDecl>(D))
        Type = C.getTypeDeclType(static_cast<TypeDecl *>(Alias));
  return Type;
}

QualType BuiltinDeclarer::parseType(StringRef Text) const {
  Text = Text.trim();
  if (!Text.consume_back(" *"))
    return findType(Text);
  Qualifiers Pointee;
  if (Text.consume_front("const "))
    Pointee.addConst();
  auto [Space, Name] = Text.split(' ');
  Pointee.setAddressSpace(llvm::StringSwitch<LangAS>(Space)
                              .Case("__global", LangAS::opencl_global)
                              .Case("__local", LangAS::opencl_local)
                              .Case("__constant", LangAS::opencl_constant)
                              .Case("__private", LangAS::opencl_private)
                              .Default(LangAS::opencl_generic));
  QualType Type = findType(Name);
  return Type.isNull() ? Type
                       : S->Context.getPointerType(
                             S->Context.getQualifiedType(Type, Pointee));
}

FunctionDecl *BuiltinDeclarer::declare(const Prototype &P, IdentifierInfo *Name,
                                       SourceLocation Loc) const {
  SmallVector<QualType> Types = {parseType(P.Result)};
  if (P.Parameters != "void")
    for (StringRef Text : llvm::split(P.Parameters, ','))
      Types.push_back(parseType(Text));
  if (llvm::is_contained(Types, QualType()))
    return nullptr;

  ASTContext &C = S->Context;
  ArrayRef<QualType> ParameterTypes = ArrayRef(Types).drop_front();
  QualType Type =
      C.getFunctionType(Types.front(), ParameterTypes,
                        FunctionProtoType::ExtProtoInfo(
                            C.getTargetInfo().getDefaultCallingConv()));
  auto *F =
      FunctionDecl::Create(C, C.getTranslationUnitDecl(), Loc, Loc, Name, Type,
                           /*TInfo=*/nullptr, SC_Extern);
  SmallVector<ParmVarDecl *> Parameters;
  for (QualType Parameter : ParameterTypes) {
    Parameters.push_back(ParmVarDecl::Create(C, F, {}, {}, nullptr, Parameter,
                                             nullptr, SC_None, nullptr));
    Parameters.back()->setScopeInfo(0, Parameters.size() - 1);
  }
  F->setParams(Parameters);
  F->setImplicit();
  F->addAttr(OverloadableAttr::CreateImplicit(C));
  if (P.Attributes.contains("convergent"))
    F->addAttr(ConvergentAttr::CreateImplicit(C));
  if (P.Attributes.contains("const"))
    F->addAttr(ConstAttr::CreateImplicit(C));
  return F;
}

/// Whether one of \p Others takes the same parameters as \p F.
static bool isAmong(const FunctionDecl *F, ArrayRef<FunctionDecl *> Others) {
  return llvm::any_of(Others, [&](const FunctionDecl *Other) {
    return llvm::equal(F->parameters(), Other->parameters(),
                       [](const ParmVarDecl *A, const ParmVarDecl *B) {
                         return ASTContext::hasSameUnqualifiedType(
                             A->getType(), B->getType());
                       });
  });
}

/// Clang asks which extensions' macros are defined, but the built-ins of one
/// stay when the program undefines its macro.
void BuiltinDeclarer::searchClangsTable(LookupResult &Found) {
  auto Missing = llvm::filter_to_vector(Undefined, [](IdentifierInfo *Macro) {
    return !Macro->hasMacroDefinition();
  });
  for (IdentifierInfo *Macro : Missing)
    Macro->setHasMacroDefinition(true);
  bool WasOn = Options.DeclareOpenCLBuiltins;
  Options.DeclareOpenCLBuiltins = UsesClangsTable;
  S->LookupBuiltin(Found);
  Options.DeclareOpenCLBuiltins = WasOn;
  for (IdentifierInfo *Macro : Missing)
    Macro->setHasMacroDefinition(false);
}

Overloads &BuiltinDeclarer::getOverloads(IdentifierInfo *Name,
                                         SourceLocation Loc) {
  auto [Entry, IsNew] = Known.try_emplace(Name);
  Overloads &Result = Entry->second;
  // Looking up one of Clang's own, such as __builtin_expect, would declare it.
  unsigned ID = Name->getBuiltinID();
  if (!IsNew || (ID && !S->Context.BuiltinInfo.isPredefinedLibFunction(ID)))
    return Result;

  LookupResult Found(*S, Name, Loc, Sema::LookupOrdinaryName);
  searchClangsTable(Found);
  for (NamedDecl *D : Found)
    if (auto *F = dyn_cast<FunctionDecl>(D))
      Result.push_back(F);

  auto Ours = getPrototypes().find(Name->getName());
  if (Ours != getPrototypes().end())
    for (const Prototype &P : Ours->second)
      if (FunctionDecl *F = declare(P, Name, Loc); F && !isAmong(F, Result))
        Result.push_back(F);
  return Result;
}

/// Puts the built-ins called \p Name in scope, next to the program's functions
/// of that name. Where both take the same parameters, the program's wins.
void BuiltinDeclarer::show(const Token &Name, bool IsCall) {
  Overloads &Builtins =
      getOverloads(Name.getIdentifierInfo(), Name.getLocation());
  if (Builtins.empty())
    return;

  SmallVector<FunctionDecl *> Functions;
  SmallVector<NamedDecl *> Globals;
  for (NamedDecl *D : S->IdResolver.decls(Name.getIdentifierInfo())) {
    if (!D->isInIdentifierNamespace(Decl::IDNS_Ordinary))
      continue;
    auto *Variable = dyn_cast<ValueDecl>(D);
    if (auto *F = dyn_cast<FunctionDecl>(D))
      Functions.push_back(F);
    // In C no other variable can be called, so the built-in must be meant.
    else if (!IsCall || !Variable ||
             Variable->getType()->isBlockPointerType() || Options.CPlusPlus)
      return;
    else if (D->getLexicalDeclContext()->getRedeclContext()->isFileContext())
      Globals.push_back(D);
  }
  auto Visible = llvm::make_filter_range(
      Builtins, [&](FunctionDecl *F) { return !isAmong(F, Functions); });

  // The parser of C++ reads ahead, so there they stay once they are needed.
  if (Options.CPlusPlus) {
    if (Functions.empty() &&
        !getPrototypes().contains(Name.getIdentifierInfo()->getName()))
      return;
    for (FunctionDecl *F : Visible)
      S->Context.getTranslationUnitDecl()->addDecl(F);
    return Builtins.clear();
  }

  // Look-up stops at the first local variable, but not at a global one.
  Hidden = std::move(Globals);
  for (NamedDecl *D : Hidden)
    S->IdResolver.RemoveDecl(D);
  llvm::append_range(Shown, Functions);
  llvm::append_range(Shown, Visible);
  for (NamedDecl *D : Shown)
    S->IdResolver.AddDecl(D);
}

void BuiltinDeclarer::restoreScope() {
  while (!Shown.empty())
    S->IdResolver.RemoveDecl(Shown.pop_back_val());
  for (; !Hidden.empty(); Hidden.pop_back())
    S->IdResolver.tryAddTopLevelDecl(Hidden.back(),
                                     Hidden.back()->getDeclName());
}

void BuiltinDeclarer::watch(const Token &T) {
  restoreScope();
  // A call is `name(` or `(name)(`.
  if (Previous.is(tok::identifier) &&
      (T.is(tok::l_paren) || (T.is(tok::r_paren) && PreviousFollowsParen)))
    show(Previous, /*IsCall=*/T.is(tok::l_paren));
  PreviousFollowsParen = Previous.is(tok::l_paren);
  Previous = T;
}

void BuiltinDeclarer::InitializeSema(Sema &NewSema) {
  S = &NewSema;
  Previous.startToken();
  Preprocessor &PP = S->getPreprocessor();
  PP.setTokenWatcher([this](const Token &T) { watch(T); });
  PP.addPPCallbacks(std::make_unique<UndefWatcher>(S->SourceMgr, Undefined));
  if (Options.CPlusPlus)
    return;
  // Clang would also make them for each declaration of their name to clash
  // with.
  Options.DeclareOpenCLBuiltins = false;
  S->addExternalSource(llvm::makeIntrusiveRefCnt<LastResort>(*this));
}

std::unique_ptr<ASTConsumer>
llvm::Gen::createBuiltinDeclarer(LangOptions &Options) {
  return std::make_unique<BuiltinDeclarer>(Options);
}
