// Connects a reader to a streamer.

#include "MC/GenMCTargetDesc.h"
#include "MC/GenTargetStreamer.h"
#include "MC/Reader/Reader.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace llvm::Gen;

Expected<MCInst> InstructionParts::build(const Device &D) const {
  MCInst I;
  I.setOpcode(Info->Opcode);
  for (const MCOperand &Op : Operands)
    I.addOperand(Op);
  I.addOperand(MCOperand::createImm(C.pack()));
  I.addOperand(MCOperand::createReg(Predicate));
  I.addOperand(MCOperand::createReg(CondFlag));
  I.addOperand(MCOperand::createImm(Wait.pack()));
  if (Error E = encode(I, D).takeError())
    return E;
  return I;
}

static Expected<const Device *> chooseDevice(StringRef Text,
                                             const TranslateOptions &Options) {
  const Device *Named = nullptr;
  if (Options.Input == TranslateOptions::Assembly) {
    // The parser reports an unknown name, with its line.
    Named = findDevice(findDeviceDirective(Text));
  } else if (Options.Input == TranslateOptions::Zebin) {
    if (Error E = findZebinDevice(Text).moveInto(Named))
      return E;
    if (!Named && !Options.Target)
      return createStringError("the zebin is for an unknown device");
  }
  if (Named && Options.Target && Named != Options.Target)
    return createStringError("the input is for " + Named->Name + ", not " +
                             Options.Target->Name);
  return Named ? Named : Options.Target ? Options.Target : &getDevices()[0];
}

static std::unique_ptr<MCStreamer> createStreamer(MCContext &Ctx, bool Prints,
                                                  raw_pwrite_stream &OS) {
  const Target &T = getTheGenTarget();
  const MCSubtargetInfo &STI = *Ctx.getSubtargetInfo();
  std::unique_ptr<MCCodeEmitter> Emitter(
      T.createMCCodeEmitter(getGenMCInstrInfo(), Ctx));
  std::unique_ptr<MCAsmBackend> Backend(T.createMCAsmBackend(
      STI, getGenMCRegisterInfo(), *Ctx.getTargetOptions()));
  if (!Prints) {
    std::unique_ptr<MCObjectWriter> Writer = Backend->createObjectWriter(OS);
    return std::unique_ptr<MCStreamer>(
        T.createMCObjectStreamer(Ctx.getTargetTriple(), Ctx, std::move(Backend),
                                 std::move(Writer), std::move(Emitter), STI));
  }
  std::unique_ptr<MCInstPrinter> Printer(
      T.createMCInstPrinter(Ctx.getTargetTriple(), 0, *Ctx.getAsmInfo(),
                            getGenMCInstrInfo(), getGenMCRegisterInfo()));
  if (!Ctx.getTargetOptions()->ShowMCEncoding)
    Emitter.reset();
  return std::unique_ptr<MCStreamer>(T.createAsmStreamer(
      Ctx, std::make_unique<formatted_raw_ostream>(OS), std::move(Printer),
      std::move(Emitter), std::move(Backend)));
}

bool Gen::translate(SourceMgr &Input, const TranslateOptions &Options,
                    raw_pwrite_stream &OS) {
  const MemoryBuffer &Buffer = *Input.getMemoryBuffer(Input.getMainFileID());
  auto Report = [&](const SMDiagnostic &Problem) {
    Input.PrintMessage(errs(), Problem.getLoc().isValid()
                                   ? Problem
                                   : SMDiagnostic(Buffer.getBufferIdentifier(),
                                                  Problem.getKind(),
                                                  Problem.getMessage()));
  };
  StringRef Text = Buffer.getBuffer();
  Expected<const Device *> D = chooseDevice(Text, Options);
  if (!D) {
    Report(SMDiagnostic("", SourceMgr::DK_Error, toString(D.takeError())));
    return false;
  }

  const Target &T = getTheGenTarget();
  Triple TT("spir64-intel-" + (*D)->Name);
  MCTargetOptions MCOptions;
  MCOptions.AsmVerbose = true;
  MCOptions.ShowMCEncoding = Options.ShowEncoding;
  std::unique_ptr<MCAsmInfo> MAI(
      T.createMCAsmInfo(getGenMCRegisterInfo(), TT, MCOptions));
  std::unique_ptr<MCSubtargetInfo> STI(T.createMCSubtargetInfo(TT, "", ""));
  MCContext Ctx(TT, MAI.get(), &getGenMCRegisterInfo(), STI.get(), &Input,
                &MCOptions);
  Ctx.setDiagnosticHandler(
      [&](const SMDiagnostic &Problem, bool, const SourceMgr &,
          std::vector<const MDNode *> &) { Report(Problem); });
  std::unique_ptr<MCObjectFileInfo> Sections(
      T.createMCObjectFileInfo(Ctx, /*PIC=*/false));
  Ctx.setObjectFileInfo(Sections.get());

  bool Assembles = Options.Input == TranslateOptions::Assembly;
  std::unique_ptr<MCStreamer> Out = createStreamer(
      Ctx, !Assembles || Options.PrintAssembly || Options.ShowEncoding, OS);
  GenTargetStreamer::get(*Out).beginProgram(**D);
  if (Assembles)
    parseProgram(Text, *Out, *STI, Options.Compact);
  else if (Options.Input == TranslateOptions::Zebin)
    disassembleZebin(Text, *Out);
  else
    disassembleCode(Text, *Out);
  if (!Ctx.hadError())
    Out->finish();
  return !Ctx.hadError();
}
