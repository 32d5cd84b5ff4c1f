// The bytes of physical registers that an instruction reads and writes.

#ifndef GEN_CORE_FOOTPRINT_H
#define GEN_CORE_FOOTPRINT_H

#include "Core/GenInstrInfo.h"

namespace llvm::Gen {

/// Storage is counted in units of at most 64 bytes. GRF N is unit N.
enum StorageUnit : unsigned {
  /// The accumulators, then the mme registers.
  FirstAccUnit = MaxGRFs,
  /// All four flag registers.
  FlagUnit = FirstAccUnit + 16,
  AddressUnit,
  /// cr0, sr0 and the other registers that hold the thread's state.
  StateUnit,
  NumStorageUnits
};

struct RegisterAccess {
  /// A bit for each byte of the unit.
  uint64_t Bytes;
  uint16_t Unit;
  bool IsWrite;

  bool isGRF() const { return Unit < FirstAccUnit; }
  bool overlaps(const RegisterAccess &Other) const {
    return Unit == Other.Unit && (Bytes & Other.Bytes);
  }
};

using Footprint = SmallVector<RegisterAccess, 4>;

/// What \p MI may read and write, in any of its lanes. Virtual registers are
/// left out. An indirect source reads the GRFs that \p MI has as implicit uses,
/// or any GRF when there are none.
Footprint getFootprint(const MachineInstr &MI);

/// The part of that which the destination or source at \p Index accounts for.
Footprint getFootprint(const MachineInstr &MI, unsigned Index);

bool overlap(ArrayRef<RegisterAccess> A, ArrayRef<RegisterAccess> B);

/// The GRFs of a send's destination, address or data, by operand index.
unsigned getPayloadLength(const MachineInstr &Send, unsigned Index);

/// The GRFs from the first to the last that these lanes of \p R touch.
unsigned getSpan(Region R, unsigned FirstLane, unsigned NumLanes,
                 unsigned GRFBytes);

/// The operand indices of the destination, if there is one, and the sources.
inline SmallVector<unsigned, 4> getRegionOperands(const MachineInstr &MI) {
  Form F = getForm(MI);
  SmallVector<unsigned, 4> Indices;
  for (unsigned I = 0; I != F.source(F.getNumSources()); I += 2)
    Indices.push_back(I);
  return Indices;
}

/// Whether each use of virtual register \p Reg names the bytes that it reads,
/// rather than taking over the whole value.
bool isReadThroughRegions(Register Reg, const MachineRegisterInfo &MRI);

/// The bits of cr0 that decide whether \p MI keeps denormals.
enum DenormalBits : uint32_t {
  DoubleDenormals = 0x40,
  FloatDenormals = 0x80,
  HalfDenormals = 0x400,
  BFloatDenormals = 1 << 30
};
uint32_t getDenormalBits(const MachineInstr &MI);

inline SFID getSFID(const MachineInstr &Send) {
  return SFID(getControl(Send).Function);
}
inline uint32_t getDescriptor(const MachineInstr &Send) {
  return Send.getOperand(SendOperand::Desc).getImm();
}
inline bool isLSC(const MachineInstr &Send) {
  SFID Unit = getSFID(Send);
  return Unit >= SFID::TGM || Unit == SFID::UGML;
}
inline LSCDescriptor getLSCDescriptor(const MachineInstr &Send) {
  return LSCDescriptor::decode(getDescriptor(Send));
}
inline bool isFence(const MachineInstr &Send) {
  return isLSC(Send) && getLSCDescriptor(Send).Op == LSCOp::Fence;
}

} // namespace llvm::Gen

#endif
