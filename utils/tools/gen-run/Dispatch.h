// Runs a pipeline's shader in the simulator.

#ifndef GEN_TOOLS_GENRUN_DISPATCH_H
#define GEN_TOOLS_GENRUN_DISPATCH_H

#include "Pipeline.h"

namespace genrun {

/// Leaves the results in \p P's buffers, and describes the writable resources
/// on \p Log, as YAML comments.
llvm::Error dispatch(Pipeline &P, llvm::MemoryBufferRef Binary,
                     llvm::raw_ostream &Log);

} // namespace genrun

#endif
