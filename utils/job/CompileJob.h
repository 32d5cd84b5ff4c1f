// Runs gen-clang as a child process, for libraries that must not load libLLVM
// because their host may hold another version.

#ifndef GEN_JOB_COMPILEJOB_H
#define GEN_JOB_COMPILEJOB_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace genjob {

struct CompileJob {
  struct Header {
    std::string Name, Text;
  };

  /// The path of gen-clang.
  std::string Compiler;
  std::string DeviceName;
  std::vector<std::string> Options;
  /// OpenCL C.
  std::string Source;
  std::vector<Header> Headers;
  /// SPIR-V, or bitcode from earlier jobs, to link in place of a source.
  std::vector<std::string> Modules;
  /// The bits of SPIR-V's specialization constants, by their IDs.
  std::map<uint32_t, uint64_t> SpecConstants;
  /// Whether to make bitcode that can still be linked.
  bool StopsBeforeLink = false;
};

struct CompileResult {
  std::optional<std::string> Binary;
  std::string Log;
  bool OptionsAreInvalid = false;
};

/// Resolves \p Relative from the directory of the shared library that holds
/// this code. Call it as that loads, before the host can change directory.
std::string findFromLibrary(std::string_view Relative);

/// Splits at white space outside quotes. Returns nothing if a quote stays open.
std::optional<std::vector<std::string>> splitOptions(std::string_view Text);

CompileResult compile(const CompileJob &Job);

} // namespace genjob

#endif // GEN_JOB_COMPILEJOB_H
