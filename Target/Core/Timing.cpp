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

static bool hasOnlyPackedWords(const MachineInstr &MI) {
  return all_of(getRegionOperands(MI), [&](unsigned Index) {
    Region R = getRegion(MI, Index);
    const MachineOperand &MO = MI.getOperand(Index);
    if (MO.isReg() && MO.getReg() == NULLREG)
      return true;
    return getSize(R.Ty) == 2 && (!MO.isReg() || R.isScalar() ||
                                  R.getLaneOffset(31) - R.Offset == 31 * 2);
  });
}

static unsigned getPasses(const MachineInstr &MI, unsigned Lanes) {
  Form F = getForm(MI);
  if (F.getUnit() != ExecutionUnit::ByDestination)
    return 0;
  if (Region Source = getRegion(MI, F.source(0));
      Source.Mode == Addressing::IndirectPerRow)
    return Lanes / Source.Width;
  if (getSize(getRegion(MI, 0).Ty) == 8)
    return Lanes <= 4 ? 1 : Lanes <= 16 ? 2 : 4;
  return Lanes <= 16 || hasOnlyPackedWords(MI) ? 1 : 2;
}

TimingFacts::TimingFacts(const MachineInstr &MI)
    : MI(MI), C(getControl(MI)), Passes(getPasses(MI, C.ExecSize)) {
  Register Dst = MI.getOperand(0).getReg();
  WritesAccumulator = Dst >= ACC0 && Dst <= ACC7;
  WritesFlagOrAddress =
      getCondFlag(MI) || Dst == A0 || isFlag(Dst, MI.getMF()->getRegInfo());
}

bool TimingFacts::isFenceOf(SFID Target) const {
  return goesTo(Target) && isFence(MI);
}

bool TimingFacts::accessesImage() const {
  return goesTo(SFID::Sampler) || (goesTo(SFID::TGM) && !isFence(MI));
}

/// Stores do not wait, and what is loaded from scratch was stored shortly
/// before.
bool TimingFacts::mayMiss() const {
  if (!isLSC(MI))
    return false;
  LSCDescriptor Desc = getLSCDescriptor(MI);
  if (Desc.Op >= LSCOp::AtomicInc || Desc.Cache == CachePolicy::BypassL1)
    return true;
  return Desc.Op < LSCOp::Store && Desc.Model != AddressModel::SS &&
         !goesTo(SFID::TGM);
}

bool TimingFacts::loadsScalar() const {
  return C.ExecSize == 1 && getPayloadLength(MI, SendOperand::Dst) == 1;
}

unsigned TimingFacts::getDataPairs() const {
  return divideCeil(std::max(getPayloadLength(MI, SendOperand::Dst),
                             getPayloadLength(MI, SendOperand::Data)),
                    2);
}

Timing Gen::getTiming(const MachineInstr &MI) {
  if (!getForm(MI).hasRegions())
    return {};
  const auto &STI = MI.getMF()->getSubtarget<GenSubtarget>();
  const MCSchedClassDesc &Class = *STI.getTimings().resolveSchedClass(&MI);
  Timing T = {Class.NumMicroOps,
              unsigned(MCSchedModel::computeInstrLatency(STI, Class))};
  if (Class.NumWriteProcResEntries) {
    const MCWriteProcResEntry &Use = *STI.getWriteProcResBegin(&Class);
    T.Busy = Use.ReleaseAtCycle;
    T.Occupies = Unit(Use.ProcResourceIdx);
  }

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
