// What a message reaches through a binding table or a bindless handle. The
// simulator decodes messages; an Image converts and filters texels.

#ifndef GEN_SIM_SURFACE_H
#define GEN_SIM_SURFACE_H

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

namespace gensim {

/// Red, green, blue and alpha as a register holds them: the bits of a float
/// for normalized and float formats, a 32-bit integer for the others.
using Texel = std::array<uint32_t, 4>;

/// The coordinates u, v and r. The layer of an array comes after the last
/// dimension. One that the message leaves out is 0.
using TexelCoords = std::array<int32_t, 3>;

enum class AddressMode : uint8_t {
  Wrap,
  Mirror,
  ClampToEdge,
  ClampToBorder,
  MirrorOnce
};
enum class FilterMode : uint8_t { Nearest, Linear };

/// What a sampler does to the level of a sample: it adds, and then clamps.
struct LevelAdjustment {
  float Bias = 0, Min = 0, Max = std::numeric_limits<float>::max();
};

struct Sampler {
  std::array<AddressMode, 3> Address = {};
  FilterMode MinFilter = FilterMode::Nearest;
  FilterMode MagFilter = FilterMode::Nearest;
  FilterMode MipFilter = FilterMode::Nearest;
  bool NormalizedCoords = true;
  LevelAdjustment Levels;
};

struct SampleRequest {
  /// u, v, r and the layer of a cube array.
  std::array<float, 4> Coords = {};
  float LOD = 0;
  /// Added to the texel coordinates.
  TexelCoords Offset = {};
};

/// The memory of level 0 of a 2D image.
struct ImageRows {
  uint8_t *Data;
  uint64_t Pitch;
  uint32_t Width, Height, TexelBytes;
};

class Image {
public:
  virtual ~Image() = default;

  /// Returns what the hardware does for a texel outside the image.
  virtual Texel load(TexelCoords Coords, int32_t LOD) const = 0;
  /// Does nothing outside the image. Only the channels in \p ChannelMask come
  /// from the message (bit 0 is red); the others are 0 in \p Value.
  virtual void store(TexelCoords Coords, int32_t LOD, Texel Value,
                     unsigned ChannelMask) = 0;
  virtual Texel sample(const Sampler &State,
                       const SampleRequest &Request) const = 0;
  /// Returns one channel of the four texels of a bilinear footprint.
  virtual Texel gather(const Sampler &State, const SampleRequest &Request,
                       unsigned Channel) const = 0;
  /// Returns the width, height, depth and number of levels. As in TexelCoords,
  /// the number of layers follows the last dimension.
  virtual Texel getSize(int32_t LOD) const = 0;
  /// Returns the memory of a texel for a typed atomic, or null outside the
  /// image or if a texel does not have \p Bytes bytes.
  virtual uint8_t *getTexelMemory(TexelCoords Coords, int32_t LOD,
                                  unsigned Bytes) = 0;
  /// Returns nothing if the image is not 2D.
  virtual std::optional<ImageRows> getRows() = 0;
  /// Whether a Texel holds floats, which a 16-bit result has to convert.
  virtual bool hasFloatTexels() const = 0;
};

/// An image if Texels is set, and else a buffer. An access outside a buffer
/// loads zero and stores nothing.
struct Surface {
  Image *Texels = nullptr;
  uint64_t Address = 0;
  uint64_t Size = 0;
};

} // namespace gensim

#endif // GEN_SIM_SURFACE_H
