// A call of one of OpenCL's image built-ins.

#ifndef GEN_IR_RESOURCES_IMAGECALL_H
#define GEN_IR_RESOURCES_IMAGECALL_H

#include "Base/Resources.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

struct ImageCall {
  /// A block is a sub-group's rectangle of raw bytes.
  enum CallKind { Read, Write, BlockRead, BlockWrite, Query };

  CallInst *Call;
  CallKind Kind;
  /// Without its mangling.
  StringRef Name;
  ImageType Shape;
  // Null where the call has none.
  Value *Sampler = nullptr;
  Value *Coords = nullptr;
  Value *Level = nullptr;
  Value *Gradients[2] = {};
  Value *Texel = nullptr;

  /// Nothing unless \p I calls a built-in with parameters that it has.
  static std::optional<ImageCall> match(Instruction &I);

  Value *getImage() const { return Call->getArgOperand(0); }

  /// The properties that a query asks for, in the order of its result.
  SmallVector<std::optional<ArgKind>, 4> getProperties() const;

  /// Computes a query's result from the i32 properties of level 0.
  Value *buildQuery(IRBuilderBase &B,
                    function_ref<Value *(ArgKind)> GetProperty) const;
};

SmallVector<ImageCall> findImageCalls(Function &F);

/// The calls of gen.buffer.width whose operands are as they should be.
SmallVector<CallInst *> findBufferWidths(Function &F);

/// Turns the image built-ins of a kernel into llvm.gen.* calls. The image and
/// sampler arguments must have their slots.
void lowerImageCalls(Function &F, ArrayRef<ImageCall> Calls);

} // namespace llvm::Gen

#endif
