// Finds and loads Intel's compiler, for which this library stands in.

#ifndef GEN_IGC_REALCOMPILER_H
#define GEN_IGC_REALCOMPILER_H

#include <string>

namespace CIF {
struct CIFMain;
} // namespace CIF

namespace genigc {

struct RealCompiler {
  std::string Path;
  CIF::CIFMain *(*CreateMain)();
};

/// The library that GEN_REAL_IGC names, or else the next libigc.so.2 that is no
/// stand-in. Throws std::runtime_error if there is none. It stays loaded.
RealCompiler loadRealCompiler();

} // namespace genigc

#endif // GEN_IGC_REALCOMPILER_H
