// Registers the target and its MC components.

#include "MC/GenMCTargetDesc.h"
#include "Base/Device.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

#define GET_INSTRINFO_MC_DESC
#include "GenGenInstrInfo.inc"

#define GET_REGINFO_MC_DESC
#include "GenGenRegisterInfo.inc"

#define GET_SUBTARGETINFO_MC_DESC
#include "GenGenSubtargetInfo.inc"

Target &llvm::getTheGenTarget() {
  static Target TheGenTarget;
  return TheGenTarget;
}

static MCAsmInfo *createAsmInfo(const MCRegisterInfo &, const Triple &,
                                const MCTargetOptions &) {
  return new MCAsmInfo();
}

static MCInstrInfo *createInstrInfo() {
  auto *Info = new MCInstrInfo();
  InitGenMCInstrInfo(Info);
  return Info;
}

static MCRegisterInfo *createRegisterInfo(const Triple &) {
  auto *Info = new MCRegisterInfo();
  InitGenMCRegisterInfo(Info, Gen::IP);
  return Info;
}

static MCSubtargetInfo *createSubtargetInfo(const Triple &TT, StringRef CPU,
                                            StringRef FS) {
  StringRef Name = Gen::getDeviceName(TT, CPU);
  return createGenMCSubtargetInfoImpl(TT, Name, Name, FS);
}

void llvm::registerGenMC() {
  Target &T = getTheGenTarget();
  TargetRegistry::RegisterTarget(
      T, "gen", "Intel Xe GPUs", "Gen",
      [](Triple::ArchType Arch) { return Arch == Triple::spir64; });
  TargetRegistry::RegisterMCAsmInfo(T, createAsmInfo);
  TargetRegistry::RegisterMCInstrInfo(T, createInstrInfo);
  TargetRegistry::RegisterMCRegInfo(T, createRegisterInfo);
  TargetRegistry::RegisterMCSubtargetInfo(T, createSubtargetInfo);
}
