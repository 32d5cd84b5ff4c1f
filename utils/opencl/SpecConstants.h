// What the platform must know of a SPIR-V module before the compiler sees it.

#ifndef GEN_OPENCL_SPECCONSTANTS_H
#define GEN_OPENCL_SPECCONSTANTS_H

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

namespace gensim::opencl {

/// The bytes that a host passes for each specialization constant, by its ID.
using SpecConstantSizes = std::map<uint32_t, size_t>;

/// Returns nothing unless \p Module is a SPIR-V header and whole instructions.
std::optional<SpecConstantSizes> findSpecConstants(std::string_view Module);

} // namespace gensim::opencl

#endif // GEN_OPENCL_SPECCONSTANTS_H
