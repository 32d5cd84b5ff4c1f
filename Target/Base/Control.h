// The fields that every instruction has: its lanes, options and scoreboard
// bits.

#ifndef GEN_BASE_CONTROL_H
#define GEN_BASE_CONTROL_H

#include "Base/Enums.h"
#include <cstdint>

namespace llvm::Gen {

// These enumerations have the hardware's values.
enum class PredicateMode : uint8_t { PerLane = 1, Any, All };
enum class SyncFunction : uint8_t {
  Nop,
  AllRead = 2,
  AllWrite,
  Flush = 12,
  Fence,
  Barrier,
  Host
};

struct Control {
  /// By opcode: a MathFunction, a SyncFunction, an SFID, bfn's truth table, or
  /// the repeat count of dpas.
  uint8_t Function = 0;
  Condition Cond = Condition::None;
  bool Saturate = false;
  uint8_t ExecSize = 1;
  /// The first lane.
  uint8_t ChannelOffset = 0;
  bool NoMask = false;
  /// These two matter only when there is a predicate.
  bool InvertPredicate = false;
  PredicateMode Predicate = PredicateMode::PerLane;
  bool EndOfThread = false;
  /// The `.b` of a backward goto.
  bool BranchControl = false;
  /// Bits for the options that only assembly has, such as {Atomic}.
  uint16_t Options = 0;

  static constexpr Control lanes(unsigned ExecSize, bool NoMask = false) {
    Control C;
    C.ExecSize = ExecSize;
    C.NoMask = NoMask;
    return C;
  }
  static constexpr Control scalar() { return lanes(1, /*NoMask=*/true); }

  constexpr int64_t pack() const {
    return Function << ControlShift::Function | Cond << ControlShift::Cond |
           Saturate << ControlShift::Saturate | ExecSize << 13 |
           ChannelOffset << 19 | NoMask << 24 | InvertPredicate << 25 |
           (int(Predicate) - 1) << 26 | EndOfThread << 28 |
           BranchControl << 29 | int64_t(Options) << 30;
  }
  static constexpr Control unpack(int64_t Bits) {
    Control C;
    C.Function = Bits >> ControlShift::Function & 255;
    C.Cond = Condition(Bits >> ControlShift::Cond & 15);
    C.Saturate = Bits >> ControlShift::Saturate & 1;
    C.ExecSize = Bits >> 13 & 63;
    C.ChannelOffset = Bits >> 19 & 31;
    C.NoMask = Bits >> 24 & 1;
    C.InvertPredicate = Bits >> 25 & 1;
    C.Predicate = PredicateMode((Bits >> 26 & 3) + 1);
    C.EndOfThread = Bits >> 28 & 1;
    C.BranchControl = Bits >> 29 & 1;
    C.Options = uint16_t(Bits >> 30);
    return C;
  }
};

/// The pipe of a distance: `@d`, `A@d`, `F@d` and so on.
enum class Pipe : uint8_t { Inferred, All, Float, Int, Long, Math, Scalar };
/// `$t`, `$t.src` and `$t.dst`.
enum class TokenUse : uint8_t { None, Set, Source, Destination };

/// An instruction's software scoreboard annotation. Not every mix encodes.
struct SWSB {
  /// 1 to 7, or 0 for none.
  uint8_t Distance = 0;
  Pipe DistancePipe = Pipe::Inferred;
  TokenUse Use = TokenUse::None;
  uint8_t Token = 0;

  constexpr int64_t pack() const {
    return Distance | int(DistancePipe) << 3 | int(Use) << 6 | Token << 8;
  }
  static constexpr SWSB unpack(int64_t Bits) {
    return {uint8_t(Bits & 7), Pipe(Bits >> 3 & 7), TokenUse(Bits >> 6 & 3),
            uint8_t(Bits >> 8 & 31)};
  }
};

} // namespace llvm::Gen

#endif
