// The type names and the intrinsic functions of HLSL. Clang includes this file
// in every shader, and itself declares vector, matrix and most resources.
// gen-lower-shader-intrinsics implements the functions named __gen_*.
//
// gen-dxc defines __GEN_NO_PART if the shader names nothing of that part.
// HLSL/HeaderParts.cpp has the names.

#ifndef GEN_HLSL_H
#define GEN_HLSL_H

#pragma clang system_header

namespace hlsl {

#include "hlsl/types.h"

#include "hlsl/arguments.h"
#include "hlsl/barriers.h"
#include "hlsl/maths.h"
#include "hlsl/matrices.h"

inline uint NonUniformResourceIndex(uint index) {
  return __builtin_hlsl_resource_nonuniformindex(index);
}
inline bool CheckAccessFullyMapped(uint status) { return status != 0; }

#ifndef __GEN_NO_WAVES
#include "hlsl/waves.h"
#endif
#ifndef __GEN_NO_QUADS
#include "hlsl/quads.h"
#endif
#ifndef __GEN_NO_PACKING
#include "hlsl/packing.h"
#endif
#ifndef __GEN_NO_ATOMICS
#include "hlsl/atomics.h"
#endif
#include "hlsl/buffers.h"
#ifndef __GEN_NO_TEXTURES
#include "hlsl/textures.h"
#endif

// The format that the host chooses is what normalizes a texel.
#define unorm
#define snorm

} // namespace hlsl

#define sizeof(...)                                                            \
  ((::hlsl::uint)::hlsl::__size_of<__typeof(__VA_ARGS__)>::value)

#endif
