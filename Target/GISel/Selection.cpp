// Dispatches selection, and selects the instructions that only move bits.

#include "GISel/Selection.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

using namespace llvm;
using namespace llvm::Gen;

bool Gen::canAbsorb(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  Register Reg = MI.getOperand(0).getReg();
  return MRI.hasOneNonDBGUse(Reg) &&
         MRI.use_instr_nodbg_begin(Reg)->getParent() == MI.getParent();
}

Selection::Selection(MachineFunction &MF)
    : Builder(MF.front(), MF.front().begin()), MF(MF), MRI(MF.getRegInfo()),
      Info(getInfo(MF)), TheDevice(getDevice(MF)), Width(Info.SIMDWidth) {
  auto Diverges = [&](const MachineBasicBlock *Block) {
    return any_of(Block->terminators(), [&](const MachineInstr &MI) {
      return MI.getOpcode() == G_BRCOND && isPerLane(MI.getOperand(0).getReg());
    });
  };
  HasDivergentBranch = any_of(make_pointer_range(MF), Diverges);
  if (HasDivergentBranch)
    for (auto Blocks = scc_begin(&MF); !Blocks.isAtEnd(); ++Blocks)
      if (Blocks.hasCycle() && any_of(*Blocks, Diverges))
        InDivergentLoop.insert_range(*Blocks);
}

/// The bytes of one element. A boolean fills a dword.
unsigned Selection::getBytes(Register Reg) const {
  unsigned Bits = MRI.getType(Reg).getScalarSizeInBits();
  return Bits == 1 ? 4 : Bits / 8;
}

Control Selection::getLanes(Register Dst) const {
  return isPerLane(Dst) ? Control::lanes(Width) : Control::scalar();
}

Register Selection::createRegister(Shape S) {
  return MRI.createVirtualRegister(getRegClass(S));
}

/// A register for a scalar of \p Bytes that is per-lane if \p Reg is.
Register Selection::createLike(Register Reg, unsigned Bytes) {
  return createRegister({isPerLane(Reg), std::max(Bytes, 4u), 1});
}

Operand Selection::getDst(Register Reg, Type Ty, unsigned Offset) const {
  unsigned Stride = getShape(Reg, MRI).ElementBytes / getSize(Ty);
  return {Reg, Region::strided(Ty, std::max(Stride, 1u), Offset)};
}

/// \p Reg as a source, with nothing folded.
Operand Selection::getWhole(Register Reg, Type Ty, unsigned Offset) const {
  return isPerLane(Reg) ? getDst(Reg, Ty, Offset)
                        : Operand(Reg, Region::scalar(Ty, Offset));
}

MachineInstr &Selection::emit(unsigned Opcode, const Operand &Dst,
                              ArrayRef<Operand> Sources) {
  return build(Opcode, getLanes(Dst.getReg()), Dst, Sources);
}

MachineInstrBuilder Selection::emitPseudo(unsigned Opcode) {
  return BuildMI(*MBB, InsertPt, Loc,
                 MF.getSubtarget().getInstrInfo()->get(Opcode));
}

void Selection::complete(MachineInstr &MI) const {
  Register Dst = MI.getOperand(0).getReg();
  setRegion(MI, 0, getDst(Dst, getRegion(MI, 0).Ty).Rgn);
  Control C = getControl(MI), Lanes = getLanes(Dst);
  C.ExecSize = Lanes.ExecSize;
  C.NoMask = Lanes.NoMask;
  setControl(MI, C);
}

/// Builds after the copies of the payload.
Builder Selection::atEntry() {
  MachineBasicBlock &Entry = MF.front();
  return {Entry, find_if_not(Entry, [](const MachineInstr &MI) {
            return MI.isCopy() && MI.getOperand(1).getReg().isPhysical();
          })};
}

/// Sets the scalar \p Dst to the value of \p Src, which may be \p Dst itself if
/// a source region can stand for its definition.
void Selection::emitCopy(Register Dst, Register Src) {
  if (MRI.getVRegDef(Src)->getOpcode() == G_IMPLICIT_DEF) {
    emitPseudo(IMPLICIT_DEF).addDef(Dst);
    return;
  }
  unsigned Bytes = getBytes(Src);
  Operand From = getSource(Src, getIntegerType(Bytes, /*Signed=*/true),
                           FoldImm | FoldNegate | FoldAbs | FoldWords |
                               FoldBytes | (Bytes == 8 ? FoldWiden : 0) |
                               (Dst == Src ? FoldAlways : 0));
  if (From.isReg() && From.getReg().isVirtual() &&
      MRI.getRegClass(From.getReg()) == MRI.getRegClass(Dst) &&
      getSize(From.Rgn.Ty) == Bytes &&
      From.Rgn == getWhole(From.getReg(), From.Rgn.Ty).Rgn) {
    emitPseudo(COPY).addDef(Dst).addUse(From.getReg());
    return;
  }
  emit(MOV, getDst(Dst, Bytes == 8 ? Type::Q : Type::D), From);
}

/// The same for a vector.
void Selection::emitVectorCopy(Register Dst, Register Src) {
  Register Planes = getMessageData(Src, isPerLane(Dst));
  if (Planes == Src)
    emitPseudo(COPY).addDef(Dst).addUse(Src);
  else
    MRI.getOneDef(Planes)->setReg(Dst);
}

/// \p Reg in a register of its own, which is per-lane or uniform as asked.
Register Selection::getInClass(Register Reg, bool PerLane) {
  if (isPerLane(Reg) == PerLane)
    return Reg;
  unsigned Bytes = std::max(getBytes(Reg), 4u);
  Register Copy = createRegister({PerLane, Bytes, 1});
  if (PerLane)
    emitCopy(Copy, Reg);
  else
    emit(MOV, getDst(Copy, getIntegerType(Bytes)),
         getUniform(Reg, getIntegerType(Bytes)));
  return Copy;
}

/// Selects an instruction that a source could fold, as a move of that source.
bool Selection::selectAsSource(MachineInstr &MI) {
  Register Dst = MI.getOperand(0).getReg();
  unsigned Bytes = getBytes(Dst);
  if (Bytes == 8 && MI.getOpcode() != G_SUB)
    return false;
  Operand From =
      getSource(Dst, getIntegerType(Bytes, /*Signed=*/true),
                FoldNegate | FoldAbs | FoldWords | FoldBytes | FoldAlways);
  if (From.getReg() == Dst)
    return false;
  emitCopy(Dst, Dst);
  return true;
}

void Selection::selectPair(Register Dst, const Operand &Low,
                           const Operand &High) {
  Register Half = createLike(Dst, 8);
  emit(MOV, getDst(Half, Type::UD), Low);
  keepRest(emit(MOV, getDst(Dst, Type::UD, 4), High), 0, Half);
}

void Selection::selectGlobal(MachineInstr &MI) {
  Operand Halves[2];
  for (auto [Half, Part] : zip(Halves, ArrayRef{AddressLow, AddressHigh})) {
    Half.Value =
        MachineOperand::CreateGA(MI.getOperand(1).getGlobal(), 0, Part);
    Half.Rgn = Region::scalar(Type::UD);
  }
  selectPair(MI.getOperand(0).getReg(), Halves[0], Halves[1]);
}

bool Selection::selectInstruction(MachineInstr &MI) {
  auto GetReg = [&](unsigned Index) { return MI.getOperand(Index).getReg(); };
  switch (MI.getOpcode()) {
  case G_IMPLICIT_DEF:
    emitPseudo(IMPLICIT_DEF).addDef(GetReg(0));
    return true;
  case COPY:
  case G_FREEZE:
  case G_PTRTOINT:
  case G_CONSTANT_FOLD_BARRIER:
    if (MRI.getType(GetReg(0)).isVector())
      emitVectorCopy(GetReg(0), GetReg(1));
    else
      emitCopy(GetReg(0), GetReg(1));
    return true;
  case G_TRUNC:
    if (MRI.getType(GetReg(0)).getSizeInBits() == 1) {
      Register Bit = createLike(GetReg(0));
      emit(
          AND, getDst(Bit, Type::UD),
          {locate(GetReg(1), Type::UB, 0, 0), Operand::immediate(Type::UD, 1)});
      Operand Negated = getWhole(Bit, Type::D);
      Negated.Rgn.Negate = true;
      emit(MOV, getDst(GetReg(0), Type::D), Negated);
      return true;
    }
    [[fallthrough]];
  case G_CONSTANT:
  case G_FCONSTANT:
  case G_ZEXT:
  case G_SEXT:
  case G_ANYEXT:
  case G_SEXT_INREG:
  case G_ABS:
  case G_EXTRACT_VECTOR_ELT:
  case G_GEN_ARGUMENT:
  case G_GEN_LOCAL_ID:
  case G_GEN_GROUP_ID:
  case G_GEN_LANE_ID:
  case G_GEN_THREAD_ID:
  case G_GEN_THREAD_COUNT:
    emitCopy(GetReg(0), GetReg(0));
    return true;
  case G_UNMERGE_VALUES:
    for (Register Half : {GetReg(0), GetReg(1)})
      if (!MRI.use_empty(Half))
        emitCopy(Half, Half);
    return true;
  case G_MERGE_VALUES:
    selectPair(GetReg(0),
               getSource(GetReg(1), Type::D, FoldImm | FoldWords | FoldBytes),
               getSource(GetReg(2), Type::D, FoldImm | FoldWords | FoldBytes));
    return true;
  case G_GLOBAL_VALUE:
    selectGlobal(MI);
    return true;
  case G_BUILD_VECTOR:
    emitVectorCopy(GetReg(0), GetReg(0));
    return true;

  case G_SUB:
  case G_LSHR:
  case G_ASHR:
    return selectAsSource(MI);
  case G_AND:
    return selectAsSource(MI) || selectBitwise(MI);
  case G_OR:
  case G_XOR:
    return selectBitwise(MI);
  case G_FNEG:
  case G_FABS:
    return selectWideSign(MI);
  case G_GEN_HALF2:
    selectHalves(MI);
    return true;
  case G_FPEXT:
  case G_FPTRUNC:
  case G_FPTOSI:
  case G_FPTOUI:
  case G_FPTOSI_SAT:
  case G_FPTOUI_SAT:
  case G_SITOFP:
  case G_UITOFP:
    return selectWideConversion(MI);

  case G_ICMP:
  case G_FCMP:
    selectCompare(MI);
    return true;
  case G_SELECT:
    if (!selectShufflePair(MI))
      selectSelect(MI);
    return true;
  case G_BRCOND:
    selectBranch(MI);
    return true;

  case G_GEN_LOAD:
  case G_GEN_VOLATILE_LOAD:
  case G_GEN_PREFETCH:
  case G_GEN_STORE:
  case G_GEN_ATOMIC:
    selectMemory(MI);
    return true;
  case G_GEN_BLOCK_LOAD:
  case G_GEN_BLOCK_STORE:
    selectRows(MI);
    return true;
  case G_GEN_BLOCK2D_PAYLOAD:
  case G_GEN_BLOCK2D_MOVE:
    selectBlockPayload(MI);
    return true;
  case G_GEN_BLOCK2D_LOAD:
  case G_GEN_BLOCK2D_PREFETCH:
  case G_GEN_BLOCK2D_STORE:
    selectBlockMessage(MI);
    return true;
  case G_GEN_IMAGE_SAMPLE:
  case G_GEN_IMAGE_LOAD:
  case G_GEN_IMAGE_VOLATILE_LOAD:
  case G_GEN_IMAGE_STORE:
  case G_GEN_IMAGE_VOLATILE_STORE:
  case G_GEN_IMAGE_ATOMIC:
    selectImage(MI);
    return true;
  case G_GEN_IMAGE_BLOCK_LOAD:
  case G_GEN_IMAGE_BLOCK_STORE:
    selectImageBlock(MI);
    return true;
  case G_GEN_DPAS:
    selectMatrix(MI);
    return true;
  case G_GEN_BARRIER:
  case G_GEN_BARRIER_ARRIVE:
  case G_GEN_BARRIER_WAIT:
    selectBarrier(MI.getOpcode());
    return true;
  case G_GEN_FENCE:
    selectFence(MI);
    return true;
  case G_GEN_TRAP:
    selectTrap();
    return true;

  case G_GEN_BALLOT: {
    Register Mask = emitBallot(GetReg(1));
    emitPseudo(COPY).addDef(GetReg(0)).addUse(Mask);
    return true;
  }
  case G_GEN_READ_FIRST: {
    Type Ty = getIntegerType(std::max(getBytes(GetReg(0)), 4u));
    emit(MOV, getDst(GetReg(0), Ty), getUniform(GetReg(1), Ty));
    return true;
  }
  case G_GEN_SHUFFLE:
  case G_GEN_BROADCAST:
    selectShuffle(MI);
    return true;
  case G_GEN_REDUCE:
    selectReduce(MI);
    return true;
  case G_GEN_SCAN:
    selectScan(MI);
    return true;
  default:
    return false;
  }
}

bool Selection::select(MachineInstr &MI) {
  if (MBB != MI.getParent()) {
    Flags.clear();
    Rows.clear();
  }
  MBB = MI.getParent();
  InsertPt = MI;
  Loc = MI.getDebugLoc();
  if (!selectInstruction(MI))
    return false;
  MI.eraseFromParent();
  return true;
}
