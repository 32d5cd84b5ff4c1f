// A vector clock: for each thread of a launch, the last of its epochs that is
// known to lie in the past.

#ifndef GEN_SIM_CLOCK_H
#define GEN_SIM_CLOCK_H

#include <cstdint>
#include <memory>
#include <vector>

namespace gensim {

/// Threads are numbered through the whole launch, and their epochs from 1.
using ThreadNumber = uint32_t;
using Epoch = uint32_t;

/// A launch may have millions of threads, so a clock is an immutable tree that
/// shares its branches with others. A copy is free, and a join costs as much as
/// the two clocks differ.
class Clock {
public:
  Clock() = default;
  /// Knows only of one thread.
  Clock(ThreadNumber Thread, Epoch Time);

  /// Returns 0 for a thread that it knows nothing of.
  Epoch get(ThreadNumber Thread) const;
  /// Takes the later epoch of each thread.
  void join(Clock Other);
  bool isEmpty() const { return !Root; }
  bool isCopyOf(const Clock &Other) const { return Root == Other.Root; }

private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree join(const Tree &A, const Tree &B);
  void growTo(unsigned NewHeight);

  Tree Root;
  /// The levels above the leaves.
  unsigned Height = 0;
};

/// The join of several clocks, put off until it is needed whole. Often it never
/// is, and the parts take less room and time.
class LazyClock {
public:
  void add(const Clock &Part);
  void add(const LazyClock &Other);
  /// Whether the epoch \p Time of \p Thread lies in the past.
  bool covers(ThreadNumber Thread, Epoch Time) const;
  Clock join();

private:
  std::vector<Clock> Parts;
};

} // namespace gensim

#endif // GEN_SIM_CLOCK_H
