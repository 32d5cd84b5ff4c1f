// Writes a program as assembly or as a zebin.

#include "MC/GenTargetStreamer.h"
#include "MC/GenMCTargetDesc.h"
#include "MC/Syntax.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;
using namespace llvm::Gen;

void GenTargetStreamer::beginKernel(const KernelInfo &Kernel) {
  Streamer.switchSection(getContext().getELFSection(
      KernelSectionPrefix + Kernel.Name, ELF::SHT_PROGBITS,
      ELF::SHF_ALLOC | ELF::SHF_EXECINSTR));
}

void GenTargetStreamer::beginObject(MCSymbol *, Segment Where, Align, bool) {
  const SegmentNames &Names = Segments[unsigned(Where)];
  bool IsWritable = Names.Follows.value_or(Where) == Segment::Global;
  Streamer.switchSection(getContext().getELFSection(
      Names.Section, Names.Follows ? ELF::SHT_NOBITS : ELF::SHT_PROGBITS,
      ELF::SHF_ALLOC | (IsWritable ? ELF::SHF_WRITE : 0u)));
}

namespace {
/// Every directive is a comment to IGA.
class GenAsmTargetStreamer final : public GenTargetStreamer {
  formatted_raw_ostream &OS;
  std::string CurrentFile;

public:
  GenAsmTargetStreamer(MCStreamer &S, formatted_raw_ostream &OS)
      : GenTargetStreamer(S), OS(OS) {}

  void changeSection(const MCSection *, MCSection *, uint32_t,
                     raw_ostream &) override {}

  void beginProgram(const Device &D) override {
    OS << "//.device " << D.Name << '\n';
  }

  void emitBuildOptions(StringRef Options) override {
    OS << "//.options ";
    printWord(Options, OS);
    OS << '\n';
  }

  void beginKernel(const KernelInfo &Kernel) override {
    GenTargetStreamer::beginKernel(Kernel);
    OS << "\n//.kernel ";
    printWord(Kernel.Name, OS);
    for (const InfoKindNames &Names : getInfoKinds())
      for (const InfoRecord &Record : Kernel.Records) {
        if (Record.Kind != Names.Kind)
          continue;
        OS << "\n//." << Names.Directive;
        for (const InfoRecord::Entry &E : Record.Entries) {
          OS << ' ' << E.Key << '=';
          interleave(E.Values, OS, [&](StringRef V) { printWord(V, OS); }, ",");
        }
      }
    OS << '\n';
  }

  void beginObject(MCSymbol *Symbol, Segment Where, Align Alignment,
                   bool IsExported) override {
    GenTargetStreamer::beginObject(Symbol, Where, Alignment, IsExported);
    OS << "\n//." << Segments[unsigned(Where)].Directive << ' ';
    printWord(Symbol->getName(), OS);
    OS << " align=" << Alignment.value() << (IsExported ? " exported\n" : "\n");
  }

  void emitHostName(const HostName &Entry) override {
    OS << "//.host_name ";
    printWord(Entry.Symbol, OS);
    printWord(Entry.Name, OS << ' ');
    OS << '\n';
  }

  void emitLocation(StringRef File, unsigned Line, unsigned Column) override {
    if (File != CurrentFile) {
      CurrentFile = File;
      OS << "//.file ";
      printWord(File, OS);
      OS << '\n';
    }
    OS << "//.loc " << Line << ' ' << Column << '\n';
  }
};

class GenZebinStreamer final : public GenTargetStreamer {
  std::vector<KernelInfo> Kernels;
  std::vector<HostName> HostNames;
  std::string BuildOptions;
  /// The kernel or object that is being written.
  MCSymbol *Current = nullptr;
  std::array<MCSection *, std::size(Segments)> Sections = {};

  void beginSymbol(MCSymbol *Symbol, MCSymbolAttr Kind);
  void endSymbol();
  void alignZeros();

public:
  using GenTargetStreamer::GenTargetStreamer;

  void beginProgram(const Device &D) override;
  void emitBuildOptions(StringRef Options) override { BuildOptions = Options; }
  void beginKernel(const KernelInfo &Kernel) override;
  void endKernel() override;
  void beginObject(MCSymbol *Symbol, Segment Where, Align Alignment,
                   bool IsExported) override;
  void endObject() override { endSymbol(); }
  void emitHostName(const HostName &Entry) override {
    HostNames.push_back(Entry);
  }
  void emitLocation(StringRef File, unsigned Line, unsigned Column) override;
  void finish() override;
};
} // namespace

void GenZebinStreamer::beginSymbol(MCSymbol *Symbol, MCSymbolAttr Kind) {
  Current = Symbol;
  Streamer.emitSymbolAttribute(Symbol, Kind);
  Streamer.emitLabel(Symbol);
}

void GenZebinStreamer::endSymbol() {
  MCContext &Ctx = getContext();
  MCSymbol *End = Ctx.createTempSymbol();
  Streamer.emitLabel(End);
  Streamer.emitELFSize(
      Current,
      MCBinaryExpr::createSub(MCSymbolRefExpr::create(End, Ctx),
                              MCSymbolRefExpr::create(Current, Ctx), Ctx));
}

void GenZebinStreamer::beginProgram(const Device &D) {
  // Version 4 keeps the line table in one section.
  getContext().setDwarfVersion(4);
  Streamer.switchSection(
      getContext().getELFSection(NoteSection, ELF::SHT_NOTE, 0));
  Streamer.emitValueToAlignment(Align(4));
  const StringRef Owner("IntelGT", sizeof("IntelGT"));
  for (auto [Kind, Value] : {std::pair(NoteProduct, D.ProductFamily),
                             std::pair(NoteCore, D.CoreFamily),
                             std::pair(NoteConfig, D.ProductConfig)}) {
    Streamer.emitInt32(Owner.size());
    Streamer.emitInt32(sizeof(Value));
    Streamer.emitInt32(Kind);
    Streamer.emitBytes(Owner);
    Streamer.emitInt32(Value);
  }
}

void GenZebinStreamer::beginKernel(const KernelInfo &Kernel) {
  GenTargetStreamer::beginKernel(Kernel);
  Kernels.push_back(Kernel);
  Streamer.emitValueToAlignment(Align(64));
  // The symbol is local: the driver refuses global ones in several kernels.
  beginSymbol(getContext().getOrCreateSymbol(Kernel.Name),
              MCSA_ELF_TypeFunction);
}

void GenZebinStreamer::endKernel() {
  endSymbol();
  // The hardware fetches instructions ahead of the one that it runs.
  Streamer.emitValueToAlignment(Align(64));
  Streamer.emitZeros(128);
}

void GenZebinStreamer::beginObject(MCSymbol *Symbol, Segment Where,
                                   Align Alignment, bool IsExported) {
  GenTargetStreamer::beginObject(Symbol, Where, Alignment, IsExported);
  Sections[unsigned(Where)] = Streamer.getCurrentSectionOnly();
  Streamer.emitValueToAlignment(Alignment);
  if (IsExported)
    Streamer.emitSymbolAttribute(Symbol, MCSA_Global);
  beginSymbol(Symbol, MCSA_ELF_TypeObject);
}

void GenZebinStreamer::emitLocation(StringRef File, unsigned Line,
                                    unsigned Column) {
  unsigned Number = Streamer.emitDwarfFileDirective(0, "", File);
  Streamer.emitDwarfLocDirective(Number, Line, Column, DWARF2_FLAG_IS_STMT, 0,
                                 0, File);
}

/// Drivers before April 2026 put the zeros straight after the other data.
void GenZebinStreamer::alignZeros() {
  for (auto [Names, Zeros] : zip(Segments, Sections))
    if (Zeros && Names.Follows && Sections[unsigned(*Names.Follows)]) {
      Streamer.switchSection(Sections[unsigned(*Names.Follows)]);
      Streamer.emitValueToAlignment(Zeros->getAlign());
    }
}

void GenZebinStreamer::finish() {
  alignZeros();
  constexpr unsigned ZeInfoType = 0xFF000011, MiscType = 0xFF000014;
  if (!BuildOptions.empty()) {
    Streamer.switchSection(
        getContext().getELFSection(OptionsSection, MiscType, 0));
    Streamer.emitBytes(BuildOptions);
  }
  Streamer.switchSection(
      getContext().getELFSection(ZeInfoSection, ZeInfoType, 0));
  std::string Text;
  raw_string_ostream OS(Text);
  writeZeInfo(Kernels, HostNames, OS);
  Streamer.emitBytes(Text);
}

MCTargetStreamer *llvm::createGenAsmTargetStreamer(MCStreamer &S,
                                                   formatted_raw_ostream &OS,
                                                   MCInstPrinter *) {
  return new GenAsmTargetStreamer(S, OS);
}

MCTargetStreamer *llvm::createGenZebinStreamer(MCStreamer &S,
                                               const MCSubtargetInfo &) {
  return new GenZebinStreamer(S);
}
