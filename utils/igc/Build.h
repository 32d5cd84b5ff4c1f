// One build: Gen does it, or leaves it to Intel's compiler.

#ifndef GEN_IGC_BUILD_H
#define GEN_IGC_BUILD_H

#include <cstdint>
#include <optional>
#include <string>

namespace genigc {

struct BuildRequest {
  /// The device's architecture, release and revision, as a zebin has them.
  uint32_t ProductConfig;
  std::string_view Input, SpecIDs, SpecValues;
  /// The program's options and the driver's.
  std::string_view Options, InternalOptions;
  /// Whether a tool wants hooks in the code.
  bool IsInstrumented;
};

struct BuildResult {
  std::optional<std::string> Binary;
  std::string Log;
};

/// Gives nothing if Intel's compiler is to do the build.
std::optional<BuildResult> build(const BuildRequest &Request);

/// Writes a line to standard error.
void report(const std::string &Message);

/// Whether Intel's compiler may do the work on \p Subject, which Gen cannot.
/// Tells the user, who has asked, what happens and why.
bool mayHandOn(const std::string &Subject, const std::string &Reason);

/// The revision by which the driver keys its cache. It changes with whatever
/// may change the outcome of a build.
std::string makeRevision(const std::string &RealPath,
                         const std::string &RealRevision);

} // namespace genigc

#endif // GEN_IGC_BUILD_H
