// One compilation: options, a front end for each input, the link, the output.

#include "Base/Device.h"
#include "Base/Diagnostics.h"
#include "Base/Options.h"
#include "IR/Input.h"
#include "MC/GenTargetInfo.h"
#include "Unit.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/Timer.h"

using namespace llvm;
using namespace llvm::Gen;
using clang::CompilerInstance;

static void registerTarget() {
  LLVMInitializeGenTargetInfo();
  LLVMInitializeGenTargetMC();
  LLVMInitializeGenTarget();
  LLVMInitializeGenAsmPrinter();

  // Clang finds the target by the triple, and LLVM's for SPIR-V is not here.
  static Target Vulkan;
  TargetRegistry::RegisterTarget(
      Vulkan, "gen-vulkan", "Gen, for Vulkan shaders", "Gen",
      [](Triple::ArchType Arch) { return Arch == Triple::spirv; });
  TargetRegistry::RegisterTargetMachine(
      Vulkan,
      [](const Target &, const Triple &TT, StringRef CPU, StringRef Features,
         const TargetOptions &Options, std::optional<Reloc::Model> RM,
         std::optional<CodeModel::Model> CM, CodeGenOptLevel Level, bool JIT) {
        return getTheGenTarget().createTargetMachine(TT, CPU, Features, Options,
                                                     RM, CM, Level, JIT);
      });
}

namespace {
/// Makes one output from some inputs.
class Compilation {
public:
  Compilation(const CompileRequest &Request, const CommandLine &Line,
              raw_ostream &Log)
      : Request(Request), Line(Line), Log(Log) {}

  CompileStatus run(ArrayRef<Input> Inputs);

private:
  CompilerInstance &getClang() const { return *Units.front().Clang; }
  bool hasFailed() const;
  Error takeBackendOptions();
  Error chooseDevice();
  void shareDependencyFile();
  void adopt(Module &M, bool IsFirst);
  std::unique_ptr<Module> readModule(CompilerInstance &Clang, const Input &In);
  void read(Unit &U, const Input &In);
  void link(Module &M);
  void write(Module &M);

  const CompileRequest &Request;
  const CommandLine &Line;
  raw_ostream &Log;
  LLVMContext Ctx;
  std::vector<Unit> Units;
  OptionList Options;
  const Device *TheDevice = nullptr;
  bool NamesDevice = false;
};
} // namespace

bool Compilation::hasFailed() const {
  return any_of(Units, [](const Unit &U) {
    return U.Clang->getDiagnostics().hasErrorOccurred();
  });
}

/// Takes Gen's options from -mllvm, and gives the rest to LLVM.
Error Compilation::takeBackendOptions() {
  ArrayRef<std::string> Words = getClang().getFrontendOpts().LLVMArgs;
  SmallVector<const char *> Others = {getToolName(Request.Syntax).data()};
  while (!Words.empty()) {
    const std::string &Word = Words.consume_front();
    auto [Flag, Value] = StringRef(Word).ltrim('-').split('=');
    // The driver adds this for LLVM's SPIR-V target.
    if (Flag == "spirv-ext")
      continue;
    if (!OptionList::isKnown(Flag)) {
      Others.push_back(Word.c_str());
      continue;
    }
    if (!StringRef(Word).contains('=') && !OptionList::isSwitch(Flag)) {
      if (Words.empty())
        return createStringError("the option '" + Word + "' needs a value");
      Value = Words.consume_front();
    }
    if (Error E = Options.set(Flag, Value))
      return E;
  }

  if (Others.size() == 1)
    return Error::success();
  if (!Request.OwnsProcess)
    return createStringError("'" + Twine(Others[1]) +
                             "' is not one of Gen's options");
  cl::ResetAllOptionOccurrences();
  std::string Message;
  raw_string_ostream OS(Message);
  if (cl::ParseCommandLineOptions(Others.size(), Others.data(), "", &OS))
    return Error::success();
  StringRef Problem = StringRef(Message).rtrim();
  Problem.consume_front(Others.front());
  return createStringError("-mllvm" + Problem);
}

Error Compilation::chooseDevice() {
  Triple TT(getClang().getTargetOpts().Triple);
  StringRef Named =
      Line.Device.empty() ? Options.getDevice() : StringRef(Line.Device);
  NamesDevice = Line.NamesTriple || !Named.empty();
  StringRef Name = getDeviceName(TT, Named);
  TheDevice = findDevice(Name);
  return checkTarget(TT, Name);
}

/// Each source would overwrite the file of -MD with its own list.
void Compilation::shareDependencyFile() {
  const clang::DependencyOutputOptions &Wanted =
      getClang().getDependencyOutputOpts();
  if (Wanted.OutputFile.empty() || !makesOutput(getClang()))
    return;
  auto Shared = std::make_shared<clang::DependencyFileGenerator>(Wanted);
  for (Unit &U : Units) {
    U.Clang->getDependencyOutputOpts().OutputFile.clear();
    U.Clang->addDependencyCollector(Shared);
  }
}

/// Gives an input module the device, or takes its own if none was asked for.
void Compilation::adopt(Module &M, bool IsFirst) {
  if (M.getTargetTriple().empty())
    M.setTargetTriple(Triple("spir64"));
  StringRef Own = getNamedDevice(M);
  bool Decides = IsFirst && !NamesDevice && !Own.empty();
  if (Error E = checkTarget(M.getTargetTriple(),
                            Decides ? Own : StringRef(TheDevice->Name)))
    return reportError(getClang(),
                       M.getModuleIdentifier() + ": " + toString(std::move(E)));
  if (Decides)
    TheDevice = findDevice(Own);
  else if (!Own.empty() && Own != TheDevice->Name)
    reportWarning(M, M.getModuleIdentifier() + " was made for " + Own +
                         ", and is compiled for " + TheDevice->Name);
  nameDevice(M, *TheDevice);
  if (M.getTargetTriple().isSPIR())
    M.setDataLayout(SPIRDataLayout);
}

std::unique_ptr<Module> Compilation::readModule(CompilerInstance &Clang,
                                                const Input &In) {
  std::shared_ptr<MemoryBuffer> Contents = In.Contents;
  if (!Contents)
    if (Error E = readFile(Clang.getVirtualFileSystem(), In.Path)
                      .moveInto(Contents)) {
      reportError(Clang, toString(std::move(E)));
      return nullptr;
    }
  MemoryBufferRef File(Contents->getBuffer(), In.Path);
  if (In.Format == InputFormat::DXIL)
    return readContainer(Clang, File, Ctx, Request.OwnsProcess);
  if (In.Format == InputFormat::SPIRV ||
      identify_magic(File.getBuffer()) == file_magic::spirv_object)
    return readSPIRV(Clang, File, Request.Prefix, Line, Ctx);
  return readIR(Clang, File, Ctx);
}

void Compilation::read(Unit &U, const Input &In) {
  CompilerInstance &Clang = *U.Clang;
  clang::frontend::ActionKind Action = Clang.getFrontendOpts().ProgramAction;
  if (In.Format != InputFormat::Source) {
    if (!makesOutput(Clang) && Action != clang::frontend::ParseSyntaxOnly)
      return reportError(
          Clang, "'" + In.Path + "' is IR, but these options are for source");
    bool IsDXIL = In.Format == InputFormat::DXIL;
    if (IsDXIL && Units.size() > 1)
      reportError(Clang, "'" + In.Path + "' is DXIL, which cannot be linked");
    else if (IsDXIL && Clang.getLangOpts().HLSL &&
             !Triple(Clang.getTargetOpts().Triple).isDXIL())
      reportError(Clang, "'" + In.Path + "' is DXIL, but -spirv is for source");
    else
      U.IR = readModule(Clang, In);
    if (U.IR)
      adopt(*U.IR, /*IsFirst=*/&U == &Units.front());
    return;
  }

  if (In.Contents) {
    clang::FrontendInputFile &File = Clang.getFrontendOpts().Inputs.front();
    File = {In.Contents->getMemBufferRef(), File.getKind()};
  }
  bool MayBeLinked = Units.size() > 1 || Line.CreatesLibrary ||
                     !Clang.getCodeGenOpts().LinkBitcodeFiles.empty() ||
                     Action == clang::frontend::EmitBC ||
                     Action == clang::frontend::EmitLLVM;
  readSource(U, {Request.Prefix, *TheDevice, MayBeLinked}, Ctx);
  if (!U.IR)
    return;
  if (TheDevice != &getDevice(*U.IR))
    nameDevice(*U.IR, *TheDevice);
  // The back end's diagnostics point into the source too.
  Clang.getDiagnosticClient().BeginSourceFile(Clang.getLangOpts(),
                                              &Clang.getPreprocessor());
}

void Compilation::link(Module &M) {
  auto Add = [&](std::unique_ptr<Module> Other, unsigned Flags) {
    if (Other->getTargetTriple().getArch() != M.getTargetTriple().getArch())
      return reportError(getClang(), "cannot link " +
                                         Other->getModuleIdentifier() +
                                         ", whose triple is " +
                                         Other->getTargetTriple().str() +
                                         ", to " + M.getTargetTriple().str());
    Other->setTargetTriple(M.getTargetTriple());
    Linker::linkModules(M, std::move(Other), Flags);
  };
  for (Unit &U : drop_begin(Units))
    if (!hasFailed())
      Add(std::move(U.IR), Linker::None);
  for (const auto &File : getClang().getCodeGenOpts().LinkBitcodeFiles) {
    std::unique_ptr<Module> Other =
        readModule(getClang(), {File.Filename, InputFormat::IR, ""});
    if (Other)
      adopt(*Other, /*IsFirst=*/false);
    if (!hasFailed())
      Add(std::move(Other), File.LinkFlags);
  }
}

void Compilation::write(Module &M) {
  CompilerInstance &Clang = getClang();
  if (!Clang.hasFileManager())
    Clang.createFileManager();
  std::unique_ptr<raw_pwrite_stream> OS =
      Request.Output ? std::make_unique<raw_svector_ostream>(*Request.Output)
                     : Clang.createDefaultOutputFile();
  if (!OS)
    return;
  // After an error, not even a stream gets part of an output.
  SmallString<0> Bytes;
  auto Buffer = std::make_unique<raw_svector_ostream>(Bytes);
  Clang.getTargetOpts().CPU = TheDevice->Name;
  if (Line.CreatesLibrary)
    emitLibrary(M, *Buffer);
  else
    emitOutput(Clang, M, std::move(Buffer));
  if (!hasFailed())
    Options.writeReports(M);
  if (!hasFailed())
    *OS << Bytes;
  OS.reset();
  Clang.clearOutputFiles(/*EraseFiles=*/hasFailed());
}

namespace {
/// Does what -ftime-report and -ftime-trace ask, for as long as it lives.
class Timing {
public:
  Timing(CompilerInstance &Clang, bool OwnsProcess) : Clang(Clang) {
    const clang::FrontendOptions &Options = Clang.getFrontendOpts();
    if (!Options.TimeTracePath.empty())
      timeTraceProfilerInitialize(Options.TimeTraceGranularity, "Gen");
    // LLVM's switch is global.
    Clang.getCodeGenOpts().TimePasses &= OwnsProcess;
    if (Clang.getCodeGenOpts().TimePasses) {
      TimePassesIsEnabled = true;
      Clang.createFrontendTimer();
      Clang.getFrontendTimer().startTimer();
    }
  }
  ~Timing() {
    if (Clang.getCodeGenOpts().TimePasses) {
      Clang.getFrontendTimer().stopTimer();
      TimerGroup::printAll(Clang.getVerboseOutputStream());
      TimerGroup::clearAll();
    }
    if (StringRef Path = Clang.getFrontendOpts().TimeTracePath; !Path.empty()) {
      if (Error E = timeTraceProfilerWrite(Path, Path))
        reportError(Clang, toString(std::move(E)));
      timeTraceProfilerCleanup();
    }
  }

private:
  CompilerInstance &Clang;
};
} // namespace

static CompileStatus refuse(Error E, Dialect Syntax, raw_ostream &Log) {
  Log << getToolName(Syntax) << ": error: " << toString(std::move(E)) << '\n';
  return CompileStatus::BadOptions;
}

CompileStatus Compilation::run(ArrayRef<Input> Inputs) {
  for (const Input &In : Inputs) {
    Unit &U = Units.emplace_back();
    CompileStatus Status = createClang(Request, Line, &In, Log, U.Clang);
    if (Status != CompileStatus::Success || !U.Clang)
      return Status;
  }
  if (Error E = takeBackendOptions())
    return refuse(std::move(E), Request.Syntax, Log);
  if (Error E = chooseDevice())
    return refuse(std::move(E), Request.Syntax, Log);
  shareDependencyFile();
  forwardDiagnostics(Ctx, Units);

  {
    Timing Timers(getClang(), Request.OwnsProcess);
    for (auto [U, In] : zip(Units, Inputs))
      read(U, In);
    Module *M = Units.front().IR.get();
    if (!hasFailed() && makesOutput(getClang())) {
      link(*M);
      Options.recordIn(*M);
      Options.readInputs(*M);
      if (!hasFailed())
        write(*M);
    }
  }
  return hasFailed() ? CompileStatus::Failure : CompileStatus::Success;
}

CompileStatus Gen::compile(const CompileRequest &Request, raw_ostream &Log) {
  static llvm::once_flag Registered;
  llvm::call_once(Registered, registerTarget);

  Expected<CommandLine> Line = parseCommandLine(Request);
  if (!Line)
    return refuse(Line.takeError(), Request.Syntax, Log);
  if (Line->Inputs.empty()) {
    // The driver answers a question such as -dumpmachine, or asks for an input.
    std::unique_ptr<CompilerInstance> None;
    return createClang(Request, *Line, nullptr, Log, None);
  }

  CompileStatus Worst = CompileStatus::Success;
  size_t Count = Line->CompilesApart ? 1 : Line->Inputs.size();
  for (ArrayRef<Input> Rest = Line->Inputs; !Rest.empty();
       Rest = Rest.drop_front(Count)) {
    auto One = std::make_unique<Compilation>(Request, *Line, Log);
    Worst = std::max(Worst, One->run(Rest.take_front(Count)));
    if (Request.OwnsProcess && Rest.size() == Count)
      BuryPointer(std::move(One));
  }
  return Worst;
}
