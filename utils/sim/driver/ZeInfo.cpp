// Reads .ze_info. Every scalar is text until its key says otherwise, as in
// Intel's driver, so a kernel may be named `null` or `on`.

#include "ZeInfo.h"
#include "sim/Device.h"
#include <algorithm>
#include <charconv>
#include <memory>
#include <stdexcept>
#include <utility>
#include <yaml.h>

using namespace gensim;
using FieldKind = PayloadField::Kind;
using ParameterKind = ParameterInfo::Kind;

/// The driver holds payload offsets in 16 bits.
constexpr uint32_t MaxPayloadBytes = 0xFFFF;
constexpr uint32_t MaxParameterIndex = 4095;
constexpr uint32_t MaxBindingTableIndex = 251;
constexpr unsigned MaxNesting = 16;

[[noreturn]] static void fail(const std::string &Why) {
  throw std::runtime_error(Why);
}

namespace {

template <typename T> struct Named {
  std::string_view Name;
  T Value;
};

/// A node of the document, or the absence of one.
class Node {
public:
  Node(yaml_document_t *Document, int Index, std::string_view Key)
      : Document(Document), Data(yaml_document_get_node(Document, Index)),
        Key(Key) {}

  explicit operator bool() const { return Data; }

  Node operator[](std::string_view Name) const {
    if (!isEmpty()) {
      expect(YAML_MAPPING_NODE, "a mapping");
      const auto &Pairs = Data->data.mapping.pairs;
      for (const yaml_node_pair_t *P = Pairs.start; P != Pairs.top; ++P)
        if (Node(Document, P->key, Key).text() == Name)
          return {Document, P->value, Name};
    }
    return {Document, 0, Name};
  }

  std::vector<Node> items() const {
    std::vector<Node> Items;
    if (!isEmpty()) {
      expect(YAML_SEQUENCE_NODE, "a list");
      const auto &All = Data->data.sequence.items;
      for (const yaml_node_item_t *I = All.start; I != All.top; ++I)
        Items.emplace_back(Document, *I, Key);
    }
    return Items;
  }

  std::string_view text() const {
    expect(YAML_SCALAR_NODE, "text");
    return {reinterpret_cast<const char *>(Data->data.scalar.value),
            Data->data.scalar.length};
  }
  std::string textOrEmpty() const { return std::string(Data ? text() : ""); }
  bool flag() const { return Data && text() == "true"; }

  uint32_t number(uint32_t Max = INT32_MAX) const {
    std::string_view Text = text();
    uint32_t Value = 0;
    auto [End, Status] = std::from_chars(Text.begin(), Text.end(), Value);
    if (Status != std::errc() || End != Text.end() || Value > Max)
      reject("a number up to " + std::to_string(Max));
    return Value;
  }
  uint32_t numberOr(uint32_t Default, uint32_t Max = INT32_MAX) const {
    return Data && text() != "-1" ? number(Max) : Default;
  }

  Size3 triple() const {
    std::vector<Node> Items = items();
    if (Items.size() != 3)
      reject("three numbers");
    return {Items[0].number(), Items[1].number(), Items[2].number()};
  }

  template <typename T, size_t N>
  std::optional<T> lookUp(const Named<T> (&Table)[N]) const {
    for (const Named<T> &Entry : Table)
      if (Entry.Name == text())
        return Entry.Value;
    return std::nullopt;
  }
  template <typename T, size_t N> T oneOf(const Named<T> (&Table)[N]) const {
    if (std::optional<T> Value = lookUp(Table))
      return *Value;
    fail("unknown " + std::string(Key) + " '" + std::string(text()) + "'");
  }

  [[noreturn]] void reject(const std::string &Wanted) const {
    fail("'" + std::string(Key) + "' must be " + Wanted);
  }

private:
  bool isEmpty() const {
    return !Data || (Data->type == YAML_SCALAR_NODE && text().empty());
  }
  void expect(yaml_node_type_t Type, const char *Wanted) const {
    if (!Data)
      fail("'" + std::string(Key) + "' is missing");
    if (Data->type != Type)
      reject(Wanted);
  }

  yaml_document_t *Document;
  const yaml_node_t *Data;
  std::string_view Key;
};

struct Parser : yaml_parser_t {
  explicit Parser(std::string_view Text) {
    if (!yaml_parser_initialize(this))
      throw std::bad_alloc();
    yaml_parser_set_input_string(
        this, reinterpret_cast<const unsigned char *>(Text.data()),
        Text.size());
  }
  Parser(const Parser &) = delete;
  ~Parser() { yaml_parser_delete(this); }

  void check(int Succeeded) const {
    if (!Succeeded)
      fail("line " + std::to_string(problem_mark.line + 1) + ": " +
           (problem ? problem : "malformed YAML"));
  }
};

} // namespace

constexpr Named<FieldKind> FieldKinds[] = {
    {"arg_byvalue", FieldKind::Value},
    {"arg_bypointer", FieldKind::Pointer},
    {"buffer_address", FieldKind::BufferAddress},
    {"buffer_offset", FieldKind::BufferOffset},
    {"buffer_size", FieldKind::BufferSize},
    {"image_width", FieldKind::ImageWidth},
    {"image_height", FieldKind::ImageHeight},
    {"image_depth", FieldKind::ImageDepth},
    {"image_array_size", FieldKind::ImageArraySize},
    {"image_channel_data_type", FieldKind::ImageChannelType},
    {"image_channel_order", FieldKind::ImageChannelOrder},
    {"image_num_samples", FieldKind::ImageSamples},
    {"image_num_mip_levels", FieldKind::ImageMipLevels},
    {"sampler_snap_wa", FieldKind::SamplerSnap},
    {"sampler_normalized", FieldKind::SamplerNormalized},
    {"sampler_address", FieldKind::SamplerAddress},
    {"global_id_offset", FieldKind::GlobalOffset},
    {"local_size", FieldKind::LocalSize},
    {"enqueued_local_size", FieldKind::EnqueuedLocalSize},
    {"global_size", FieldKind::GlobalSize},
    {"group_count", FieldKind::GroupCount},
    {"work_dimensions", FieldKind::WorkDimensions},
    {"const_base", FieldKind::ConstBase},
    {"global_base", FieldKind::GlobalBase},
    {"private_base_stateless", FieldKind::PrivateBase},
    {"printf_buffer", FieldKind::PrintfBuffer},
    {"assert_buffer", FieldKind::AssertBuffer},
    {"inline_sampler", FieldKind::InlineSampler}};

/// Arguments that Intel's driver knows and this one cannot supply.
constexpr Named<const char *> UnsupportedFields[] = {
    {"implicit_arg_buffer", "an implicit-argument buffer"},
    {"sync_buffer", "a device-wide barrier"},
    {"rt_global_buffer", "ray tracing"},
    {"indirect_data_pointer", "64-bit state addressing"},
    {"scratch_pointer", "64-bit state addressing"}};

constexpr Named<PayloadField::Addressing> AddressingModes[] = {
    {"stateless", PayloadField::Addressing::Stateless},
    {"stateful", PayloadField::Addressing::Stateful},
    {"bindless", PayloadField::Addressing::Bindless},
    {"slm", PayloadField::Addressing::SLM}};

constexpr Named<ParameterKind> AddressSpaces[] = {
    {"global", ParameterKind::Buffer},
    {"constant", ParameterKind::Buffer},
    {"local", ParameterKind::Local},
    {"image", ParameterKind::Image},
    {"sampler", ParameterKind::Sampler}};

constexpr Named<ImageType> ImageTypes[] = {
    {"image_buffer", ImageType::Buffer},
    {"image_1d", ImageType::Image1D},
    {"image_1d_array", ImageType::Image1DArray},
    {"image_2d", ImageType::Image2D},
    {"image_2d_array", ImageType::Image2DArray},
    {"image_2d_depth", ImageType::Image2D},
    {"image_2d_array_depth", ImageType::Image2DArray},
    {"image_3d", ImageType::Image3D}};

constexpr Named<SamplerInfo::Addressing> SamplerModes[] = {
    {"none", SamplerInfo::Addressing::None},
    {"clamp_border", SamplerInfo::Addressing::ClampToBorder},
    {"clamp_edge", SamplerInfo::Addressing::ClampToEdge},
    {"repeat", SamplerInfo::Addressing::Repeat},
    {"mirror", SamplerInfo::Addressing::Mirror}};

constexpr Named<FilterMode> FilterModes[] = {{"nearest", FilterMode::Nearest},
                                             {"linear", FilterMode::Linear}};

static ParameterKind impliedParameterKind(FieldKind Kind, const Node &Entry) {
  if (Kind == FieldKind::Value)
    return ParameterKind::Value;
  if (Kind == FieldKind::Pointer)
    return Entry["addrspace"] ? Entry["addrspace"].oneOf(AddressSpaces)
                              : ParameterKind::Buffer;
  if (Kind < FieldKind::ImageWidth)
    return ParameterKind::Buffer;
  return Kind < FieldKind::SamplerSnap ? ParameterKind::Image
                                       : ParameterKind::Sampler;
}

/// The driver counts a kernel's parameters from these entries alone.
static void readParameter(const Node &Entry, const PayloadField &Field,
                          KernelInfo &Kernel) {
  if (Field.Parameter >= Kernel.Parameters.size())
    Kernel.Parameters.resize(Field.Parameter + 1);
  ParameterInfo &Parameter = Kernel.Parameters[Field.Parameter];
  ParameterKind Kind = impliedParameterKind(Field.Is, Entry);
  if (Parameter.Is != ParameterKind::Unused && Parameter.Is != Kind)
    fail("the entries of argument " + std::to_string(Field.Parameter) +
         " disagree on its kind");
  Parameter.Is = Kind;
  if (Kind == ParameterKind::Value)
    Parameter.UsedBytes =
        std::max(Parameter.UsedBytes, Field.SourceOffset + Field.Size);
  if (Kind == ParameterKind::Local)
    Parameter.LocalAlignment =
        std::max(1u, Entry["slm_alignment"].numberOr(16, 255));
  if (Node Type = Entry["image_type"])
    Parameter.Shape = Type.lookUp(ImageTypes);
}

static void readPayloadField(const Node &Entry, KernelInfo &Kernel) {
  if (std::optional<const char *> Need =
          Entry["arg_type"].lookUp(UnsupportedFields)) {
    Kernel.Unsupported = std::string("it needs ") + *Need;
    return;
  }
  PayloadField Field;
  Field.Is = Entry["arg_type"].oneOf(FieldKinds);
  Field.Offset = Entry["offset"].numberOr(0, MaxPayloadBytes);
  Field.Size = Entry["size"].numberOr(0, MaxPayloadBytes - Field.Offset);
  Field.SourceOffset = Entry["source_offset"].numberOr(0, MaxPayloadBytes);
  Field.SamplerIndex = Entry["sampler_index"].numberOr(0, 255);
  if (Field.Is == FieldKind::Pointer || Entry["addrmode"])
    Field.Mode = Entry["addrmode"].oneOf(AddressingModes);
  if (Node Index = Entry["bti_value"])
    Field.BindingTableIndex = Index.number(MaxBindingTableIndex);
  if (Field.belongsToParameter()) {
    Field.Parameter = Entry["arg_index"].number(MaxParameterIndex);
    readParameter(Entry, Field, Kernel);
  }
  Kernel.CrossThreadBytes =
      std::max(Kernel.CrossThreadBytes, (Field.Offset + Field.Size + 31) & ~31);
  Kernel.Payload.push_back(Field);
}

static void readAttributes(const Node &Attributes, KernelInfo &Kernel) {
  auto Append = [&](const char *Name, const std::string &Arguments) {
    Kernel.Attributes += (Kernel.Attributes.empty() ? "" : " ") +
                         std::string(Name) + "(" + Arguments + ")";
  };
  for (const char *Name : {"reqd_work_group_size", "work_group_size_hint"}) {
    if (Node Value = Attributes[Name]) {
      Size3 Size = Value.triple();
      Append(Name, std::to_string(Size[0]) + "," + std::to_string(Size[1]) +
                       "," + std::to_string(Size[2]));
    }
  }
  for (const char *Name : {"intel_reqd_sub_group_size", "vec_type_hint"})
    if (Node Value = Attributes[Name])
      Append(Name, Value.textOrEmpty());
  Kernel.RequiredSubGroupSize =
      Attributes["intel_reqd_sub_group_size"].numberOr(0);

  // The order itself is that of execution_env.
  Kernel.RequiresWalkOrder =
      bool(Attributes["intel_reqd_workgroup_walk_order"]);
  if (Node Reason = Attributes["invalid_kernel"])
    Kernel.Unsupported = "it is marked invalid: " + Reason.textOrEmpty();
}

static void readEnvironment(const Node &Env, KernelInfo &Kernel) {
  Kernel.SIMDWidth = Env["simd_size"].number();
  if (Kernel.SIMDWidth == 1)
    Kernel.Unsupported = "it is compiled for SIMD1";
  else if (Kernel.SIMDWidth != 16 && Kernel.SIMDWidth != 32)
    Env["simd_size"].reject("16 or 32");
  Kernel.GRFCount = Env["grf_count"].numberOr(128, MaxGRFs);
  Kernel.Preemptible = !Env["disable_mid_thread_preemption"].flag();
  Kernel.BarrierCount = Env["barrier_count"].numberOr(0, 255);
  Kernel.SLMBytes = Env["slm_size"].numberOr(0);
  Kernel.LocalArgumentsFollowSLM = Env["slm_alloc_mode"].numberOr(0, 1);
  Kernel.SpillBytes = Env["spill_size"].numberOr(0);
  Kernel.HasInlineData = Env["inline_data_payload_size"].numberOr(0);
  Kernel.SecondEntryOffset =
      Env["offset_to_skip_per_thread_data_load"].numberOr(0);
  if (Node Size = Env["required_work_group_size"])
    Kernel.RequiredGroupSize = Size.triple();
  if (Node Order = Env["work_group_walk_order_dimensions"])
    Kernel.WalkOrder = Order.triple();
}

static void readLocalIDs(const Node &Field, KernelInfo &Kernel) {
  if (Field["arg_type"].text() == "packed_local_ids")
    return;
  if (Field["arg_type"].text() != "local_id")
    Field["arg_type"].reject("local_id or packed_local_ids");
  if (Field["offset"].numberOr(0))
    Field["offset"].reject("0 for local IDs");
  Kernel.LocalIDCount = Field["size"].number() / GRFBytes;
  if (Kernel.LocalIDCount < 1 || Kernel.LocalIDCount > 3)
    Field["size"].reject("that of one to three local IDs");
}

static void readMemoryBuffer(const Node &Buffer, KernelInfo &Kernel) {
  uint64_t Size = Buffer["size"].number();
  if (Buffer["is_simt_thread"].flag())
    Size *= Kernel.SIMDWidth;
  if (!Size || Size > UINT32_MAX)
    Buffer["size"].reject("from 1 byte to under 4 GiB for a thread");
  if (Buffer["type"].text() == "global") {
    if (Buffer["usage"].text() != "private_space")
      Buffer["usage"].reject("private_space for a global buffer");
    Kernel.PrivateBytes = Size;
  } else if (Buffer["type"].text() != "scratch") {
    Buffer["type"].reject("global or scratch");
  } else if (Buffer["slot"].numberOr(0, 1)) {
    Kernel.Unsupported = "it needs a second scratch space";
  } else if (std::exchange(Kernel.ScratchBytes, Buffer["size"].number())) {
    fail("kernel '" + Kernel.Name + "' lists its scratch space twice");
  }
}

static ParameterInfo &findParameter(const Node &Index, KernelInfo &Kernel) {
  if (Index.number() >= Kernel.Parameters.size())
    fail("argument " + Index.textOrEmpty() + " of kernel '" + Kernel.Name +
         "' has no entry in payload_arguments");
  return Kernel.Parameters[Index.number()];
}

static KernelInfo readKernel(const Node &Entry) {
  KernelInfo Kernel;
  Kernel.Name = Entry["name"].text();
  readEnvironment(Entry["execution_env"], Kernel);
  readAttributes(Entry["user_attributes"], Kernel);
  for (const Node &Field : Entry["payload_arguments"].items())
    readPayloadField(Field, Kernel);
  for (const Node &Field : Entry["per_thread_payload_arguments"].items())
    readLocalIDs(Field, Kernel);
  for (const Node &Buffer : Entry["per_thread_memory_buffers"].items())
    readMemoryBuffer(Buffer, Kernel);
  for (const Node &Slot : Entry["binding_table_indices"].items())
    findParameter(Slot["arg_index"], Kernel).BindingTableIndex =
        Slot["bti_value"].number(MaxBindingTableIndex);
  for (const Node &Item : Entry["inline_samplers"].items()) {
    SamplerInfo State;
    State.Address = Item["addrmode"].oneOf(SamplerModes);
    State.Filter = Item["filtermode"].oneOf(FilterModes);
    State.Normalized = Item["normalized"].flag();
    Kernel.InlineSamplers.push_back({Item["sampler_index"].number(255), State});
  }
  return Kernel;
}

static void readArgumentInfo(const Node &Entry, KernelInfo &Kernel) {
  ParameterInfo &Parameter = findParameter(Entry["index"], Kernel);
  Parameter.Name = Entry["name"].textOrEmpty();
  Parameter.AddressQualifier = Entry["address_qualifier"].textOrEmpty();
  Parameter.AccessQualifier = Entry["access_qualifier"].textOrEmpty();
  Parameter.TypeQualifiers = Entry["type_qualifiers"].textOrEmpty();
  // The size follows the name, as in 'float4;16'.
  std::string Type = Entry["type_name"].textOrEmpty();
  size_t Split = Type.rfind(';');
  Parameter.TypeName = Type.substr(0, Split);
  if (Split != std::string::npos)
    std::from_chars(Type.data() + Split + 1, Type.data() + Type.size(),
                    Parameter.TypeBytes);
}

/// The driver knows no aliases. They and deep nesting would also let a small
/// file take a long time to read.
static void checkIsPlain(std::string_view Text) {
  Parser Input(Text);
  unsigned Depth = 0;
  for (yaml_event_type_t Type = YAML_NO_EVENT; Type != YAML_STREAM_END_EVENT;) {
    yaml_event_t Event;
    Input.check(yaml_parser_parse(&Input, &Event));
    Type = Event.type;
    yaml_event_delete(&Event);
    Depth +=
        Type == YAML_SEQUENCE_START_EVENT || Type == YAML_MAPPING_START_EVENT;
    Depth -= Type == YAML_SEQUENCE_END_EVENT || Type == YAML_MAPPING_END_EVENT;
    if (Type == YAML_ALIAS_EVENT || Depth > MaxNesting)
      fail("aliases and deep nesting are not allowed");
  }
}

static ZeInfo readDocument(std::string_view Text) {
  checkIsPlain(Text);
  Parser Input(Text);
  yaml_document_t Document;
  Input.check(yaml_parser_load(&Input, &Document));
  std::unique_ptr<yaml_document_t, void (*)(yaml_document_t *)> Owner(
      &Document, yaml_document_delete);

  Node Root(&Document, 1, "the document");
  if (Root["version"] && Root["version"].text().substr(0, 2) != "1.")
    Root["version"].reject("1.x");
  ZeInfo Info;
  std::vector<KernelInfo> &Kernels = Info.Kernels;
  auto Find = [&](const Node &Entry) {
    return std::find_if(Kernels.begin(), Kernels.end(), [&](KernelInfo &K) {
      return K.Name == Entry["name"].text();
    });
  };
  for (const Node &Entry : Root["kernels"].items()) {
    if (Find(Entry) != Kernels.end())
      fail("kernel '" + Entry["name"].textOrEmpty() + "' is listed twice");
    if (Entry["name"].text() != FunctionHolderName)
      Kernels.push_back(readKernel(Entry));
  }
  for (const Node &Entry : Root["kernels_misc_info"].items())
    if (auto Kernel = Find(Entry); Kernel != Kernels.end())
      for (const Node &Argument : Entry["args_info"].items())
        readArgumentInfo(Argument, *Kernel);
  for (const Node &Entry : Root["global_host_access_table"].items())
    Info.SymbolsByHostName.emplace(Entry["host_name"].text(),
                                   Entry["device_name"].text());
  return Info;
}

std::optional<ZeInfo> gensim::parseZeInfo(std::string_view Text,
                                          std::string &Error) {
  // Some writers end the section with a NUL.
  Text = Text.substr(0, Text.find_last_not_of('\0') + 1);
  try {
    return readDocument(Text);
  } catch (const std::runtime_error &Problem) {
    Error = std::string(".ze_info: ") + Problem.what();
    return std::nullopt;
  }
}
