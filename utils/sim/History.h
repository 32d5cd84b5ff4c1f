// The past accesses to each byte of a memory that a later one may race with.

#ifndef GEN_SIM_HISTORY_H
#define GEN_SIM_HISTORY_H

#include "Clock.h"
#include <algorithm>
#include <array>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <vector>

namespace gensim {

enum class AccessKind : uint8_t { Load, Store, AtomicLoad, Atomic };
constexpr unsigned NumAccessKinds = 4;

/// The epoch of what has not happened yet.
constexpr Epoch Pending = ~Epoch(0);

/// What the accesses of a group need to know of it, even after its end.
struct GroupRecord {
  std::array<uint32_t, 3> ID;
  bool Ended = false;
  /// It has sent an atomic from which another group can learn of its past.
  bool Publishes = false;
};

/// One message of one thread.
struct Access {
  std::shared_ptr<const GroupRecord> Group;
  /// When the thread has awaited its next fence of this memory.
  std::shared_ptr<const Epoch> Fenced;
  /// When the thread has awaited the result.
  Epoch Awaited = Pending;
  ThreadNumber Thread = 0;
  uint32_t PC = 0;
  uint8_t IndexInGroup = 0;
  AccessKind Kind = AccessKind::Load;
  bool HasResult = false;

  Epoch getCompletion() const { return std::min(Awaited, *Fenced); }
  /// Whether nothing that is yet to come can be ordered after it.
  bool isIsolated() const {
    return Group->Ended && (!Group->Publishes || getCompletion() == Pending);
  }
};

class History {
public:
  /// Memory is tracked in lines of this size, with a bit for each byte.
  static constexpr unsigned LineBytes = 64;

  /// The part of an access that lies in one line.
  struct Part {
    /// The host's address over LineBytes. All views of a memory agree on it.
    uintptr_t Line;
    uint64_t Bytes = 0;
    /// Those to which a store gave another value.
    uint64_t Changed = 0;
  };

  struct Conflict {
    const Access *Earlier;
    unsigned ByteInLine;
  };

  /// Records an access by a thread that knows \p Known of the others, unless
  /// it races with an earlier one.
  std::optional<Conflict> add(const std::shared_ptr<const Access> &New,
                              const Part &Where, const LazyClock &Known);

private:
  struct Entry {
    std::shared_ptr<const Access> By;
    uint64_t Bytes;
  };

  /// The accesses of one kind to one line, the oldest first.
  struct List {
    std::vector<Entry> Entries;
    /// What any entry covers, and what an isolated one does. Whatever could
    /// race with a further entry for those bytes races with that one too.
    uint64_t Bytes = 0, Isolated = 0;

    /// Takes from each entry the bytes that \p Select returns for it.
    template <typename Selector> void remove(Selector Select);
    void prune();
    void append(Entry New, const LazyClock &Known);
  };

  struct Line : std::array<List, NumAccessKinds> {
    List &of(AccessKind Kind) { return (*this)[unsigned(Kind)]; }
    void overwrite(const Access &Store, const Part &Where,
                   const LazyClock &Known);
    bool absorbAtomics(const Access &Atomic, uint64_t Bytes,
                       const LazyClock &Known);
  };

  /// No line is ever erased.
  std::pmr::monotonic_buffer_resource Arena;
  std::pmr::unordered_map<uintptr_t, Line> Lines{&Arena};
};

} // namespace gensim

#endif // GEN_SIM_HISTORY_H
