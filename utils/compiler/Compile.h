// The compiler as a library: OpenCL C, HLSL, SPIR-V and IR in, a zebin out.

#ifndef GEN_COMPILER_COMPILE_H
#define GEN_COMPILER_COMPILE_H

#include "llvm/Support/VirtualFileSystem.h"
#include <string>
#include <vector>

namespace llvm::Gen {

/// Whose command line the arguments follow, and with that the source language.
enum class Dialect : uint8_t { Clang, DXC };

struct CompileRequest {
  Dialect Syntax = Dialect::Clang;
  /// The inputs and options, as gen-clang or gen-dxc takes them.
  std::vector<std::string> Arguments;
  /// The folder that holds share/gen and libexec/gen.
  std::string Prefix;
  /// Where inputs and headers are read. An overlay can supply them from memory.
  IntrusiveRefCntPtr<vfs::FileSystem> Files = vfs::getRealFileSystem();
  /// If set, all inputs are linked, and the result goes here instead of a file.
  SmallVectorImpl<char> *Output = nullptr;
  /// The process compiles nothing else and then ends. So memory is not freed,
  /// and -mllvm may set LLVM's own options, which are global.
  bool OwnsProcess = false;
};

/// The values are the tools' exit statuses.
enum class CompileStatus : uint8_t { Success, Failure, BadOptions };

/// May be called any number of times, from any threads.
CompileStatus compile(const CompileRequest &Request, raw_ostream &Log);

} // namespace llvm::Gen

#endif
