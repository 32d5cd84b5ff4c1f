// Executes untyped loads, stores and atomics in every address model.

#include "Error.h"
#include "MessageUnit.h"
#include "Numerics.h"
#include "Program.h"
#include <cinttypes>

using namespace gensim;

MessageUnit::MessageUnit(Program &Code, const Dispatch &Launch,
                         const AddressSpace &Memory, Garbage &Junk,
                         bool ModelsDRAM)
    : Timing(Launch.SLMBytes, ModelsDRAM), Code(Code), Dev(Code.Dev),
      Launch(Launch), Memory(Memory), Junk(Junk) {
  // A prologue loads whole registers, and so may read past the payload.
  PayloadHeap.resize(Launch.Payload.size() + 4 * GRFBytes);
  Junk.fill(PayloadHeap.data(), PayloadHeap.size());
  std::copy(Launch.Payload.begin(), Launch.Payload.end(), PayloadHeap.begin());
}

const Surface &MessageUnit::findSurface(const Send &S, bool Bindless,
                                        uint32_t Index) const {
  if (Bindless)
    Index = S.M.ExDescIsSurface ? S.ExDesc & ~63u : S.ExDesc >> 12 << 6;
  const auto &Surfaces =
      Bindless ? Launch.BindlessSurfaces : Launch.BindingTable;
  auto It = Surfaces.find(Index);
  if (It == Surfaces.end())
    fail(Bindless ? "no surface has the bindless handle 0x%x"
                  : "the binding table has no entry %u",
         Index);
  return It->second;
}

MessageUnit::Window MessageUnit::getScratch(const Send &S) const {
  constexpr uint64_t ScratchSpace = uint64_t(1) << 60;
  std::vector<uint8_t> &Scratch = S.Local.Scratch;
  return {"scratch",
          Scratch.data(),
          Scratch.size(),
          0,
          ScratchSpace + uint64_t(S.Local.ScratchIndex) * MaxScratchBytes,
          true,
          false};
}

MessageUnit::Window MessageUnit::getWindow(const Send &S) {
  const Message &M = S.M;
  if (M.Target == SharedFunction::SLM)
    return {"SLM", S.Local.SLM.data(), S.Local.SLM.size(), 0, 0, true, false};
  if (M.Model == AddressModel::SS) {
    if (!M.ExDescInRegister || (S.ExDesc & ~63u) != ScratchSurfaceOffset)
      fail("0x%x is not the scratch surface that r0.5 names", S.ExDesc);
    return getScratch(S);
  }
  uint32_t Index = S.ExDesc >> 24;
  if (M.Model == AddressModel::Flat ||
      (M.Model == AddressModel::BTI && Index == StatelessIndex))
    return {"the payload",
            PayloadHeap.data(),
            PayloadHeap.size(),
            PayloadHeapOffset,
            PayloadHeapOffset,
            false,
            false};

  const Surface &Buffer = findSurface(S, M.Model == AddressModel::BSS, Index);
  require(!Buffer.Texels, "an untyped message addresses an image");
  if (!Buffer.Size)
    return {"a buffer", nullptr, 0, 0, 0, true, true};
  const Mapping *Map = Memory.find(Buffer.Address);
  require(Map && Map->contains(Buffer.Address, Buffer.Size),
          "the surface lies outside every buffer");
  return {"a buffer",
          Map->Data + (Buffer.Address - Map->Address),
          Buffer.Size,
          0,
          Buffer.Address,
          Map->Writable,
          true};
}

/// Makes Recent the mapping that holds \p Address, if there is one.
void MessageUnit::findMapping(uint64_t Address) {
  if (Recent.contains(Address, 1))
    return;
  if (const Mapping *Map = Memory.find(Address))
    Recent = *Map;
}

uint8_t *MessageUnit::translate(uint64_t Address, unsigned Bytes, bool Writes,
                                unsigned Lane) {
  findMapping(Address);
  if (!Recent.contains(Address, Bytes))
    failInLane(
        Lane, "%s",
        Memory.explainMiss(Writes ? "store" : "load", Address, Bytes).c_str());
  if (Writes && !Recent.Writable)
    failInLane(Lane, "store to read-only memory at 0x%" PRIx64, Address);
  Timing.touchMemory(Address, Bytes);
  return Recent.Data + (Address - Recent.Address);
}

/// Whether an access leaves the Recent mapping, but not its last cache line.
bool MessageUnit::isOverread(uint64_t Address, unsigned Bytes) const {
  Mapping Lines = Recent;
  Lines.Size += -Recent.Size % LoadStoreUnit::LineBytes;
  return !Recent.contains(Address, Bytes) && Lines.contains(Address, Bytes);
}

/// Returns a copy of what such an access loads: garbage follows the buffer.
uint8_t *MessageUnit::padOverread(uint64_t Address, unsigned Bytes) {
  Padded.resize(Bytes);
  Junk.fill(Padded.data(), Bytes);
  if (uint64_t Start = Address - Recent.Address; Start < Recent.Size)
    std::copy(Recent.Data + Start, Recent.Data + Recent.Size, Padded.begin());
  Timing.touchMemory(Address, Bytes);
  return Padded.data();
}

/// Returns the memory \p Start bytes after a lane's address, or null outside a
/// robust window.
uint8_t *MessageUnit::locate(const Send &S, const Window &W, uint32_t Base,
                             unsigned Start, unsigned Bytes, unsigned Lane) {
  // The top four bits of an SLM address are free for tags.
  constexpr unsigned SLMAddressBits = 28;
  bool IsSLM = S.M.Target == SharedFunction::SLM;
  bool Writes = S.M.Kind != MessageKind::Load;
  int64_t Signed = signExtend(Base, IsSLM ? SLMAddressBits : 32);
  if (S.M.Offset && (Signed < 0 || int32_t(Base) < 0))
    failInLane(Lane,
               "negative 32-bit base 0x%x under the offset %d: the hardware "
               "checks bounds before it adds",
               Base, S.M.Offset);
  uint64_t At = (IsSLM ? Signed : Base) + S.M.Offset + Start - W.First;
  if (At >= W.Size || Bytes > W.Size - At) {
    if (W.Robust)
      return nullptr;
    failInLane(Lane,
               "out-of-bounds %s: %u bytes at %" PRId64
               " lie outside the %" PRIu64 " bytes of %s",
               Writes ? "store" : "load", Bytes, int64_t(At), W.Size, W.Name);
  }
  if (Writes && !W.Writable)
    failInLane(Lane, "store to %s, which is read-only", W.Name);
  if (IsSLM)
    Timing.touchSLM(At, Bytes);
  else
    Timing.touchMemory(W.CacheAddress + At, Bytes);
  return W.Data + At;
}

static uint64_t applyFloatAtomic(AtomicOp Op, Type Ty, uint64_t Old,
                                 uint64_t First, uint64_t Second) {
  double A = decodeFloat(Old, Ty), B = decodeFloat(First, Ty);
  if (Op == AtomicOp::FCmpXchg)
    return A == B ? Second : Old;
  if (Op == AtomicOp::FMin || Op == AtomicOp::FMax)
    return encodeFloat(selectExtreme(A, B, Op == AtomicOp::FMin), Ty);
  return encodeFloat(Op == AtomicOp::FAdd ? A + B : A - B, Ty);
}

static uint64_t applyAtomic(AtomicOp Op, unsigned Bytes, uint64_t Old,
                            uint64_t First, uint64_t Second) {
  bool Less = signExtend(Old, 8 * Bytes) < signExtend(First, 8 * Bytes);
  switch (Op) {
  case AtomicOp::Inc:
    return Old + 1;
  case AtomicOp::Dec:
    return Old - 1;
  case AtomicOp::Load:
    return Old;
  case AtomicOp::Store:
    return First;
  case AtomicOp::Add:
    return Old + First;
  case AtomicOp::Sub:
    return Old - First;
  case AtomicOp::SMin:
    return Less ? Old : First;
  case AtomicOp::SMax:
    return Less ? First : Old;
  case AtomicOp::UMin:
    return std::min(Old, First);
  case AtomicOp::UMax:
    return std::max(Old, First);
  case AtomicOp::CmpXchg:
    return Old == First ? Second : Old;
  case AtomicOp::And:
    return Old & First;
  case AtomicOp::Or:
    return Old | First;
  case AtomicOp::Xor:
    return Old ^ First;
  default:
    Type Ty = Bytes == 2 ? Type::HF : Bytes == 4 ? Type::F : Type::DF;
    return applyFloatAtomic(Op, Ty, Old, First, Second);
  }
}

void MessageUnit::executeAtomic(const Send &S, unsigned Lane, uint8_t *Memory) {
  const Message &M = S.M;
  uint64_t Old = 0, Values[2] = {};
  for (unsigned N = 0; N != M.Components; ++N)
    Values[N] = readSized(S.Data + S.getSlot(Lane, N), M.MemoryBytes);
  if (Memory) {
    Timing.touchAtomically(Memory);
    Old = readSized(Memory, M.MemoryBytes);
    writeSized(Memory, M.MemoryBytes,
               applyAtomic(M.Atomic, M.MemoryBytes, Old, Values[0], Values[1]));
  }
  if (M.DstLength)
    writeSized(S.Dst + S.getSlot(Lane, 0), M.RegisterBytes, Old);
}

/// Moves \p Count components of a lane, from \p First on, to or from \p Memory.
GEN_SIM_INLINE inline void MessageUnit::accessLane(const Send &S, unsigned Lane,
                                                   unsigned First,
                                                   unsigned Count,
                                                   uint8_t *Memory) {
  const Message &M = S.M;
  if (M.Kind == MessageKind::Atomic)
    return executeAtomic(S, Lane, Memory);
  unsigned Shift = M.HighHalf ? 16 : 0, Bytes = M.MemoryBytes;
  for (unsigned N = 0; N != Count; ++N) {
    size_t Slot = S.getElementSlot(Lane, First + N);
    if (M.Kind == MessageKind::Load)
      writeSized(S.Dst + Slot, M.RegisterBytes,
                 Memory ? readSized(Memory + N * Bytes, Bytes) << Shift : 0);
    else if (Memory)
      writeSized(Memory + N * Bytes, Bytes,
                 readSized(S.Data + Slot, M.RegisterBytes) >> Shift);
  }
}

void MessageUnit::executeUntyped(const Send &S) {
  const Message &M = S.M;
  bool Is64 = M.AddressBytes == 8, Writes = M.Kind != MessageKind::Load;
  bool Prefetches = !Writes && !M.DstLength;
  Window W = Is64 ? Window() : getWindow(S);
  // Intel's compiler widens a uniform vloada_half3 to four elements. That is
  // safe for a load that starts in a buffer.
  bool Widens = false;
  if (Is64 && !Prefetches) {
    uint64_t First =
        readAs<uint64_t>(S.Payload + *setBits(S.Enabled) * 8) + M.Offset;
    findMapping(First);
    Widens = !Writes && S.I.NoMask && Recent.contains(First, 1);
  }
  if (M.HasQuickForm && tryQuickAccess(S, W))
    return;
  unsigned Bytes = M.MemoryBytes;
  unsigned Count = M.Kind == MessageKind::Atomic ? 1 : M.Components;
  unsigned Alignment = M.getAlignment();

  for (unsigned Lane : setBits(S.Enabled)) {
    uint64_t Base =
        readSized(S.Payload + Lane * M.AddressBytes, M.AddressBytes);
    if (Prefetches) {
      Timing.touchMemory(W.CacheAddress + Base + M.Offset, Count * Bytes);
      continue;
    }
    if (Base & (Alignment - 1))
      failInLane(Lane, "the address 0x%" PRIx64 " is not a multiple of %u",
                 Base, Alignment);
    auto Access = [&](unsigned Element, unsigned First, unsigned Length) {
      unsigned Start = Element * Bytes, Size = Length * Bytes;
      uint64_t Address = Base + M.Offset + Start;
      uint8_t *At = !Is64 ? locate(S, W, Base, Start, Size, Lane)
                    : Widens && isOverread(Address, Size)
                        ? padOverread(Address, Size)
                        : translate(Address, Size, Writes, Lane);
      if (S.isWatched() && At) {
        Mapping In = Is64 ? Recent : W.getMapping();
        watchLane(S, Lane, First, Length, In,
                  Is64 ? Address - In.Address : At - In.Data);
      }
      accessLane(S, Lane, First, Length, At);
    };
    if (!M.ChannelMask && !W.Robust) {
      Access(0, 0, Count);
    } else if (!M.ChannelMask) {
      for (unsigned N = 0; N != Count; ++N)
        Access(N, N, 1);
    } else {
      unsigned Next = 0;
      for (unsigned Channel : setBits(M.ChannelMask))
        Access(Channel, Next++, 1);
    }
  }
}

void MessageUnit::executeScratchBlock(const Send &S) {
  constexpr unsigned ScratchDword = 5;
  require(readAs<uint32_t>(S.Payload + ScratchDword * 4) >> 10 ==
              ScratchSurfaceOffset >> 6,
          "the header of a scratch message is a copy of r0");
  unsigned Bytes = S.M.ComponentLength * GRFBytes;
  uint8_t *Block = locate(S, getScratch(S), 0, 0, Bytes, 0);
  if (S.M.Kind == MessageKind::ScratchLoad)
    std::memcpy(S.Dst, Block, Bytes);
  else
    std::memcpy(Block, S.Data, Bytes);
}

void MessageUnit::dispatch(const Send &S) {
  const Message &M = S.M;
  switch (M.Kind) {
  case MessageKind::Load:
  case MessageKind::Store:
  case MessageKind::Atomic:
    require(M.Model != AddressModel::Flat || !M.ExDescInRegister ||
                S.ExDesc >> 12 == 0,
            "an offset in a0 is not modelled");
    return M.Target == SharedFunction::TGM ? executeTyped(S)
                                           : executeUntyped(S);
  case MessageKind::Load2D:
  case MessageKind::Store2D:
    return M.Target == SharedFunction::TGM ? executeImageBlock(S)
                                           : executeBlock2D(S);
  case MessageKind::Sample:
    return executeSample(S);
  case MessageKind::ScratchLoad:
  case MessageKind::ScratchStore:
    return executeScratchBlock(S);
  default:
    // Memory is always coherent, so a fence only returns something.
    return Junk.fill(S.Dst, M.DstLength * GRFBytes);
  }
}

void MessageUnit::execute(Thread &T, const Instruction &I, uint32_t Enabled,
                          const uint8_t *Payload, const LocalMemory &Local) {
  const Message &M = I.Msg;
  uint32_t ExDesc =
      M.ExDescInRegister ? T.getDword(AddressRow, M.ExDescRegister) : M.ExDesc;
  Send S = {I,
            M,
            Enabled,
            ExDesc,
            Payload,
            Payload + M.DataStart * GRFBytes,
            T.row(I.Dst.row()),
            Local};
  dispatch(S);
  if (Local.Races)
    checkRaces(S);
}
