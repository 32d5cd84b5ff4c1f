#ifndef GEN_IGC_UNSUPPORTED_H
#define GEN_IGC_UNSUPPORTED_H

#include <stdexcept>

namespace genigc {

/// Gen cannot do a build, which is then left to Intel's compiler. The message
/// completes "because".
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace genigc

#endif // GEN_IGC_UNSUPPORTED_H
