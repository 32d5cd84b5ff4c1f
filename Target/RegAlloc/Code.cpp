// Works out what each instruction does to virtual registers. All that the
// allocator knows about single opcodes is here.

#include "RegAlloc/Code.h"
#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"

using namespace llvm;
using namespace llvm::Gen;

static bool isVirtual(const MachineOperand &MO) {
  return MO.isReg() && MO.getReg().isVirtual();
}

bool Gen::isPlainMove(const MachineInstr &MI) {
  return MI.getOpcode() == MOV && !getPredicate(MI) && !getCondFlag(MI) &&
         !getControl(MI).Saturate &&
         MI.getNumOperands() == MI.getNumExplicitOperands();
}

MachineInstr *Gen::getConstantDef(Register Reg,
                                  const MachineRegisterInfo &MRI) {
  MachineOperand *Def = MRI.getOneDef(Reg);
  MachineInstr *MI = Def ? Def->getParent() : nullptr;
  return MI && isPlainMove(*MI) && !MI->getOperand(2).isReg() ? MI : nullptr;
}

const MachineInstr *Gen::getRepeatedConstant(const Code &C,
                                             const Access &Write) {
  const Access &Read = getCopySource(Write);
  const RegisterLayout &Source = C[Read.Reg];
  MachineInstr *Def = getConstantDef(Read.Reg, C.getFunction().getRegInfo());
  if (!Def || unsigned(Read.End - Read.Begin) != Source.getBytes() ||
      (!Source.isUniform() && getControl(*Def).NoMask == Write.IsMasked))
    return nullptr;
  // A vector immediate needs an aligned destination.
  return getRegion(*Def, 2).Ty < Gen::Type::UV ? Def : nullptr;
}

/// The bytes between neighbouring lanes, or -1 if that varies.
static int getLaneStride(const Region &R, unsigned Lanes) {
  if (R.Width > 1 && R.Width < Lanes && R.VStride != R.Width * R.HStride)
    return -1;
  return (R.Width > 1 ? R.HStride : R.VStride) * getSize(R.Ty);
}

/// The bytes from the first element to the end of the last.
static unsigned getSpannedBytes(const Region &R, unsigned Lanes) {
  return R.getLaneOffset(Lanes - 1) - R.Offset + getSize(R.Ty);
}

class Code::Describer {
public:
  explicit Describer(Code &C)
      : C(C), MRI(C.MF.getRegInfo()), SIMDWidth(getInfo(C.MF).SIMDWidth) {}

  void describe(const MachineInstr &MI);

private:
  RegisterLayout &getLayout(Register Reg);
  Access &add(const MachineInstr &MI, unsigned Operand, unsigned Begin,
              unsigned Bytes);
  Access &addWhole(const MachineInstr &MI, unsigned Operand);
  Access &addRegion(const MachineInstr &MI, unsigned Operand, const Region &R,
                    Control Lanes);
  Access &addBlock(const MachineInstr &MI, unsigned Operand, unsigned Bytes);
  bool followsLanes(Register Reg, const Region &R, Control Lanes);
  void markCopy(const Region &From, const Region &To, unsigned Lanes);

  void describeCopy(const MachineInstr &MI);
  void describeCollect(const MachineInstr &MI);
  void describeSend(const MachineInstr &MI);
  void describeDPAS(const MachineInstr &MI);
  void describeALU(const MachineInstr &MI);
  void describeImplicitReads(const MachineInstr &MI, unsigned First);

  Code &C;
  const unsigned GRFBytes = C.GRFBytes;
  const MachineRegisterInfo &MRI;
  unsigned SIMDWidth;
};

RegisterLayout &Code::Describer::getLayout(Register Reg) {
  RegisterLayout &L = C.Layouts[Reg.virtRegIndex()];
  if (L.NumParts)
    return L;
  Shape S = getShape(Reg, MRI);
  unsigned Bytes = S.getBytes(SIMDWidth);
  L.ElementBytes = S.PerLane ? S.ElementBytes : 0;
  L.PartBytes = S.PerLane ? std::max(S.getPlaneBytes(SIMDWidth), GRFBytes) : 4;
  L.NumParts = divideCeil(Bytes, L.PartBytes);
  L.Alignment = S.PerLane ? GRFBytes : std::min(Bytes, GRFBytes);
  L.IsMasked = S.PerLane;
  for (const MachineInstr &Def : MRI.def_instructions(Reg))
    L.IsPhi |= Def.getParent() != MRI.def_instr_begin(Reg)->getParent();
  C.Registers.push_back(Reg);
  return L;
}

Access &Code::Describer::add(const MachineInstr &MI, unsigned Operand,
                             unsigned Begin, unsigned Bytes) {
  const MachineOperand &MO = MI.getOperand(Operand);
  unsigned Size = getLayout(MO.getReg()).getBytes();
  Access &A = C.Accesses.emplace_back();
  A.Reg = MO.getReg();
  A.Operand = Operand;
  A.Begin = std::min(Begin, Size);
  A.End = std::min(Begin + Bytes, Size);
  A.IsWrite = MO.isDef();
  return A;
}

Access &Code::Describer::addWhole(const MachineInstr &MI, unsigned Operand) {
  Shape S = getShape(MI.getOperand(Operand).getReg(), MRI);
  Access &A = add(MI, Operand, 0, S.getBytes(SIMDWidth));
  A.IsMasked = S.PerLane;
  return A;
}

/// Whether each lane of \p R stays within that lane's element of \p Reg.
bool Code::Describer::followsLanes(Register Reg, const Region &R,
                                   Control Lanes) {
  unsigned ElementBytes = getLayout(Reg).ElementBytes;
  return ElementBytes &&
         getLaneStride(R, Lanes.ExecSize) == int(ElementBytes) &&
         R.Offset / ElementBytes % SIMDWidth == Lanes.ChannelOffset;
}

Access &Code::Describer::addRegion(const MachineInstr &MI, unsigned Operand,
                                   const Region &R, Control Lanes) {
  Access &A = add(MI, Operand, R.Offset, getSpannedBytes(R, Lanes.ExecSize));
  A.IsMasked = !Lanes.NoMask && followsLanes(A.Reg, R, Lanes);
  return A;
}

/// An operand of send or dpas.
Access &Code::Describer::addBlock(const MachineInstr &MI, unsigned Operand,
                                  unsigned Bytes) {
  Access &A = add(MI, Operand, getRegion(MI, Operand).Offset, Bytes);
  RegisterLayout &L = getLayout(A.Reg);
  Control Lanes = getControl(MI);
  // A padded address starts on an even GRF, as Intel's do.
  bool IsPadded = Lanes.ExecSize == 1 && Operand == SendOperand::Address;
  L.Alignment = std::max<unsigned>(L.Alignment, IsPadded ? Bytes : GRFBytes);
  A.IsMasked = !Lanes.NoMask && Lanes.ExecSize == SIMDWidth &&
               A.Begin % L.PartBytes == 0 && !L.isUniform();
  return A;
}

/// The last two accesses are a move's read and write.
void Code::Describer::markCopy(const Region &From, const Region &To,
                               unsigned Lanes) {
  Access &Write = C.Accesses.back();
  const Access &Read = getCopySource(Write);
  const RegisterLayout &Src = getLayout(Read.Reg), &Dst = getLayout(Write.Reg);
  unsigned Size = getSize(To.Ty);
  auto CoversParts = [&](const Access &A, const Region &R) {
    return (Lanes == 1 || getLaneStride(R, Lanes) == int(Size)) &&
           A.Begin % Dst.PartBytes == 0 && A.End % Dst.PartBytes == 0 &&
           unsigned(A.End - A.Begin) == Lanes * Size;
  };
  bool Converts = From.Ty != To.Ty && (isFloat(From.Ty) || isFloat(To.Ty) ||
                                       getSize(From.Ty) != Size);
  Write.IsCopy = !Converts && !From.hasModifier() &&
                 Src.ElementBytes == Dst.ElementBytes &&
                 CoversParts(Read, From) && CoversParts(Write, To);
}

void Code::Describer::describeCopy(const MachineInstr &MI) {
  Register From = MI.getOperand(1).getReg(), To = MI.getOperand(0).getReg();
  if (From.isVirtual()) {
    addWhole(MI, 1);
    addWhole(MI, 0).IsCopy = MI.getNumOperands() == 2;
    return;
  }
  addWhole(MI, 0);
  if (!isReservedGRF(From, C.MF))
    getLayout(To).Fixed = From;
}

void Code::Describer::describeCollect(const MachineInstr &MI) {
  bool IsUniform = getLayout(MI.getOperand(0).getReg()).isUniform();
  Control Lanes = IsUniform ? Control::scalar() : Control::lanes(SIMDWidth);
  unsigned End = MI.getNumExplicitOperands();
  if (End == 1)
    addWhole(MI, 0);
  for (unsigned I = 1; I < End; I += CollectPieceOperands) {
    Region From = getRegion(MI, I), To = getRegion(MI, I + 1);
    // The pieces become moves, one after another.
    if (isVirtual(MI.getOperand(I)))
      addRegion(MI, I, From, Lanes).IsLate = true;
    addRegion(MI, 0, To, Lanes).Operand = I;
    if (isVirtual(MI.getOperand(I)) && End == MI.getNumOperands())
      markCopy(From, To, Lanes.ExecSize);
  }
}

void Code::Describer::describeSend(const MachineInstr &MI) {
  for (unsigned Operand : {SendOperand::Address, SendOperand::Data})
    if (isVirtual(MI.getOperand(Operand)))
      addBlock(MI, Operand, getPayloadLength(MI, Operand) * GRFBytes).IsLate =
          getDevice(C.MF).has(Erratum::SendOverlap);
  if (isVirtual(MI.getOperand(SendOperand::ExDesc)))
    add(MI, SendOperand::ExDesc, MI.getOperand(SendOperand::ExDescSub).getImm(),
        4);

  if (!isVirtual(MI.getOperand(SendOperand::Dst)))
    return;
  // Even a small result takes whole GRFs.
  unsigned Bytes = getPayloadLength(MI, SendOperand::Dst) * GRFBytes;
  RegisterLayout &L = getLayout(MI.getOperand(SendOperand::Dst).getReg());
  L.NumParts = std::max<unsigned>(
      L.NumParts,
      divideCeil(getRegion(MI, SendOperand::Dst).Offset + Bytes, L.PartBytes));
  addBlock(MI, SendOperand::Dst, Bytes);
}

void Code::Describer::describeDPAS(const MachineInstr &MI) {
  constexpr unsigned Accumulator = 2, B = 4, A = 6;
  constexpr unsigned Columns = 16, Depth = 8;
  unsigned Rows = getControl(MI).Function;
  auto Add = [&](unsigned Operand, unsigned Bytes) {
    if (!isVirtual(MI.getOperand(Operand)))
      return;
    Access &New = addBlock(MI, Operand, Bytes);
    // All lanes of a sub-group reach a dpas, so none is waiting.
    New.IsMasked = !getLayout(New.Reg).isUniform();
    New.IsLate = Operand == Accumulator ? New.Reg != MI.getOperand(0).getReg()
                                        : !New.IsWrite;
  };
  Add(Accumulator, Rows * Columns * getSize(getRegion(MI, Accumulator).Ty));
  Add(B, Depth * GRFBytes);
  Add(A, Rows * Depth * 4);
  Add(0, Rows * Columns * getSize(getRegion(MI, 0).Ty));
}

void Code::Describer::describeALU(const MachineInstr &MI) {
  Form F = getForm(MI);
  Control Lanes = getControl(MI);
  bool IsShuffle = MI.getOpcode() == SHUFFLE;
  bool Writes = F.hasDst() && isVirtual(MI.getOperand(0));
  Region To = Writes ? getRegion(MI, 0) : Region();
  Register Dst = Writes ? MI.getOperand(0).getReg() : Register();

  // An instruction that runs in one pass reads everything before it writes.
  bool IsOnePass =
      Lanes.ExecSize <= 16 &&
      To.Offset % GRFBytes + getSpannedBytes(To, Lanes.ExecSize) <= GRFBytes;
  for (unsigned N = 0; N != F.getNumSources(); ++N)
    IsOnePass &=
        getSpannedBytes(getRegion(MI, F.source(N)), Lanes.ExecSize) <= GRFBytes;

  for (unsigned N = 0; N != F.getNumSources(); ++N) {
    unsigned Operand = F.source(N);
    if (!isVirtual(MI.getOperand(Operand)))
      continue;
    Region From = getRegion(MI, Operand);
    Access &Read = addRegion(MI, Operand, From,
                             IsShuffle && N == 0
                                 ? Control::lanes(SIMDWidth, /*NoMask=*/true)
                                 : Lanes);
    if (!Writes)
      continue;
    bool HasSameLanes =
        followsLanes(Read.Reg, From, Lanes) && followsLanes(Dst, To, Lanes) &&
        getLayout(Read.Reg).ElementBytes == getLayout(Dst).ElementBytes;
    Read.IsLate =
        MI.getOperand(0).isEarlyClobber() || !(IsOnePass || HasSameLanes);
  }
  if (!Writes)
    return;
  addRegion(MI, 0, To, Lanes);
  if (isPlainMove(MI) && isVirtual(MI.getOperand(2)))
    markCopy(getRegion(MI, 2), To, Lanes.ExecSize);
}

/// An implicit use of the destination keeps what the instruction leaves
/// unwritten in the parts that it touches. Any other reads a whole register.
void Code::Describer::describeImplicitReads(const MachineInstr &MI,
                                            unsigned First) {
  unsigned Last = C.Accesses.size();
  for (const MachineOperand &MO : MI.implicit_operands()) {
    if (!isVirtual(MO))
      continue;
    if (!MI.definesRegister(MO.getReg(), nullptr)) {
      addWhole(MI, MO.getOperandNo());
      continue;
    }
    for (unsigned I = First; I != Last; ++I)
      if (Access Write = C.Accesses[I]; Write.IsWrite) {
        Access &Read =
            add(MI, MO.getOperandNo(), Write.Begin, Write.End - Write.Begin);
        Read.IsMasked = Write.IsMasked;
        Read.IsKept = true;
      }
  }
}

void Code::Describer::describe(const MachineInstr &MI) {
  unsigned First = C.Accesses.size();
  if (MI.isCopy())
    describeCopy(MI);
  else if (MI.isImplicitDef())
    addWhole(MI, 0);
  else if (MI.getOpcode() == COLLECT)
    describeCollect(MI);
  else if (MI.getOpcode() == DPAS)
    describeDPAS(MI);
  else if (getForm(MI).isSend())
    describeSend(MI);
  else if (getForm(MI).hasRegions())
    describeALU(MI);
  describeImplicitReads(MI, First);

  for (const Access &A : drop_begin(C.Accesses, First))
    getLayout(A.Reg).IsMasked &= A.IsMasked;
  if (MI.isCopy())
    return;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && isGRF(MO.getReg()) &&
        !is_contained(C.ReservedGRFs, getGRFNumber(MO.getReg())))
      C.ReservedGRFs.push_back(getGRFNumber(MO.getReg()));
}

Code::Code(MachineFunction &MF, const PhysicalCFG &CFG)
    : GRFBytes(getDevice(MF).GRFBytes), MF(MF), CFG(CFG),
      Layouts(MF.getRegInfo().getNumVirtRegs()) {
  append_range(ReservedGRFs, seq(getDevice(MF).getNumReservedGRFs()));
  Describer D(*this);
  auto Append = [&](MachineInstr *MI) {
    Instrs.push_back(MI);
    FirstAccess.push_back(Accesses.size());
  };
  for (MachineBasicBlock &MBB : MF) {
    BlockStarts.push_back(size());
    Append(nullptr);
    for (MachineInstr &MI : MBB) {
      Append(&MI);
      D.describe(MI);
    }
  }
  BlockStarts.push_back(size());
  FirstAccess.push_back(Accesses.size());

  for (Register Reg : Registers) {
    RegisterLayout &L = Layouts[Reg.virtRegIndex()];
    L.FirstPart = NumParts;
    NumParts += L.NumParts;
  }
}
