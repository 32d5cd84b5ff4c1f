// Accesses an element of a typed buffer or a texture through its pointer.

#ifndef GEN_FRONTEND_HLSL_TEXELS_H
#define GEN_FRONTEND_HLSL_TEXELS_H

#include "IR/Resources/Shader.h"

namespace llvm::Gen {

/// A pointer into a typed buffer counts this many bytes for each texel,
/// whatever format the host chooses. One into a texture stays in its texel.
constexpr unsigned TexelStride = 16;

/// Emits the load, store or atomic \p Access for byte \p Offset of \p Image,
/// or of its texel at \p Coords if it is a texture. Returns what is loaded.
Value *accessTexel(IRBuilderBase &B, Instruction &Access,
                   const ResourceType &Type, Value *Image, Value *Coords,
                   Value *Offset);

} // namespace llvm::Gen

#endif
