// Register pressure along code that is laid out in a line. The choice of width,
// the scheduler and the allocator all count with this.

#ifndef GEN_CORE_PRESSURE_H
#define GEN_CORE_PRESSURE_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm::Gen {

/// Bytes of GRFs, and flags.
struct Pressure {
  int Bytes = 0, Flags = 0;

  Pressure &operator+=(Pressure Other) {
    Bytes += Other.Bytes;
    Flags += Other.Flags;
    return *this;
  }
  Pressure operator+(Pressure Other) const { return Other += *this; }
  Pressure operator-() const { return {-Bytes, -Flags}; }
  Pressure max(Pressure Other) const {
    return {std::max(Bytes, Other.Bytes), std::max(Flags, Other.Flags)};
  }
};

/// Adds up the values that are live at each point. A range of points, here and
/// below, includes its beginning but not its end.
class Lifetimes {
public:
  explicit Lifetimes(unsigned NumPoints) : Changes(NumPoints + 1) {}

  /// Loops are added in the order in which they begin.
  void addLoop(unsigned Begin, unsigned End);

  /// Where a value from point \p Def ends if it must last up to \p Use: it
  /// lives all through each loop that it enters. Divergent code runs all its
  /// blocks in turn, so this is close to exact.
  unsigned getEnd(unsigned Def, unsigned Use) const;

  void add(unsigned Begin, unsigned End, Pressure Size) {
    Changes[Begin] += Size;
    Changes[End] += -Size;
  }

  std::vector<Pressure> sum() const;
  Pressure getPeak() const;

private:
  struct Loop {
    unsigned Begin, End;
    int Parent;
  };
  std::vector<Loop> Loops;
  std::vector<Pressure> Changes;
};

/// The pressure at each point while code is being moved or spilled. A change or
/// a query takes logarithmic time.
class PressureProfile {
public:
  explicit PressureProfile(ArrayRef<Pressure> Points);

  void add(size_t Begin, size_t End, Pressure Amount);
  /// Far below zero for an empty range.
  Pressure getPeak(size_t Begin, size_t End) const {
    return getPeak(1, 0, Leaves, Begin, End);
  }
  Pressure getPeak() const { return Tree[1].Peak; }

private:
  struct Node {
    /// Peak includes what was added to this node, but not to those above it.
    Pressure Added, Peak;
  };

  void update(size_t N) {
    Tree[N].Peak = Tree[2 * N].Peak.max(Tree[2 * N + 1].Peak) + Tree[N].Added;
  }
  Pressure getPeak(size_t N, size_t Low, size_t High, size_t Begin,
                   size_t End) const;

  size_t Leaves;
  std::vector<Node> Tree;
};

} // namespace llvm::Gen

#endif
