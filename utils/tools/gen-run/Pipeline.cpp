// Reads, checks and writes a pipeline.

#include "Pipeline.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"
#include <cstring>

using namespace genrun;
using namespace llvm;

static const Format Formats[] = {
    {"Hex8", Format::Hex, 1},        {"Hex16", Format::Hex, 2},
    {"Hex32", Format::Hex, 4},       {"Hex64", Format::Hex, 8},
    {"UInt16", Format::Unsigned, 2}, {"UInt32", Format::Unsigned, 4},
    {"UInt64", Format::Unsigned, 8}, {"Int16", Format::Signed, 2},
    {"Int32", Format::Signed, 4},    {"Int64", Format::Signed, 8},
    {"Float16", Format::Float, 2},   {"Float32", Format::Float, 4},
    {"Float64", Format::Float, 8},   {"Bool", Format::Unsigned, 4}};

static constexpr StringLiteral Kinds[] = {
    "Buffer",        "StructuredBuffer",   "ByteAddressBuffer",
    "RWBuffer",      "RWStructuredBuffer", "RWByteAddressBuffer",
    "ConstantBuffer"};

static constexpr uint32_t MaxArraySize = 4096, MaxGroups = 65535;

namespace {
/// Bytes, as a list of T on one line.
template <typename T> struct Row {
  std::vector<T> Values;
};
template <typename T> struct Rows {
  std::vector<Row<T>> Values;
};
} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(Buffer)
LLVM_YAML_IS_SEQUENCE_VECTOR(DescriptorSet)
LLVM_YAML_IS_SEQUENCE_VECTOR(Resource)
LLVM_YAML_IS_SEQUENCE_VECTOR(Result)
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

template <> struct ScalarTraits<Format> {
  static void output(const Format &F, void *, raw_ostream &OS) { OS << F.Name; }
  static StringRef input(StringRef Name, void *, Format &F) {
    for (const Format &Known : Formats)
      if (Known.Name == Name) {
        F = Known;
        return "";
      }
    return "unknown format; the formats are Hex8 to Hex64, Int16 to Int64, "
           "UInt16 to UInt64, Float16 to Float64, and Bool";
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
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

  /// Takes the types of 2, 4 and 8 bytes.
  template <typename T2, typename T4, typename T8>
  static void mapDataBySize(IO &Stream, Buffer &B) {
    (B.Values.Bytes == 1   ? mapData<Hex8>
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
        mapDataBySize<Hex16, Hex32, Hex64>,
        mapDataBySize<uint16_t, uint32_t, uint64_t>,
        mapDataBySize<int16_t, int32_t, int64_t>,
        mapDataBySize<Hex16, float, double>};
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
    Stream.mapRequired("DirectXBinding", R.DirectX);
    Stream.mapOptional("VulkanBinding", R.Vulkan);
  }
  static std::string validate(IO &Stream, Resource &R) {
    if (Stream.error() || is_contained(Kinds, R.Kind))
      return "";
    return formatv("Kind '{0}' is not one of {1}", R.Kind,
                   make_range(std::begin(Kinds), std::end(Kinds)));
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
    mapGroupCount(Stream, "DispatchGroupCount", D.Groups);
  }
};

template <> struct MappingTraits<Shader> {
  static void mapping(IO &Stream, Shader &S) {
    Stream.mapRequired("Stage", S.Stage);
    if (!Stream.error() && S.Stage != "Compute")
      Stream.setError("only the Compute stage is supported");
    Stream.mapRequired("Entry", S.Entry);
    mapGroupCount(Stream, "DispatchSize", S.DispatchSize);
  }
};

template <> struct MappingTraits<Pipeline> {
  static void mapping(IO &Stream, Pipeline &P) {
    Stream.mapRequired("Shaders", P.Shaders);
    Stream.mapRequired("Buffers", P.Buffers);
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
  for (const DescriptorSet &Set : P.Sets)
    for (const Resource &R : Set.Resources)
      if (!P.findBuffer(R.Name))
        return "resource '" + R.Name + "' names no buffer";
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
