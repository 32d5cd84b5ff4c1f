// Sorts a command line into inputs, Gen's own options and those for Clang.

#include "CommandLine.h"
#include "Frontend/DXIL/Container.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace clang::options;

static constexpr const char *ClangDefaults[] = {
    "--target=spir64-intel-bmg", "-cl-kernel-arg-info", "-fno-addrsig",
    "-fno-slp-vectorize", "-fno-vectorize", "-fno-strict-aliasing",
    // Intel's compiler accepts these with a warning.
    "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
    "-Wno-error=implicit-int", "-Wno-error=parentheses",
    // A program may have no kernel.
    "-Wno-error=backend-plugin",
    // Never run the host's linker.
    "--start-no-unused-arguments", "-c", "--end-no-unused-arguments"};

static constexpr const char *DXCDefaults[] = {
    "--driver-mode=dxc", "-HV", "2021",
    // DXC has no such complaints about -HV, -Gis and a case label.
    "-Wno-hlsl-dxc-compatability", "-Wno-unsupported-floating-point-opt",
    "-Wno-c++11-narrowing",
    // Never run DXC's validator.
    "--start-no-unused-arguments", "-Vd", "--end-no-unused-arguments"};

namespace {
class Parser {
public:
  Parser(const CompileRequest &Request, ArrayRef<const char *> Words)
      : Request(Request), IsDXC(Request.Syntax == Dialect::DXC), Words(Words),
        List(Words.begin(), Words.end()) {}

  Expected<CommandLine> run();

private:
  Expected<StringRef> guessLanguage(Input &In) const;
  bool isDXIL(const Input &In) const;
  Error addInput(StringRef Path);
  Error addSpecConstant(StringRef Setting);
  bool takeOwnOption();
  Error takeClangOption();

  const CompileRequest &Request;
  bool IsDXC;
  ArrayRef<const char *> Words;
  opt::InputArgList List;
  unsigned Next = 0;

  CommandLine Result;
  StringRef Language = "none";
  bool NamesOutput = false, NamesPhase = false, EnablesLinkOptions = false;
};
} // namespace

/// Engines give containers all kinds of suffix.
bool Parser::isDXIL(const Input &In) const {
  if (is_contained({".cso", ".dxbc", ".dxil", ".dxo"},
                   sys::path::extension(In.Path).lower()))
    return true;
  if (In.Contents)
    return isDXContainer(In.Contents->getBuffer());
  auto File = Request.Files->getBufferForFile(In.Path);
  return File && isDXContainer((*File)->getBuffer());
}

Expected<std::unique_ptr<MemoryBuffer>> Gen::readFile(vfs::FileSystem &Files,
                                                      StringRef Path) {
  auto File =
      Path == "-" ? MemoryBuffer::getSTDIN() : Files.getBufferForFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  return std::move(*File);
}

Expected<StringRef> Parser::guessLanguage(Input &In) const {
  ErrorOr<vfs::Status> Status = Request.Files->status(In.Path);
  if (In.Path == "-" || (Status && Status->isOther()))
    if (Error E = readFile(*Request.Files, In.Path).moveInto(In.Contents))
      return E;
  if (isDXIL(In))
    return "dxil";
  std::string Suffix = sys::path::extension(In.Path).lower();
  StringRef Known = StringSwitch<StringRef>(Suffix)
                        .Cases({".ll", ".bc"}, "ir")
                        .Case(".cl", "cl")
                        .Case(".clcpp", "clcpp")
                        .Case(".hlsl", "hlsl")
                        .Case(".spv", "spirv")
                        .Default("");
  if (IsDXC && Known != "ir")
    return "hlsl";
  if (!Known.empty())
    return Known;

  if (!In.Contents)
    if (Error E = readFile(*Request.Files, In.Path).moveInto(In.Contents))
      return E;
  switch (identify_magic(In.Contents->getBuffer())) {
  case file_magic::bitcode:
    return "ir";
  case file_magic::spirv_object:
    return "spirv";
  default:
    if (In.Path == "-")
      return "cl";
    return createStringError("cannot tell the language of '" + In.Path +
                             "'; put -x cl, -x ir or -x spirv before it");
  }
}

Error Parser::addInput(StringRef Path) {
  if (Path != "-" && !Request.Files->exists(Path))
    return createStringError("no such file or directory: '" + Path + "'");
  Input In = {Path.str(), InputFormat::Source, "cl"};
  StringRef Kind = Language;
  if (Kind == "none")
    if (Error E = guessLanguage(In).moveInto(Kind))
      return E;

  if (Kind == "dxil")
    In.Format = InputFormat::DXIL;
  else if (Kind == "ir")
    In.Format = InputFormat::IR;
  else if (Kind == "spirv")
    In.Format = InputFormat::SPIRV;
  else if (IsDXC || Kind == "cl" || Kind == "clcpp")
    In.Language = Kind;
  else
    return createStringError("cannot compile '" + Path + "' as " + Kind +
                             "; gen-clang takes cl, clcpp, ir and spirv, and "
                             "gen-dxc takes hlsl");
  Result.Inputs.push_back(std::move(In));
  return Error::success();
}

Error Parser::addSpecConstant(StringRef Setting) {
  auto [Name, Value] = Setting.split('=');
  uint32_t ID;
  uint64_t Bits;
  unsigned Radix = Value.consume_front_insensitive("0x") ? 16 : 10;
  if (Name.getAsInteger(10, ID) || Value.getAsInteger(Radix, Bits))
    return createStringError("-spec-constant takes ID=BITS, two unsigned "
                             "integers, but not '" +
                             Setting + "'");
  Result.SpecConstants.push_back((Twine(ID) + "=" + Twine(Bits)).str());
  return Error::success();
}

bool Parser::takeOwnOption() {
  StringRef Word = Words[Next];
  if (Word.consume_front("-mcpu="))
    Result.Device = Word;
  else if (Word == "-create-library")
    Result.CreatesLibrary = true;
  else if (Word == "-enable-link-options")
    EnablesLinkOptions = true;
  else if (IsDXC && Word.starts_with("-Rpass"))
    Result.DriverArguments.push_back(("-Xclang=" + Word).str());
  else if (Words[Next][0]) // Like Clang, skip an empty word.
    return false;
  ++Next;
  return true;
}

Error Parser::takeClangOption() {
  unsigned First = Next;
  std::unique_ptr<opt::Arg> A = clang::getDriverOptTable().ParseOneArg(
      List, Next, opt::Visibility(IsDXC ? DXCOption : ClangOption));
  if (!A)
    return createStringError("the option '" + Twine(Words[First]) +
                             "' needs a value");

  switch (A->getOption().getID()) {
  case OPT_INPUT:
  case OPT__DASH_DASH:
    for (StringRef Path : A->getValues())
      if (Error E = addInput(Path))
        return E;
    return Error::success();
  case OPT_x:
    Language = A->getValue();
    return Error::success();
  case OPT_save_temps_EQ:
  case OPT_fembed_bitcode_EQ:
    return createStringError("Gen does not support the option '" +
                             Twine(Words[First]) + "'");
  case OPT_target:
    Result.NamesTriple = true;
    break;
  // Clang's driver knows these, but does not pass them on.
  case OPT_fvk_use_dx_layout:
    Result.DriverArguments.emplace_back("-D__GEN_VK_USE_DX_LAYOUT");
    return Error::success();
  case OPT_fvk_use_gl_layout:
    Result.DriverArguments.emplace_back("-D__GEN_VK_USE_GL_LAYOUT");
    return Error::success();
  case OPT_fvk_use_scalar_layout:
    Result.DriverArguments.emplace_back("-D__GEN_VK_USE_SCALAR_LAYOUT");
    return Error::success();
  case OPT_o:
  case OPT_dxc_Fo:
    NamesOutput = true;
    break;
  case OPT_c:
  case OPT_S:
  case OPT_E:
  case OPT_M:
  case OPT_MM:
  case OPT_fsyntax_only:
    NamesPhase = true;
    break;
  default:
    break;
  }
  append_range(Result.DriverArguments, Words.slice(First, Next - First));
  return Error::success();
}

Expected<CommandLine> Parser::run() {
  append_range(Result.DriverArguments,
               IsDXC ? ArrayRef(DXCDefaults) : ArrayRef(ClangDefaults));
  while (Next != Words.size()) {
    if (StringRef Word = Words[Next]; Word.consume_front("-spec-constant=")) {
      ++Next;
      if (Error E = addSpecConstant(Word))
        return E;
      continue;
    }
    Expected<unsigned> Taken =
        IsDXC ? Expected<unsigned>(0)
              : translateIntelOption(Words.drop_front(Next),
                                     Result.DriverArguments);
    if (!Taken)
      return Taken.takeError();
    Next += *Taken;
    if (!*Taken && !takeOwnOption())
      if (Error E = takeClangOption())
        return E;
  }

  if (EnablesLinkOptions && !Result.CreatesLibrary)
    return createStringError("-enable-link-options needs -create-library");
  Result.CompilesApart = NamesPhase && !NamesOutput && !Request.Output;
  if (!IsDXC && !NamesPhase && !NamesOutput)
    Result.DriverArguments.emplace_back("-oa.zebin");
  return std::move(Result);
}

Expected<CommandLine> Gen::parseCommandLine(const CompileRequest &Request) {
  SmallVector<const char *> Words;
  for (const std::string &Word : Request.Arguments)
    Words.push_back(Word.c_str());
  BumpPtrAllocator Storage;
  cl::ExpansionContext Expansion(Storage, cl::TokenizeGNUCommandLine,
                                 Request.Files.get());
  if (Error E = Expansion.expandResponseFiles(Words))
    return E;
  return Parser(Request, Words).run();
}
