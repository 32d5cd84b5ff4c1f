// Registers the MC components.

#include "MC/GenMCTargetDesc.h"
#include "Base/Device.h"
#include "MC/GenTargetStreamer.h"
#include "MC/Syntax.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCELFStreamer.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectWriter.h"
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

/// A zebin has a section for each kernel, and no .text.
struct GenELFStreamer final : MCELFStreamer {
  using MCELFStreamer::MCELFStreamer;

  void initSections(bool, const MCSubtargetInfo &) override {}
};
} // namespace

static MCStreamer *createELFStreamer(const Triple &, MCContext &Ctx,
                                     std::unique_ptr<MCAsmBackend> &&Backend,
                                     std::unique_ptr<MCObjectWriter> &&Writer,
                                     std::unique_ptr<MCCodeEmitter> &&Emitter) {
  return new GenELFStreamer(Ctx, std::move(Backend), std::move(Writer),
                            std::move(Emitter));
}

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
  // The triple that LLVM makes for a zebin ends in its product family.
  for (const Gen::Device &D : Gen::getDevices())
    if (Name == utostr(D.ProductFamily))
      Name = D.Name;
  std::unique_ptr<MCSubtargetInfo> STI(
      createGenMCSubtargetInfoImpl(TT, Name, Name, FS));
  // LLVM has named an unknown device by now, and would go on without one.
  return Gen::findDevice(Name) ? STI.release() : nullptr;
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
  TargetRegistry::RegisterELFStreamer(T, createELFStreamer);
  TargetRegistry::RegisterAsmTargetStreamer(T, createGenAsmTargetStreamer);
  TargetRegistry::RegisterObjectTargetStreamer(T, createGenZebinStreamer);
  TargetRegistry::RegisterNullTargetStreamer(
      T, [](MCStreamer &S) -> MCTargetStreamer * {
        return new GenTargetStreamer(S);
      });
}
