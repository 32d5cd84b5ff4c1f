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

/// In cycles, from the start of the instruction.
struct Timing {
  /// Until the thread's next instruction can start.
  unsigned Issue = 0;
  /// Until its result can be used.
  unsigned Result = 0;
  /// Until its sources can be overwritten.
  unsigned Sources = 0;
};

/// A pseudo-instruction or an over-wide one is timed as what it will become.
Timing getTiming(const MachineInstr &MI);

/// What the predicates of GenSchedule.td ask about an instruction.
struct TimingFacts {
  const MachineInstr &MI;
  Control C;
  unsigned Passes;
  bool WritesAccumulator;
  bool WritesFlagOrAddress;

  explicit TimingFacts(const MachineInstr &MI);

  bool goesTo(SFID Unit) const { return SFID(C.Function) == Unit; }
  bool isFenceOf(SFID Unit) const;
};

} // namespace llvm::Gen

#endif
