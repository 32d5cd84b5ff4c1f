// What a kernel can know of a sampler. A root is an argument, of which the
// payload tells, or the bits of an inline sampler.

#ifndef GEN_IR_RESOURCES_SAMPLERS_H
#define GEN_IR_RESOURCES_SAMPLERS_H

#include "Base/Resources.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// \p Root is a constant.
SamplerState getSamplerState(const Value *Root);

/// The sampler rounds a coordinate just below 0 into the image, where OpenCL
/// wants the border. That matters if it has a border and takes the nearest
/// texel.
Value *needsSnap(IRBuilderBase &B, Value *Root);
Value *hasBorder(IRBuilderBase &B, Value *Root);
Value *isNormalized(IRBuilderBase &B, Value *Root);

} // namespace llvm::Gen

#endif
