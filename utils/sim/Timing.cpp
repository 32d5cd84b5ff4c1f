// Every cost of the cycle model, and the load/store unit that the engines
// share.

#include "Timing.h"
#include <algorithm>

using namespace gensim;

namespace {
enum Latency : unsigned {
  ALULatency = 10,
  AccumulatorLatency = 6,
  MathLatency = 17,
  FlagLatency = 16,
  SLMLatency = 28,
  WideSLMLatency = 45,
  L1Latency = 45,
  ScalarL1Latency = 30,
  TypedL1Latency = 75,
  MissLatency = 255,
  DRAMLatency = 790,
  SamplerLatency = 214,
  SLMFenceLatency = 23,
  UntypedFenceLatency = 35,
  TypedFenceLatency = 60,
  PayloadLatency = 8
};
} // namespace

/// The load/store unit moves 128 bytes a cycle, to its cache and to the GRFs.
static constexpr unsigned LinesPerCycle = 2, GRFsPerCycle = 2;
/// A core's share of DRAM is 8.2 bytes a cycle.
static constexpr unsigned DRAMBytesInTenCycles = 82;

static constexpr uint64_t divideUp(uint64_t Value, unsigned Divisor) {
  return (Value + Divisor - 1) / Divisor;
}

static bool holdsPackedWords(const Operand &Op) {
  return Op.isNull() ||
         (Op.size() == 2 && (Op.isImm() || Op.Stride == 0 || Op.Stride == 1));
}

unsigned gensim::getOccupancy(const Instruction &I, const Device &Dev) {
  bool IsHPC = Dev.Gen == Generation::XeHPC;
  if (I.Form == Format::Dpas)
    return I.Function * (IsHPC ? 1 : 2);
  if (I.Form != Format::ALU)
    return 1;
  if (I.Unit == LongPipe && !IsHPC)
    return I.ExecSize;
  if (I.Src[0].AddressPerRow)
    return I.ExecSize / I.Src[0].Width;
  unsigned Passes = I.ExecSize == 32 ? 2 : 1;
  if (I.Op == Opcode::Math)
    return 4 * Passes;
  if (I.Dst.size() == 8)
    return I.ExecSize <= 4 ? 1 : 2;
  bool Packed = holdsPackedWords(I.Dst) &&
                std::all_of(I.Src, I.Src + I.NumSources, holdsPackedWords);
  return Packed ? 1 : Passes;
}

static bool isArithmetic(Opcode Op) {
  return (Op >= Opcode::Add && Op <= Opcode::Madm);
}

unsigned gensim::getLatency(const Instruction &I, const Device &Dev) {
  if (I.Form == Format::Dpas) {
    if (Dev.Gen == Generation::XeHPC || I.Function <= 2)
      return 21 + I.Function;
    return 33;
  }
  if (I.Form != Format::ALU)
    return 1;
  // 0, 1 and 3 for up to 8, 16 and 32 lanes.
  unsigned Extra = std::max(I.ExecSize / 8, 1) - 1;
  if (I.Op == Opcode::Math)
    return MathLatency + 4 * Extra;
  if (I.writesFlag() || I.Dst.row() == FlagRow || I.Dst.row() == AddressRow)
    return FlagLatency;
  if (isArithmetic(I.Op))
    return (I.Dst.isAcc() ? AccumulatorLatency : ALULatency) + Extra;
  return ALULatency;
}

/// Whether a pass that names \p GRFs has to read one of them a cycle late.
static bool hasConflict(PassReads GRFs, const PassReads &Previous,
                        unsigned BundlePeriod) {
  unsigned Count = 0, Odd = 0;
  uint32_t Bundles = 0;
  for (unsigned N = 0; N != GRFs.size(); ++N) {
    uint16_t GRF = GRFs[N];
    bool IsAtHand = GRF == NoGRF || GRF == Previous[N];
    for (unsigned Other = 0; Other != GRFs.size(); ++Other)
      IsAtHand |= GRFs[Other] == GRF && (Other < N || Previous[Other] == GRF);
    if (IsAtHand)
      continue;
    uint32_t Bundle = 1u << GRF % BundlePeriod;
    if (Bundles & Bundle)
      return true;
    Bundles |= Bundle;
    ++Count;
    Odd += GRF % 2;
  }
  return Count == 3 && Odd % 3 == 0;
}

BankReads gensim::getBankReads(const Instruction &I, const Device &Dev) {
  BankReads Reads;
  if (I.Form != Format::ALU || I.Op == Opcode::Math)
    return Reads;
  PassReads First = NoReads;
  for (unsigned N = 0; N != I.NumSources; ++N) {
    const Operand &Op = I.Src[N];
    if (!Op.isGRF())
      continue;
    First[N] = Op.row();
    Reads.Last[N] = (Op.Offset + Op.getLaneOffset(I.ExecSize - 1)) / GRFBytes;
  }
  // GRFs this far apart are in the same bank and bundle.
  unsigned Period = Dev.Gen == Generation::XeHPC ? 32 : 16;
  bool SecondConflicts = hasConflict(Reads.Last, First, Period);
  Reads.First = First;
  for (unsigned Kept = 0; Kept != Reads.Conflicts.size(); ++Kept) {
    PassReads Previous = NoReads;
    for (unsigned N : setBits(Kept))
      Previous[N] = First[N];
    Reads.Conflicts[Kept] =
        hasConflict(First, Previous, Period) + SecondConflicts;
  }
  return Reads;
}

template <typename Fn>
void Timeline::forEachAwaited(const Instruction &I, Fn Visit) {
  for (unsigned Token : setBits(I.Wait.SrcTokens))
    Visit(FirstSourcesFree + Token);
  for (unsigned Token : setBits(I.Wait.getCompletedTokens()))
    Visit(FirstTokenDone + Token);
  for (unsigned Register : setBits(I.InterlockedReads))
    Visit(FirstInterlock + Register);
}

void Timeline::findEntries(Instruction &I) {
  Step &Use = I.AsStep;
  Use.Distance = I.Wait.Distance;
  Use.Awaited[0] = Use.Awaited[1] = Past;
  Use.Signalled[0] = Use.Signalled[1] = Ignored;
  unsigned Pipes = 0, Awaited = 0, Signalled = 0;
  for (unsigned Unit : setBits(I.Wait.Pipes)) {
    Use.WaitPipe = Unit;
    ++Pipes;
  }
  forEachAwaited(I,
                 [&](unsigned Event) { Use.Awaited[Awaited++ % 2] = Event; });
  for (unsigned Register : setBits(I.InterlockedWrites))
    Use.Signalled[Signalled++ % 2] = FirstInterlock + Register;
  Use.HasAllWaits = Pipes <= 1 && Awaited <= 2 && !I.is(SyncFunction::Barrier);
  Use.HasAllSignals = Signalled <= 2 && Use.Executed && I.Wait.SetToken < 0;
}

Cycle Timeline::getReadyTime(const Instruction &I, PipeCounts Earlier) const {
  Cycle Time = 0;
  for (unsigned Unit : setBits(I.Wait.Pipes))
    Time = std::max(Time, getDone(Unit, Earlier, I.Wait.Distance));
  forEachAwaited(I,
                 [&](unsigned Event) { Time = std::max(Time, Events[Event]); });
  return Time;
}

void Timeline::record(const Instruction &I, PipeCounts Earlier,
                      Completion When) {
  for (unsigned Register : setBits(I.InterlockedWrites))
    Events[FirstInterlock + Register] = When.Done;
  if (I.Unit < NumOrderedPipes) {
    advance(I.Unit, Earlier, When.Done);
  } else if (I.Wait.SetToken >= 0) {
    Events[FirstSourcesFree + I.Wait.SetToken] = When.SourcesFree;
    Events[FirstTokenDone + I.Wait.SetToken] = When.Done;
  }
}

/// Returns when a line that is asked for at \p Start arrives from beyond L1.
Cycle LoadStoreUnit::fetchLine(uint64_t Line, Cycle Start) {
  if (!ModelsDRAM || !LinesInL2.insert(Line).second)
    return Start + MissLatency;
  DRAMFree = std::max(DRAMFree, Start * DRAMBytesInTenCycles);
  Cycle Arrival = DRAMFree / DRAMBytesInTenCycles + DRAMLatency;
  DRAMFree += 10 * LineBytes;
  return Arrival;
}

Cycle LoadStoreUnit::getDRAMFreeTime() const {
  return divideUp(DRAMFree, DRAMBytesInTenCycles);
}

/// Returns when the last line that misses L1, or is on its way there, arrives.
Cycle LoadStoreUnit::accessLines(const Message &M, Cycle Start) {
  bool Loads = M.Kind == MessageKind::Load || M.Kind == MessageKind::Load2D ||
               M.Kind == MessageKind::ScratchLoad;
  Cycle Done = 0;
  for (size_t N = 0; N != Lines.size(); ++N) {
    uint64_t Line = Lines[N];
    Cycle Now = Start + N / LinesPerCycle;
    if (M.BypassesL1) {
      Done = std::max(Done, fetchLine(Line, Now));
      continue;
    }
    // Mixing in the high bits stands in for the ways of a real cache.
    CacheLine &Entry =
        Cache[(Line + (Line / CacheLines * 0x9E3779B97F4A7C15 >> 40)) %
              CacheLines];
    if (Entry.Line != Line) {
      // A store takes its share of DRAM, but does not wait for it.
      Cycle Arrival = fetchLine(Line, Now);
      Entry = {Line, Loads ? Arrival : Now + L1Latency};
    }
    Done = std::max(Done, Entry.Filled);
  }
  return Done;
}

/// Returns the most lanes of an atomic that have one address.
GEN_SIM_VECTORIZED unsigned LoadStoreUnit::takeAtomicTurns() {
  unsigned Most = 0;
  // There are too few to gain from sorting them.
  for (auto It = Atomics.begin(); Atomics.end() - It > Most; ++It)
    Most = std::max<unsigned>(Most, std::count(It, Atomics.end(), *It));
  Atomics.clear();
  return Most;
}

Completion LoadStoreUnit::complete(const Instruction &I, Cycle Now) {
  const Message &M = I.Msg;
  unsigned Reading = PayloadLatency + M.getPayloadLength();
  if (M.Target == SharedFunction::Gateway)
    return {Now + Reading, Now + GatewayLatency};

  Cycle Start = std::max(Now, Free), Arrival = 0;
  unsigned Data =
      std::max<unsigned>(M.DstLength, M.getPayloadLength() - M.DataStart);
  unsigned Busy = std::max<unsigned>(1, divideUp(Data, GRFsPerCycle));
  if (M.Kind == MessageKind::Atomic)
    Busy = std::max(Busy, takeAtomicTurns());
  unsigned Latency;
  if (M.Kind == MessageKind::Fence) {
    Latency = M.Target == SharedFunction::SLM   ? SLMFenceLatency
              : M.Target == SharedFunction::TGM ? TypedFenceLatency
                                                : UntypedFenceLatency;
  } else if (M.Target == SharedFunction::SLM) {
    // Lanes share the access to a word, except in an atomic.
    int16_t Most = 0;
    for (int16_t Uses : M.Kind == MessageKind::Atomic ? BankAccesses : BankUses)
      Most = std::max(Most, Uses);
    Busy = std::max<unsigned>(Busy, Most);
    std::fill_n(BankUses, Banks, 0);
    std::fill_n(BankAccesses, Banks, 0);
    ++Stamp;
    Latency = I.ExecSize > 16 ? WideSLMLatency : SLMLatency;
  } else if (M.Kind == MessageKind::Sample || M.Target == SharedFunction::TGM) {
    // The layout of an image is not modelled: four texels take a cycle.
    Busy = std::max<unsigned>(Busy, divideUp(I.ExecSize, 4));
    Latency = M.Kind == MessageKind::Sample ? SamplerLatency
              : M.BypassesL1                ? MissLatency
                                            : TypedL1Latency;
  } else {
    if (!std::is_sorted(Lines.begin(), Lines.end())) {
      std::sort(Lines.begin(), Lines.end());
      Lines.erase(std::unique(Lines.begin(), Lines.end()), Lines.end());
    }
    Busy = std::max<unsigned>(Busy, divideUp(Lines.size(), LinesPerCycle));
    Arrival = accessLines(M, Start);
    Latency = M.BypassesL1                          ? MissLatency
              : I.ExecSize == 1 && M.DstLength == 1 ? ScalarL1Latency
                                                    : L1Latency;
  }
  Lines.clear();

  Free = Start + Busy;
  return {Start + Reading,
          std::max({Free - 1 + Latency, Arrival, Start + Reading})};
}
