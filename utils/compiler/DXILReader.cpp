// DXIL is the bitcode of LLVM 3.7, which LLVM still reads. That reader trusts
// its input: on damaged bitcode it may crash, hang or take all memory. So a
// child process tries the bitcode first.

#include "DXILReader.h"
#include "Frontend/DXIL/Container.h"
#include "Frontend/DXIL/Metadata.h"
#include "IR/Resources/Shader.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Bitcode/BitcodeReader.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <fcntl.h>
#include <map>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral DXILTriple = "dxil-ms-dx";

static Error damaged(const Twine &Problem) {
  return createStringError("the container's bitcode is damaged: " + Problem);
}

static Expected<std::unique_ptr<Module>>
parseBitcode(StringRef Bitcode, StringRef Name, LLVMContext &Ctx) {
  // DXIL aligns an i8 to 32 bits, which LLVM refuses. No address depends on it.
  ParserCallbacks Callbacks([](StringRef, StringRef) {
    return getShaderDataLayout(Triple(DXILTriple));
  });
  auto M = parseBitcodeFile({Bitcode, Name}, Ctx, Callbacks);
  if (!M)
    return damaged(toString(M.takeError()));
  return M;
}

/// DXC moves the names to a module that has nothing but declarations.
static Error restoreNames(Module &M, StringRef Reflection) {
  LLVMContext Ctx;
  auto Declarations = parseBitcode(Reflection, "", Ctx);
  if (!Declarations)
    return Declarations.takeError();
  std::vector<DXILResource> Named, Own;
  if (Error E = readDXILResources(**Declarations).moveInto(Named))
    return E;
  if (Error E = readDXILResources(M).moveInto(Own))
    return E;

  auto GetKey = [](const DXILResource &R) {
    return std::tuple(R.Class, R.ID, R.Space, R.Register);
  };
  std::map<decltype(GetKey(Own[0])), StringRef> Names;
  for (const DXILResource &R : Named)
    Names[GetKey(R)] = R.Name;
  for (const DXILResource &R : Own)
    if (R.Name.empty())
      R.Record->replaceOperandWith(
          DXILResource::NameOperand,
          MDString::get(M.getContext(), Names[GetKey(R)]));
  return Error::success();
}

static Expected<std::unique_ptr<Module>>
readModule(const DXILContainer &Container, StringRef Name, LLVMContext &Ctx) {
  std::unique_ptr<Module> M;
  if (Error E = parseBitcode(Container.Program, Name, Ctx).moveInto(M))
    return E;
  std::string Problem;
  if (raw_string_ostream OS(Problem); verifyModule(*M, &OS))
    return damaged(StringRef(Problem).split('\n').first);
  // What was converted from DXBC has no triple.
  if (M->getTargetTriple().empty() || M->getTargetTriple().isDXIL())
    M->setTargetTriple(Triple(DXILTriple));
  if (!isDXILModule(*M))
    return createStringError("the container's bitcode is not DXIL, which has a "
                             "dxil triple and !dx.entryPoints");
  if (!Container.Reflection.empty())
    if (Error E = restoreNames(*M, Container.Reflection))
      return E;
  return M;
}

/// Has the process die quietly of any fault, and of taking far more time or
/// memory than \p Bytes of bitcode need.
static void confine(size_t Bytes) {
  for (int Signal :
       {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    std::signal(Signal, [](int) { _exit(1); });
  install_fatal_error_handler([](void *, const char *, bool) { _exit(1); });
  std::set_new_handler([] { _exit(1); });
  close(STDERR_FILENO);

  rlim_t Seconds = 2 + (Bytes >> 20);
  rlimit Time = {Seconds, Seconds};
  setrlimit(RLIMIT_CPU, &Time);
  // A lock that another thread held at the fork is never released.
  alarm(20 * Seconds);
  // The first number in this file is the size of the process, in pages.
  rlim_t Pages = 0;
  if (auto Sizes = MemoryBuffer::getFileAsStream("/proc/self/statm");
      Sizes &&
      !(*Sizes)->getBuffer().split(' ').first.getAsInteger(10, Pages)) {
    rlim_t Most =
        Pages * sys::Process::getPageSizeEstimate() + (256 << 20) + 256 * Bytes;
    rlimit Memory = {Most, Most};
    setrlimit(RLIMIT_AS, &Memory);
  }
}

/// Fails unless readModule returns. The answer comes through a pipe, as the
/// program may reap its children itself.
static Error tryReading(const DXILContainer &Container) {
  auto Fail = [] {
    return createStringError("cannot start a process to check the bitcode: " +
                             sys::StrError());
  };
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC))
    return Fail();
  scope_exit CloseReader([&] { close(Pipe[0]); });
  pid_t Child = fork();
  if (!Child) {
    confine(Container.Program.size() + Container.Reflection.size());
    LLVMContext Ctx;
    consumeError(readModule(Container, "", Ctx).takeError());
    _exit(write(Pipe[1], "", 1) != 1);
  }
  close(Pipe[1]);
  if (Child < 0)
    return Fail();
  char Byte;
  bool Returned = sys::RetryAfterSignal(-1, ::read, Pipe[0], &Byte, 1) == 1;
  sys::RetryAfterSignal(-1, ::waitpid, Child, nullptr, 0);
  return Returned ? Error::success() : damaged("LLVM cannot read it");
}

Expected<std::unique_ptr<Module>>
Gen::readDXIL(MemoryBufferRef File, LLVMContext &Ctx, bool AlwaysTry) {
  Expected<DXILContainer> Container = DXILContainer::parse(File.getBuffer());
  if (!Container)
    return Container.takeError();
  if (AlwaysTry || !Container->IsSigned)
    if (Error E = tryReading(*Container))
      return E;
  return readModule(*Container, File.getBufferIdentifier(), Ctx);
}
