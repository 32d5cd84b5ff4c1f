// Call lowering, the register bank, and the subtarget that owns them.

#include "GISel/GISel.h"
#include "Core/GenericMessages.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelector.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"

#define GET_REGBANK_DECLARATIONS
#include "GenGenRegisterBank.inc"

namespace llvm {
class GenGenRegisterBankInfo : public RegisterBankInfo {
#define GET_TARGET_REGBANK_CLASS
#include "GenGenRegisterBank.inc"
};
} // namespace llvm

#define GET_TARGET_REGBANK_IMPL
#include "GenGenRegisterBank.inc"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// Kernels are the only functions, and llvm.gen.* the only callees.
class GenCallLowering final : public CallLowering {
public:
  using CallLowering::CallLowering;

  // The IR passes have replaced every use of an argument.
  bool lowerFormalArguments(MachineIRBuilder &, const Function &,
                            ArrayRef<ArrayRef<Register>>,
                            FunctionLoweringInfo &) const override {
    return true;
  }
  bool lowerReturn(MachineIRBuilder &B, const Value *, ArrayRef<Register>,
                   FunctionLoweringInfo &) const override {
    B.buildInstr(END);
    return true;
  }
  bool lowerCall(MachineIRBuilder &B, CallLoweringInfo &Call) const override;
};

struct GenRegisterBankInfo final : GenGenRegisterBankInfo {};

class GISelSubtarget final : public GenSubtarget {
  GenCallLowering Calls{getTargetLowering()};
  GenRegisterBankInfo Banks;
  std::unique_ptr<LegalizerInfo> Legalizer = createLegalizerInfo();
  std::unique_ptr<InstructionSelector> Selector =
      createInstructionSelector(*this, Banks);

public:
  using GenSubtarget::GenSubtarget;

  const CallLowering *getCallLowering() const override { return &Calls; }
  const RegisterBankInfo *getRegBankInfo() const override { return &Banks; }
  const LegalizerInfo *getLegalizerInfo() const override {
    return Legalizer.get();
  }
  InstructionSelector *getInstructionSelector() const override {
    return Selector.get();
  }
};
} // namespace

/// Tells the schedulers how freely a message may move.
static void addMemoryOperand(MachineInstr &MI) {
  unsigned Flags =
      hasAddressOperands(MI.getOpcode()) ? GMessage(MI).getFlags() : 0;
  MachineMemOperand::Flags Kind = MachineMemOperand::MONone;
  if (MI.mayLoad())
    Kind |= MachineMemOperand::MOLoad;
  if (MI.mayStore())
    Kind |= MachineMemOperand::MOStore;
  if (Flags & Access::Volatile)
    Kind |= MachineMemOperand::MOVolatile;
  if (Flags & Access::Invariant)
    Kind |= MachineMemOperand::MOInvariant;
  MachineFunction &MF = *MI.getMF();
  MI.addMemOperand(
      MF, MF.getMachineMemOperand(MachinePointerInfo(), Kind, LLT(), Align()));
}

bool GenCallLowering::lowerCall(MachineIRBuilder &B,
                                CallLoweringInfo &Call) const {
  const IntrinsicInfo *Info = getIntrinsicInfo(getIntrinsicOpcode(Call.CB));
  if (!Info || Call.CB->arg_size() != Info->NumArgs)
    return false;

  MachineInstrBuilder MIB = B.buildInstrNoInsert(Info->Opcode);
  if (Info->HasResult)
    MIB.addDef(Call.OrigRet.Regs[0]);
  for (auto [Index, Arg] : enumerate(Call.CB->args()))
    if (Info->ConstantArgs >> Index & 1)
      MIB.addImm(cast<ConstantInt>(Arg)->getSExtValue());
    else
      MIB.addUse(Call.OrigArgs[Index].Regs[0]);
  if (isBlockMessage(Info->Opcode))
    MIB.addImm(0).addImm(0).addUse(
        B.buildUndef(LLT::fixed_vector(8, 32)).getReg(0));
  B.insertInstr(MIB);

  bool IsOrdered =
      is_contained({G_GEN_FENCE, G_GEN_BARRIER, G_GEN_BARRIER_ARRIVE,
                    G_GEN_BARRIER_WAIT, G_GEN_TRAP},
                   Info->Opcode);
  if (MIB->mayLoadOrStore() && !IsOrdered)
    addMemoryOperand(*MIB);
  return true;
}

std::unique_ptr<GenSubtarget> Gen::createSubtarget(const TargetMachine &TM,
                                                   const Device &D) {
  return std::make_unique<GISelSubtarget>(TM, D);
}
