// Accesses typed buffers as buffer images.

#ifndef GEN_FRONTEND_HLSL_TYPEDBUFFERS_H
#define GEN_FRONTEND_HLSL_TYPEDBUFFERS_H

#include "IR/Resources/Shader.h"

namespace llvm::Gen {

/// A pointer into a typed buffer counts this many bytes for each texel,
/// whatever format the host chooses.
constexpr unsigned TexelStride = 16;

/// Emits the load or store \p Access for byte \p Offset of \p Image, and
/// returns what is loaded.
Value *accessTexel(IRBuilderBase &B, Instruction &Access,
                   const ResourceType &Buffer, Value *Image, Value *Offset);

} // namespace llvm::Gen

#endif
