// Binds a pipeline's resources to a kernel's arguments, by the bindings that
// the arguments' type names give, and launches the kernel.

#include "Dispatch.h"
#include "Base/ShaderBinding.h"
#include "sim/driver/Launch.h"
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
  Buffer *Host;
  unsigned Set, Element;
  /// As in Direct3D, a counter follows the data at a multiple of 4096 bytes.
  uint64_t CounterOffset;
  std::unique_ptr<gensim::Allocation> Memory;

  std::vector<uint8_t> &bytes() const { return Host->Data[Element]; }
  bool isTyped() const {
    return Declared->Kind == "Buffer" || Declared->Kind == "RWBuffer";
  }
  char getClass() const {
    if (Declared->Kind == "ConstantBuffer")
      return 'b';
    return StringRef(Declared->Kind).starts_with("RW") ? 'u' : 't';
  }
  /// No image format has three channels, so such texels get a fourth.
  bool isPadded() const { return isTyped() && Host->Channels == 3; }
  uint64_t getDeviceSize() const {
    return isPadded() ? divideCeil(bytes().size(), 3) * 4 : bytes().size();
  }

  bool satisfies(const ShaderBinding &R) const;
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

static std::optional<gensim::ImageFormat> getImageFormat(const Buffer &B) {
  using Type = gensim::ChannelType;
  using Order = gensim::ChannelOrder;
  // A 64-bit value is a pair of channels.
  unsigned Channels = B.Values.Bytes == 8 ? 2 * B.Channels : B.Channels;
  if (Channels > 4)
    return std::nullopt;
  bool IsShort = B.Values.Bytes == 2;
  Type Channel = IsShort ? Type::UInt16 : Type::UInt32;
  if (B.Values.Bytes == 1)
    Channel = Type::UInt8;
  else if (B.Values.Bytes != 8 && B.Values.Kind == Format::Float)
    Channel = IsShort ? Type::Half : Type::Float;
  else if (B.Values.Bytes != 8 && B.Values.Kind == Format::Signed)
    Channel = IsShort ? Type::SInt16 : Type::SInt32;
  return gensim::ImageFormat{Channels == 1   ? Order::R
                             : Channels == 2 ? Order::RG
                                             : Order::RGBA,
                             Channel};
}

Expected<gensim::Argument> View::asArgument(const ShaderBinding &R) const {
  gensim::Argument Value;
  if (R.isCounter()) {
    if (!Declared->HasCounter)
      return fail("the shader uses the counter of '{0}', which needs "
                  "'HasCounter: true'",
                  Declared->Name);
    Value.Address = Memory->address() + CounterOffset;
    Value.Size = sizeof(uint32_t);
    return Value;
  }
  // Structured and byte-address buffers are the same memory to the hardware.
  if (isTyped() != (R.Kind == "Buffer" || R.Kind == "RWBuffer") ||
      (StringRef(R.Kind).starts_with("RW") && getClass() != 'u'))
    return fail("the shader has a {0} at {1}, but '{2}' is a {3}", R.Kind,
                R.getPlace(), Declared->Name, Declared->Kind);
  if (!isTyped()) {
    Value.Address = Memory->address();
    Value.Size = bytes().size();
    return Value;
  }

  std::optional<gensim::ImageFormat> Format = getImageFormat(*Host);
  if (!Format)
    return fail("an element of '{0}' has over 16 bytes", Declared->Name);
  uint64_t Width = bytes().size() / std::max<uint64_t>(Host->getElementBytes(),
                                                       Host->Values.Bytes);
  Value.Texels.Type = gensim::ImageType::Buffer;
  Value.Texels.Format = *Format;
  Value.Texels.Data = Width ? Memory->data() : nullptr;
  Value.Texels.Size[0] = Width;
  return Value;
}

static Error createViews(Pipeline &P, gensim::AddressSpace &Memory,
                         std::list<View> &Views, raw_ostream &Log) {
  for (auto [Number, Set] : enumerate(P.Sets))
    for (const Resource &R : Set.Resources) {
      Buffer *Host = P.findBuffer(R.Name);
      for (unsigned Element = 0; Element != Host->ArraySize; ++Element) {
        View V{&R, Host, unsigned(Number), Element, 0, nullptr};
        ShaderBinding Own{R.Kind, V.getClass(), R.DirectX.Register,
                          R.DirectX.Space, Element};
        for (const View &Other : Views)
          if (Other.satisfies(Own))
            return fail("'{0}' and '{1}' share register({2}{3}, space{4})",
                        Other.Declared->Name, R.Name, Own.Class,
                        Own.Number + Element, Own.Space);

        uint64_t Size = V.getDeviceSize();
        V.CounterOffset = alignTo(Size, 4096);
        if (R.HasCounter)
          Size = V.CounterOffset + sizeof(uint32_t);
        // A surface ends on a whole dword.
        V.Memory = gensim::Allocation::create(Memory, alignTo(Size + 1, 4));
        if (!V.Memory)
          return fail("there is not enough memory for '{0}'", R.Name);
        V.transfer(/*ToDevice=*/true);
        if (Own.Class == 'u') {
          uint64_t Stride =
              R.Kind == "RWByteAddressBuffer" ? 4 : Host->getElementBytes();
          Log << "# Creating UAV: { Size = " << Size << ", Register = u"
              << Own.Number + Element << ", Space = " << Own.Space
              << ", HasCounter = " << R.HasCounter << " }\n"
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
    if (V.Declared->HasCounter) {
      V.Host->Counters.resize(V.Host->ArraySize);
      std::memcpy(&V.Host->Counters[V.Element],
                  V.Memory->data() + V.CounterOffset, sizeof(uint32_t));
    }
  }
  return Error::success();
}
