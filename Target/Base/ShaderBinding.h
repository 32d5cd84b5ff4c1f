// How a host learns what to bind to an argument of a shader: from the
// argument's name and its type name, which .ze_info carries.
//
//   Lights.2           StructuredBuffer[4] register(t3, space1)
//   Queue.counter      Counter binding(0, 2)

#ifndef GEN_BASE_SHADERBINDING_H
#define GEN_BASE_SHADERBINDING_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm::Gen {

struct ShaderBinding {
  static constexpr StringLiteral CounterKind = "Counter";

  /// The resource's type in HLSL, or CounterKind.
  std::string Kind;
  /// b, t or u, or 0 for a Vulkan binding.
  char Class = 0;
  /// Of element 0: the register and space, or the binding and set.
  uint32_t Number = 0, Space = 0;
  uint32_t Element = 0;
  /// The size of the array, or 0 if it is unbounded.
  uint32_t Count = 1;

  bool isCounter() const { return Kind == CounterKind; }
  bool isUnbounded() const { return Count == 0; }

  /// As in "register(t3, space1)".
  std::string getPlace() const;
  std::string getTypeName() const;
  std::string getArgumentName(StringRef Resource) const;

  /// Nothing unless the two are an argument name and a type name as above.
  static std::optional<ShaderBinding> parse(StringRef ArgumentName,
                                            StringRef TypeName);
};

} // namespace llvm::Gen

#endif
