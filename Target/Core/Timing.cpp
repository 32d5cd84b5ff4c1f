// Looks instructions up in the scheduling model of GenSchedule.td.

#include "Core/Timing.h"
#include "Core/Footprint.h"
#include "Core/GenSubtarget.h"

using namespace llvm;
using namespace llvm::Gen;

std::optional<Pipe> Gen::getPipe(const MachineInstr &MI) {
  ExecutionUnit Unit = getForm(MI).getUnit();
  if (Unit == ExecutionUnit::Math)
    return Pipe::Math;
  if (Unit != ExecutionUnit::ByDestination)
    return std::nullopt;
  Type Ty = getRegion(MI, 0).Ty;
  return Ty == Type::DF ? Pipe::Long : isFloat(Ty) ? Pipe::Float : Pipe::Int;
}

TimingFacts::TimingFacts(const MachineInstr &MI) : MI(MI), C(getControl(MI)) {
  Passes = C.ExecSize / 16 * (getSize(getRegion(MI, 0).Ty) == 8 ? 2 : 1);
  Register Dst = MI.getOperand(0).getReg();
  WritesAccumulator = Dst == ACC0;
  WritesFlagOrAddress =
      getCondFlag(MI) || Dst == A0 || isFlag(Dst, MI.getMF()->getRegInfo());
}

bool TimingFacts::isFenceOf(SFID Unit) const {
  return goesTo(Unit) && isFence(MI);
}

Timing Gen::getTiming(const MachineInstr &MI) {
  if (!getForm(MI).hasRegions())
    return {};
  const auto &STI = MI.getMF()->getSubtarget<GenSubtarget>();
  const MCSchedClassDesc &Class = *STI.getTimings().resolveSchedClass(&MI);
  Timing T = {Class.NumMicroOps,
              unsigned(MCSchedModel::computeInstrLatency(STI, Class)), 0};

  // An instruction with a token reads a GRF of its sources in each cycle.
  constexpr unsigned FirstRead = 8;
  if (MI.getOpcode() == DPAS)
    T.Sources = FirstRead + getControl(MI).Function;
  else if (getForm(MI).isSend())
    T.Sources = FirstRead + getPayloadLength(MI, SendOperand::Address) +
                getPayloadLength(MI, SendOperand::Data);
  // It would take extra instructions to reuse the payload before the result.
  if (getForm(MI).isSend() && STI.getDevice().has(Erratum::EarlySourceSignal) &&
      getPayloadLength(MI, SendOperand::Dst))
    T.Sources = T.Result;
  return T;
}
