// Direct3D's operations on textures. Each is a call of gen.texture.* until
// gen-lower-shader-resources, which knows the resources behind its handles.

#ifndef GEN_IR_RESOURCES_TEXTUREOPS_H
#define GEN_IR_RESOURCES_TEXTUREOPS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// With a comparison sampler, the samples give the share of texels that pass in
/// channel 0, and Gather gives 0 or 1 for each texel.
enum class TextureOp {
  Load,
  SampleLevel,
  SampleGrad,
  /// Takes its gradients from the lanes of a quad. Level is a bias.
  Sample,
  Gather,
  /// Gives the dimensions of Level, then the number of layers or cubes, and in
  /// channel 3 the number of levels.
  Size,
  /// Gives the level that Sample would use, and then that before any clamp.
  LevelOfDetail,
  /// Gives a pointer, through which the texel is loaded, stored or updated. It
  /// may also start from the pointer to any element of a typed buffer.
  Texel
};

/// A null operand stands for zero.
struct TextureAccess {
  TextureOp Op;
  /// Each is a handle, or the pointer to its element 0: only an intrinsic may
  /// take a handle.
  Value *Texture = nullptr, *Sampler = nullptr;
  /// Four floats, or i32 without a sampler. The layer follows the last
  /// dimension.
  Value *Coords = nullptr;
  /// Three i32, in texels.
  Value *Offset = nullptr;
  /// A float, or i32 without a sampler.
  Value *Level = nullptr;
  /// Three floats each.
  Value *Gradients[2] = {};
  /// The float to compare with, and the finest level to use.
  Value *Reference = nullptr, *Clamp = nullptr;
  /// The i32 that says what to gather.
  Value *Channel = nullptr;

  bool hasSampler() const {
    return Op != TextureOp::Load && Op != TextureOp::Size &&
           Op != TextureOp::Texel;
  }

  /// Takes the operands in the order above; the last may be left out. Nothing
  /// if one has the wrong type.
  static std::optional<TextureAccess> get(TextureOp Op,
                                          ArrayRef<Value *> Operands);
  /// Nothing unless \p V is a call that createTextureOp has made.
  static std::optional<TextureAccess> match(const Value *V);
};

/// Gives four of \p Channel, which is float or i32. For TextureOp::Texel,
/// \p Channel is the type of the pointer.
Value *createTextureOp(IRBuilderBase &B, TextureAccess A, llvm::Type *Channel);

inline Value *createTexelPointer(IRBuilderBase &B, Value *Texture,
                                 Value *Coords) {
  return createTextureOp(B, {TextureOp::Texel, Texture, nullptr, Coords},
                         B.getPtrTy());
}

} // namespace llvm::Gen

#endif
