// One thread's software scoreboard: when its waits let an instruction issue,
// and whether they cover every hazard on the path that was executed.

#ifndef GEN_SIM_SCOREBOARD_H
#define GEN_SIM_SCOREBOARD_H

#include "Timing.h"

namespace gensim {

class Scoreboard {
public:
  /// \p Origin is the PC that offsets in messages count from.
  void reset(Generation Gen, uint32_t Origin);

  /// Returns when everything that \p I waits for has happened.
  Cycle getReadyTime(const Instruction &I) const;

  /// Takes the waits of \p I, and fails if a hazard is left.
  void check(const Instruction &I, const Footprint &Touched);

  /// Puts \p I in flight.
  void record(const Instruction &I, const Footprint &Touched, Completion When);

  /// A taken branch lasts longer than any in-order instruction. Intel's
  /// compiler relies on that: it counts distances in layout order only.
  void noteTakenBranch();

private:
  /// More than the longest distance that needs a wait.
  static constexpr unsigned Window = 32;

  struct InFlight {
    const Instruction *Instr = nullptr;
    const Footprint *Touched = nullptr;
    /// Holds a footprint that is not the instruction's own.
    Footprint Copy;
    Completion When = {0, 0};

    void set(const Instruction &I, const Footprint &FP, Completion Time);
  };

  /// The latest users of a row, which tell at once that most accesses are safe.
  struct RowUsers {
    uint32_t Writer[NumOrderedPipes];
    uint32_t Reader[NumOrderedPipes];
    uint32_t WriterTokens;
    uint32_t ReaderTokens;
  };

  /// One of the last two GRFs that Xe-HPC's sends read. It may still be read
  /// after $t.src.
  struct LateRead {
    uint16_t Row = NullRow;
    uint32_t Token = 0;
  };

  void takeWaits(const Instruction &I);
  void checkDrained(const Instruction &I);
  void checkRead(const Instruction &I, RowAccess Access) const;
  void checkWrite(const Instruction &I, RowAccess Access) const;
  void checkPipe(const Instruction &I, RowAccess Access, unsigned P,
                 bool Writes, bool EarlierWrites) const;
  void checkTokens(const Instruction &I, RowAccess Access, uint32_t Candidates,
                   bool Writes, bool EarlierWrites) const;
  void checkXeHPC(const Instruction &I, const Footprint &Touched);
  void checkNeighbours(const Instruction &I);
  void recordToken(const Instruction &I, const Footprint &Touched,
                   Completion When);
  [[noreturn]] void report(const std::string &Wait, unsigned Row, bool Writes,
                           const Instruction &Earlier,
                           bool EarlierWrites) const;

  Generation Gen = Generation::Xe2;
  uint32_t Origin = 0;

  /// Instructions are numbered from 1 in each pipe. Those up to Retired are
  /// known to be complete.
  uint32_t Issued[NumOrderedPipes];
  uint32_t Retired[NumOrderedPipes];
  InFlight Recent[NumOrderedPipes][Window];

  /// One bit for each token.
  uint32_t Reading, Writing, Fences, SLMLoads, Systolic;
  InFlight Owners[32];
  /// Tells the order in which the tokens were set.
  uint64_t TokenAges[32], TokensSet = 0;
  /// What the dpas instructions of an open {Atomic} chain touch.
  Footprint Chain;

  RowUsers Users[NumRows];
  Cycle Interlocks[NumInterlockedRegisters];
  bool MustDrain;
  const Instruction *LastInteger, *LastFloat;
  /// For LSC messages and for the others.
  LateRead LateReads[2][2];
};

} // namespace gensim

#endif // GEN_SIM_SCOREBOARD_H
