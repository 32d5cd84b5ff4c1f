// Gives buffers their image formats and sizes, and samplers their states.

#include "Images.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace genrun;
using namespace llvm;
using Gen::SamplerDescription;
using gensim::FilterMode;

static std::optional<gensim::ImageFormat> getImageFormat(const Buffer &B) {
  using Type = gensim::ChannelType;
  using Order = gensim::ChannelOrder;
  // A 64-bit value is a pair of channels.
  unsigned Channels = B.Values.Bytes == 8 ? 2 * B.Channels : B.Channels;
  if (Channels > 4)
    return std::nullopt;
  bool IsShort = B.Values.Bytes == 2;
  Type Channel = IsShort ? Type::UInt16 : Type::UInt32;
  bool IsSigned = B.Values.Kind == Format::Signed;
  if (B.Values.IsNormalized && IsSigned)
    Channel = IsShort ? Type::SNorm16 : Type::SNorm8;
  else if (B.Values.IsNormalized)
    Channel = IsShort ? Type::UNorm16 : Type::UNorm8;
  else if (B.Values.Bytes == 1)
    Channel = IsSigned ? Type::SInt8 : Type::UInt8;
  else if (B.Values.Bytes != 8 && B.Values.Kind == Format::Float)
    Channel = IsShort ? Type::Half : Type::Float;
  else if (B.Values.Bytes != 8 && IsSigned)
    Channel = IsShort ? Type::SInt16 : Type::SInt32;
  return gensim::ImageFormat{Channels == 1   ? Order::R
                             : Channels == 2 ? Order::RG
                                             : Order::RGBA,
                             Channel};
}

/// What is wrong with \p Props for \p Image, of which only the type is known.
static std::string findFault(const ImageSize &Props,
                             const gensim::Texture &Image, StringRef Kind) {
  // Direct3D's limits.
  constexpr uint32_t MaxSide = 16384, MaxDepth = 2048, Faces = 6;
  unsigned Dimensions = Image.dimensions();
  if (!Props.Width || !Props.Height || !Props.Depth ||
      std::max(Props.Width, Props.Height) > MaxSide || Props.Depth > MaxDepth)
    return formatv("Width and Height must be 1 to {0}, and Depth 1 to {1}",
                   MaxSide, MaxDepth);
  if (Dimensions == 1 && Props.Height != 1)
    return "Height must be 1";
  if (Dimensions != 3 && !Image.isArray() && Props.Depth != 1)
    return "Depth must be 1";
  if (Kind.starts_with("TextureCube") &&
      (Props.Width != Props.Height || Props.Depth % Faces ||
       (Kind == "TextureCube" && Props.Depth != Faces)))
    return "Width must equal Height, and Depth count 6 faces for each cube";
  uint32_t Longest =
      std::max({Props.Width, Props.Height, Dimensions == 3 ? Props.Depth : 1});
  if (!Props.MipLevels || Props.MipLevels > Log2_32(Longest) + 1)
    return formatv("MipLevels must be 1 to {0}", Log2_32(Longest) + 1);
  return "";
}

Expected<gensim::Texture> genrun::describeImage(const Buffer &B,
                                                const ResourceKind &Kind) {
  auto Fail = [&](const Twine &Fault) {
    return createStringError("'" + B.Name + "' is a " + Kind.Name + ", so " +
                             Fault);
  };
  std::optional<gensim::ImageFormat> Format = getImageFormat(B);
  if (!Format)
    return Fail("an element cannot have over 16 bytes");
  gensim::Texture Image;
  Image.Type = *Kind.Image;
  Image.Format = *Format;
  uint64_t Bytes = B.Data[0].size();
  uint64_t TexelBytes = std::max<uint64_t>(B.getElementBytes(), B.Values.Bytes);
  if (!Kind.isTexture()) {
    Image.Size[0] = Bytes / TexelBytes;
    return Image;
  }

  if (!B.OutputProps)
    return Fail("it needs OutputProps");
  if (B.Stride && B.Stride != B.Values.Bytes)
    return Fail("it takes Channels, and no Stride");
  const ImageSize &Props = *B.OutputProps;
  if (std::string Fault = findFault(Props, Image, Kind.Name); !Fault.empty())
    return Fail(Fault);
  Image.Size = {Props.Width, Props.Height, Props.Depth};
  if (Image.dimensions() == 1)
    std::swap(Image.Size[1], Image.Size[2]);
  Image.MipLevels = Props.MipLevels;
  uint64_t Needed = Image.sizeInBytes() / Format->texelBytes() * TexelBytes;
  if (Bytes != Needed)
    return Fail("its OutputProps call for " + Twine(Needed) +
                " bytes, but it has " + Twine(Bytes));
  return Image;
}

gensim::SamplerInfo genrun::getSamplerInfo(const Sampler &S) {
  gensim::SamplerInfo Info;
  Info.Address = S.Address;
  Info.Normalized = true;
  // A kernel that compares also filters, and chooses the level.
  if (S.Compares)
    return Info;
  Info.Filter = S.MagFilter;
  Info.MinFilter = S.MinFilter;
  Info.MipFilter = S.MipFilter;
  Info.Levels = S.Levels;
  return Info;
}

SamplerDescription genrun::describeSampler(const Sampler &S) {
  auto If = [](FilterMode Mode, unsigned Bit) {
    return Mode == FilterMode::Linear ? Bit : 0;
  };
  uint16_t Filter = If(S.MinFilter, SamplerDescription::MinLinear) |
                    If(S.MagFilter, SamplerDescription::MagLinear) |
                    If(S.MipFilter, SamplerDescription::MipLinear);
  return {Filter, S.Comparison, S.Levels.Bias, S.Levels.Min, S.Levels.Max};
}
