// The description of a shader's run, in the YAML of llvm/offload-test-suite.

#ifndef GEN_TOOLS_GENRUN_PIPELINE_H
#define GEN_TOOLS_GENRUN_PIPELINE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <optional>
#include <string>
#include <vector>

namespace genrun {

/// What a shader can address, and so the most that a pipeline may hold.
constexpr uint64_t MaxBytes = uint64_t(2047) << 20;

/// How a buffer's values are written. A Float16 is given by its bits.
struct Format {
  enum KindType { Hex, Unsigned, Signed, Float };
  llvm::StringRef Name = "Hex8";
  KindType Kind = Hex;
  unsigned Bytes = 1;
};

struct ImageSize {
  uint32_t Height = 0, Width = 0, Depth = 0;
};

struct Buffer {
  std::string Name;
  Format Values;
  uint32_t Channels = 1, Stride = 0, ArraySize = 1;
  /// The bytes of each element of the array. All have one length.
  std::vector<std::vector<uint8_t>> Data;
  /// Filled in by a run, if the resource has counters.
  std::vector<uint32_t> Counters;
  std::optional<ImageSize> OutputProps;

  uint64_t getElementBytes() const {
    return Stride ? Stride : Values.Bytes * Channels;
  }
};

struct Result {
  enum class RuleKind { Exact, FloatULP, FloatEpsilon };
  enum class DenormKind { Any, FTZ, Preserve };

  std::string Name, Actual, Expected;
  RuleKind Rule = RuleKind::Exact;
  DenormKind Denormals = DenormKind::Any;
  uint32_t ULPs = 0;
  double Epsilon = 0, ZeroTolerance = 0;
};

struct RegisterBinding {
  uint32_t Register = 0, Space = 0;
};

struct VulkanBinding {
  uint32_t Binding = 0;
  std::optional<uint32_t> CounterBinding;
};

struct Resource {
  /// Kind is the name of the HLSL type, such as RWStructuredBuffer.
  std::string Name, Kind;
  bool HasCounter = false;
  RegisterBinding DirectX;
  std::optional<VulkanBinding> Vulkan;
};

struct DescriptorSet {
  std::vector<Resource> Resources;
};

/// The number of groups in three dimensions.
using GroupCount = std::vector<uint32_t>;

struct Shader {
  std::string Stage, Entry;
  /// Another place for the pipeline's DispatchGroupCount.
  std::optional<GroupCount> DispatchSize;
};

struct DispatchParameters {
  std::optional<GroupCount> Groups;
};

struct Pipeline {
  std::vector<Shader> Shaders;
  std::vector<Buffer> Buffers;
  std::vector<Result> Results;
  std::vector<DescriptorSet> Sets;
  std::optional<DispatchParameters> Dispatch;

  /// A pipeline that parses has one compute shader, and every name in it is
  /// that of a buffer. FillSize may ask for \p FillLimit bytes in all.
  static llvm::Expected<Pipeline> parse(llvm::MemoryBufferRef Text,
                                        uint64_t FillLimit = MaxBytes);
  void print(llvm::raw_ostream &OS);

  Buffer *findBuffer(llvm::StringRef Name);
  GroupCount getGroupCount() const;
};

/// Applies every result's rule. The error names the values that differ.
llvm::Error checkResults(Pipeline &P);

} // namespace genrun

#endif
