// The name and parameter types in the mangled name of a built-in.

#ifndef GEN_FRONTEND_SIGNATURE_H
#define GEN_FRONTEND_SIGNATURE_H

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
  /// The namespaces and classes around it, such as "hlsl".
  std::string Context;
  /// Without template arguments.
  std::string Name;
  bool IsTemplate = false;
  SmallVector<ParameterType, 4> Parameters;
};

/// Nothing unless \p MangledName is that of a function.
std::optional<Signature> parseSignature(StringRef MangledName);

} // namespace llvm::Gen

#endif
