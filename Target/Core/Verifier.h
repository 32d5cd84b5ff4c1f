// The operand rules of the hardware.

#ifndef GEN_CORE_VERIFIER_H
#define GEN_CORE_VERIFIER_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::Gen {

/// The first rule that \p MI breaks, or null if it is ready to be encoded.
const char *findBrokenRule(const MachineInstr &MI);

/// Reports an error for the first instruction that breaks a rule.
void verify(MachineFunction &MF);

} // namespace llvm::Gen

#endif
