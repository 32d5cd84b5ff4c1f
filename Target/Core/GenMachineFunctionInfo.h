// What the machine passes know about a kernel.

#ifndef GEN_CORE_GENMACHINEFUNCTIONINFO_H
#define GEN_CORE_GENMACHINEFUNCTIONINFO_H

#include "Base/Payload.h"
#include "Core/GenSubtarget.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace llvm {

struct GenMachineFunctionInfo final : MachineFunctionInfo {
  Gen::Payload Payload;
  unsigned SIMDWidth;
  unsigned GRFCount;
  unsigned MaxGRFCount;
  /// Scratch bytes in a thread: private memory first, then the spills.
  unsigned PrivateBytes;
  unsigned SpillBytes = 0;
  /// Where a launch starts when the hardware provides the local IDs, if the
  /// kernel reads any. The block is aligned to 64 bytes.
  MachineBasicBlock *SecondEntry = nullptr;

  GenMachineFunctionInfo(const Function &F, const TargetSubtargetInfo *STI)
      : Payload(F, static_cast<const GenSubtarget *>(STI)->getDevice()),
        SIMDWidth(Gen::getSIMDWidth(F)),
        GRFCount(F.getFnAttributeAsParsedInteger(Gen::GRFCountAttr, 128)),
        MaxGRFCount(
            F.getFnAttributeAsParsedInteger(Gen::MaxGRFCountAttr, GRFCount)),
        PrivateBytes(F.getFnAttributeAsParsedInteger(Gen::PrivateBytesAttr)) {}
};

namespace Gen {
inline GenMachineFunctionInfo &getInfo(MachineFunction &MF) {
  return *MF.getInfo<GenMachineFunctionInfo>();
}
inline const GenMachineFunctionInfo &getInfo(const MachineFunction &MF) {
  return *MF.getInfo<GenMachineFunctionInfo>();
}
} // namespace Gen

} // namespace llvm

#endif
