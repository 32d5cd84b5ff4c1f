// The table of devices.

#include "Base/Device.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr Device Devices[] = {
    {"bmg", Generation::Xe2, 1274, 0x0C09, 0x05004000},
    {"lnl", Generation::Xe2, 1275, 0x0C09, 0x05010004},
    {"ptl", Generation::Xe3, 1300, 0x1E00, 0x07800004},
    {"pvc", Generation::XeHPC, 1271, 0x0C08, 0x030F0007},
};

static constexpr StringLiteral DeviceFlag = "gen-device";

ArrayRef<unsigned> Device::getGRFCounts() const {
  static constexpr unsigned Fixed[] = {128, 256};
  static constexpr unsigned Variable[] = {32, 64, 96, 128, 160, 192, 256};
  return isXe3() ? ArrayRef(Variable) : ArrayRef(Fixed);
}

unsigned Device::getThreadsPerEngine(unsigned GRFCount) const {
  return std::min(10u, 1024 / GRFCount);
}

ArrayRef<Device> Gen::getDevices() { return Devices; }

const Device *Gen::findDevice(StringRef Name) {
  const Device *Found =
      find_if(Devices, [&](const Device &D) { return D.Name == Name; });
  return Found == std::end(Devices) ? nullptr : Found;
}

StringRef Gen::getDeviceName(const Triple &TT, StringRef CPU) {
  if (!CPU.empty())
    return CPU;
  StringRef Named = TT.getOSName();
  bool NamesDevice = TT.isSPIR() && !Named.empty() && Named != "unknown";
  return NamesDevice ? Named : StringRef(Devices[0].Name);
}

const Device &Gen::getDevice(const Module &M) {
  auto *Flag = dyn_cast_if_present<MDString>(M.getModuleFlag(DeviceFlag));
  const Device *D = findDevice(
      getDeviceName(M.getTargetTriple(), Flag ? Flag->getString() : ""));
  // Code generation reports an unknown name before it runs any pass.
  return D ? *D : Devices[0];
}

void Gen::setDevice(Module &M, const Device &D) {
  M.setModuleFlag(Module::Override, DeviceFlag,
                  MDString::get(M.getContext(), D.Name));
}
