// How a host learns what to bind to an argument of a shader: from the
// argument's name and its type name, which .ze_info carries.
//
//   Lights.2           StructuredBuffer[4] register(t3, space1)
//   Queue.counter      Counter binding(0, 2)
//   Shadow.state       SamplerDescription register(s1, space0)

#ifndef GEN_BASE_SHADERBINDING_H
#define GEN_BASE_SHADERBINDING_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm::Gen {

/// What a kernel must know of a sampler to do part of its work. The numbers are
/// those of D3D12_FILTER and D3D12_COMPARISON_FUNC.
struct SamplerDescription {
  enum FilterBit : uint16_t { MipLinear = 1, MagLinear = 4, MinLinear = 16 };
  enum Function : uint16_t {
    Never = 1,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always
  };

  uint16_t Filter;
  Function Comparison;
  float Bias, MinLevel, MaxLevel;
};

struct ShaderBinding {
  static constexpr StringLiteral CounterKind = "Counter";
  static constexpr StringLiteral DescriptionKind = "SamplerDescription";

  /// The resource's type in HLSL, or one of the two above.
  std::string Kind;
  /// b, s, t or u, or 0 for a Vulkan binding.
  char Class = 0;
  /// Of element 0: the register and space, or the binding and set.
  uint32_t Number = 0, Space = 0;
  uint32_t Element = 0;
  /// The size of the array, or 0 if it is unbounded.
  uint32_t Count = 1;

  bool isCounter() const { return Kind == CounterKind; }
  bool isDescription() const { return Kind == DescriptionKind; }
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
