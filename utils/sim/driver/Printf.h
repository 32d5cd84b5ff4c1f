// Turns the records that a kernel left in its printf buffer into text.

#ifndef GEN_SIM_DRIVER_PRINTF_H
#define GEN_SIM_DRIVER_PRINTF_H

#include "sim/AddressSpace.h"
#include <string>

namespace gensim {

constexpr uint32_t PrintfBufferBytes = 4 << 20;

/// After \p HeaderBytes of \p Buffer come a dword, the offset at which the
/// records end, and the records. Strings are looked up in \p Memory.
std::string formatPrintfBuffer(std::string_view Buffer,
                               const AddressSpace &Memory,
                               size_t HeaderBytes = 0);

} // namespace gensim

#endif // GEN_SIM_DRIVER_PRINTF_H
