// Reads the module in a container that DXC has written.

#ifndef GEN_COMPILER_DXILREADER_H
#define GEN_COMPILER_DXILREADER_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class LLVMContext;
class Module;

namespace Gen {

/// Gives a valid module for gen-lower-dxil, with the names of its resources if
/// the container has them. The bitcode is first tried in a child process, if
/// \p AlwaysTry or if the container is not signed.
Expected<std::unique_ptr<Module>> readDXIL(MemoryBufferRef File,
                                           LLVMContext &Ctx, bool AlwaysTry);

} // namespace Gen
} // namespace llvm

#endif
