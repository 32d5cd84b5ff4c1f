// Gets memory from the host, and chooses the addresses that hosts can see.
//
// Those take the slots of their zone in turn. So allocations lie far apart, no
// two contexts share an address, and a freed one is not soon used again.

#include "Allocation.h"
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <sys/mman.h>

using namespace gensim;

namespace {

struct Zone {
  uint64_t Start, End, SlotBytes;
  std::atomic<uint64_t> Taken = 0;

  /// Returns the middle of the next slot.
  uint64_t takeBoundary() {
    return Start + (Taken++ % ((End - Start) / SlotBytes - 1) + 1) * SlotBytes;
  }
};

} // namespace

static Zone DeviceZone = {DeviceZoneStart, DeviceZoneEnd, uint64_t(1) << 34};
/// Linux puts programs and their heaps above this one.
static Zone SharedZone = {SharedZoneStart, uint64_t(5) << 44,
                          uint64_t(1) << 32};

bool Allocation::takeFromHeap() {
  // Hosts may use a mapped buffer as long16. calloc, unlike an aligned
  // allocation, leaves large blocks untouched until they are used.
  constexpr size_t Alignment = 128;
  size_t Space = Size + Alignment;
  void *Start = Space < Size ? nullptr : std::calloc(Space, 1);
  if (!Start)
    return false;
  Owned.reset(Start, std::free);
  Data = static_cast<uint8_t *>(std::align(Alignment, Size, Start, Space));
  return true;
}

std::unique_ptr<Allocation> Allocation::create(AddressSpace &Memory,
                                               uint64_t Size, void *HostData,
                                               bool Writable) {
  std::unique_ptr<Allocation> Result(new Allocation(Memory, Size));
  Result->Data = static_cast<uint8_t *>(HostData);
  if (!HostData && !Result->takeFromHeap())
    return nullptr;
  Result->Address = Memory.map(Result->Data, Size, Writable);
  return Result;
}

std::unique_ptr<Allocation> Allocation::createOnDevice(AddressSpace &Memory,
                                                       std::string Name,
                                                       uint64_t Size,
                                                       uint64_t Alignment) {
  std::unique_ptr<Allocation> Result(new Allocation(Memory, Size));
  if (!Result->takeFromHeap())
    return nullptr;
  uint64_t Boundary;
  do
    Boundary = DeviceZone.takeBoundary();
  while (Memory.find(Boundary));
  Result->Address = placeAcross(Boundary, Size, std::max(Alignment, PageBytes));
  Result->IsInZone = true;
  Memory.map({Result->Address, Size, Result->Data}, std::move(Name));
  return Result;
}

std::unique_ptr<Allocation> Allocation::createShared(AddressSpace &Memory,
                                                     std::string Name,
                                                     uint64_t Size,
                                                     uint64_t Alignment) {
  Alignment = std::max(Alignment, PageBytes);
  uint64_t Wanted = placeAcross(SharedZone.takeBoundary(), Size, Alignment);
  // If the slot is still in use, Linux chooses a page. There is room to align.
  size_t Space = Size + Alignment - PageBytes, Span = Space + 2 * MarginBytes;
  void *Pages =
      mmap(reinterpret_cast<void *>(Wanted - MarginBytes), Span,
           PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Pages == MAP_FAILED)
    return nullptr;
  std::unique_ptr<Allocation> Result(new Allocation(Memory, Size));
  Result->Owned.reset(Pages, [Span](void *Start) { munmap(Start, Span); });
  void *Start = static_cast<uint8_t *>(Pages) + MarginBytes;
  Result->Data =
      static_cast<uint8_t *>(std::align(Alignment, Size, Start, Space));
  Result->Address = reinterpret_cast<uintptr_t>(Result->Data);
  Result->IsInZone = Result->Address == Wanted;
  Memory.map({Result->Address, Size, Result->Data}, std::move(Name));
  return Result;
}

Allocation::~Allocation() {
  if (IsInZone)
    Memory.retire(Address);
  else if (Address)
    Memory.unmap(Address);
}
