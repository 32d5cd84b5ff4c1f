// Tells a thread's RaceChecker which memory a message touches.

#include "Liveness.h"
#include "MessageUnit.h"
#include "Races.h"

using namespace gensim;

const MessageUnit::LoadUse &MessageUnit::getUse(const Instruction &Load) {
  if (RecentUse && RecentUse->first == &Load)
    return RecentUse->second;
  auto [It, IsNew] = LoadUses.try_emplace(&Load);
  if (IsNew)
    It->second = {findUsedBytes(Code, Load), feedsExchange(Code, Load)};
  RecentUse = &*It;
  return It->second;
}

void MessageUnit::watch(const Send &S, const uint8_t *Memory, unsigned Bytes,
                        uint64_t Address, unsigned Lane, unsigned Lanes) const {
  // Threads take turns in the slots of private memory.
  if (S.Local.Races && !Launch.PrivateMemory.contains(Address, 1))
    S.Local.Races->touch(S.I, Memory, Bytes, Address, Lane, Lanes);
}

/// Whether watchLane() would leave out nothing that lies inside the memory.
bool MessageUnit::usesAllBytes(const Send &S) {
  if (S.M.Kind != MessageKind::Load)
    return true;
  const std::vector<uint64_t> &Used = getUse(S.I).Bytes;
  return std::all_of(Used.begin(), Used.end(),
                     [](uint64_t Bytes) { return !~Bytes; });
}

/// Watches \p Count components of a lane, from \p First on, that lie at \p
/// Offset. A load leaves out the bytes that the code does not use.
void MessageUnit::watchLane(const Send &S, unsigned Lane, unsigned First,
                            unsigned Count, const Mapping &In,
                            uint64_t Offset) {
  if (!In.Writable)
    return;
  const Message &M = S.M;
  unsigned Bytes = M.MemoryBytes;
  uint64_t Start = Offset, End = Offset;
  auto Flush = [&] {
    if (Start != End)
      watch(S, In.Data + Start, End - Start, In.Address + Start, Lane);
  };
  if (M.Kind != MessageKind::Load) {
    End += Count * Bytes;
    return Flush();
  }
  const std::vector<uint64_t> &Used = getUse(S.I).Bytes;
  for (unsigned N = 0; N != Count; ++N) {
    size_t Slot = S.getElementSlot(Lane, First + N) + (M.HighHalf ? 2 : 0);
    uint64_t Mask = Used[Slot / GRFBytes] >> Slot % GRFBytes;
    if (!(~Mask & maskOfLanes(Bytes)) && End + Bytes <= In.Size) {
      End += Bytes;
      continue;
    }
    for (unsigned Byte = 0; Byte != Bytes; ++Byte, ++End) {
      if (Mask >> Byte & 1 && End < In.Size)
        continue;
      Flush();
      Start = End + 1;
    }
  }
  Flush();
}

void MessageUnit::watchTexel(const Send &S, Image &Texels, TexelCoords Coords,
                             int32_t LOD, unsigned Lane) const {
  if (!S.Local.Races)
    return;
  // An image gives out a texel's memory only for the right size.
  for (unsigned Bytes = 1; Bytes <= sizeof(Texel); Bytes *= 2)
    if (const uint8_t *Memory = Texels.getTexelMemory(Coords, LOD, Bytes))
      return watch(S, Memory, Bytes,
                   Memory - Texels.getTexelMemory({}, 0, Bytes), Lane);
}

AccessKind MessageUnit::getAccessKind(const Send &S) {
  const Message &M = S.M;
  if (M.stores())
    return AccessKind::Store;
  // The exchange fails if the value is stale.
  if (M.Kind == MessageKind::Load && getUse(S.I).FeedsExchange)
    return AccessKind::AtomicLoad;
  if (M.Kind != MessageKind::Atomic)
    return AccessKind::Load;
  // Intel's atomic_load is an atomic or with 0.
  bool OnlyLoads = M.Atomic == AtomicOp::Load || M.Atomic == AtomicOp::Or;
  for (unsigned Lane : setBits(M.Atomic == AtomicOp::Or ? S.Enabled : 0))
    OnlyLoads &= !readSized(S.Data + S.getSlot(Lane, 0), M.MemoryBytes);
  return OnlyLoads ? AccessKind::AtomicLoad : AccessKind::Atomic;
}

void MessageUnit::checkRaces(const Send &S) {
  if (S.M.Kind == MessageKind::Fence)
    S.Local.Races->fence(S.I);
  else
    S.Local.Races->check(S.I, getAccessKind(S));
}
