// Starts groups as threads and local memory come free, opens their barriers and
// ends their threads.

#include "Core.h"
#include "Rules.h"

using namespace gensim;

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
  generateLocalIDs();
}

void Core::generateLocalIDs() {
  std::array<uint32_t, 3> ID = {};
  for (unsigned Item = 0; Item != ItemsPerGroup; ++Item) {
    for (unsigned N = 0; N != Launch.GeneratedLocalIDs; ++N)
      LocalIDs[N].push_back(ID[N]);
    for (unsigned Dimension : Launch.WalkOrder) {
      if (++ID[Dimension] != Launch.GroupSize[Dimension])
        break;
      ID[Dimension] = 0;
    }
  }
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
        // make_unique would clear the registers, of which half go unused.
        Slots[E][Free].reset(new Slot);
        Engines[E].addSlot(Slots[E][Free]->Times);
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
  for (unsigned N = 0; N != Launch.GeneratedLocalIDs; ++N)
    std::memcpy(T.row(1 + N), &LocalIDs[N][S.IndexInGroup * Launch.SIMDWidth],
                __builtin_popcount(T.Dispatched) * sizeof(uint16_t));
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
  S.Counts = {};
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
  fetch(S, S.EndOfSteps, Now);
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
  E.block(S.IndexInEngine);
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
      fetch(*S, E.getNext(S->IndexInEngine), 0);
      E.choose();
    }
  }
}
