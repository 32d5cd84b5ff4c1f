// The past accesses to each byte of a memory that a later one may race with.
// An access is forgotten only when another stands for it: whatever races with
// the first races with the second too.

#include "History.h"
#include <utility>

using namespace gensim;

static bool conflict(AccessKind A, AccessKind B) {
  auto Writes = [](AccessKind Kind) {
    return Kind == AccessKind::Store || Kind == AccessKind::Atomic;
  };
  bool BothAtomic = std::min(A, B) >= AccessKind::AtomicLoad;
  return (Writes(A) || Writes(B)) && !BothAtomic;
}

/// \p Known is what the thread of \p Later knows.
static bool precedes(const Access &Earlier, const Access &Later,
                     const LazyClock &Known) {
  return Earlier.Thread == Later.Thread ||
         Known.covers(Earlier.Thread, Earlier.getCompletion());
}

template <typename Selector> void History::List::remove(Selector Select) {
  Bytes = 0;
  for (auto It = Entries.rbegin(); It != Entries.rend(); ++It)
    Bytes |= It->Bytes &= ~Select(*It);
  Isolated &= Bytes;
  Entries.erase(std::remove_if(Entries.begin(), Entries.end(),
                               [](const Entry &E) { return !E.Bytes; }),
                Entries.end());
}

/// Leaves each byte one isolated entry, or else the latest of each thread.
void History::List::prune() {
  Isolated = 0;
  for (Entry &E : Entries)
    if (E.By->isIsolated())
      Isolated |= E.Bytes &= ~Isolated;
  char Room[4096];
  std::pmr::monotonic_buffer_resource Arena(Room, sizeof(Room));
  std::pmr::unordered_map<ThreadNumber, uint64_t> Later(&Arena);
  remove([&](const Entry &E) -> uint64_t {
    if (E.By->isIsolated())
      return 0;
    uint64_t &Covered = Later[E.By->Thread];
    return Isolated | std::exchange(Covered, Covered | E.Bytes);
  });
}

void History::List::append(Entry New, const LazyClock &Known) {
  New.Bytes &= ~Isolated;
  if (!New.Bytes)
    return;
  if (!Entries.empty() && Entries.back().By->Thread == New.By->Thread &&
      !(Entries.back().Bytes & ~New.Bytes))
    Entries.pop_back();
  // Tidying only a full list, and leaving it half empty, takes constant time
  // for each entry.
  if (Entries.size() == Entries.capacity() && Entries.size() > 1) {
    remove([&](const Entry &E) {
      return precedes(*E.By, *New.By, Known) ? New.Bytes : 0;
    });
    prune();
    Entries.reserve(2 * Entries.size());
  }
  Bytes |= New.Bytes;
  Entries.push_back(std::move(New));
}

/// A store stands for what other threads did before it. But a second store of
/// the same value does not race with it, and so must still meet what its own
/// thread has loaded or overwritten.
void History::Line::overwrite(const Access &Store, const Part &Where,
                              const LazyClock &Known) {
  for (AccessKind Kind :
       {AccessKind::Load, AccessKind::AtomicLoad, AccessKind::Atomic})
    if (of(Kind).Bytes & Where.Bytes)
      of(Kind).remove([&](const Entry &E) {
        return E.By->Thread == Store.Thread ? 0 : Where.Bytes;
      });
  if (of(AccessKind::Store).Bytes & Where.Changed)
    of(AccessKind::Store).remove([&](const Entry &E) {
      if (E.By->Thread == Store.Thread)
        of(AccessKind::Load).append({E.By, E.Bytes & Where.Changed}, Known);
      return Where.Changed;
    });
}

/// The result of an atomic shows that the earlier ones on its bytes are
/// complete, so it stands for them. Returns whether one of those wrote.
bool History::Line::absorbAtomics(const Access &Atomic, uint64_t Bytes,
                                  const LazyClock &Known) {
  bool OnlyLoads = Atomic.Kind == AccessKind::AtomicLoad, Wrote = false;
  if (of(AccessKind::AtomicLoad).Bytes & Bytes)
    of(AccessKind::AtomicLoad).remove([&](const Entry &) { return Bytes; });
  if (of(AccessKind::Atomic).Bytes & Bytes)
    of(AccessKind::Atomic).remove([&](const Entry &E) -> uint64_t {
      // A load takes on the part of a write only where it has to.
      if (!(E.Bytes & Bytes) || (OnlyLoads && precedes(*E.By, Atomic, Known)))
        return 0;
      Wrote = true;
      return Bytes;
    });
  return Wrote;
}

std::optional<History::Conflict>
History::add(const std::shared_ptr<const Access> &New, const Part &Where,
             const LazyClock &Known) {
  Line &Past = Lines[Where.Line];
  AccessKind Kind = New->Kind;
  for (AccessKind Other : {AccessKind::Store, AccessKind::Atomic,
                           AccessKind::Load, AccessKind::AtomicLoad}) {
    // Stores of one value give the same result in either order.
    bool BothStore = Kind == AccessKind::Store && Other == AccessKind::Store;
    uint64_t Bytes = BothStore ? Where.Changed : Where.Bytes;
    const List &Others = Past.of(Other);
    if (!(Others.Bytes & Bytes) || !conflict(Kind, Other))
      continue;
    for (auto It = Others.Entries.rbegin(); It != Others.Entries.rend(); ++It)
      if (It->Bytes & Bytes && !precedes(*It->By, *New, Known))
        return Conflict{It->By.get(),
                        unsigned(__builtin_ctzll(It->Bytes & Bytes))};
  }

  if (Kind == AccessKind::Store)
    Past.overwrite(*New, Where, Known);
  else if (Kind != AccessKind::Load && New->HasResult &&
           Past.absorbAtomics(*New, Where.Bytes, Known))
    Kind = AccessKind::Atomic;
  Past.of(Kind).append({New, Where.Bytes}, Known);
  return std::nullopt;
}
