// Finds an address for each web.
//
// Small uniform webs are packed into the payload's free dwords and the GRFs
// after it. The rest prefer to take turns through the whole file, which leaves
// the scheduler and the scoreboard few false dependences. If that fragments the
// file too much, tighter orders follow.

#include "RegAlloc/Steps.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
enum class Order { ByStart, WidestFirst, LongestFirst };

struct Strategy {
  Order Sequence;
  /// Whether a search goes on from the last place, or starts again at r0.
  bool Rotates;
};

/// What decides when a web gets its turn.
struct Candidate {
  const Web *W;
  unsigned Start;
  unsigned Length;
  uint64_t Rank = 0;

  explicit Candidate(const Web &W) : W(&W), Start(~0u), Length(0) {
    for (const Range &Column : W.Columns)
      for (const Segment &S : Column) {
        Start = std::min(Start, S.Start);
        Length += S.End - S.Start;
      }
  }
};

class Assigner {
public:
  Assigner(const Code &C, unsigned GRFCount, bool Rotates);

  bool place(const Web &W);
  /// Places each member of \p W on its own.
  bool placeMembers(const Web &W, const Liveness &Live);
  Assignment takeAddresses() { return std::move(Addresses); }

private:
  struct GRF {
    /// When any byte is taken, and when a per-lane value has all of them.
    Range Any, Whole;
    std::array<Range, MaxGRFBytes / 4> Dwords;
  };

  bool tryAt(const Web &W, unsigned Address);
  bool search(const Web &W, unsigned Begin, unsigned End);

  const Code &C;
  const unsigned GRFBytes = C.GRFBytes;
  bool Rotates;
  std::vector<GRF> File;
  Assignment Addresses;
  /// Small uniform values lie below this address.
  unsigned PoolEnd = 0;
  unsigned PoolCursor = 0, Cursor = 0;
};
} // namespace

static bool isSmall(const Web &W, const Code &C) {
  return W.Alignment < C.GRFBytes;
}

Assigner::Assigner(const Code &C, unsigned GRFCount, bool Rotates)
    : C(C), Rotates(Rotates), File(GRFCount), Addresses(C.getNumVirtRegs()) {
  for (unsigned Number : C.getReservedGRFs())
    if (Number < GRFCount) {
      File[Number].Any.add({0, getReadSlot(C.size())});
      File[Number].Whole = File[Number].Any;
    }
}

bool Assigner::tryAt(const Web &W, unsigned Address) {
  if (Address + W.getBytes() > File.size() * GRFBytes)
    return false;
  bool IsUniform = W.ColumnBytes < GRFBytes;
  // Stops at the first dword or GRF of the web for which Visit holds.
  auto AnyUnit = [&](auto Visit) {
    for (unsigned Offset = 0; Offset < W.getBytes();
         Offset += std::min(W.ColumnBytes, GRFBytes)) {
      GRF &G = File[(Address + Offset) / GRFBytes];
      if (Visit(W.Columns[Offset / W.ColumnBytes], G,
                IsUniform ? G.Dwords[(Address + Offset) % GRFBytes / 4]
                          : G.Whole))
        return true;
    }
    return false;
  };
  if (AnyUnit([&](const Range &Needed, GRF &G, Range &Own) {
        return IsUniform ? Own.conflicts(Needed) || G.Whole.conflicts(Needed)
                         : G.Any.conflicts(Needed);
      }))
    return false;

  AnyUnit([](const Range &Needed, GRF &G, Range &Own) {
    Own.add(Needed);
    G.Any.add(Needed);
    return false;
  });
  for (auto [Reg, FirstColumn] : W.Members)
    Addresses[Reg.virtRegIndex()] = Address + FirstColumn * W.ColumnBytes;
  unsigned End = Address + W.getBytes();
  (isSmall(W, C) ? PoolCursor : Cursor) = End;
  if (isSmall(W, C) || W.isFixed())
    PoolEnd = std::max<unsigned>(PoolEnd, alignTo(End, GRFBytes));
  return true;
}

bool Assigner::search(const Web &W, unsigned Begin, unsigned End) {
  for (unsigned Address = alignTo(Begin, W.Alignment, W.Phase); Address < End;
       Address += W.Alignment)
    if (tryAt(W, Address))
      return true;
  return false;
}

bool Assigner::place(const Web &W) {
  unsigned End = File.size() * GRFBytes;
  if (W.isFixed())
    return tryAt(W, W.Phase);
  if (!Rotates)
    return search(W, 0, End);
  if (isSmall(W, C)) {
    // One GRF beyond the payload lets short-lived values take turns.
    unsigned Limit = std::max(PoolEnd, Cursor + GRFBytes);
    return search(W, PoolCursor, Limit) || search(W, 0, End);
  }
  return search(W, std::max(Cursor, PoolEnd), End) ||
         search(W, PoolEnd, Cursor) || search(W, 0, PoolEnd);
}

bool Assigner::placeMembers(const Web &W, const Liveness &Live) {
  auto Members = W.Members;
  sort(Members, [&](const Web::Member &A, const Web::Member &B) {
    return std::pair(C[B.Reg].getBytes(), A.Reg.id()) <
           std::pair(C[A.Reg].getBytes(), B.Reg.id());
  });
  // Where the web would start, going by the members that were placed last.
  constexpr size_t MaxOrigins = 4;
  SmallVector<int> Origins;
  for (auto [Reg, FirstColumn] : Members) {
    Web Alone(C, Live, Web::Member{Reg, 0});
    int Offset = FirstColumn * W.ColumnBytes;
    if (any_of(
            reverse(ArrayRef(Origins).take_back(MaxOrigins)), [&](int Origin) {
              int Address = Origin + Offset;
              return Address >= 0 && Address % Alone.Alignment == Alone.Phase &&
                     tryAt(Alone, Address);
            }))
      continue;
    if (!place(Alone))
      return false;
    Origins.push_back(Addresses[Reg.virtRegIndex()] - Offset);
  }
  return true;
}

/// The payload goes first, then the small values, then the rest.
static uint64_t getRank(const Candidate &X, const Strategy &S, const Code &C) {
  constexpr uint64_t SmallRank = uint64_t(1) << 62;
  if (X.W->isFixed())
    return UINT64_MAX;
  if (isSmall(*X.W, C))
    return SmallRank + (S.Rotates ? 0 : X.Length);
  if (S.Sequence == Order::WidestFirst)
    return divideCeil(X.W->getBytes(), C.GRFBytes);
  return S.Sequence == Order::LongestFirst
             ? uint64_t(X.Length) * X.W->ColumnBytes
             : 0;
}

std::optional<Assignment> Gen::assignWebs(const Code &C, const Liveness &Live,
                                          ArrayRef<Web> Webs, unsigned GRFCount,
                                          bool MaySplit) {
  if (getLifetimes(C, Webs).getPeak().Bytes > int((GRFCount - 1) * C.GRFBytes))
    return std::nullopt;

  static constexpr Strategy Strategies[] = {{Order::ByStart, true},
                                            {Order::WidestFirst, true},
                                            {Order::WidestFirst, false},
                                            {Order::LongestFirst, false}};
  std::vector<Candidate> Candidates(Webs.begin(), Webs.end());
  for (const Strategy &S : ArrayRef(Strategies).drop_front(MaySplit ? 2 : 0)) {
    for (Candidate &X : Candidates)
      X.Rank = getRank(X, S, C);
    sort(Candidates, [](const Candidate &A, const Candidate &B) {
      return A.Rank != B.Rank     ? A.Rank > B.Rank
             : A.Start != B.Start ? A.Start < B.Start
                                  : A.W < B.W;
    });

    Assigner A(C, GRFCount, S.Rotates);
    if (all_of(Candidates, [&](const Candidate &X) {
          return A.place(*X.W) || (MaySplit && A.placeMembers(*X.W, Live));
        }))
      return A.takeAddresses();
  }
  return std::nullopt;
}
