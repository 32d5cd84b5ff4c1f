// The description of the Intel Xe target.

include "llvm/Target/Target.td"

include "GenEnums.td"
include "GenSchedule.td"
include "GenDevices.td"
include "GenRegisters.td"
include "GenInstrFormats.td"
include "GenInstructions.td"
include "GenPseudos.td"
include "GenIntrinsics.td"
include "GenPatterns.td"
include "GenCombines.td"

defm : RemapAllTargetPseudoPointerOperands<AnyReg>;

def GenInstrInfo : InstrInfo {
  let guessInstructionProperties = false;
}

def Gen : Target {
  let InstructionSet = GenInstrInfo;
}
