// Every cost of the cycle model, and the load/store unit that the engines
// share. The figures are the scheduling heuristics of Intel's compiler (vISA's
// LatencyTable), not measurements.

#ifndef GEN_SIM_TIMING_H
#define GEN_SIM_TIMING_H

#include "Instruction.h"

namespace gensim {

using Cycle = uint64_t;
constexpr Cycle Never = ~Cycle(0) / 2;

constexpr unsigned TakenBranchLatency = 23;
/// From the last signal to a barrier, or from the end of a thread, until
/// another thread can go on or start.
constexpr unsigned GatewayLatency = 30;

/// Returns for how many cycles \p I keeps its pipe from taking another.
unsigned getOccupancy(const Instruction &I);
/// Returns the cycles until the result of \p I, which is no send, is there.
unsigned getLatency(const Instruction &I, const Device &Dev);

/// When an instruction has read its sources, and when it is complete.
struct Completion {
  Cycle SourcesFree;
  Cycle Done;
};

/// Serves one message at a time, at a cache line or a row of SLM banks a cycle.
class LoadStoreUnit {
public:
  LoadStoreUnit() : Cache(CacheLines) {}

  /// Notes an access of the message that is being executed.
  void touchMemory(uint64_t Address, unsigned Bytes) {
    for (uint64_t Line = Address / LineBytes;
         Line <= (Address + Bytes - 1) / LineBytes; ++Line)
      if (Lines.empty() || Lines.back() != Line)
        Lines.push_back(Line);
  }
  void touchSLM(uint32_t Address, unsigned Bytes) {
    for (uint32_t Word = Address / 4; Word <= (Address + Bytes - 1) / 4; ++Word)
      Words.push_back(Word);
  }

  /// Charges the send \p I, issued at \p Now, for the accesses noted.
  Completion complete(const Instruction &I, Cycle Now);

  Cycle getFreeTime() const { return Free; }

private:
  static constexpr unsigned LineBytes = 64;
  static constexpr unsigned CacheLines = 4096;
  static constexpr unsigned Banks = 16;

  struct CacheLine {
    uint64_t Line = ~uint64_t(0);
    Cycle Filled = 0;
  };

  unsigned countBankCycles(bool MergesLanes);
  Cycle accessLines(const Message &M, Cycle Start);

  Cycle Free = 0;
  std::vector<uint64_t> Lines;
  std::vector<uint32_t> Words;
  std::vector<CacheLine> Cache;
};

} // namespace gensim

#endif // GEN_SIM_TIMING_H
