// The bytes of physical registers that an instruction reads and writes.

#include "Core/Footprint.h"
#include "Core/GenSubtarget.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr uint64_t WholeUnit = ~uint64_t(0);

static void addBytes(Footprint &Result, unsigned Unit, uint64_t Bytes,
                     bool IsWrite) {
  if (!Result.empty() && Result.back().Unit == Unit &&
      Result.back().IsWrite == IsWrite)
    Result.back().Bytes |= Bytes;
  else
    Result.push_back({Bytes, uint16_t(Unit), IsWrite});
}

namespace {
/// Where a register starts, and the unit that no operand of it can reach.
struct Place {
  unsigned Unit, Byte, EndUnit, UnitBytes;
};
} // namespace

static Place getPlace(const MachineInstr &MI, Register Reg) {
  unsigned GRFBytes = getGRFBytes(MI);
  auto In = [&](unsigned Unit, unsigned Byte = 0) {
    return Place{Unit, Byte, Unit + 1, GRFBytes};
  };
  if (isGRF(Reg))
    return {getGRFNumber(Reg), 0, FirstAccUnit, GRFBytes};
  if (Reg >= ACC0 && Reg <= ACC7)
    return {FirstAccUnit + Reg - ACC0, 0, FlagUnit, GRFBytes};
  if (Reg >= MME0 && Reg <= MME7)
    return {FirstAccUnit + 8 + Reg - MME0, 0, FlagUnit, GRFBytes};
  if (Reg >= F0_0 && Reg <= F3_1)
    return In(FlagUnit, 2 * (Reg - F0_0));
  return In(Reg == A0 ? AddressUnit : StateUnit);
}

static void addRange(Footprint &Result, Place P, unsigned Offset, unsigned Size,
                     bool IsWrite) {
  unsigned Byte = (P.Byte + Offset) & (P.UnitBytes - 1);
  for (unsigned Unit = P.Unit + ((P.Byte + Offset) >> countr_zero(P.UnitBytes));
       Size && Unit < P.EndUnit; ++Unit, Byte = 0) {
    unsigned Count = std::min(Size, P.UnitBytes - Byte);
    addBytes(Result, Unit, maskTrailingOnes<uint64_t>(Count) << Byte, IsWrite);
    Size -= Count;
  }
}

static void addRegion(Footprint &Result, Place P, Region R, unsigned Lanes,
                      bool IsWrite) {
  unsigned Size = getSize(R.Ty);
  if (R.isScalar())
    return addRange(Result, P, R.Offset, Size, IsWrite);
  if (R.Width == 1 && R.VStride == 1)
    return addRange(Result, P, R.Offset, Size * Lanes, IsWrite);
  for (unsigned Lane = 0; Lane != Lanes; ++Lane)
    addRange(Result, P, R.getLaneOffset(Lane), Size, IsWrite);
}

static void addIndirect(Footprint &Result, const MachineInstr &MI, Region R,
                        bool IsWrite) {
  unsigned Words =
      R.Mode == Addressing::Indirect ? 1 : getControl(MI).ExecSize / R.Width;
  addRange(Result, getPlace(MI, A0), 2 * R.AddressSub, 2 * Words, false);
  size_t Before = Result.size();
  if (!IsWrite)
    for (const MachineOperand &MO : MI.implicit_operands())
      if (MO.isReg() && !MO.isTied() && isGRF(MO.getReg()))
        addBytes(Result, getGRFNumber(MO.getReg()), WholeUnit, false);
  if (Result.size() == Before)
    addRange(Result, getPlace(MI, R0), 0, FirstAccUnit * MaxGRFBytes, IsWrite);
}

static unsigned getDPASBits(Gen::Type Ty) {
  if (Ty == Gen::Type::U4 || Ty == Gen::Type::S4)
    return 4;
  return Ty == Gen::Type::U2 || Ty == Gen::Type::S2 ? 2 : 8 * getSize(Ty);
}

static unsigned getDPASBytes(const MachineInstr &MI, unsigned Index) {
  Form F = getForm(MI);
  Control C = getControl(MI);
  unsigned Bits = getDPASBits(getRegion(MI, Index).Ty);
  if (Index < F.source(1))
    return C.Function * C.ExecSize * Bits / 8;
  unsigned Widest = std::max({getDPASBits(getRegion(MI, F.source(1)).Ty),
                              getDPASBits(getRegion(MI, F.source(2)).Ty), 4u});
  unsigned Depth = 256 / Widest;
  return (Index == F.source(1) ? C.ExecSize : C.Function) * Depth * Bits / 8;
}

unsigned Gen::getPayloadLength(const MachineInstr &Send, unsigned Index) {
  if (Send.getOperand(Index).getReg() == NULLREG)
    return 0;
  if (Index == SendOperand::Data)
    return Send.getOperand(SendOperand::DataLength).getImm();
  uint32_t Desc = getDescriptor(Send);
  if (Index == SendOperand::Address)
    return getAddressLength(Desc);
  // No message returns 31 GRFs; that value stands for 32.
  return getDstLength(Desc) == 31 ? 32 : getDstLength(Desc);
}

static void addOperand(Footprint &Result, const MachineInstr &MI,
                       unsigned Index) {
  const MachineOperand &MO = MI.getOperand(Index);
  if (!MO.isReg() || !MO.getReg().isPhysical() || MO.getReg() == NULLREG)
    return;
  Region R = getRegion(MI, Index);
  bool IsWrite = Index == 0 && getForm(MI).hasDst();
  Place P = getPlace(MI, MO.getReg());
  if (R.Mode != Addressing::Direct)
    addIndirect(Result, MI, R, IsWrite);
  else if (P.EndUnit == StateUnit + 1)
    addBytes(Result, StateUnit, WholeUnit, IsWrite);
  else if (getForm(MI).isSend())
    addRange(Result, P, R.Offset, getPayloadLength(MI, Index) * P.UnitBytes,
             IsWrite);
  else if (MI.getOpcode() == DPAS)
    addRange(Result, P, R.Offset, getDPASBytes(MI, Index), IsWrite);
  else
    addRegion(Result, P, R, getControl(MI).ExecSize, IsWrite);

  if (R.Mme >= 1 && R.Mme <= 8)
    addRange(Result, getPlace(MI, MME0 + R.Mme - 1), 0, getGRFBytes(MI),
             IsWrite);
}

static void addFlag(Footprint &Result, const MachineInstr &MI, Register Flag,
                    Control C, bool IsWrite) {
  if (!Flag.isPhysical())
    return;
  addRange(Result, getPlace(MI, Flag), C.ChannelOffset / 8,
           divideCeil(C.ExecSize, 8), IsWrite);
  if (!IsWrite && C.Predicate != PredicateMode::PerLane)
    addRange(Result, getPlace(MI, F0_0 + ((Flag - F0_0) & ~1)), 0, 4, false);
}

Footprint Gen::getFootprint(const MachineInstr &MI, unsigned Index) {
  Footprint Result;
  addOperand(Result, MI, Index);
  return Result;
}

Footprint Gen::getFootprint(const MachineInstr &MI) {
  Footprint Result;
  Form F = getForm(MI);
  if (!F.hasRegions())
    return Result;

  for (unsigned Index : getRegionOperands(MI))
    addOperand(Result, MI, Index);
  Control C = getControl(MI);
  addFlag(Result, MI, getPredicate(MI), C, /*IsWrite=*/false);
  addFlag(Result, MI, getCondFlag(MI), C, /*IsWrite=*/true);

  if (F.isSend()) {
    const MachineOperand &ExDesc = MI.getOperand(SendOperand::ExDesc);
    if (ExDesc.isReg() && ExDesc.getReg().isPhysical())
      addRange(Result, getPlace(MI, ExDesc.getReg()),
               MI.getOperand(SendOperand::ExDescSub).getImm(), 4, false);
  } else if (F.usesAccumulator()) {
    for (bool IsWrite : {false, true})
      addRange(Result, getPlace(MI, ACC0), 0, getGRFBytes(MI), IsWrite);
  }
  return Result;
}

bool Gen::overlap(ArrayRef<RegisterAccess> A, ArrayRef<RegisterAccess> B) {
  for (const RegisterAccess &First : A)
    for (const RegisterAccess &Second : B)
      if (First.overlaps(Second))
        return true;
  return false;
}

unsigned Gen::getSpan(Region R, unsigned FirstLane, unsigned NumLanes,
                      unsigned GRFBytes) {
  unsigned Last = R.getLaneOffset(FirstLane + NumLanes - 1) + getSize(R.Ty) - 1;
  return Last / GRFBytes - R.getLaneOffset(FirstLane) / GRFBytes + 1;
}

bool Gen::isReadThroughRegions(Register Reg, const MachineRegisterInfo &MRI) {
  return all_of(MRI.use_operands(Reg), [](const MachineOperand &Use) {
    return getForm(*Use.getParent()).hasRegions() && !Use.isTied();
  });
}

uint32_t Gen::getDenormalBits(const MachineInstr &MI) {
  Form F = getForm(MI);
  if (!F.hasRegions() || F.isSend())
    return 0;
  // A plain copy keeps every bit.
  if (MI.getOpcode() == MOV && getRegion(MI, 0).Ty == getRegion(MI, 2).Ty &&
      !getRegion(MI, 2).hasModifier() && !getControl(MI).Saturate &&
      getControl(MI).Cond == Condition::None)
    return 0;
  uint32_t Bits = 0;
  for (unsigned Index : getRegionOperands(MI)) {
    Type Ty = getRegion(MI, Index).Ty;
    if (isFloat(Ty))
      Bits |= Ty == Type::DF                      ? DoubleDenormals
              : Ty == Type::F                     ? FloatDenormals
              : Ty == Type::HF || Ty == Type::HF2 ? HalfDenormals
                                                  : BFloatDenormals;
  }
  return Bits;
}
