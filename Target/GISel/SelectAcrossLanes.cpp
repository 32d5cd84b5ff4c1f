// Selects ballots, reductions and scans.
//
// Their temporaries have uniform classes, though they hold an element for each
// lane, because they are written whatever the execution mask is.

#include "GISel/Selection.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

using namespace llvm;
using namespace llvm::Gen;

/// A dword of the enabled lanes in which \p Cond, if there is one, is true.
Register Selection::emitBallot(Register Cond) {
  Gen::Type MaskTy = getIntegerType(Width / 8);
  Register Cleared = MRI.createVirtualRegister(&FlagRegClass);
  Register Flag = MRI.createVirtualRegister(&FlagRegClass);
  build(MOV, Control::scalar(), {Cleared, Region::strided(MaskTy, 1)},
        Operand::immediate(MaskTy, 0));

  Control Lanes = Control::lanes(Width);
  MachineInstr *Compare;
  if (const GAnyCmp *Def = Cond ? getCompare(Cond) : nullptr) {
    Compare = &emitCompare(*Def, false, Lanes, Register(), Flag, Register());
  } else {
    Operand Any = getPayload(0, Type::UD);
    Lanes.Cond = Cond ? Condition::NE : Condition::EQ;
    Compare = &build(CMP, Lanes, Operand::null(Type::UD),
                     {Cond ? getWhole(Cond, Type::UD) : Any,
                      Cond ? Operand::immediate(Type::UD, 0) : Any},
                     Register(), Flag);
  }
  keepRest(*Compare, getForm(*Compare).condFlag(), Cleared);

  Register Mask = MRI.createVirtualRegister(&Uniform32RegClass);
  emit(MOV, getDst(Mask, Type::UD), Operand(Flag, Region::scalar(MaskTy)));
  return Mask;
}

/// \p Reg as a scalar source: that of the first enabled lane, if they differ.
Operand Selection::getUniform(Register Reg, Gen::Type Ty, unsigned Folds) {
  if (!isPerLane(Reg))
    return getBytes(Reg) < 4 ? getWhole(Reg, Ty) : getSource(Reg, Ty, Folds);
  Register Lane = MRI.createVirtualRegister(&Uniform32RegClass);
  emit(FBL, getDst(Lane, Type::UD), getWhole(emitBallot(Register()), Type::UD));
  Register First = createRegister({false, getSize(Ty), 1});
  emit(SHUFFLE, getDst(First, Ty),
       {getWhole(Reg, Ty), getWhole(Lane, Type::UD)});
  return getWhole(First, Ty);
}

/// Sets bit 29 of cr0.1 if any lane is enabled: a block may run without one.
void Selection::selectTrap() {
  auto Immediate = [](unsigned N) { return Operand::immediate(Type::UD, N); };
  Register Any = MRI.createVirtualRegister(&Uniform32RegClass);
  Register Bit = MRI.createVirtualRegister(&Uniform32RegClass);
  Control Least = Control::scalar();
  Least.Cond = Condition::LT;
  build(SEL, Least, getDst(Any, Type::UD),
        {getWhole(emitBallot(Register()), Type::UD), Immediate(1)});
  emit(SHL, getDst(Bit, Type::UD), {getWhole(Any, Type::UD), Immediate(29)});
  build(OR, Control::scalar(), {CR0, Region::strided(Type::UD, 1, 4)},
        {Operand(CR0, Region::scalar(Type::UD, 4)), getWhole(Bit, Type::UD)});
}

namespace {
/// How a ReduceOp combines two elements of some size.
struct Combination {
  unsigned Opcode;
  Gen::Type Ty;
  Condition Cond = Condition::None;
  uint64_t Identity = 0;

  Combination(ReduceOp Op, unsigned Bytes);

  /// The bytes from one lane to the next.
  unsigned getStride() const { return std::max(getSize(Ty), 4u); }
  /// The same bits as integers, which any region can move.
  Gen::Type getRawType() const { return getIntegerType(getStride()); }
  Operand at(Register Reg, unsigned Lane, Gen::Type As) const {
    return {Reg,
            Region::strided(As, getStride() / getSize(As), Lane * getStride())};
  }
  Control getControl(unsigned Lanes) const {
    Control C = Control::lanes(Lanes, /*NoMask=*/true);
    C.Cond = Cond;
    return C;
  }
};
} // namespace

Combination::Combination(ReduceOp Op, unsigned Bytes) {
  using R = ReduceOp;
  Ty = Op >= R::FAdd ? getFloatType(Bytes)
                     : getIntegerType(Bytes, Op == R::SMin || Op == R::SMax);
  const fltSemantics &Format = getFltSemanticForLLT(LLT::scalar(8 * Bytes));
  auto Bits = [](const APFloat &F) {
    return F.bitcastToAPInt().getZExtValue();
  };
  struct {
    unsigned Opcode;
    Condition Cond;
    uint64_t Identity;
  } Rows[] = {
      {ADD, Condition::None, 0},
      {MUL_LO, Condition::None, 1},
      {SEL, Condition::LT, INT32_MAX},
      {SEL, Condition::GE, uint32_t(INT32_MIN)},
      {SEL, Condition::LT, UINT32_MAX},
      {SEL, Condition::GE, 0},
      {AND, Condition::None, UINT32_MAX},
      {OR, Condition::None, 0},
      {XOR, Condition::None, 0},
      {ADD, Condition::None, Bits(APFloat::getZero(Format, /*Negative=*/true))},
      {MUL, Condition::None, Bits(APFloat::getOne(Format))},
      // sel prefers any number to a NaN.
      {SEL, Condition::LT, Bits(APFloat::getQNaN(Format))},
      {SEL, Condition::GE, Bits(APFloat::getQNaN(Format))},
  };
  Opcode = Rows[unsigned(Op)].Opcode;
  Cond = Rows[unsigned(Op)].Cond;
  Identity = Rows[unsigned(Op)].Identity;
}

bool Selection::areAllLanesEnabled() {
  uint64_t GroupSize = getRequiredGroupSize(MF.getFunction());
  if (!GroupSize || GroupSize % Width || !hasUniformGroups(MF.getFunction()))
    return false;
  if (!HasDivergentBranch)
    return true;
  // Otherwise every lane must come here, and only once.
  if (!PostDominators)
    PostDominators.emplace(MF);
  return PostDominators->dominates(MBB, &MF.front()) &&
         none_of(MBB->successors(), [&](MachineBasicBlock *Next) {
           return is_contained(depth_first(Next), MBB);
         });
}

/// \p Src in the enabled lanes, and the identity of \p Op in the others.
Register Selection::fillDisabledLanes(Register Src, ReduceOp Op) {
  Combination How(Op, getBytes(Src));
  Gen::Type Raw = How.getRawType();
  Register Identities = createRegister({false, How.getStride(), Width});
  Register Filled = MRI.cloneVirtualRegister(Identities);
  build(MOV, Control::lanes(Width, /*NoMask=*/true), How.at(Identities, 0, Raw),
        Operand::immediate(Raw, How.Identity));
  keepRest(build(MOV, Control::lanes(Width), How.at(Filled, 0, Raw),
                 getWhole(Src, Raw)),
           0, Identities);
  return Filled;
}

/// Combines the upper half of the lanes with the lower half, until one is left.
void Selection::selectReduce(MachineInstr &MI) {
  auto [Dst, Src] = MI.getFirst2Regs();
  auto Op = ReduceOp(MI.getOperand(2).getImm());
  Combination How(Op, getBytes(Src));
  // Whole GRFs, so that lane 0 of each has the same offset.
  auto CreateRow = [&](unsigned Lanes) {
    return createRegister(
        {false, 4, std::max(Lanes * How.getStride(), GRFBytes) / 4});
  };

  Register Row = areAllLanesEnabled() ? getInClass(Src, /*PerLane=*/true)
                                      : fillDisabledLanes(Src, Op);
  for (unsigned Lanes = Width / 2; Lanes; Lanes /= 2) {
    Operand Low = How.at(Row, 0, How.Ty), High = How.at(Row, Lanes, How.Ty);
    if (Lanes == 1) {
      Low.Rgn.VStride = High.Rgn.VStride = 0;
    } else if (High.Rgn.Offset % GRFBytes &&
               (isFloat(How.Ty) || How.getStride() == 8)) {
      // These types must start where their destination does.
      Register Moved = CreateRow(Lanes);
      build(MOV, Control::lanes(Lanes * How.getStride() / 4, /*NoMask=*/true),
            {Moved, Region::strided(Type::UD, 1)},
            Operand(Row, Region::strided(Type::UD, 1, High.Rgn.Offset)));
      High = How.at(Moved, 0, How.Ty);
    }
    Row = Lanes == 1 ? Dst : CreateRow(Lanes);
    build(How.Opcode, How.getControl(Lanes), How.at(Row, 0, How.Ty),
          {Low, High});
  }
}

/// Sklansky's scan: in each step the upper half of every block of lanes takes
/// in the last lane of the lower half.
void Selection::selectScan(MachineInstr &MI) {
  auto [Dst, Src] = MI.getFirst2Regs();
  auto Op = ReduceOp(MI.getOperand(2).getImm());
  Combination How(Op, getBytes(Src));
  unsigned Stride = How.getStride();
  Gen::Type MaskTy = getIntegerType(Width / 8), Raw = How.getRawType();

  Register Row = fillDisabledLanes(Src, Op);
  for (unsigned Half = 1; Half != Width; Half *= 2) {
    Register Lasts;
    // One move for each 16 lanes and each dword of an element.
    for (unsigned First = 0; First != Width; First += 16)
      for (unsigned Byte = 0; Byte != Stride; Byte += 4) {
        unsigned Lane = alignDown(First, 2 * Half) + Half - 1;
        Region From = Region::scalar(Type::UD, Lane * Stride + Byte);
        if (Half < 8) {
          From.Width = 2 * Half;
          From.VStride = From.Width * Stride / 4;
        }
        Register Old = std::exchange(Lasts, MRI.cloneVirtualRegister(Row));
        Operand To = How.at(Lasts, First, Type::UD);
        To.Rgn.Offset += Byte;
        MachineInstr &Move =
            build(MOV, Control::lanes(16, true), To, Operand(Row, From));
        if (Old)
          keepRest(Move, 0, Old);
      }
    Register Combined = MRI.cloneVirtualRegister(Row);
    build(How.Opcode, How.getControl(Width), How.at(Combined, 0, How.Ty),
          {How.at(Row, 0, How.Ty), How.at(Lasts, 0, How.Ty)});

    uint32_t UpperHalves = 0;
    for (unsigned Lane = 0; Lane != Width; ++Lane)
      UpperHalves |= uint32_t(bool(Lane & Half)) << Lane;
    Register Flag = MRI.createVirtualRegister(&FlagRegClass);
    build(MOV, Control::scalar(), {Flag, Region::strided(MaskTy, 1)},
          Operand::immediate(MaskTy, UpperHalves));
    Register Old = std::exchange(Row, MRI.cloneVirtualRegister(Row));
    keepRest(build(MOV, Control::lanes(Width, true), How.at(Row, 0, Raw),
                   How.at(Combined, 0, Raw), Flag),
             0, Old);
  }
  emit(MOV, getDst(Dst, Raw), How.at(Row, 0, Raw));
}
