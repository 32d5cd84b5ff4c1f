// Where a module came from.

#ifndef GEN_IR_OPS_ORIGIN_H
#define GEN_IR_OPS_ORIGIN_H

#include "Base/Kernel.h"
#include "llvm/IR/Module.h"

namespace llvm::Gen {

/// Whether \p M, or a module linked into it, was translated from SPIR-V.
inline bool isFromSPIRV(const Module &M) {
  return M.getNamedMetadata("spirv.MemoryModel");
}

/// Whether some source of \p M had this major version of OpenCL C.
inline bool isFromOpenCLC(const Module &M, unsigned Major) {
  const NamedMDNode *Versions = M.getNamedMetadata("opencl.ocl.version");
  return Versions && any_of(Versions->operands(), [&](const MDNode *Version) {
           return getMetadataInteger(Version, 0) == Major;
         });
}

} // namespace llvm::Gen

#endif
