// What Gen asks of a module before it compiles it.

#ifndef GEN_IR_INPUT_H
#define GEN_IR_INPUT_H

#include "llvm/Support/Error.h"

namespace llvm {
class MCSubtargetInfo;
class Module;
class PassBuilder;
class Triple;

namespace Gen {

struct Device;

/// Fails unless Gen can compile for this triple and device.
Error checkTarget(const Triple &TT, StringRef DeviceName);

/// Reports each device and feature that is asked for, in \p Features or by a
/// function, and is not what \p STI has.
void checkSubtarget(Module &M, const MCSubtargetInfo &STI, StringRef Features);

/// The device that the triple or a function's "target-cpu" names, if any.
StringRef getNamedDevice(const Module &M);
void nameDevice(Module &M, const Device &D);

/// Records the tool's options in \p M, and drops what Gen does not honour.
void acceptInput(Module &M);

/// Adds the passes that must see a module before the optimiser does.
void registerInputPasses(PassBuilder &PB);

} // namespace Gen
} // namespace llvm

#endif
