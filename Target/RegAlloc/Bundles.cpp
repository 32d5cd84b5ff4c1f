// Finds values that are spilled and used in step, so that one wide message can
// move them all.

#include "RegAlloc/Rows.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
struct Candidate {
  unsigned Web;
  /// The instructions that use it in its hottest blocks.
  SmallVector<unsigned, 4> Uses;
  bool IsTaken = false;
};
} // namespace

static SmallVector<unsigned, 4> getHottestUses(const Code &C, const Row &R) {
  SmallVector<unsigned, 4> Uses;
  unsigned Deepest = 0;
  for (const Stop &S : R.Stops) {
    if (S.Role != Stop::Use)
      continue;
    unsigned Depth = C.getCFG()[C.getBlock(S.Index)].LoopDepth;
    if (Depth > Deepest)
      Uses.clear();
    Deepest = std::max(Deepest, Depth);
    if (Depth == Deepest)
      Uses.push_back(S.Index);
  }
  return Uses;
}

static bool areInStep(const Candidate &A, const Candidate &B) {
  // In instructions. A bundle holds its registers for this long at each use.
  constexpr unsigned MaxDistance = 40;
  return equal(A.Uses, B.Uses, [](unsigned X, unsigned Y) {
    return AbsoluteDifference(X, Y) <= MaxDistance;
  });
}

/// Moves the columns of \p From to the end of \p Bundle.
static void append(Web &Bundle, Web &From) {
  for (auto [Reg, FirstColumn] : From.Members)
    Bundle.Members.push_back({Reg, unsigned(Bundle.Columns.size())});
  Bundle.Waiting.resize(Bundle.Columns.size());
  Bundle.Waiting.push_back(From.Waiting.empty() ? Range() : From.Waiting[0]);
  Bundle.Columns.push_back(From.Columns[0]);
  Bundle.IsBundle = true;
  From = Web(From.ColumnBytes);
}

std::vector<Web> Gen::bundleWebs(const Code &C, ArrayRef<Web> Webs,
                                 ArrayRef<Row> Rows) {
  std::vector<Candidate> Candidates;
  for (const Row &R : Rows) {
    const Web &W = Webs[R.Web];
    if (W.Columns.size() == 1 && W.ColumnBytes >= C.GRFBytes &&
        W.Alignment == C.GRFBytes && R.IsWritten && !R.Constant && R.hasCuts())
      Candidates.push_back({R.Web, getHottestUses(C, R)});
  }
  sort(Candidates, [](const Candidate &A, const Candidate &B) {
    return std::pair(A.Uses[0], A.Web) < std::pair(B.Uses[0], B.Web);
  });

  constexpr size_t MaxLookAhead = 16;
  std::vector<Web> Result;
  for (auto [N, First] : enumerate(Candidates)) {
    if (First.IsTaken)
      continue;
    unsigned Bytes = Webs[First.Web].ColumnBytes;
    SmallVector<Candidate *, 3> Others;
    for (Candidate &Next :
         MutableArrayRef(Candidates).drop_front(N + 1).take_front(MaxLookAhead))
      if (!Next.IsTaken && Webs[Next.Web].ColumnBytes == Bytes &&
          (Others.size() + 2) * Bytes <= MaxTransferBytes &&
          areInStep(First, Next))
        Others.push_back(&Next);
    Others.truncate(bit_floor(Others.size() + 1) - 1);
    for (Candidate *Next : Others) {
      if (Result.empty())
        Result = Webs;
      append(Result[First.Web], Result[Next->Web]);
      Next->IsTaken = true;
    }
  }
  return Result;
}
