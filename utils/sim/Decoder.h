// Reads machine code. Written from Intel's tables, apart from the compiler's
// encoder, so that the two do not share a mistake.

#ifndef GEN_SIM_DECODER_H
#define GEN_SIM_DECODER_H

#include "Instruction.h"

namespace gensim {

/// The bits of a full-size instruction.
class Encoding {
public:
  Encoding(uint64_t Low = 0, uint64_t High = 0) : Words{Low, High} {}

  /// A field has at most 32 bits and does not straddle bit 64.
  uint32_t get(unsigned High, unsigned Low) const {
    return (Words[Low / 64] >> Low % 64) & maskOfLanes(High - Low + 1);
  }
  bool get(unsigned Bit) const { return get(Bit, Bit); }

  /// Fills a field that is still zero with the low bits of \p Value.
  void fill(unsigned High, unsigned Low, uint64_t Value) {
    Words[Low / 64] |= (Value & maskOfLanes(High - Low + 1)) << Low % 64;
  }

private:
  uint64_t Words[2];
};

constexpr unsigned CompactionBit = 29;

/// Returns the full-size form of a compacted instruction.
Encoding expandCompacted(uint64_t Bits, Generation Gen);

/// Fails on an encoding that is reserved or that the simulator does not know.
Instruction decode(const Encoding &Bits, Generation Gen);

} // namespace gensim

#endif // GEN_SIM_DECODER_H
