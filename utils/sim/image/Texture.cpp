// Texel conversion, addressing and filtering, by the rules of OpenCL C and of
// Direct3D 11.3. Hardware filters
// with fewer bits of weight than this does.

#include "Texture.h"
#include <algorithm>
#include <cmath>
#include <cstring>

using namespace gensim;

namespace {

enum class Encoding { SNorm, UNorm, SInt, UInt, Float };

struct ChannelLayout {
  Encoding Kind;
  unsigned Bytes;

  int64_t maxSigned() const { return (int64_t(1) << (8 * Bytes - 1)) - 1; }
  int64_t maxUnsigned() const { return 2 * maxSigned() + 1; }
};

/// The component of a texel that each stored channel holds.
struct OrderLayout {
  unsigned Channels;
  uint8_t Component[4];
};

/// Two neighbouring texels along one axis, and the weight of the second.
struct Taps {
  int32_t Index[2];
  float Weight;
};

/// The texels that one sample reads from one level.
struct Footprint {
  Taps Along[3];
  /// Holds the layer of an array.
  TexelCoords Fixed;
};

} // namespace

static ChannelLayout layoutOf(ChannelType Type) {
  switch (Type) {
  case ChannelType::SNorm8:
    return {Encoding::SNorm, 1};
  case ChannelType::SNorm16:
    return {Encoding::SNorm, 2};
  case ChannelType::UNorm8:
    return {Encoding::UNorm, 1};
  case ChannelType::UNorm16:
    return {Encoding::UNorm, 2};
  case ChannelType::SInt8:
    return {Encoding::SInt, 1};
  case ChannelType::SInt16:
    return {Encoding::SInt, 2};
  case ChannelType::SInt32:
    return {Encoding::SInt, 4};
  case ChannelType::UInt8:
    return {Encoding::UInt, 1};
  case ChannelType::UInt16:
    return {Encoding::UInt, 2};
  case ChannelType::UInt32:
    return {Encoding::UInt, 4};
  case ChannelType::Half:
    return {Encoding::Float, 2};
  case ChannelType::Float:
    break;
  }
  return {Encoding::Float, 4};
}

static OrderLayout layoutOf(ChannelOrder Order) {
  switch (Order) {
  case ChannelOrder::A:
    return {1, {3}};
  case ChannelOrder::RG:
    return {2, {0, 1}};
  case ChannelOrder::RGBA:
    return {4, {0, 1, 2, 3}};
  case ChannelOrder::BGRA:
    return {4, {2, 1, 0, 3}};
  case ChannelOrder::R:
  case ChannelOrder::Depth:
  case ChannelOrder::Intensity:
  case ChannelOrder::Luminance:
    break;
  }
  return {1, {0}};
}

static uint32_t toBits(float Value) {
  return __builtin_bit_cast(uint32_t, Value);
}

static float toFloat(uint32_t Bits) { return __builtin_bit_cast(float, Bits); }

/// Like std::clamp, but NaN counts as zero.
static float saturate(float Value, float Low, float High) {
  return std::min(std::max(std::isnan(Value) ? 0 : Value, Low), High);
}

static uint32_t decodeChannel(ChannelLayout Layout, uint32_t Raw) {
  unsigned Unused = 32 - 8 * Layout.Bytes;
  int32_t Signed = int32_t(Raw << Unused) >> Unused;
  switch (Layout.Kind) {
  case Encoding::SNorm:
    return toBits(std::max(-1.0f, float(Signed) / float(Layout.maxSigned())));
  case Encoding::UNorm:
    return toBits(float(Raw) / float(Layout.maxUnsigned()));
  case Encoding::SInt:
    return Signed;
  case Encoding::UInt:
    return Raw;
  case Encoding::Float:
    break;
  }
  return Layout.Bytes == 4
             ? Raw
             : toBits(float(__builtin_bit_cast(_Float16, uint16_t(Raw))));
}

static uint32_t encodeChannel(ChannelLayout Layout, uint32_t Value) {
  float Real = toFloat(Value);
  switch (Layout.Kind) {
  case Encoding::SNorm:
    return std::lrint(saturate(Real, -1, 1) * float(Layout.maxSigned()));
  case Encoding::UNorm:
    return std::lrint(saturate(Real, 0, 1) * float(Layout.maxUnsigned()));
  case Encoding::SInt:
    return std::clamp<int64_t>(int32_t(Value), ~Layout.maxSigned(),
                               Layout.maxSigned());
  case Encoding::UInt:
    return std::min<int64_t>(Value, Layout.maxUnsigned());
  case Encoding::Float:
    break;
  }
  return Layout.Bytes == 4 ? Value
                           : __builtin_bit_cast(uint16_t, _Float16(Real));
}

bool ImageFormat::isInteger() const {
  Encoding Kind = layoutOf(Type).Kind;
  return Kind == Encoding::SInt || Kind == Encoding::UInt;
}

unsigned ImageFormat::texelBytes() const {
  return layoutOf(Order).Channels * layoutOf(Type).Bytes;
}

Texel ImageFormat::decode(const uint8_t *Bytes) const {
  ChannelLayout Channel = layoutOf(Type);
  OrderLayout Stored = layoutOf(Order);
  Texel Value = {0, 0, 0, isInteger() ? 1 : toBits(1)};
  for (unsigned I = 0; I != Stored.Channels; ++I) {
    uint32_t Raw = 0;
    std::memcpy(&Raw, Bytes + I * Channel.Bytes, Channel.Bytes);
    Value[Stored.Component[I]] = decodeChannel(Channel, Raw);
  }
  if (Order == ChannelOrder::Luminance || Order == ChannelOrder::Intensity)
    Value[1] = Value[2] = Value[0];
  if (Order == ChannelOrder::Intensity)
    Value[3] = Value[0];
  return Value;
}

void ImageFormat::encode(const Texel &Value, uint8_t *Bytes) const {
  ChannelLayout Channel = layoutOf(Type);
  OrderLayout Stored = layoutOf(Order);
  for (unsigned I = 0; I != Stored.Channels; ++I) {
    uint32_t Raw = encodeChannel(Channel, Value[Stored.Component[I]]);
    std::memcpy(Bytes + I * Channel.Bytes, &Raw, Channel.Bytes);
  }
}

const std::vector<ImageFormat> &ImageFormat::supported() {
  static const std::vector<ImageFormat> Formats = [] {
    using O = ChannelOrder;
    using T = ChannelType;
    std::vector<ImageFormat> All = {
        {O::BGRA, T::UNorm8}, {O::Depth, T::UNorm16}, {O::Depth, T::Float}};
    for (O Order : {O::R, O::RG, O::RGBA})
      for (T Type :
           {T::SNorm8, T::SNorm16, T::UNorm8, T::UNorm16, T::SInt8, T::SInt16,
            T::SInt32, T::UInt8, T::UInt16, T::UInt32, T::Half, T::Float})
        All.push_back({Order, Type});
    for (O Order : {O::A, O::Intensity, O::Luminance})
      for (T Type : {T::UNorm8, T::UNorm16, T::Half, T::Float})
        All.push_back({Order, Type});
    return All;
  }();
  return Formats;
}

unsigned Texture::dimensions() const {
  if (Type == ImageType::Image3D)
    return 3;
  return Type == ImageType::Image2D || Type == ImageType::Image2DArray ? 2 : 1;
}

ImageLevel Texture::level(unsigned Index) const {
  size_t Bytes = Format.texelBytes();
  size_t Row = RowPitch ? RowPitch : Bytes * Size[0];
  ImageLevel Level = {
      Size, {Bytes, Row, SlicePitch ? SlicePitch : Row * Size[1]}, 0};
  while (Index--) {
    Level.Offset += Level.Pitch[2] * Level.Size[2];
    for (unsigned Axis = 0; Axis != dimensions(); ++Axis)
      Level.Size[Axis] = std::max(1u, Level.Size[Axis] / 2);
    Level.Pitch[1] = Bytes * Level.Size[0];
    Level.Pitch[2] = Level.Pitch[1] * Level.Size[1];
  }
  return Level;
}

uint8_t *Texture::findTexel(TexelCoords Coords, int32_t LOD) const {
  if (!Data || uint32_t(LOD) >= MipLevels)
    return nullptr;
  ImageLevel Level = level(LOD);
  size_t Offset = Level.Offset;
  for (unsigned Axis = 0; Axis != dimensions() + isArray(); ++Axis) {
    if (uint32_t(Coords[Axis]) >= Level.Size[Axis])
      return nullptr;
    Offset += Coords[Axis] * Level.Pitch[Axis];
  }
  return Data + Offset;
}

uint8_t *Texture::getTexelMemory(TexelCoords Coords, int32_t LOD,
                                 unsigned Bytes) {
  return Bytes == Format.texelBytes() ? findTexel(Coords, LOD) : nullptr;
}

std::optional<ImageRows> Texture::getRows() {
  if (Type != ImageType::Image2D)
    return std::nullopt;
  return ImageRows{Data, level(0).Pitch[1], Size[0], Size[1],
                   Format.texelBytes()};
}

Texel Texture::load(TexelCoords Coords, int32_t LOD) const {
  // The border is zero in the channels that the format has.
  static const uint8_t Border[sizeof(Texel)] = {};
  if (!Data)
    return {};
  const uint8_t *Bytes = findTexel(Coords, LOD);
  return Format.decode(Bytes ? Bytes : Border);
}

void Texture::store(TexelCoords Coords, int32_t LOD, Texel Value,
                    unsigned ChannelMask) {
  // Channels that the message leaves out are written too, as zero.
  if (uint8_t *Bytes = findTexel(Coords, LOD))
    Format.encode(Value, Bytes);
}

Texel Texture::getSize(int32_t LOD) const {
  if (!Data)
    return {};
  std::array<uint32_t, 3> At = level(std::min<uint32_t>(LOD, 32)).Size;
  return {At[0], At[1], At[2], MipLevels};
}

/// An index that is left outside the image selects the border colour.
static int32_t applyAddressMode(AddressMode Mode, int64_t Index, int64_t Size) {
  auto Modulo = [](int64_t N, int64_t Period) {
    return (N % Period + Period) % Period;
  };
  switch (Mode) {
  case AddressMode::Wrap:
    return Modulo(Index, Size);
  case AddressMode::Mirror:
    Index = Modulo(Index, 2 * Size);
    return std::min(Index, 2 * Size - 1 - Index);
  case AddressMode::ClampToBorder:
    return std::clamp<int64_t>(Index, -1, Size);
  case AddressMode::MirrorOnce:
    Index = std::max(Index, -1 - Index);
    break;
  case AddressMode::ClampToEdge:
    break;
  }
  return std::clamp<int64_t>(Index, 0, Size - 1);
}

/// The address mode applies to each texel, so that a mirror changes neither
/// which side of a boundary is taken nor the order of a gather.
static Taps findTaps(AddressMode Mode, bool Normalized, bool Linear,
                     float Coord, int32_t Offset, int32_t Size) {
  float Extent = float(Size);
  if (Mode == AddressMode::Wrap || Mode == AddressMode::Mirror) {
    Coord = Normalized ? Coord : Coord / Extent;
    Coord = Extent * (Mode == AddressMode::Wrap ? Coord - std::floor(Coord)
                                                : std::remainder(Coord, 2.0f));
  } else if (Normalized) {
    Coord *= Extent;
  }

  Coord = saturate(Coord, -0x1p30f, 0x1p30f);
  float Centre = Linear ? 0.5f : 0;
  // A mirror must give Coord and -Coord the same weights, so it may not round.
  double Position =
      Mode == AddressMode::Mirror ? double(Coord) - Centre : Coord - Centre;
  double First = std::floor(Position);
  int32_t Index = int32_t(First) + Offset;
  return {{applyAddressMode(Mode, Index, Size),
           applyAddressMode(Mode, Index + 1, Size)},
          Linear ? float(Position - First) : 0};
}

static Footprint findFootprint(const Texture &Tex, const Sampler &State,
                               const SampleRequest &Request, bool Linear,
                               int32_t LOD) {
  std::array<uint32_t, 3> Size = Tex.level(LOD).Size;
  unsigned Axes = Tex.dimensions();
  Footprint Result = {};
  for (unsigned I = 0; I != Axes; ++I)
    Result.Along[I] = findTaps(State.Address[I], State.NormalizedCoords, Linear,
                               Request.Coords[I], Request.Offset[I], Size[I]);
  if (Tex.isArray())
    Result.Fixed[Axes] =
        std::lrint(saturate(Request.Coords[Axes], 0, float(Size[Axes] - 1)));
  return Result;
}

static Texel blend(const Texel &A, const Texel &B, float Weight) {
  Texel Result;
  for (unsigned I = 0; I != 4; ++I)
    Result[I] = toBits(
        float((1.0 - Weight) * toFloat(A[I]) + double(Weight) * toFloat(B[I])));
  return Result;
}

/// Interpolates along the first Axes axes; At holds the other coordinates.
static Texel filter(const Texture &Tex, const Taps *Along, unsigned Axes,
                    TexelCoords At, int32_t LOD) {
  if (Axes-- == 0)
    return Tex.load(At, LOD);
  At[Axes] = Along[Axes].Index[0];
  Texel First = filter(Tex, Along, Axes, At, LOD);
  if (Along[Axes].Weight == 0)
    return First;
  At[Axes] = Along[Axes].Index[1];
  return blend(First, filter(Tex, Along, Axes, At, LOD), Along[Axes].Weight);
}

Texel Texture::sample(const Sampler &State,
                      const SampleRequest &Request) const {
  auto IsLinear = [&](FilterMode Mode) {
    return Mode == FilterMode::Linear && hasFloatTexels();
  };
  float LOD = saturate(Request.LOD + State.Levels.Bias, State.Levels.Min,
                       State.Levels.Max);
  bool Linear = IsLinear(LOD > 0 ? State.MinFilter : State.MagFilter);
  auto SampleLevel = [&](int32_t Level) {
    Footprint Area = findFootprint(*this, State, Request, Linear, Level);
    return filter(*this, Area.Along, dimensions(), Area.Fixed, Level);
  };
  LOD = saturate(LOD, 0, float(MipLevels - 1));
  int32_t Level = int32_t(LOD);
  float Weight = LOD - float(Level);
  if (Weight == 0 || !IsLinear(State.MipFilter))
    return SampleLevel(Level + (Weight > 0.5f));
  return blend(SampleLevel(Level), SampleLevel(Level + 1), Weight);
}

Texel Texture::gather(const Sampler &State, const SampleRequest &Request,
                      unsigned Channel) const {
  int32_t Level = std::lrint(saturate(Request.LOD, 0, float(MipLevels - 1)));
  Footprint Area = findFootprint(*this, State, Request, true, Level);
  auto Corner = [&](unsigned X, unsigned Y) {
    return load({Area.Along[0].Index[X], Area.Along[1].Index[Y], Area.Fixed[2]},
                Level)[Channel];
  };
  return {Corner(0, 1), Corner(1, 1), Corner(1, 0), Corner(0, 0)};
}
