// The GPU's 64-bit address space: host memory mapped at device addresses.

#include "AddressSpace.h"
#include <sstream>

using namespace gensim;

/// As far as a signed 32-bit offset reaches.
constexpr uint64_t MaxStrayBytes = uint64_t(1) << 31;
constexpr size_t MaxRetiredRegions = 1 << 16;

uint64_t gensim::placeAcross(uint64_t Boundary, uint64_t Size,
                             uint64_t Alignment) {
  return Boundary - (Size / 2 + Alignment / 2 - 1) / Alignment * Alignment;
}

uint64_t AddressSpace::map(void *Data, uint64_t Size, bool Writable) {
  constexpr uint64_t SlotBytes = uint64_t(1) << 34;
  // Keeps addresses below 2^56, clear of the tag bits of generic pointers.
  constexpr uint64_t SlotCount = (uint64_t(1) << 21) - 2;
  uint64_t Boundary;
  do {
    Boundary = (NextSlot++ % SlotCount + 1) * SlotBytes;
    Boundary += Boundary < SharedZoneStart ? 0 : DeviceZoneEnd;
  } while (findNearest(Boundary));
  uint64_t Address = placeAcross(Boundary, Size);
  // Lone scalars would all have the same low 32 bits, as they never do on a
  // GPU.
  if (Size <= sizeof(uint64_t))
    Address += NextSlot % 1024 * PageBytes;
  map({Address, Size, static_cast<uint8_t *>(Data), Writable}, "");
  return Address;
}

void AddressSpace::map(const Mapping &Map, std::string Name) {
  auto After = Regions.lower_bound(Map.Address + Map.Size);
  while (After != Regions.begin()) {
    const Region &Old = std::prev(After)->second;
    if (Old.Address + Old.Size <= Map.Address)
      break;
    Regions.erase(std::prev(After));
  }
  Regions[Map.Address] = {Map, std::move(Name)};
}

void AddressSpace::unmap(uint64_t Address) { Regions.erase(Address); }

void AddressSpace::retire(uint64_t Address) {
  Regions.at(Address).IsFreed = true;
  Retired.push_back(Address);
  if (Retired.size() <= MaxRetiredRegions)
    return;
  if (!find(Retired.front()))
    unmap(Retired.front());
  Retired.pop_front();
}

const Region *AddressSpace::find(uint64_t Address) const {
  auto It = Regions.upper_bound(Address);
  if (It == Regions.begin())
    return nullptr;
  const Region &Found = (--It)->second;
  return Found.contains(Address, 1) && !Found.IsFreed ? &Found : nullptr;
}

const Region *AddressSpace::findNearest(uint64_t Address) const {
  const Region *Nearest = nullptr;
  auto Consider = [&](const Region &R) {
    if (R.getDistance(Address) <
        (Nearest ? Nearest->getDistance(Address) : MaxStrayBytes))
      Nearest = &R;
  };
  auto After = Regions.upper_bound(Address);
  if (After != Regions.begin())
    Consider(std::prev(After)->second);
  if (After != Regions.end())
    Consider(After->second);
  return Nearest;
}

std::string AddressSpace::explainMiss(const char *Access, uint64_t Address,
                                      uint64_t Bytes) const {
  const Region *Near = findNearest(Address);
  std::ostringstream Text;
  Text.imbue(std::locale::classic());
  Text << (Near && Near->IsFreed ? "use after free in a " : "out-of-bounds ")
       << Access << ": " << Bytes << " bytes at 0x" << std::hex << Address
       << std::dec << " lie outside every buffer";
  if (Near)
    Text << "; they start at byte " << int64_t(Address - Near->Address)
         << " of " << (Near->Name.empty() ? "a buffer" : Near->Name)
         << (Near->IsFreed ? ", which had " : ", which has ") << Near->Size
         << " bytes";
  return Text.str();
}
