// Decides what leaves the registers, by next use (after Braun and Hack,
// "Register Spilling and Live-Range Splitting for SSA-Form Programs").
//
// One sweep goes through the code. Where the pressure is too high, it cuts the
// gap of the row whose next use is farthest away for what its messages cost.
// Distance counts only where registers are short, and a loop many times.
//
// No edge gets code of its own. A cut therefore spreads to each gap that the
// thread can jump to from it, and around a loop in both directions: a row
// either has a register whenever the loop starts again, or never.

#include "RegAlloc/Rows.h"
#include "RegAlloc/Steps.h"
#include <queue>

using namespace llvm;
using namespace llvm::Gen;

namespace {
class Evictor {
public:
  Evictor(const Code &C, const Plan &P, int Limit);

  /// Whether \p W is live anywhere that the pressure is too high.
  bool isInCrowd(const Web &W) const;
  bool run(MutableArrayRef<Row> Rows, bool UseScratch);

private:
  /// A row that has a register that it could give up.
  struct Resident {
    Row *R;
    unsigned Gap;
    /// The slot at which these figures lapse.
    unsigned Until;
    /// The crowd that is behind when its gaps end, and the worth of each unit.
    double Reach, Worth;
  };

  float getFrequency(const Stop &S) const {
    return C.getCFG().getFrequency(C.getBlock(S.Index));
  }
  ArrayRef<Range> getColumns(const Row &R) const {
    return ArrayRef(P.Webs[R.Web].Columns).slice(R.FirstColumn, R.NumColumns);
  }
  SmallVector<unsigned, 8> markCut(Row &R, unsigned Gap) const;
  const Stop *findWriter(const Row &R, unsigned Gap) const;
  void consider(Row &R);
  void evict(const Resident &Victim);

  const Code &C;
  const Plan &P;
  int Limit;
  std::vector<Pressure> Initial;
  /// By slot: how often the thread passes slots before it that are too full.
  std::vector<double> Crowd;
  /// How the bytes that evictions have freed change at each slot.
  std::vector<int> FreedChanges;
  int Freed = 0;
  unsigned Now = 0;
  std::vector<Resident> Residents;
  /// The other rows, by the slot at which to look at them again.
  using Alarm = std::pair<unsigned, Row *>;
  std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> Sleepers;
  /// The writes that a store follows already.
  DenseSet<const Stop *> Stored;
  DenseSet<const Row *> Spilled;
};
} // namespace

/// A cycle to issue a message, and its share of the cache's bandwidth.
static double getMessageCost(unsigned Bytes) {
  constexpr double BytesInACycle = 128;
  return 1 + std::max(1.0, Bytes / BytesInACycle);
}

Evictor::Evictor(const Code &C, const Plan &P, int Limit)
    : C(C), P(P), Limit(Limit), Initial(getLifetimes(C, P.Webs).sum()),
      Crowd(1), FreedChanges(Initial.size() + 1) {
  for (unsigned Block : seq(C.getCFG().size()))
    for (unsigned Slot : seq(C.getStartSlot(Block), C.getEndSlot(Block)))
      Crowd.push_back(Crowd.back() + (Initial[Slot].Bytes > Limit) *
                                         C.getCFG().getFrequency(Block));
}

bool Evictor::isInCrowd(const Web &W) const {
  return any_of(W.Columns, [&](const Range &Column) {
    return any_of(Column, [&](const Segment &S) {
      return Crowd[S.End] > Crowd[S.Start];
    });
  });
}

/// Cuts \p Gap and those that must go with it, and returns them.
SmallVector<unsigned, 8> Evictor::markCut(Row &R, unsigned Gap) const {
  SmallVector<unsigned, 8> Gaps;
  auto Cut = [&](unsigned N) {
    if (!std::exchange(R.Stops[N].IsCut, true))
      Gaps.push_back(N);
  };
  Cut(Gap);
  for (unsigned Done = 0; Done != Gaps.size(); ++Done) {
    unsigned N = Gaps[Done];
    for_each(R.Stops[N].Targets, Cut);
    for_each(R.Stops[N].Latches, Cut);
    if (R.Stops[N].Role == Stop::LoopExit)
      Cut(N + 1);
    if (N && R.Stops[N - 1].Role == Stop::LoopEntry)
      Cut(N - 1);
  }
  return Gaps;
}

/// The write that cutting \p Gap puts a store after, unless an earlier cut did.
const Stop *Evictor::findWriter(const Row &R, unsigned Gap) const {
  // This bounds the time; a write so far back is taken for cheap.
  constexpr unsigned MaxStopsBack = 32;
  for (unsigned N = Gap; N && Gap - N != MaxStopsBack; --N)
    if (const Stop &S = R.Stops[N - 1]; S.Writes && R.isMade(N - 1))
      return Stored.contains(&S) ? nullptr : &S;
  return nullptr;
}

/// Files \p R among the residents or the sleepers, unless it is dead for good.
void Evictor::consider(Row &R) {
  const Segment *Live = R.Live.findAfter(Now);
  if (Live == R.Live.end())
    return;
  unsigned Gap = R.findStop(Now / 2);
  Gap += R.Stops[Gap].Role == Stop::LoopEntry && R.Stops[Gap].Index == Now / 2;
  Segment Slots = R.getFreedSlots(Gap);
  if (Live->Start > Now)
    return Sleepers.push({Live->Start, &R});
  // A payload is in its register from the start.
  bool IsPinned = Gap == 0 && P.Webs[R.Web].isFixed();
  if (Slots.End <= Now || R.Stops[Gap].IsCut || IsPinned) {
    if (R.Stops[Gap].Role != Stop::End)
      Sleepers.push({R.getFreedSlots(Gap + 1).Start, &R});
    return;
  }

  constexpr double RecomputeCost = 0.125, LeastCost = 0.01, NewSlotCost = 2.5;
  double Reach = 0, Cost = LeastCost;
  SmallVector<const Stop *, 4> Writers;
  SmallVector<unsigned, 8> Gaps = markCut(R, Gap);
  for (unsigned N : Gaps) {
    // The gaps of a row run on through the times when it is dead.
    Segment Cut = R.getFreedSlots(N);
    if (N >= Gap)
      for (const Segment &S : R.Live.getOverlapping(Cut))
        Reach += Crowd[std::min(S.End, Cut.End)] -
                 Crowd[std::min(S.End, std::max({S.Start, Cut.Start, Now}))];
    if (R.isReloadedAt(N))
      Cost += getFrequency(R.Stops[N]) * (R.Constant ? RecomputeCost : 1);
    if (const Stop *Writer = R.Constant ? nullptr : findWriter(R, N);
        Writer && !is_contained(Writers, Writer)) {
      Writers.push_back(Writer);
      Cost += getFrequency(*Writer);
    }
  }
  for (unsigned N : Gaps)
    R.Stops[N].IsCut = false;

  // Spilling the same rows again keeps the scratch space small.
  if (!R.Constant && !Spilled.contains(&R))
    Cost *= NewSlotCost;
  int Bytes = 0;
  P.Webs[R.Web].forEachDemand(getColumns(R), C.GRFBytes,
                              [&](const Range &Needed, int Size) {
                                Bytes += Needed.contains(Now) * Size;
                              });
  Cost *= getMessageCost(R.NumColumns * P.Webs[R.Web].ColumnBytes);
  Residents.push_back({&R, Gap, std::min(Live->End, Slots.End),
                       Crowd[Now] + Reach, Bytes / Cost});
}

void Evictor::evict(const Resident &Victim) {
  Row &R = *Victim.R;
  Spilled.insert(&R);
  for (unsigned N : markCut(R, Victim.Gap)) {
    Stored.insert(findWriter(R, N));
    Segment Cut = R.getFreedSlots(N);
    Cut.Start = std::max(Cut.Start, Now);
    P.Webs[R.Web].forEachDemand(
        getColumns(R), C.GRFBytes, [&](const Range &Needed, int Bytes) {
          for (const Segment &S : Needed.getOverlapping(Cut)) {
            unsigned Start = std::max(S.Start, Cut.Start);
            (Start == Now ? Freed : FreedChanges[Start]) += Bytes;
            FreedChanges[std::min(S.End, Cut.End)] -= Bytes;
          }
        });
  }
  consider(R);
}

bool Evictor::run(MutableArrayRef<Row> Rows, bool UseScratch) {
  for (Row &R : Rows)
    if (UseScratch || R.Constant || !R.IsWritten)
      Sleepers.push({0, &R});

  bool Fits = true;
  for (; Now != getReadSlot(C.size()); ++Now) {
    Freed += FreedChanges[Now];
    if (Initial[Now].Bytes - Freed <= Limit)
      continue;
    erase_if(Residents, [&](const Resident &X) {
      if (X.Until <= Now)
        Sleepers.push({Now, X.R});
      return X.Until <= Now;
    });
    while (!Sleepers.empty() && Sleepers.top().first <= Now) {
      Row *R = Sleepers.top().second;
      Sleepers.pop();
      consider(*R);
    }
    while (Initial[Now].Bytes - Freed > Limit && !Residents.empty()) {
      auto GetRank = [&](const Resident &X) {
        return std::pair((X.Reach - Crowd[Now]) * X.Worth, X.Until);
      };
      auto Best =
          max_element(Residents, [&](const Resident &A, const Resident &B) {
            return GetRank(A) < GetRank(B);
          });
      Resident Victim = std::exchange(*Best, Residents.back());
      Residents.pop_back();
      evict(Victim);
    }
    Fits &= Initial[Now].Bytes - Freed <= Limit;
    if (!Fits && !UseScratch)
      break;
  }
  return Fits;
}

static double getTransferCost(const Code &C, const Plan &P) {
  double Cost = 0;
  for (const Transfer &T : P.Transfers)
    Cost +=
        C.getCFG().getFrequency(C.getBlock(T.Index)) * getMessageCost(T.Bytes);
  return Cost;
}

/// If \p Bundled is given, it gets the webs with which to try again.
static bool evictAndSplit(const Code &C, Plan &P, unsigned LimitBytes,
                          bool UseScratch, std::vector<Web> *Bundled) {
  Evictor E(C, P, LimitBytes);
  RowTable Table(C, P, [&](const Web &W) { return E.isInCrowd(W); });
  bool Fits = E.run(Table.Rows, UseScratch);
  if (Bundled)
    *Bundled = bundleWebs(C, P.Webs, Table.Rows);
  if (Fits || UseScratch)
    splitWebs(C, Table, P);
  return Fits;
}

bool Gen::recompute(const Code &C, Plan &P, unsigned LimitBytes) {
  return evictAndSplit(C, P, LimitBytes, /*UseScratch=*/false, nullptr);
}

void Gen::spill(const Code &C, Plan &P, unsigned LimitBytes) {
  std::vector<Web> Bundled;
  evictAndSplit(C, P, LimitBytes, /*UseScratch=*/true, &Bundled);
  if (Bundled.empty())
    return;
  Plan Wide(C, std::move(Bundled));
  if (evictAndSplit(C, Wide, LimitBytes, /*UseScratch=*/true, nullptr) &&
      getTransferCost(C, Wide) < getTransferCost(C, P))
    P = std::move(Wide);
}
