// Binds a pipeline's resources to a kernel's arguments, by the bindings that
// the arguments' type names give, and launches the kernel.

#include "Dispatch.h"
#include "Images.h"
#include "sim/driver/Launch.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>
#include <list>

using namespace genrun;
using namespace llvm;
using Gen::ShaderBinding;

namespace {
/// One element of a resource, in device memory.
struct View {
  const Resource *Declared;
  /// One of these two is null.
  Buffer *Host;
  const Sampler *State;
  unsigned Set, Element;
  /// As in Direct3D, a counter follows the data at a multiple of 4096 bytes.
  uint64_t CounterOffset;
  std::unique_ptr<gensim::Allocation> Memory;
  gensim::Texture Texels;

  std::vector<uint8_t> &bytes() const { return Host->Data[Element]; }
  char getClass() const { return Declared->Kind.Class; }
  bool isPadded() const { return Declared->Kind.Image && Host->Channels == 3; }
  uint64_t getDeviceSize() const {
    return isPadded() ? divideCeil(bytes().size(), 3) * 4 : bytes().size();
  }
  uint64_t getTotalSize() const {
    return Declared->HasCounter ? CounterOffset + sizeof(uint32_t)
                                : getDeviceSize();
  }

  bool satisfies(const ShaderBinding &R) const;
  Error upload(gensim::AddressSpace &Space);
  void transfer(bool ToDevice) const;
  Expected<gensim::Argument> asArgument(const ShaderBinding &R) const;
};
} // namespace

template <typename... Ts> static Error fail(const char *Format, Ts &&...Args) {
  return createStringError(formatv(Format, Args...).str());
}

bool View::satisfies(const ShaderBinding &R) const {
  if (R.Class)
    return getClass() == R.Class && Declared->DirectX.Space == R.Space &&
           uint64_t(Declared->DirectX.Register) + Element ==
               uint64_t(R.Number) + R.Element;
  return Declared->Vulkan && Declared->Vulkan->Binding == R.Number &&
         Set == R.Space && Element == R.Element;
}

void View::transfer(bool ToDevice) const {
  size_t Size = bytes().size();
  size_t Run = isPadded() ? 3 * Host->Values.Bytes : Size;
  for (size_t At = 0; At < Size; At += Run) {
    uint8_t *Near = &bytes()[At], *Far = Memory->data() + At / 3 * 4;
    std::memcpy(ToDevice ? Far : Near, ToDevice ? Near : Far,
                std::min(Run, Size - At));
  }
}

Expected<gensim::Argument> View::asArgument(const ShaderBinding &R) const {
  gensim::Argument Value;
  if (R.isCounter()) {
    if (!Declared->HasCounter || !Host)
      return fail("the shader uses the counter of '{0}', which needs "
                  "'HasCounter: true'",
                  Declared->Name);
    Value.Address = Memory->address() + CounterOffset;
    Value.Size = sizeof(uint32_t);
    return Value;
  }
  // Structured and byte-address buffers are the same memory to the hardware.
  const ResourceKind &Kind = Declared->Kind;
  const ResourceKind *Wanted =
      ResourceKind::find(R.isDescription() ? "Sampler" : R.Kind);
  if (!Wanted || Wanted->Image != Kind.Image ||
      Wanted->isSampler() != Kind.isSampler() ||
      Wanted->Name.contains("Cube") != Kind.Name.contains("Cube") ||
      (Wanted->Class == 'u' && Kind.Class != 'u'))
    return fail("the shader has a {0} at {1}, but '{2}' is a {3}", R.Kind,
                R.getPlace(), Declared->Name, Kind.Name);

  if (R.isDescription()) {
    Gen::SamplerDescription Description = describeSampler(*State);
    Value.Value.resize(sizeof(Description));
    std::memcpy(Value.Value.data(), &Description, sizeof(Description));
  } else if (State) {
    if (State->Compares != (R.Kind == "SamplerComparisonState"))
      return fail("the shader has a {0} at {1}, but '{2}' has {3} ComparisonOp",
                  R.Kind, R.getPlace(), State->Name,
                  State->Compares ? "a" : "no");
    Value.Sampling = getSamplerInfo(*State);
  } else if (Kind.Image) {
    Value.Texels = Texels;
  } else {
    Value.Address = Memory->address();
    Value.Size = bytes().size();
  }
  return Value;
}

Error View::upload(gensim::AddressSpace &Space) {
  if (Declared->Kind.Image)
    if (Error E = describeImage(*Host, Declared->Kind).moveInto(Texels))
      return E;
  CounterOffset = alignTo(getDeviceSize(), 4096);
  // A surface ends on a whole dword.
  Memory = gensim::Allocation::create(Space, alignTo(getTotalSize() + 1, 4));
  if (!Memory)
    return fail("there is not enough memory for '{0}'", Declared->Name);
  if (Texels.Size[0])
    Texels.Data = Memory->data();
  // The channel that a format lacks reads as 1.
  uint32_t One = Texels.Format.isInteger() ? 1 : bit_cast<uint32_t>(1.0f);
  if (isPadded())
    for (size_t At = 0; At < Texels.sizeInBytes();
         At += Texels.Format.texelBytes())
      Texels.Format.encode({0, 0, 0, One}, Memory->data() + At);
  transfer(/*ToDevice=*/true);
  return Error::success();
}

static Error createViews(Pipeline &P, gensim::AddressSpace &Memory,
                         std::list<View> &Views, raw_ostream &Log) {
  for (auto [Number, Set] : enumerate(P.Sets))
    for (const Resource &R : Set.Resources) {
      bool IsSampler = R.Kind.isSampler();
      Buffer *Host = IsSampler ? nullptr : P.findBuffer(R.Name);
      for (unsigned Element : seq(Host ? Host->ArraySize : 1)) {
        View V;
        V.Declared = &R;
        V.Host = Host;
        V.State = IsSampler ? P.findSampler(R.Name) : nullptr;
        V.Set = Number;
        V.Element = Element;
        ShaderBinding Own{R.Kind.Name.str(), V.getClass(), R.DirectX.Register,
                          R.DirectX.Space, Element};
        for (const View &Other : Views)
          if (Other.satisfies(Own))
            return fail("'{0}' and '{1}' share register({2}{3}, space{4})",
                        Other.Declared->Name, R.Name, Own.Class,
                        Own.Number + Element, Own.Space);

        if (Error E = Host ? V.upload(Memory) : Error::success())
          return E;
        if (Own.Class == 'u') {
          uint64_t Stride = R.Kind.Name == "RWByteAddressBuffer"
                                ? 4
                                : Host->getElementBytes();
          Log << "# Creating UAV: { Size = " << V.getTotalSize()
              << ", Register = u" << Own.Number + Element
              << ", Space = " << Own.Space << ", HasCounter = " << R.HasCounter
              << " }\n"
              << "# UAV: HeapIdx = " << Views.size() << " EltSize = " << Stride
              << " NumElts = " << V.bytes().size() / Stride
              << " HasCounter = " << R.HasCounter << '\n';
        }
        Views.push_back(std::move(V));
      }
    }
  return Error::success();
}

static Expected<std::vector<gensim::Argument>>
bindArguments(const gensim::KernelInfo &Kernel, const std::list<View> &Views) {
  auto FindView = [&](const ShaderBinding &R) -> const View * {
    auto Found = find_if(Views, [&](const View &V) { return V.satisfies(R); });
    return Found == Views.end() ? nullptr : &*Found;
  };
  std::vector<gensim::Argument> Arguments;
  for (const gensim::ParameterInfo &Parameter : Kernel.Parameters) {
    std::optional<ShaderBinding> R =
        ShaderBinding::parse(Parameter.Name, Parameter.TypeName);
    if (!R)
      return fail("'{0}' is no shader: its argument '{1}' has no binding",
                  Kernel.Name, Parameter.Name);
    if (R->isUnbounded()) {
      ShaderBinding Next = *R;
      Next.Element = count_if(Kernel.Parameters, [&](const auto &Other) {
        return Other.TypeName == Parameter.TypeName;
      });
      if (const View *Excess = FindView(Next))
        return fail("'{0}' goes past the {1} elements that the shader has at "
                    "{2}; raise -gen-unbounded-array-size",
                    Excess->Declared->Name, Next.Element, R->getPlace());
      // Any element may be left out, but not all.
      bool IsBound = false;
      while (!IsBound && Next.Element--)
        IsBound = FindView(Next);
      if (IsBound && !FindView(*R)) {
        if (R->isDescription())
          Arguments.emplace_back().Value.resize(
              sizeof(Gen::SamplerDescription));
        else
          Arguments.emplace_back();
        continue;
      }
    }
    const View *V = FindView(*R);
    if (!V)
      return fail("the pipeline has no resource for '{0}', the shader's {1}",
                  Parameter.Name, Parameter.TypeName);
    if (Error E = V->asArgument(*R).moveInto(Arguments.emplace_back()))
      return E;
  }
  // The payload tells a kernel of one filter for each sampler.
  for (const gensim::PayloadField &Field : Kernel.Payload) {
    if (Field.Is != gensim::PayloadField::Kind::SamplerSnap)
      continue;
    const gensim::SamplerInfo &Info = Arguments[Field.Parameter].Sampling;
    if (Info.Address == Sampler::Addressing::ClampToBorder &&
        Info.MinFilter.value_or(Info.Filter) != Info.Filter)
      return fail("'{0}' samples a texture that the facts made constant, so "
                  "with a border it needs the same MinFilter and MagFilter",
                  Kernel.Parameters[Field.Parameter].Name);
  }
  return Arguments;
}

/// The device that GEN_SIM_DEVICE names, or else the one in the binary.
static const gensim::Device *chooseDevice(const gensim::Zebin &Binary) {
  if (const char *Name = std::getenv("GEN_SIM_DEVICE"))
    return gensim::findDevice(Name);
  for (const gensim::Device &Dev : gensim::getDevices())
    if (Dev.ProductConfig == Binary.ProductConfig)
      return &Dev;
  return &gensim::getDevices()[0];
}

Error genrun::dispatch(Pipeline &P, MemoryBufferRef File, raw_ostream &Log) {
  std::string Fault;
  auto Binary = gensim::Zebin::parse(File.getBuffer(), Fault);
  if (!Binary)
    return fail("{0}: {1}", File.getBufferIdentifier(), Fault);
  const gensim::Device *Dev = chooseDevice(*Binary);
  if (!Dev)
    return fail("GEN_SIM_DEVICE must be bmg, lnl, ptl or pvc");
  gensim::AddressSpace Memory;
  auto Program = gensim::Module::load(std::move(*Binary), *Dev, Memory, Fault);
  if (!Program)
    return fail("{0}: {1}", File.getBufferIdentifier(), Fault);

  // As in Direct3D, a binary of one shader needs no name for it.
  const Shader &S = P.Shaders[0];
  const gensim::KernelInfo *Kernel = Program->getKernels().size() == 1
                                         ? &Program->getKernels()[0]
                                         : Program->findKernel(S.Entry);
  if (!Kernel)
    return fail("{0} has no entry point '{1}'", File.getBufferIdentifier(),
                S.Entry);
  if (is_contained(Kernel->RequiredGroupSize, 0))
    return fail("'{0}' is no shader: it has no group size", Kernel->Name);

  std::list<View> Views;
  if (Error E = createViews(P, Memory, Views, Log))
    return E;
  auto Arguments = bindArguments(*Kernel, Views);
  if (!Arguments)
    return Arguments.takeError();

  GroupCount Groups = P.getGroupCount();
  gensim::NDRange Range;
  Range.Dimensions = 3;
  Range.Local = Kernel->RequiredGroupSize;
  for (unsigned Dim = 0; Dim != 3; ++Dim)
    Range.Global[Dim] = uint64_t(Range.Local[Dim]) * Groups[Dim];
  if (!is_contained(Groups, 0))
    Fault = launch(*Program, *Kernel, std::move(*Arguments), Range).Error;
  if (!Fault.empty())
    return createStringError(Fault);

  for (const View &V : Views) {
    if (V.getClass() == 'u')
      V.transfer(/*ToDevice=*/false);
    if (V.Declared->HasCounter && V.Host) {
      V.Host->Counters.resize(V.Host->ArraySize);
      std::memcpy(&V.Host->Counters[V.Element],
                  V.Memory->data() + V.CounterOffset, sizeof(uint32_t));
    }
  }
  return Error::success();
}
