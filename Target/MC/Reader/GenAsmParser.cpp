// Lets LLVM's assembler, as in llvm-mc, read Gen's assembly.

#include "MC/GenMCTargetDesc.h"
#include "MC/GenTargetStreamer.h"
#include "MC/Reader/Reader.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCParser/AsmLexer.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// LLVM's lexer drops the comments that hold our directives, and cuts regions
/// at their semicolons. So this reads the whole file before the generic parser
/// starts, and leaves it no statement to call back about.
class GenAsmParser final : public MCTargetAsmParser {
  void selectDevice(StringRef Text);
  void onBeginOfFile() override;

  bool parseRegister(MCRegister &, SMLoc &, SMLoc &) override { return true; }
  ParseStatus tryParseRegister(MCRegister &, SMLoc &, SMLoc &) override {
    return ParseStatus::NoMatch;
  }
  bool parseInstruction(ParseInstructionInfo &, StringRef, SMLoc,
                        OperandVector &) override {
    llvm_unreachable("no statement is left");
  }
  bool matchAndEmitInstruction(SMLoc, unsigned &, OperandVector &, MCStreamer &,
                               uint64_t &, bool) override {
    llvm_unreachable("no statement is left");
  }
  void convertToMapAndConstraints(unsigned, const OperandVector &) override {
    llvm_unreachable("no statement is left");
  }

public:
  GenAsmParser(const MCSubtargetInfo &STI, MCAsmParser &Parser,
               const MCInstrInfo &MII, const MCTargetOptions &Options)
      : MCTargetAsmParser(Options, STI, MII) {
    MCContext &Ctx = Parser.getContext();
    if (Ctx.getGenDwarfForAssembly())
      Ctx.reportError(SMLoc(), "-g is not supported; //.loc gives a zebin its "
                               "line table");
    Ctx.setGenDwarfForAssembly(false);
  }
};
} // namespace

/// The file's device overrides the command line's, as `.arch` does elsewhere.
void GenAsmParser::selectDevice(StringRef Text) {
  const Device *Named = findDevice(findDeviceDirective(Text));
  if (!Named)
    return;
  std::unique_ptr<MCSubtargetInfo> Chosen(
      getTheGenTarget().createMCSubtargetInfo(getSTI().getTargetTriple(),
                                              Named->Name, ""));
  STI = &getContext().getSubtargetCopy(*Chosen);
}

void GenAsmParser::onBeginOfFile() {
  const SourceMgr &Input = getSourceManager();
  StringRef Text = Input.getMemoryBuffer(Input.getMainFileID())->getBuffer();
  selectDevice(Text);
  GenTargetStreamer::get(getStreamer()).beginProgram(getDevice(getSTI()));
  parseProgram(Text, getStreamer(), getSTI(), /*Compact=*/false);

  getLexer().setBuffer(Text, Text.end(), /*EndStatementAtEOF=*/false);
  getLexer().Lex();
}

void LLVMInitializeGenAsmParser() {
  RegisterMCAsmParser<GenAsmParser> Parser(getTheGenTarget());
}
