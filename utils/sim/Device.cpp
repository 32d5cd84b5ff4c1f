// The GPUs that the simulator models.

#include "Device.h"

using namespace gensim;

unsigned Device::getThreadsPerEngine(unsigned GRFCount) const {
  if (GRFCount == 128)
    return 8;
  if (GRFCount == 256)
    return 4;
  if (Gen != Generation::Xe3)
    return 0;
  switch (GRFCount) {
  case 32:
  case 64:
  case 96:
    return 10;
  case 160:
    return 6;
  case 192:
    return 5;
  default:
    return 0;
  }
}

const std::array<Device, 4> &gensim::getDevices() {
  static const std::array<Device, 4> Devices = {{
      {"bmg", Generation::Xe2, 1274, 0x0C09, 0x05004000, 0xE20B},
      {"lnl", Generation::Xe2, 1275, 0x0C09, 0x05010004, 0x64A0},
      {"ptl", Generation::Xe3, 1300, 0x1E00, 0x07800004, 0xB080},
      {"pvc", Generation::XeHPC, 1271, 0x0C08, 0x030F0007, 0x0BD5},
  }};
  return Devices;
}

const Device *gensim::findDevice(std::string_view Name) {
  for (const Device &Dev : getDevices())
    if (Dev.Name == Name)
      return &Dev;
  return nullptr;
}
