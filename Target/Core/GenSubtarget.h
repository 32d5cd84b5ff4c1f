// The objects that describe one device to the code generator.

#ifndef GEN_CORE_GENSUBTARGET_H
#define GEN_CORE_GENSUBTARGET_H

#include "Base/Device.h"
#include "Core/GenInstrInfo.h"
#include "MC/GenMCTargetDesc.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSchedule.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#define GET_SUBTARGETINFO_HEADER
#include "GenGenSubtargetInfo.inc"

namespace llvm {

/// Kernels have no stack frame.
class GenFrameLowering final : public TargetFrameLowering {
public:
  GenFrameLowering() : TargetFrameLowering(StackGrowsUp, Align(4), 0) {}
  void emitPrologue(MachineFunction &, MachineBasicBlock &) const override {}
  void emitEpilogue(MachineFunction &, MachineBasicBlock &) const override {}

private:
  bool hasFPImpl(const MachineFunction &) const override { return false; }
};

class GenTargetLowering final : public TargetLowering {
public:
  GenTargetLowering(const TargetMachine &TM, const GenSubtarget &STI);

  void computeKnownBitsForTargetInstr(GISelValueTracking &, Register Reg,
                                      KnownBits &Known, const APInt &,
                                      const MachineRegisterInfo &MRI,
                                      unsigned) const override;

  bool isFMAFasterThanFMulAndFAdd(const MachineFunction &, EVT) const override {
    return true;
  }
  bool isFMAFasterThanFMulAndFAdd(const MachineFunction &, LLT) const override {
    return true;
  }
};

/// GISel/ derives from this to add the GlobalISel objects.
class GenSubtarget : public GenGenSubtargetInfo {
  const Gen::Device &TheDevice;
  GenInstrInfo InstrInfo;
  GenFrameLowering FrameLowering;
  GenTargetLowering Lowering;
  TargetSchedModel Timings;

public:
  GenSubtarget(const TargetMachine &TM, const Gen::Device &D);

  const Gen::Device &getDevice() const { return TheDevice; }
  const TargetSchedModel &getTimings() const { return Timings; }

  const GenInstrInfo *getInstrInfo() const override { return &InstrInfo; }
  const GenRegisterInfo *getRegisterInfo() const override {
    return &InstrInfo.getRegisterInfo();
  }
  const GenFrameLowering *getFrameLowering() const override {
    return &FrameLowering;
  }
  const GenTargetLowering *getTargetLowering() const override {
    return &Lowering;
  }
};

namespace Gen {
inline const Device &getDevice(const MachineFunction &MF) {
  return MF.getSubtarget<GenSubtarget>().getDevice();
}

inline unsigned getGRFBytes(const MachineInstr &MI) {
  return getDevice(*MI.getMF()).GRFBytes;
}

/// The class of a uniform value that fills one GRF.
inline const TargetRegisterClass *getWholeGRFClass(const Device &D) {
  return getRegClass({false, 4, D.GRFBytes / 4});
}

/// Whether \p Reg keeps what it has after the prologue.
inline bool isReservedGRF(Register Reg, const MachineFunction &MF) {
  return isGRF(Reg) && getGRFNumber(Reg) < getDevice(MF).getNumReservedGRFs();
}
} // namespace Gen

} // namespace llvm

#endif
