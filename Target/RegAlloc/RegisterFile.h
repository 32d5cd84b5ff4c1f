// Which web has each GRF at each time.

#ifndef GEN_REGALLOC_REGISTERFILE_H
#define GEN_REGALLOC_REGISTERFILE_H

#include "RegAlloc/Webs.h"

namespace llvm::Gen {

/// Webs go by their index in the array that the constructor takes.
class RegisterFile {
public:
  /// Answers of findObstacle that are no web.
  static constexpr unsigned Free = ~0u, Blocked = ~1u;

  RegisterFile(const Code &C, ArrayRef<Web> Webs, unsigned GRFCount);

  unsigned getBytes() const { return GRFs.size() * GRFBytes; }
  bool fits(unsigned Number, unsigned Address) const {
    return !isKnownTaken(Webs[Number], Address) &&
           findObstacle(Number, Address, /*MayName=*/false) == Free;
  }
  /// What keeps a web from \p Address. With \p MayName that is another web, if
  /// just one is in the way and it is per-lane.
  unsigned findObstacle(unsigned Number, unsigned Address, bool MayName) const;
  void add(unsigned Number, unsigned Address);
  /// For per-lane webs only.
  void remove(unsigned Number, unsigned Address);

private:
  struct Tenant {
    unsigned Start, End;
    unsigned Web;
    /// Which GRF of its column this is, from 1; 0 if the column has no other.
    unsigned Piece;
  };
  struct GRF {
    /// The per-lane values, in order.
    std::vector<Tenant> Tenants;
    /// Where the last search ended. The next mostly ends close by.
    mutable unsigned Finger = 0;
    /// When uniform values have any dword, and each.
    Range Shared;
    std::vector<Range> Dwords;

    const Tenant *findAfter(unsigned Slot) const;
    const Tenant *end() const { return Tenants.data() + Tenants.size(); }
  };

  bool isKnownTaken(const Web &W, unsigned Address) const {
    if (W.Columns.empty() || W.Columns[0].empty() || Address >= getBytes())
      return false;
    const Segment &Own = *W.Columns[0].begin(),
                  &Other = Taken[Address / GRFBytes];
    return Own.Start < Other.End && Other.Start < Own.End;
  }
  bool fitsUniform(const Web &W, unsigned Address) const;
  unsigned getPiece(const Web &W, unsigned Offset) const {
    return W.ColumnBytes > GRFBytes ? Offset % W.ColumnBytes / GRFBytes + 1 : 0;
  }

  ArrayRef<Web> Webs;
  unsigned GRFBytes;
  std::vector<GRF> GRFs;
  /// By GRF: a time at which it was last found taken. Searches try many places
  /// in vain, and this turns most of them away.
  mutable std::vector<Segment> Taken;
};

} // namespace llvm::Gen

#endif
