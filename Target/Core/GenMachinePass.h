// The wrapper that turns a function into a machine pass.

#ifndef GEN_CORE_GENMACHINEPASS_H
#define GEN_CORE_GENMACHINEPASS_H

#include "llvm/CodeGen/MachineFunctionPass.h"

namespace llvm::Gen {

/// One row of a stage's table of passes.
struct MachinePassInfo {
  /// What -run-pass and -stop-after call it.
  const char *Name;
  const char *Description;
  /// Not called once an error has been reported. No analysis survives it.
  void (*Run)(MachineFunction &);
};

/// Registers the pass. \p Info must outlive it; its address is the pass's ID.
void registerMachinePass(const MachinePassInfo &Info);
MachineFunctionPass *createMachinePass(const MachinePassInfo &Info);

} // namespace llvm::Gen

#endif
