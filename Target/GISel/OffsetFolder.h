// Decides which of the constants that GenCombines.td finds a message can take.

#ifndef GEN_GISEL_OFFSETFOLDER_H
#define GEN_GISEL_OFFSETFOLDER_H

#include "Core/GenericMessages.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class GISelChangeObserver;
class GISelValueTracking;
class MachineIRBuilder;

namespace Gen {

/// A message's new operands: the register Base + Rebase, and the immediate.
struct OffsetFold {
  MachineOperand *Address = nullptr;
  MachineOperand *Immediate = nullptr;
  /// None stands for zero.
  Register Base;
  int64_t Rebase = 0;
  int64_t Offset = 0;
};

class OffsetFolder {
  MachineIRBuilder &B;
  GISelChangeObserver &Observer;
  GISelValueTracking &VT;
  const MachineRegisterInfo &MRI;
  const Device &TheDevice;
  const bool FoldOffsets;

  bool hasOffsetField(const GMessage &M) const;
  bool canRebase(MachineInstr &MI, Register Base, OffsetFold &Fold) const;
  const char *explainMiss(const GMessage &M,
                          const DenseSet<Register> &SharedSums) const;
  const char *explainMiss(const GBlockMessage &M, unsigned Axis) const;

public:
  OffsetFolder(MachineIRBuilder &B, GISelChangeObserver &Observer,
               GISelValueTracking &VT, MachineFunction &MF);

  // The address or coordinate is \p Base, if there is one, plus constants.
  bool foldWhole(MachineInstr &MI, Register Base, OffsetFold &Fold) const;
  bool foldPart(MachineInstr &MI, Register Base, OffsetFold &Fold) const;
  bool foldCoordinate(MachineInstr &MI, unsigned Axis, Register Base,
                      OffsetFold &Fold) const;
  void apply(MachineInstr &MI, const OffsetFold &Fold) const;

  /// Reports what was folded, and why the other constants were not.
  void emitRemarks(MachineFunction &MF) const;
};

} // namespace Gen
} // namespace llvm

#endif
