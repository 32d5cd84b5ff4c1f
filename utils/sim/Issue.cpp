// Has each engine issue from whichever of its threads is ready first, and keeps
// the engines in step where they meet.

#include "Core.h"
#include <cinttypes>
#include <cstdio>

using namespace gensim;

/// Tells the engine when the thread's next step, \p At, is ready.
void Core::fetch(Slot &S, const Step *At, Cycle Earliest) {
  if (At == S.EndOfSteps) {
    runAhead(S);
    At = S.Steps;
  }
  const Step &Next = *At;
  Cycle Ready;
  if (Next.HasAllWaits) {
    Ready = S.Times.getReadyTime(Next);
  } else {
    const Instruction &I = S.getInstruction(Next);
    Ready = S.Times.getReadyTime(I, Next.Earlier);
    if (I.is(SyncFunction::Barrier))
      Ready = std::max(Ready, *S.BarrierOpens[I.getBarrier()]);
  }
  Engines[S.Engine].setNext(S.IndexInEngine, std::max(Ready, Earliest), At);
}

static void traceCost(const Instruction &I, Cycle Busy, Cycle Latency) {
  static const char *const Names[] = {"int",    "float",      "long",    "math",
                                      "scalar", "load/store", "systolic"};
  if (I.Unit != NoPipe && I.Form != Format::Branch && Busy)
    std::fprintf(stderr, "    %s busy %" PRIu64 ", latency %" PRIu64 "\n",
                 Names[I.Unit], Busy, Latency);
}

/// Issues the thread's next step, whatever it is.
void Core::issue(Slot &S, Cycle Now) {
  Engine &E = Engines[S.Engine];
  const Step &Next = *E.getNext(S.IndexInEngine);
  E.occupy(Next.Unit, Now + Next.Occupancy);
  const Instruction *I = &S.getInstruction(Next);
  Completion When = {Now + Next.Occupancy, Now + Next.Latency};
  unsigned Gap = Next.Gap;
  if (!Next.Executed) {
    Current = &S;
    CurrentPC = I->PC;
    if (I->Msg.dependsOnRegisters())
      I = &Code.resolve(*I, S.State.getDword(AddressRow, 0),
                        S.State.getDword(AddressRow, I->Msg.ExDescRegister));
    if (execute(S, *I, Now))
      Gap = TakenBranchLatency;
    if (I->Form == Format::Send) {
      Cycle Start = std::max(Now, Messages.Timing.getFreeTime());
      When = Messages.Timing.complete(*I, Now);
      if (Cycle End = std::max(Start, Messages.Timing.getFreeTime());
          Opts.Trace)
        traceCost(*I, End - Start, When.Done + 1 - End);
    } else if (Opts.Trace) {
      traceCost(*I, I->AsStep.Occupancy, I->AsStep.Latency);
    }
    if (I->Msg.EndsThread) {
      require(S.State.getEnabled(*I), "no lane executes the end of the thread");
      return endThread(S, Now);
    }
  }
  S.Times.record(*I, Next.Earlier, When);
  fetch(S, &Next + 1, Now + Gap);
}

void Core::reportDeadlock() {
  Current = Groups.front().Running.front();
  CurrentPC = Current->State.PC;
  unsigned ID = Code.fetch(CurrentPC).getBarrier();
  fail("barrier deadlock: %u of the group's %u threads have signalled, and "
       "the others have ended or wait elsewhere",
       Current->Owner->Barriers[ID].Arrived, ThreadsPerGroup);
}

void Core::run() {
  configure();
  startGroups(0);
  while (RunningThreads) {
    uint64_t Best = ~uint64_t(0), Next = Best;
    for (unsigned N = 0; N != EnginesPerCore; ++N) {
      uint64_t Rank = Engines[N].Time * EnginesPerCore + N;
      Next = std::min(Next, std::max(Rank, Best));
      Best = std::min(Best, Rank);
    }
    unsigned First = Best % EnginesPerCore;
    Cycle Second = Next / EnginesPerCore;
    Engine &E = Engines[First];
    if (E.Time >= Never)
      reportDeadlock();
    // Engines meet only through messages, whose effects on another thread take
    // GatewayLatency. Until then this one can run ahead without changing times.
    Cycle Until = std::min(Second + GatewayLatency, Never);
    for (bool Sends = false; !Sends;) {
      E.issueSimpleSteps(Until);
      Sends = E.getChosenPipe() == SendPipe;
      if (E.Time >= Until || (Sends && E.Time > Second))
        break;
      issue(*Slots[First][E.Chosen], E.Time);
      E.choose();
    }
  }
  Stats.Cycles = std::max({Stats.Cycles, Messages.Timing.getFreeTime(),
                           Messages.Timing.getDRAMFreeTime()});
}
