// The GPU's 64-bit address space: host memory mapped at device addresses.

#ifndef GEN_SIM_ADDRESSSPACE_H
#define GEN_SIM_ADDRESSSPACE_H

#include <cstdint>
#include <map>

namespace gensim {

struct Mapping {
  uint64_t Address = 0;
  uint64_t Size = 0;
  uint8_t *Data = nullptr;
  bool Writable = true;

  bool contains(uint64_t At, uint64_t Bytes) const {
    return At - Address < Size && Bytes <= Size - (At - Address);
  }
};

/// Owns no memory, and is not safe to change during a launch.
class AddressSpace {
public:
  /// Maps host memory and returns its device address, a multiple of 4096.
  /// Mappings lie far apart, and each one above a page spans a 4 GiB boundary,
  /// so that a stray address or a lost carry does not go unnoticed.
  uint64_t map(void *Data, uint64_t Size, bool Writable = true);
  void unmap(uint64_t Address);

  /// Returns the mapping that holds the byte at \p Address, or null.
  const Mapping *find(uint64_t Address) const;

private:
  std::map<uint64_t, Mapping> Mappings;
  uint64_t NextSlot = 0;
};

} // namespace gensim

#endif // GEN_SIM_ADDRESSSPACE_H
