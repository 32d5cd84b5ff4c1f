// Which pipe executes an instruction, and how long it is expected to take.

#ifndef GEN_CORE_TIMING_H
#define GEN_CORE_TIMING_H

#include "Core/GenInstrInfo.h"

namespace llvm::Gen {

/// Sends and dpas complete out of order, and are tracked with tokens.
inline bool usesToken(const MachineInstr &MI) {
  return getForm(MI).getUnit() == ExecutionUnit::Token;
}

/// The in-order pipe of \p MI. Branches, sync and nop count in none.
std::optional<Pipe> getPipe(const MachineInstr &MI);

/// What the threads of an engine compete for. The LoadStore unit also serves
/// the other engines of the core.
enum class Unit : uint8_t { None, Float, Int, LoadStore, Long, Math, Systolic };
constexpr unsigned NumUnits = unsigned(Unit::Systolic) + 1;

/// In cycles, from the start of the instruction.
struct Timing {
  /// Until the thread's next instruction can start.
  unsigned Issue = 0;
  /// Until its result can be used.
  unsigned Result = 0;
  /// Until its sources can be overwritten.
  unsigned Sources = 0;
  /// Until its unit can take another instruction, if no GRF banks conflict. A
  /// message takes longer if it touches more cache lines than it moves GRFs.
  unsigned Busy = 0;
  Unit Occupies = Unit::None;
};

/// A pseudo-instruction or an over-wide one is timed as what it will become.
Timing getTiming(const MachineInstr &MI);

/// What the predicates of GenSchedule.td ask about an instruction.
struct TimingFacts {
  const MachineInstr &MI;
  Control C;
  /// The cycles that it would take on the integer or the float pipe.
  unsigned Passes;
  bool WritesAccumulator;
  bool WritesFlagOrAddress;

  explicit TimingFacts(const MachineInstr &MI);

  bool uses(Pipe P) const { return getPipe(MI) == P; }

  // Of a message.
  bool goesTo(SFID Target) const { return SFID(C.Function) == Target; }
  bool isFenceOf(SFID Target) const;
  bool accessesImage() const;
  /// Whether it is expected to wait for memory beyond L1.
  bool mayMiss() const;
  bool loadsScalar() const;
  /// The pairs of GRFs that it loads or stores.
  unsigned getDataPairs() const;
};

} // namespace llvm::Gen

#endif
