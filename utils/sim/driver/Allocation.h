// Memory that kernels can reach.

#ifndef GEN_SIM_DRIVER_ALLOCATION_H
#define GEN_SIM_DRIVER_ALLOCATION_H

#include "sim/AddressSpace.h"
#include <memory>

namespace gensim {

/// Memory that has a device address for as long as this object lives. New
/// memory holds zeros. Each creator returns null if there is not enough.
class Allocation {
public:
  /// Nothing else of the host's lies this near to shared memory.
  static constexpr uint64_t MarginBytes = PageBytes;

  /// A buffer, in \p HostData or else in new memory.
  static std::unique_ptr<Allocation> create(AddressSpace &Memory, uint64_t Size,
                                            void *HostData = nullptr,
                                            bool Writable = true);
  /// At an address that hosts may hold but, as on a GPU, cannot dereference.
  /// \p Alignment is zero or a power of two, up to 2 GiB.
  static std::unique_ptr<Allocation> createOnDevice(AddressSpace &Memory,
                                                    std::string Name,
                                                    uint64_t Size,
                                                    uint64_t Alignment = 0);
  /// At the same address for the host and the device.
  static std::unique_ptr<Allocation> createShared(AddressSpace &Memory,
                                                  std::string Name,
                                                  uint64_t Size,
                                                  uint64_t Alignment = 0);
  Allocation(const Allocation &) = delete;
  ~Allocation();

  uint8_t *data() const { return Data; }
  uint64_t address() const { return Address; }
  uint64_t size() const { return Size; }

private:
  Allocation(AddressSpace &Memory, uint64_t Size)
      : Memory(Memory), Size(Size) {}
  bool takeFromHeap();

  AddressSpace &Memory;
  /// What holds Data, unless the host does.
  std::shared_ptr<void> Owned;
  uint8_t *Data = nullptr;
  uint64_t Address = 0, Size;
  /// Whether the address stays unused for long after the memory is gone.
  bool IsInZone = false;
};

} // namespace gensim

#endif // GEN_SIM_DRIVER_ALLOCATION_H
