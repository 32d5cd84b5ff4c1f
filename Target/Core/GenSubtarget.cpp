// The objects that describe one device to the code generator.

#include "Core/GenSubtarget.h"
#include "Base/Kernel.h"
#include "Core/Timing.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Target/TargetMachine.h"

#define GET_SUBTARGETINFO_CTOR
#include "GenGenSubtargetInfo.inc"

using namespace llvm;

GenTargetLowering::GenTargetLowering(const TargetMachine &TM,
                                     const GenSubtarget &STI)
    : TargetLowering(TM, STI) {
  for (MVT Ty : {MVT::i16, MVT::i32, MVT::f16, MVT::f32})
    addRegisterClass(Ty, &Gen::Lane32RegClass);
  for (MVT Ty : {MVT::i64, MVT::f64})
    addRegisterClass(Ty, &Gen::Lane64RegClass);
  computeRegisterProperties(STI.getRegisterInfo());
  setBooleanContents(ZeroOrNegativeOneBooleanContent);
  setJumpIsExpensive();
}

void GenTargetLowering::computeKnownBitsForTargetInstr(
    GISelValueTracking &, Register Reg, KnownBits &Known, const APInt &,
    const MachineRegisterInfo &MRI, unsigned) const {
  const MachineInstr &MI = *MRI.getVRegDef(Reg);
  const Function &F = MI.getMF()->getFunction();
  uint64_t Limit = 0;
  if (MI.getOpcode() == Gen::G_GEN_LANE_ID) {
    Limit = Gen::getSIMDWidth(F);
  } else if (MI.getOpcode() == Gen::G_GEN_LOCAL_ID) {
    uint64_t Size = Gen::getRequiredGroupSize(F, MI.getOperand(1).getImm());
    Limit = Size ? Size : Gen::MaxGroupSize;
  } else if (MI.getOpcode() == Gen::G_GEN_ARGUMENT &&
             Known.getBitWidth() == 32 && MI.getOperand(3).getImm() % 4 == 0 &&
             is_contained(
                 {Gen::ArgKind::LocalSize, Gen::ArgKind::EnqueuedLocalSize},
                 Gen::ArgKind(MI.getOperand(1).getImm()))) {
    Limit = Gen::MaxGroupSize + 1;
  }
  if (Limit)
    Known.Zero.setBitsFrom(Log2_64_Ceil(Limit));
}

GenSubtarget::GenSubtarget(const TargetMachine &TM, const Gen::Device &D)
    : GenGenSubtargetInfo(TM.getTargetTriple(), D.Name, D.Name, ""),
      TheDevice(D), InstrInfo(*this), Lowering(TM, *this) {
  Timings.init(this);
}
