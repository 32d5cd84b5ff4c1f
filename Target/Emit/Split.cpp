// Selection emits each instruction at the kernel's width. This pass cuts those
// that are too wide for the hardware into equal pieces.

#include "Emit/Split.h"
#include "Base/Diagnostics.h"
#include "Core/Footprint.h"
#include "Core/GenSubtarget.h"
#include "Emit/Passes.h"

using namespace llvm;
using namespace llvm::Gen;

Operand Gen::slice(Operand Op, unsigned First, unsigned Lanes,
                   unsigned GRFBytes) {
  if (!Op.isReg() || Op.getReg() == NULLREG)
    return Op;
  Region &R = Op.Rgn;
  R.Offset = R.getLaneOffset(First);
  if (R.Width >= Lanes && R.Width > 1) {
    R.VStride = R.HStride;
    R.Width = 1;
    R.HStride = 0;
  }
  if (R.Mode == Addressing::Direct && R.Offset >= int(GRFBytes)) {
    Op.Value.setReg(Op.getReg() + R.Offset / GRFBytes);
    R.Offset %= GRFBytes;
  }
  return Op;
}

Control Gen::slice(Control C, unsigned First, unsigned Lanes) {
  C.ExecSize = Lanes;
  C.ChannelOffset += First;
  return C;
}

/// Whether lanes are mere positions, which no mask or flag selects.
static bool ignoresChannels(const MachineInstr &MI) {
  return getControl(MI).NoMask && !getPredicate(MI) && !getCondFlag(MI);
}

static bool fits(Region R, unsigned First, unsigned Lanes, bool MustBeEven,
                 unsigned GRFBytes) {
  unsigned Span = getSpan(R, First, Lanes, GRFBytes);
  if (Span != 2 || !MustBeEven)
    return Span <= 2;
  // The hardware takes each half of the lanes from one GRF.
  unsigned Half = Lanes / 2;
  return getSpan(R, First, Half, GRFBytes) == 1 &&
         getSpan(R, First + Half, Half, GRFBytes) == 1;
}

/// Whether a source that every lane reads lies in the first of two GRFs that
/// the piece writes.
static bool overwritesScalar(const MachineInstr &MI, unsigned First,
                             unsigned Lanes) {
  unsigned GRFBytes = getGRFBytes(MI);
  Operand Dst = slice(Operand(MI, 0), First, Lanes, GRFBytes);
  if (!isGRF(Dst.getReg()) || getSpan(Dst.Rgn, 0, Lanes, GRFBytes) < 2)
    return false;
  return any_of(drop_begin(getRegionOperands(MI)), [&](unsigned Index) {
    Operand Source = slice(Operand(MI, Index), First, Lanes, GRFBytes);
    return Source.isReg() && Source.getReg() == Dst.getReg() &&
           Source.Rgn.isScalar() && Source.Rgn.Offset >= Dst.Rgn.Offset;
  });
}

static bool canUsePieces(const MachineInstr &MI, unsigned Lanes) {
  bool MustBeEven = Lanes > 8 || ignoresChannels(MI);
  for (unsigned First = 0, End = getControl(MI).ExecSize; First != End;
       First += Lanes) {
    for (unsigned Index : getRegionOperands(MI)) {
      Region R = getRegion(MI, Index);
      if (Lanes > 16 && (getSize(R.Ty) == 8 || R.Ty == Gen::Type::BF))
        return false;
      if (MI.getOperand(Index).isReg() && R.Mode == Addressing::Direct &&
          !fits(R, First, Lanes, MustBeEven, getGRFBytes(MI)))
        return false;
    }
    if (overwritesScalar(MI, First, Lanes))
      return false;
  }
  return true;
}

static unsigned getPieceLanes(const MachineInstr &MI) {
  Control C = getControl(MI);
  // `any` and `all` look at the instruction's own lanes.
  if (getPredicate(MI) && C.Predicate != PredicateMode::PerLane)
    return C.ExecSize;
  unsigned Lanes = C.ExecSize;
  if (MI.getOpcode() == MUL_LO || MI.getOpcode() == MUL_HI ||
      getRegion(MI, 0).Ty == Gen::Type::HF2)
    Lanes = std::min(Lanes, 16u);
  unsigned Fewest = ignoresChannels(MI) ? 1 : 8;
  while (Lanes > Fewest && !canUsePieces(MI, Lanes))
    Lanes /= 2;
  return Lanes;
}

static bool overwritesSource(const MachineInstr &Writer,
                             const MachineInstr &Reader) {
  Footprint Written = getFootprint(Writer, 0);
  return any_of(drop_begin(getRegionOperands(Reader)), [&](unsigned Index) {
    return overlap(Written, getFootprint(Reader, Index));
  });
}

/// Orders the pieces so that none overwrites what a later one reads.
static bool orderPieces(MutableArrayRef<MachineInstr *> Pieces) {
  for (; Pieces.size() > 1; Pieces = Pieces.drop_front()) {
    MachineInstr **Next = find_if(Pieces, [&](MachineInstr *Writer) {
      return none_of(Pieces, [&](MachineInstr *Reader) {
        return Reader != Writer && overwritesSource(*Writer, *Reader);
      });
    });
    if (Next == Pieces.end())
      return false;
    if (Next != Pieces.begin())
      (*Next)->moveBefore(Pieces.front());
    std::rotate(Pieces.begin(), Next, Next + 1);
  }
  return true;
}

SmallVector<MachineInstr *, 4> Gen::splitInstruction(MachineInstr &MI) {
  Control C = getControl(MI);
  unsigned Lanes = getPieceLanes(MI), GRFBytes = getGRFBytes(MI);
  if (Lanes == C.ExecSize) {
    for (unsigned Index : getRegionOperands(MI)) {
      if (!MI.getOperand(Index).isReg() ||
          getRegion(MI, Index).Offset < int(GRFBytes))
        continue;
      Operand Whole = slice(Operand(MI, Index), 0, Lanes, GRFBytes);
      MI.getOperand(Index).setReg(Whole.getReg());
      setRegion(MI, Index, Whole.Rgn);
    }
    return {&MI};
  }

  SmallVector<MachineInstr *, 4> Pieces;
  for (unsigned First = 0; First != C.ExecSize; First += Lanes) {
    SmallVector<Operand, 4> Ops;
    for (unsigned Index : getRegionOperands(MI))
      Ops.push_back(slice(Operand(MI, Index), First, Lanes, GRFBytes));
    MachineInstr &Piece = Builder(MI).build(
        MI.getOpcode(), slice(C, ignoresChannels(MI) ? 0 : First, Lanes),
        Ops[0], ArrayRef(Ops).drop_front(), getPredicate(MI), getCondFlag(MI));
    for (const MachineOperand &MO : MI.implicit_operands())
      if (!MO.isTied())
        Piece.addOperand(MO);
    Pieces.push_back(&Piece);
  }
  if (!orderPieces(Pieces))
    reportError(MI.getMF()->getFunction(),
                "internal error: the pieces of an instruction overwrite each "
                "other's sources",
                MI.getDebugLoc());
  MI.eraseFromParent();
  return Pieces;
}

void SplitInstructions::run(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (getForm(MI).hasDst() && !getForm(MI).isSend() &&
          MI.getOpcode() != DPAS)
        splitInstruction(MI);
}
