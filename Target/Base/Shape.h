// How a value lies in the register file.

#ifndef GEN_BASE_SHAPE_H
#define GEN_BASE_SHAPE_H

namespace llvm::Gen {

/// A per-lane value is Count planes, each holding one element for every lane.
/// It starts on a GRF, and is written under the execution mask. An 8- or 16-bit
/// scalar lies in the low bytes of a 32-bit element; only vectors are packed.
///
/// A uniform value is Count dwords that belong to no lane. It is written with
/// NoMask, is aligned to its size (at most a GRF), and shares its GRF.
struct Shape {
  bool PerLane = false;
  unsigned ElementBytes = 4;
  unsigned Count = 1;

  unsigned getPlaneBytes(unsigned SIMDWidth) const {
    return PerLane ? ElementBytes * SIMDWidth : ElementBytes;
  }
  unsigned getBytes(unsigned SIMDWidth) const {
    return Count * getPlaneBytes(SIMDWidth);
  }
};

} // namespace llvm::Gen

#endif
