// Finds the stops of each row, and how the thread's jumps connect its gaps.
//
// The thread moves a row for all lanes at once, so only the physical CFG counts
// here. A write while other lanes wait for the row is a read as well.

#include "RegAlloc/Rows.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// From the last slot before a jump to the first slot of a block.
struct Jump {
  unsigned From, To;
  /// The first instruction that comes after the jump in the layout.
  unsigned NextIndex;
};
} // namespace

/// In the order of their targets.
static std::vector<Jump> findJumps(const Code &C) {
  const PhysicalCFG &CFG = C.getCFG();
  std::vector<Jump> Jumps;
  for (unsigned Block : seq(CFG.size())) {
    unsigned Start = C.getStartSlot(Block), End = C.getEndSlot(Block);
    if (unsigned Next = CFG.getSkipTarget(Block); Next != PhysicalCFG::None)
      Jumps.push_back({Start, C.getStartSlot(Next), Start / 2});
    if (unsigned Next = CFG.getJumpTarget(Block); Next != PhysicalCFG::None)
      Jumps.push_back({End - 1, C.getStartSlot(Next), End / 2});
  }
  sort(Jumps, [](const Jump &A, const Jump &B) {
    return std::pair(A.To, A.From) < std::pair(B.To, B.From);
  });
  return Jumps;
}

static void connectGaps(Row &R, ArrayRef<Jump> Jumps) {
  auto Add = [](SmallVectorImpl<unsigned> &List, unsigned Gap) {
    if (List.empty() || List.back() != Gap)
      List.push_back(Gap);
  };
  for (const Segment &S : R.Live) {
    Jumps = Jumps.drop_front(
        partition_point(Jumps, [&](const Jump &J) { return J.To < S.Start; }) -
        Jumps.begin());
    for (const Jump &J :
         Jumps.take_while([&](const Jump &J) { return J.To < S.End; })) {
      unsigned From = R.findStop(J.NextIndex), To = R.findStop(J.To / 2);
      if (From == To || !R.Live.contains(J.From))
        continue;
      Add(R.Stops[From].Targets, To);
      if (To < From)
        Add(R.Stops[To].Latches, From);
    }
  }
}

RowTable::RowTable(const Code &C, const Plan &P,
                   function_ref<bool(const Web &)> Wants)
    : C(C), P(P) {
  for (auto [Number, W] : enumerate(P.Webs)) {
    FirstRow.push_back(Rows.size());
    if (!Wants(W))
      continue;
    if (W.ColumnBytes < C.GRFBytes || W.IsBundle) {
      Rows.push_back(
          {unsigned(Number), 0, unsigned(W.Columns.size()), W.getExtent()});
      continue;
    }
    for (auto [Column, Live] : enumerate(W.Columns))
      Rows.push_back({unsigned(Number), unsigned(Column), 1, Live});
  }
  FirstRow.push_back(Rows.size());

  findUses();
  std::vector<Jump> Jumps = findJumps(C);
  for (Row &R : Rows) {
    addLoopStops(R);
    R.Stops.push_back({C.size(), Stop::End});
    connectGaps(R, Jumps);
  }
}

MutableArrayRef<Row> RowTable::getRows(const Access &A) {
  Spot Where = P.Accesses[C.getNumber(A)];
  MutableArrayRef<Row> All = getRows(Where.Web);
  if (All.size() <= 1)
    return All;
  // An access beyond its register is empty, but needs an address too.
  unsigned ColumnBytes = C[A.Reg].PartBytes;
  unsigned Last = (Where.Offset + A.End - 1) / ColumnBytes;
  unsigned First = std::min(Last, (Where.Offset + A.Begin) / ColumnBytes);
  return All.slice(First, Last - First + 1);
}

void RowTable::findUses() {
  const MachineRegisterInfo &MRI = C.getFunction().getRegInfo();
  for (unsigned Index : seq(C.size()))
    for (const Access &A : C.getAccesses(Index)) {
      if (!P.Accesses[C.getNumber(A)])
        continue;
      MutableArrayRef<Row> Touched = getRows(A);
      for (Row &R : Touched) {
        if (R.Stops.empty() || R.Stops.back().Index != Index)
          R.Stops.push_back(
              {Index, Stop::Use, R.Live.contains(getReadSlot(Index))});
        if (!A.IsWrite)
          continue;
        R.Stops.back().Writes = true;
        bool IsConstant =
            !R.IsWritten && Touched.size() == 1 && getConstantDef(A.Reg, MRI);
        R.Constant = IsConstant ? &A : nullptr;
        R.IsWritten = true;
      }
    }

  // The value of a phi is whatever its place holds, so it needs one.
  for (auto [Number, W] : enumerate(P.Webs))
    for (auto [Reg, FirstColumn] : W.Members)
      if (MutableArrayRef<Row> All = getRows(Number);
          C[Reg].IsPhi && !All.empty())
        for (Row &R :
             All.size() == 1 ? All : All.slice(FirstColumn, C[Reg].NumParts))
          R.Constant = nullptr;
}

void RowTable::addLoopStops(Row &R) const {
  const PhysicalCFG &CFG = C.getCFG();
  SmallVector<Stop, 4> Added;
  auto Add = [&](unsigned Index, Stop::Kind Role, unsigned Block,
                 unsigned Header) {
    if (Block < CFG.size() && CFG[Block].LoopDepth < CFG[Header].LoopDepth &&
        R.Live.contains(getReadSlot(Index)) &&
        R.Live.contains(getReadSlot(Index + 1)))
      Added.push_back({Index, Role, true, Role == Stop::LoopExit});
  };
  // One past the blocks of the latest use and the latest write.
  unsigned UsedUpTo = 0, WrittenUpTo = 0;
  for (const Stop &S : R.Stops) {
    unsigned Block = C.getBlock(S.Index);
    for (unsigned Header = CFG[Block].Loop; Header != PhysicalCFG::None;
         Header = CFG[Header].OuterLoop) {
      unsigned After = CFG[Header].Latch + 1;
      if (UsedUpTo <= Header)
        Add(C.getStartSlot(Header) / 2 - 1, Stop::LoopEntry, Header - 1,
            Header);
      if (S.Writes && WrittenUpTo <= Header)
        Add(C.getStartSlot(After) / 2, Stop::LoopExit, After, Header);
    }
    UsedUpTo = Block + 1;
    WrittenUpTo = S.Writes ? UsedUpTo : WrittenUpTo;
  }
  if (Added.empty())
    return;
  append_range(R.Stops, Added);
  sort(R.Stops, [](const Stop &A, const Stop &B) {
    return std::pair(A.Index, A.Role) < std::pair(B.Index, B.Role);
  });
  R.Stops.erase(
      unique(R.Stops,
             [](const Stop &A, const Stop &B) { return A.Index == B.Index; }),
      R.Stops.end());
}
