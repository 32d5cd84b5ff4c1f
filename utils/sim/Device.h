// The GPUs that the simulator models.

#ifndef GEN_SIM_DEVICE_H
#define GEN_SIM_DEVICE_H

#include <array>
#include <cstdint>
#include <string_view>

namespace gensim {

enum class Generation : uint8_t { XeHPC, Xe2, Xe3 };

constexpr unsigned GRFBytes = 64;
constexpr unsigned MaxGRFs = 256;
/// The group's barrier, and the one that Intel's compiler splits.
constexpr unsigned NumBarriers = 2;
constexpr unsigned EnginesPerCore = 8;
constexpr uint32_t MaxSLMBytes = 128 * 1024;
constexpr uint32_t MaxScratchBytes = 256 * 1024;

struct Device {
  std::string_view Name;
  Generation Gen;
  /// The values of a zebin's compatibility notes.
  uint32_t ProductFamily;
  uint32_t CoreFamily;
  uint32_t ProductConfig;
  /// That of one product which has this GPU.
  uint16_t PCIDeviceID;

  bool hasSampler() const { return Gen != Generation::XeHPC; }

  /// Returns 0 if the device has no mode with \p GRFCount registers.
  unsigned getThreadsPerEngine(unsigned GRFCount) const;
  unsigned getMaxThreadsPerEngine() const {
    return Gen == Generation::Xe3 ? 10 : 8;
  }
  unsigned getTokenCount(unsigned GRFCount) const {
    return Gen == Generation::Xe3 || GRFCount == 256 ? 32 : 16;
  }
  unsigned getAccumulatorCount(unsigned GRFCount) const {
    return GRFCount == 256 ? 8 : 4;
  }
};

const std::array<Device, 4> &getDevices();

/// Returns null if \p Name is none of bmg, lnl, ptl and pvc.
const Device *findDevice(std::string_view Name);

} // namespace gensim

#endif // GEN_SIM_DEVICE_H
