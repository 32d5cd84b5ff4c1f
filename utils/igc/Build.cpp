// Whatever stops Gen is thrown as Unsupported, so that Intel's compiler gets
// the same request, and it is that compiler which reports a faulty program.

#include "Build.h"
#include "Elf.h"
#include "Modules.h"
#include "Options.h"
#include "job/CompileJob.h"
#include <array>
#include <cstdio>
#include <cstdlib>
#include <sys/stat.h>

using namespace genigc;

/// Never destroyed, as a driver may still build while the process exits.
static const std::string &Prefix =
    *new std::string(genjob::findFromLibrary("../../"));

static std::string getCompiler() { return Prefix + "bin/gen-clang"; }

static bool isSet(const char *Variable) {
  const char *Value = std::getenv(Variable);
  return Value && *Value && std::string_view(Value) != "0";
}

static bool isVerbose() { return isSet("GEN_INTEL_VERBOSE"); }
static bool isStrict() { return isSet("GEN_INTEL_STRICT"); }
static bool isDebugged() { return isSet("ZET_ENABLE_PROGRAM_DEBUGGING"); }

void genigc::report(const std::string &Message) {
  std::fprintf(stderr, "gen-intel: %s\n", Message.c_str());
}

bool genigc::mayHandOn(const std::string &Subject, const std::string &Reason) {
  if (isStrict())
    report(Subject + ": not built under --strict, because " + Reason);
  else if (isVerbose())
    report(Subject + ": IGC, because " + Reason);
  return !isStrict();
}

std::string genigc::makeRevision(const std::string &RealPath,
                                 const std::string &RealRevision) {
  std::string Identity = RealRevision;
  append(Identity, std::array{isStrict(), isDebugged()});
  for (const std::string &Path :
       {getCompiler(), Prefix + "libexec/gen/read-spirv", RealPath}) {
    struct stat File = {};
    stat(Path.c_str(), &File);
    Identity += Path;
    append(Identity, File.st_size);
    append(Identity, File.st_mtim);
  }
  // ocloc reads only 40 characters.
  return "gen-" + std::to_string(std::hash<std::string>()(Identity));
}

/// The driver takes a zebin only on the configuration that it names, and on
/// those that the driver's own table calls compatible.
static std::string findDevice(uint32_t ProductConfig) {
  static constexpr std::pair<std::string_view, const char *> Devices[] = {
      {"12.60.7", "pvc"}, {"20.1.0", "bmg"}, {"20.2.0", "bmg"},
      {"20.4.4", "lnl"},  {"30.0.4", "ptl"}, {"30.1.0", "ptl"},
      {"30.3.1", "ptl"}};
  std::string Version = std::to_string(ProductConfig >> 22) + "." +
                        std::to_string(ProductConfig >> 14 & 0xFF) + "." +
                        std::to_string(ProductConfig & 0x3F);
  for (auto [Known, Name] : Devices)
    if (Known == Version)
      return Name;
  throw Unsupported("Gen does not target the device " + Version);
}

static bool mentions(std::string_view Options, std::string_view Text) {
  return Options.find(Text) != std::string_view::npos;
}

static std::string findFirstError(const std::string &Log) {
  size_t Error = Log.find("error: ");
  size_t Start = Error == std::string::npos ? 0 : Error + 7;
  return Log.substr(Start, Log.find('\n', Start) - Start);
}

static genjob::CompileResult run(const genjob::CompileJob &Job) {
  genjob::CompileResult Result = genjob::compile(Job);
  if (!Result.Binary)
    throw Unsupported("gen-clang says: " + findFirstError(Result.Log));
  return Result;
}

static genjob::CompileResult compile(genjob::CompileJob Job,
                                     const std::vector<Module> &Modules) {
  std::vector<std::string> Objects;
  for (const Module &M : Modules) {
    Objects.emplace_back(M.SPIRV);
    if (Modules.size() == 1) {
      Job.SpecConstants = M.Constants;
    } else if (!M.Constants.empty()) {
      // A job's constants reach all its modules, so this one is read alone.
      genjob::CompileJob Alone = Job;
      Alone.Modules = {Objects.back()};
      Alone.SpecConstants = M.Constants;
      Alone.StopsBeforeLink = true;
      Objects.back() = *run(Alone).Binary;
    }
  }
  Job.Modules = std::move(Objects);
  return run(Job);
}

/// A host that has kept a binary may load it where it cannot run, and the
/// driver then builds it again from the input that it finds inside.
static std::string embedInput(std::string_view Zebin,
                              const BuildRequest &Request) {
  constexpr uint32_t MiscSection = 0xFF000014;
  constexpr std::string_view OptionsName = ".misc.buildOptions";
  std::string Options(Request.Options);
  for (const Section &S : readSections(Zebin))
    if (S.Name == OptionsName)
      Options.append(" ").append(S.Bytes);
  std::vector<Section> Added = {{SPIRVSection, ".spv", Request.Input},
                                {MiscSection, OptionsName, Options}};
  if (!Request.SpecIDs.empty()) {
    Added.push_back({MiscSection, ".misc.specConstantsIds", Request.SpecIDs});
    Added.push_back(
        {MiscSection, ".misc.specConstantsValues", Request.SpecValues});
  }
  return addSections(Zebin, Added);
}

static std::string describe(const std::vector<std::string> &Kernels) {
  if (Kernels.empty())
    return "a module";
  if (Kernels.size() == 1)
    return Kernels.front();
  return Kernels.front() + " and " + std::to_string(Kernels.size() - 1) +
         " more";
}

/// Names the \p Kernels as soon as they are known, even if it then throws.
static BuildResult buildWithGen(const BuildRequest &Request,
                                std::vector<std::string> &Kernels) {
  std::vector<Module> Modules = readModules(
      Request.Input, readSpecConstants(Request.SpecIDs, Request.SpecValues));
  bool IsOpenCL1 = true;
  for (const Module &M : Modules) {
    Preamble Own = readPreamble(M.SPIRV);
    Kernels.insert(Kernels.end(), Own.Kernels.begin(), Own.Kernels.end());
    // gen-clang would drop a function that no kernel calls.
    if (Own.ExportsAddresses)
      throw Unsupported("the host may ask for the address of a function");
    IsOpenCL1 &= Own.IsOpenCL1;
  }
  if (Request.IsInstrumented || isDebugged())
    throw Unsupported("a debugger or a profiler is attached");

  genjob::CompileJob Job;
  Job.Compiler = getCompiler();
  Job.DeviceName = findDevice(Request.ProductConfig);
  for (std::string_view Text : {Request.Options, Request.InternalOptions})
    for (std::string &Word : translateOptions(Text, Job.DeviceName))
      Job.Options.push_back(std::move(Word));
  // The driver launches partial groups only if -cl-std asks for 2.0 or later.
  if (IsOpenCL1 && !mentions(Request.Options, "-cl-std=CL2") &&
      !mentions(Request.Options, "-cl-std=CL3"))
    Job.Options.emplace_back("-cl-uniform-work-group-size");
  genjob::CompileResult Result = compile(Job, Modules);

  bool IsOneModule = Modules.front().SPIRV.size() == Request.Input.size();
  if (IsOneModule &&
      !mentions(Request.InternalOptions, "exclude-ir-from-zebin"))
    Result.Binary = embedInput(*Result.Binary, Request);
  if (isVerbose())
    report(describe(Kernels) + ": Gen, for " + Job.DeviceName);
  return {std::move(Result.Binary), std::move(Result.Log)};
}

std::optional<BuildResult> genigc::build(const BuildRequest &Request) {
  std::vector<std::string> Kernels;
  try {
    return buildWithGen(Request, Kernels);
  } catch (const Unsupported &Reason) {
    if (mayHandOn(describe(Kernels), Reason.what()))
      return std::nullopt;
    return BuildResult{std::nullopt, "error: gen-intel --strict: " +
                                         std::string(Reason.what()) + "\n"};
  }
}
