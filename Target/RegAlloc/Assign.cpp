// Finds an address for each web.
//
// Small uniform webs are packed into the payload's free dwords and the GRFs
// after it. The rest go in the order of their definitions, each to the next
// free GRFs that cost the fewest bank conflicts. They take turns through the
// whole file, which leaves the scheduler and the scoreboard few false
// dependences. If that fragments the file too much, they are packed instead,
// and those that found no place go first in the next try.
// Last, the webs that still conflict move or change places.

#include "RegAlloc/Banks.h"
#include "RegAlloc/RegisterFile.h"
#include "RegAlloc/Steps.h"
#include "llvm/ADT/Statistic.h"
#include <cmath>

#define DEBUG_TYPE "gen-allocate-registers"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumMoved, "Webs that were moved to avoid a bank conflict");

namespace {
enum class Order { ByStart, WidestFirst };

enum class Search {
  /// Goes on from the last place.
  Rotating,
  /// Takes even GRFs from the bottom of the file and odd ones from its top, so
  /// that values of several GRFs can choose a bank and still leave no holes.
  FromBothEnds,
  Lowest
};

struct Strategy {
  Order Sequence;
  Search Kind;
  /// If set, the webs that found no place go first in the strategies after it.
  bool Learns = false;
};

/// What decides when a web gets its turn.
struct Candidate {
  unsigned Number;
  unsigned Start = ~0u;
  unsigned Length = 0;
  bool HasMissed = false;
  unsigned Rank = 0;

  Candidate(unsigned Number, const Web &W) : Number(Number) {
    for (const Range &Column : W.Columns)
      for (const Segment &S : Column) {
        Start = std::min(Start, S.Start);
        Length += S.End - S.Start;
      }
  }
};

class Assigner {
public:
  Assigner(const Code &C, const Plan &P, const Banks &Conflicts,
           unsigned GRFCount, Search Kind)
      : Webs(P.Webs), Conflicts(Conflicts), GRFBytes(C.GRFBytes), Kind(Kind),
        File(C, Webs, GRFCount),
        Result{std::vector(Webs.size(), Banks::Unplaced)} {}

  bool place(unsigned Number);
  /// Returns whether the web moved.
  bool improve(unsigned Number);
  Assignment takeResult() { return std::move(Result); }

private:
  static constexpr unsigned NoAddress = ~0u;

  struct Choice {
    unsigned Address = NoAddress;
    float Cost = INFINITY;
  };

  void put(unsigned Number, unsigned Address) {
    File.add(Number, Result.Addresses[Number] = Address);
  }
  unsigned findFirst(unsigned Number, unsigned Begin, unsigned End) const;
  Choice findCheapest(unsigned Number, const BankCosts &Costs, unsigned Begin,
                      float Bound) const;
  unsigned findAtEnds(unsigned Number, const BankCosts &Costs) const;
  unsigned choose(unsigned Number) const;
  bool trySwap(unsigned Number, unsigned Other, float Cost);

  ArrayRef<Web> Webs;
  const Banks &Conflicts;
  unsigned GRFBytes;
  Search Kind;
  RegisterFile File;
  Assignment Result;
  /// Small uniform values lie below this address.
  unsigned PoolEnd = 0;
  unsigned PoolCursor = 0, Cursor = 0;
};
} // namespace

unsigned Assigner::findFirst(unsigned Number, unsigned Begin,
                             unsigned End) const {
  const Web &W = Webs[Number];
  for (unsigned Address = alignTo(Begin, W.Alignment, W.Phase); Address < End;
       Address += W.Alignment)
    if (File.fits(Number, Address))
      return Address;
  return NoAddress;
}

/// The first of the places beyond the pool that cost least, and less than
/// \p Bound. The search starts at \p Begin and wraps around.
Assigner::Choice Assigner::findCheapest(unsigned Number, const BankCosts &Costs,
                                        unsigned Begin, float Bound) const {
  const Web &W = Webs[Number];
  float Least = Costs.getLeast();
  Choice Best = {NoAddress, Bound};
  Begin = std::max(Begin, PoolEnd);
  for (auto [From, To] : {std::pair(Begin, File.getBytes()), {PoolEnd, Begin}})
    for (unsigned Address = alignTo(From, W.Alignment, W.Phase);
         Address < To && Best.Cost > Least; Address += W.Alignment)
      if (float Cost = Costs[Address / GRFBytes];
          Cost < Best.Cost && File.fits(Number, Address))
        Best = {Address, Cost};
  return Best;
}

unsigned Assigner::findAtEnds(unsigned Number, const BankCosts &Costs) const {
  // Looking further would spread the values out.
  constexpr unsigned PlacesAtEachEnd = 2;
  Choice Best;
  int Size = Webs[Number].getBytes() / GRFBytes;
  int End = File.getBytes() / GRFBytes;
  for (auto [GRF, Step] : {std::pair(0, 2), {(End - Size - 1) | 1, -2}})
    for (unsigned Left = PlacesAtEachEnd; Left && GRF >= 0 && GRF < End;
         GRF += Step)
      if (File.fits(Number, GRF * GRFBytes)) {
        --Left;
        if (Costs[GRF] < Best.Cost)
          Best = {GRF * GRFBytes, Costs[GRF]};
      }
  return Best.Address;
}

unsigned Assigner::choose(unsigned Number) const {
  const Web &W = Webs[Number];
  if (W.isFixed())
    return File.fits(Number, W.Phase) ? W.Phase : NoAddress;

  unsigned Address = NoAddress;
  bool HasWideColumns = W.ColumnBytes > GRFBytes && W.Alignment == GRFBytes;
  if (Kind == Search::Rotating && W.Alignment < GRFBytes)
    // One GRF beyond the payload lets short-lived values take turns.
    Address =
        findFirst(Number, PoolCursor, std::max(PoolEnd, Cursor + GRFBytes));
  else if (Kind == Search::Rotating)
    Address = findCheapest(Number, Conflicts.getCosts(Number, Result), Cursor,
                           INFINITY)
                  .Address;
  else if (HasWideColumns)
    Address = findAtEnds(Number, Kind == Search::FromBothEnds
                                     ? Conflicts.getCosts(Number, Result)
                                     : BankCosts(1));
  return Address != NoAddress ? Address : findFirst(Number, 0, File.getBytes());
}

bool Assigner::place(unsigned Number) {
  unsigned Address = choose(Number);
  if (Address == NoAddress)
    return false;
  put(Number, Address);
  const Web &W = Webs[Number];
  bool IsSmall = W.Alignment < GRFBytes;
  unsigned End = Address + W.getBytes();
  (IsSmall ? PoolCursor : Cursor) = End;
  if (IsSmall || W.isFixed())
    PoolEnd = std::max<unsigned>(PoolEnd, alignTo(End, GRFBytes));
  return true;
}

/// Exchanges two webs if that pays. The first is out of the file, and its
/// present address costs \p Cost.
bool Assigner::trySwap(unsigned Number, unsigned Other, float Cost) {
  unsigned &Own = Result.Addresses[Number], &Theirs = Result.Addresses[Other];
  auto GetCost = [&](unsigned N) {
    return Conflicts.getCosts(N, Result)[Result.Addresses[N] / GRFBytes];
  };
  if (!File.fits(Other, Own))
    return false;
  Cost += GetCost(Other);
  std::swap(Own, Theirs);
  if (GetCost(Number) + GetCost(Other) >= Cost) {
    std::swap(Own, Theirs);
    return false;
  }
  File.remove(Other, Own);
  File.add(Other, Theirs);
  if (File.fits(Number, Own))
    return true;
  File.remove(Other, Theirs);
  File.add(Other, Own);
  std::swap(Own, Theirs);
  return false;
}

bool Assigner::improve(unsigned Number) {
  constexpr unsigned MaxSwapsTried = 16;
  auto IsMovable = [&](const Web &W) {
    return W.ColumnBytes >= GRFBytes && W.Alignment == GRFBytes;
  };
  if (!IsMovable(Webs[Number]))
    return false;
  unsigned Old = Result.Addresses[Number];
  BankCosts Costs = Conflicts.getCosts(Number, Result);
  float Cost = Costs[Old / GRFBytes];
  if (Cost == Costs.getLeast())
    return false;

  File.remove(Number, Old);
  if (Choice Best = findCheapest(Number, Costs, Old, Cost); Best.Cost < Cost)
    Result.Addresses[Number] = Best.Address;
  // A single conflict outside loops is not worth the search.
  for (unsigned Address = PoolEnd, Left = Cost > 1 ? MaxSwapsTried : 0;
       Left && Address < File.getBytes() && Result.Addresses[Number] == Old;
       Address += GRFBytes) {
    if (Costs[Address / GRFBytes] >= Cost)
      continue;
    unsigned Other = File.findObstacle(Number, Address, /*MayName=*/true);
    if (Other < Webs.size() && Result.Addresses[Other] == Address &&
        IsMovable(Webs[Other]) && !trySwap(Number, Other, Cost))
      --Left;
  }
  File.add(Number, Result.Addresses[Number]);
  NumMoved += Result.Addresses[Number] != Old;
  return Result.Addresses[Number] != Old;
}

/// The payload goes first, then the small values, then the rest.
static unsigned getRank(const Candidate &X, const Web &W, const Strategy &S,
                        unsigned GRFBytes) {
  constexpr unsigned SmallRank = 1u << 31;
  if (W.isFixed())
    return ~0u;
  if (W.Alignment < GRFBytes)
    return SmallRank + (S.Kind == Search::Rotating ? 0 : X.Length);
  return S.Sequence == Order::WidestFirst ? divideCeil(W.getBytes(), GRFBytes)
                                          : X.HasMissed;
}

static Assignment improve(Assigner &A, ArrayRef<Candidate> Candidates) {
  constexpr unsigned MaxRounds = 3;
  bool Changed = true;
  for (unsigned Round = 0; Round != MaxRounds && Changed; ++Round) {
    Changed = false;
    for (const Candidate &X : Candidates)
      Changed |= A.improve(X.Number);
  }
  return A.takeResult();
}

std::optional<Assignment> Gen::assignWebs(const Code &C, const Plan &P,
                                          unsigned GRFCount,
                                          SmallVectorImpl<unsigned> &Misfits) {
  static constexpr Strategy Strategies[] = {
      {Order::ByStart, Search::Rotating},
      {Order::WidestFirst, Search::Rotating},
      {Order::ByStart, Search::FromBothEnds, /*Learns=*/true},
      {Order::ByStart, Search::FromBothEnds, /*Learns=*/true},
      {Order::WidestFirst, Search::FromBothEnds},
      {Order::ByStart, Search::Lowest, /*Learns=*/true},
      {Order::ByStart, Search::Lowest, /*Learns=*/true},
      {Order::ByStart, Search::Lowest, /*Learns=*/true},
      {Order::ByStart, Search::Lowest, /*Learns=*/true}};

  Banks Conflicts(C, P);
  std::vector<Candidate> Candidates;
  Candidates.reserve(P.Webs.size());
  for (auto [Number, W] : enumerate(P.Webs))
    Candidates.emplace_back(Number, W);

  // More than a few webs cannot all go first, so that search is given up.
  constexpr unsigned MaxMisfits = 32;
  std::optional<Search> Hopeless;
  for (const Strategy &S : Strategies) {
    if (S.Learns && S.Kind == Hopeless)
      continue;
    for (Candidate &X : Candidates)
      X.Rank = getRank(X, P.Webs[X.Number], S, C.GRFBytes);
    sort(Candidates, [](const Candidate &A, const Candidate &B) {
      return std::tuple(B.Rank, A.Start, A.Number) <
             std::tuple(A.Rank, B.Start, B.Number);
    });

    Assigner A(C, P, Conflicts, GRFCount, S.Kind);
    unsigned NumMisfits = 0;
    for (Candidate &X : Candidates) {
      if (A.place(X.Number))
        continue;
      if (++NumMisfits > MaxMisfits)
        Hopeless = S.Kind;
      if (!S.Learns || NumMisfits > MaxMisfits)
        break;
      if (!std::exchange(X.HasMissed, true))
        Misfits.push_back(X.Number);
    }
    if (NumMisfits == 0)
      return improve(A, Candidates);
  }
  return std::nullopt;
}
