// Chooses which thread of a vector engine issues next.

#ifndef GEN_SIM_ENGINE_H
#define GEN_SIM_ENGINE_H

#include "Timing.h"

namespace gensim {

constexpr unsigned MaxThreadsPerEngine = 10;

class Engine {
public:
  Engine() {
    for (unsigned Thread = 0; Thread != MaxThreadsPerEngine; ++Thread)
      setNext(Thread, Never, NoPipe);
  }

  /// Says when the waits of a thread's next instruction are over.
  void setNext(unsigned Thread, Cycle Ready, Pipe Unit) {
    Threads[Thread] = {Ready * StartWeight, Ready * ReadyWeight + Thread};
    Needs[Thread] = Unit;
  }
  bool isBlocked(unsigned Thread) const {
    return Threads[Thread].Start == Never * StartWeight;
  }
  /// What uses no pipe never waits for one.
  void occupy(Pipe Unit, Cycle Until) {
    PipeFree[Unit] = Until * StartWeight;
    PipeFree[NoPipe] = 0;
  }

  /// Among threads that can issue at one time, the one that waited longest
  /// wins.
  void choose() {
    uint64_t Best = std::min(getBestOfFour(0), getBestOfFour(4));
    if (SlotsUsed > 8)
      Best = std::min({Best, getRank(8), getRank(9)});
    Time = (Best + TimeWeight - ReadyWeight) / TimeWeight;
    Chosen = Best % ReadyWeight;
  }
  Pipe getChosenPipe() const { return Needs[Chosen]; }

  unsigned Running = 0, SlotsUsed = 0;
  /// The thread that issues next, and when.
  unsigned Chosen = 0;
  Cycle Time = Never;

private:
  /// A thread's rank is TimeWeight times its start, less ReadyWeight times its
  /// wait for the pipe, plus its number. No such wait is near 4096 cycles.
  static constexpr uint64_t TimeWeight = 1 << 16, ReadyWeight = 16,
                            StartWeight = TimeWeight - ReadyWeight;

  uint64_t getRank(unsigned Thread) const {
    return std::max(Threads[Thread].Start, PipeFree[Needs[Thread]]) +
           Threads[Thread].Rest;
  }
  uint64_t getBestOfFour(unsigned First) const {
    return std::min(std::min(getRank(First), getRank(First + 1)),
                    std::min(getRank(First + 2), getRank(First + 3)));
  }

  /// The two terms of each rank, if the pipe is free.
  struct {
    uint64_t Start, Rest;
  } Threads[MaxThreadsPerEngine];
  Pipe Needs[MaxThreadsPerEngine];
  uint64_t PipeFree[NumPipes] = {};
};

} // namespace gensim

#endif // GEN_SIM_ENGINE_H
