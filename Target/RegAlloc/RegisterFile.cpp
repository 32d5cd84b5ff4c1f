// Keeps the tenants of each GRF in order of time.

#include "RegAlloc/RegisterFile.h"

using namespace llvm;
using namespace llvm::Gen;

RegisterFile::RegisterFile(const Code &C, ArrayRef<Web> Webs, unsigned GRFCount)
    : Webs(Webs), GRFBytes(C.GRFBytes), GRFs(GRFCount),
      Taken(GRFCount, {0, 0}) {
  for (unsigned Number : C.getReservedGRFs())
    if (Number < GRFCount)
      GRFs[Number].Tenants.push_back({0, getReadSlot(C.size()), Blocked, 0});
}

/// The first tenant that stays beyond \p Slot.
const RegisterFile::Tenant *RegisterFile::GRF::findAfter(unsigned Slot) const {
  if (Tenants.empty() || Tenants.back().End <= Slot)
    return end();
  auto HasLeft = [=](const Tenant &T) { return T.End <= Slot; };
  constexpr unsigned Reach = 4;
  auto Low =
      Tenants.begin() +
      std::min<size_t>(Finger - std::min(Finger, Reach), Tenants.size() - 1);
  auto High = Low + std::min<size_t>(2 * Reach, Tenants.end() - Low - 1);
  if (!HasLeft(*Low))
    High = std::exchange(Low, Tenants.begin());
  else if (HasLeft(*High))
    Low = std::exchange(High, Tenants.end());
  Finger = std::partition_point(Low, High, HasLeft) - Tenants.begin();
  return &Tenants[Finger];
}

bool RegisterFile::fitsUniform(const Web &W, unsigned Address) const {
  for (const Range &Column : W.Columns) {
    const GRF &G = GRFs[Address / GRFBytes];
    if (!G.Dwords.empty() && G.Dwords[Address % GRFBytes / 4].conflicts(Column))
      return false;
    for (const Segment &S : Column)
      if (const Tenant *T = G.findAfter(S.Start);
          T != G.end() && T->Start < S.End)
        return false;
    Address += W.ColumnBytes;
  }
  return true;
}

unsigned RegisterFile::findObstacle(unsigned Number, unsigned Address,
                                    bool MayName) const {
  const Web &W = Webs[Number];
  if (Address + W.getBytes() > getBytes())
    return Blocked;
  if (W.ColumnBytes < GRFBytes)
    return fitsUniform(W, Address) ? Free : Blocked;

  unsigned Obstacle = Free;
  for (unsigned Offset = 0; Offset != W.getBytes(); Offset += GRFBytes) {
    const GRF &G = GRFs[(Address + Offset) / GRFBytes];
    unsigned Piece = getPiece(W, Offset);
    for (const Segment &S : W.Columns[Offset / W.ColumnBytes]) {
      if (G.Shared.conflicts(S))
        return Blocked;
      // An instruction runs in a pass for each GRF, so its result may take over
      // from a source only if the two line up.
      unsigned Start = S.Start & ~1u, End = alignTo(S.End, 2);
      for (const Tenant *T = G.findAfter(Start); T != G.end() && T->Start < End;
           ++T) {
        bool Overlaps = T->Start < S.End && S.Start < T->End;
        if (!Overlaps && (!Piece || !T->Piece || Piece == T->Piece))
          continue;
        Taken[(Address + Offset) / GRFBytes] = {T->Start, T->End};
        if (!MayName || (Obstacle != Free && Obstacle != T->Web))
          return Blocked;
        Obstacle = T->Web;
      }
    }
  }
  return Obstacle;
}

void RegisterFile::add(unsigned Number, unsigned Address) {
  const Web &W = Webs[Number];
  for (unsigned Offset = 0; Offset != W.getBytes();
       Offset += std::min(W.ColumnBytes, GRFBytes)) {
    GRF &G = GRFs[(Address + Offset) / GRFBytes];
    const Range &Column = W.Columns[Offset / W.ColumnBytes];
    if (W.ColumnBytes < GRFBytes) {
      G.Dwords.resize(GRFBytes / 4);
      G.Dwords[(Address + Offset) % GRFBytes / 4].add(Column);
      G.Shared.add(Column);
      continue;
    }
    for (const Segment &S : Column)
      G.Tenants.insert(G.Tenants.begin() +
                           (G.findAfter(S.Start) - G.Tenants.data()),
                       {S.Start, S.End, Number, getPiece(W, Offset)});
  }
}

void RegisterFile::remove(unsigned Number, unsigned Address) {
  const Web &W = Webs[Number];
  for (unsigned Offset = 0; Offset != W.getBytes(); Offset += GRFBytes) {
    GRF &G = GRFs[(Address + Offset) / GRFBytes];
    Taken[(Address + Offset) / GRFBytes] = {0, 0};
    for (const Segment &S : W.Columns[Offset / W.ColumnBytes])
      G.Tenants.erase(G.Tenants.begin() +
                      (G.findAfter(S.Start) - G.Tenants.data()));
  }
}
