// Runs a compiled shader in the simulator, as a pipeline file describes, checks
// the results and prints the buffers.

#include "Base/Output.h"
#include "Dispatch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

static cl::OptionCategory Category("gen-run options");
static cl::opt<std::string> PipelinePath(cl::Positional, cl::Required,
                                         cl::desc("<pipeline.yaml>"),
                                         cl::cat(Category));
static cl::opt<std::string> BinaryPath(cl::Positional, cl::Required,
                                       cl::desc("<shader.zebin>"),
                                       cl::cat(Category));
static cl::opt<std::string> OutputPath("o", cl::init("-"),
                                       cl::value_desc("file"),
                                       cl::desc("Where to print the pipeline"),
                                       cl::cat(Category));
static cl::opt<bool> Quiet("quiet", cl::desc("Only check the results"),
                           cl::cat(Category));

static Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createFileError(Path, File.getError());
  return std::move(*File);
}

int main(int Count, char **Arguments) {
  InitLLVM Init(Count, Arguments);
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "gen-run " GEN_VERSION "\n"; });
  cl::ParseCommandLineOptions(Count, Arguments,
                              "Runs a compute shader in Gen's simulator\n");

  ExitOnError Check("gen-run: error: ");
  auto Text = Check(readFile(PipelinePath));
  genrun::Pipeline P = Check(genrun::Pipeline::parse(*Text));
  auto Binary = Check(readFile(BinaryPath));
  std::string Log;
  raw_string_ostream LogStream(Log);
  Check(genrun::dispatch(P, *Binary, LogStream));
  Check(genrun::checkResults(P));
  if (!Quiet)
    Check(Gen::writeOutput(OutputPath, [&](raw_ostream &OS) {
      OS << Log;
      P.print(OS);
    }));
  return 0;
}
