// Uses Clang's driver only to translate arguments. It runs no job.

#include "clang/Driver/Driver.h"
#include "Unit.h"
#include "clang/Driver/Compilation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Options/Options.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::Gen;

void Gen::reportError(clang::CompilerInstance &Clang, const Twine &Message) {
  clang::DiagnosticsEngine &Diags = Clang.getDiagnostics();
  Diags.Report(Diags.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

/// The driver has no -x in DXC's mode, and goes by any suffix that it knows.
static bool misleadsDriver(Dialect Syntax, const Input *In) {
  using namespace clang::driver::types;
  return In && Syntax == Dialect::DXC &&
         !is_contained(
             {TY_INVALID, TY_HLSL},
             lookupTypeForExtension(sys::path::extension(In->Path).substr(1)));
}

static SmallVector<const char *, 64>
getDriverArguments(Dialect Syntax, const CommandLine &Line, const Input *In) {
  SmallVector<const char *, 64> Words = {GEN_CLANG_PATH, "--no-default-config"};
  // The driver needs a profile, though a container has its own.
  if (In && In->Format == InputFormat::DXIL && Syntax == Dialect::DXC)
    Words.push_back("-Tcs_6_8");
  for (const std::string &Word : Line.DriverArguments)
    Words.push_back(Word.c_str());
  if (In && Syntax == Dialect::Clang)
    Words.append({"-x", In->Language.c_str()});
  if (In)
    Words.append(
        {"--", misleadsDriver(Syntax, In) ? "input.hlsl" : In->Path.c_str()});
  return Words;
}

/// A plugin would bring a second LLVM, and a kernel cannot write a profile.
static const char *findUnsupported(const clang::CompilerInvocation &Settings) {
  const clang::CodeGenOptions &Options = Settings.getCodeGenOpts();
  if (!Settings.getFrontendOpts().Plugins.empty())
    return "-fplugin";
  if (!Options.PassPlugins.empty())
    return "-fpass-plugin";
  if (Options.CoverageMapping)
    return "-fcoverage-mapping";
  return Options.hasProfileInstr() ? "-fprofile-generate" : nullptr;
}

CompileStatus
Gen::createClang(const CompileRequest &Request, const CommandLine &Line,
                 const Input *In, raw_ostream &Log,
                 std::unique_ptr<clang::CompilerInstance> &Clang) {
  auto Words = getDriverArguments(Request.Syntax, Line, In);
  std::unique_ptr<clang::DiagnosticOptions> DiagOptions =
      clang::CreateAndPopulateDiagOpts(Words);
  clang::TextDiagnosticPrinter Printer(Log, *DiagOptions);
  Printer.setPrefix(getToolName(Request.Syntax).str());
  clang::DiagnosticsEngine Diags(clang::DiagnosticIDs::create(), *DiagOptions,
                                 &Printer, /*ShouldOwnClient=*/false);
  clang::ProcessWarningOptions(Diags, *DiagOptions, *Request.Files,
                               /*ReportDiags=*/false);

  clang::driver::Driver Driver(GEN_CLANG_PATH, "spir64", Diags, "Gen",
                               Request.Files);
  Driver.setCheckInputsExist(false);
  std::unique_ptr<clang::driver::Compilation> Plan(
      Driver.BuildCompilation(Words));
  if (!Plan || Plan->containsError() || Diags.hasErrorOccurred())
    return CompileStatus::BadOptions;

  const clang::driver::JobList &Jobs = Plan->getJobs();
  if (Plan->getArgs().hasArg(clang::options::OPT__HASH_HASH_HASH)) {
    Jobs.Print(Log, "\n", /*Quote=*/true);
    return CompileStatus::Success;
  }
  if (Jobs.empty())
    return CompileStatus::Success;
  if (Jobs.size() != 1) {
    Diags.Report(Diags.getCustomDiagID(
        clang::DiagnosticsEngine::Error,
        "these options need more than one step, which -### shows"));
    return CompileStatus::BadOptions;
  }

  auto Invocation = std::make_shared<clang::CompilerInvocation>();
  if (!clang::CompilerInvocation::CreateFromArgs(
          *Invocation, ArrayRef(Jobs.begin()->getArguments()).drop_front(),
          Diags, GEN_CLANG_PATH))
    return CompileStatus::BadOptions;
  if (const char *Option = findUnsupported(*Invocation)) {
    Diags.Report(Diags.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                       "Gen does not support the option '%0'"))
        << Option;
    return CompileStatus::BadOptions;
  }
  if (misleadsDriver(Request.Syntax, In)) {
    clang::FrontendInputFile &File = Invocation->getFrontendOpts().Inputs[0];
    File = {In->Path, File.getKind()};
    Invocation->getCodeGenOpts().MainFileName = sys::path::filename(In->Path);
  }
  Invocation->getFrontendOpts().DisableFree = Request.OwnsProcess;
  Invocation->getCodeGenOpts().DisableFree = Request.OwnsProcess;

  Clang = std::make_unique<clang::CompilerInstance>(std::move(Invocation));
  Clang->setVerboseOutputStream(Log);
  Clang->createVirtualFileSystem(Request.Files, &Printer);
  Clang->createDiagnostics(
      new clang::TextDiagnosticPrinter(Log, Clang->getDiagnosticOpts()));
  return Printer.getNumErrors() || Clang->getDiagnostics().hasErrorOccurred()
             ? CompileStatus::BadOptions
             : CompileStatus::Success;
}
