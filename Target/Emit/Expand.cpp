// Expands the pseudo-instructions that need the accumulator, a0 or a fixed GRF,
// and those on pairs of halves. WAIT stays until the scoreboard turns it into a
// wait.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Emit/Passes.h"
#include "Emit/Split.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

// Byte offsets in a0. A uniform shuffle takes its first word, and a per-lane
// one all of it.
static constexpr unsigned SurfaceAddress = 4;
static constexpr unsigned ScratchAddress = 8;

/// The low 16 bits of each element.
static Operand getLowWords(Operand Op) {
  if (!Op.isReg())
    return Operand::immediate(Gen::Type::UW, Op.Value.getImm());
  unsigned Words = getSize(Op.Rgn.Ty) / 2;
  Op.Rgn.VStride *= Words;
  Op.Rgn.HStride *= Words;
  Op.Rgn.Ty = Gen::Type::UW;
  return Op;
}

static void expandMultiply(MachineInstr &Whole) {
  for (MachineInstr *MI : splitInstruction(Whole)) {
    Control C = getControl(*MI);
    Operand A(*MI, 2), B(*MI, 4);
    Control Partial = Control::lanes(C.ExecSize, /*NoMask=*/true);
    Partial.ChannelOffset = C.ChannelOffset;
    Builder Build(*MI);
    Build.build(MUL, Partial, {ACC0, Region::strided(A.Rgn.Ty, 1)},
                {A, getLowWords(B)});
    Build.build(MI->getOpcode() == MUL_LO ? MACL : MACH, C, Operand(*MI, 0),
                {A, B}, getPredicate(*MI));
    MI->eraseFromParent();
  }
}

/// The halves of 16 lanes become 32 lanes, which no mask selects.
static void expandHalves(MachineInstr &Whole) {
  for (MachineInstr *MI : splitInstruction(Whole)) {
    Control C = getControl(*MI);
    C.ExecSize *= 2;
    setControl(*MI, C);
    for (unsigned Index : getRegionOperands(*MI)) {
      Region R = getRegion(*MI, Index);
      R.Ty = Gen::Type::HF;
      setRegion(*MI, Index, R);
    }
  }
}

/// gen-constrain has turned the lane numbers into byte offsets.
static void expandShuffle(MachineInstr &MI) {
  Control C = getControl(MI);
  Operand Dst(MI, 0), Source(MI, 2), Offsets(MI, 4);
  unsigned Width = getInfo(*MI.getMF()).SIMDWidth;
  unsigned GRFBytes = getGRFBytes(MI);
  Builder B(MI);
  if (Source.Rgn.isScalar()) {
    B.build(MOV, C, Dst, {Source}, getPredicate(MI));
    return MI.eraseFromParent();
  }

  // Indirect moves take neither floats nor 64-bit types.
  unsigned Dwords = getSize(Dst.Rgn.Ty) / 4;
  Dst.Rgn.Ty = Gen::Type::UD;
  Dst.Rgn.VStride *= Dwords;
  bool IsUniform = Offsets.Rgn.isScalar();
  unsigned Base = getGRFNumber(Source.getReg()) * GRFBytes + Source.Rgn.Offset;
  unsigned Lanes = IsUniform ? C.ExecSize : std::min<unsigned>(C.ExecSize, 16);
  for (unsigned First = 0; First != C.ExecSize; First += Lanes) {
    B.build(ADD, Control::lanes(IsUniform ? 1 : Lanes, /*NoMask=*/true),
            {A0, Region::strided(Gen::Type::UW, 1)},
            {slice(Offsets, First, Lanes, GRFBytes),
             Operand::immediate(Gen::Type::UW, Base)});
    for (unsigned Part = 0; Part != Dwords; ++Part) {
      Operand To = slice(Dst, First, Lanes, GRFBytes);
      To.Rgn.Offset += 4 * Part;
      Operand From(A0, Region::scalar(Gen::Type::UD, 4 * Part));
      From.Rgn.Mode =
          IsUniform ? Addressing::Indirect : Addressing::IndirectPerRow;
      MachineInstrBuilder Move(
          *MI.getMF(),
          B.build(MOV, slice(C, First, Lanes), To, {From}, getPredicate(MI)));
      Register FirstGRF = slice(Source, 0, Width, GRFBytes).getReg();
      for (unsigned N = 0; N != getSpan(Source.Rgn, 0, Width, GRFBytes); ++N)
        Move.addReg(FirstGRF + N, RegState::Implicit);
    }
  }
  MI.eraseFromParent();
}

/// The one of the last 16 GRFs that the end of the block has left alone for
/// longest, so that writing it waits for nothing.
static Register chooseLastPayload(MachineInstr &End) {
  unsigned First = getInfo(*End.getMF()).GRFCount - 16;
  uint16_t Unused = 0xFFFF;
  for (const MachineInstr &MI : reverse(*End.getParent()))
    for (const RegisterAccess &Access : getFootprint(MI))
      if (Access.Unit - First < 16 && !has_single_bit(Unused))
        Unused &= ~(1 << (Access.Unit - First));
  return getGRF(First + countr_zero(Unused));
}

static void expandEnd(MachineInstr &MI) {
  Builder B(MI);
  Message M;
  M.Unit = SFID::Gateway;
  M.Desc = EndOfThreadDesc;
  Operand Header(R0, Region::strided(Gen::Type::UD, 1));
  M.Address = {chooseLastPayload(MI), Header.Rgn};
  B.build(MOV, Control::lanes(getGRFBytes(MI) / 4, /*NoMask=*/true), M.Address,
          {Header});
  Control C = Control::scalar();
  C.EndOfThread = true;
  B.send(C, M);
  MI.eraseFromParent();
}

static void setScratchSurface(Builder B) {
  using Gen::Type;
  Operand Out(A0, Region::strided(Type::UD, 1, ScratchAddress));
  Operand In(A0, Region::scalar(Type::UD, ScratchAddress));
  B.build(AND, Control::scalar(), Out,
          {{R0, Region::scalar(Type::UD, 20)},
           Operand::immediate(Type::UD, ~0x3FFu)});
  B.build(SHR, Control::scalar(), Out, {In, Operand::immediate(Type::UW, 4)});
}

static bool hasRegisterExDesc(const MachineInstr &MI) {
  return getForm(MI).isSend() && MI.getOperand(SendOperand::ExDesc).isReg();
}

static bool usesScratch(const MachineInstr &MI) {
  return hasRegisterExDesc(MI) && !MI.getOperand(SendOperand::ExDesc).getReg();
}

static bool overwrites(const MachineInstr &MI, RegisterAccess Held) {
  return any_of(getFootprint(MI), [&](const RegisterAccess &Access) {
    return Access.IsWrite && Access.overlaps(Held);
  });
}

static RegisterAccess getDword(unsigned Unit, unsigned Byte) {
  return {uint64_t(15) << Byte, uint16_t(Unit), false};
}

/// Moves each register ExDesc to a0, unless the block has put it there already.
static void moveSurfaces(MachineBasicBlock &MBB, bool ScratchIsKept) {
  bool HasScratch = ScratchIsKept;
  std::optional<RegisterAccess> Surface;
  for (MachineInstr &MI : MBB) {
    if (hasRegisterExDesc(MI)) {
      MachineOperand &ExDesc = MI.getOperand(SendOperand::ExDesc);
      MachineOperand &Sub = MI.getOperand(SendOperand::ExDescSub);
      if (usesScratch(MI)) {
        if (!std::exchange(HasScratch, true))
          setScratchSurface(Builder(MI));
        Sub.setImm(ScratchAddress);
      } else if (isGRF(ExDesc.getReg())) {
        RegisterAccess Needed =
            getDword(getGRFNumber(ExDesc.getReg()), Sub.getImm());
        if (!Surface || !Surface->overlaps(Needed))
          Builder(MI).build(
              MOV, Control::scalar(),
              {A0, Region::strided(Gen::Type::UD, 1, SurfaceAddress)},
              {{ExDesc.getReg(), Region::scalar(Gen::Type::UD, Sub.getImm())}});
        Surface = Needed;
        Sub.setImm(SurfaceAddress);
      }
      ExDesc.setReg(A0);
    }
    if (HasScratch && !ScratchIsKept)
      HasScratch = !overwrites(MI, getDword(AddressUnit, ScratchAddress));
    if (Surface && (overwrites(MI, *Surface) ||
                    overwrites(MI, getDword(AddressUnit, SurfaceAddress))))
      Surface.reset();
  }
}

void ExpandPseudos::run(MachineFunction &MF) {
  bool NeedsScratch = false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      NeedsScratch |= usesScratch(MI);
      if (MI.getOpcode() == MUL_LO || MI.getOpcode() == MUL_HI)
        expandMultiply(MI);
      else if (MI.getOpcode() == SHUFFLE)
        expandShuffle(MI);
      else if (MI.getOpcode() == END)
        expandEnd(MI);
      else if (getForm(MI).hasDst() && getRegion(MI, 0).Ty == Gen::Type::HF2)
        expandHalves(MI);
    }

  bool ScratchIsKept =
      NeedsScratch &&
      none_of(MF.getRegInfo().def_instructions(A0), [](const MachineInstr &MI) {
        return overwrites(MI, getDword(AddressUnit, ScratchAddress));
      });
  for (MachineBasicBlock &MBB : MF)
    moveSurfaces(MBB, ScratchIsKept);
  if (ScratchIsKept) {
    MachineBasicBlock *Second = getInfo(MF).SecondEntry;
    MachineBasicBlock &Entry = Second ? *Second : MF.front();
    setScratchSurface(Builder(Entry, Entry.begin()));
  }
}
