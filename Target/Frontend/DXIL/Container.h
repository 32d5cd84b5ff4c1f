// The container in which DXC writes a shader.

#ifndef GEN_FRONTEND_DXIL_CONTAINER_H
#define GEN_FRONTEND_DXIL_CONTAINER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm::Gen {

/// Whether \p File starts as a container does, and as no source text can.
inline bool isDXContainer(StringRef File) {
  return File.starts_with("DXBC") && File.take_front(32).contains('\0');
}

/// The stage of DXIL's shader kind \p Kind, as "hlsl.shader" spells it.
StringRef getDXILStage(uint64_t Kind);

/// The pieces of bitcode in a container.
struct DXILContainer {
  StringRef Program;
  /// The declarations, with the names that the program lacks. May be empty.
  StringRef Reflection;
  /// Whether a hash has shown that every byte is as it was written.
  bool IsSigned = false;

  /// Fails unless \p File is intact, and holds a compute shader or a library.
  static Expected<DXILContainer> parse(StringRef File);
};

} // namespace llvm::Gen

#endif
