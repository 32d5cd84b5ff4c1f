// Checks that one thread's waits cover every hazard on the path it executes.

#ifndef GEN_SIM_SCOREBOARD_H
#define GEN_SIM_SCOREBOARD_H

#include "Instruction.h"
#include <optional>
#include <tuple>

namespace gensim {

class Scoreboard {
public:
  /// One of the last two GRFs that Xe-HPC's sends read. It may still be read
  /// after $t.src.
  struct LateRead {
    uint16_t Row = NullRow;
    uint32_t Token = 0;

    bool operator<(LateRead Other) const {
      return std::tie(Row, Token) < std::tie(Other.Row, Other.Token);
    }
  };

  /// For LSC messages and for the others.
  using LateReadQueues = std::array<std::array<LateRead, 2>, 2>;

  /// All that matters of a scoreboard whose pipes are empty.
  struct Summary {
    /// The owners of the tokens in flight, the oldest first.
    std::vector<const Instruction *> Pending;
    uint32_t Reading = 0;
    bool MustDrain = false;
    const Instruction *LastInteger = nullptr, *LastFloat = nullptr;
    LateReadQueues LateReads;

    auto tie() const {
      return std::tie(Reading, LastInteger, LastFloat, Pending, MustDrain,
                      LateReads);
    }
    bool operator<(const Summary &Other) const { return tie() < Other.tie(); }
  };

  /// \p Origin is the PC that offsets in messages count from.
  void reset(Generation Gen, uint32_t Origin, const Summary &State);
  /// After a taken branch. There is none if what is in flight has a footprint
  /// that was worked out during execution.
  std::optional<Summary> summarize() const;

  /// Takes the waits of \p I, and fails if a hazard is left.
  void check(const Instruction &I, const Footprint &Touched);

  /// Puts \p I in flight.
  void record(const Instruction &I, const Footprint &Touched);

  /// A taken branch lasts longer than any in-order instruction. Intel's
  /// compiler relies on that: it counts distances in layout order only.
  void noteTakenBranch();

private:
  /// More than the longest distance that needs a wait.
  static constexpr unsigned Window = 32;

  struct InFlight {
    const Instruction *Instr = nullptr;
    const Footprint *Touched = nullptr;
  };

  /// The low bits of the latest user's number in each of the first four pipes.
  /// Bits that match by chance only cost a search.
  using Stamps = uint8_t __attribute__((vector_size(4)));

  /// The latest users of a row, which tell at once that most accesses are safe.
  struct RowUsers {
    Stamps Writers, Readers;
    uint32_t WriterTokens, ReaderTokens;
  };

  void takeWaits(const Instruction &I);
  void checkDrained(const Instruction &I);
  bool isQuiet(const Instruction &I, const Footprint &Touched) const;
  void checkRead(const Instruction &I, RowAccess Access) const;
  void checkWrite(const Instruction &I, RowAccess Access) const;
  void checkPipe(const Instruction &I, RowAccess Access, unsigned P,
                 bool Writes, bool EarlierWrites) const;
  void checkTokens(const Instruction &I, RowAccess Access, uint32_t Candidates,
                   bool Writes, bool EarlierWrites) const;
  void checkXeHPC(const Instruction &I, const Footprint &Touched);
  void checkNeighbours(const Instruction &I);
  void recordToken(const Instruction &I, const Footprint &Touched);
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
  std::vector<const Instruction *> Chained;

  RowUsers Users[NumRows];

  bool MustDrain;
  const Instruction *LastInteger, *LastFloat;
  LateReadQueues LateReads;

  /// For each entry of Recent and Owners, a footprint that was worked out
  /// during execution.
  Footprint RecentCopies[NumOrderedPipes][Window], OwnerCopies[32];
};

} // namespace gensim

#endif // GEN_SIM_SCOREBOARD_H
