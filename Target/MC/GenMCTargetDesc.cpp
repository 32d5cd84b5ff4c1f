// Registers the MC components.

#include "MC/GenMCTargetDesc.h"
#include "Base/Device.h"
#include "MC/GenTargetStreamer.h"
#include "MC/Syntax.h"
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

#define GET_SUBTARGETINFO_ENUM
#define GET_SUBTARGETINFO_MC_DESC
#include "GenGenSubtargetInfo.inc"

namespace {
/// Data directives are comments, which IGA skips and gen-mc reads.
struct GenMCAsmInfo final : MCAsmInfoELF {
  GenMCAsmInfo() {
    CodePointerSize = 8;
    MaxInstLength = 16;
    CommentString = "//";
    PrivateLabelPrefix = "L";
    ZeroDirective = "//.zero ";
    AsciiDirective = "//.ascii ";
    AscizDirective = nullptr;
    Data8bitsDirective = "//.byte ";
    Data16bitsDirective = "//.short ";
    Data32bitsDirective = "//.long ";
    Data64bitsDirective = "//.quad ";
  }

  bool isAcceptableChar(char C) const override { return Gen::isWordChar(C); }
};
} // namespace

static MCAsmInfo *createAsmInfo(const MCRegisterInfo &, const Triple &,
                                const MCTargetOptions &) {
  return new GenMCAsmInfo();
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

const MCInstrInfo &llvm::getGenMCInstrInfo() {
  static const std::unique_ptr<MCInstrInfo> Info(createInstrInfo());
  return *Info;
}

const MCRegisterInfo &llvm::getGenMCRegisterInfo() {
  static const std::unique_ptr<MCRegisterInfo> Info(
      createRegisterInfo(Triple()));
  return *Info;
}

const Gen::Device &Gen::getDevice(const MCSubtargetInfo &STI) {
  return *findDevice(STI.getCPU());
}

static MCSubtargetInfo *createSubtargetInfo(const Triple &TT, StringRef CPU,
                                            StringRef FS) {
  StringRef Name = Gen::getDeviceName(TT, CPU);
  return createGenMCSubtargetInfoImpl(TT, Name, Name, FS);
}

void LLVMInitializeGenTargetMC() {
  Target &T = getTheGenTarget();
  TargetRegistry::RegisterMCAsmInfo(T, createAsmInfo);
  TargetRegistry::RegisterMCInstrInfo(T, createInstrInfo);
  TargetRegistry::RegisterMCRegInfo(T, createRegisterInfo);
  TargetRegistry::RegisterMCSubtargetInfo(T, createSubtargetInfo);
  TargetRegistry::RegisterMCCodeEmitter(T, createGenMCCodeEmitter);
  TargetRegistry::RegisterMCAsmBackend(T, createGenAsmBackend);
  TargetRegistry::RegisterMCInstPrinter(T, createGenInstPrinter);
  TargetRegistry::RegisterAsmTargetStreamer(T, createGenAsmTargetStreamer);
  TargetRegistry::RegisterObjectTargetStreamer(T, createGenZebinStreamer);
  TargetRegistry::RegisterNullTargetStreamer(
      T, [](MCStreamer &S) -> MCTargetStreamer * {
        return new GenTargetStreamer(S);
      });
}
