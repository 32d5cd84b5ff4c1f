// What the target machine needs from the GlobalISel stage.

#ifndef GEN_GISEL_GISEL_H
#define GEN_GISEL_GISEL_H

#include "Core/GenSubtarget.h"

namespace llvm {
class InstructionSelector;
class LegalizerInfo;
class RegisterBankInfo;

namespace Gen {

/// A subtarget with its GlobalISel objects.
std::unique_ptr<GenSubtarget> createSubtarget(const TargetMachine &TM,
                                              const Device &D);

std::unique_ptr<LegalizerInfo> createLegalizerInfo();
std::unique_ptr<InstructionSelector>
createInstructionSelector(const GenSubtarget &STI, const RegisterBankInfo &RBI);

} // namespace Gen
} // namespace llvm

#endif
