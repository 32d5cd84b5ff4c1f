// The command line of compile(). gen-dxc is a link to this program.

#include "CommandLine.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include <filesystem>
#include <sys/auxv.h>

using namespace llvm;
using namespace llvm::Gen;

static constexpr const char *ClangHelp =
    R"(usage: gen-clang [-target spir64-intel-DEVICE] [OPTION...] -c FILE... -o FILE.zebin

Compiles OpenCL C, SPIR-V and LLVM IR for an Intel Xe GPU: bmg (the default), lnl,
ptl or pvc. Several inputs are linked. Takes clang's options and OpenCL's build
options, among them:

  -S                              print assembly
  -O0 ... -O3, -g                 optimisation level (default 2); line tables
  -D NAME[=VALUE], -I DIR, -cl-*  as for clBuildProgram
  -spec-constant=ID=BITS          set a specialization constant of SPIR-V
  -create-library                 write bitcode that can be linked later
  -mllvm -gen-simd-width=16|32    for kernels that require no sub-group size
  -mllvm -gen-grf-count=N         registers in a thread
  -Rpass=gen-fold-offsets         report offsets folded into messages
  -Rpass-analysis=gen-resources   report each kernel's width, registers and spills
)";

static constexpr const char *DXCHelp =
    R"(usage: gen-dxc -T cs_6_5 [OPTION...] -Fo FILE.zebin FILE.hlsl
       gen-dxc [OPTION...] -Fo FILE.zebin FILE.dxil

Compiles a compute shader for an Intel Xe GPU, from HLSL or from the DXIL that
DXC writes. Without -Fo it prints assembly.
Takes the options of clang-dxc, among them:

  -mcpu=DEVICE                  bmg (the default), lnl, ptl or pvc
  -E NAME                       the entry point (default main)
  -D NAME[=VALUE], -I DIR       macros and include paths
  -Od, -Zi                      no optimisation; line tables
  -enable-16bit-types           half and int16_t have 16 bits
  -Zpr, -Zpc                    matrices in buffers lie by rows; by columns
  -spirv                        Vulkan's bindings and layouts
  -fvk-use-{dx,gl,scalar}-layout
                                other layouts under -spirv
  -mllvm -gen-unbounded-array-size=N
                                elements in an unbounded array (default 16)
  -Rpass=gen-promote-resources  report how each resource is reached
)";

/// Follows the links from the path that was run, as a user may add their own.
static Dialect findDialect() {
  std::filesystem::path Path =
      reinterpret_cast<const char *>(getauxval(AT_EXECFN)); // NOLINT
  for (std::error_code NoLink; !NoLink;
       Path = Path.parent_path() / read_symlink(Path, NoLink))
    if (Path.filename() == "gen-dxc")
      return Dialect::DXC;
  return Dialect::Clang;
}

int main(int Count, char **Words) {
  InitLLVM Handlers(Count, Words);
  setBugReportMsg("Gen has crashed. Please report this, with the input.\n");
  CompileRequest Request;
  Request.Syntax = findDialect();
  Request.Arguments.assign(Words + 1, Words + Count);
  std::string Self = sys::fs::getMainExecutable(Words[0], nullptr);
  Request.Prefix = sys::path::parent_path(sys::path::parent_path(Self));
  Request.OwnsProcess = true;

  for (StringRef Word : Request.Arguments) {
    if (Word == "--help" || Word == "-help" || Word == "-h") {
      outs() << (Request.Syntax == Dialect::DXC ? DXCHelp : ClangHelp);
      return 0;
    }
    if (Word == "--version") {
      outs() << getToolName(Request.Syntax) << " " GEN_VERSION "\n"
             << clang::getClangFullVersion() << '\n';
      return 0;
    }
  }
  return int(compile(Request, errs()));
}
