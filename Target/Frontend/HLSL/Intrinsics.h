// The tables that say which operation each of HLSL's intrinsics is.

#ifndef GEN_FRONTEND_HLSL_INTRINSICS_H
#define GEN_FRONTEND_HLSL_INTRINSICS_H

#include "IR/Ops/OpCall.h"

namespace llvm::Gen {

struct ShaderCall : OpCall {
  ArrayRef<unsigned> GroupSize;

  ShaderCall(CallInst &Call, ArrayRef<unsigned> GroupSize)
      : OpCall(Call), GroupSize(GroupSize) {}
};

struct ShaderOperation {
  std::string Name;
  /// As OpCall::match takes them.
  StringRef Arguments;
  /// Null, or gives null, if a compute shader cannot have the call.
  Value *(*Lower)(ShaderCall &);
};

/// Nothing if \p Call is no intrinsic of HLSL, or is one on a resource.
std::optional<ShaderOperation> findShaderOperation(const CallInst &Call);

} // namespace llvm::Gen

#endif
