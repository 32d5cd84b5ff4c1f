// Runs a launch on one Xe core: starts groups as threads and local memory come
// free, and has each engine issue from whichever of its threads is ready first.

#include "Simulator.h"
#include "Engine.h"
#include "Error.h"
#include "KernelRules.h"
#include "MessageUnit.h"
#include "Program.h"
#include "Races.h"
#include "Rules.h"
#include <cfenv>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <list>

using namespace gensim;

namespace {

constexpr unsigned BurstLength = 128;

struct Slot;

struct Barrier {
  /// How many threads have signalled it since it last opened.
  unsigned Arrived = 0;
  /// It does not wait for threads that have ended.
  bool CountsRunningOnly = false;
};

struct Group {
  std::array<uint32_t, 3> ID;
  std::vector<uint8_t> SLM;
  std::vector<Slot *> Running;
  Barrier Barriers[NumBarriers];
  /// Null unless races are checked, like Slot::Races.
  std::unique_ptr<GroupOrder> Order;
};

/// An instruction that is yet to issue, with all that is usually needed for
/// that.
struct Step {
  EventUse Events;
  Pipe Unit;
  /// From its start, with bank conflicts.
  uint8_t Occupancy, Latency;
  /// From its start until the thread's next instruction can start.
  uint8_t Gap;
  /// What concerns no other thread is executed ahead of time, in bursts, which
  /// the host runs much faster than one instruction of each thread in turn.
  bool Executed;
  uint32_t PC;
};

/// The place of one hardware thread in an engine.
struct Slot {
  Step Steps[BurstLength];
  const Step *NextStep = nullptr, *EndOfSteps = nullptr;
  Timeline Times;
  const PassReads *LastRead = nullptr;
  std::vector<uint8_t> Scratch;
  /// Null while no thread runs here.
  Group *Owner = nullptr;
  unsigned Engine = 0, IndexInEngine = 0, IndexInGroup = 0;

  /// When a barrier that the thread signalled opens: Never while it is shut.
  std::array<std::optional<Cycle>, NumBarriers> BarrierOpens;
  std::unique_ptr<RaceChecker> Races;
  HazardChecker Hazards;
  Thread State;
};

class Core {
public:
  Core(Program &Code, const Dispatch &Launch, const AddressSpace &Memory,
       const Options &Opts)
      : Code(Code), Dev(Code.Dev), Launch(Launch), Memory(Memory), Opts(Opts),
        Junk(Opts.Seed), Messages(Code, Launch, Memory, Junk, Opts.DRAM),
        Rules(Code, Launch) {}

  void run();
  Fault describe(const Violation &V) const;

  Statistics Stats;

private:
  Fault describe(const Violation::Site &At) const;
  void configure();
  void startGroups(Cycle Now);
  void startThread(Slot &S, Cycle Now);
  void writePayload(Slot &S);
  void endThread(Slot &S, Cycle Now);

  void fetch(Slot &S, Cycle Earliest);
  void runAhead(Slot &S);
  void count(const Instruction &I);
  bool execute(Slot &S, const Instruction &I, Cycle Now);
  void issue(Slot &S, Cycle Now);
  void issueInFull(Slot &S, const Step &Next, Cycle Now);
  void refreshSpecialRegisters(Thread &T, Cycle Now) const;
  const Footprint &gatherPayload(const Thread &T, const Instruction &I);
  void signalBarrier(Slot &S, Cycle Now);
  void tryOpenBarrier(Group &G, unsigned ID, Cycle Now);
  void trace(const Slot &S, const Instruction &I, const Footprint &Touched,
             Cycle Now) const;

  Program &Code;
  const Device &Dev;
  const Dispatch &Launch;
  const AddressSpace &Memory;
  const Options &Opts;
  Garbage Junk;
  MessageUnit Messages;
  KernelRules Rules;

  unsigned ThreadsPerEngine = 0, ThreadsPerGroup = 0, ItemsPerGroup = 0;
  Engine Engines[EnginesPerCore];
  /// Made when first needed: most launches are small.
  std::unique_ptr<Slot> Slots[EnginesPerCore][MaxThreadsPerEngine];
  std::list<Group> Groups;
  std::array<uint32_t, 3> NextGroup = {};
  bool AllStarted = false;
  unsigned RunningThreads = 0;
  /// The instruction count at which the launch is taken for a runaway.
  uint64_t Deadline = 0;

  /// The instruction that a Violation is about.
  const Slot *Current = nullptr;
  uint32_t CurrentPC = 0;
  unsigned CurrentChannelOffset = 0;

  Footprint Dynamic;
  alignas(GRFBytes) uint8_t Payload[MaxPayloadLength * GRFBytes];
};

} // namespace

GEN_SIM_INLINE inline void Core::fetch(Slot &S, Cycle Earliest) {
  if (S.NextStep == S.EndOfSteps)
    runAhead(S);
  const Step &Next = *S.NextStep;
  Cycle Ready;
  if (Next.Events.HasAllWaits) {
    Ready = S.Times.getReadyTime(Next.Events);
  } else {
    const Instruction &I = Code.fetch(Next.PC);
    Ready = S.Times.getReadyTime(I);
    if (I.is(SyncFunction::Barrier))
      Ready = std::max(Ready, *S.BarrierOpens[I.getBarrier()]);
  }
  Engines[S.Engine].setNext(S.IndexInEngine, std::max(Ready, Earliest),
                            Next.Unit);
}

void Core::configure() {
  ThreadsPerEngine = Dev.getThreadsPerEngine(Launch.GRFCount);
  if (!ThreadsPerEngine)
    fail("the device has no mode with %u GRFs", Launch.GRFCount);
  if (Launch.SIMDWidth != 16 && Launch.SIMDWidth != 32)
    fail("the SIMD width is %u, not 16 or 32", Launch.SIMDWidth);
  unsigned MaxItems = ThreadsPerEngine * EnginesPerCore * Launch.SIMDWidth;
  uint64_t Items = 1;
  for (uint32_t Size : Launch.GroupSize)
    if ((Items *= Size) == 0 || Items > MaxItems)
      fail("a group has 1 to %u items at this width and GRF count", MaxItems);
  require(Launch.SLMBytes <= MaxSLMBytes, "local memory exceeds 128 KiB");
  require(Launch.ScratchBytes <= MaxScratchBytes, "scratch exceeds 256 KiB");
  require(Launch.GeneratedLocalIDs <= 3 && Launch.InlineData.size() <= GRFBytes,
          "the generated payload is too large");
  for (unsigned Dimension : Launch.WalkOrder)
    require(Dimension < 3, "the walk order names no dimension");

  ItemsPerGroup = Items;
  ThreadsPerGroup = (Items + Launch.SIMDWidth - 1) / Launch.SIMDWidth;
  for (uint32_t Count : Launch.GroupCount)
    AllStarted |= Count == 0;
  Deadline = Opts.InstructionLimit;
}

void Core::startGroups(Cycle Now) {
  while (!AllStarted &&
         RunningThreads + ThreadsPerGroup <=
             ThreadsPerEngine * EnginesPerCore &&
         (Groups.size() + 1) * Launch.SLMBytes <= MaxSLMBytes) {
    Group &G = Groups.emplace_back();
    for (unsigned N = 0; N != 3; ++N)
      G.ID[N] = Launch.GroupStart[N] + NextGroup[N];
    unsigned Carry = 0;
    while (Carry != 3 && ++NextGroup[Carry] == Launch.GroupCount[Carry])
      NextGroup[Carry++] = 0;
    AllStarted = Carry == 3;
    G.SLM.resize(Launch.SLMBytes);
    Junk.fill(G.SLM.data(), G.SLM.size());
    if (Opts.Races)
      G.Order = std::make_unique<GroupOrder>(G.ID);

    for (unsigned Index = 0; Index != ThreadsPerGroup; ++Index) {
      unsigned E = std::min_element(Engines, Engines + EnginesPerCore,
                                    [](const Engine &A, const Engine &B) {
                                      return A.Running < B.Running;
                                    }) -
                   Engines;
      unsigned Free = 0;
      while (Slots[E][Free] && Slots[E][Free]->Owner)
        ++Free;
      if (!Slots[E][Free]) {
        Slots[E][Free] = std::make_unique<Slot>();
        ++Engines[E].SlotsUsed;
      }
      Slot &S = *Slots[E][Free];
      S.Owner = &G;
      S.Engine = E;
      S.IndexInEngine = Free;
      S.IndexInGroup = Index;
      startThread(S, Now);
    }
  }
}

void Core::writePayload(Slot &S) {
  Thread &T = S.State;
  T.setDword(0, 0, PayloadHeapOffset | (Junk.next() & 63));
  T.setDword(0, 1, S.Owner->ID[0]);
  T.setDword(0, 2, S.IndexInGroup | ThreadsPerGroup << 24);
  // Intel's code does not count on bit 0 being clear.
  T.setDword(0, 3, SamplerHeapOffset | 1);
  T.setDword(0, 5, ScratchSurfaceOffset << 4 | (Junk.next() & 0x3FF));
  T.setDword(0, 6, S.Owner->ID[1]);
  T.setDword(0, 7, S.Owner->ID[2]);
  for (unsigned Lane : setBits(Launch.GeneratedLocalIDs ? T.Dispatched : 0)) {
    unsigned Rest = S.IndexInGroup * Launch.SIMDWidth + Lane;
    for (unsigned Dimension : Launch.WalkOrder) {
      if (Dimension < Launch.GeneratedLocalIDs)
        writeAs<uint16_t>(T.row(1 + Dimension) + Lane * 2,
                          Rest % Launch.GroupSize[Dimension]);
      Rest /= Launch.GroupSize[Dimension];
    }
  }
  std::copy(Launch.InlineData.begin(), Launch.InlineData.end(),
            T.row(1 + Launch.GeneratedLocalIDs));
}

void Core::startThread(Slot &S, Cycle Now) {
  Thread &T = S.State;
  Junk.fill(T.Registers, Launch.GRFCount * GRFBytes);
  Junk.fill(T.row(AccRow), (ControlRow - AccRow) * GRFBytes);
  std::memset(T.row(ControlRow), 0, (NumRows - ControlRow) * GRFBytes);
  Junk.fill(T.AccHigh, sizeof(T.AccHigh));
  Junk.fill(T.MacroExponents, sizeof(T.MacroExponents));
  S.Scratch.resize(Launch.ScratchBytes);
  Junk.fill(S.Scratch.data(), S.Scratch.size());

  T.PC = Launch.KernelOffset + Launch.EntryOffset;
  T.Active = T.Dispatched = maskOfLanes(std::min(
      Launch.SIMDWidth, ItemsPerGroup - S.IndexInGroup * Launch.SIMDWidth));
  T.Waiting = 0;
  T.Calls.clear();
  T.Math = MathUnit(Opts.MathError, Opts.Seed);
  writePayload(S);
  // Xe-HPC keeps the top bit of the engine's number apart.
  unsigned EngineBits = Dev.Gen == Generation::XeHPC
                            ? (S.Engine & 3) << 4 | (S.Engine & 4) << 6
                            : S.Engine << 4;
  T.setDword(StateRow, 0, EngineBits | S.IndexInEngine);
  T.setDword(StateRow, 2, T.Dispatched);
  T.setDword(StateRow, 3, T.Dispatched);

  S.Hazards.start(Code, Launch.KernelOffset, T.PC);
  S.Times = Timeline();
  S.NextStep = S.EndOfSteps;
  S.LastRead = &NoReads;
  S.BarrierOpens = {};
  if (Opts.Races)
    S.Races = std::make_unique<RaceChecker>(*Opts.Races, *S.Owner->Order,
                                            S.IndexInGroup, Memory);
  S.Owner->Running.push_back(&S);
  ++Engines[S.Engine].Running;
  ++RunningThreads;
  ++Stats.Threads;
  Current = &S;
  CurrentPC = T.PC;
  checkFirstInstruction(Code.fetch(T.PC), Dev);
  fetch(S, Now);
  Engines[S.Engine].choose();
}

void Core::endThread(Slot &S, Cycle Now) {
  const Thread &T = S.State;
  for (unsigned Lane : setBits(T.Waiting))
    failInLane(Lane, "the thread ends while this lane waits for a join at 0x%x",
               T.ResumePC[Lane] - Launch.KernelOffset);
  for (std::optional<Cycle> Opens : S.BarrierOpens)
    require(!Opens,
            "the thread ends without waiting for the barrier it signalled");
  Group &G = *S.Owner;
  G.Running.erase(std::find(G.Running.begin(), G.Running.end(), &S));
  Engine &E = Engines[S.Engine];
  E.setNext(S.IndexInEngine, Never, NoPipe);
  --E.Running;
  --RunningThreads;
  Stats.Cycles = std::max(Stats.Cycles, Now + 1);
  Deadline = Stats.Instructions + Opts.InstructionLimit;
  for (unsigned ID = 0; ID != NumBarriers; ++ID)
    tryOpenBarrier(G, ID, Now);
  S.Owner = nullptr;
  Current = nullptr;
  if (G.Running.empty())
    Groups.remove_if([&](const Group &Other) { return &Other == &G; });
  startGroups(Now + GatewayLatency);
}

void Core::signalBarrier(Slot &S, Cycle Now) {
  constexpr uint32_t RunningOnlyBit = 1 << 8;
  uint32_t Word = readAs<uint32_t>(Payload + 8);
  require(Launch.BarrierCount, "the kernel declares no barrier");
  unsigned ID = (Word & 255) < std::min(Launch.BarrierCount, NumBarriers)
                    ? Word & 255
                    : 0;
  require(!S.BarrierOpens[ID], "the thread signals the barrier twice");
  if ((Word & ~RunningOnlyBit) != ThreadsPerGroup * 0x01010000 + ID)
    fail("the barrier payload 0x%08x does not name barrier %u and %u threads",
         Word, ID, ThreadsPerGroup);
  Barrier &B = S.Owner->Barriers[ID];
  B.CountsRunningOnly = Word & RunningOnlyBit && Dev.Gen != Generation::XeHPC;
  ++B.Arrived;
  S.BarrierOpens[ID] = Never;
  if (S.Races)
    S.Races->signalBarrier(ID);
  tryOpenBarrier(*S.Owner, ID, Now);
}

void Core::tryOpenBarrier(Group &G, unsigned ID, Cycle Now) {
  Barrier &B = G.Barriers[ID];
  if (!B.Arrived ||
      B.Arrived != (B.CountsRunningOnly ? G.Running.size() : ThreadsPerGroup))
    return;
  B.Arrived = 0;
  if (G.Order)
    G.Order->openBarrier(ID);
  for (Slot *S : G.Running) {
    S->BarrierOpens[ID] = Now + GatewayLatency;
    Engine &E = Engines[S->Engine];
    if (E.isBlocked(S->IndexInEngine)) {
      fetch(*S, 0);
      E.choose();
    }
  }
}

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

GEN_SIM_INLINE inline void Core::count(const Instruction &I) {
  CurrentChannelOffset = I.ChannelOffset;
  Rules.checkResources(I);
  if (++Stats.Instructions > Deadline)
    fail("runaway loop: no thread has ended in %" PRIu64 " instructions",
         Opts.InstructionLimit);
}

/// Returns whether the thread jumps.
bool Core::execute(Slot &S, const Instruction &I, Cycle Now) {
  Thread &T = S.State;
  count(I);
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
    if (Enabled && !tryDwordForm(T, I, Enabled))
      executeALU(T, I, Enabled);
    if (I.Serializes)
      require(!T.hasSoftwareException(),
              "trap: a work-item raised the software exception");
    break;
  case Format::Dpas:
    executeDpas(T, I, Enabled);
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

[[gnu::noinline]] void Core::runAhead(Slot &S) {
  Current = &S;
  Thread &T = S.State;
  Step *End = S.Steps;
  for (bool Executed = true; Executed && End != std::end(S.Steps); ++End) {
    const Instruction &I = Code.fetch(CurrentPC = T.PC);
    uint8_t Conflicts = countConflicts(I, *S.LastRead);
    S.LastRead = &I.Banks.Last;
    Executed = I.IsTimeless && !Opts.Trace;
    *End = {I.Events,
            I.Unit,
            uint8_t(I.Occupancy + Conflicts),
            uint8_t(I.Latency + Conflicts),
            1,
            Executed,
            I.PC};
    if (!Executed) {
      End->Events.HasAllSignals = false;
      require(!I.is(SyncFunction::Barrier) || S.BarrierOpens[I.getBarrier()],
              "barrier deadlock: the thread waits without having signalled");
    } else if (I.Form == Format::ALU && S.Hazards.isKnownSafe(I) &&
               !I.DependsOnKernel && !S.Races) {
      // This is all that execute() would do.
      count(I);
      T.PC += I.Size;
      if (uint32_t Lanes = T.getEnabled(I); Lanes && !tryDwordForm(T, I, Lanes))
        executeALU(T, I, Lanes);
    } else if (execute(S, I, 0)) {
      End->Gap = TakenBranchLatency;
    }
  }
  S.NextStep = S.Steps;
  S.EndOfSteps = End;
}

static void traceCost(const Instruction &I, Cycle Busy, Cycle Latency) {
  static const char *const Names[] = {"int",    "float",      "long",    "math",
                                      "scalar", "load/store", "systolic"};
  if (I.Unit != NoPipe && I.Form != Format::Branch && Busy)
    std::fprintf(stderr, "    %s busy %" PRIu64 ", latency %" PRIu64 "\n",
                 Names[I.Unit], Busy, Latency);
}

[[gnu::noinline]] void Core::issueInFull(Slot &S, const Step &Next, Cycle Now) {
  const Instruction *I = &Code.fetch(Next.PC);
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
      traceCost(*I, I->Occupancy, I->Latency);
    }
    if (I->Msg.EndsThread) {
      require(S.State.getEnabled(*I), "no lane executes the end of the thread");
      return endThread(S, Now);
    }
  }
  S.Times.record(*I, When);
  fetch(S, Now + Gap);
}

GEN_SIM_INLINE inline void Core::issue(Slot &S, Cycle Now) {
  const Step &Next = *S.NextStep++;
  Engines[S.Engine].occupy(Next.Unit, Now + Next.Occupancy);
  if (!Next.Events.HasAllSignals)
    return issueInFull(S, Next, Now);
  S.Times.record(Next.Events, Next.Unit, Now + Next.Latency);
  fetch(S, Now + Next.Gap);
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
    if (E.Time >= Never) {
      Current = Groups.front().Running.front();
      CurrentPC = Current->State.PC;
      unsigned ID = Code.fetch(Current->NextStep->PC).getBarrier();
      fail("barrier deadlock: %u of the group's %u threads have signalled, and "
           "the others have ended or wait elsewhere",
           Current->Owner->Barriers[ID].Arrived, ThreadsPerGroup);
    }
    // Engines meet only through messages, whose effects on another thread take
    // GatewayLatency. Until then this one can run ahead without changing times.
    for (bool Sent = false; !Sent && E.Time < Never;) {
      Sent = E.getChosenPipe() == SendPipe;
      if (Sent ? E.Time > Second : E.Time >= Second + GatewayLatency)
        break;
      issue(*Slots[First][E.Chosen], E.Time);
      E.choose();
    }
  }
  Stats.Cycles = std::max({Stats.Cycles, Messages.Timing.getFreeTime(),
                           Messages.Timing.getDRAMFreeTime()});
}

Fault Core::describe(const Violation::Site &At) const {
  Fault F;
  F.Kernel = Launch.KernelName;
  F.Message = At.Message;
  F.Instruction = Code.describe(At.PC);
  F.Offset = int64_t(At.PC) - Launch.KernelOffset;
  F.Group = At.Group;
  F.Thread = At.Thread;
  return F;
}

Fault Core::describe(const Violation &V) const {
  Fault F;
  F.Kernel = Launch.KernelName;
  F.Message = V.Message;
  if (!Current)
    return F;
  F = describe(Violation::Site{CurrentPC, Current->Owner->ID,
                               Current->IndexInGroup, V.Message});
  if (V.Lane)
    F.Lane = *V.Lane + CurrentChannelOffset;
  if (V.Other)
    F.Notes.push_back(describe(*V.Other));
  return F;
}

Code::Code(const Device &Dev, std::vector<uint8_t> Bytes, uint64_t Address)
    : Decoded(std::make_unique<Program>(Dev, std::move(Bytes), Address)) {}

Code::~Code() = default;

Options Options::fromEnvironment() {
  Options Opts;
  auto Read = [](const char *Name, uint64_t Default) -> uint64_t {
    const char *Text = std::getenv(Name);
    return Text && *Text ? std::strtoull(Text, nullptr, 0) : Default;
  };
  Opts.Seed = Read("GEN_SIM_SEED", Opts.Seed);
  if (const char *Name = std::getenv("GEN_SIM_MATH"))
    Opts.MathError = Name;
  Opts.InstructionLimit = Read("GEN_SIM_LIMIT", Opts.InstructionLimit);
  Opts.DRAM = Read("GEN_SIM_DRAM", Opts.DRAM);
  Opts.Trace = Read("GEN_SIM_TRACE", Opts.Trace);
  if (const char *Text = std::getenv("GEN_SIM_RACES");
      Text && *Text && std::strcmp(Text, "0"))
    Opts.Races = std::make_shared<LaunchOrder>();
  return Opts;
}

Result gensim::run(Code &Kernel, const Dispatch &Launch,
                   const AddressSpace &Memory, const Options &Opts) {
  // The host program may have set its own rounding or denormal mode.
  std::fenv_t Environment;
  std::fegetenv(&Environment);
  std::fesetenv(FE_DFL_ENV);
  auto Machine =
      std::make_unique<Core>(Kernel.getProgram(), Launch, Memory, Opts);
  Result Outcome;
  try {
    Machine->run();
  } catch (const Violation &V) {
    Outcome.Error = Machine->describe(V);
  }
  Outcome.Stats = Machine->Stats;
  std::fesetenv(&Environment);
  return Outcome;
}
