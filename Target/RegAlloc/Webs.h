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
  unsigned ColumnBytes = 0;
  /// The address of the first column is Phase modulo Alignment.
  unsigned Alignment = 1;
  unsigned Phase = 0;

  Web(const Code &C, const Liveness &Live, ArrayRef<Member> Members);

  unsigned getBytes() const { return Columns.size() * ColumnBytes; }
  bool isFixed() const { return Alignment == FixedAlignment; }
  /// Where any column is needed.
  Range getExtent() const;
};

/// Which copies to remove.
enum class Coalescing {
  None,
  /// Those of phis and partial writes. All members then have the same class.
  Variables,
  /// All but those that would keep a small uniform value in a GRF of its own.
  Compact,
  All,
};

/// Each register that is in use is a member of one of the webs.
std::vector<Web> coalesce(const Code &C, const Liveness &Live, Coalescing Kind);

/// The bytes that \p Webs need, by slot.
Lifetimes getLifetimes(const Code &C, ArrayRef<Web> Webs);

} // namespace llvm::Gen

#endif
