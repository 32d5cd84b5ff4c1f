// Images in memory: their formats, their layout, and how they are sampled.

#ifndef GEN_SIM_IMAGE_TEXTURE_H
#define GEN_SIM_IMAGE_TEXTURE_H

#include "sim/Surface.h"
#include <cstddef>
#include <vector>

namespace gensim {

/// The values are OpenCL's, which is what a kernel's format queries return.
enum class ChannelOrder : uint32_t {
  R = 0x10B0,
  A = 0x10B1,
  RG = 0x10B2,
  RGBA = 0x10B5,
  BGRA = 0x10B6,
  Intensity = 0x10B8,
  Luminance = 0x10B9,
  Depth = 0x10BD,
};

enum class ChannelType : uint32_t {
  SNorm8 = 0x10D0,
  SNorm16 = 0x10D1,
  UNorm8 = 0x10D2,
  UNorm16 = 0x10D3,
  SInt8 = 0x10D7,
  SInt16 = 0x10D8,
  SInt32 = 0x10D9,
  UInt8 = 0x10DA,
  UInt16 = 0x10DB,
  UInt32 = 0x10DC,
  Half = 0x10DD,
  Float = 0x10DE,
};

struct ImageFormat {
  ChannelOrder Order = ChannelOrder::RGBA;
  ChannelType Type = ChannelType::Float;

  bool operator==(const ImageFormat &Other) const {
    return Order == Other.Order && Type == Other.Type;
  }
  bool isInteger() const;
  unsigned texelBytes() const;
  Texel decode(const uint8_t *Bytes) const;
  /// Rounds to nearest even and saturates.
  void encode(const Texel &Value, uint8_t *Bytes) const;

  static const std::vector<ImageFormat> &supported();
};

enum class ImageType {
  Buffer,
  Image1D,
  Image1DArray,
  Image2D,
  Image2DArray,
  Image3D
};

/// Where one mip level lies. Size counts U, V and R, layers included.
struct ImageLevel {
  std::array<uint32_t, 3> Size;
  std::array<size_t, 3> Pitch;
  size_t Offset;
};

/// A view of texels that the caller owns. With no Data it is the null surface,
/// of which every read and query gives zero.
class Texture final : public Image {
public:
  ImageType Type = ImageType::Image2D;
  ImageFormat Format;
  uint8_t *Data = nullptr;
  /// Along U, V and R, layers included.
  std::array<uint32_t, 3> Size = {1, 1, 1};
  /// Bytes between steps of V and of R in level 0; zero means packed. Later
  /// levels are packed, and follow it.
  size_t RowPitch = 0, SlicePitch = 0;
  unsigned MipLevels = 1;

  /// The number of coordinates, without the layer.
  unsigned dimensions() const;
  bool isArray() const {
    return Type == ImageType::Image1DArray || Type == ImageType::Image2DArray;
  }
  /// Zero for an axis that the type lacks, and for the layers of no array.
  uint32_t getExtent(unsigned Axis) const {
    return Data && Axis < dimensions() ? Size[Axis] : 0;
  }
  uint32_t getLayers() const { return isArray() ? Size[dimensions()] : 0; }
  ImageLevel level(unsigned Index) const;
  size_t sizeInBytes() const { return level(MipLevels).Offset; }

  Texel load(TexelCoords Coords, int32_t LOD) const override;
  void store(TexelCoords Coords, int32_t LOD, Texel Value,
             unsigned ChannelMask) override;
  Texel sample(const Sampler &State,
               const SampleRequest &Request) const override;
  Texel gather(const Sampler &State, const SampleRequest &Request,
               unsigned Channel) const override;
  Texel getSize(int32_t LOD) const override;
  uint8_t *getTexelMemory(TexelCoords Coords, int32_t LOD,
                          unsigned Bytes) override;
  std::optional<ImageRows> getRows() override;
  bool hasFloatTexels() const override { return !Format.isInteger(); }

private:
  uint8_t *findTexel(TexelCoords Coords, int32_t LOD) const;
};

} // namespace gensim

#endif // GEN_SIM_IMAGE_TEXTURE_H
