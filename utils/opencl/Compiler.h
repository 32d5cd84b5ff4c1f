// Runs gen-clang, which lies in ../bin from this library, as a child process.

#ifndef GEN_OPENCL_COMPILER_H
#define GEN_OPENCL_COMPILER_H

#include <optional>
#include <string>
#include <vector>

namespace gensim::opencl {

struct CompileJob {
  struct Header {
    std::string Name, Text;
  };

  std::string Source;
  std::vector<std::string> Options;
  std::vector<Header> Headers;
  /// Bitcode from earlier jobs to link, in place of a source.
  std::vector<std::string> Objects;
  /// Whether to make bitcode that can still be linked.
  bool StopsBeforeLink = false;
};

struct CompileResult {
  std::optional<std::string> Binary;
  std::string Log;
  bool OptionsAreInvalid = false;
};

/// Splits at white space outside quotes. Returns nothing if a quote stays open.
std::optional<std::vector<std::string>> splitOptions(std::string_view Text);

CompileResult compile(const CompileJob &Job, std::string_view DeviceName);

} // namespace gensim::opencl

#endif // GEN_OPENCL_COMPILER_H
