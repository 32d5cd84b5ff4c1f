// Groups of virtual registers that are placed together, so that the copies
// between them vanish.

#ifndef GEN_REGALLOC_WEBS_H
#define GEN_REGALLOC_WEBS_H

#include "Core/Pressure.h"
#include "RegAlloc/Liveness.h"

namespace llvm::Gen {

/// A row of columns, each as wide as a part. A member covers some of them.
struct Web {
  struct Member {
    Register Reg;
    unsigned FirstColumn;
  };

  /// The alignment of a web in the payload, whose Phase is then its address.
  static constexpr unsigned FixedAlignment = 1 << 16;

  SmallVector<Member, 1> Members;
  /// Where any lane needs each column.
  SmallVector<Range, 1> Columns;
  /// Where lanes that are waiting do. Empty if they never do, or it is uniform.
  SmallVector<Range, 0> Waiting;
  unsigned ColumnBytes = 0;
  /// The address of the first column is Phase modulo Alignment.
  unsigned Alignment = 1;
  unsigned Phase = 0;
  /// Whether its columns are together only to be spilled together.
  bool IsBundle = false;

  Web(const Code &C, const Liveness &Live, ArrayRef<Member> Members);
  /// A web with no columns yet.
  explicit Web(unsigned ColumnBytes) : ColumnBytes(ColumnBytes) {}
  static Web createUniform(unsigned Bytes, unsigned Alignment, Segment Live);

  void grow(size_t NumColumns) {
    Columns.resize(std::max(Columns.size(), NumColumns));
  }
  unsigned getBytes() const { return Columns.size() * ColumnBytes; }
  bool isFixed() const { return Alignment == FixedAlignment; }
  /// Where any column is needed.
  Range getExtent() const { return getExtent(Columns); }
  static Range getExtent(ArrayRef<Range> Columns);

  /// Calls \p Visit with the times at which some of the columns take bytes
  /// from other values. Uniform ones that start a GRF mostly take all of it.
  void forEachDemand(ArrayRef<Range> Some, unsigned GRFBytes,
                     function_ref<void(const Range &, int Bytes)> Visit) const;
};

/// Which copies to remove.
enum class Coalescing {
  None,
  /// All but those that would keep a small uniform value in a GRF of its own.
  Compact,
  All,
};

/// Each register that is in use is a member of one of the webs.
std::vector<Web> coalesce(const Code &C, const Liveness &Live, Coalescing Kind);

/// \p Webs, but the members of those numbered in \p Chosen stay together only
/// where they have the same columns, as those of phis and partial writes do.
std::vector<Web> takeApart(const Code &C, const Liveness &Live,
                           ArrayRef<Web> Webs, ArrayRef<unsigned> Chosen);

/// The numbers of the per-lane tuples that live long, other than around a loop.
/// As their columns die or are spilled, they leave holes that no tuple fits.
SmallVector<unsigned> findLastingTuples(const Code &C, ArrayRef<Web> Webs);

/// The bytes that \p Webs need, by slot.
Lifetimes getLifetimes(const Code &C, ArrayRef<Web> Webs);

} // namespace llvm::Gen

#endif
