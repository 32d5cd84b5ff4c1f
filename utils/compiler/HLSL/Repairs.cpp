// The table of what Clang gets wrong in HLSL. No row asks for Clang's version:
// each looks at the construct, and leaves alone one that is already right.

#include "Repair.h"

using namespace llvm;
using namespace llvm::Gen;

namespace llvm::Gen {
// Verify.cpp
ModuleRepair refuseInvalidIR;
} // namespace llvm::Gen

static constexpr Repair Repairs[] = {
    // Declarations and memory.

    // Expressions.

    // This judges the work of all the others.
    {"Clang does not verify the IR that it emits", refuseInvalidIR},
};

ArrayRef<Repair> Gen::getRepairs() { return Repairs; }
