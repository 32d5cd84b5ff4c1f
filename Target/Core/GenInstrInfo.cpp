// What generic passes ask about instructions, and how Gen's passes build them.

#include "Core/GenInstrInfo.h"
#include "Base/Intrinsics.h"
#include "Core/GenMIRFormatter.h"
#include "Core/GenSubtarget.h"
#include "Core/GenericMessages.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

#define GET_INSTRINFO_CTOR_DTOR
#include "GenGenInstrInfo.inc"

using namespace llvm;
using namespace llvm::Gen;

GenInstrInfo::GenInstrInfo(const GenSubtarget &STI)
    : GenGenInstrInfo(STI, RI) {}

const MIRFormatter *GenInstrInfo::getMIRFormatter() const {
  static const GenMIRFormatter Formatter;
  return &Formatter;
}

InstructionUniformity
GenInstrInfo::getInstructionUniformity(const MachineInstr &MI) const {
  unsigned Opcode = MI.getOpcode();
  bool IsLoad = Opcode == G_GEN_LOAD || Opcode == G_GEN_VOLATILE_LOAD;
  if (Opcode == G_GEN_BLOCK2D_PAYLOAD || Opcode == G_GEN_BLOCK2D_MOVE ||
      (IsLoad && GMessage(MI).getFlags() & Access::Uniform))
    return InstructionUniformity::AlwaysUniform;
  const IntrinsicInfo *Info = getIntrinsicInfo(Opcode);
  if (!Info || Info->Result == FollowsOperands)
    return InstructionUniformity::Default;
  return Info->Result == AlwaysUniform ? InstructionUniformity::AlwaysUniform
                                       : InstructionUniformity::NeverUniform;
}

ArrayRef<std::pair<unsigned, const char *>>
GenInstrInfo::getSerializableDirectMachineOperandTargetFlags() const {
  static const std::pair<unsigned, const char *> Names[] = {
      {AddressLow, "gen-low"}, {AddressHigh, "gen-high"}};
  return Names;
}

Operand::Operand(const MachineInstr &MI, unsigned Index)
    : Rgn(getRegion(MI, Index)) {
  const MachineOperand &MO = MI.getOperand(Index);
  Value = MO.isReg() ? MachineOperand::CreateReg(MO.getReg(), false) : MO;
  Value.clearParent();
}

Operand Operand::immediate(Type Ty, uint64_t Bits) {
  bool IsVector = Ty == Type::UV || Ty == Type::V;
  Operand Result;
  Result.Value = MachineOperand::CreateImm(
      Bits & maskTrailingOnes<uint64_t>(IsVector ? 32 : 8 * getSize(Ty)));
  Result.Rgn = Region::scalar(Ty);
  return Result;
}

static MachineInstrBuilder start(MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator InsertPt,
                                 const DebugLoc &Loc, unsigned Opcode,
                                 const Operand &Dst,
                                 ArrayRef<Operand> Sources) {
  const MCInstrDesc &Desc =
      MBB.getParent()->getSubtarget().getInstrInfo()->get(Opcode);
  assert(Form(Desc).getNumSources() == Sources.size() &&
         "wrong number of sources");
  MachineInstrBuilder MIB = BuildMI(MBB, InsertPt, Loc, Desc);
  if (Form(Desc).hasDst())
    MIB.addDef(Dst.getReg()).addImm(Dst.Rgn.pack());
  for (const Operand &Source : Sources)
    MIB.add(Source.Value).addImm(Source.Rgn.pack());
  return MIB;
}

static MachineInstr &finish(const MachineInstrBuilder &MIB, Control C,
                            Register Predicate, Register CondFlag) {
  MIB.addImm(C.pack()).addReg(Predicate);
  MIB.addReg(CondFlag, getDefRegState(CondFlag.isValid()));
  return *MIB.addImm(SWSB().pack());
}

MachineInstr &Builder::build(unsigned Opcode, Control C, const Operand &Dst,
                             ArrayRef<Operand> Sources, Register Predicate,
                             Register CondFlag) {
  return finish(start(*MBB, InsertPt, Loc, Opcode, Dst, Sources), C, Predicate,
                CondFlag);
}

MachineInstr &Builder::send(Control C, const Message &M, Register Predicate) {
  MachineInstrBuilder MIB =
      start(*MBB, InsertPt, Loc, SEND, M.Dst, {M.Address, M.Data});
  bool IsScratch = M.Unit == SFID::UGM &&
                   LSCDescriptor::decode(M.Desc).Model == AddressModel::SS;
  if (M.ExDescReg || IsScratch)
    MIB.addReg(M.ExDescReg).addImm(0).addImm(M.ExDesc);
  else
    MIB.addImm(M.ExDesc).addImm(0).addImm(0);
  MIB.addImm(M.Desc).addImm(M.DataLength);
  C.Function = uint8_t(M.Unit);
  return finish(MIB, C, Predicate, Register());
}

void Gen::keepRest(MachineInstr &MI, unsigned DefIndex, Register Old) {
  MI.addOperand(MachineOperand::CreateReg(Old, /*isDef=*/false,
                                          /*isImp=*/true));
  // LLVM's verifier allows no tie to a condition flag.
  if (DefIndex == 0)
    MI.tieOperands(DefIndex, MI.getNumOperands() - 1);
}
