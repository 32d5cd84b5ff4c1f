// Sums lifetimes, and keeps the sums in a segment tree.

#include "Core/Pressure.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include <climits>
#include <numeric>

using namespace llvm;
using namespace llvm::Gen;

void Lifetimes::addLoop(unsigned Begin, unsigned End) {
  assert((Loops.empty() || Loops.back().Begin <= Begin) && "loop out of order");
  int Parent = int(Loops.size()) - 1;
  while (Parent >= 0 && Loops[Parent].End <= Begin)
    Parent = Loops[Parent].Parent;
  Loops.push_back({Begin, End, Parent});
}

unsigned Lifetimes::getEnd(unsigned Def, unsigned Use) const {
  unsigned End = Use;
  int Last =
      partition_point(Loops, [&](const Loop &L) { return L.Begin <= Use; }) -
      Loops.begin() - 1;
  for (int N = Last; N >= 0 && Loops[N].Begin > Def; N = Loops[N].Parent)
    End = std::max(End, Loops[N].End);
  return End;
}

std::vector<Pressure> Lifetimes::sum() const {
  std::vector<Pressure> Sums(Changes.size());
  std::partial_sum(Changes.begin(), Changes.end(), Sums.begin());
  return Sums;
}

Pressure Lifetimes::getPeak() const {
  Pressure Current, Peak;
  for (Pressure Change : Changes)
    Peak = Peak.max(Current += Change);
  return Peak;
}

PressureProfile::PressureProfile(ArrayRef<Pressure> Points)
    : Leaves(bit_ceil(Points.size())), Tree(2 * Leaves) {
  for (auto [Index, Point] : enumerate(Points))
    Tree[Leaves + Index] = {Point, Point};
  for (size_t N = Leaves - 1; N; --N)
    update(N);
}

void PressureProfile::add(size_t Begin, size_t End, Pressure Amount) {
  if (Begin >= End)
    return;
  auto Apply = [&](size_t N) {
    Tree[N].Added += Amount;
    Tree[N].Peak += Amount;
  };
  for (size_t L = Begin + Leaves, R = End + Leaves; L < R; L /= 2, R /= 2) {
    if (L % 2)
      Apply(L++);
    if (R % 2)
      Apply(--R);
  }
  for (size_t L = (Begin + Leaves) / 2, R = (End - 1 + Leaves) / 2; L;
       L /= 2, R /= 2) {
    update(L);
    if (R != L)
      update(R);
  }
}

Pressure PressureProfile::getPeak(size_t N, size_t Low, size_t High,
                                  size_t Begin, size_t End) const {
  if (End <= Low || High <= Begin || Begin >= End)
    return {INT_MIN / 2, INT_MIN / 2};
  if (Begin <= Low && High <= End)
    return Tree[N].Peak;
  size_t Middle = (Low + High) / 2;
  return Tree[N].Added + getPeak(2 * N, Low, Middle, Begin, End)
                             .max(getPeak(2 * N + 1, Middle, High, Begin, End));
}
