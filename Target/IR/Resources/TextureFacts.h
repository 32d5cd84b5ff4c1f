// What an application knows about the textures that it will bind.

#ifndef GEN_IR_RESOURCES_TEXTUREFACTS_H
#define GEN_IR_RESOURCES_TEXTUREFACTS_H

#include "Base/Kernel.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <map>

namespace llvm::Gen {

struct SizeKey {
  StringLiteral Name;
  ArgKind Kind;
};
constexpr SizeKey SizeKeys[] = {{"width", ArgKind::ImageWidth},
                                {"height", ArgKind::ImageHeight},
                                {"depth", ArgKind::ImageDepth},
                                {"array_size", ArgKind::ImageArraySize},
                                {"mip_levels", ArgKind::ImageMipLevels}};

/// A name in the file, and its place there as `file:line:column`.
struct FactsName {
  std::string Text, Place;
};

struct TextureFacts {
  FactsName Argument;
  std::map<ArgKind, uint32_t> Sizes;
  /// The value of every texel.
  std::optional<std::array<double, 4>> Constant;
  /// Of a sampler: whether it may give the border colour.
  std::optional<bool> Border;
};

struct KernelFacts {
  FactsName Kernel;
  std::vector<TextureFacts> Textures;
};

/// An error starts with its place.
Expected<std::vector<KernelFacts>> parseTextureFacts(MemoryBufferRef File);

} // namespace llvm::Gen

#endif
