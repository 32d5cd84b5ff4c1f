// The geometry of a cube map whose faces are the layers +X, -X, +Y, -Y, +Z and
// -Z of an array.

#ifndef GEN_FRONTEND_HLSL_CUBES_H
#define GEN_FRONTEND_HLSL_CUBES_H

#include "llvm/IR/IRBuilder.h"
#include <array>

namespace llvm::Gen {

using Vector3 = std::array<Value *, 3>;

/// A texel's column, row and face, as floats.
struct CubeTexel {
  Vector3 Place;
  /// Three faces meet at a corner, so a footprint's fourth texel is missing.
  Value *IsMissing;
};

class CubeFace {
  IRBuilderBase &B;
  Value *IsY, *IsZ, *IsNegative;

  Value *byAxis(Value *X, Value *Y, Value *Z) const;
  Value *flip(Value *V) const;
  Vector3 unproject(const Vector3 &OnFace) const;

public:
  /// The face that \p Direction points at.
  CubeFace(IRBuilderBase &B, const Vector3 &Direction);

  /// As a float from 0 to 5.
  Value *getIndex() const;
  /// \p V along the face's rows, along its columns and out through it.
  Vector3 project(const Vector3 &V) const;
  /// Where a face has \p Size texels a side, and \p Column and \p Row may be
  /// one step beyond its edges.
  CubeTexel findTexel(Value *Column, Value *Row, Value *Size) const;
};

} // namespace llvm::Gen

#endif
