// The operand rules of the hardware.

#ifndef GEN_CORE_VERIFIER_H
#define GEN_CORE_VERIFIER_H

#include "Core/GenMachinePass.h"

namespace llvm::Gen {

/// The first rule that \p MI breaks, or null if it is ready to be encoded.
const char *findBrokenRule(const MachineInstr &MI);

/// Reports an error for the first instruction that breaks a rule.
struct VerifyOperands final : MachinePass<VerifyOperands, KeepsCFG> {
  void run(MachineFunction &MF) override;
};

} // namespace llvm::Gen

#endif
