// What the .ze_info section of a zebin says about its kernels.

#ifndef GEN_SIM_DRIVER_ZEINFO_H
#define GEN_SIM_DRIVER_ZEINFO_H

#include "sim/image/Texture.h"
#include <map>
#include <optional>
#include <string>

namespace gensim {

using Size3 = std::array<uint32_t, 3>;

/// A sampler as a host describes it.
struct SamplerInfo {
  /// In the order of the values that a `sampler_address` argument takes. The
  /// last is Direct3D's alone.
  enum class Addressing {
    None,
    ClampToBorder,
    ClampToEdge,
    Repeat,
    Mirror,
    MirrorOnce
  };

  Addressing Address = Addressing::None;
  FilterMode Filter = FilterMode::Nearest;
  FilterMode MipFilter = FilterMode::Nearest;
  bool Normalized = false;
  /// Direct3D has a filter of its own for levels above 0.
  std::optional<FilterMode> MinFilter;
  LevelAdjustment Levels;
};

/// One parameter of a kernel.
struct ParameterInfo {
  enum class Kind { Unused, Value, Buffer, Local, Image, Sampler };

  Kind Is = Kind::Unused;
  /// How many bytes of a value the kernel receives.
  uint32_t UsedBytes = 0;
  uint32_t LocalAlignment = 1;
  /// Unset if the binary does not say, or names a type that is not modelled.
  std::optional<ImageType> Shape;
  std::optional<uint32_t> BindingTableIndex;

  /// From kernels_misc_info, which is optional: empty and zero without it.
  std::string Name, TypeName, AddressQualifier, AccessQualifier, TypeQualifiers;
  uint32_t TypeBytes = 0;
};

/// One entry of payload_arguments.
struct PayloadField {
  enum class Kind {
    // These belong to a parameter.
    Value,
    Pointer,
    BufferAddress,
    BufferOffset,
    BufferSize,
    ImageWidth,
    ImageHeight,
    ImageDepth,
    ImageArraySize,
    ImageChannelType,
    ImageChannelOrder,
    ImageSamples,
    ImageMipLevels,
    SamplerSnap,
    SamplerNormalized,
    SamplerAddress,
    // These belong to the launch.
    GlobalOffset,
    LocalSize,
    EnqueuedLocalSize,
    GlobalSize,
    GroupCount,
    WorkDimensions,
    ConstBase,
    GlobalBase,
    PrivateBase,
    PrintfBuffer,
    AssertBuffer,
    InlineSampler,
  };
  enum class Addressing { Stateless, Stateful, Bindless, SLM };

  Kind Is = Kind::Value;
  Addressing Mode = Addressing::Stateless;
  uint32_t Offset = 0, Size = 0;
  uint32_t Parameter = 0, SourceOffset = 0, SamplerIndex = 0;
  /// Of the data section behind ConstBase or GlobalBase.
  std::optional<uint32_t> BindingTableIndex;

  bool belongsToParameter() const { return Is < Kind::GlobalOffset; }
};

struct InlineSampler {
  uint32_t Index = 0;
  SamplerInfo State;
};

struct KernelInfo {
  std::string Name;
  /// In the syntax of OpenCL C.
  std::string Attributes;
  /// Why the kernel cannot be launched here; empty if it can.
  std::string Unsupported;

  uint32_t SIMDWidth = 0, GRFCount = 0, BarrierCount = 0;
  bool Preemptible = true;
  uint32_t SLMBytes = 0, SpillBytes = 0;
  /// Whether the offsets of local arguments start at SLMBytes, rather than 0.
  bool LocalArgumentsFollowSLM = false;
  /// For each hardware thread.
  uint32_t ScratchBytes = 0;
  uint64_t PrivateBytes = 0;

  /// Zero where the kernel requires nothing.
  Size3 RequiredGroupSize = {};
  uint32_t RequiredSubGroupSize = 0;
  /// The hardware generates local IDs in WalkOrder, if that is required.
  Size3 WalkOrder = {0, 1, 2};
  bool RequiresWalkOrder = false;

  uint32_t LocalIDCount = 0, SecondEntryOffset = 0;
  uint32_t CrossThreadBytes = 0;
  bool HasInlineData = false;

  std::vector<ParameterInfo> Parameters;
  std::vector<PayloadField> Payload;
  std::vector<InlineSampler> InlineSamplers;
};

/// The pseudo-kernel in which Intel's compiler keeps shared functions.
constexpr std::string_view FunctionHolderName =
    "Intel_Symbol_Table_Void_Program";

struct ZeInfo {
  std::vector<KernelInfo> Kernels;
  /// The variables that hosts know by a name of their own.
  std::map<std::string, std::string> SymbolsByHostName;
};

/// Returns nothing and sets \p Error if \p Text is malformed.
std::optional<ZeInfo> parseZeInfo(std::string_view Text, std::string &Error);

} // namespace gensim

#endif // GEN_SIM_DRIVER_ZEINFO_H
