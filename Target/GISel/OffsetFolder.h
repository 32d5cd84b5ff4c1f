// Matches and applies the rules that move constants into messages.

#ifndef GEN_GISEL_OFFSETFOLDER_H
#define GEN_GISEL_OFFSETFOLDER_H

#include "Core/GenericMessages.h"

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
  bool findBase(MachineInstr &MI, OffsetFold &Fold) const;
  bool matchCoordinate(MachineInstr &MI, unsigned Axis, OffsetFold &Fold) const;
  const char *explainMiss(const GMessage &M) const;
  const char *explainMiss(const GBlockMessage &M, unsigned Axis) const;

public:
  OffsetFolder(MachineIRBuilder &B, GISelChangeObserver &Observer,
               GISelValueTracking &VT, MachineFunction &MF);

  bool matchWholeOffset(MachineInstr &MI, OffsetFold &Fold) const;
  bool matchSplitOffset(MachineInstr &MI, OffsetFold &Fold) const;
  bool matchConstantAddress(MachineInstr &MI, OffsetFold &Fold) const;
  bool matchBlockX(MachineInstr &MI, OffsetFold &Fold) const {
    return matchCoordinate(MI, 0, Fold);
  }
  bool matchBlockY(MachineInstr &MI, OffsetFold &Fold) const {
    return matchCoordinate(MI, 1, Fold);
  }
  void apply(MachineInstr &MI, const OffsetFold &Fold) const;

  /// Reports what was folded, and why the other constants were not.
  void emitRemarks(MachineFunction &MF) const;
};

} // namespace Gen
} // namespace llvm

#endif
