// Every cost of the cycle model, and the load/store unit that the engines
// share. Rates are those published for an Arc B580, and most latencies are the
// heuristics of Intel's compiler. docs/simulator.md gives the source of each.

#ifndef GEN_SIM_TIMING_H
#define GEN_SIM_TIMING_H

#include "Instruction.h"
#include "Support.h"
#include <algorithm>
#include <unordered_set>
#include <utility>

namespace gensim {

using Cycle = uint64_t;
constexpr Cycle Never = Cycle(1) << 47;

constexpr unsigned TakenBranchLatency = 23;
/// From the last signal to a barrier, or from the end of a thread, until
/// another thread can go on or start.
constexpr unsigned GatewayLatency = 30;

/// Returns for how many cycles \p I keeps its pipe from taking another.
unsigned getOccupancy(const Instruction &I, const Device &Dev);
/// Returns the cycles until the result of \p I, which is no send, is there.
unsigned getLatency(const Instruction &I, const Device &Dev);
BankReads getBankReads(const Instruction &I, const Device &Dev);

/// When an instruction has read its sources, and when it is complete.
struct Completion {
  Cycle SourcesFree;
  Cycle Done;
};

/// Returns the cycles that \p I loses to GRF banks if it follows \p Previous.
inline unsigned countConflicts(const Instruction &I,
                               const PassReads &Previous) {
  if (GEN_SIM_USUALLY(!I.Banks.Conflicts[0]))
    return 0;
  unsigned Kept = 0;
  for (unsigned N = 0; N != Previous.size(); ++N)
    Kept |= (I.Banks.First[N] == Previous[N]) << N;
  return I.Banks.Conflicts[Kept];
}

/// When one thread's instructions complete, and so when its waits are over.
/// Threads take turns, so the host could not predict branches in here: the
/// usual instruction has a Step that needs none.
class alignas(64) Timeline {
public:
  /// Fills in the entries of the Step of \p I.
  static void findEntries(Instruction &I);

  /// Returns when everything that \p I waits for has happened.
  Cycle getReadyTime(const Instruction &I, PipeCounts Earlier) const;
  Cycle getReadyTime(const Step &S) const {
    return std::max({Events[S.Awaited[0]], Events[S.Awaited[1]],
                     getDone(S.WaitPipe, S.Earlier, S.Distance)});
  }

  void record(const Instruction &I, PipeCounts Earlier, Completion When);
  void record(const Step &S, Cycle Start) {
    Cycle Time = Start + S.Latency;
    advance(S.Unit, S.Earlier, Time);
    Events[S.Signalled[0]] = Events[S.Signalled[1]] = Time;
  }

private:
  enum Event : uint8_t {
    FirstSourcesFree = 0,
    FirstTokenDone = 32,
    FirstInterlock = 64,
    /// The spares: one is never written, and the other never read.
    Past = FirstInterlock + NumInterlockedRegisters,
    Ignored,
    NumEvents
  };

  template <typename Fn>
  static void forEachAwaited(const Instruction &I, Fn Visit);

  Cycle getDone(unsigned Unit, PipeCounts Earlier, unsigned Distance) const {
    return Done[Unit][(Earlier.get(Unit) - Distance) % 8];
  }
  void advance(Pipe Unit, PipeCounts Earlier, Cycle Time) {
    Done[Unit][Earlier.get(Unit) % 8] =
        std::max(Time, getDone(Unit, Earlier, 1));
  }

  /// The last eight of each pipe: a distance is at most 7. Those of SendPipe
  /// stay 0, to be waited for by what waits for no pipe.
  Cycle Done[NumPipes][8] = {};
  Cycle Events[NumEvents] = {};
};

/// Serves one message at a time, at two cache lines or a row of SLM banks a
/// cycle.
class LoadStoreUnit {
public:
  static constexpr unsigned LineBytes = 64, Banks = 32;

  LoadStoreUnit(uint32_t SLMBytes, bool ModelsDRAM)
      : WordStamps((std::min(SLMBytes, MaxSLMBytes) + 3) / 4),
        Cache(CacheLines), ModelsDRAM(ModelsDRAM) {}

  /// Notes an access of the message that is being executed.
  void touchMemory(uint64_t Address, unsigned Bytes) {
    for (uint64_t Line = Address / LineBytes;
         Line <= (Address + Bytes - 1) / LineBytes; ++Line)
      if (Lines.empty() || Lines.back() != Line)
        Lines.push_back(Line);
  }
  void touchSLM(uint32_t Address, unsigned Bytes) {
    for (uint32_t Word = Address / 4; Word <= (Address + Bytes - 1) / 4;
         ++Word) {
      touchWord(Word);
      ++BankAccesses[Word % Banks];
    }
  }
  /// The same for one word of SLM, unless the message is an atomic.
  void touchWord(uint32_t Word) {
    BankUses[Word % Banks] += std::exchange(WordStamps[Word], Stamp) != Stamp;
  }
  void touchAtomically(const uint8_t *Memory) { Atomics.push_back(Memory); }

  /// Charges the send \p I, issued at \p Now, for the accesses noted.
  Completion complete(const Instruction &I, Cycle Now);

  Cycle getFreeTime() const { return Free; }
  Cycle getDRAMFreeTime() const;

private:
  static constexpr unsigned CacheLines = 4096;

  struct CacheLine {
    uint64_t Line = ~uint64_t(0);
    Cycle Filled = 0;
  };

  Cycle fetchLine(uint64_t Line, Cycle Start);
  Cycle accessLines(const Message &M, Cycle Start);
  GEN_SIM_VECTORIZED unsigned takeAtomicTurns();

  Cycle Free = 0;
  std::vector<uint64_t> Lines;
  std::vector<const uint8_t *> Atomics;
  /// For each bank, the distinct words and all words that the message touches.
  int16_t BankUses[Banks] = {}, BankAccesses[Banks] = {};
  /// The number of the message that last touched each word of SLM.
  std::vector<uint32_t> WordStamps;
  uint32_t Stamp = 1;
  std::vector<CacheLine> Cache;

  bool ModelsDRAM;
  /// Every line that the launch has used: none is ever evicted.
  std::unordered_set<uint64_t> LinesInL2;
  /// A time, multiplied by the bytes that DRAM delivers in ten cycles.
  uint64_t DRAMFree = 0;
};

} // namespace gensim

#endif // GEN_SIM_TIMING_H
