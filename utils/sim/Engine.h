// Chooses which thread of a vector engine issues next.

#ifndef GEN_SIM_ENGINE_H
#define GEN_SIM_ENGINE_H

#include "Timing.h"

namespace gensim {

constexpr unsigned MaxThreadsPerEngine = 10;

class Engine {
public:
  void addSlot(Timeline &Times) { Threads[SlotsUsed++].Times = &Times; }

  /// Says when the waits of a thread's next step are over. Another Step has to
  /// lie behind it.
  void setNext(unsigned Thread, Cycle Ready, const Step *Next) {
    Context &C = Threads[Thread];
    C.Next = Next;
    C.Copies[0] = Next[0];
    C.Copies[1] = Next[1];
    C.setReady(Ready, Thread);
  }
  const Step *getNext(unsigned Thread) const { return Threads[Thread].Next; }
  void block(unsigned Thread) { Threads[Thread].setReady(Never, Thread); }
  bool isBlocked(unsigned Thread) const {
    return Threads[Thread].Start == Never * StartWeight;
  }
  void occupy(Pipe Unit, Cycle Until) { PipeFree[Unit] = weigh(Unit, Until); }

  /// Among threads that can issue at one time, the one that waited longest
  /// wins.
  void choose() {
    uint64_t Best = getBestRank([&](Pipe Unit) { return PipeFree[Unit]; });
    Time = getTime(Best);
    Chosen = Best % ReadyWeight;
  }
  Pipe getChosenPipe() const { return Threads[Chosen].Copies[0].Unit; }

  /// Issues and chooses until the time is \p Until, or the chosen step needs
  /// more than is in it and in the next.
  GEN_SIM_VECTORIZED void issueSimpleSteps(Cycle Until);

  /// The thread that issues next, and when.
  Cycle Time = Never;
  unsigned Chosen = 0;
  unsigned Running = 0;

private:
  /// A thread's rank is TimeWeight times its start, less ReadyWeight times its
  /// wait for the pipe, plus its number. No such wait is near 4096 cycles.
  static constexpr uint64_t TimeWeight = 1 << 16, ReadyWeight = 16,
                            StartWeight = TimeWeight - ReadyWeight;

  /// What is kept of a thread fills one of the host's cache lines.
  struct alignas(64) Context {
    /// The two terms of its rank, if the pipe is free.
    uint64_t Start = Never * StartWeight, Rest = Never * ReadyWeight;
    Timeline *Times = nullptr;
    const Step *Next = nullptr;
    /// Of Next and the one after it.
    Step Copies[2] = {};

    void setReady(Cycle Ready, unsigned Thread) {
      Start = Ready * StartWeight;
      Rest = Ready * ReadyWeight + Thread;
    }
    uint64_t getRank(uint64_t Free) const {
      return std::max(Start, Free) + Rest;
    }
  };

  /// What uses no pipe never waits for one.
  static uint64_t weigh(Pipe Unit, Cycle Free) {
    return Free * (Unit == NoPipe ? 0 : StartWeight);
  }
  static Cycle getTime(uint64_t Rank) {
    return (Rank + StartWeight) / TimeWeight;
  }
  /// \p GetFree returns what PipeFree holds, or is about to, for a pipe.
  template <typename Fn> GEN_SIM_INLINE uint64_t getBestRank(Fn GetFree) const {
    auto OfTwo = [&](unsigned First) GEN_SIM_INLINE {
      const Context &A = Threads[First], &B = Threads[First + 1];
      return std::min(A.getRank(GetFree(A.Copies[0].Unit)),
                      B.getRank(GetFree(B.Copies[0].Unit)));
    };
    uint64_t Best = std::min(OfTwo(0), OfTwo(2));
    if (SlotsUsed > 4)
      Best = std::min(Best, std::min(OfTwo(4), OfTwo(6)));
    return SlotsUsed > 8 ? std::min(Best, OfTwo(8)) : Best;
  }

  unsigned SlotsUsed = 0;
  alignas(64) uint64_t PipeFree[NumPipes] = {};
  Context Threads[MaxThreadsPerEngine];
};

} // namespace gensim

#endif // GEN_SIM_ENGINE_H
