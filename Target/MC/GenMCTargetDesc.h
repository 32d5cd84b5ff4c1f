// Registers the MC layer.

#ifndef GEN_MC_GENMCTARGETDESC_H
#define GEN_MC_GENMCTARGETDESC_H

#include "Base/Opcodes.h"
#include "MC/GenTargetInfo.h"
#include "llvm/Support/FormattedStream.h"

namespace llvm {
class MCAsmBackend;
class MCAsmInfo;
class MCCodeEmitter;
class MCContext;
class MCInstPrinter;
class MCInstrInfo;
class MCRegisterInfo;
class MCStreamer;
class MCSubtargetInfo;
class MCTargetOptions;
class MCTargetStreamer;
class Triple;

namespace Gen {
struct Device;
const Device &getDevice(const MCSubtargetInfo &STI);
} // namespace Gen

/// These are the same for every device.
const MCInstrInfo &getGenMCInstrInfo();
const MCRegisterInfo &getGenMCRegisterInfo();

MCCodeEmitter *createGenMCCodeEmitter(const MCInstrInfo &, MCContext &);
MCAsmBackend *createGenAsmBackend(const Target &, const MCSubtargetInfo &,
                                  const MCRegisterInfo &,
                                  const MCTargetOptions &);
MCInstPrinter *createGenInstPrinter(const Triple &, unsigned, const MCAsmInfo &,
                                    const MCInstrInfo &,
                                    const MCRegisterInfo &);
MCTargetStreamer *createGenAsmTargetStreamer(MCStreamer &,
                                             formatted_raw_ostream &,
                                             MCInstPrinter *);
MCTargetStreamer *createGenZebinStreamer(MCStreamer &, const MCSubtargetInfo &);

} // namespace llvm

#endif
