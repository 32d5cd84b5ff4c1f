// Launches a kernel of a loaded zebin the way Intel's OpenCL driver does.

#ifndef GEN_SIM_DRIVER_LAUNCH_H
#define GEN_SIM_DRIVER_LAUNCH_H

#include "Module.h"

namespace gensim {

/// The value of one parameter; only the member for its kind is read. The
/// defaults give a null buffer and a null image, which read as zero.
struct Argument {
  std::vector<uint8_t> Value;
  /// A buffer: a range inside an Allocation. Local memory: only the size.
  uint64_t Address = 0, Size = 0;
  Texture Texels;
  SamplerInfo Sampling;
};

struct NDRange {
  unsigned Dimensions = 1;
  Size3 Offset = {0, 0, 0};
  /// Where Local does not divide Global, the last group is smaller. There
  /// are fewer than 2^32 groups in each dimension.
  std::array<uint64_t, 3> Global = {1, 1, 1};
  Size3 Local = {1, 1, 1};
};

struct LaunchResult {
  Statistics Stats;
  /// What the kernel printed.
  std::string Output;
  /// Empty if the kernel ran to its end.
  std::string Error;
};

constexpr uint32_t MaxGroupSize = 1024;

/// The most work-items that a group of this kernel can hold.
uint32_t getMaxGroupSize(const Device &Dev, const KernelInfo &Kernel);

/// The kernel's own local memory and that of its arguments, which the driver
/// rounds up to 1 KiB.
uint64_t getLocalMemorySize(const KernelInfo &Kernel,
                            const std::vector<Argument> &Arguments);

/// Runs \p Kernel, one of \p Program's, with one argument for each parameter.
/// GEN_SIM_STATS names a file that gets a line of JSON for the launch, and
/// GEN_SIM_LOCAL_IDS=memory keeps the hardware from generating local IDs.
LaunchResult launch(Module &Program, const KernelInfo &Kernel,
                    std::vector<Argument> Arguments, const NDRange &Range);

} // namespace gensim

#endif // GEN_SIM_DRIVER_LAUNCH_H
