// Builds the payload, the surfaces and the dispatches of a launch. The rules
// are those of Intel's compute-runtime; docs/opencl-platform.md lists them.

#include "Launch.h"
#include "LocalIDs.h"
#include "Printf.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

using namespace gensim;
using FieldKind = PayloadField::Kind;
using ParameterKind = ParameterInfo::Kind;

constexpr uint32_t InlineDataBytes = 32;
constexpr uint32_t MinScratchBytes = 64;
constexpr uint32_t AssertBufferBytes = 64 << 10;

static uint64_t alignTo(uint64_t Value, uint64_t Alignment) {
  return (Value + Alignment - 1) / Alignment * Alignment;
}

static uint32_t countItems(Size3 Size) { return Size[0] * Size[1] * Size[2]; }

uint32_t gensim::getMaxGroupSize(const Device &Dev, const KernelInfo &Kernel) {
  unsigned Threads =
      std::min(EnginesPerCore * Dev.getThreadsPerEngine(Kernel.GRFCount), 64u);
  return std::min(Threads * Kernel.SIMDWidth, MaxGroupSize);
}

/// Returns the offset of each local argument and, last, the local memory that a
/// group gets.
static std::vector<uint64_t>
layOutLocalMemory(const KernelInfo &Kernel,
                  const std::vector<Argument> &Arguments) {
  std::vector<uint64_t> Offsets;
  uint64_t Start = Kernel.LocalArgumentsFollowSLM ? Kernel.SLMBytes : 0;
  uint64_t End = Start;
  bool IsFirst = true;
  for (size_t I = 0; I != Kernel.Parameters.size(); ++I) {
    const ParameterInfo &Parameter = Kernel.Parameters[I];
    bool IsLocal = Parameter.Is == ParameterKind::Local;
    if (IsLocal && !std::exchange(IsFirst, false))
      End = alignTo(End, Parameter.LocalAlignment);
    Offsets.push_back(End);
    End += IsLocal ? std::min<uint64_t>(Arguments[I].Size, UINT32_MAX) : 0;
  }
  Offsets.push_back(End == Start
                        ? Kernel.SLMBytes
                        : Kernel.SLMBytes - Start + alignTo(End, 1024));
  return Offsets;
}

uint64_t gensim::getLocalMemorySize(const KernelInfo &Kernel,
                                    const std::vector<Argument> &Arguments) {
  return layOutLocalMemory(Kernel, Arguments).back();
}

static Sampler makeSamplerState(const SamplerInfo &Info) {
  // The driver programs Addressing::None as a border too.
  constexpr AddressMode Modes[] = {
      AddressMode::ClampToBorder, AddressMode::ClampToBorder,
      AddressMode::ClampToEdge,   AddressMode::Wrap,
      AddressMode::Mirror,        AddressMode::MirrorOnce};
  Sampler State;
  State.Address.fill(Modes[unsigned(Info.Address)]);
  State.MagFilter = Info.Filter;
  State.MinFilter = Info.MinFilter.value_or(Info.Filter);
  State.Levels = Info.Levels;
  State.MipFilter = Info.MipFilter;
  State.NormalizedCoords = Info.Normalized;
  return State;
}

static std::string quoteForJSON(std::string_view Text) {
  std::string Quoted = "\"";
  for (unsigned char C : Text) {
    char Escape[8];
    std::snprintf(Escape, sizeof(Escape),
                  C < ' ' || C == '"' || C == '\\' ? "\\u%04x" : "%c", C);
    Quoted += Escape;
  }
  return Quoted + '"';
}

static void logStatistics(const KernelInfo &Kernel, const Statistics &Stats) {
  const char *Path = std::getenv("GEN_SIM_STATS");
  if (!Path || !*Path)
    return;
  std::string Line = "{\"kernel\": " + quoteForJSON(Kernel.Name);
  const std::pair<const char *, uint64_t> Figures[] = {
      {"cycles", Stats.Cycles},     {"instructions", Stats.Instructions},
      {"messages", Stats.Messages}, {"threads", Stats.Threads},
      {"simd", Kernel.SIMDWidth},   {"grfs", Kernel.GRFCount}};
  for (auto [Name, Value] : Figures)
    Line += std::string(", \"") + Name + "\": " + std::to_string(Value);
  std::FILE *File = std::fopen(Path, "a");
  if (!File)
    return std::perror(Path);
  std::fprintf(File, "%s}\n", Line.c_str());
  std::fclose(File);
}

namespace {

/// The records of printf follow it.
struct AssertHeader {
  uint32_t Size = AssertBufferBytes, HasFailed = 0, End = sizeof(AssertHeader);
};

class Launcher {
public:
  Launcher(Module &Program, const KernelInfo &Kernel,
           std::vector<Argument> Arguments, const NDRange &Range)
      : Program(Program), Kernel(Kernel), Arguments(std::move(Arguments)),
        Range(Range) {}
  LaunchResult run();

private:
  std::string findProblem() const;
  bool uses(FieldKind Kind) const;
  bool allocateBuffers();
  void prepare();
  void patch(const PayloadField &Field, const void *Bytes, size_t Size);
  void patch(const PayloadField &Field, uint64_t Value) {
    patch(Field, &Value, sizeof(Value));
  }
  void patch(const PayloadField &Field, Size3 Value) {
    patch(Field, Value.data(), sizeof(Value));
  }
  void bindSurface(const PayloadField &Field, const Surface &Target,
                   std::optional<uint32_t> Slot);
  void bindSampler(const PayloadField &Field, const SamplerInfo &Info);
  void bindPointer(const PayloadField &Field);
  void patchParameter(const PayloadField &Field);
  void patchImplicit(const PayloadField &Field);
  bool selectRegion(unsigned Remainders);
  bool buildPayload();
  void readBuffers(LaunchResult &Total) const;

  Module &Program;
  const KernelInfo &Kernel;
  std::vector<Argument> Arguments;
  const NDRange &Range;

  std::vector<uint64_t> LocalOffsets;
  std::unique_ptr<Allocation> PrivateMemory, PrintfBuffer, AssertBuffer;
  std::vector<uint8_t> CrossThread;
  Dispatch Walker;
};

} // namespace

std::string Launcher::findProblem() const {
  if (!Kernel.Unsupported.empty())
    return Kernel.Unsupported;
  if (Arguments.size() != Kernel.Parameters.size())
    return "it takes " + std::to_string(Kernel.Parameters.size()) +
           " arguments";
  for (size_t I = 0; I != Arguments.size(); ++I)
    if (Arguments[I].Value.size() < Kernel.Parameters[I].UsedBytes)
      return "argument " + std::to_string(I) + " is too short";
  uint32_t Limit = getMaxGroupSize(Program.getDevice(), Kernel);
  if (!Limit)
    return "the device has no mode with " + std::to_string(Kernel.GRFCount) +
           " registers";
  if (*std::max_element(Range.Local.begin(), Range.Local.end()) > Limit ||
      countItems(Range.Local) > Limit || !countItems(Range.Local))
    return "a group must hold from 1 to " + std::to_string(Limit) + " items";
  if (getLocalMemorySize(Kernel, Arguments) > MaxSLMBytes)
    return "it needs more than " + std::to_string(MaxSLMBytes) +
           " bytes of local memory";
  if (Kernel.ScratchBytes > MaxScratchBytes)
    return "it needs more than " + std::to_string(MaxScratchBytes) +
           " bytes of scratch";
  return "";
}

bool Launcher::uses(FieldKind Kind) const {
  return std::any_of(Kernel.Payload.begin(), Kernel.Payload.end(),
                     [&](const PayloadField &F) { return F.Is == Kind; });
}

bool Launcher::allocateBuffers() {
  AddressSpace &Memory = Program.getMemory();
  // Kernels index private memory by the hardware's thread IDs.
  unsigned Threads =
      EnginesPerCore * Program.getDevice().getMaxThreadsPerEngine();
  if (Kernel.PrivateBytes && !(PrivateMemory = Allocation::create(
                                   Memory, Kernel.PrivateBytes * Threads)))
    return false;
  if (uses(FieldKind::AssertBuffer)) {
    if (!(AssertBuffer = Allocation::create(Memory, AssertBufferBytes)))
      return false;
    new (AssertBuffer->data()) AssertHeader;
  }
  if (!uses(FieldKind::PrintfBuffer))
    return true;
  if (!(PrintfBuffer = Allocation::create(Memory, PrintfBufferBytes)))
    return false;
  // The first dword is the offset of the next record.
  PrintfBuffer->data()[0] = sizeof(uint32_t);
  return true;
}

void Launcher::patch(const PayloadField &Field, const void *Bytes,
                     size_t Size) {
  std::copy_n(static_cast<const uint8_t *>(Bytes),
              std::min<size_t>(Size, Field.Size),
              CrossThread.begin() + Field.Offset);
}

void Launcher::bindSurface(const PayloadField &Field, const Surface &Target,
                           std::optional<uint32_t> Slot) {
  if (Slot)
    Walker.BindingTable[*Slot] = Target;
  if (Field.Mode == PayloadField::Addressing::Bindless) {
    uint32_t Handle = 64 * (Walker.BindlessSurfaces.size() + 1);
    Walker.BindlessSurfaces[Handle] = Target;
    patch(Field, Handle);
  }
}

void Launcher::bindSampler(const PayloadField &Field, const SamplerInfo &Info) {
  if (Field.Mode != PayloadField::Addressing::Bindless) {
    Walker.Samplers[Field.SamplerIndex] = makeSamplerState(Info);
    return;
  }
  uint32_t Handle = 32 * (Walker.BindlessSamplers.size() + 1);
  Walker.BindlessSamplers[Handle] = makeSamplerState(Info);
  patch(Field, Handle);
}

/// A surface starts on a dword, and buffer_offset tells the kernel the rest.
static uint64_t getBufferOffset(const Argument &Buffer) {
  return Buffer.Address % 4;
}

void Launcher::bindPointer(const PayloadField &Field) {
  const ParameterInfo &Parameter = Kernel.Parameters[Field.Parameter];
  Argument &Arg = Arguments[Field.Parameter];
  if (Parameter.Is == ParameterKind::Local)
    return patch(Field, LocalOffsets[Field.Parameter]);
  if (Parameter.Is == ParameterKind::Sampler)
    return bindSampler(Field, Arg.Sampling);
  if (Parameter.Is == ParameterKind::Image)
    return bindSurface(Field, {&Arg.Texels}, Parameter.BindingTableIndex);
  if (Field.Mode == PayloadField::Addressing::Stateless)
    patch(Field, Arg.Address);
  uint64_t Offset = getBufferOffset(Arg);
  bindSurface(Field, {nullptr, Arg.Address - Offset, Arg.Size + Offset},
              Parameter.BindingTableIndex);
}

void Launcher::patchParameter(const PayloadField &Field) {
  const Argument &Arg = Arguments[Field.Parameter];
  const Texture &Texels = Arg.Texels;
  const SamplerInfo &Sampling = Arg.Sampling;
  switch (Field.Is) {
  case FieldKind::Value:
    return patch(Field, Arg.Value.data() + Field.SourceOffset, Field.Size);
  case FieldKind::Pointer:
    return bindPointer(Field);
  case FieldKind::BufferAddress:
    return patch(Field, Arg.Address);
  case FieldKind::BufferOffset:
    return patch(Field, getBufferOffset(Arg));
  case FieldKind::BufferSize:
    return patch(Field, Arg.Size);
  case FieldKind::ImageWidth:
    return patch(Field, Texels.getExtent(0));
  case FieldKind::ImageHeight:
    return patch(Field, Texels.getExtent(1));
  case FieldKind::ImageDepth:
    return patch(Field, Texels.getExtent(2));
  case FieldKind::ImageArraySize:
    return patch(Field, Texels.getLayers());
  case FieldKind::ImageChannelType:
    return patch(Field, uint32_t(Texels.Format.Type));
  case FieldKind::ImageChannelOrder:
    return patch(Field, uint32_t(Texels.Format.Order));
  case FieldKind::ImageMipLevels:
    return patch(Field, Texels.MipLevels);
  case FieldKind::SamplerSnap:
    return patch(Field, Sampling.Filter == FilterMode::Nearest &&
                                Sampling.Address ==
                                    SamplerInfo::Addressing::ClampToBorder
                            ? UINT32_MAX
                            : 0);
  case FieldKind::SamplerNormalized:
    return patch(Field, Sampling.Normalized ? 8 : 0);
  case FieldKind::SamplerAddress:
    return patch(Field, uint32_t(Sampling.Address));
  default:
    return patch(Field, 0);
  }
}

void Launcher::patchImplicit(const PayloadField &Field) {
  switch (Field.Is) {
  case FieldKind::GlobalOffset:
    return patch(Field, Range.Offset);
  case FieldKind::GlobalSize:
    // The driver drops the upper bits.
    return patch(Field,
                 Size3{uint32_t(Range.Global[0]), uint32_t(Range.Global[1]),
                       uint32_t(Range.Global[2])});
  case FieldKind::EnqueuedLocalSize:
    return patch(Field, Range.Local);
  case FieldKind::WorkDimensions:
    return patch(Field, Range.Dimensions);
  case FieldKind::GroupCount: {
    Size3 Count;
    for (unsigned I = 0; I != 3; ++I)
      Count[I] = alignTo(Range.Global[I], Range.Local[I]) / Range.Local[I];
    return patch(Field, Count);
  }
  case FieldKind::ConstBase:
  case FieldKind::GlobalBase: {
    Surface Data = Program.getData(Field.Is == FieldKind::ConstBase
                                       ? SegmentKind::Constants
                                       : SegmentKind::Globals);
    patch(Field, Data.Address);
    return bindSurface(Field, Data, Field.BindingTableIndex);
  }
  case FieldKind::PrivateBase:
    return patch(Field, PrivateMemory ? PrivateMemory->address() : 0);
  case FieldKind::PrintfBuffer:
    return patch(Field, PrintfBuffer->address());
  case FieldKind::AssertBuffer:
    return patch(Field, AssertBuffer->address());
  case FieldKind::InlineSampler:
    for (const InlineSampler &Inline : Kernel.InlineSamplers)
      if (Inline.Index == Field.SamplerIndex)
        bindSampler(Field, Inline.State);
    return;
  default:
    // The local size differs from one region to the next.
    return;
  }
}

/// Fills in what all regions of the launch share.
void Launcher::prepare() {
  Walker.KernelName = Kernel.Name;
  Walker.KernelOffset = Program.getKernelOffset();
  Walker.SIMDWidth = Kernel.SIMDWidth;
  Walker.GRFCount = Kernel.GRFCount;
  Walker.Preemptible = Kernel.Preemptible;
  Walker.BarrierCount = Kernel.BarrierCount;
  if (PrivateMemory)
    Walker.PrivateMemory = {PrivateMemory->address(), PrivateMemory->size()};
  LocalOffsets = layOutLocalMemory(Kernel, Arguments);
  Walker.SLMBytes = alignTo(LocalOffsets.back(), 1024);
  Walker.ScratchBytes = Kernel.ScratchBytes ? MinScratchBytes : 0;
  while (Walker.ScratchBytes < Kernel.ScratchBytes)
    Walker.ScratchBytes *= 2;

  for (const InlineSampler &Inline : Kernel.InlineSamplers)
    Walker.Samplers[Inline.Index] = makeSamplerState(Inline.State);
  CrossThread.resize(Kernel.CrossThreadBytes);
  for (const PayloadField &Field : Kernel.Payload)
    Field.belongsToParameter() ? patchParameter(Field) : patchImplicit(Field);
}

/// One dispatch has groups of one size. Bit I of \p Remainders chooses the
/// smaller last group of dimension I. Returns false if the region is empty.
bool Launcher::selectRegion(unsigned Remainders) {
  for (unsigned I = 0; I != 3; ++I) {
    uint32_t Whole = Range.Global[I] / Range.Local[I];
    bool IsRest = Remainders >> I & 1;
    Walker.GroupStart[I] = IsRest ? Whole : 0;
    Walker.GroupCount[I] = IsRest ? 1 : Whole;
    Walker.GroupSize[I] =
        IsRest ? Range.Global[I] % Range.Local[I] : Range.Local[I];
    if (!Walker.GroupCount[I] || !Walker.GroupSize[I])
      return false;
  }
  return true;
}

/// Returns false if the local IDs do not fit.
bool Launcher::buildPayload() {
  for (const PayloadField &Field : Kernel.Payload)
    if (Field.Is == FieldKind::LocalSize)
      patch(Field, Walker.GroupSize);
  auto Split = CrossThread.begin();
  if (Kernel.HasInlineData)
    Split += std::min(InlineDataBytes, Kernel.CrossThreadBytes);
  Walker.InlineData.assign(CrossThread.begin(), Split);
  Walker.Payload.assign(Split, CrossThread.end());

  Walker.EntryOffset = Walker.GeneratedLocalIDs = 0;
  if (!Kernel.LocalIDCount)
    return true;
  if (auto Order = findHardwareWalk(Kernel, Walker.GroupSize)) {
    Walker.EntryOffset = Kernel.SecondEntryOffset;
    Walker.GeneratedLocalIDs = Kernel.LocalIDCount;
    Walker.WalkOrder = *Order;
    return true;
  }
  auto IDs = writeLocalIDs(Kernel, Walker.GroupSize);
  if (IDs)
    Walker.Payload.insert(Walker.Payload.end(), IDs->begin(), IDs->end());
  return bool(IDs);
}

void Launcher::readBuffers(LaunchResult &Total) const {
  auto Format = [&](const Allocation &Buffer, size_t HeaderBytes) {
    return formatPrintfBuffer(
        {reinterpret_cast<char *>(Buffer.data()), Buffer.size()},
        Program.getMemory(), HeaderBytes);
  };
  if (PrintfBuffer)
    Total.Output = Format(*PrintfBuffer, 0);
  if (!AssertBuffer ||
      !reinterpret_cast<AssertHeader *>(AssertBuffer->data())->HasFailed)
    return;
  // The fault, if there is one, is only the trap that follows the message.
  std::string Text = Format(*AssertBuffer, offsetof(AssertHeader, End));
  Total.Error = "kernel '" + Kernel.Name + "': an assertion failed\n" +
                Text.substr(0, Text.find_last_not_of('\n') + 1);
}

LaunchResult Launcher::run() {
  LaunchResult Total;
  auto Refuse = [&](const std::string &Why) {
    Total.Error = "cannot launch kernel '" + Kernel.Name + "': " + Why;
    return Total;
  };
  std::string Problem = findProblem();
  if (Problem.empty() && !allocateBuffers())
    Problem = "the host is out of memory";
  if (!Problem.empty())
    return Refuse(Problem);

  prepare();
  Options Opts = Options::fromEnvironment();
  for (unsigned Region = 0; Region != 8 && Total.Error.empty(); ++Region) {
    if (!selectRegion(Region))
      continue;
    if (!buildPayload())
      return Refuse("it has images and no buffers, so the driver writes three "
                    "local IDs for this group size, but it declares " +
                    std::to_string(Kernel.LocalIDCount));
    Result Part =
        gensim::run(Program.getCode(Kernel), Walker, Program.getMemory(), Opts);
    Total.Stats.Cycles += Part.Stats.Cycles;
    Total.Stats.Instructions += Part.Stats.Instructions;
    Total.Stats.Messages += Part.Stats.Messages;
    Total.Stats.Threads += Part.Stats.Threads;
    if (Part.Error)
      Total.Error = Program.describe(Kernel, *Part.Error);
  }
  readBuffers(Total);
  if (Total.Error.empty())
    logStatistics(Kernel, Total.Stats);
  return Total;
}

LaunchResult gensim::launch(Module &Program, const KernelInfo &Kernel,
                            std::vector<Argument> Arguments,
                            const NDRange &Range) {
  return Launcher(Program, Kernel, std::move(Arguments), Range).run();
}
