// Cuts an instruction into pieces with fewer lanes.

#ifndef GEN_EMIT_SPLIT_H
#define GEN_EMIT_SPLIT_H

#include "Core/GenInstrInfo.h"

namespace llvm::Gen {

/// The part of physical operand \p Op that \p Lanes lanes from \p First use.
Operand slice(Operand Op, unsigned First, unsigned Lanes, unsigned GRFBytes);

/// The same for the lanes of \p C.
Control slice(Control C, unsigned First, unsigned Lanes);

/// Replaces \p MI, if the hardware cannot execute it whole, by pieces that it
/// can. Returns those, or \p MI.
SmallVector<MachineInstr *, 4> splitInstruction(MachineInstr &MI);

} // namespace llvm::Gen

#endif
