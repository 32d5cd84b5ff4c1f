// Finds the SPIR-V in what the driver gives to the compiler.

#ifndef GEN_IGC_MODULES_H
#define GEN_IGC_MODULES_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace genigc {

/// The type of an ELF section that holds SPIR-V.
constexpr uint32_t SPIRVSection = 0xFF000009;

/// The bits of specialization constants, by their IDs.
using SpecConstants = std::map<uint32_t, uint64_t>;

/// From the driver's two arrays.
SpecConstants readSpecConstants(std::string_view IDs, std::string_view Values);

struct Module {
  std::string_view SPIRV;
  SpecConstants Constants;
};

/// \p Input is a module, an ELF file of things to link, or a library with
/// its sources. Throws Unsupported if any part is not SPIR-V.
std::vector<Module> readModules(std::string_view Input,
                                const SpecConstants &Constants);

/// A library of Intel's compiler is bitcode in its own dialect. This gives a
/// block to append to it, with the ELF file that it was linked from, so that
/// either compiler can use the library.
std::string wrapSources(std::string_view Sources);

/// What a module says about itself before its types and functions.
struct Preamble {
  std::vector<std::string> Kernels;
  /// Whether the host may look up its functions.
  bool ExportsAddresses = false;
  /// Whether it was compiled from OpenCL C 1.x.
  bool IsOpenCL1 = false;
};

Preamble readPreamble(std::string_view SPIRV);

} // namespace genigc

#endif // GEN_IGC_MODULES_H
