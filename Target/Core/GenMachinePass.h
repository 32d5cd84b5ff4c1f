// What Gen's machine passes have in common.

#ifndef GEN_CORE_GENMACHINEPASS_H
#define GEN_CORE_GENMACHINEPASS_H

#include "llvm/CodeGen/MachineFunctionPass.h"

namespace llvm::Gen {

enum PassTraits : unsigned {
  NeedsSSA = 1,
  NeedsPhysicalRegisters = 2,
  KeepsCFG = 4,
  /// The code is right without it, so -opt-bisect-limit may skip it.
  Optional = 8,
};

class MachinePassBase : public MachineFunctionPass {
public:
  MachinePassBase(char &ID, unsigned Traits)
      : MachineFunctionPass(ID), Traits(Traits) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override;
  MachineFunctionProperties getRequiredProperties() const override;

private:
  bool runOnMachineFunction(MachineFunction &MF) final;
  /// Not called once an error has been reported.
  virtual void run(MachineFunction &MF) = 0;

  unsigned Traits;
};

/// \p PassT has the PassTraits \p TraitBits, and needs the results of \p
/// Analyses.
template <class PassT, unsigned TraitBits, class... Analyses>
class MachinePass : public MachinePassBase {
public:
  static inline char ID = 0;

  MachinePass() : MachinePassBase(ID, TraitBits) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    (AU.addRequired<Analyses>(), ...);
    MachinePassBase::getAnalysisUsage(AU);
  }
};

} // namespace llvm::Gen

#endif
