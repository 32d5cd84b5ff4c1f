// Issues the usual steps of a vector engine's threads.

#include "Engine.h"

using namespace gensim;

// Each choice depends on the last, so the host waits for the longest chain of
// dependences in here, and could predict no branch. That is why the steps are
// at hand as copies, and why the new times of the pipe and of the thread reach
// the ranks without passing through memory.
GEN_SIM_VECTORIZED void Engine::issueSimpleSteps(Cycle Until) {
  Cycle Now = Time;
  size_t Thread = Chosen;
  while (Now < Until) {
    Context &C = Threads[Thread];
    const Step &This = C.Copies[0], &Next = C.Copies[1];
    if (!(This.HasAllSignals & Next.HasAllWaits))
      break;
    Timeline &Times = *C.Times;
    Times.record(This, Now);
    Cycle Ready = std::max(Now + This.Gap, Times.getReadyTime(Next));
    Pipe Taken = This.Unit;
    uint64_t Free = weigh(Taken, Now + This.Occupancy);
    auto GetFree = [&](Pipe Unit) GEN_SIM_INLINE {
      uint64_t Before = PipeFree[Unit];
      // Or the compiler would put the load under a branch.
      asm("" : "+r"(Before));
      return Unit == Taken ? Free : Before;
    };
    C.Start = Never * StartWeight;
    uint64_t Others = getBestRank(GetFree);
    C.setReady(Ready, Thread);
    uint64_t Best = std::min(Others, C.getRank(GetFree(Next.Unit)));
    PipeFree[Taken] = Free;
    C.Copies[0] = Next;
    C.Copies[1] = (++C.Next)[1];
    Now = getTime(Best);
    Thread = Best % ReadyWeight;
  }
  Time = Now;
  Chosen = Thread;
}
