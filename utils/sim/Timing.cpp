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
  TypedL1Latency = 75,
  L3Latency = 200,
  SamplerLatency = 214,
  SLMFenceLatency = 23,
  UntypedFenceLatency = 35,
  TypedFenceLatency = 60,
  PayloadLatency = 8
};
} // namespace

unsigned gensim::getOccupancy(const Instruction &I) {
  if (I.Form == Format::Dpas)
    return I.Function;
  if (I.Form != Format::ALU)
    return 1;
  if (I.Src[0].AddressPerRow)
    return I.ExecSize / I.Src[0].Width;
  unsigned Passes = I.ExecSize == 32 ? 2 : 1;
  if (I.Op == Opcode::Math)
    return 4 * Passes;
  if (I.Dst.size() == 8)
    return I.ExecSize <= 4 ? 1 : 2;
  bool AllHalf = std::all_of(I.Src, I.Src + I.NumSources,
                             [](auto &Op) { return Op.Ty == Type::HF; });
  return AllHalf && I.Dst.Ty == Type::HF ? 1 : Passes;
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

Cycle LoadStoreUnit::accessLines(const Message &M, Cycle Start) {
  bool Loads = M.Kind == MessageKind::Load || M.Kind == MessageKind::Load2D ||
               M.Kind == MessageKind::ScratchLoad;
  Cycle Done = Start + L1Latency;
  for (uint64_t Line : Lines) {
    // Mixing in the high bits stands in for the ways of a real cache.
    CacheLine &Entry =
        Cache[(Line + (Line / CacheLines * 0x9E3779B97F4A7C15 >> 40)) %
              CacheLines];
    if (M.BypassesL1) {
      Done = std::max<Cycle>(Done, Start + L3Latency);
    } else if (Entry.Line == Line) {
      Done = std::max({Done, Start + L1Latency, Entry.Filled});
    } else {
      Entry = {Line, Start + (Loads ? L3Latency : L1Latency)};
      Done = std::max(Done, Entry.Filled);
    }
    ++Start;
  }
  return Done;
}

Completion LoadStoreUnit::complete(const Instruction &I, Cycle Now) {
  const Message &M = I.Msg;
  unsigned Reading = PayloadLatency + M.getPayloadLength();
  if (M.Target == SharedFunction::Gateway)
    return {Now + Reading, Now + GatewayLatency};

  Cycle Start = std::max(Now, Free), Done;
  unsigned Busy = 1;
  if (M.Kind == MessageKind::Fence) {
    Done = Start + (M.Target == SharedFunction::SLM   ? SLMFenceLatency
                    : M.Target == SharedFunction::TGM ? TypedFenceLatency
                                                      : UntypedFenceLatency);
  } else if (M.Target == SharedFunction::SLM) {
    // Lanes share the access to a word, except in an atomic.
    unsigned *Uses = M.Kind == MessageKind::Atomic ? BankAccesses : BankUses;
    Busy = std::max(Busy, *std::max_element(Uses, Uses + Banks));
    std::fill_n(BankUses, Banks, 0);
    std::fill_n(BankAccesses, Banks, 0);
    ++Stamp;
    Done = Start + Busy - 1 + (I.ExecSize > 16 ? WideSLMLatency : SLMLatency);
  } else if (M.Kind == MessageKind::Sample || M.Target == SharedFunction::TGM) {
    // The layout of an image is not modelled: four texels take a cycle.
    Busy = (I.ExecSize + 3) / 4;
    Done = Start + Busy - 1 +
           (M.Kind == MessageKind::Sample ? SamplerLatency
            : M.BypassesL1                ? L3Latency
                                          : TypedL1Latency);
  } else {
    if (!std::is_sorted(Lines.begin(), Lines.end())) {
      std::sort(Lines.begin(), Lines.end());
      Lines.erase(std::unique(Lines.begin(), Lines.end()), Lines.end());
    }
    Busy = std::max<unsigned>(Busy, Lines.size());
    Done = accessLines(M, Start);
  }
  Lines.clear();

  Free = Start + Busy;
  return {Start + Reading, std::max(Done, Start + Reading)};
}
