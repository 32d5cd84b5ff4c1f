// Finds which bytes of a load's result the code goes on to use.

#ifndef GEN_SIM_LIVENESS_H
#define GEN_SIM_LIVENESS_H

#include "Program.h"

namespace gensim {

/// Returns a mask for each GRF that \p Load writes. The other bytes come only
/// of a compiler widening or merging loads. Where it cannot tell, or where none
/// is used, all count as used.
std::vector<uint64_t> findUsedBytes(Program &Code, const Instruction &Load);

} // namespace gensim

#endif // GEN_SIM_LIVENESS_H
