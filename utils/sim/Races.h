// Finds data races: works out which accesses of different threads are ordered
// by fences, barriers and atomics. docs/races.md states the rules.

#ifndef GEN_SIM_RACES_H
#define GEN_SIM_RACES_H

#include "History.h"
#include "Instruction.h"
#include "Simulator.h"

namespace gensim {

/// Global memory, or the local memory of one group.
struct WatchedMemory {
  History Accesses;
  /// What the atomics on each location have told it.
  std::unordered_map<const uint8_t *, LazyClock> Released;
};

/// What all threads of a launch share.
struct LaunchOrder {
  WatchedMemory Global;
  ThreadNumber NextThread = 0;
};

/// What the threads of a group share.
struct GroupOrder {
  explicit GroupOrder(std::array<uint32_t, 3> ID)
      : Record(std::make_shared<GroupRecord>(GroupRecord{ID})) {}
  GroupOrder(const GroupOrder &) = delete;
  ~GroupOrder() { Record->Ended = true; }

  void openBarrier(unsigned ID) { Opened[ID] = Signalled[ID]; }

  std::shared_ptr<GroupRecord> Record;
  WatchedMemory Local;
  /// What the threads have told each barrier, by now and when it last opened.
  Clock Signalled[NumBarriers], Opened[NumBarriers];
};

/// Follows one thread. Its epoch ends whenever it tells others of its past,
/// which holds only the accesses that are complete by then.
class RaceChecker {
public:
  RaceChecker(LaunchOrder &Launch, GroupOrder &Group, unsigned IndexInGroup,
              const AddressSpace &Memory);

  /// The thread has waited for the tokens, or the barrier, that \p I names.
  void takeWaits(const Instruction &I);
  void signalBarrier(unsigned ID) { Group.Signalled[ID].join(release()); }
  void fence(const Instruction &I);

  /// The message in execution is about to access \p Size bytes at \p Memory.
  /// \p Address is what the user is told: in an image, an offset. The bytes
  /// belong to \p Lanes lanes in turn, from \p Lane on.
  void touch(const Instruction &I, const uint8_t *Memory, unsigned Size,
             uint64_t Address, unsigned Lane, unsigned Lanes);
  /// The message has executed. Fails if what it touched is in a race.
  void check(const Instruction &I, AccessKind Kind);

private:
  /// Each has a fence of its own.
  enum Space { LocalSpace, GlobalSpace, ImageSpace, NumSpaces };

  struct TouchedLine : History::Part {
    /// Of the line's first byte.
    uint64_t Address;
    /// What each byte held that a store touches.
    uint8_t Before[History::LineBytes];
  };

  struct Touch {
    const uint8_t *Memory;
    unsigned Size, Lane, Lanes;
  };

  /// What follows from waiting for a token.
  struct Outstanding {
    std::shared_ptr<Epoch> Completion;
    LazyClock Acquired;
  };

  static Space getSpace(const Instruction &I);
  Clock release();
  Outstanding &expect(const Instruction &I, std::shared_ptr<Epoch> Completion);
  LazyClock synchronize(WatchedMemory &Memory, const Access &Atomic);
  [[noreturn]] void report(Space In, const Access &Later,
                           const TouchedLine &Where,
                           History::Conflict Found) const;

  LaunchOrder &Launch;
  GroupOrder &Group;
  const AddressSpace &Buffers;
  const ThreadNumber Number;
  const unsigned IndexInGroup;

  Epoch Now = 1;
  bool CompletedInEpoch = false;
  LazyClock Known;
  /// Shared by the accesses that the next fence of each space will complete.
  std::shared_ptr<Epoch> NextFence[NumSpaces];
  Outstanding Tokens[32];
  uint32_t OutstandingTokens = 0;

  /// Of the message in execution.
  std::vector<TouchedLine> Lines;
  std::vector<Touch> Touches;
};

} // namespace gensim

#endif // GEN_SIM_RACES_H
