// A model of the register file that is just good enough to tell whether two
// programs compute the same: moves copy real bytes, and any other operation
// gives a hash of its operands.

#ifndef GEN_REGALLOC_MODEL_H
#define GEN_REGALLOC_MODEL_H

#include "Base/Control.h"
#include "Base/Region.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm::Gen {

/// An operand, in the bytes of a Model.
struct Place {
  /// Where its register starts and ends. What lies beyond is undefined.
  unsigned Begin = 0, End = 0;
  Region Rgn;
  std::optional<uint64_t> Constant;
  /// If not 0, the register has elements of this size, and those of disabled
  /// lanes mean nothing even after a NoMask write.
  unsigned LaneBytes = 0;
};

struct Step {
  enum Kind : uint8_t {
    Move,
    /// Each lane's result depends on Seed and on that lane's sources.
    Compute,
    /// Each lane's result depends on Seed and on the lane.
    Invent
  };

  Kind Operation = Move;
  Control Lanes;
  uint64_t Seed = 0;
  Place Dst;
  SmallVector<Place, 3> Sources;
};

struct Model {
  std::vector<uint8_t> Bytes;
  /// All ones for each byte that is defined.
  std::vector<uint8_t> Known;

  explicit Model(size_t Size) : Bytes(Size + 8), Known(Size + 8) {}

  /// Values that no program computes. They start alike for every \p Size.
  static std::vector<uint8_t> makeNoise(size_t Size);
  /// Defines the first bytes.
  void fill(ArrayRef<uint8_t> Values);

  /// The lanes with the lowest bit \p Parity are enabled.
  void run(const Step &S, unsigned Parity);
};

} // namespace llvm::Gen

#endif
