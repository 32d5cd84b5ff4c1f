// Reads, checks and writes a pipeline.

#include "Pipeline.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"
#include <cmath>
#include <cstring>

using namespace genrun;
using namespace llvm;

static const Format Formats[] = {{"Hex8", Format::Hex, 1},
                                 {"Hex16", Format::Hex, 2},
                                 {"Hex32", Format::Hex, 4},
                                 {"Hex64", Format::Hex, 8},
                                 {"UInt16", Format::Unsigned, 2},
                                 {"UInt32", Format::Unsigned, 4},
                                 {"UInt64", Format::Unsigned, 8},
                                 {"Int16", Format::Signed, 2},
                                 {"Int32", Format::Signed, 4},
                                 {"Int64", Format::Signed, 8},
                                 {"Float16", Format::Float, 2},
                                 {"Float32", Format::Float, 4},
                                 {"Float64", Format::Float, 8},
                                 {"Bool", Format::Unsigned, 4},
                                 {"Depth32", Format::Float, 4},
                                 {"UInt8", Format::Unsigned, 1},
                                 {"Int8", Format::Signed, 1},
                                 {"UNorm8", Format::Unsigned, 1, true},
                                 {"UNorm16", Format::Unsigned, 2, true},
                                 {"SNorm8", Format::Signed, 1, true},
                                 {"SNorm16", Format::Signed, 2, true}};

using gensim::ImageType;
static const ResourceKind Kinds[] = {
    {"Buffer", 't', ImageType::Buffer},
    {"StructuredBuffer", 't', {}},
    {"ByteAddressBuffer", 't', {}},
    {"Texture1D", 't', ImageType::Image1D},
    {"Texture1DArray", 't', ImageType::Image1DArray},
    {"Texture2D", 't', ImageType::Image2D},
    {"Texture2DArray", 't', ImageType::Image2DArray},
    {"Texture3D", 't', ImageType::Image3D},
    {"TextureCube", 't', ImageType::Image2DArray},
    {"TextureCubeArray", 't', ImageType::Image2DArray},
    {"RWBuffer", 'u', ImageType::Buffer},
    {"RWStructuredBuffer", 'u', {}},
    {"RWByteAddressBuffer", 'u', {}},
    {"RWTexture1D", 'u', ImageType::Image1D},
    {"RWTexture1DArray", 'u', ImageType::Image1DArray},
    {"RWTexture2D", 'u', ImageType::Image2D},
    {"RWTexture2DArray", 'u', ImageType::Image2DArray},
    {"RWTexture3D", 'u', ImageType::Image3D},
    {"ConstantBuffer", 'b', {}},
    {"Sampler", 's', {}}};

const ResourceKind *ResourceKind::find(StringRef Name) {
  if (Name == "SamplerState" || Name == "SamplerComparisonState")
    Name = "Sampler";
  const ResourceKind *Found =
      find_if(Kinds, [&](const ResourceKind &K) { return K.Name == Name; });
  return Found == std::end(Kinds) ? nullptr : Found;
}

static constexpr uint32_t MaxArraySize = 4096, MaxGroups = 65535;
static constexpr StringLiteral OnlyCompute =
    "gen-run only dispatches compute shaders";
static constexpr StringLiteral OnlyRegisters =
    "a shader has only the resources of DescriptorSets";

namespace {
/// Bytes, as a list of T on one line.
template <typename T> struct Row {
  std::vector<T> Values;
};
template <typename T> struct Rows {
  std::vector<Row<T>> Values;
};

// These are only checked. A descriptor table changes nothing, as resources are
// bound by their registers.
struct RootParameter {};
struct RootSignature {
  std::vector<RootParameter> Parameters;
};
struct RuntimeSettings {
  RootSignature DirectX;
};
} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(Buffer)
LLVM_YAML_IS_SEQUENCE_VECTOR(DescriptorSet)
LLVM_YAML_IS_SEQUENCE_VECTOR(Resource)
LLVM_YAML_IS_SEQUENCE_VECTOR(Result)
LLVM_YAML_IS_SEQUENCE_VECTOR(RootParameter)
LLVM_YAML_IS_SEQUENCE_VECTOR(Sampler)
LLVM_YAML_IS_SEQUENCE_VECTOR(Shader)

namespace llvm::yaml {
template <typename List> struct ListTraits {
  static size_t size(IO &, List &L) { return L.Values.size(); }
  static auto &element(IO &, List &L, size_t Index) {
    L.Values.resize(std::max(L.Values.size(), Index + 1));
    return L.Values[Index];
  }
};
template <typename T> struct SequenceTraits<Rows<T>> : ListTraits<Rows<T>> {};
template <typename T> struct SequenceTraits<Row<T>> : ListTraits<Row<T>> {
  static const bool flow = true; // NOLINT(readability-identifier-naming)
};

/// Names a key of the format that asks for what Gen lacks.
static void refuseKeys(IO &Stream, ArrayRef<StringRef> Keys, const Twine &Why) {
  if (Stream.outputting() || Stream.error())
    return;
  for (StringRef Key : Stream.keys())
    if (is_contained(Keys, Key))
      return Stream.setError("'" + Key + "' is not supported: " + Why);
}

template <> struct ScalarTraits<Format> {
  static void output(const Format &F, void *, raw_ostream &OS) { OS << F.Name; }
  static StringRef input(StringRef Name, void *, Format &F) {
    for (const Format &Known : Formats)
      if (Known.Name == Name) {
        F = Known;
        return "";
      }
    return "unknown format; the formats are Hex8 to Hex64, Int8 to Int64, "
           "UInt8 to UInt64, Float16 to Float64, UNorm8, UNorm16, SNorm8, "
           "SNorm16, Depth32 and Bool";
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <> struct ScalarTraits<ResourceKind> {
  static void output(const ResourceKind &K, void *, raw_ostream &OS) {
    OS << K.Name;
  }
  static StringRef input(StringRef Name, void *, ResourceKind &K) {
    const ResourceKind *Known = ResourceKind::find(Name);
    if (!Known)
      return "unsupported Kind; the kinds are Sampler, ConstantBuffer and "
             "HLSL's other buffers and textures, such as RWTexture2D";
    K = *Known;
    return "";
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <> struct ScalarEnumerationTraits<gensim::FilterMode> {
  static void enumeration(IO &Stream, gensim::FilterMode &Mode) {
    Stream.enumCase(Mode, "Nearest", gensim::FilterMode::Nearest);
    Stream.enumCase(Mode, "Linear", gensim::FilterMode::Linear);
  }
};

template <> struct ScalarEnumerationTraits<Sampler::Addressing> {
  static void enumeration(IO &Stream, Sampler::Addressing &Mode) {
    Stream.enumCase(Mode, "Clamp", Sampler::Addressing::ClampToEdge);
    Stream.enumCase(Mode, "Repeat", Sampler::Addressing::Repeat);
    Stream.enumCase(Mode, "Mirror", Sampler::Addressing::Mirror);
    Stream.enumCase(Mode, "Border", Sampler::Addressing::ClampToBorder);
    Stream.enumCase(Mode, "MirrorOnce", Sampler::Addressing::MirrorOnce);
  }
};

template <> struct ScalarEnumerationTraits<Sampler::Function> {
  static void enumeration(IO &Stream, Sampler::Function &Function) {
    static constexpr const char *Names[] = {
        "Never",   "Less",     "Equal",        "LessEqual",
        "Greater", "NotEqual", "GreaterEqual", "Always"};
    for (auto [Index, Name] : enumerate(Names))
      Stream.enumCase(Function, Name,
                      Sampler::Function(Sampler::Function::Never + Index));
  }
};

template <> struct ScalarEnumerationTraits<Result::RuleKind> {
  static void enumeration(IO &Stream, Result::RuleKind &Rule) {
    Stream.enumCase(Rule, "BufferExact", Result::RuleKind::Exact);
    Stream.enumCase(Rule, "BufferFloatULP", Result::RuleKind::FloatULP);
    Stream.enumCase(Rule, "BufferFloatEpsilon", Result::RuleKind::FloatEpsilon);
  }
};

template <> struct ScalarEnumerationTraits<Result::DenormKind> {
  static void enumeration(IO &Stream, Result::DenormKind &Mode) {
    Stream.enumCase(Mode, "Any", Result::DenormKind::Any);
    Stream.enumCase(Mode, "FTZ", Result::DenormKind::FTZ);
    Stream.enumCase(Mode, "Preserve", Result::DenormKind::Preserve);
  }
};

template <> struct MappingTraits<ImageSize> {
  static void mapping(IO &Stream, ImageSize &Size) {
    Stream.mapRequired("Height", Size.Height);
    Stream.mapRequired("Width", Size.Width);
    Stream.mapRequired("Depth", Size.Depth);
    Stream.mapOptional("MipLevels", Size.MipLevels, 1u);
  }
};

template <> struct MappingTraits<Buffer> {
  /// Returns false if the buffer has no FillSize.
  template <typename T> static bool readFill(IO &Stream, Buffer &B) {
    std::optional<T> Value;
    uint64_t Size = 0;
    Stream.mapOptional("FillSize", Size);
    Stream.mapOptional("FillValue", Value);
    if (!Size) {
      if (Value)
        Stream.setError("FillValue needs a FillSize");
      return false;
    }
    uint64_t &Budget = *static_cast<uint64_t *>(Stream.getContext());
    if (Size > Budget / B.ArraySize) {
      Stream.setError("FillSize makes the buffers larger than 2047 MiB");
      return true;
    }
    Budget -= Size * B.ArraySize;
    B.Data.assign(B.ArraySize, std::vector<uint8_t>(Size));
    if (Value)
      for (std::vector<uint8_t> &Bytes : B.Data)
        for (uint64_t At = 0; At < Size; At += sizeof(T))
          std::memcpy(&Bytes[At], &*Value, std::min(sizeof(T), Size - At));
    return true;
  }

  template <typename T> static void mapData(IO &Stream, Buffer &B) {
    if (!Stream.outputting() && readFill<T>(Stream, B))
      return;
    Rows<T> All;
    for (const std::vector<uint8_t> &Bytes : B.Data) {
      auto *First = reinterpret_cast<const T *>(Bytes.data());
      All.Values.push_back({{First, First + Bytes.size() / sizeof(T)}});
    }
    if (B.ArraySize == 1)
      Stream.mapRequired("Data", ListTraits<Rows<T>>::element(Stream, All, 0));
    else
      Stream.mapRequired("Data", All);
    if (Stream.outputting())
      return;
    for (const Row<T> &R : All.Values) {
      auto *First = reinterpret_cast<const uint8_t *>(R.Values.data());
      B.Data.emplace_back(First, First + R.Values.size() * sizeof(T));
    }
  }

  /// Takes the types of 1, 2, 4 and 8 bytes.
  template <typename T1, typename T2, typename T4, typename T8>
  static void mapDataBySize(IO &Stream, Buffer &B) {
    (B.Values.Bytes == 1   ? mapData<T1>
     : B.Values.Bytes == 2 ? mapData<T2>
     : B.Values.Bytes == 4 ? mapData<T4>
                           : mapData<T8>)(Stream, B);
  }

  static void mapping(IO &Stream, Buffer &B) {
    Stream.mapRequired("Name", B.Name);
    Stream.mapRequired("Format", B.Values);
    Stream.mapOptional("Channels", B.Channels, 1u);
    Stream.mapOptional("Stride", B.Stride, 0u);
    Stream.mapOptional("ArraySize", B.ArraySize, 1u);
    if (B.ArraySize < 1 || B.ArraySize > MaxArraySize)
      return Stream.setError("ArraySize must be 1 to " + Twine(MaxArraySize));
    if (B.Counters.size() == 1)
      Stream.mapRequired("Counter", B.Counters[0]);
    else if (!B.Counters.empty())
      Stream.mapRequired("Counters", B.Counters);

    static constexpr void (*ByKind[])(IO &, Buffer &) = {
        mapDataBySize<Hex8, Hex16, Hex32, Hex64>,
        mapDataBySize<uint8_t, uint16_t, uint32_t, uint64_t>,
        mapDataBySize<int8_t, int16_t, int32_t, int64_t>,
        mapDataBySize<Hex8, Hex16, float, double>};
    ByKind[B.Values.Kind](Stream, B);
    Stream.mapOptional("OutputProps", B.OutputProps);
  }

  static std::string validate(IO &Stream, Buffer &B) {
    if (Stream.error())
      return "";
    if (B.Channels < 1 || B.Channels > 4)
      return "Channels must be 1 to 4";
    if (B.Stride && B.Channels != 1)
      return "a buffer cannot have both a Stride and several Channels";
    if (B.Data.size() != B.ArraySize)
      return formatv("ArraySize is {0}, but Data has {1} lists", B.ArraySize,
                     B.Data.size());
    for (const std::vector<uint8_t> &Bytes : B.Data)
      if (Bytes.size() != B.Data[0].size())
        return "the lists in Data differ in length";
    return "";
  }
};

template <> struct MappingTraits<Sampler> {
  static void mapping(IO &Stream, Sampler &S) {
    using gensim::FilterMode;
    const gensim::LevelAdjustment Plain;
    std::string Kind = S.Compares ? "SamplerComparison" : "Sampler";
    Stream.mapRequired("Name", S.Name);
    Stream.mapOptional("Kind", Kind, "Sampler");
    Stream.mapOptional("MinFilter", S.MinFilter, FilterMode::Linear);
    Stream.mapOptional("MagFilter", S.MagFilter, FilterMode::Linear);
    Stream.mapOptional("MipFilter", S.MipFilter, FilterMode::Nearest);
    Stream.mapOptional("Address", S.Address, Sampler::Addressing::ClampToEdge);
    Stream.mapOptional("MinLOD", S.Levels.Min, Plain.Min);
    Stream.mapOptional("MaxLOD", S.Levels.Max, Plain.Max);
    Stream.mapOptional("MipLODBias", S.Levels.Bias, Plain.Bias);
    Stream.mapOptional("ComparisonOp", S.Comparison, Sampler::Function::Never);
    if (Stream.error())
      return;
    S.Compares = Kind == "SamplerComparison";
    if (!S.Compares && Kind != "Sampler")
      Stream.setError("a sampler's Kind is Sampler or SamplerComparison");
    else if (S.Compares == (S.Comparison == Sampler::Function::Never))
      Stream.setError("'Kind: SamplerComparison' and a ComparisonOp other than "
                      "Never need each other");
    else if (!(S.Levels.Min <= S.Levels.Max) || !std::isfinite(S.Levels.Bias))
      Stream.setError(
          "MinLOD must not exceed MaxLOD, and MipLODBias must be finite");
  }
};

template <> struct MappingTraits<Result> {
  static void mapping(IO &Stream, Result &R) {
    Stream.mapRequired("Result", R.Name);
    Stream.mapRequired("Rule", R.Rule);
    Stream.mapRequired("Actual", R.Actual);
    Stream.mapRequired("Expected", R.Expected);
    if (R.Rule == Result::RuleKind::Exact)
      return;
    if (R.Rule == Result::RuleKind::FloatULP) {
      Stream.mapRequired("ULPT", R.ULPs);
      Stream.mapOptional("ZeroTolerance", R.ZeroTolerance, 0.0);
    } else {
      Stream.mapRequired("Epsilon", R.Epsilon);
    }
    Stream.mapOptional("DenormMode", R.Denormals, Result::DenormKind::Any);
  }
};

template <> struct MappingTraits<RegisterBinding> {
  static void mapping(IO &Stream, RegisterBinding &B) {
    Stream.mapRequired("Register", B.Register);
    Stream.mapRequired("Space", B.Space);
  }
};

template <> struct MappingTraits<VulkanBinding> {
  static void mapping(IO &Stream, VulkanBinding &B) {
    Stream.mapRequired("Binding", B.Binding);
    Stream.mapOptional("CounterBinding", B.CounterBinding);
  }
};

template <> struct MappingTraits<Resource> {
  static void mapping(IO &Stream, Resource &R) {
    Stream.mapRequired("Name", R.Name);
    Stream.mapRequired("Kind", R.Kind);
    Stream.mapOptional("HasCounter", R.HasCounter, false);
    std::optional<uint32_t> Tiles;
    bool IsReserved = false;
    Stream.mapOptional("TilesMapped", Tiles);
    Stream.mapOptional("IsReserved", IsReserved, false);
    if (Tiles || IsReserved)
      Stream.setError("sparse resources are not supported");
    refuseKeys(Stream, {"HeapIndex"}, "there is no descriptor heap");
    Stream.mapRequired("DirectXBinding", R.DirectX);
    Stream.mapOptional("VulkanBinding", R.Vulkan);
  }
};

template <> struct MappingTraits<DescriptorSet> {
  static void mapping(IO &Stream, DescriptorSet &Set) {
    Stream.mapRequired("Resources", Set.Resources);
  }
};

static void mapGroupCount(IO &Stream, const char *Key,
                          std::optional<GroupCount> &Groups) {
  Stream.mapOptional(Key, Groups);
  if (!Stream.error() && Groups &&
      (Groups->size() != 3 || *max_element(*Groups) > MaxGroups))
    Stream.setError(Twine(Key) + " must be three numbers up to " +
                    Twine(MaxGroups));
}

template <> struct MappingTraits<DispatchParameters> {
  static void mapping(IO &Stream, DispatchParameters &D) {
    refuseKeys(Stream, {"VertexCount"}, OnlyCompute);
    mapGroupCount(Stream, "DispatchGroupCount", D.Groups);
  }
};

template <> struct MappingTraits<Shader> {
  static void mapping(IO &Stream, Shader &S) {
    Stream.mapRequired("Stage", S.Stage);
    if (!Stream.error() && S.Stage != "Compute")
      Stream.setError("only the Compute stage is supported");
    refuseKeys(Stream, {"SpecializationConstants"}, OnlyRegisters);
    Stream.mapRequired("Entry", S.Entry);
    mapGroupCount(Stream, "DispatchSize", S.DispatchSize);
  }
};

template <> struct MappingTraits<RootParameter> {
  static void mapping(IO &Stream, RootParameter &) {
    std::string Kind;
    Stream.mapRequired("Kind", Kind);
    if (!Stream.error() && Kind != "DescriptorTable")
      Stream.setError("a root parameter of Kind '" + Twine(Kind) +
                      "' is not supported: " + OnlyRegisters);
  }
};

template <> struct MappingTraits<RootSignature> {
  static void mapping(IO &Stream, RootSignature &Root) {
    Stream.mapOptional("RootParameters", Root.Parameters);
  }
};

template <> struct MappingTraits<RuntimeSettings> {
  static void mapping(IO &Stream, RuntimeSettings &Settings) {
    Stream.mapOptional("DirectX", Settings.DirectX);
  }
};

template <> struct MappingTraits<Pipeline> {
  static void mapping(IO &Stream, Pipeline &P) {
    Stream.mapRequired("Shaders", P.Shaders);
    refuseKeys(Stream,
               {"Bindings", "AccelerationStructures", "HitGroups",
                "RayTracingPipelineConfig", "ShaderBindingTable"},
               OnlyCompute);
    refuseKeys(Stream, {"PushConstants"}, OnlyRegisters);
    if (!Stream.outputting()) {
      RuntimeSettings Settings;
      Stream.mapOptional("RuntimeSettings", Settings);
    }
    Stream.mapRequired("Buffers", P.Buffers);
    Stream.mapOptional("Samplers", P.Samplers);
    Stream.mapOptional("Results", P.Results);
    Stream.mapRequired("DescriptorSets", P.Sets);
    Stream.mapOptional("DispatchParameters", P.Dispatch);
  }
};
} // namespace llvm::yaml

Buffer *Pipeline::findBuffer(StringRef Name) {
  auto Found = find_if(Buffers, [&](Buffer &B) { return B.Name == Name; });
  return Found == Buffers.end() ? nullptr : &*Found;
}

Sampler *Pipeline::findSampler(StringRef Name) {
  auto Found = find_if(Samplers, [&](Sampler &S) { return S.Name == Name; });
  return Found == Samplers.end() ? nullptr : &*Found;
}

GroupCount Pipeline::getGroupCount() const {
  if (Dispatch && Dispatch->Groups)
    return *Dispatch->Groups;
  return Shaders[0].DispatchSize.value_or(GroupCount{1, 1, 1});
}

/// What is wrong with the ways in which the parts refer to each other.
static std::string findFault(Pipeline &P) {
  if (P.Shaders.size() != 1)
    return "a pipeline must have exactly one shader";
  if (P.Shaders[0].DispatchSize && P.Dispatch && P.Dispatch->Groups)
    return "give either DispatchSize or DispatchGroupCount, not both";
  for (Buffer &B : P.Buffers)
    if (P.findBuffer(B.Name) != &B)
      return "two buffers are named '" + B.Name + "'";
  for (Sampler &S : P.Samplers)
    if (P.findSampler(S.Name) != &S)
      return "two samplers are named '" + S.Name + "'";
  for (const DescriptorSet &Set : P.Sets)
    for (const Resource &R : Set.Resources)
      if (R.Kind.isSampler() ? !P.findSampler(R.Name) : !P.findBuffer(R.Name))
        return formatv("resource '{0}' names no {1}", R.Name,
                       R.Kind.isSampler() ? "sampler" : "buffer");
  for (const Result &R : P.Results) {
    for (const std::string &Name : {R.Actual, R.Expected})
      if (!P.findBuffer(Name))
        return formatv("result '{0}': there is no buffer '{1}'", R.Name, Name);
    Format Actual = P.findBuffer(R.Actual)->Values;
    if (R.Rule != Result::RuleKind::Exact &&
        (Actual.Kind != Format::Float ||
         Actual.Name != P.findBuffer(R.Expected)->Values.Name))
      return formatv("result '{0}': its rule needs two buffers of one "
                     "floating-point format",
                     R.Name);
  }
  return "";
}

/// LLVM's reader recurses without a limit, so the depth is checked beforehand.
static bool isShallow(yaml::Node *Node, unsigned Levels) {
  if (auto *List = dyn_cast_if_present<yaml::SequenceNode>(Node)) {
    for (yaml::Node &Item : *List)
      if (!Levels || !isShallow(&Item, Levels - 1))
        return false;
  } else if (auto *Map = dyn_cast_if_present<yaml::MappingNode>(Node)) {
    for (yaml::KeyValueNode &Item : *Map)
      if (!Levels || !isShallow(Item.getKey(), Levels - 1) ||
          !isShallow(Item.getValue(), Levels - 1))
        return false;
  }
  return true;
}

Expected<Pipeline> Pipeline::parse(MemoryBufferRef Text, uint64_t FillLimit) {
  std::string Message;
  auto KeepFirst = [](const SMDiagnostic &D, void *Context) {
    auto &Message = *static_cast<std::string *>(Context);
    if (Message.empty())
      Message = formatv("{0}:{1}:{2}: {3}\n{4}", D.getFilename(), D.getLineNo(),
                        D.getColumnNo() + 1, D.getMessage(),
                        D.getLineContents().take_front(160));
  };
  auto Fail = [&](const Twine &Fault) {
    if (!Message.empty())
      return createStringError(Message);
    return createStringError(Text.getBufferIdentifier() + ": " + Fault);
  };

  SourceMgr Sources;
  Sources.setDiagHandler(KeepFirst, &Message);
  yaml::Stream Documents(Text, Sources);
  yaml::document_iterator Document = Documents.begin();
  yaml::Node *Root = Document->getRoot();
  if (!isa_and_present<yaml::MappingNode>(Root))
    return Fail("a pipeline must be a YAML mapping");
  if (!isShallow(Root, 16) || Documents.failed())
    return Fail("the pipeline is nested too deeply");
  while (++Document != Documents.end())
    if (yaml::Node *Extra = Document->getRoot();
        !isa_and_present<yaml::NullNode>(Extra)) {
      const char *Fault = "a second YAML document starts here, but a pipeline "
                          "is one; remove the '---' or '...' before it";
      Documents.printError(Extra, Fault);
      return Fail(Fault);
    }
  if (Documents.failed())
    return Fail("the pipeline is malformed");

  Pipeline P;
  yaml::Input Stream(Text, &FillLimit, KeepFirst, &Message);
  Stream >> P;
  if (Stream.error())
    return Fail("the pipeline is malformed");
  if (std::string Fault = findFault(P); !Fault.empty())
    return Fail(Fault);
  return P;
}

void Pipeline::print(raw_ostream &OS) {
  yaml::Output Stream(OS);
  Stream << *this;
}
