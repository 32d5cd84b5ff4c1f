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
  // These four follow Direct3D's rules. The i1 "inside" promises that no
  // border is reached.
  /// integer coordinates, level, inside
  Fetch,
  /// sampler, coordinates, level, offset, inside
  Sample,
  /// sampler, coordinates, level, offset, channel
  Gather,
  /// coordinates, a constant LSCOp, one or two i32. Gives the old texel.
  Atomic,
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

/// Of each of an offset's three signed numbers.
constexpr unsigned ImageOffsetBits = 4;

/// The column and the row of each texel that a gather gives.
constexpr std::pair<unsigned, unsigned> GatherOrder[] = {
    {0, 1}, {1, 1}, {1, 0}, {0, 0}};

constexpr ArgKind ImageSizes[] = {ArgKind::ImageWidth, ArgKind::ImageHeight,
                                  ArgKind::ImageDepth};

/// The signed number in the lowest \p Bits of an i32.
inline Value *createLowBits(IRBuilderBase &B, Value *X, unsigned Bits) {
  return B.CreateAShr(B.CreateShl(X, 32 - Bits), 32 - Bits);
}

/// What \p Size, of level 0, shrinks to.
Value *createLevelSize(IRBuilderBase &B, Value *Size, Value *Level);
/// The driver's \p Property is 0 for an image that has just the one level.
Value *createLevelCount(IRBuilderBase &B, Value *Property);

/// Tells the types of an operation's operands apart in its callee's name.
std::string getTypeSuffix(const llvm::Type *Ty);

/// The level at which the longer of two gradients is one texel. \p Sizes has
/// the i32 of each dimension.
Value *createGradientLevel(IRBuilderBase &B, ArrayRef<Value *> AlongX,
                           ArrayRef<Value *> AlongY, ArrayRef<Value *> Sizes);

/// Gives null if the operation has no such operands or result. \p Name, which
/// has no dot, is what messages to the user call it. A volatile access stays
/// where it is, and skips the first cache.
CallInst *createImageOp(IRBuilderBase &B, ImageOp Op, llvm::Type *Result,
                        ArrayRef<Value *> Operands, StringRef Name,
                        bool IsVolatile = false);

/// The parts of a call that createImageOp has made.
struct ImageCall {
  CallInst *Call;
  ImageOp Op;
  StringRef Name;
  ImageType Shape;
  bool IsVolatile;
  // Null where the call has none.
  Value *Sampler = nullptr;
  Value *Coords = nullptr;
  Value *Level = nullptr;
  Value *Gradients[2] = {};
  /// What is written.
  Value *Texel = nullptr;
  Value *Offset = nullptr;
  Value *Channel = nullptr;
  Value *IsInside = nullptr;
  ConstantInt *Update = nullptr;

  /// Nothing unless \p I is such a call, with operands that it can have.
  static std::optional<ImageCall> match(Instruction &I);

  Value *getImage() const { return Call->getArgOperand(0); }
  /// Whether it gives texels, and no more.
  bool isRead() const { return Coords && !Texel && Op != ImageOp::BlockRead; }

  /// The properties that a query asks for, in the order of its result.
  SmallVector<std::optional<ArgKind>, 4> getProperties() const;

  /// Computes a query's result from the i32 properties of level 0.
  Value *buildQuery(IRBuilderBase &B,
                    function_ref<Value *(ArgKind)> GetProperty) const;
};

SmallVector<ImageCall> findImageCalls(Function &F);

} // namespace llvm::Gen

#endif
