// Selects conversions, and the arithmetic that takes more than a pattern.

#include "GISel/Selection.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::MIPatternMatch;

/// \p Src is a temporary of the selector's own if it has no type.
void Selection::emitConversion(Register Dst, Gen::Type DstTy, Register Src,
                               Gen::Type SrcTy) {
  // Half converts directly to float alone: to integers it cannot on Xe-HPC.
  if (SrcTy == Type::HF && DstTy != Type::F) {
    Register Float = createLike(Dst);
    emitConversion(Float, Type::F, Src, SrcTy);
    return emitConversion(Dst, DstTy, Float, Type::F);
  }

  unsigned Folds = isFloat(SrcTy) ? FoldNegate | FoldAbs : KeepAligned;
  // A scalar byte cannot become a float.
  if (!isFloat(SrcTy) && DstTy == Type::F)
    Folds |= FoldWords | (isPerLane(Src) ? FoldBytes : 0);
  Operand From = MRI.getType(Src).isValid() ? getSource(Src, SrcTy, Folds)
                                            : getWhole(Src, SrcTy);

  // With a 64-bit type on one side, both must have its stride.
  if (getSize(SrcTy) == 8 && getSize(DstTy) < 8) {
    Register Wide = createLike(Dst, 8);
    emit(MOV, {Wide, Region::strided(DstTy, 8 / getSize(DstTy))}, From);
    emit(MOV, getDst(Dst, Type::UD), getWhole(Wide, Type::UD));
    return;
  }
  if (getSize(DstTy) == 8 && getSize(SrcTy) < 8 && !From.Rgn.isScalar()) {
    Register Wide = createLike(Dst, 8);
    emit(MOV, getDst(Wide, Type::UD),
         getWhole(From.getReg(), Type::UD, From.Rgn.Offset));
    From.Value.setReg(Wide);
    From.Rgn.VStride = 2;
    From.Rgn.Offset = 0;
  }
  emit(MOV, getDst(Dst, DstTy), From);
}

// A conversion to an integer saturates, and makes zero of a NaN.
void Selection::selectConversion(MachineInstr &MI) {
  auto [Dst, Src] = MI.getFirst2Regs();
  unsigned Opcode = MI.getOpcode();
  Gen::Type DstTy = getFloatType(getBytes(Dst));
  Gen::Type SrcTy = getFloatType(getBytes(Src));
  if (Opcode == G_SITOFP || Opcode == G_UITOFP)
    SrcTy = getIntegerType(getBytes(Src), Opcode == G_SITOFP);
  else if (Opcode != G_FPEXT && Opcode != G_FPTRUNC)
    DstTy = getIntegerType(getBytes(Dst),
                           Opcode == G_FPTOSI || Opcode == G_FPTOSI_SAT);
  emitConversion(Dst, DstTy, Src, SrcTy);
}

// Integer logic leaves denormals and NaNs as they are, whatever the mode.
void Selection::selectSign(MachineInstr &MI) {
  auto [Dst, Src] = MI.getFirst2Regs();
  unsigned Bytes = getBytes(Dst);
  bool Negates = MI.getOpcode() == G_FNEG;
  uint32_t Sign = Bytes == 2 ? 0x8000 : 0x80000000;
  Operand Mask = Operand::immediate(Type::UD, Negates ? Sign : ~Sign);
  if (Bytes < 8) {
    emit(Negates ? XOR : AND, getDst(Dst, Type::UD),
         {getSource(Src, getIntegerType(Bytes)), Mask});
    return;
  }
  keepRest(emit(Negates ? XOR : AND, getDst(Dst, Type::UD, 4),
                {getWhole(Src, Type::UD, 4), Mask}),
           0, Src);
}

/// The math unit has many rules for halves, so they go through float.
bool Selection::selectHalfMath(MachineInstr &MI) {
  auto [Dst, Src] = MI.getFirst2Regs();
  if (getBytes(Dst) != 2)
    return false;
  static constexpr std::pair<unsigned, MathFunction> Functions[] = {
      {G_GEN_RCP, MathFunction::Inv},   {G_GEN_RSQRT, MathFunction::Rsqrt},
      {G_GEN_SQRT, MathFunction::Sqrt}, {G_GEN_EXP2, MathFunction::Exp},
      {G_GEN_LOG2, MathFunction::Log},  {G_GEN_SIN, MathFunction::Sin},
      {G_GEN_COS, MathFunction::Cos}};
  Control C = getLanes(Dst);
  C.Function = uint8_t(find_if(Functions, [&](const auto &Row) {
                         return Row.first == MI.getOpcode();
                       })->second);
  Register In = createLike(Dst), Out = createLike(Dst);
  emitConversion(In, Type::F, Src, Type::HF);
  build(MATH, C, getDst(Out, Type::F), getWhole(In, Type::F));
  emitConversion(Dst, Type::HF, Out, Type::F);
  return true;
}

/// min(max(x, 0), 1) is a saturating move, which makes zero of a NaN too.
bool Selection::selectSaturation(MachineInstr &MI) {
  auto IsConstant = [&](const MachineInstr &Bound, double Value) {
    const ConstantFP *C =
        getConstantFPVRegVal(Bound.getOperand(2).getReg(), MRI);
    return C && C->isExactlyValue(Value);
  };
  Register Dst = MI.getOperand(0).getReg();
  const MachineInstr &Max = *MRI.getVRegDef(MI.getOperand(1).getReg());
  if (!IsConstant(MI, 1) || Max.getOpcode() != G_FMAXNUM ||
      !IsConstant(Max, 0) || !canAbsorb(Max))
    return false;
  Gen::Type Ty = getFloatType(getBytes(Dst));
  Control C = getLanes(Dst);
  C.Saturate = true;
  build(MOV, C, getDst(Dst, Ty),
        getSource(Max.getOperand(1).getReg(), Ty, FoldNegate | FoldAbs));
  return true;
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

/// Selects the largest tree of logic on three values as one bfn.
bool Selection::selectBitwise(MachineInstr &MI) {
  for (unsigned Depth = 3; Depth; --Depth) {
    BitwiseTree Tree(MRI);
    std::optional<uint8_t> Table = Tree.evaluate(MI, Depth);
    if (!Table)
      continue;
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
    Register Dst = MI.getOperand(0).getReg();
    Control C = getLanes(Dst);
    C.Function = *Table;
    build(BFN, C, getDst(Dst, Type::UD), Sources);
    return true;
  }
  return false;
}
