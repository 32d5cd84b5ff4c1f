// Registers the MC layer.

#ifndef GEN_MC_GENMCTARGETDESC_H
#define GEN_MC_GENMCTARGETDESC_H

#include "Base/Opcodes.h"

#define GET_SUBTARGETINFO_ENUM
#include "GenGenSubtargetInfo.inc"

namespace llvm {
class Target;

Target &getTheGenTarget();

/// Registers the target and its MC components.
void registerGenMC();

} // namespace llvm

#endif
