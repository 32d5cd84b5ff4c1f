// The quick form of an untyped load or store: all lanes are aligned and lie
// inside one buffer or window, so that they are checked at once.

#include "MessageUnit.h"
#include "Vectors.h"
#include <utility>

using namespace gensim;

namespace {

/// Where the lanes of a message lie in their memory.
struct Places {
  const Instruction &I;
  const uint32_t Enabled;
  /// Of each lane.
  const unsigned Bytes;
  /// An offset is an address less the bits of Tag, plus Delta.
  const uint64_t Tag, Delta;
  /// The address of offset 0, as the cache sees it.
  const uint64_t InCache;

  Places(const Instruction &I, uint32_t Enabled, uint64_t Tag, uint64_t Delta,
         uint64_t InCache)
      : I(I), Enabled(Enabled), Bytes(I.Msg.Components * I.Msg.MemoryBytes),
        Tag(Tag), Delta(Delta), InCache(InCache) {}

  /// Fills in the rest.
  void find(const uint8_t *Payload);
  void touchBanks(LoadStoreUnit &Timing) const;
  void touchLines(LoadStoreUnit &Timing) const;
  template <typename InMemory, typename InRegister>
  void move(uint8_t *Memory, uint8_t *Loaded, const uint8_t *Stored) const;

  /// An idle lane has that of the first enabled one.
  uint64_t Offsets[MaxLanes];
  uint64_t Lowest, Highest;
  /// A bit is set if it is in any of the Offsets.
  uint64_t AnyBits;
  /// Every lane is enabled, and starts where the one before ends.
  bool AreConsecutive;
  /// If they span at most 64 cache lines, a bit for each that they touch.
  uint64_t Lines;
};

} // namespace

static constexpr unsigned LineBytes = LoadStoreUnit::LineBytes;
static constexpr unsigned Banks = LoadStoreUnit::Banks;

GEN_SIM_HELPER void Places::find(const uint8_t *Payload) {
  using Qwords = Vector<uint64_t>;
  const unsigned AddressBytes = I.Msg.AddressBytes;
  uint64_t First =
      (readSized(Payload + *setBits(Enabled) * AddressBytes, AddressBytes) &
       ~Tag) +
      Delta;
  auto Read = [&](unsigned Lane) GEN_SIM_INLINE {
    const uint8_t *From = Payload + Lane * AddressBytes;
    Qwords Bases = AddressBytes == 8
                       ? loadVector<uint64_t>(From)
                       : convert<uint64_t>(loadVector<uint32_t>(From));
    Qwords Found = toMask<int64_t>(Enabled >> Lane) ? (Bases & ~Tag) + Delta
                                                    : broadcast(First);
    storeVector(Offsets + Lane, Found);
    return Found;
  };
  Qwords A = Read(0), B = I.ExecSize > VectorLanes ? Read(VectorLanes) : A;

  Qwords Expected =
      First + convert<uint64_t>(getLaneNumbers<uint32_t>() * Bytes);
  uint32_t InPlace = toBits(A == Expected) |
                     toBits(B == Expected + VectorLanes * Bytes) << VectorLanes;
  AreConsecutive = (InPlace & Enabled) == maskOfLanes(I.ExecSize);
  if (AreConsecutive) {
    Lowest = First;
    Highest = First + (I.ExecSize - 1) * Bytes;
    AnyBits = First | Bytes;
    return;
  }
  Lowest = __builtin_reduce_min(__builtin_elementwise_min(A, B));
  Highest = __builtin_reduce_max(__builtin_elementwise_max(A, B));
  AnyBits = __builtin_reduce_or(A | B);

  // A lane has at most a line of bytes, and so touches at most two.
  Lines = 0;
  uint64_t Start = Lowest - (InCache + Lowest) % LineBytes;
  if (Highest - Start > 64 * LineBytes - Bytes)
    return;
  auto Mark = [&](Qwords At) GEN_SIM_INLINE {
    return broadcast<uint64_t>(1) << (At - Start) / LineBytes;
  };
  Lines = __builtin_reduce_or(Mark(A) | Mark(A + Bytes - 1) | Mark(B) |
                              Mark(B + Bytes - 1));
}

GEN_SIM_QUICK static void findPlaces(Places &P, const uint8_t *Payload) {
  P.find(Payload);
}

/// Notes enough words for the busiest bank to have as many as it really has.
void Places::touchBanks(LoadStoreUnit &Timing) const {
  uint32_t First = Lowest / 4, Last = (Highest + Bytes - 1) / 4;
  if (AreConsecutive || Last - First < Banks) {
    for (uint32_t Word = First; Word <= Last; Word += Banks)
      Timing.touchWord(Word);
  } else if (!(Bytes & (Bytes - 1)) && !(AnyBits & (Bytes - 1))) {
    // The later words of the lanes fare as their first do.
    for (unsigned Lane : setBits(Enabled))
      Timing.touchWord(Offsets[Lane] / 4);
  } else {
    for (unsigned Lane : setBits(Enabled))
      Timing.touchSLM(Offsets[Lane], Bytes);
  }
}

void Places::touchLines(LoadStoreUnit &Timing) const {
  if (AreConsecutive) {
    Timing.touchMemory(InCache + Lowest, Highest + Bytes - Lowest);
  } else if (Lines) {
    for (uint64_t Rest = Lines; Rest; Rest &= Rest - 1)
      Timing.touchMemory(InCache + Lowest + __builtin_ctzll(Rest) * LineBytes,
                         1);
  } else {
    for (unsigned Lane : setBits(Enabled))
      Timing.touchMemory(InCache + Offsets[Lane], Bytes);
  }
}

/// Moves elements that are an InMemory there, and an InRegister in \p Loaded or
/// \p Stored.
template <typename InMemory, typename InRegister>
void Places::move(uint8_t *Memory, uint8_t *Loaded,
                  const uint8_t *Stored) const {
  const Message &M = I.Msg;
  const size_t Step = M.ComponentLength * GRFBytes, Count = M.Components;
  if (M.Kind == MessageKind::Store) {
    // Where lanes overlap, the last one wins.
    for (size_t Lane : setBits(Enabled))
      for (size_t N = 0; N != Count; ++N)
        writeAs<InMemory>(
            Memory + Offsets[Lane] + N * sizeof(InMemory),
            readAs<InRegister>(Stored + N * Step + Lane * sizeof(InRegister)));
    return;
  }
  for (size_t N = 0; N != Count;
       ++N, Loaded += Step, Memory += sizeof(InMemory)) {
    auto Load = [&](size_t Lane) {
      writeAs<InRegister>(Loaded + Lane * sizeof(InRegister),
                          readAs<InMemory>(Memory + Offsets[Lane]));
    };
    for (size_t First = 0; First != MaxLanes; First += VectorLanes) {
      uint32_t Lanes = Enabled >> First & AllVectorLanes;
      if (Lanes == AllVectorLanes && Lowest == Highest)
        storeVector(Loaded + First * sizeof(InRegister),
                    broadcast<InRegister>(readAs<InMemory>(Memory + Lowest)));
      else if (Lanes == AllVectorLanes)
        for (size_t Lane = 0; Lane != VectorLanes; ++Lane)
          Load(First + Lane);
      else
        for (size_t Lane : setBits(Lanes))
          Load(First + Lane);
    }
  }
}

/// Returns false, having done nothing, if the general form has to do it.
bool MessageUnit::tryQuickAccess(const Send &S, const Window &W) {
  // Intel's compiler sets this bit in local pointers, so that none is null.
  constexpr uint32_t SLMTag = 1 << 28;
  const Message &M = S.M;
  bool IsSLM = M.Target == SharedFunction::SLM, Is64 = M.AddressBytes == 8;
  bool Stores = M.Kind == MessageKind::Store;
  Mapping In = Is64 ? Recent : W.getMapping();
  uint64_t Delta = M.Offset - (Is64 ? In.Address : W.First);
  Places P(S.I, S.Enabled, IsSLM ? SLMTag : 0, Delta, In.Address);
  findPlaces(P, S.Payload);
  if (!In.contains(P.Lowest + In.Address, P.Bytes) ||
      !In.contains(P.Highest + In.Address, P.Bytes) ||
      (P.AnyBits | Delta) & (M.getAlignment() - 1) ||
      (!Is64 && P.Highest - Delta > INT32_MAX) || (Stores && !In.Writable))
    return false;

  if (S.isWatched() && In.Writable) {
    auto Watch = [&](unsigned Lane, unsigned Lanes) {
      uint64_t Offset = P.Offsets[Lane];
      watch(S, In.Data + Offset, Lanes * P.Bytes, In.Address + Offset, Lane,
            Lanes);
    };
    if (!usesAllBytes(S)) {
      for (unsigned Lane : setBits(S.Enabled))
        watchLane(S, Lane, 0, M.Components, In, P.Offsets[Lane]);
    } else if (P.AreConsecutive) {
      Watch(0, S.I.ExecSize);
    } else {
      // A byte belongs to the first lane that touches it.
      uint64_t Before = ~uint64_t(0);
      for (unsigned Lane : setBits(S.Enabled))
        if (std::exchange(Before, P.Offsets[Lane]) != P.Offsets[Lane])
          Watch(Lane, 1);
    }
  }
  if (IsSLM)
    P.touchBanks(Timing);
  else
    P.touchLines(Timing);

  if (M.Transposed || (P.AreConsecutive && M.Components == 1 &&
                       M.MemoryBytes == M.RegisterBytes)) {
    size_t Size = S.I.ExecSize * P.Bytes;
    if (Stores)
      std::memcpy(In.Data + P.Lowest, S.Data, Size);
    else
      std::memcpy(S.Dst, In.Data + P.Lowest, Size);
    return true;
  }
  if (M.MemoryBytes == 4)
    P.move<uint32_t, uint32_t>(In.Data, S.Dst, S.Data);
  else if (M.MemoryBytes == 8)
    P.move<uint64_t, uint64_t>(In.Data, S.Dst, S.Data);
  else if (M.MemoryBytes == 2)
    P.move<uint16_t, uint32_t>(In.Data, S.Dst, S.Data);
  else
    P.move<uint8_t, uint32_t>(In.Data, S.Dst, S.Data);
  return true;
}
