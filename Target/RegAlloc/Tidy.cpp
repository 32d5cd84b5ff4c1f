// Saves instructions once the registers are known: drops moves whose result is
// still there, and joins two instructions on neighbouring registers into one.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Core/Verifier.h"
#include "RegAlloc/Steps.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::Gen;

static bool isGRFMove(const MachineInstr &MI) {
  if (!isPlainMove(MI) || !isGRF(MI.getOperand(0).getReg()))
    return false;
  const MachineOperand &Source = MI.getOperand(2);
  return Source.isImm() || (Source.isReg() && isGRF(Source.getReg()));
}

static void dropRepeatedMoves(MachineFunction &MF, const PhysicalCFG &CFG) {
  struct Write {
    const MachineInstr *MI = nullptr;
    unsigned Time = 0;
  };
  std::array<Write, NumStorageUnits> Latest;
  unsigned Now = 0, Forgotten = 0;
  auto IsRepeated = [&](const MachineInstr &MI) {
    auto [Earlier, Time] = Latest[getGRFNumber(MI.getOperand(0).getReg())];
    return Time > Forgotten && Earlier->isIdenticalTo(MI) &&
           all_of(getFootprint(MI), [&, Time = Time](const RegisterAccess &A) {
             return A.IsWrite ? Latest[A.Unit].Time == Time
                              : Latest[A.Unit].Time < Time;
           });
  };

  for (MachineBasicBlock &MBB : MF) {
    if (!CFG[MBB].Continues)
      Forgotten = Now;
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (isGRFMove(MI) && IsRepeated(MI)) {
        MI.eraseFromParent();
      } else if (getForm(MI).hasDst()) {
        ++Now;
        for (const RegisterAccess &A : getFootprint(MI, 0))
          Latest[A.Unit] = {&MI, Now};
      }
    }
  }
}

/// Whether \p MI fills one GRF, lane by lane, with no flag involved.
static bool canBeHalf(const MachineInstr &MI) {
  return getForm(MI).hasDst() && !MI.isPseudo() && !getForm(MI).isSend() &&
         MI.getOpcode() != DPAS &&
         getControl(MI).ExecSize == getInfo(*MI.getMF()).SIMDWidth &&
         !getPredicate(MI) && !getCondFlag(MI) &&
         isGRF(MI.getOperand(0).getReg()) &&
         getRegion(MI, 0).getLaneOffset(getControl(MI).ExecSize) ==
             int(getGRFBytes(MI));
}

static bool areHalves(const MachineInstr &Low, const MachineInstr &High) {
  if (Low.getOpcode() != High.getOpcode() ||
      getControl(Low).pack() != getControl(High).pack())
    return false;
  return all_of(getRegionOperands(Low), [&](unsigned Index) {
    const MachineOperand &A = Low.getOperand(Index),
                         &B = High.getOperand(Index);
    Region R = getRegion(Low, Index);
    if (R != getRegion(High, Index) || R.Mode != Addressing::Direct)
      return false;
    if (R.isScalar())
      return A.isIdenticalTo(B);
    return isGRF(A.getReg()) && B.getReg() == A.getReg() + 1 && R.Width == 1 &&
           R.getLaneOffset(getControl(Low).ExecSize) - R.Offset ==
               int(getGRFBytes(Low));
  });
}

/// Makes \p Low do the work of its other half too, with no mask.
static bool widen(MachineInstr &Low) {
  Control Half = getControl(Low), Whole = Half;
  Whole.ExecSize *= 2;
  Whole.ChannelOffset = 0;
  Whole.NoMask = true;
  setControl(Low, Whole);
  if (!findBrokenRule(Low))
    return true;
  setControl(Low, Half);
  return false;
}

/// Whether \p MI puts a constant or a copy in one dword.
static bool isDwordMove(const MachineInstr &MI) {
  using Gen::Type;
  if (!isGRFMove(MI) || getControl(MI).pack() != Control::scalar().pack())
    return false;
  Region To = getRegion(MI, 0), From = getRegion(MI, 2);
  bool IsWordConstant =
      MI.getOperand(2).isImm() && (From.Ty == Type::UW || From.Ty == Type::W);
  return getSize(To.Ty) == 4 && !From.hasModifier() &&
         (isFloat(To.Ty)
              ? From.Ty == To.Ty
              : From.Ty == Type::UD || From.Ty == Type::D || IsWordConstant);
}

/// Makes two dword moves one of a qword, in \p Low.
static bool pack(MachineInstr &Low, const MachineInstr &High) {
  auto AreHalves = [&](unsigned Index) {
    Operand A(Low, Index), B(High, Index);
    return A.isReg() && B.isReg() && A.getReg() == B.getReg() &&
           A.Rgn.Offset % 8 == 0 && B.Rgn.Offset == A.Rgn.Offset + 4;
  };
  auto GetConstant = [](const MachineInstr &MI) -> uint32_t {
    int64_t Bits = MI.getOperand(2).getImm();
    return getRegion(MI, 2).Ty == Gen::Type::W ? int16_t(Bits) : Bits;
  };
  bool AreConstants = Low.getOperand(2).isImm() && High.getOperand(2).isImm();
  if (!AreHalves(0) || !(AreConstants || AreHalves(2)))
    return false;
  if (AreConstants)
    Low.getOperand(2).setImm(Make_64(GetConstant(High), GetConstant(Low)));
  setRegion(Low, 0,
            Region::strided(Gen::Type::UQ, 1, getRegion(Low, 0).Offset));
  setRegion(Low, 2, Region::scalar(Gen::Type::UQ, getRegion(Low, 2).Offset));
  return true;
}

/// Whether \p Later can run at the same time as \p Earlier.
static bool canHoist(const MachineInstr &Later, const MachineInstr &Earlier) {
  Footprint Own = getFootprint(Later);
  Own.push_back({~uint64_t(0), StateUnit, /*IsWrite=*/false});
  for (const MachineInstr *MI = &Earlier; MI != &Later; MI = MI->getNextNode())
    for (const RegisterAccess &A : getFootprint(*MI))
      for (const RegisterAccess &B : Own)
        if ((A.IsWrite || B.IsWrite) && A.overlaps(B))
          return false;
  return true;
}

/// \p NeedsMask tells the GRFs that hold something in their disabled lanes.
static void joinPairs(MachineBasicBlock &MBB,
                      function_ref<bool(unsigned)> NeedsMask) {
  constexpr unsigned MaxDistance = 24;
  unsigned GRFBytes = getDevice(*MBB.getParent()).GRFBytes;
  bool IsNarrow = 4 * getInfo(*MBB.getParent()).SIMDWidth == GRFBytes;
  // The latest instruction without a partner, by the address that it writes.
  DenseMap<unsigned, std::pair<MachineInstr *, unsigned>> Singles;
  unsigned Position = 0;
  for (MachineInstr &MI : make_early_inc_range(MBB)) {
    ++Position;
    bool IsHalf = IsNarrow && canBeHalf(MI);
    if (!IsHalf && !isDwordMove(MI))
      continue;
    unsigned GRF = getGRFNumber(MI.getOperand(0).getReg());
    if (!getControl(MI).NoMask && NeedsMask(GRF))
      continue;

    unsigned Address = GRF * GRFBytes + getRegion(MI, 0).Offset;
    unsigned Bytes = IsHalf ? GRFBytes : 4;
    auto JoinWith = [&](unsigned OtherAddress) {
      auto [Earlier, At] = Singles.lookup(OtherAddress);
      if (!Earlier || Position - At > MaxDistance ||
          getControl(*Earlier).ExecSize != getControl(MI).ExecSize ||
          Earlier->getOpcode() != MI.getOpcode())
        return false;
      MachineInstr &Low = OtherAddress < Address ? *Earlier : MI;
      MachineInstr &High = OtherAddress < Address ? MI : *Earlier;
      if ((IsHalf && !areHalves(Low, High)) || !canHoist(MI, *Earlier) ||
          !(IsHalf ? widen(Low) : pack(Low, High)))
        return false;
      MI.moveBefore(Earlier);
      High.eraseFromParent();
      Singles.erase(OtherAddress);
      return true;
    };
    if (!JoinWith(Address - Bytes) && !JoinWith(Address + Bytes))
      Singles[Address] = {&MI, Position};
  }
}

void Gen::tidy(const Code &C, const Plan &P, const Assignment &Addresses) {
  if (C.getFunction().getTarget().getOptLevel() == CodeGenOptLevel::None)
    return;
  unsigned GRFBytes = C.GRFBytes;
  std::array<Range, MaxGRFs> Disabled;
  for (auto [W, Address] : zip(P.Webs, Addresses.Addresses))
    for (unsigned Byte = 0; Byte != W.Waiting.size() * W.ColumnBytes;
         Byte += GRFBytes)
      Disabled[(Address + Byte) / GRFBytes].add(
          W.Waiting[Byte / W.ColumnBytes]);
  // A partial write may be keeping the lanes of a NoMask one.
  for (unsigned Index : seq(C.size()))
    for (const Access &A : C.getAccesses(Index))
      if (A.IsKept && !C[A.Reg].IsMasked) {
        unsigned Address = Addresses[P.Accesses[C.getNumber(A)]];
        for (unsigned Byte = A.Begin; Byte < A.End; Byte += 4)
          Disabled[(Address + Byte) / GRFBytes].add(
              {getReadSlot(Index), getWriteSlot(Index)});
      }

  dropRepeatedMoves(C.getFunction(), C.getCFG());
  for (MachineBasicBlock &MBB : C.getFunction())
    joinPairs(MBB, [&](unsigned GRF) {
      unsigned Block = MBB.getNumber();
      return Disabled[GRF].conflicts(
          {C.getStartSlot(Block), C.getEndSlot(Block)});
    });
}
