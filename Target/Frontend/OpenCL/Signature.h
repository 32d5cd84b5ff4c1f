// The name and parameter types in the mangled name of an OpenCL built-in.

#ifndef GEN_FRONTEND_OPENCL_SIGNATURE_H
#define GEN_FRONTEND_OPENCL_SIGNATURE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm::Gen {

/// A parameter's type or, for a pointer, the type that it points to.
struct ParameterType {
  /// Of one element; 0 unless the type is arithmetic.
  unsigned Bits = 0;
  unsigned Length = 1;
  bool IsSigned = true;
};

struct Signature {
  std::string Name;
  SmallVector<ParameterType, 4> Parameters;
};

/// Nothing unless \p MangledName is that of an overloadable free function.
std::optional<Signature> parseSignature(StringRef MangledName);

} // namespace llvm::Gen

#endif
