// Selects shuffles. An indirect move takes a cycle for each lane, so a shuffle
// whose pattern is known becomes moves of regions:
//
//   lane & ~1   mov (16) d s<2;2,0>
//   lane + 3    mov (16) d row.3<1>, where row is both sources side by side
//   lane ^ 1    mov (8) d<2> s.1<2>;  mov (8) d.1<2> s<2>
//
// Like the indirect move, these read disabled lanes too.

#include "GISel/Selection.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// A dword of a register.
struct Element {
  Register Reg;
  unsigned Index;
};

/// Writes Count dwords, Stride apart, from dword First on.
struct Move {
  unsigned First = 0, Stride = 1, Count = 0;
  Operand Source;
};
} // namespace

/// The source that reads \p Elements, with no row across GRFs.
static std::optional<Operand> findRegion(ArrayRef<Element> Elements,
                                         unsigned GRFDwords) {
  auto [Reg, Start] = Elements[0];
  for (unsigned Width = 1; Width == 1 || Width < Elements.size(); Width *= 2) {
    unsigned Across = Width > 1 ? Elements[1].Index - Start : 0;
    unsigned Down = Width < Elements.size() ? Elements[Width].Index - Start : 0;
    if (!is_contained({0u, 1u, 2u, 4u}, Across) ||
        !is_contained({0u, 1u, 2u, 4u, 8u, 16u}, Down))
      continue;
    if (!all_of(enumerate(Elements), [&, Reg = Reg, Start = Start](auto E) {
          unsigned Row = Start + E.index() / Width * Down;
          return E.value().Reg == Reg &&
                 E.value().Index == Row + E.index() % Width * Across &&
                 E.value().Index / GRFDwords == Row / GRFDwords;
        }))
      continue;
    Region R = Region::strided(Gen::Type::UD, Down, 4 * Start);
    R.Width = Width;
    R.HStride = Across;
    return Operand(Reg, R);
  }
  return std::nullopt;
}

/// The move out of one GRF that writes the first of the \p Missing dwords of
/// \p GRF, and most of the others. Also gives the dwords that it writes.
static std::pair<Move, uint32_t> findBestMove(ArrayRef<Element> GRF,
                                              uint32_t Missing) {
  unsigned Needed = countr_zero(Missing), Size = GRF.size();
  std::pair<Move, uint32_t> Best;
  for (unsigned Count = Size; Count; Count /= 2)
    for (unsigned Stride : {1, 2, 4})
      for (unsigned First = Needed % Stride;
           First <= Needed && First + (Count - 1) * Stride < Size;
           First += Stride) {
        SmallVector<Element, 16> Read;
        uint32_t Written = 0;
        for (unsigned N : seq(Count)) {
          Read.push_back(GRF[First + N * Stride]);
          Written |= 1u << (First + N * Stride);
        }
        if (!(Written >> Needed & 1) ||
            popcount(Written & Missing) <= popcount(Best.second & Missing) ||
            Read.front().Index / Size != Read.back().Index / Size)
          continue;
        if (std::optional<Operand> Source = findRegion(Read, Size))
          Best = {{First, Stride, Count, *Source}, Written};
      }
  return Best;
}

static SmallVector<Move> findMoves(ArrayRef<Element> Elements,
                                   unsigned GRFDwords) {
  SmallVector<Move> Moves;
  for (unsigned Base = 0; Base != Elements.size(); Base += GRFDwords)
    for (auto Missing = maskTrailingOnes<uint32_t>(GRFDwords); Missing;) {
      auto [Best, Written] =
          findBestMove(Elements.slice(Base, GRFDwords), Missing);
      Best.First += Base;
      Moves.push_back(Best);
      Missing &= ~Written;
    }
  return Moves;
}

/// Empty unless \p Reg is a shuffle in this block, whose pattern is known.
Selection::Permutation Selection::getPermutation(Register Reg) {
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  Permutation Result;
  if (Def.getOpcode() == G_GEN_SHUFFLE && Def.getParent() == MBB)
    for (const APInt &Lane : Constants.get(Def.getOperand(2).getReg()))
      Result.push_back({Def.getOperand(1).getReg(), Lane.urem(Width)});
  return Result;
}

/// All lanes of \p Low, then those of \p High. The shifts of a block share it.
Register Selection::getRow(Register Low, Register High) {
  MachineInstr *&Last = Rows[{Low, High}];
  if (Last) {
    // This user is earlier than those that the row was made for.
    MBB->splice(InsertPt, MBB, Last->getPrevNode(),
                std::next(MachineBasicBlock::iterator(Last)));
    return Last->getOperand(0).getReg();
  }
  Control All = Control::lanes(Width, /*NoMask=*/true);
  Register Half = createRegister({false, 4, 2 * Width});
  Register Row = MRI.cloneVirtualRegister(Half);
  build(MOV, All, getDst(Half, Type::UD), getWhole(Low, Type::UD));
  Last = &build(MOV, All, getDst(Row, Type::UD, 4 * Width),
                getWhole(High, Type::UD));
  keepRest(*Last, 0, Half);
  return Row;
}

/// Selects consecutive lanes of one value, and then the first ones of another.
bool Selection::selectShift(Register Dst, const Permutation &Lanes) {
  Register Low = Lanes.front().first, High = Lanes.back().first;
  unsigned Start = Lanes.front().second;
  for (auto [Position, From] : enumerate(Lanes))
    if (unsigned N = Start + Position;
        From != std::pair(N < Width ? Low : High, N % Width))
      return false;
  emit(MOV, getDst(Dst, Type::UD),
       Operand(getRow(Low, High), Region::strided(Type::UD, 1, 4 * Start)));
  return true;
}

/// False if the moves would take longer than an indirect one.
bool Selection::selectPermutation(Register Dst, const Permutation &Lanes) {
  if (Lanes.empty() || !isPerLane(Dst))
    return false;
  unsigned Dwords = divideCeil(getBytes(Dst), 4), GRFDwords = GRFBytes / 4;
  SmallVector<Element, 64> Elements;
  for (auto [Reg, Lane] : Lanes)
    for (unsigned Part : seq(Dwords))
      Elements.push_back({Reg, isPerLane(Reg) * Lane * Dwords + Part});

  if (Dwords == 1)
    if (std::optional<Operand> Source = findRegion(Elements, GRFDwords)) {
      emit(MOV, getDst(Dst, Type::UD), *Source);
      return true;
    }
  SmallVector<Move> Moves = findMoves(Elements, GRFDwords);
  if (Dwords == 1 && Moves.size() > 2 * Width / GRFDwords &&
      selectShift(Dst, Lanes))
    return true;
  if (Moves.size() > Elements.size() / 2)
    return false;

  Register Result = getUnmaskedDst(Dst), Old;
  for (const Move &M : Moves) {
    Register New =
        &M == &Moves.back() ? Result : MRI.cloneVirtualRegister(Result);
    MachineInstr &MI = build(
        MOV, Control::lanes(M.Count, /*NoMask=*/true),
        {New, Region::strided(Type::UD, M.Stride, 4 * M.First)}, M.Source);
    if (Old)
      keepRest(MI, 0, Old);
    Old = New;
  }
  unpack(Dst, Result);
  return true;
}

/// Selects a known choice between two shuffles as one.
bool Selection::selectShufflePair(MachineInstr &MI) {
  auto [Dst, Cond, True, False] = MI.getFirst4Regs();
  Permutation Lanes = getPermutation(True), Others = getPermutation(False);
  if (Lanes.empty() || Others.empty())
    return false;
  LaneConstants::Values Choices = Constants.get(Cond);
  for (auto [Lane, Choice] : enumerate(Choices))
    if (Choice.isZero())
      Lanes[Lane] = Others[Lane];
  return !Choices.empty() && selectPermutation(Dst, Lanes);
}

void Selection::selectShuffle(MachineInstr &MI) {
  auto [Dst, Src, Lane] = MI.getFirst3Regs();
  if (!isPerLane(Src))
    return emitCopy(Dst, Src);
  Gen::Type Ty = getIntegerType(std::max(getBytes(Dst), 4u));
  if (std::optional<APInt> Known = getIConstantVRegVal(Lane, MRI)) {
    unsigned Offset = Known->urem(Width) * getSize(Ty);
    emit(MOV, getDst(Dst, Ty), Operand(Src, Region::scalar(Ty, Offset)));
    return;
  }
  if (selectPermutation(Dst, getPermutation(Dst)))
    return;
  Operand Index =
      getWhole(getInClass(Lane, isPerLane(Dst) && isPerLane(Lane)), Type::UD);
  emit(SHUFFLE, getDst(Dst, Ty), {getWhole(Src, Ty), Index});
}
