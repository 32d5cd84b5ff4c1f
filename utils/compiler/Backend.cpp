// Reads LLVM IR, and hands modules to the optimiser and the code generator.

#include "Base/Device.h"
#include "DXILReader.h"
#include "IR/Resources/Shader.h"
#include "Unit.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/CodeGen/BackendUtil.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace llvm::Gen;
using clang::CompilerInstance;

/// Debian's Clang calls this for Polly's passes, which kernels do without.
PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](PassBuilder &) {}};
}

/// parseIR would end the process on text that is invalid and has debug
/// information, before the verifier could report it.
static std::unique_ptr<Module> parse(MemoryBufferRef Input,
                                     SMDiagnostic &Problem, LLVMContext &Ctx) {
  if (identify_magic(Input.getBuffer()) == file_magic::bitcode)
    return parseIR(Input, Problem, Ctx);
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Input), SMLoc());
  auto M = std::make_unique<Module>(Input.getBufferIdentifier(), Ctx);
  LLParser Parser(Input.getBuffer(), Sources, Problem, M.get(),
                  /*Index=*/nullptr, Ctx);
  return Parser.Run(/*UpgradeDebugInfo=*/false) ? nullptr : std::move(M);
}

std::unique_ptr<Module> Gen::readContainer(CompilerInstance &Clang,
                                           MemoryBufferRef File,
                                           LLVMContext &Ctx, bool OwnsProcess) {
  std::unique_ptr<Module> M;
  if (Error E = readDXIL(File, Ctx, /*AlwaysTry=*/OwnsProcess).moveInto(M))
    reportError(Clang, toString(createFileError(File.getBufferIdentifier(),
                                                std::move(E))));
  return M;
}

std::unique_ptr<Module> Gen::readIR(CompilerInstance &Clang,
                                    MemoryBufferRef File, LLVMContext &Ctx) {
  StringRef Path = File.getBufferIdentifier(), Text = File.getBuffer();
  Text.consume_front("\xEF\xBB\xBF");

  Ctx.setDiscardValueNames(false);
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parse({Text, Path}, Problem, Ctx);
  std::string Message;
  raw_string_ostream OS(Message);
  bool HasBadDebugInfo = false;
  if (!M) {
    Problem.print(nullptr, OS, /*ShowColors=*/false, /*ShowKindLabel=*/false);
  } else if (!verifyModule(*M, &(OS << Path << ": "), &HasBadDebugInfo)) {
    UpgradeDebugInfo(*M);
    return M;
  }
  reportError(Clang, StringRef(Message).rtrim());
  return nullptr;
}

static std::optional<clang::BackendAction>
getBackendAction(const CompilerInstance &Clang) {
  switch (Clang.getFrontendOpts().ProgramAction) {
  case clang::frontend::EmitAssembly:
    return clang::Backend_EmitAssembly;
  case clang::frontend::EmitBC:
    return clang::Backend_EmitBC;
  case clang::frontend::EmitLLVM:
    return clang::Backend_EmitLL;
  case clang::frontend::EmitObj:
    return clang::Backend_EmitObj;
  default:
    return std::nullopt;
  }
}

bool Gen::makesOutput(const CompilerInstance &Clang) {
  return getBackendAction(Clang).has_value();
}

void Gen::emitOutput(CompilerInstance &Clang, Module &M,
                     std::unique_ptr<raw_pwrite_stream> OS) {
  clang::CodeGenOptions &Options = Clang.getCodeGenOpts();
  Expected<LLVMRemarkFileHandle> Record = setupLLVMOptimizationRemarks(
      M.getContext(), Options.OptRecordFile, Options.OptRecordPasses,
      Options.OptRecordFormat, /*RemarksWithHotness=*/false);
  if (!Record)
    return reportError(Clang, toString(Record.takeError()));

  const Triple &TT = M.getTargetTriple();
  std::string Layout =
      isShaderTriple(TT) ? getShaderDataLayout(TT) : SPIRDataLayout.str();
  Options.LinkBitcodePostopt = false;
  clang::emitBackendOutput(Clang, Options, Layout, &M, *getBackendAction(Clang),
                           Clang.getVirtualFileSystemPtr(), std::move(OS));
  if (*Record)
    (*Record)->keep();
}

void Gen::emitLibrary(const Module &M, raw_ostream &OS) {
  SmallString<0> Bitcode;
  raw_svector_ostream BitcodeStream(Bitcode);
  WriteBitcodeToFile(M, BitcodeStream);
  // The magic number, a version, the bitcode's offset and size, and a CPU.
  uint32_t Header[] = {0x0B17C0DE, 0, 20, uint32_t(Bitcode.size()), ~0u};
  support::endian::write<uint32_t>(OS, Header, endianness::little);
  OS << Bitcode;
}

namespace {
class Forwarder final : public DiagnosticHandler {
public:
  explicit Forwarder(const std::vector<Unit> &Units) : Units(Units) {}

private:
  const clang::CodeGenOptions &getOptions() const {
    return Units.front().Clang->getCodeGenOpts();
  }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return getOptions().OptimizationRemarkAnalysis.patternMatches(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return getOptions().OptimizationRemarkMissed.patternMatches(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return getOptions().OptimizationRemark.patternMatches(Pass);
  }
  bool isAnyRemarkEnabled() const override {
    return getOptions().OptimizationRemarkAnalysis.hasValidPattern() ||
           getOptions().OptimizationRemarkMissed.hasValidPattern() ||
           getOptions().OptimizationRemark.hasValidPattern();
  }
  bool handleDiagnostics(const DiagnosticInfo &D) override;
  void report(const DiagnosticInfoWithLocationBase &D, unsigned ID,
              const Twine &Message, StringRef Pass = {}) const;

  const std::vector<Unit> &Units;
};
} // namespace

static clang::SourceLocation findLine(const DiagnosticInfoWithLocationBase &D,
                                      const CompilerInstance &Clang) {
  DiagnosticLocation Loc = D.getLocation();
  if (!Loc.isValid() || !Loc.getLine() || !Clang.hasSourceManager())
    return {};
  clang::FileManager &Files = Clang.getFileManager();
  auto File = Files.getOptionalFileRef(Loc.getRelativePath());
  if (!File)
    File = Files.getOptionalFileRef(Loc.getAbsolutePath());
  return File ? Clang.getSourceManager().translateFileLineCol(
                    *File, Loc.getLine(), std::max(Loc.getColumn(), 1u))
              : clang::SourceLocation();
}

/// Reports at the line that \p D names, or else at its function.
void Forwarder::report(const DiagnosticInfoWithLocationBase &D, unsigned ID,
                       const Twine &Message, StringRef Pass) const {
  auto Emit = [&](const Unit &U, clang::SourceLocation Loc, const Twine &Text) {
    U.Clang->getDiagnostics().Report(Loc, ID)
        << clang::AddFlagValue(Pass) << Text.str();
  };
  for (const Unit &U : Units)
    if (clang::SourceLocation Loc = findLine(D, *U.Clang); Loc.isValid())
      return Emit(U, Loc, Message);

  std::string Place = D.isLocationAvailable() ? D.getLocationStr() + ": " : "";
  StringRef Name = D.getFunction().getName();
  auto Owner =
      find_if(Units, [&](const Unit &U) { return U.Functions.contains(Name); });
  const Unit &U = Owner == Units.end() ? Units.front() : *Owner;
  Emit(U, U.Functions.lookup(Name), Place + Message);
}

static unsigned getRemarkID(const DiagnosticInfoOptimizationBase &D) {
  using namespace clang::diag;
  if (D.getSeverity() == DS_Warning)
    return warn_fe_backend_optimization_failure;
  if (D.isPassed())
    return remark_fe_backend_optimization_remark;
  return D.isMissed() ? remark_fe_backend_optimization_remark_missed
                      : remark_fe_backend_optimization_remark_analysis;
}

static unsigned getPlainID(DiagnosticSeverity Severity) {
  using namespace clang::diag;
  switch (Severity) {
  case DS_Error:
    return err_fe_backend_plugin;
  case DS_Warning:
    return warn_fe_backend_plugin;
  case DS_Remark:
    return remark_fe_backend_plugin;
  case DS_Note:
    return note_fe_backend_plugin;
  }
  llvm_unreachable("unknown severity");
}

bool Forwarder::handleDiagnostics(const DiagnosticInfo &D) {
  // The kinds of remark have no common range that includes the machine ones.
  if (isa<DiagnosticInfoIROptimization>(D) ||
      (D.getKind() >= DK_FirstMachineRemark &&
       D.getKind() <= DK_LastMachineRemark)) {
    const auto &Remark = static_cast<const DiagnosticInfoOptimizationBase &>(D);
    if (Remark.isEnabled() && !Remark.isVerbose())
      report(Remark, getRemarkID(Remark), Remark.getMsg(),
             Remark.getPassName());
  } else if (const auto *Located = dyn_cast<DiagnosticInfoUnsupported>(&D)) {
    report(*Located, getPlainID(D.getSeverity()), Located->getMessage());
  } else {
    std::string Message;
    raw_string_ostream OS(Message);
    DiagnosticPrinterRawOStream Printer(OS);
    D.print(Printer);
    Units.front().Clang->getDiagnostics().Report(getPlainID(D.getSeverity()))
        << Message;
  }
  return true;
}

void Gen::forwardDiagnostics(LLVMContext &Ctx, const std::vector<Unit> &Units) {
  Ctx.setDiagnosticHandler(std::make_unique<Forwarder>(Units));
}
