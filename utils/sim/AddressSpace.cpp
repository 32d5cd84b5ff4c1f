// The GPU's 64-bit address space: host memory mapped at device addresses.

#include "AddressSpace.h"

using namespace gensim;

uint64_t AddressSpace::map(void *Data, uint64_t Size, bool Writable) {
  constexpr uint64_t Page = 4096;
  constexpr uint64_t SlotBytes = uint64_t(1) << 34;
  // Keeps addresses below 2^56, clear of the tag bits of generic pointers.
  constexpr uint64_t SlotCount = (uint64_t(1) << 22) - 2;
  uint64_t Boundary;
  do
    Boundary = (NextSlot++ % SlotCount + 1) * SlotBytes;
  while (find(Boundary));
  uint64_t Address = Boundary - (Size / 2 + Page / 2 - 1) / Page * Page;
  Mappings[Address] = {Address, Size, static_cast<uint8_t *>(Data), Writable};
  return Address;
}

void AddressSpace::unmap(uint64_t Address) { Mappings.erase(Address); }

const Mapping *AddressSpace::find(uint64_t Address) const {
  auto It = Mappings.upper_bound(Address);
  if (It == Mappings.begin())
    return nullptr;
  --It;
  return It->second.contains(Address, 1) ? &It->second : nullptr;
}
