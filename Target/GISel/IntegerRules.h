// Matches the integer rules of GenCombines.td.

#ifndef GEN_GISEL_INTEGERRULES_H
#define GEN_GISEL_INTEGERRULES_H

#include "llvm/CodeGen/GlobalISel/CombinerHelper.h"

namespace llvm::Gen {

class IntegerRules {
  const MachineRegisterInfo &MRI;
  GISelValueTracking &VT;

public:
  IntegerRules(const MachineRegisterInfo &MRI, GISelValueTracking &VT)
      : MRI(MRI), VT(VT) {}

  bool matchHighProduct(MachineInstr &MI, BuildFnTy &Build) const;
  bool matchWideOr(MachineInstr &MI, BuildFnTy &Build) const;
  bool matchHalves(MachineInstr &MI, BuildFnTy &Build) const;
  bool matchSub(MachineInstr &MI, BuildFnTy &Build) const;
  bool matchWordProduct(MachineInstr &MI, BuildFnTy &Build) const;
  bool matchScaledAddend(MachineInstr &MI, BuildFnTy &Build) const;
  bool matchShiftedHalves(MachineInstr &MI, BuildFnTy &Build) const;
};

} // namespace llvm::Gen

#endif
