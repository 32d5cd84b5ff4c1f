// The assembler and disassembler.

#include "Base/Output.h"
#include "MC/GenMCTargetDesc.h"
#include "MC/Reader/Reader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

static cl::OptionCategory Category("gen-mc options");
static cl::opt<std::string> InputName(cl::Positional, cl::desc("<input file>"),
                                      cl::init("-"), cl::cat(Category));
static cl::opt<std::string> OutputName("o", cl::desc("Output file"),
                                       cl::value_desc("filename"),
                                       cl::init("-"), cl::cat(Category));
static cl::opt<std::string>
    DeviceName("mcpu", cl::desc("The device, if the input names none"),
               cl::value_desc("bmg|lnl|ptl|pvc"), cl::cat(Category));
static cl::opt<bool> Disassemble("disassemble",
                                 cl::desc("Print every kernel of a zebin"),
                                 cl::cat(Category));
static cl::opt<bool> Raw("raw",
                         cl::desc("Disassemble bare code, as iga64 writes it"),
                         cl::cat(Category));
static cl::opt<bool> PrintAssembly("S", cl::desc("Write assembly, not a zebin"),
                                   cl::cat(Category));
static cl::opt<bool>
    ShowEncoding("show-encoding",
                 cl::desc("Write assembly with each instruction's bytes"),
                 cl::cat(Category));
static cl::opt<bool>
    Compact("compact", cl::desc("Compact every instruction that allows it"),
            cl::cat(Category));

static int fail(const Twine &Message) {
  WithColor::error(errs(), "gen-mc") << Message << '\n';
  return 1;
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "gen-mc " GEN_VERSION "\n"; });
  cl::ParseCommandLineOptions(Argc, Argv,
                              "Assembler and disassembler for Intel Xe GPUs\n");
  LLVMInitializeGenTargetInfo();
  LLVMInitializeGenTargetMC();

  Gen::TranslateOptions Options;
  if (Raw || Disassemble)
    Options.Input = Raw ? Options.RawCode : Options.Zebin;
  Options.PrintAssembly = PrintAssembly;
  Options.ShowEncoding = ShowEncoding;
  Options.Compact = Compact;
  Options.Target = Gen::findDevice(DeviceName);
  if (!DeviceName.empty() && !Options.Target)
    return fail("unknown device '" + DeviceName + "'; the devices are " +
                join(map_range(Gen::getDevices(),
                               [](const Gen::Device &D) { return D.Name; }),
                     ", "));

  auto Buffer = MemoryBuffer::getFileOrSTDIN(InputName);
  if (!Buffer)
    return fail(InputName + ": " + Buffer.getError().message());
  if (Options.Input == Options.Assembly &&
      (*Buffer)->getBuffer().starts_with("\177ELF"))
    return fail(InputName + " is a binary; -disassemble prints it");
  SourceMgr Input;
  Input.AddNewSourceBuffer(std::move(*Buffer), SMLoc());

  SmallString<0> Result;
  raw_svector_ostream Stream(Result);
  if (!Gen::translate(Input, Options, Stream))
    return 1;
  if (Error E =
          Gen::writeOutput(OutputName, [&](raw_ostream &OS) { OS << Result; }))
    return fail(toString(std::move(E)));
  return 0;
}
