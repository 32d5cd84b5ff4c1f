// The figures are the estimates that Intel's compiler schedules with (vISA's
// LatencyTable). They depend on types, lanes and descriptors rather than on the
// opcode, which is why they are not a TableGen scheduling model.

#include "Late/Timing.h"
#include "Core/Footprint.h"

using namespace llvm;
using namespace llvm::Gen;

std::optional<Pipe> Gen::getPipe(const MachineInstr &MI) {
  if (!getForm(MI).hasDst() || usesToken(MI))
    return std::nullopt;
  if (MI.getOpcode() == MATH)
    return Pipe::Math;
  Type Ty = getRegion(MI, 0).Ty;
  return Ty == Type::DF ? Pipe::Long : isFloat(Ty) ? Pipe::Float : Pipe::Int;
}

static unsigned getMessageLatency(const MachineInstr &MI) {
  SFID Unit = getSFID(MI);
  if (isFence(MI))
    return Unit == SFID::SLM ? 23 : Unit == SFID::TGM ? 60 : 35;
  switch (Unit) {
  case SFID::SLM:
    return getControl(MI).ExecSize > 16 ? 45 : 28;
  case SFID::Sampler:
    return 214;
  case SFID::Gateway:
    return 30;
  default:
    return 200;
  }
}

Timing Gen::getTiming(const MachineInstr &MI, const Device &D) {
  Form F = getForm(MI);
  if (!F.hasRegions())
    return {};
  if (!F.hasDst())
    return {1, 1, 0};
  Control C = getControl(MI);
  if (F.isSend()) {
    unsigned Payload = getPayloadLength(MI, SendOperand::Address) +
                       getPayloadLength(MI, SendOperand::Data);
    unsigned Latency = getMessageLatency(MI);
    // Xe-HPC needs extra instructions to reuse a payload before the result.
    bool HasResult = getPayloadLength(MI, SendOperand::Dst);
    return {2, Latency, D.isXeHPC() && HasResult ? Latency : 8 + Payload};
  }
  if (MI.getOpcode() == DPAS) {
    unsigned Rows = C.Function;
    return {Rows, D.isXeHPC() || Rows <= 2 ? 21 + Rows : 33, 8 + Rows};
  }

  unsigned Passes = divideCeil(C.ExecSize, 16);
  if (getSize(getRegion(MI, 0).Ty) == 8 && C.ExecSize > 8)
    Passes *= 2;
  unsigned Extra = C.ExecSize <= 8 ? 0 : 2 * Passes - 1;
  Register Dst = MI.getOperand(0).getReg();
  switch (MI.getOpcode()) {
  case MATH:
    return {Passes, 17 + 4 * Extra, 0};
  case MUL_LO:
  case MUL_HI:
    return {2 * Passes, 17 + Extra, 0};
  case SHUFFLE:
    return {2 * Passes, 26 * Passes, 0};
  }
  if (getCondFlag(MI) || Dst == A0 || isFlag(Dst, MI.getMF()->getRegInfo()))
    return {Passes, 16, 0};
  return {Passes, (Dst == ACC0 ? 6 : 10) + Extra, 0};
}
