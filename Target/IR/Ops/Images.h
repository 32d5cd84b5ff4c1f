// Operations on images. Each is a call of gen.image.* until gen-lower-images,
// as only an inlined kernel tells which argument its image is.

#ifndef GEN_IR_OPS_IMAGES_H
#define GEN_IR_OPS_IMAGES_H

#include "Base/Resources.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// The first operand is the image, and these are the others.
enum class ImageOp {
  /// [sampler,] coordinates [, level | two gradients]
  Read,
  /// coordinates, [level,] texel
  Write,
  /// coordinates [, data]. A block is a sub-group's rectangle of raw bytes.
  BlockRead,
  BlockWrite,
  // The queries, which have none.
  Width,
  Height,
  Depth,
  ArraySize,
  ChannelOrder,
  ChannelType,
  MipLevels,
  /// The size in two dimensions, or in three and a zero.
  Dimensions,
  /// level. Gives the width, height, depth and layers of that level.
  LevelSize
};

/// Gives null if the operation has no such operands or result. \p Name, which
/// has no dot, is what messages to the user call it.
CallInst *createImageOp(IRBuilderBase &B, ImageOp Op, llvm::Type *Result,
                        ArrayRef<Value *> Operands, StringRef Name);

/// The parts of a call that createImageOp has made.
struct ImageCall {
  CallInst *Call;
  ImageOp Op;
  StringRef Name;
  ImageType Shape;
  // Null where the call has none.
  Value *Sampler = nullptr;
  Value *Coords = nullptr;
  Value *Level = nullptr;
  Value *Gradients[2] = {};
  Value *Texel = nullptr;

  /// Nothing unless \p I is such a call, with operands that it can have.
  static std::optional<ImageCall> match(Instruction &I);

  Value *getImage() const { return Call->getArgOperand(0); }

  /// The properties that a query asks for, in the order of its result.
  SmallVector<std::optional<ArgKind>, 4> getProperties() const;

  /// Computes a query's result from the i32 properties of level 0.
  Value *buildQuery(IRBuilderBase &B,
                    function_ref<Value *(ArgKind)> GetProperty) const;
};

SmallVector<ImageCall> findImageCalls(Function &F);

} // namespace llvm::Gen

#endif
