// Executes the messages that reach memory, images and samplers.

#ifndef GEN_SIM_MESSAGEUNIT_H
#define GEN_SIM_MESSAGEUNIT_H

#include "Garbage.h"
#include "History.h"
#include "Simulator.h"
#include "Thread.h"
#include "Timing.h"

namespace gensim {

/// What r0 tells a thread about the heaps. The values are arbitrary.
constexpr uint32_t PayloadHeapOffset = 0x2A5C0;
constexpr uint32_t SamplerHeapOffset = 0x7F000000;
constexpr uint32_t ScratchSurfaceOffset = 0x3F5A40;

class RaceChecker;

/// The memory that is not the same for all threads.
struct LocalMemory {
  std::vector<uint8_t> &SLM;
  std::vector<uint8_t> &Scratch;
  /// Tells this thread's scratch from that of others in the cache.
  unsigned ScratchIndex;
  /// Null unless races are checked.
  RaceChecker *Races;
};

class MessageUnit {
public:
  MessageUnit(Program &Code, const Dispatch &Launch, const AddressSpace &Memory,
              Garbage &Junk, bool ModelsDRAM);

  /// Executes the send \p I in the lanes \p Enabled. \p Payload holds both of
  /// its sources, one after the other.
  void execute(Thread &T, const Instruction &I, uint32_t Enabled,
               const uint8_t *Payload, const LocalMemory &Local);

  LoadStoreUnit Timing;

private:
  struct Send {
    const Instruction &I;
    const Message &M;
    uint32_t Enabled;
    /// From the instruction or from a0.
    uint32_t ExDesc;
    const uint8_t *Payload;
    const uint8_t *Data;
    uint8_t *Dst;
    const LocalMemory &Local;

    /// Returns where an element lies in Data or Dst.
    size_t getSlot(unsigned Lane, unsigned Component) const {
      return Component * M.ComponentLength * GRFBytes + Lane * M.RegisterBytes;
    }
    /// The same in an untyped message, which may be transposed.
    size_t getElementSlot(unsigned Lane, unsigned Element) const {
      return M.Transposed ? Element * M.MemoryBytes : getSlot(Lane, Element);
    }
    /// Scratch is the thread's own, and so has no races.
    bool isWatched() const {
      return Local.Races && M.Model != AddressModel::SS;
    }
  };

  /// Memory that 32-bit addresses count from.
  struct Window {
    const char *Name;
    uint8_t *Data;
    uint64_t Size;
    /// The 32-bit address of Data, and the address that the cache sees.
    uint32_t First;
    uint64_t CacheAddress;
    bool Writable;
    /// An access outside loads zero and stores nothing, and is no fault.
    bool Robust;

    Mapping getMapping() const { return {CacheAddress, Size, Data, Writable}; }
  };

  /// What Liveness.h finds out about a load.
  struct LoadUse {
    std::vector<uint64_t> Bytes;
    bool FeedsExchange;
  };

  // LoadStore.cpp
  const Surface &findSurface(const Send &S, bool Bindless,
                             uint32_t Index) const;
  Window getScratch(const Send &S) const;
  Window getWindow(const Send &S);
  void findMapping(uint64_t Address);
  uint8_t *translate(uint64_t Address, unsigned Bytes, bool Writes,
                     unsigned Lane);
  bool isOverread(uint64_t Address, unsigned Bytes) const;
  uint8_t *padOverread(uint64_t Address, unsigned Bytes);
  uint8_t *locate(const Send &S, const Window &W, uint32_t Base, unsigned Start,
                  unsigned Bytes, unsigned Lane);
  void accessLane(const Send &S, unsigned Lane, unsigned First, unsigned Count,
                  uint8_t *Memory);
  void executeUntyped(const Send &S);
  void executeScratchBlock(const Send &S);
  void dispatch(const Send &S);
  void executeAtomic(const Send &S, unsigned Lane, uint8_t *Memory);

  // QuickAccess.cpp
  bool tryQuickAccess(const Send &S, const Window &W);

  // Block2D.cpp
  void executeBlock2D(const Send &S);
  void executeImageBlock(const Send &S);

  // Texture.cpp
  Image &findImage(const Send &S, bool Bindless, uint32_t Index) const;
  const Sampler &findSampler(const Send &S) const;
  void executeTyped(const Send &S);
  void executeSample(const Send &S);

  // Watch.cpp
  void watch(const Send &S, const uint8_t *Memory, unsigned Bytes,
             uint64_t Address, unsigned Lane, unsigned Lanes = 1) const;
  bool usesAllBytes(const Send &S);
  void watchLane(const Send &S, unsigned Lane, unsigned First, unsigned Count,
                 const Mapping &In, uint64_t Offset);
  void watchTexel(const Send &S, Image &Texels, TexelCoords Coords, int32_t LOD,
                  unsigned Lane) const;
  const LoadUse &getUse(const Instruction &Load);
  AccessKind getAccessKind(const Send &S);
  void checkRaces(const Send &S);

  Program &Code;
  const Device &Dev;
  const Dispatch &Launch;
  const AddressSpace &Memory;
  Garbage &Junk;
  std::vector<uint8_t> PayloadHeap, Padded;
  /// The mapping of the last access, which is likely that of the next.
  Mapping Recent;
  std::unordered_map<const Instruction *, LoadUse> LoadUses;
  const decltype(LoadUses)::value_type *RecentUse = nullptr;
};

} // namespace gensim

#endif // GEN_SIM_MESSAGEUNIT_H
