// Takes from a command line what Clang's driver does not understand.

#ifndef GEN_COMPILER_COMMANDLINE_H
#define GEN_COMPILER_COMMANDLINE_H

#include "Compile.h"

namespace llvm::Gen {

enum class InputFormat : uint8_t { Source, IR, DXIL, SPIRV };

struct Input {
  std::string Path;
  InputFormat Format;
  /// For Clang's -x.
  std::string Language;
  /// Null unless they were read to tell the format. A pipe can be read only
  /// once.
  std::shared_ptr<MemoryBuffer> Contents = nullptr;
};

struct CommandLine {
  std::vector<Input> Inputs;
  /// The other arguments, in the spelling of Clang's driver.
  std::vector<std::string> DriverArguments;
  /// From -mcpu.
  std::string Device;
  /// Each is ID=BITS, in decimal.
  std::vector<std::string> SpecConstants;
  bool NamesTriple = false;
  /// Whether each input gets an output of its own, as in `-c a.cl b.cl`.
  bool CompilesApart = false;
  bool CreatesLibrary = false;
};

inline StringRef getToolName(Dialect Syntax) {
  return Syntax == Dialect::DXC ? "gen-dxc" : "gen-clang";
}

/// The path "-" is the standard input.
Expected<std::unique_ptr<MemoryBuffer>> readFile(vfs::FileSystem &Files,
                                                 StringRef Path);

Expected<CommandLine> parseCommandLine(const CompileRequest &Request);

/// If \p Words begins with an option of Intel's compiler, adds to \p Result
/// what stands for it. Returns the number of words that it took.
Expected<unsigned> translateIntelOption(ArrayRef<const char *> Words,
                                        std::vector<std::string> &Result);

} // namespace llvm::Gen

#endif
