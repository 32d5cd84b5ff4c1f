// Sets of program points.

#ifndef GEN_REGALLOC_RANGE_H
#define GEN_REGALLOC_RANGE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm::Gen {

/// Instruction I reads at slot 2 * I and writes at the next.
constexpr unsigned getReadSlot(unsigned Index) { return 2 * Index; }
constexpr unsigned getWriteSlot(unsigned Index) { return 2 * Index + 1; }

/// The slots from Start up to End. Two segments with the same Value hold the
/// same bits, so they can share a register.
struct Segment {
  static constexpr unsigned UnknownValue = 0;

  unsigned Start;
  unsigned End;
  unsigned Value = UnknownValue;
};

/// Disjoint segments, in order.
class Range {
  SmallVector<Segment, 1> Segments;

  /// The index of the first segment that ends after \p Slot.
  size_t find(unsigned Slot) const {
    if (empty() || Segments.back().End <= Slot)
      return Segments.size();
    return partition_point(Segments,
                           [=](const Segment &S) { return S.End <= Slot; }) -
           Segments.begin();
  }

public:
  Range() = default;
  /// The union of \p Unsorted, which it reorders.
  explicit Range(MutableArrayRef<Segment> Unsorted) {
    sort(Unsorted,
         [](const Segment &A, const Segment &B) { return A.Start < B.Start; });
    for (const Segment &S : Unsorted)
      add(S);
  }

  const Segment *begin() const { return Segments.begin(); }
  const Segment *end() const { return Segments.end(); }
  bool empty() const { return Segments.empty(); }

  unsigned getLength() const {
    unsigned Length = 0;
    for (const Segment &S : Segments)
      Length += S.End - S.Start;
    return Length;
  }

  /// The first segment that ends after \p Slot.
  const Segment *findAfter(unsigned Slot) const { return begin() + find(Slot); }
  bool contains(unsigned Slot) const { return conflicts({Slot, Slot + 1}); }
  ArrayRef<Segment> getOverlapping(Segment Window) const {
    return ArrayRef(findAfter(Window.Start), end())
        .take_while([=](const Segment &S) {
          return std::max(S.Start, Window.Start) < Window.End;
        });
  }

  /// Where different values overlap, the value becomes unknown.
  void add(Segment New) {
    if (New.Start == New.End)
      return;
    Segment *First = Segments.begin() + find(New.Start);
    if (First != begin() && First[-1].End == New.Start &&
        First[-1].Value == New.Value)
      --First;
    Segment *Last = First;
    for (; Last != end() && Last->Start < New.End + (Last->Value == New.Value);
         ++Last) {
      New.Start = std::min(New.Start, Last->Start);
      New.End = std::max(New.End, Last->End);
      if (Last->Value != New.Value)
        New.Value = Segment::UnknownValue;
    }
    if (First == Last) {
      Segments.insert(First, New);
      return;
    }
    *First = New;
    Segments.erase(First + 1, Last);
  }
  void add(const Range &Other) {
    for (const Segment &S : Other)
      add(S);
  }

  /// Adds what \p Other has within \p Window.
  void add(const Range &Other, Segment Window) {
    for (const Segment &S : Other.getOverlapping(Window))
      add({std::max(S.Start, Window.Start), std::min(S.End, Window.End)});
  }

  /// Whether \p S shares a slot with a segment that may hold another value.
  bool conflicts(const Segment &S) const {
    for (const Segment *I = begin() + find(S.Start);
         I != end() && I->Start < S.End; ++I)
      if (S.Value == Segment::UnknownValue || S.Value != I->Value)
        return true;
    return false;
  }
  bool conflicts(const Range &Other) const {
    if (Segments.size() < Other.Segments.size())
      return Other.conflicts(*this);
    return any_of(Other, [&](const Segment &S) { return conflicts(S); });
  }
};

} // namespace llvm::Gen

#endif
