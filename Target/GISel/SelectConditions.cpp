// Selects compares, selects and branches.
//
// A boolean in a register is a dword of zeros or of ones. A flag is computed
// from the boolean's definition just before its first user in each block, so no
// flag lives across blocks, and a compare that only predicates needs no
// register.

#include "GISel/Selection.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::MIPatternMatch;

static Condition getCondition(CmpInst::Predicate Pred) {
  switch (CmpInst::isIntPredicate(Pred) ? ICmpInst::getSignedPredicate(Pred)
                                        : Pred) {
  case CmpInst::ICMP_EQ:
  case CmpInst::FCMP_OEQ:
    return Condition::EQ;
  case CmpInst::ICMP_SGT:
  case CmpInst::FCMP_OGT:
    return Condition::GT;
  case CmpInst::ICMP_SGE:
  case CmpInst::FCMP_OGE:
    return Condition::GE;
  case CmpInst::ICMP_SLT:
  case CmpInst::FCMP_OLT:
    return Condition::LT;
  case CmpInst::ICMP_SLE:
  case CmpInst::FCMP_OLE:
    return Condition::LE;
  default:
    return Condition::NE;
  }
}

/// Returns whether there was an odd number of them.
static bool stripNots(Register &Cond, const MachineRegisterInfo &MRI) {
  bool Inverted = false;
  for (Register Inner; mi_match(Cond, MRI, m_Not(m_Reg(Inner))); Cond = Inner)
    Inverted = !Inverted;
  return Inverted;
}

/// The compare that defines \p Cond, if it is in this block. One from elsewhere
/// costs as much to repeat as its result does to test.
const GAnyCmp *Selection::getCompare(Register Cond) const {
  const auto *Compare = dyn_cast<GAnyCmp>(MRI.getVRegDef(Cond));
  if (!Compare || Compare->getParent() == MBB)
    return Compare;
  // A compare of arguments and constants holds no register until it is needed.
  bool IsFree = all_of(Compare->all_uses(), [&](const MachineOperand &MO) {
    return is_contained(
        {G_CONSTANT, G_FCONSTANT, G_GEN_ARGUMENT, G_GEN_LOCAL_ID},
        MRI.getVRegDef(MO.getReg())->getOpcode());
  });
  return IsFree ? Compare : nullptr;
}

/// Only an integer compare can be inverted. \p Dst may be none.
MachineInstr &Selection::emitCompare(const GAnyCmp &Compare, bool Invert,
                                     Control Lanes, Register Dst, Register Flag,
                                     Register Enable) {
  CmpInst::Predicate Pred = Compare.getCond();
  if (Invert)
    Pred = CmpInst::getInversePredicate(Pred);
  Register LHS = Compare.getLHSReg(), RHS = Compare.getRHSReg();
  if (getImmediate(LHS, Type::D, FoldImm)) {
    std::swap(LHS, RHS);
    Pred = CmpInst::getSwappedPredicate(Pred);
  }

  bool IsFloat = CmpInst::isFPPredicate(Pred);
  Gen::Type Ty = IsFloat ? getFloatType(getBytes(LHS))
                         : getIntegerType(4, !CmpInst::isUnsigned(Pred));
  unsigned Folds = IsFloat ? FoldNegate | FoldAbs : FoldWords;
  Operand Sources[] = {getSource(LHS, Ty, Folds | FoldBytes),
                       getSource(RHS, Ty, Folds | FoldImm)};
  Operand Null(NULLREG, Region::strided(Ty, Ty == Type::HF ? 2 : 1));
  Lanes.Cond = getCondition(Pred);
  return build(CMP, Lanes, Dst ? getDst(Dst, Ty) : Null, Sources, Enable, Flag);
}

/// Adds the leaves of \p Cond, if it is a short tree of \p Opcode on compares.
bool Selection::findCompares(Register Cond, unsigned Opcode,
                             SmallVectorImpl<Register> &Leaves) const {
  constexpr size_t MaxLeaves = 8;
  for (SmallVector<Register> Work = {Cond}; !Work.empty();) {
    Register Leaf = Work.pop_back_val();
    const MachineInstr &Def = *MRI.getVRegDef(Leaf);
    if (Def.getOpcode() == Opcode && canAbsorb(Def)) {
      Work.append({Def.getOperand(2).getReg(), Def.getOperand(1).getReg()});
    } else {
      Leaves.push_back(Leaf);
      stripNots(Leaf, MRI);
      if (!getCompare(Leaf))
        return false;
    }
    if (Leaves.size() + Work.size() > MaxLeaves)
      return false;
  }
  return true;
}

/// A compare that is predicated by its own flag leaves the other lanes' bits,
/// so it computes `and`, and with the predicate inverted, `or`.
Predicate Selection::extendChain(Predicate P, Register Last, bool IsAnd,
                                 Control Lanes) {
  bool LastInverted = stripNots(Last, MRI);
  const GAnyCmp &Compare = *getCompare(Last);
  if (P.Inverted != LastInverted && isa<GFCmp>(Compare)) {
    Register Opposite = MRI.createVirtualRegister(&FlagRegClass);
    Region Bits = Region::scalar(getIntegerType(Width / 8));
    build(NOT, Control::scalar(), {Opposite, Region::strided(Bits.Ty, 1)},
          Operand(P.Flag, Bits));
    P = {Opposite, !P.Inverted};
  }
  Register Flag = MRI.createVirtualRegister(&FlagRegClass);
  Lanes.InvertPredicate = IsAnd == P.Inverted;
  MachineInstr &MI = emitCompare(Compare, P.Inverted != LastInverted, Lanes,
                                 Register(), Flag, P.Flag);
  keepRest(MI, getForm(MI).condFlag(), P.Flag);
  return {Flag, P.Inverted};
}

std::optional<Predicate> Selection::emitChain(const MachineInstr &Logic,
                                              Control Lanes) {
  for (unsigned Index : {2, 1}) {
    SmallVector<Register, 4> Compares;
    if (!findCompares(Logic.getOperand(Index).getReg(), Logic.getOpcode(),
                      Compares))
      continue;
    Predicate P = emitPredicate(Logic.getOperand(3 - Index).getReg(), Lanes);
    for (Register Last : Compares)
      P = extendChain(P, Last, Logic.getOpcode() == G_AND, Lanes);
    return P;
  }
  return std::nullopt;
}

Predicate Selection::emitPredicate(Register Cond, Control Lanes) {
  bool Inverted = stripNots(Cond, MRI);
  const MachineInstr &Def = *MRI.getVRegDef(Cond);
  auto IsPredicate = [&](const MachineOperand &Use) {
    const MachineInstr &User = *Use.getParent();
    return User.getParent() == MBB &&
           (User.getOpcode() == G_BRCOND ||
            (User.getOpcode() == G_SELECT && Use.getOperandNo() == 1));
  };
  if (is_contained({G_AND, G_OR}, Def.getOpcode()) && Def.getParent() == MBB &&
      (canAbsorb(Def) || all_of(MRI.use_nodbg_operands(Cond), IsPredicate)))
    if (std::optional<Predicate> P = emitChain(Def, Lanes))
      return {P->Flag, P->Inverted != Inverted};

  Register Flag = MRI.createVirtualRegister(&FlagRegClass);
  if (const GAnyCmp *Compare = getCompare(Cond)) {
    emitCompare(*Compare, false, Lanes, Register(), Flag, Register());
    return {Flag, Inverted};
  }
  Lanes.Cond = Condition::NE;
  // Truncation to a boolean tests the lowest bit.
  if (Def.getOpcode() == G_TRUNC)
    build(AND, Lanes, Operand::null(Type::UD),
          {getWhole(Def.getOperand(1).getReg(), Type::UD),
           Operand::immediate(Type::UD, 1)},
          Register(), Flag);
  else
    build(CMP, Lanes, Operand::null(Type::D),
          {getWhole(Cond, Type::D), Operand::immediate(Type::D, 0)}, Register(),
          Flag);
  return {Flag, Inverted};
}

/// Without \p ForAllLanes, only bit 0 of a uniform boolean's flag is valid.
Predicate Selection::getPredicate(Register Cond, bool ForAllLanes) {
  bool Inverted = stripNots(Cond, MRI);
  Control Lanes = getLanes(Cond);
  if (ForAllLanes || Flags.contains({Cond, Width}))
    Lanes.ExecSize = Width;

  std::pair Key(Cond, unsigned(Lanes.ExecSize));
  auto Found = Flags.find(Key);
  if (Found == Flags.end()) {
    MachineInstr &Marker = *emitPseudo(KILL);
    Predicate P = emitPredicate(Cond, Lanes);
    Found =
        Flags.insert({Key, {P, Marker.getNextNode(), &*std::prev(InsertPt)}})
            .first;
    Marker.eraseFromParent();
  } else {
    // This user is earlier than those that the flag was made for.
    MBB->splice(InsertPt, MBB, Found->second.First,
                std::next(MachineBasicBlock::iterator(Found->second.Last)));
  }
  Predicate P = Found->second.Result;
  return {P.Flag, P.Inverted != Inverted};
}

void Selection::selectCompare(MachineInstr &MI) {
  const auto &Compare = cast<GAnyCmp>(MI);
  Register Dst = Compare.getReg(0);
  // The result is as wide as the operands.
  unsigned Bytes = getBytes(Compare.getLHSReg());
  Register Mask = Bytes == 4 ? Dst : createLike(Dst, Bytes);
  emitCompare(Compare, false, getLanes(Dst), Mask,
              MRI.createVirtualRegister(&FlagRegClass), Register());
  if (Mask != Dst)
    emit(MOV, getDst(Dst, Type::D),
         getWhole(Mask, Bytes == 2 ? Type::W : Type::D));
}

void Selection::selectSelect(MachineInstr &MI) {
  auto [Dst, Cond, True, False] = MI.getFirst4Regs();
  Predicate P = getPredicate(Cond, isPerLane(Dst));
  unsigned Bytes = getBytes(Dst);
  // Only the last source of sel, or the source of mov, can be an immediate.
  if (getImmediate(Bytes == 8 ? False : True, Type::D, FoldImm)) {
    std::swap(True, False);
    P.Inverted = !P.Inverted;
  }
  Control C = getLanes(Dst);
  C.InvertPredicate = P.Inverted;

  if (Bytes == 8) {
    Register Old = getInClass(False, isPerLane(Dst));
    Operand New = getSource(True, Type::Q, FoldImm | FoldNegate);
    keepRest(build(MOV, C, getDst(Dst, Type::Q), New, P.Flag), 0, Old);
    return;
  }

  // A narrow value's register is read whole, whatever its other bits are.
  auto GetBits = [&](Register Reg, unsigned Folds) {
    if (std::optional<Operand> Imm = getImmediate(Reg, Type::D, Folds))
      return *Imm;
    return Bytes == 4 ? getSource(Reg, Type::D, Folds | FoldWords | FoldNegate)
                      : getWhole(Reg, Type::D);
  };
  build(SEL, C, getDst(Dst, Type::D),
        {GetBits(True, 0), GetBits(False, FoldImm)}, P.Flag);
}

void Selection::selectBranch(MachineInstr &MI) {
  Register Cond = MI.getOperand(0).getReg();
  // A uniform branch may yet become a goto, which reads every lane's bit.
  Predicate P = getPredicate(Cond, /*ForAllLanes=*/true);
  emitPseudo(BR_COND)
      .addUse(P.Flag)
      .addImm(P.Inverted)
      .addImm(!isPerLane(Cond))
      .add(MI.getOperand(1));
}
