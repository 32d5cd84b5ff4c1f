// What the metadata of a DXIL module says of its entry points and resources.

#ifndef GEN_FRONTEND_DXIL_METADATA_H
#define GEN_FRONTEND_DXIL_METADATA_H

#include "llvm/IR/Module.h"
#include "llvm/Support/DXILABI.h"
#include "llvm/Support/Error.h"

namespace llvm::Gen {

/// A resource, or an array of them.
struct DXILResource {
  /// The register or space of a resource that a library leaves unbound, and
  /// the size of an unbounded array.
  static constexpr uint32_t Open = UINT32_MAX;
  static constexpr unsigned NameOperand = 2;

  MDNode *Record;
  dxil::ResourceClass Class;
  dxil::ResourceKind Kind;
  uint32_t ID, Space, Register, Count;
  /// The variable by which a library refers to it.
  const Value *Symbol;
  /// Empty if reflection was stripped.
  StringRef Name;
  dxil::ElementType Element = dxil::ElementType::Invalid;
  uint32_t Stride = 0;
  bool IsCoherent = false;
  bool IsComparison = false;

  /// Name, or else one that tells the binding, such as t3 or u0_space1.
  std::string getName() const;
};

struct DXILEntry {
  Function *F;
  StringRef Name;
  SmallVector<uint32_t, 3> GroupSize;
  /// The least, greatest and preferred size, or as many of them as are given.
  SmallVector<uint32_t, 3> WaveSize;
};

struct DXILMetadata {
  SmallVector<DXILEntry, 1> Entries;
  std::vector<DXILResource> Resources;
  /// Otherwise half and i16 stand for minimum precision, and take 32 bits of a
  /// buffer.
  bool HasNative16Bits = false;
  bool IsAllPrecise = false;

  /// Fails if the metadata is malformed, or has an entry of another stage.
  static Expected<DXILMetadata> read(const Module &M);
};

inline bool isDXILModule(const Module &M) {
  return M.getTargetTriple().isDXIL() && M.getNamedMetadata("dx.entryPoints");
}

Expected<std::vector<DXILResource>> readDXILResources(const Module &M);

} // namespace llvm::Gen

#endif
