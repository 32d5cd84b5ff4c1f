// Folds the definition of an operand into a source: an immediate, a modifier,
// or a region of another register.
//
// Only operations of one register operand are folded. Such a result is uniform
// exactly when its operand is, so folding never reads a uniform value outside
// the divergent loop that changes it.

#include "GISel/Selection.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::MIPatternMatch;

std::optional<Operand> Selection::getImmediate(Register Reg, Gen::Type Ty,
                                               unsigned Folds) {
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  if (!is_contained({G_CONSTANT, G_FCONSTANT}, Def.getOpcode()))
    return std::nullopt;
  const MachineOperand &MO = Def.getOperand(1);
  int64_t Value =
      MO.isCImm() ? MO.getCImm()->getSExtValue()
                  : MO.getFPImm()->getValue().bitcastToAPInt().getSExtValue();

  if (Folds & FoldImm16 && (isInt<16>(Value) || isUInt<16>(Value)))
    return Operand::immediate(Value < 0 ? Type::W : Type::UW, Value);
  if (!(Folds & FoldImm))
    return std::nullopt;
  if (getSize(Ty) == 1)
    return Operand::immediate(Type::D, Value);
  if (getSize(Ty) < 8)
    return Operand::immediate(Ty, Value);
  if (!isFloat(Ty) && isInt<32>(Value))
    return Operand::immediate(Type::D, Value);
  // Only a move has room for 64 bits.
  if (Folds & FoldAlways)
    return Operand::immediate(Ty, Value);
  return std::nullopt;
}

/// The scalar at \p Byte of the registers that the kernel starts with.
Operand Selection::getPayload(unsigned Byte, Gen::Type Ty) {
  unsigned Number = Byte / GRFBytes;
  Region Rgn = Region::scalar(Ty, Byte % GRFBytes);
  if (Number < TheDevice.getNumReservedGRFs())
    return {getGRF(Number), Rgn};
  Register &Copy = PayloadGRFs[Number];
  if (!Copy) {
    Copy = MRI.createVirtualRegister(getWholeGRFClass(TheDevice));
    BuildMI(MF.front(), MF.front().begin(), DebugLoc(),
            MF.getSubtarget().getInstrInfo()->get(COPY), Copy)
        .addReg(getGRF(Number));
  }
  return {Copy, Rgn};
}

Operand Selection::getLaneIDs() {
  auto Words = [](Register Reg, unsigned First) {
    return Operand(Reg, Region::strided(Type::UW, 1, 2 * First));
  };
  if (LaneIDs)
    return Words(LaneIDs, 0);

  Builder Entry = atEntry();
  LaneIDs = MRI.createVirtualRegister(getWholeGRFClass(TheDevice));
  Entry.build(MOV, Control::lanes(8, true), Words(LaneIDs, 0),
              Operand::immediate(Type::UV, 0x76543210));
  for (unsigned Done = 8; Done < Width; Done *= 2) {
    Register Old = std::exchange(LaneIDs, MRI.cloneVirtualRegister(LaneIDs));
    keepRest(Entry.build(ADD, Control::lanes(Done, true), Words(LaneIDs, Done),
                         {Words(Old, 0), Operand::immediate(Type::UW, Done)}),
             0, Old);
  }
  return Words(LaneIDs, 0);
}

/// Finds the element of type \p Ty at byte \p Offset of the scalar \p Reg.
Operand Selection::locate(Register Reg, Gen::Type Ty, unsigned Offset,
                          unsigned Folds) {
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  Operand Own = getWhole(Reg, Ty, Offset);
  unsigned Bytes = getSize(Ty);
  auto Within = [&](Register Src, uint64_t At) {
    unsigned Bits = MRI.getType(Src).getSizeInBits();
    // The halves of 32 qwords fill four GRFs, and would split each user in two.
    bool Splits = Bits == 64 && Bytes < 8 && Width == 32 && isPerLane(Src) &&
                  getBytes(Reg) < 8 && !MRI.hasOneNonDBGUse(Reg) &&
                  !(Folds & FoldAlways);
    if (At % Bytes || 8 * (At + Bytes) > Bits || Splits)
      return Own;
    return locate(Src, Ty, At, Folds & ~FoldAlways);
  };

  switch (Def.getOpcode()) {
  case G_TRUNC:
    if (MRI.getType(Reg).getSizeInBits() == 1)
      return Own;
    [[fallthrough]];
  case G_ZEXT:
  case G_SEXT:
  case G_ANYEXT:
    return Within(Def.getOperand(1).getReg(), Offset);
  case G_LSHR:
  case G_ASHR: {
    int64_t Amount;
    if (!mi_match(Def.getOperand(2).getReg(), MRI, m_ICst(Amount)) ||
        Amount < 0 || Amount % 8)
      return Own;
    return Within(Def.getOperand(1).getReg(), Offset + Amount / 8);
  }
  case G_AND: {
    int64_t Mask;
    if (!mi_match(Def.getOperand(2).getReg(), MRI, m_ICst(Mask)) ||
        unsigned(countr_one(uint64_t(Mask))) < 8 * (Offset + Bytes))
      return Own;
    return Within(Def.getOperand(1).getReg(), Offset);
  }
  case G_SEXT_INREG:
    if (Def.getOperand(2).getImm() < 8 * (Offset + Bytes))
      return Own;
    return Within(Def.getOperand(1).getReg(), Offset);
  case G_UNMERGE_VALUES:
    return Within(Def.getOperand(2).getReg(),
                  Offset + 4 * (Reg == Def.getOperand(1).getReg()));
  case G_EXTRACT_VECTOR_ELT: {
    Register Vector = Def.getOperand(1).getReg();
    // A plane gets a register of its own, so that the others can die before it.
    if (isPerLane(Vector) && !(Folds & FoldAlways))
      return Own;
    uint64_t Index =
        getIConstantVRegValWithLookThrough(Def.getOperand(2).getReg(), MRI)
            ->Value.getLimitedValue(MRI.getType(Vector).getNumElements() - 1);
    unsigned Plane = getBytes(Reg) * (isPerLane(Vector) ? Width : 1);
    return getWhole(Vector, Ty, Index * Plane + Offset);
  }
  case G_GEN_BROADCAST: {
    // Elsewhere the lane may be disabled, or have gone on to another value.
    Register Src = Def.getOperand(1).getReg();
    int64_t Lane;
    if (Def.getParent() != MBB || !isPerLane(Src) ||
        !mi_match(Def.getOperand(2).getReg(), MRI, m_ICst(Lane)))
      return Own;
    return {Src, Region::scalar(Ty, uint64_t(Lane) % Width * getBytes(Src) +
                                        Offset)};
  }
  case G_GEN_ARGUMENT: {
    const PayloadArgument *Arg = Info.Payload.find(
        ArgKind(Def.getOperand(1).getImm()), Def.getOperand(2).getImm());
    return getPayload(Info.Payload.getRegisterByte(
                          Arg->Offset + Def.getOperand(3).getImm() + Offset),
                      Ty);
  }
  case G_GEN_GROUP_ID: {
    static constexpr unsigned Dwords[] = {1, 6, 7};
    return getPayload(4 * Dwords[Def.getOperand(1).getImm()] + Offset, Ty);
  }
  case G_GEN_LOCAL_ID:
  case G_GEN_LANE_ID:
    if (Bytes == 2 && Offset == 0) {
      Operand IDs = *getExtended(Reg, false, FoldWords);
      IDs.Rgn.Ty = Ty;
      return IDs;
    }
    return Own;
  default:
    return Own;
  }
}

/// The byte, word or boolean that \p Reg extends to at most 32 bits.
std::optional<Operand> Selection::getExtended(Register Reg, bool MayBeSigned,
                                              unsigned Folds) {
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  auto Extend = [&](unsigned Bits, bool Signed,
                    unsigned Offset = 0) -> std::optional<Operand> {
    unsigned Needed = Bits == 8 ? FoldBytes : Bits == 16 ? FoldWords : 0;
    if (!(Folds & Needed) || (Signed && !MayBeSigned))
      return std::nullopt;
    return locate(Def.getOperand(1).getReg(), getIntegerType(Bits / 8, Signed),
                  Offset, 0);
  };
  int64_t C;
  auto HasConstant = [&] {
    return mi_match(Def.getOperand(2).getReg(), MRI, m_ICst(C));
  };

  switch (Def.getOpcode()) {
  case G_ZEXT:
  case G_SEXT:
  case G_ANYEXT: {
    Register Src = Def.getOperand(1).getReg();
    unsigned Bits = MRI.getType(Src).getSizeInBits();
    Gen::Type Dword = getIntegerType(4, MayBeSigned);
    if (Bits == 1) {
      Operand Mask = getWhole(Src, Dword);
      Mask.Rgn.Negate = Def.getOpcode() == G_ZEXT;
      if (Mask.Rgn.Negate && !(Folds & FoldNegate))
        return std::nullopt;
      return Mask;
    }
    // A narrow load fills the rest of its dword with zeros.
    if (Def.getOpcode() == G_ANYEXT ||
        (Def.getOpcode() == G_ZEXT &&
         MRI.getVRegDef(Src)->getOpcode() == G_GEN_LOAD))
      return getWhole(Src, Dword);
    return Extend(Bits, Def.getOpcode() == G_SEXT);
  }
  case G_SEXT_INREG:
    return Extend(Def.getOperand(2).getImm(), true);
  case G_AND:
    if (HasConstant() && C > 0 && isMask_64(C))
      return Extend(popcount(uint64_t(C)), false);
    return std::nullopt;
  case G_LSHR:
  case G_ASHR:
    if (HasConstant() && (C == 16 || C == 24))
      return Extend(32 - C, Def.getOpcode() == G_ASHR, C / 8);
    return std::nullopt;
  case G_GEN_LOCAL_ID:
    if (Folds & FoldWords)
      return Operand(
          getPayload((1 + Def.getOperand(1).getImm()) * GRFBytes, Type::UW)
              .getReg(),
          Region::strided(Type::UW, 1));
    return std::nullopt;
  case G_GEN_LANE_ID:
    return Folds & FoldWords ? std::optional(getLaneIDs()) : std::nullopt;
  case G_GEN_THREAD_ID:
  case G_GEN_THREAD_COUNT:
    if (Folds & FoldBytes)
      return getPayload(Def.getOpcode() == G_GEN_THREAD_ID ? 8 : 11, Type::UB);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

bool Selection::hasByteStride(const Operand &Source, unsigned Stride) const {
  return Source.Rgn.isScalar() ||
         (Source.Rgn.VStride * getSize(Source.Rgn.Ty) == Stride &&
          Source.Rgn.Offset % GRFBytes == 0);
}

/// \p Source with a qword's stride, which it needs beside a 64-bit operand. The
/// move is made once, right after the definition of \p Key.
Operand Selection::spread(Register Key, const Operand &Source) {
  if (hasByteStride(Source, 8) && getSize(Source.Rgn.Ty) > 1 &&
      !Source.Rgn.hasModifier())
    return Source;
  auto [Entry, IsNew] = Spread.try_emplace(Key);
  if (IsNew) {
    MachineInstr &Def = *MRI.getVRegDef(Key);
    MachineBasicBlock &Block = *Def.getParent();
    // An extension is itself what asks for the move.
    Builder After(Block,
                  getBytes(Key) == 8
                      ? MachineBasicBlock::iterator(Def)
                      : Block.SkipPHIsAndLabels(std::next(Def.getIterator())),
                  Def.getDebugLoc());
    Register Wide = createLike(Key, 8);
    Gen::Type Ty = getIntegerType(4, isSignedInteger(Source.Rgn.Ty));
    After.build(MOV, getLanes(Wide), getDst(Wide, Ty), Source);
    Entry->second = getWhole(Wide, Ty);
  }
  return Entry->second;
}

/// The narrower source that the 64-bit \p Reg extends.
std::optional<Operand> Selection::getWidened(Register Reg) {
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  unsigned Opcode = Def.getOpcode();
  if (!is_contained({G_ZEXT, G_SEXT, G_ANYEXT, G_SEXT_INREG}, Opcode))
    return std::nullopt;
  Register Src = Def.getOperand(1).getReg();
  bool Signed = Opcode == G_SEXT || Opcode == G_SEXT_INREG;
  unsigned Bits = Opcode == G_SEXT_INREG ? Def.getOperand(2).getImm()
                                         : MRI.getType(Src).getSizeInBits();
  if (Bits == 1) {
    Operand Mask = getWhole(Src, Type::D);
    Mask.Rgn.Negate = !Signed;
    return spread(Reg, Mask);
  }
  Gen::Type Ty = getIntegerType(Bits / 8, Signed);
  if (Bits == 32 && Opcode != G_SEXT_INREG)
    return spread(Reg, getSource(Src, Ty, FoldWords | FoldBytes | FoldAlways));
  return spread(Reg, locate(Src, Ty, 0, 0));
}

Operand Selection::getSource(Register Reg, Gen::Type Ty, unsigned Folds) {
  if (std::optional<Operand> Immediate = getImmediate(Reg, Ty, Folds))
    return *Immediate;
  if (Folds & FoldLaneBytes && isPerLane(Reg))
    Folds |= FoldBytes;
  if (getSize(Ty) == 4 && Folds & FoldWiden)
    return spread(Reg, getSource(Reg, Ty, FoldWords));

  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  Register Inner;
  // Modifiers apply to values of the instruction's own size.
  unsigned InnerFolds = Folds & KeepAligned;
  if (Folds & FoldNegate &&
      (isFloat(Ty) ? mi_match(Reg, MRI, m_GFNeg(m_Reg(Inner)))
                   : mi_match(Reg, MRI, m_Neg(m_Reg(Inner))))) {
    Operand Source = getSource(Inner, Ty, InnerFolds | (Folds & FoldAbs));
    Source.Rgn.Negate = true;
    return Source;
  }
  if (Folds & FoldInvert && mi_match(Reg, MRI, m_Not(m_Reg(Inner)))) {
    Operand Source = getSource(Inner, Ty, InnerFolds);
    Source.Rgn.Negate = true;
    return Source;
  }
  if (Folds & FoldAbs && Def.getOpcode() == (isFloat(Ty) ? G_FABS : G_ABS)) {
    Operand Source = getSource(Def.getOperand(1).getReg(), Ty, InnerFolds);
    Source.Rgn.Abs = true;
    return Source;
  }

  std::optional<Operand> Found;
  if (!isFloat(Ty) && getSize(Ty) == 8 && Folds & FoldWiden)
    Found = getWidened(Reg);
  else if (!isFloat(Ty) && getSize(Ty) == getBytes(Reg) && getSize(Ty) < 8 &&
           (getSize(Ty) == 4 || Folds & FoldAlways))
    Found = getExtended(Reg, isSignedInteger(Ty), Folds);
  if (!Found)
    Found = locate(Reg, Ty, 0, Folds);

  if ((isFloat(Ty) || Folds & KeepAligned) &&
      !hasByteStride(*Found, std::max(getSize(Ty), 4u)))
    return getWhole(Reg, Ty);
  return *Found;
}
