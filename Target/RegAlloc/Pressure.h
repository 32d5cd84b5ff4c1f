// The bytes of registers that are needed at each slot.

#ifndef GEN_REGALLOC_PRESSURE_H
#define GEN_REGALLOC_PRESSURE_H

#include "RegAlloc/Webs.h"
#include <numeric>

namespace llvm::Gen {

inline std::vector<int> getPressure(const Code &C, ArrayRef<Web> Webs) {
  std::vector<int> Bytes(getReadSlot(C.size()) + 1);
  for (const Web &W : Webs)
    for (const Range &Column : W.Columns)
      for (const Segment &S : Column) {
        Bytes[S.Start] += W.ColumnBytes;
        Bytes[S.End] -= W.ColumnBytes;
      }
  std::partial_sum(Bytes.begin(), Bytes.end(), Bytes.begin());
  return Bytes;
}

/// A segment tree: a change or a query takes logarithmic time.
class PressureTree {
public:
  explicit PressureTree(ArrayRef<int> Bytes)
      : Leaves(bit_ceil(Bytes.size())), Nodes(2 * Leaves) {
    for (auto [Slot, Value] : enumerate(Bytes))
      Nodes[Leaves + Slot].Peak = Value;
    for (unsigned N = Leaves - 1; N != 0; --N)
      update(N);
  }

  void add(Segment S, int Bytes) { add(S, Bytes, 1, 0, Leaves); }
  int getPeak(Segment S) const { return getPeak(S, 1, 0, Leaves); }
  int getPeak() const { return Nodes[1].Peak; }

private:
  struct Node {
    /// Peak includes what was added to this node, but not to those above it.
    int Peak = 0, Added = 0;
  };

  void update(unsigned N) {
    Nodes[N].Peak =
        Nodes[N].Added + std::max(Nodes[2 * N].Peak, Nodes[2 * N + 1].Peak);
  }
  void add(Segment S, int Bytes, unsigned N, unsigned Start, unsigned End) {
    if (S.End <= Start || End <= S.Start || S.Start >= S.End)
      return;
    if (S.Start <= Start && End <= S.End) {
      Nodes[N].Peak += Bytes;
      Nodes[N].Added += Bytes;
      return;
    }
    add(S, Bytes, 2 * N, Start, (Start + End) / 2);
    add(S, Bytes, 2 * N + 1, (Start + End) / 2, End);
    update(N);
  }
  int getPeak(Segment S, unsigned N, unsigned Start, unsigned End) const {
    if (S.End <= Start || End <= S.Start || S.Start >= S.End)
      return std::numeric_limits<int>::min() / 2;
    if (S.Start <= Start && End <= S.End)
      return Nodes[N].Peak;
    return Nodes[N].Added +
           std::max(getPeak(S, 2 * N, Start, (Start + End) / 2),
                    getPeak(S, 2 * N + 1, (Start + End) / 2, End));
  }

  unsigned Leaves;
  std::vector<Node> Nodes;
};

} // namespace llvm::Gen

#endif
