// Values that depend on nothing but the number of the lane.

#ifndef GEN_GISEL_LANECONSTANTS_H
#define GEN_GISEL_LANECONSTANTS_H

#include "llvm/ADT/APInt.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace llvm::Gen {

class LaneConstants {
public:
  using Values = SmallVector<APInt, 0>;

  LaneConstants(const MachineRegisterInfo &MRI, unsigned Width)
      : MRI(MRI), Width(Width) {}

  /// The value of the generic \p Reg in each lane. Empty if it is not known.
  Values get(Register Reg, unsigned Depth = 0);

private:
  Values evaluate(const MachineInstr &MI, unsigned Depth);

  const MachineRegisterInfo &MRI;
  unsigned Width;
  DenseMap<Register, Values> Known;
};

} // namespace llvm::Gen

#endif
