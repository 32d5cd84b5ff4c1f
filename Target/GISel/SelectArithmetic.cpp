// Selects the arithmetic that takes more than a pattern.

#include "GISel/Selection.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::MIPatternMatch;

/// With a 64-bit type on one side, the other must have its stride.
bool Selection::selectWideConversion(MachineInstr &MI) {
  auto [Dst, Src] = MI.getFirst2Regs();
  if ((getBytes(Dst) == 8) == (getBytes(Src) == 8))
    return false;
  unsigned Opcode = MI.getOpcode();
  Gen::Type DstTy = getFloatType(getBytes(Dst));
  Gen::Type SrcTy = getFloatType(getBytes(Src));
  if (Opcode == G_SITOFP || Opcode == G_UITOFP)
    SrcTy = getIntegerType(getBytes(Src), Opcode == G_SITOFP);
  else if (Opcode != G_FPEXT && Opcode != G_FPTRUNC)
    DstTy = getIntegerType(getBytes(Dst),
                           Opcode == G_FPTOSI || Opcode == G_FPTOSI_SAT);

  Operand From = getSource(Src, SrcTy,
                           isFloat(SrcTy) ? FoldNegate | FoldAbs : KeepAligned);
  if (getSize(SrcTy) == 8) {
    Register Wide = createLike(Dst, 8);
    emit(MOV, {Wide, Region::strided(DstTy, 8 / getSize(DstTy))}, From);
    emit(MOV, getDst(Dst, Type::UD), getWhole(Wide, Type::UD));
    return true;
  }
  if (!From.Rgn.isScalar()) {
    Register Wide = createLike(Dst, 8);
    emit(MOV, getDst(Wide, Type::UD),
         getWhole(From.getReg(), Type::UD, From.Rgn.Offset));
    From.Value.setReg(Wide);
    From.Rgn.VStride = 2;
    From.Rgn.Offset = 0;
  }
  emit(MOV, getDst(Dst, DstTy), From);
  return true;
}

/// The sign of a double is in its high dword, and the low one stays.
bool Selection::selectWideSign(MachineInstr &MI) {
  auto [Dst, Src] = MI.getFirst2Regs();
  if (getBytes(Dst) != 8)
    return false;
  bool Negates = MI.getOpcode() == G_FNEG;
  keepRest(
      emit(Negates ? XOR : AND, getDst(Dst, Type::UD, 4),
           {getWhole(Src, Type::UD, 4),
            Operand::immediate(Type::UD, Negates ? INT32_MIN : INT32_MAX)}),
      0, Src);
  return true;
}

/// A source of llvm.gen.half2: one half for all lanes, or two for each.
Operand Selection::getHalves(Register Reg, unsigned Folds) {
  if (getBytes(Reg) == 2 && !isPerLane(Reg))
    return getSource(Reg, Type::HF, Folds | FoldNegate | FoldAbs);
  if (getBytes(Reg) == 2) {
    Register High = createLike(Reg), Both = createLike(Reg);
    Operand Half = getWhole(Reg, Type::UW);
    emit(SHL, getDst(High, Type::UD), {Half, Operand::immediate(Type::UW, 16)});
    emit(OR, getDst(Both, Type::UD), {Half, getWhole(High, Type::UD)});
    return getWhole(Both, Type::HF2);
  }

  auto Strip = [&](unsigned Opcode, int32_t Mask) {
    const MachineInstr &Def = *MRI.getVRegDef(Reg);
    bool Matches =
        Def.getOpcode() == Opcode &&
        mi_match(Def.getOperand(2).getReg(), MRI, m_SpecificICst(Mask));
    if (Matches)
      Reg = Def.getOperand(1).getReg();
    return Matches;
  };
  bool Negate = Strip(G_XOR, int32_t(Half2Signs));
  bool Abs = Strip(G_AND, ~Half2Signs);
  Operand Source = getWhole(getInClass(Reg, /*PerLane=*/true), Type::HF2);
  Source.Rgn.Negate = Negate;
  Source.Rgn.Abs = Abs;
  return Source;
}

void Selection::selectHalves(MachineInstr &MI) {
  static constexpr struct {
    unsigned Opcode;
    /// The operands of the call, in the order of the sources.
    std::array<uint8_t, 3> Order;
    Condition Cond = Condition::None;
  } Forms[] = {{ADD, {1, 2}},
               {MUL, {1, 2}},
               {MAD, {3, 1, 2}},
               {SEL, {1, 2}, Condition::LT},
               {SEL, {1, 2}, Condition::GE},
               {MOV, {1}}};
  auto [Opcode, Order, Cond] = Forms[MI.getOperand(4).getImm()];
  SmallVector<Operand, 3> Sources;
  for (auto [N, Index] : enumerate(Order))
    if (Index)
      Sources.push_back(getHalves(MI.getOperand(Index).getReg(),
                                  N == 1 && Opcode != MAD ? FoldImm : 0));
  Control C = Control::lanes(Width, /*NoMask=*/true);
  C.Cond = Cond;
  C.Saturate = Opcode == MOV;

  // Lanes that have left a loop may still need an earlier turn's result, which
  // a copy can pass on too.
  Register Dst = MI.getOperand(0).getReg(), Result = Dst;
  if (InDivergentLoop.contains(MBB) &&
      any_of(MRI.use_nodbg_instructions(Dst), [&](const MachineInstr &User) {
        return User.getParent() != MBB || !getForm(User).hasRegions();
      }))
    Result = createLike(Dst);
  build(Opcode, C, getDst(Result, Type::HF2), Sources);
  if (Result != Dst)
    emit(MOV, getDst(Dst, Type::UD), getWhole(Result, Type::UD));
}

namespace {
/// A tree of and, or and xor over at most three values.
class BitwiseTree {
  const MachineRegisterInfo &MRI;

public:
  SmallVector<Register, 3> Leaves;
  /// The instructions that the tree would take without bfn.
  unsigned Cost = 0;

  explicit BitwiseTree(const MachineRegisterInfo &MRI) : MRI(MRI) {}
  /// The truth table of \p MI, looking \p Depth levels into its operands.
  std::optional<uint8_t> evaluate(const MachineInstr &MI, unsigned Depth);
};
} // namespace

std::optional<uint8_t> BitwiseTree::evaluate(const MachineInstr &MI,
                                             unsigned Depth) {
  static constexpr uint8_t LeafTables[] = {0xAA, 0xCC, 0xF0};
  auto GetTable = [&](Register Reg) -> std::optional<uint8_t> {
    if (mi_match(Reg, MRI, m_AllOnesInt()))
      return 0xFF;
    const MachineInstr &Def = *MRI.getVRegDef(Reg);
    bool IsNot = mi_match(Reg, MRI, m_Not(m_Reg()));
    // A source region does a mask of a byte or word for nothing.
    bool IsRegion = mi_match(Reg, MRI,
                             m_any_of(m_GAnd(m_Reg(), m_SpecificICst(0xFF)),
                                      m_GAnd(m_Reg(), m_SpecificICst(0xFFFF))));
    if (Depth && is_contained({G_AND, G_OR, G_XOR}, Def.getOpcode()) &&
        !IsRegion && (IsNot || canAbsorb(Def))) {
      BitwiseTree Deeper = *this;
      if (std::optional<uint8_t> Table = Deeper.evaluate(Def, Depth - 1)) {
        Leaves = Deeper.Leaves;
        Cost = Deeper.Cost - IsNot;
        return Table;
      }
    }
    if (!is_contained(Leaves, Reg))
      Leaves.push_back(Reg);
    if (Leaves.size() > 3)
      return std::nullopt;
    return LeafTables[find(Leaves, Reg) - Leaves.begin()];
  };

  std::optional<uint8_t> LHS = GetTable(MI.getOperand(1).getReg());
  std::optional<uint8_t> RHS =
      LHS ? GetTable(MI.getOperand(2).getReg()) : std::nullopt;
  if (!RHS)
    return std::nullopt;
  ++Cost;
  return MI.getOpcode() == G_AND  ? *LHS & *RHS
         : MI.getOpcode() == G_OR ? *LHS | *RHS
                                  : *LHS ^ *RHS;
}

/// The truth table with two of its inputs exchanged.
static uint8_t swapInputs(uint8_t Table, unsigned A, unsigned B) {
  uint8_t Result = 0;
  for (unsigned Row = 0; Row != 8; ++Row) {
    bool Differ = (Row >> A ^ Row >> B) & 1;
    Result |= (Table >> (Differ ? Row ^ 1 << A ^ 1 << B : Row) & 1) << Row;
  }
  return Result;
}

/// Each dword of a qword stays where it is.
void Selection::selectWideBitwise(Register Dst, ArrayRef<Register> Leaves,
                                  uint8_t Table) {
  Control C = getLanes(Dst);
  C.Function = Table;
  auto Emit = [&](Register To, unsigned Offset) -> MachineInstr & {
    SmallVector<Operand, 3> Sources;
    for (Register Leaf : Leaves)
      Sources.push_back(getWhole(Leaf, Type::UD, Offset));
    return build(BFN, C, getDst(To, Type::UD, Offset), Sources);
  };
  Register Low = createLike(Dst, 8);
  Emit(Low, 0);
  keepRest(Emit(Dst, 4), 0, Low);
}

/// Selects the largest tree of logic on three values as one bfn.
bool Selection::selectBitwise(MachineInstr &MI) {
  for (unsigned Depth = 3; Depth; --Depth) {
    BitwiseTree Tree(MRI);
    std::optional<uint8_t> Table = Tree.evaluate(MI, Depth);
    if (!Table)
      continue;
    Register Dst = MI.getOperand(0).getReg();
    if (getBytes(Dst) == 8) {
      Tree.Leaves.resize(3, Tree.Leaves.empty() ? MI.getOperand(1).getReg()
                                                : Tree.Leaves[0]);
      selectWideBitwise(Dst, Tree.Leaves, *Table);
      return true;
    }
    if (Tree.Cost < 2 || Tree.Leaves.empty())
      return false;

    Tree.Leaves.resize(3, Register(Tree.Leaves[0]));
    // src1 cannot be an immediate.
    if (getImmediate(Tree.Leaves[1], Type::UD, FoldImm16)) {
      std::swap(Tree.Leaves[0], Tree.Leaves[1]);
      Table = swapInputs(*Table, 0, 1);
    }
    SmallVector<Operand, 3> Sources;
    for (auto [Index, Leaf] : enumerate(Tree.Leaves)) {
      unsigned Folds = Index == 1 ? 0 : FoldImm16 | KeepAligned;
      Sources.push_back(getSource(Leaf, Type::UD, Folds));
      if (Sources.back().Rgn.Ty == Type::W)
        Sources.back() = getSource(Leaf, Type::UD, KeepAligned);
    }
    Control C = getLanes(Dst);
    C.Function = *Table;
    build(BFN, C, getDst(Dst, Type::UD), Sources);
    return true;
  }
  return false;
}
