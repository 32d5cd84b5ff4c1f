// Compiles good and bad inputs, with different options, from four threads. Each
// result must be the one that the same job gives alone, which is printed.

#include "Compile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <thread>

using namespace llvm;
using namespace llvm::Gen;

static constexpr const char *Sources[][2] = {
    {"/k.cl",
     "float f(float);\n"
     "kernel void k(global float *p) { p[get_global_id(0)] = f(*p); }"},
    {"/f.cl", "float f(float x) { return sin(x) / N; }"},
    {"/k.ll", "define spir_kernel void @k(ptr addrspace(1) %p) {\n"
              "  store i32 1, ptr addrspace(1) %p\n  ret void\n}"},
    {"/k.hlsl", "RWStructuredBuffer<float> B;\n"
                "[numthreads(64, 1, 1)] void main(uint I : SV_GroupIndex) {\n"
                "  B[I] = sqrt(B[I]);\n}"}};

static constexpr const char *BuiltInJobs[] = {
    "-S /k.cl /f.cl -DN=3 -mllvm -gen-simd-width=16",
    "-S /k.cl",
    "-S /k.cl /f.cl -DN=5 -mcpu=pvc -cl-intel-256-GRF-per-thread",
    "-S /f.cl",
    "-S /k.ll -O0 -mcpu=ptl -mllvm -gen-grf-count=64",
    "-S /k.ll -mllvm -gen-grf-count=64",
    "-S /k.ll -mllvm -print-after-all",
    "-T cs_6_5 /k.hlsl -mcpu=lnl",
    "-T cs_6_5 /k.hlsl -spirv -mllvm -gen-simd-width=16"};

/// Gives the status, the log and the output.
static std::string run(StringRef Job, StringRef Prefix) {
  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (auto [Path, Text] : Sources)
    Memory->addFile(Path, 0, MemoryBuffer::getMemBuffer(Text));
  auto Files =
      makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
  Files->pushOverlay(Memory);

  SmallString<0> Output;
  CompileRequest Request;
  Request.Syntax = Job.starts_with("-T") ? Dialect::DXC : Dialect::Clang;
  for (StringRef Word : split(Job, ' '))
    Request.Arguments.emplace_back(Word);
  Request.Prefix = Prefix;
  Request.Files = Files;
  Request.Output = &Output;
  std::string Log;
  raw_string_ostream OS(Log);
  int Status = int(compile(Request, OS));
  return ("status " + Twine(Status) + "\n" + Log + Output).str();
}

int main(int Count, char **Words) {
  // The arguments after the prefix replace the jobs above.
  ArrayRef<const char *> Jobs = BuiltInJobs;
  if (Count > 2)
    Jobs = ArrayRef(Words + 2, Words + Count);
  const size_t NumJobs = Jobs.size();
  constexpr size_t NumThreads = 4, NumRounds = 2;
  std::vector<std::string> Results[NumThreads];
  std::vector<std::thread> Threads;
  for (size_t T = 0; T != NumThreads; ++T)
    Threads.emplace_back([&, T] {
      for (size_t I = 0; I != NumRounds * NumJobs; ++I)
        Results[T].push_back(run(Jobs[(I + 2 * T) % NumJobs], Words[1]));
    });
  for (std::thread &Thread : Threads)
    Thread.join();

  std::vector<std::string> Alone;
  for (StringRef Job : Jobs)
    outs() << Alone.emplace_back(run(Job, Words[1]));
  for (size_t T = 0; T != NumThreads; ++T)
    for (auto [I, Result] : enumerate(Results[T]))
      if (Result != Alone[(I + 2 * T) % NumJobs]) {
        errs() << "thread " << T << " got:\n" << Result;
        return 1;
      }
  return 0;
}
