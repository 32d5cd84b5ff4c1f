// Where each part of a virtual register holds something that is still needed.

#ifndef GEN_REGALLOC_LIVENESS_H
#define GEN_REGALLOC_LIVENESS_H

#include "RegAlloc/Code.h"

namespace llvm::Gen {

struct PartLiveness {
  /// Where the enabled lanes need the part: ordinary liveness.
  Range Enabled;
  /// Where lanes that are waiting at a join need it. These are whole blocks.
  Range Waiting;
};

/// By the number of the part.
using Liveness = std::vector<PartLiveness>;

Liveness computeLiveness(const Code &C);

/// The part that the copy \p Write puts in \p Part.
inline unsigned getCopiedPart(const Code &C, const Access &Write,
                              unsigned Part) {
  return *C.getParts(getCopySource(Write)).begin() + Part -
         *C.getParts(Write).begin();
}

/// Whether the source and the destination of \p Write are alike afterwards. A
/// copy of all lanes does not count: it also changes those that are waiting.
inline bool keepsValue(const Code &C, const Access &Write) {
  return Write.IsCopy && (Write.IsMasked || C[Write.Reg].isUniform());
}

} // namespace llvm::Gen

#endif
