// Finds what the code goes on to do with the result of a load.

#ifndef GEN_SIM_LIVENESS_H
#define GEN_SIM_LIVENESS_H

#include "Program.h"

namespace gensim {

/// Returns a mask for each GRF that \p Load writes. The other bytes come only
/// of a compiler widening or merging loads. Where it cannot tell, or where none
/// is used, all count as used.
std::vector<uint64_t> findUsedBytes(Program &Code, const Instruction &Load);

/// Whether the result of \p Load goes into a compare-and-exchange just after
/// it. Both compilers begin the loop for an atomic that the hardware lacks that
/// way.
bool feedsExchange(Program &Code, const Instruction &Load);

} // namespace gensim

#endif // GEN_SIM_LIVENESS_H
