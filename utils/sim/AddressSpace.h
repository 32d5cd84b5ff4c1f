// The GPU's 64-bit address space: host memory mapped at device addresses.

#ifndef GEN_SIM_ADDRESSSPACE_H
#define GEN_SIM_ADDRESSSPACE_H

#include <cstdint>
#include <deque>
#include <map>
#include <string>

namespace gensim {

constexpr uint64_t PageBytes = 4096;

/// Buffers keep clear of these addresses, which are for memory that hosts know
/// by its address. No pointer of the host's own reaches the second part.
constexpr uint64_t SharedZoneStart = uint64_t(1) << 45;
constexpr uint64_t DeviceZoneStart = uint64_t(1) << 47;
constexpr uint64_t DeviceZoneEnd = uint64_t(1) << 55;

struct Mapping {
  uint64_t Address = 0;
  uint64_t Size = 0;
  uint8_t *Data = nullptr;
  bool Writable = true;

  bool contains(uint64_t At, uint64_t Bytes) const {
    return At - Address < Size && Bytes <= Size - (At - Address);
  }
};

/// A mapping, or where one was.
struct Region : Mapping {
  /// Empty for a buffer.
  std::string Name;
  bool IsFreed = false;

  /// Zero for a byte inside, and one for the next on either side.
  uint64_t getDistance(uint64_t At) const {
    return At < Address      ? Address - At
           : contains(At, 1) ? 0
                             : At - Address - Size + 1;
  }
};

/// Returns the address at which \p Size bytes, if more than a page, span
/// \p Boundary. At a multiple of 4 GiB, a lost carry then does not go
/// unnoticed.
uint64_t placeAcross(uint64_t Boundary, uint64_t Size,
                     uint64_t Alignment = PageBytes);

/// Owns no memory, and is not safe to change during a launch.
class AddressSpace {
public:
  /// Maps a buffer and returns its device address, a multiple of 4096. Buffers
  /// lie far apart, so that a stray address does not go unnoticed.
  uint64_t map(void *Data, uint64_t Size, bool Writable = true);
  /// Maps memory at an address of the caller's, where no live mapping is.
  void map(const Mapping &Map, std::string Name);
  void unmap(uint64_t Address);
  /// Unmaps, and remembers the region in order to explain a later access.
  void retire(uint64_t Address);

  /// Returns the mapping that holds the byte at \p Address, or null.
  const Region *find(uint64_t Address) const;
  /// Returns the region, live or not, that \p Address is in or has most likely
  /// strayed from; null if all are far away.
  const Region *findNearest(uint64_t Address) const;
  /// Says what is wrong with an \p Access, such as "load", that no mapping
  /// holds.
  std::string explainMiss(const char *Access, uint64_t Address,
                          uint64_t Bytes) const;

private:
  std::map<uint64_t, Region> Regions;
  /// The oldest first.
  std::deque<uint64_t> Retired;
  uint64_t NextSlot = 0;
};

} // namespace gensim

#endif // GEN_SIM_ADDRESSSPACE_H
