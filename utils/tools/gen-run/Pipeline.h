// The description of a shader's run, in the YAML of llvm/offload-test-suite.

#ifndef GEN_TOOLS_GENRUN_PIPELINE_H
#define GEN_TOOLS_GENRUN_PIPELINE_H

#include "Base/ShaderBinding.h"
#include "sim/driver/ZeInfo.h"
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
  /// Whether a shader sees the integers as fractions of the largest.
  bool IsNormalized = false;
};

struct ImageSize {
  /// Depth counts the layers of an array, of which a cube has six.
  uint32_t Height = 0, Width = 0, Depth = 0, MipLevels = 1;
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

struct Sampler {
  using Addressing = gensim::SamplerInfo::Addressing;
  using Function = llvm::Gen::SamplerDescription::Function;

  std::string Name;
  bool Compares = false;
  gensim::FilterMode MinFilter, MagFilter, MipFilter;
  Addressing Address;
  gensim::LevelAdjustment Levels;
  Function Comparison;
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

struct ResourceKind {
  /// That of the HLSL type, such as RWStructuredBuffer, or Sampler.
  llvm::StringRef Name;
  /// Of its register.
  char Class = 0;
  /// Nothing for a sampler, and for a buffer without a format.
  std::optional<gensim::ImageType> Image;

  bool isSampler() const { return Class == 's'; }
  bool isTexture() const { return Image && Image != gensim::ImageType::Buffer; }
  /// Takes the name of a sampler's type too.
  static const ResourceKind *find(llvm::StringRef Name);
};

struct Resource {
  std::string Name;
  ResourceKind Kind;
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
  std::vector<Sampler> Samplers;
  std::vector<Result> Results;
  std::vector<DescriptorSet> Sets;
  std::optional<DispatchParameters> Dispatch;

  /// A pipeline that parses has one compute shader, and every name in it is
  /// that of a buffer or a sampler. FillSize may ask for \p FillLimit bytes in
  /// all.
  static llvm::Expected<Pipeline> parse(llvm::MemoryBufferRef Text,
                                        uint64_t FillLimit = MaxBytes);
  void print(llvm::raw_ostream &OS);

  Buffer *findBuffer(llvm::StringRef Name);
  Sampler *findSampler(llvm::StringRef Name);
  GroupCount getGroupCount() const;
};

/// Applies every result's rule. The error names the values that differ.
llvm::Error checkResults(Pipeline &P);

} // namespace genrun

#endif
