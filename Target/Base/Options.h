// Gen's options. They are kept in the module, so they survive bitcode, linking
// and MIR, and two compilations in one process do not share them.

#ifndef GEN_BASE_OPTIONS_H
#define GEN_BASE_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>
#include <string>

namespace llvm {
class Function;
class Module;

namespace Gen {

enum class LaneSet : uint8_t { None, Enabled, Waiting };

struct KernelOptions {
#define GEN_OPTION(NAME, TYPE, FIELD, DEFAULT, VISIBILITY, HELP)               \
  TYPE FIELD = DEFAULT;
#include "Base/Options.def"
};

KernelOptions getOptions(const Function &F);

/// Reports the options in \p M that are unknown or have a bad value.
void checkOptions(Module &M);

/// Named metadata. Each node has the text of a facts file, and may name it.
constexpr StringLiteral TextureFactsMetadata = "gen.texture.facts";
/// Named metadata that asks gen-fold-textures for a node with the text of the
/// queries. The path stays outside, so that no module can cause a write.
constexpr StringLiteral TextureQueriesMetadata = "gen.texture.queries";

/// The options that one command line gives.
class OptionList {
public:
  /// Whether -\p Flag is one of Gen's options.
  static bool isKnown(StringRef Flag);
  /// Whether -\p Flag means "true" when it stands alone.
  static bool isSwitch(StringRef Flag);

  /// Takes -\p Flag=\p Value, as in -gen-simd-width=16.
  Error set(StringRef Flag, StringRef Value);

  /// Empty unless -gen-device was given.
  StringRef getDevice() const { return Device; }

  /// These replace the values that the module or the kernel has.
  void recordIn(Module &M) const;
  void applyTo(KernelOptions &Options) const;

  /// Puts the texture facts in \p M, and the request for its queries.
  void readInputs(Module &M) const;
  /// Writes the queries that gen-fold-textures has left in \p M.
  void writeReports(Module &M) const;

private:
  std::map<std::string, std::string> Values;
  std::string Device, FactsFile, QueriesFile;
};

/// What the command line of clang, llc or opt has filled in.
const OptionList &getToolOptions();

} // namespace Gen
} // namespace llvm

#endif
