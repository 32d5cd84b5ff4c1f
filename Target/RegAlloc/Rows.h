// The units of spilling, and the gaps between their uses.

#ifndef GEN_REGALLOC_ROWS_H
#define GEN_REGALLOC_ROWS_H

#include "RegAlloc/Plan.h"

namespace llvm::Gen {

/// A point at which a row must be in a register, and the gap before it. In a
/// gap that is cut the row has no register.
struct Stop {
  enum Kind : uint8_t {
    /// An instruction reads or writes the row.
    Use,
    /// The last chance to load it before a loop that uses it.
    LoopEntry,
    /// The first chance to store it after a loop that writes it.
    LoopExit,
    /// Closes the last gap.
    End
  };

  unsigned Index;
  Kind Role = Use;
  /// Whether any lane needs what the row held before.
  bool Reads = false;
  bool Writes = false;
  bool IsCut = false;
  /// The gaps into which the thread can jump from this one with the row live,
  /// and the gap that a loop's last block lies in if its header is in this one.
  SmallVector<unsigned, 1> Targets = {}, Latches = {};
};

/// One column of a per-lane web, or all of a uniform one or a bundle.
struct Row {
  unsigned Web;
  unsigned FirstColumn, NumColumns;
  /// Where any lane needs any column.
  Range Live;
  /// In order. A gap has the number of the stop after it.
  SmallVector<Stop, 0> Stops = {};
  /// The row's only write, if that is of a constant.
  const Access *Constant = nullptr;
  bool IsWritten = false;

  bool hasCuts() const {
    return any_of(Stops, [](const Stop &S) { return S.IsCut; });
  }
  /// Whether the stop serves a purpose, given the cuts around it.
  bool isMade(unsigned N) const {
    Stop::Kind Role = Stops[N].Role;
    return Role == Stop::Use || (Role == Stop::LoopExit && !Stops[N].IsCut) ||
           (Role == Stop::LoopEntry && !Stops[N + 1].IsCut);
  }
  bool isReloadedAt(unsigned N) const {
    return IsWritten && Stops[N].IsCut && Stops[N].Reads && isMade(N);
  }
  /// Whether every use recomputes the constant.
  bool isDefinitionDead() const {
    return Constant && std::next(find_if(Stops, [](const Stop &S) {
                         return S.Writes;
                       }))->IsCut;
  }
  Segment getGap(unsigned N) const {
    return {N ? getReadSlot(Stops[N - 1].Index + 1) : 0,
            getReadSlot(Stops[N].Index)};
  }
  /// A cut also frees the stop at the edge of a loop, which has no purpose
  /// then.
  Segment getFreedSlots(unsigned N) const {
    Segment Slots = getGap(N);
    Slots.Start -= N && Stops[N - 1].Role == Stop::LoopEntry ? 2 : 0;
    Slots.End += Stops[N].Role == Stop::LoopExit ? 2 : 0;
    return Slots;
  }
  /// The first stop that is not before instruction \p Index.
  unsigned findStop(unsigned Index) const {
    return partition_point(Stops,
                           [=](const Stop &S) { return S.Index < Index; }) -
           Stops.begin();
  }
};

/// The rows of the webs that may have to leave their registers.
class RowTable {
public:
  RowTable(const Code &C, const Plan &P, function_ref<bool(const Web &)> Wants);

  std::vector<Row> Rows;

  /// The rows that \p A touches. It must have a spot in the plan.
  MutableArrayRef<Row> getRows(const Access &A);
  /// The rows of a web; none if it was not wanted.
  MutableArrayRef<Row> getRows(unsigned Web) {
    return MutableArrayRef(Rows).slice(FirstRow[Web],
                                       FirstRow[Web + 1] - FirstRow[Web]);
  }

private:
  void findUses();
  void addLoopStops(Row &R) const;

  const Code &C;
  const Plan &P;
  std::vector<unsigned> FirstRow;
};

/// \p Webs, but with bundles for those of \p Rows that have cuts and are used
/// in step. Empty if there are none.
std::vector<Web> bundleWebs(const Code &C, ArrayRef<Web> Webs,
                            ArrayRef<Row> Rows);

/// Replaces the webs of \p P that have cut gaps by a web for each stay in
/// registers, and adds the transfers between those.
void splitWebs(const Code &C, RowTable &Table, Plan &P);

} // namespace llvm::Gen

#endif
