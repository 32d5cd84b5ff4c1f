// Describes a pipeline's typed buffers, textures and samplers to the simulator.

#ifndef GEN_TOOLS_GENRUN_IMAGES_H
#define GEN_TOOLS_GENRUN_IMAGES_H

#include "Pipeline.h"

namespace genrun {

/// \p B as an image of this kind, as yet without its data. No format has three
/// channels, so such texels get a fourth.
llvm::Expected<gensim::Texture> describeImage(const Buffer &B,
                                              const ResourceKind &Kind);

gensim::SamplerInfo getSamplerInfo(const Sampler &S);
llvm::Gen::SamplerDescription describeSampler(const Sampler &S);

} // namespace genrun

#endif
