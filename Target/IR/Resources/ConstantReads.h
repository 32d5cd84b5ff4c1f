// What a shader reads from an image whose texels are all the same.

#ifndef GEN_IR_RESOURCES_CONSTANTREADS_H
#define GEN_IR_RESOURCES_CONSTANTREADS_H

#include "IR/Ops/Images.h"

namespace llvm::Gen {

struct ConstantImage {
  /// Four channels, of the type that the read gives.
  Value *Texel;
  /// An i32 property of the image, from the facts or the payload.
  function_ref<Value *(ArgKind)> GetProperty;
  /// Whether the read's sampler has a border, and whether it then takes the
  /// nearest texel. Both are null for a fetch.
  Value *HasBorder, *IsNearest;
};

/// The result of \p C, which is a fetch, a sample or a gather. May add blocks.
Value *foldConstantRead(const ImageCall &C, const ConstantImage &Image);

} // namespace llvm::Gen

#endif
