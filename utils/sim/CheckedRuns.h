// Spares threads the scoreboard checks that another thread has passed.
//
// What the scoreboard finds depends only on the instructions that a thread has
// executed, unless one of them finds its operands in a0 or s0. A taken branch
// leaves little in flight, so threads and the turns of a loop start few
// different runs, and each is checked once.

#ifndef GEN_SIM_CHECKEDRUNS_H
#define GEN_SIM_CHECKEDRUNS_H

#include "Scoreboard.h"
#include <map>
#include <memory>

namespace gensim {

class Program;

/// The instructions from the target of a branch on, for one state on arrival.
struct CheckedRun {
  struct Exit {
    uint32_t From, To;
    CheckedRun *Next;
  };

  const Scoreboard::Summary *OnArrival = nullptr;
  /// The instructions from Start up to End have no hazard.
  uint32_t Start = 0, End = 0;
  /// The one at End has to be checked each time.
  bool EndVaries = false;
  std::vector<Exit> Exits;
};

using CheckedRuns =
    std::map<std::pair<uint32_t, Scoreboard::Summary>, CheckedRun>;

/// One thread's Scoreboard, which rests while the thread is on checked ground.
class HazardChecker {
public:
  /// \p Origin is the PC that offsets in messages count from.
  void start(Program &Code, uint32_t Origin, uint32_t PC);

  /// If so, neither check() nor record() is called for \p I.
  bool isKnownSafe(const Instruction &I) const { return I.PC < SafeEnd; }
  /// The same holds for all that follow in line, up to this PC.
  uint32_t getSafeEnd() const { return SafeEnd; }
  /// As those of Scoreboard.
  void check(const Instruction &I, const Footprint &Touched);
  void record(const Instruction &I, const Footprint &Touched);
  void noteTakenBranch(const Instruction &I, uint32_t Target);

private:
  CheckedRun *findRun(uint32_t PC, Scoreboard::Summary State);
  void enter(CheckedRun *Next);
  void resetBoard(const Scoreboard::Summary &State);
  void wakeBoard(uint32_t PC);

  uint32_t SafeEnd = 0;
  bool BoardRests = false;
  /// Null if the state of Board is this thread's alone.
  CheckedRun *Run = nullptr;
  Program *Code = nullptr;
  uint32_t Origin = 0;
  /// Made when first needed: most threads stay on checked ground.
  std::unique_ptr<Scoreboard> Board;
};

} // namespace gensim

#endif // GEN_SIM_CHECKEDRUNS_H
