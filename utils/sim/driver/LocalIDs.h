// How a thread gets its local IDs: from the hardware, or from memory.

#ifndef GEN_SIM_DRIVER_LOCALIDS_H
#define GEN_SIM_DRIVER_LOCALIDS_H

#include "ZeInfo.h"

namespace gensim {

/// The dimensions of a group, the fastest first.
using WalkOrder = std::array<uint8_t, 3>;

/// Returns the order in which the hardware generates the local IDs of such a
/// group, or nothing if the driver has to write them to memory.
std::optional<WalkOrder> findHardwareWalk(const KernelInfo &Kernel,
                                          Size3 Group);

/// Returns what the driver writes for the threads of such a group, or nothing
/// if it would write past the space that the kernel declares.
std::optional<std::vector<uint8_t>> writeLocalIDs(const KernelInfo &Kernel,
                                                  Size3 Group);

} // namespace gensim

#endif // GEN_SIM_DRIVER_LOCALIDS_H
