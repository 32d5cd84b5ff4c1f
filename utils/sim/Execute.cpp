// Executes the instructions of one thread, with their checks.

#include "Core.h"
#include "Rules.h"
#include <cinttypes>
#include <cstdio>

using namespace gensim;

void Core::refreshSpecialRegisters(Thread &T, Cycle Now) const {
  // ce knows nothing of the dispatch mask.
  T.setDword(ChannelEnableRow, 0,
             T.Active | (maskOfLanes(Launch.SIMDWidth) & ~T.Dispatched));
  writeAs<uint64_t>(T.row(TimestampRow), Now);
}

/// Copies the sources of a send to Payload, and returns all that it touches.
const Footprint &Core::gatherPayload(const Thread &T, const Instruction &I) {
  const Message &M = I.Msg;
  if (!M.Gathers) {
    size_t Split = M.Src0Length * GRFBytes;
    std::memcpy(Payload, T.row(I.Src[0].row()), Split);
    std::memcpy(Payload + Split, T.row(I.Src[1].row()),
                M.Src1Length * GRFBytes);
    return I.Touched;
  }
  Dynamic = I.Touched;
  for (unsigned N = 0; N != M.Src0Length; ++N) {
    unsigned Row = T.Registers[I.Src[0].Offset + N];
    if (Row >= Launch.GRFCount)
      fail("s0 lists r%u, past the kernel's %u GRFs", Row, Launch.GRFCount);
    std::memcpy(Payload + N * GRFBytes, T.row(Row), GRFBytes);
    addAccess(Dynamic.Reads, Row * GRFBytes, GRFBytes);
  }
  return Dynamic;
}

void Core::trace(const Slot &S, const Instruction &I, const Footprint &Touched,
                 Cycle Now) const {
  const auto &ID = S.Owner->ID;
  std::string Text = format("%" PRIu64 " (%u,%u,%u).%u %08x 0x%x: %s\n", Now,
                            ID[0], ID[1], ID[2], S.IndexInGroup, S.State.Active,
                            I.PC - Launch.KernelOffset, I.str().c_str());
  for (RowAccess Access : Touched.Writes) {
    Text += "    " + getRowName(Access.Row) + ":";
    for (unsigned N = 0; N != GRFBytes / 4; ++N)
      if (Access.Bytes >> N * 4 & 15)
        Text += format(" %08x", S.State.getDword(Access.Row, N));
    Text += "\n";
  }
  std::fputs(Text.c_str(), stderr);
}

/// Returns whether the thread jumps.
bool Core::execute(Slot &S, const Instruction &I, Cycle Now) {
  Thread &T = S.State;
  CurrentChannelOffset = I.ChannelOffset;
  Rules.checkResources(I);
  if (++Stats.Instructions > Deadline)
    fail("runaway loop: no thread has ended in %" PRIu64 " instructions",
         Opts.InstructionLimit);
  uint32_t Enabled = T.getEnabled(I);
  const Footprint *Touched = &I.Touched;
  if (I.Form == Format::Send) {
    Touched = &gatherPayload(T, I);
  } else if (I.HasIndirectOperand) {
    Touched = &(Dynamic = I.Touched);
    resolveIndirect(T, I, Enabled, Launch.GRFCount, Dynamic);
    checkIndirectSource(I, T.IndirectOffsets[0], Dev);
  }
  if (I.DependsOnKernel)
    Rules.check(I, *Touched);
  bool IsSafe = S.Hazards.isKnownSafe(I);
  if (!IsSafe)
    S.Hazards.check(I, *Touched);
  if (S.Races)
    S.Races->takeWaits(I);

  T.PC += I.Size;

  switch (I.Form) {
  case Format::ALU:
    if (I.Serializes)
      refreshSpecialRegisters(T, Now);
    executeArithmetic(T, I, Enabled);
    if (I.Serializes)
      require(!T.hasSoftwareException(),
              "trap: a work-item raised the software exception");
    break;
  case Format::Dpas:
    executeArithmetic(T, I, Enabled);
    break;
  case Format::Branch:
    executeBranch(T, I, Code.Address);
    break;
  case Format::Send:
    ++Stats.Messages;
    if (Enabled && I.Msg.Kind == MessageKind::Barrier)
      signalBarrier(S, Now);
    else if (Enabled)
      Messages.execute(T, I, Enabled, Payload,
                       {S.Owner->SLM, S.Scratch,
                        S.Engine * MaxThreadsPerEngine + S.IndexInEngine,
                        S.Races.get()});
    break;
  default:
    if (I.is(SyncFunction::Barrier))
      S.BarrierOpens[I.getBarrier()].reset();
  }
  if (!IsSafe)
    S.Hazards.record(I, *Touched);
  bool Jumped = T.PC != I.PC + I.Size;
  if (Jumped)
    S.Hazards.noteTakenBranch(I, T.PC);
  if (Opts.Trace)
    trace(S, I, *Touched, Now);
  return Jumped;
}

/// \p Before and \p Counts are those of the thread, and are brought up to date.
GEN_SIM_INLINE static inline void addStep(Slot &S, size_t Index,
                                          const Instruction &I,
                                          const PassReads *&Before,
                                          PipeCounts &Counts) {
  S.Sources[Index] = &I;
  Step &New = S.Steps[Index] = I.AsStep;
  New.Earlier = Counts;
  Counts.add(I.AsStep.Unit);
  if (unsigned Conflicts = countConflicts(I, *Before)) {
    New.Occupancy += Conflicts;
    New.Latency += Conflicts;
  }
  Before = &I.Banks.Last;
}

/// Does what execute() would for \p First and those that follow it in line, as
/// long as they are known to pass every check. Returns the end of their steps.
size_t Core::runInLine(Slot &S, const Instruction &First, size_t Begin) {
  Thread &T = S.State;
  size_t End = Begin;
  size_t Limit = Begin + std::min<uint64_t>(BurstLength - Begin,
                                            Deadline - Stats.Instructions);
  const uint32_t SafeEnd = S.Hazards.getSafeEnd();
  RaceChecker *const Races = S.Races.get();
  const PassReads *Before = S.LastRead;
  PipeCounts Counts = S.Counts;
  const Instruction *I = &First;
  do {
    addStep(S, End++, *I, Before, Counts);
    if (GEN_SIM_RARELY(Races))
      Races->takeWaits(*I);
    CurrentPC = I->PC;
    executeArithmetic(T, *I, T.getEnabled(*I));
    I = I->Following;
  } while (I && I->PC < SafeEnd && End != Limit);
  T.PC = CurrentPC + S.Sources[End - 1]->Size;
  S.Counts = Counts;
  S.LastRead = Before;
  Stats.Instructions += End - Begin;
  return End;
}

/// Fills the thread's Steps, up to the first that has to wait for its time.
void Core::runAhead(Slot &S) {
  Current = &S;
  size_t End = 0;
  while (End != BurstLength) {
    const Instruction &I = Code.fetch(CurrentPC = S.State.PC);
    if (I.OnlyComputes && S.Hazards.isKnownSafe(I) && !Opts.Trace &&
        Rules.allows(Code.MostNeeds) && Stats.Instructions < Deadline) {
      End = runInLine(S, I, End);
      continue;
    }
    addStep(S, End, I, S.LastRead, S.Counts);
    Step &New = S.Steps[End++];
    New.Executed &= !Opts.Trace;
    if (!New.Executed) {
      require(!I.is(SyncFunction::Barrier) || S.BarrierOpens[I.getBarrier()],
              "barrier deadlock: the thread waits without having signalled");
      break;
    }
    if (execute(S, I, 0))
      New.Gap = TakenBranchLatency;
  }
  // The engine leaves the last to issue(), which starts the next burst.
  S.Steps[End - 1].HasAllSignals = false;
  S.EndOfSteps = S.Steps + End;
}
