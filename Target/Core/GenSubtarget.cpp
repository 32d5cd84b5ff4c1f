// The objects that describe one device to the code generator.

#include "Core/GenSubtarget.h"
#include "llvm/Target/TargetMachine.h"

#define DEBUG_TYPE "gen-subtarget"

#define GET_SUBTARGETINFO_TARGET_DESC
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

GenSubtarget::GenSubtarget(const TargetMachine &TM, const Gen::Device &D)
    : GenGenSubtargetInfo(TM.getTargetTriple(), D.Name, D.Name, ""),
      TheDevice(D), InstrInfo(*this), Lowering(TM, *this) {
  ParseSubtargetFeatures(D.Name, D.Name, "");
}
