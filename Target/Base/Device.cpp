// Finds the device that a name, a triple or a module asks for.

#include "Base/Device.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::Gen;

#define GET_DeviceTable_IMPL
namespace {
#include "GenGenSearchableTables.inc"
} // namespace

static constexpr StringLiteral DeviceFlag = "gen-device";

ArrayRef<Device> Gen::getDevices() { return DeviceTable; }

const Device *Gen::findDevice(StringRef Name) {
  const Device *Found =
      find_if(DeviceTable, [&](const Device &D) { return D.Name == Name; });
  return Found == std::end(DeviceTable) ? nullptr : Found;
}

StringRef Gen::getDeviceName(const Triple &TT, StringRef CPU) {
  if (!CPU.empty())
    return CPU;
  StringRef Named = TT.getOSName();
  bool NamesDevice = TT.isSPIR() && !Named.empty() && Named != "unknown";
  return NamesDevice ? Named : StringRef(DeviceTable[0].Name);
}

const Device &Gen::getDevice(const Module &M) {
  auto *Flag = dyn_cast_if_present<MDString>(M.getModuleFlag(DeviceFlag));
  const Device *D = findDevice(
      getDeviceName(M.getTargetTriple(), Flag ? Flag->getString() : ""));
  // Code generation reports an unknown name before it runs any pass.
  return D ? *D : DeviceTable[0];
}

void Gen::setDevice(Module &M, const Device &D) {
  M.setModuleFlag(Module::Override, DeviceFlag,
                  MDString::get(M.getContext(), D.Name));
}
