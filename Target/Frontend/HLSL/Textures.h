// Turns Direct3D's operations on textures into operations on images.

#ifndef GEN_FRONTEND_HLSL_TEXTURES_H
#define GEN_FRONTEND_HLSL_TEXTURES_H

#include "IR/Resources/Shader.h"
#include "IR/Resources/TextureOps.h"

namespace llvm::Gen {

/// The kernel arguments that an operation works on.
struct BoundTexture {
  ResourceType Type;
  Value *Image = nullptr;
  Value *Sampler = nullptr;
  bool Compares = false;
  /// The sampler's SamplerDescription as four i32, if needsDescription().
  Value *Description = nullptr;
};

/// Whether the kernel does part of the sampler's work in \p A.
bool needsDescription(const TextureAccess &A, const BoundTexture &T);

/// Empty unless \p T cannot have the operation \p Op.
StringRef findMisuse(TextureOp Op, const BoundTexture &T);

/// Gives four channels, as \p Result has them. May add blocks.
Value *lowerTextureOp(IRBuilderBase &B, const TextureAccess &A,
                      const BoundTexture &T, llvm::Type *Result);

} // namespace llvm::Gen

#endif
