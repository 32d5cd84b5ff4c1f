// A kernel's description, which becomes its entries in .ze_info.

#ifndef GEN_MC_KERNELINFO_H
#define GEN_MC_KERNELINFO_H

#include "Base/Device.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace llvm::Gen {

/// The parts of a description, in the order in which they are written.
enum class InfoKind : uint8_t {
  Attributes,
  Environment,
  Argument,
  ThreadArgument,
  Binding,
  ThreadMemory,
  Properties,
  InlineSampler,
  ArgumentName,
};

struct InfoKindNames {
  InfoKind Kind;
  StringLiteral Directive;
  StringLiteral YAMLKey;
  /// If not, all records of the kind merge into one mapping.
  bool IsList;
};
ArrayRef<InfoKindNames> getInfoKinds();

/// One mapping of .ze_info, with the keys that the zebin specification gives.
struct InfoRecord {
  struct Entry {
    std::string Key;
    /// Several values make a sequence.
    SmallVector<std::string, 1> Values;
  };
  InfoKind Kind;
  std::vector<Entry> Entries;

  /// Adds or replaces an entry.
  InfoRecord &set(Entry E);
  InfoRecord &set(StringRef Key, const Twine &Value) {
    return set({Key.str(), {Value.str()}});
  }
  InfoRecord &set(StringRef Key, uint64_t Value) {
    return set(Key, Twine(Value));
  }
};

/// Fails unless the driver knows \p E in a record of this kind, and can use its
/// values on \p D.
Error checkEntry(InfoKind Kind, const InfoRecord::Entry &E, const Device &D);

struct KernelInfo {
  std::string Name;
  std::vector<InfoRecord> Records;

  /// A new record, or the only one of a kind that is no list. The next call
  /// invalidates it.
  InfoRecord &add(InfoKind Kind);

  /// Fails if the driver would not read some name back as it is.
  Error verify() const;
};

/// A second name of a variable, by which the host looks it up.
struct HostName {
  std::string Symbol, Name;

  /// Fails if the driver would not read one of them back as it is.
  Error verify() const;
};
constexpr StringLiteral HostNamesKey = "global_host_access_table";

void writeZeInfo(ArrayRef<KernelInfo> Kernels, ArrayRef<HostName> HostNames,
                 raw_ostream &OS);

} // namespace llvm::Gen

#endif
