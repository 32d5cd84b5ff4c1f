// Finds data races: works out which accesses of different threads are ordered
// by fences, barriers and atomics.
//
// What completes an access is as Intel's compiler has it (the comments of
// SynchronizationObjectCoalescing.cpp): a read is finished at its first use or
// at a fence, and a write only at a fence.

#include "Races.h"
#include "Error.h"
#include "Support.h"
#include <cinttypes>

using namespace gensim;

static constexpr unsigned LineBytes = History::LineBytes;

RaceChecker::RaceChecker(LaunchOrder &Launch, GroupOrder &Group,
                         unsigned IndexInGroup, const AddressSpace &Memory)
    : Launch(Launch), Group(Group), Buffers(Memory),
      Number(Launch.NextThread++), IndexInGroup(IndexInGroup) {
  for (std::shared_ptr<Epoch> &Fence : NextFence)
    Fence = std::make_shared<Epoch>(Pending);
}

RaceChecker::Space RaceChecker::getSpace(const Instruction &I) {
  switch (I.Msg.Target) {
  case SharedFunction::SLM:
    return LocalSpace;
  case SharedFunction::TGM:
  case SharedFunction::Sampler:
    return ImageSpace;
  default:
    return GlobalSpace;
  }
}

Clock RaceChecker::release() {
  if (CompletedInEpoch)
    Known.add(Clock(Number, Now++));
  CompletedInEpoch = false;
  return Known.join();
}

RaceChecker::Outstanding &
RaceChecker::expect(const Instruction &I, std::shared_ptr<Epoch> Completion) {
  OutstandingTokens |= 1u << I.Wait.SetToken;
  return Tokens[I.Wait.SetToken] = {std::move(Completion), LazyClock()};
}

void RaceChecker::takeWaits(const Instruction &I) {
  if (I.is(SyncFunction::Barrier))
    Known.add(Group.Opened[I.getBarrier()]);
  uint32_t Awaited = I.Wait.getCompletedTokens();
  for (unsigned Token : setBits(Awaited & OutstandingTokens)) {
    Outstanding Done = std::move(Tokens[Token]);
    *Done.Completion = Now;
    CompletedInEpoch = true;
    Known.add(Done.Acquired);
  }
  OutstandingTokens &= ~Awaited;
}

/// Whether the thread can tell when the message is complete.
static bool hasResult(const Instruction &I) {
  return I.Msg.DstLength && I.Wait.SetToken >= 0;
}

void RaceChecker::fence(const Instruction &I) {
  if (!hasResult(I))
    return;
  std::shared_ptr<Epoch> &Next = NextFence[getSpace(I)];
  expect(I, std::move(Next));
  Next = std::make_shared<Epoch>(Pending);
}

void RaceChecker::touch(const Instruction &I, const uint8_t *Memory,
                        unsigned Size, uint64_t Address, unsigned Lane,
                        unsigned Lanes) {

  Touches.push_back({Memory, Size, Lane, Lanes});
  for (const uint8_t *End = Memory + Size; Memory != End;) {
    auto At = reinterpret_cast<uintptr_t>(Memory);
    unsigned First = At % LineBytes;
    unsigned Count = std::min<size_t>(LineBytes - First, End - Memory);
    auto It = std::find_if(Lines.rbegin(), Lines.rend(), [&](auto &Other) {
      return Other.Line == At / LineBytes;
    });
    TouchedLine &In = It == Lines.rend() ? Lines.emplace_back() : *It;
    In.Line = At / LineBytes;
    In.Address = Address - First;
    uint64_t Bytes = ~uint64_t(0) >> (LineBytes - Count) << First;
    if (I.Msg.stores())
      for (uint64_t New = Bytes & ~In.Bytes; New; New &= New - 1)
        In.Before[__builtin_ctzll(New)] = Memory[__builtin_ctzll(New) - First];
    In.Bytes |= Bytes;
    Memory += Count;
    Address += Count;
  }
}

/// Leaves what the thread knows at each location of \p Atomic, and returns what
/// its result lets the thread learn.
LazyClock RaceChecker::synchronize(WatchedMemory &Memory,
                                   const Access &Atomic) {
  Clock Past = Atomic.Kind == AccessKind::Atomic ? release() : Clock();
  LazyClock Acquired;
  for (const Touch &Location : Touches) {
    LazyClock &Released = Memory.Released[Location.Memory];
    if (Atomic.HasResult)
      Acquired.add(Released.join());
    Released.add(Past);
  }
  return Acquired;
}

void RaceChecker::check(const Instruction &I, AccessKind Kind) {
  if (Lines.empty())
    return;
  Space In = getSpace(I);
  WatchedMemory &Memory = In == LocalSpace ? Group.Local : Launch.Global;
  auto New = std::make_shared<Access>(
      Access{Group.Record, NextFence[In], Pending, Number, I.PC,
             uint8_t(IndexInGroup), Kind, hasResult(I)});
  for (TouchedLine &Where : Lines) {
    const auto *After = reinterpret_cast<uint8_t *>(Where.Line * LineBytes);
    for (uint64_t Rest = Kind == AccessKind::Store ? Where.Bytes : 0; Rest;
         Rest &= Rest - 1) {
      unsigned Byte = __builtin_ctzll(Rest);
      Where.Changed |= uint64_t(Where.Before[Byte] != After[Byte]) << Byte;
    }
    if (auto Found = Memory.Accesses.add(New, Where, Known))
      report(In, *New, Where, *Found);
  }
  Group.Record->Publishes |= Kind == AccessKind::Atomic && In != LocalSpace;
  LazyClock Acquired;
  if (I.Msg.Kind == MessageKind::Atomic)
    Acquired = synchronize(Memory, *New);
  if (New->HasResult)
    expect(I, {New, &New->Awaited}).Acquired = std::move(Acquired);
  Lines.clear();
  Touches.clear();
}

static const char *getName(AccessKind Kind) {
  return Kind == AccessKind::Store    ? "store"
         : Kind == AccessKind::Atomic ? "atomic"
                                      : "load";
}

void RaceChecker::report(Space In, const Access &Later,
                         const TouchedLine &Where,
                         History::Conflict Found) const {
  uint64_t Address = Where.Address + Found.ByteInLine;
  std::string Place =
      In == ImageSpace ? format("byte %" PRIu64 " of an image", Address)
                       : format("%s memory at 0x%" PRIx64,
                                In == LocalSpace ? "local" : "global", Address);
  if (const Region *Map = In == GlobalSpace ? Buffers.find(Address) : nullptr)
    Place +=
        format(" (byte %" PRIu64 " of %" PRIu64 "%s%s)", Address - Map->Address,
               Map->Size, Map->Name.empty() ? "" : " in ", Map->Name.c_str());

  uintptr_t At = Where.Line * LineBytes + Found.ByteInLine;
  auto First = std::find_if(Touches.begin(), Touches.end(), [&](Touch T) {
    return At - reinterpret_cast<uintptr_t>(T.Memory) < T.Size;
  });
  unsigned Lane =
      First->Lane + (At - reinterpret_cast<uintptr_t>(First->Memory)) /
                        (First->Size / First->Lanes);
  const Access &Earlier = *Found.Earlier;
  const char *Cause =
      Earlier.getCompletion() != Pending
          ? Earlier.Group == Later.Group
                ? "no barrier or atomic lies between its completion and the"
                : "no chain of atomics leads from its group to the"
      : Earlier.HasResult
          ? "neither its result nor a fence has been awaited before the"
          : "no fence of this memory has completed it before the";
  throw Violation{
      format("data race on %s: nothing orders this %s and another thread's %s",
             Place.c_str(), getName(Later.Kind), getName(Earlier.Kind)),
      Lane,
      Violation::Site{Earlier.PC, Earlier.Group->ID, Earlier.IndexInGroup,
                      format("the other %s: %s %s", getName(Earlier.Kind),
                             Cause, getName(Later.Kind))}};
}
