// The front end for OpenCL C and HLSL: Clang, with Gen's headers and with
// consumers that may change the AST before it becomes IR.

#include "Base/Device.h"
#include "HLSL/HLSL.h"
#include "OpenCL.h"
#include "Unit.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/ASTConsumers.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace llvm;
using namespace llvm::Gen;
using clang::CompilerInstance;
using ConsumerList = std::vector<std::unique_ptr<clang::ASTConsumer>>;

static SmallVector<StringRef> splitWords(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return Words;
}

static void enableExtensions(CompilerInstance &Clang, const Device &D) {
  std::vector<std::string> Changes = {"-all"};
  for (StringRef Name :
       splitWords(GEN_OPENCL_EXTENSIONS " " GEN_OPENCL_FEATURES))
    Changes.push_back(("+" + Name).str());
  if (D.has(Gen::Feature::Sampler))
    for (StringRef Name :
         splitWords(GEN_OPENCL_IMAGE_EXTENSIONS " " GEN_OPENCL_IMAGE_FEATURES))
      Changes.push_back(("+" + Name).str());
  // The user's -cl-ext comes last, and wins.
  auto &Written = Clang.getTargetOpts().OpenCLExtensionsAsWritten;
  Written.insert(Written.begin(), Changes.begin(), Changes.end());
}

static void defineOpenCLMacros(CompilerInstance &Clang, const Device &D,
                               raw_ostream &OS) {
  OS << "#define __OPENCL_VERSION__ 300\n";
  if (!D.has(Gen::Feature::Sampler))
    OS << "#undef __IMAGE_SUPPORT__\n";
  // Clang defines some of these only from OpenCL C 2.0 on, and Intel's never. A
  // macro is enough to make it declare an extension's functions.
  for (StringRef Name :
       splitWords(GEN_OPENCL_EXTENSIONS " " GEN_OPENCL_IMAGE_EXTENSIONS))
    if (Clang.getTarget().getSupportedOpenCLOpts().lookup(Name))
      OS << "#define " << Name << " 1\n";
}

namespace {
/// Reads the language's headers before the macros of the command line, so that
/// none of those changes what the headers declare.
class WithHeaders final : public clang::WrapperFrontendAction {
public:
  WithHeaders(std::unique_ptr<clang::FrontendAction> Action, const Device &D,
              std::vector<std::string> Headers)
      : WrapperFrontendAction(std::move(Action)), D(D),
        Headers(std::move(Headers)) {}

private:
  bool BeginInvocation(CompilerInstance &Clang) override {
    if (Clang.getLangOpts().HLSL)
      repairTarget(Clang);
    return WrapperFrontendAction::BeginInvocation(Clang);
  }

  bool BeginSourceFileAction(CompilerInstance &Clang) override {
    std::string Prelude;
    raw_string_ostream OS(Prelude);
    if (Clang.getLangOpts().OpenCL)
      defineOpenCLMacros(Clang, D, OS);
    // The text that -E prints must stand by itself.
    if (!usesPreprocessorOnly())
      OS << (Clang.getLangOpts().HLSL ? skipUnusedBuiltins(Clang)
                                      : "#define __GEN_DECLARES_ON_DEMAND\n");
    for (const std::string &Header : Headers)
      OS << "#include <" << Header << ">\n";
    // -D replaces a macro of the headers without a warning.
    for (const auto &[Macro, IsUndef] : Clang.getPreprocessorOpts().Macros)
      if (StringRef Name = StringRef(Macro).take_while(isIdentifierChar);
          !IsUndef && !Name.empty())
        OS << "#undef " << Name << '\n';

    clang::Preprocessor &PP = Clang.getPreprocessor();
    std::string Text = PP.getPredefines();
    PP.setPredefines(Text.insert(Text.find("# 1 \"<command line>\""), Prelude));
    return WrapperFrontendAction::BeginSourceFileAction(Clang);
  }

  static bool isIdentifierChar(char C) { return isAlnum(C) || C == '_'; }

  const Device &D;
  std::vector<std::string> Headers;
};

/// Gives every inline function of OpenCL C a definition. In C99 some have none,
/// and whether that shows would depend on the optimisation level.
class InlineDefiner final : public clang::ASTConsumer {
public:
  explicit InlineDefiner(bool MayBeLinked) : MayBeLinked(MayBeLinked) {}

  /// Makes each function local, so that calls reach the body in their own
  /// source. A weak alias serves the sources that have no body.
  void finish(clang::CodeGenerator &Generator) const {
    for (const clang::FunctionDecl *Decl : Exported) {
      std::string Name = Generator.GetMangledName(Decl).str();
      Function *F = Generator.GetModule()->getFunction(Name);
      if (!F || F->isDeclaration())
        continue;
      F->setLinkage(GlobalValue::InternalLinkage);
      F->setComdat(nullptr);
      F->setName(Name + ".inline");
      GlobalAlias::create(GlobalValue::WeakAnyLinkage, Name, F);
    }
  }

private:
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for (clang::Decl *D : Group) {
      auto *F = dyn_cast<clang::FunctionDecl>(D);
      if (!F || !F->isInlined() || !F->doesThisDeclarationHaveABody() ||
          !F->isExternallyVisible() || F->getLangOpts().CPlusPlus)
        continue;
      bool IsKernel = F->hasAttr<clang::DeviceKernelAttr>();
      // This has it emitted even if nothing here calls it.
      if (IsKernel || MayBeLinked)
        F->setInlineSpecified(false);
      if (IsKernel)
        continue;
      F->addAttr(clang::WeakAttr::CreateImplicit(F->getASTContext()));
      if (MayBeLinked)
        Exported.push_back(F);
    }
    return true;
  }

  bool MayBeLinked;
  std::vector<const clang::FunctionDecl *> Exported;
};

/// Parses the source and, if there is to be an output, makes the unit's module.
class MakeModule final : public clang::ASTFrontendAction {
public:
  MakeModule(Unit &U, bool MayBeLinked, LLVMContext &Ctx)
      : U(U), MayBeLinked(MayBeLinked), Ctx(Ctx) {}

private:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(CompilerInstance &Clang, StringRef File) override;
  void EndSourceFileAction() override;

  Unit &U;
  bool MayBeLinked;
  LLVMContext &Ctx;
  InlineDefiner *Inlines = nullptr;
  clang::CodeGenerator *Generator = nullptr;
};
} // namespace

template <typename T>
static T *addConsumer(ConsumerList &List, std::unique_ptr<T> Consumer) {
  return static_cast<T *>(List.emplace_back(std::move(Consumer)).get());
}

std::unique_ptr<clang::ASTConsumer>
MakeModule::CreateASTConsumer(CompilerInstance &Clang, StringRef File) {
  // Each declaration goes to these in order.
  ConsumerList List;
  if (Clang.getLangOpts().OpenCL) {
    addConsumer(List, createBuiltinDeclarer(Clang.getLangOpts()));
    Inlines = addConsumer(List, std::make_unique<InlineDefiner>(MayBeLinked));
  }
  const clang::FrontendOptions &Options = Clang.getFrontendOpts();
  if (Options.ProgramAction == clang::frontend::ASTDump)
    addConsumer(List, clang::CreateASTDumper(
                          nullptr, Options.ASTDumpFilter, Options.ASTDumpDecls,
                          Options.ASTDumpAll, Options.ASTDumpLookups,
                          Options.ASTDumpDeclTypes, Options.ASTDumpFormat));
  if (makesOutput(Clang))
    Generator = addConsumer(List, clang::CreateLLVMCodeGen(Clang, File, Ctx));
  auto All = std::make_unique<clang::MultiplexConsumer>(std::move(List));
  if (Clang.getLangOpts().HLSL)
    return createRepairer(Clang, std::move(All), Generator);
  return All;
}

void MakeModule::EndSourceFileAction() {
  if (!Generator || U.Clang->getDiagnostics().hasErrorOccurred())
    return;
  for (const Function &F : *Generator->GetModule())
    if (!F.isDeclaration())
      if (const clang::Decl *D = Generator->GetDeclForMangledName(F.getName()))
        U.Functions[F.getName()] = D->getLocation();
  if (Inlines)
    Inlines->finish(*Generator);
  U.IR = Generator->ReleaseModule();

  // The AST is not destroyed, but the back end can use its memory.
  if (U.Clang->getFrontendOpts().DisableFree) {
    U.Clang->getASTContext().cleanup();
    U.Clang->getASTContext().getAllocator().Reset();
  }
}

static std::unique_ptr<clang::FrontendAction>
createAction(Unit &U, bool MayBeLinked, LLVMContext &Ctx) {
  using namespace clang::frontend;
  ActionKind Kind = U.Clang->getFrontendOpts().ProgramAction;
  if (Kind == PrintPreprocessedInput)
    return std::make_unique<clang::PrintPreprocessedAction>();
  if (Kind == RunPreprocessorOnly)
    return std::make_unique<clang::PreprocessOnlyAction>();
  if (Kind == ParseSyntaxOnly || Kind == ASTDump || makesOutput(*U.Clang))
    return std::make_unique<MakeModule>(U, MayBeLinked, Ctx);
  return nullptr;
}

void Gen::readSource(Unit &U, const SourceSettings &Settings,
                     LLVMContext &Ctx) {
  CompilerInstance &Clang = *U.Clang;
  auto Action = createAction(U, Settings.MayBeLinked, Ctx);
  if (!Action)
    return reportError(Clang, "Gen can preprocess, check and compile a source, "
                              "but not do what these options ask");

  Clang.getHeaderSearchOpts().AddPath(
      (Settings.Prefix + "/share/gen/include").str(), clang::frontend::System,
      /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
  std::vector<std::string> Headers;
  if (Clang.getLangOpts().IncludeDefaultHeader) {
    std::vector<std::string> &Includes = Clang.getPreprocessorOpts().Includes;
    Headers.push_back(Includes.front());
    Includes.erase(Includes.begin());
  }
  if (Clang.getLangOpts().OpenCL) {
    enableExtensions(Clang, Settings.Target);
    Headers.emplace_back("gen-opencl.h");
  }
  WithHeaders Wrapped(std::move(Action), Settings.Target, std::move(Headers));
  Clang.ExecuteAction(Wrapped);
}
