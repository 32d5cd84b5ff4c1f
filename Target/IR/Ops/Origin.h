// Which tool made a module.

#ifndef GEN_IR_OPS_ORIGIN_H
#define GEN_IR_OPS_ORIGIN_H

#include "llvm/IR/Module.h"

namespace llvm::Gen {

/// Whether \p M, or a module linked into it, was translated from SPIR-V.
inline bool isFromSPIRV(const Module &M) {
  return M.getNamedMetadata("spirv.MemoryModel");
}

} // namespace llvm::Gen

#endif
