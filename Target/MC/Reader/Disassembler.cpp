// Prints the kernels and variables of a zebin, as assembly that gives the same
// program again.

#include "MC/GenMCTargetDesc.h"
#include "MC/GenTargetStreamer.h"
#include "MC/Reader/Reader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/Object/ELF.h"
#include <map>

using namespace llvm;
using namespace llvm::Gen;
using ELFFile = object::ELF64LEFile;

namespace {
struct Relocation {
  unsigned Kind;
  StringRef Symbol;
  /// The symbol's section, and its offset there.
  unsigned Section;
  uint64_t SymbolValue;
  int64_t Addend;
};

struct Variable {
  StringRef Name;
  bool IsExported;
};

struct Location {
  std::string File;
  unsigned Line, Column;
};

/// A section, and what other sections say about its offsets.
struct Section {
  StringRef Name;
  /// Empty if the file leaves them out.
  ArrayRef<uint8_t> Bytes;
  uint64_t Size = 0, Alignment = 1;
  std::map<uint64_t, Relocation> Relocations;
  std::map<uint64_t, Variable> Symbols;
  std::map<uint64_t, Location> Locations;
};

class Disassembler {
  MCStreamer &Out;
  GenTargetStreamer &Program;
  MCContext &Ctx;
  const Device &D;
  unsigned NumKernels = 0;

  const MCExpr *getAddress(const Relocation &R);
  std::map<uint64_t, MCInst> decodeAll(const Section &Code, StringRef Kernel);
  void printBytes(ArrayRef<uint8_t> Bytes, Segment Where);

public:
  explicit Disassembler(MCStreamer &Out)
      : Out(Out), Program(GenTargetStreamer::get(Out)), Ctx(Out.getContext()),
        D(getDevice(*Ctx.getSubtargetInfo())) {}

  void printKernel(const Section &Code, const KernelInfo &Info);
  void printData(const Section &Data, const SegmentNames &Names);
};
} // namespace

const MCExpr *Disassembler::getAddress(const Relocation &R) {
  const MCExpr *Address = MCSymbolRefExpr::create(
      Ctx.getOrCreateSymbol(R.Symbol.empty() ? "unnamed" : R.Symbol), Ctx);
  return !R.Addend ? Address
                   : MCBinaryExpr::createAdd(
                         Address, MCConstantExpr::create(R.Addend, Ctx), Ctx);
}

std::map<uint64_t, MCInst> Disassembler::decodeAll(const Section &Code,
                                                   StringRef Kernel) {
  std::map<uint64_t, MCInst> Instructions;
  // The zeros at the end are padding.
  uint64_t End = toStringRef(Code.Bytes).rtrim('\0').size();
  for (uint64_t Offset = 0; Offset < End;) {
    Expected<MCInst> I = decode(Code.Bytes.drop_front(Offset), D);
    if (!I) {
      Ctx.reportError(SMLoc(), "kernel " + Kernel + ", offset " +
                                   Twine(Offset) + ": " +
                                   toString(I.takeError()));
      break;
    }
    auto R = Code.Relocations.find(Offset + 12);
    if (MCOperand *Op = getRelocatableOperand(*I);
        Op && R != Code.Relocations.end())
      *Op = MCOperand::createExpr(MCSpecifierExpr::create(
          getAddress(R->second),
          R->second.Kind == RelocHigh ? AddressHigh : AddressLow, Ctx));
    Instructions[Offset] = *I;
    Offset += getEncodedSize(*I);
  }
  return Instructions;
}

void Disassembler::printKernel(const Section &Code, const KernelInfo &Info) {
  std::map<uint64_t, MCInst> Instructions = decodeAll(Code, Info.Name);
  // IGA reads the whole file as one kernel, so labels must differ throughout.
  std::string Suffix = NumKernels ? "_" + utostr(NumKernels) : "";
  ++NumKernels;
  std::map<uint64_t, MCSymbol *> Labels;
  for (auto &[Offset, I] : Instructions)
    for (unsigned Index : getTargetOperands(I)) {
      MCOperand &Op = I.getOperand(Index);
      if (!Op.isImm() || !Instructions.count(Offset + Op.getImm()))
        continue;
      uint64_t Target = Offset + Op.getImm();
      MCSymbol *&Label = Labels[Target];
      if (!Label)
        Label = Ctx.createLocalSymbol("L" + utostr(Target) + Suffix);
      Op = MCOperand::createExpr(MCSymbolRefExpr::create(Label, Ctx));
    }

  Program.beginKernel(Info);
  for (const auto &[Offset, I] : Instructions) {
    if (auto Label = Labels.find(Offset); Label != Labels.end())
      Out.emitLabel(Label->second);
    if (auto Loc = Code.Locations.find(Offset); Loc != Code.Locations.end())
      Program.emitLocation(Loc->second.File, Loc->second.Line,
                           Loc->second.Column);
    Out.emitInstruction(I, *Ctx.getSubtargetInfo());
  }
  Program.endKernel();
}

void Disassembler::printBytes(ArrayRef<uint8_t> Bytes, Segment Where) {
  if (Where == Segment::String)
    return Out.emitBytes(toStringRef(Bytes));
  if (all_of(Bytes, [](uint8_t Byte) { return !Byte; }))
    return Out.emitZeros(Bytes.size());
  for (size_t Start = 0; Start < Bytes.size(); Start += 16) {
    std::string Line = "//.byte ";
    ListSeparator Comma;
    for (uint8_t Byte : Bytes.drop_front(Start).take_front(16))
      Line += (StringRef(Comma) + "0x" + toHex(Byte)).str();
    Out.emitRawText(Line);
  }
}

void Disassembler::printData(const Section &Data, const SegmentNames &Names) {
  // Every byte is printed, so only the first variable needs an alignment.
  uint64_t Size = Data.Size;
  for (uint64_t Offset = 0; Offset < Size;) {
    auto Symbol = Data.Symbols.lower_bound(Offset);
    bool IsNamed = Symbol != Data.Symbols.end() && Symbol->first == Offset;
    Align Alignment(Offset ? 1 : Data.Alignment);
    if (IsNamed) {
      const Variable &Named = Symbol++->second;
      Program.beginObject(Ctx.createLocalSymbol(Named.Name), Names.Kind,
                          Alignment, Named.IsExported);
    } else if (!Offset) {
      Program.beginObject(
          Ctx.createLocalSymbol(Names.Directive.str() + ".start"), Names.Kind,
          Alignment, /*IsExported=*/false);
    }

    auto R = Data.Relocations.lower_bound(Offset);
    if (R != Data.Relocations.end() && R->first == Offset) {
      unsigned Bytes = R->second.Kind == RelocAddress ? 8 : 4;
      Out.emitValue(getAddress(R->second), Bytes);
      Offset += Bytes;
      continue;
    }
    uint64_t End =
        std::min({Size, Symbol == Data.Symbols.end() ? Size : Symbol->first,
                  R == Data.Relocations.end() ? Size : R->first});
    if (Data.Bytes.empty())
      Out.emitZeros(End - Offset);
    else
      printBytes(Data.Bytes.slice(Offset, End - Offset), Names.Kind);
    Offset = End;
  }
}

static Expected<ELFFile> openZebin(StringRef Zebin) {
  if (!Zebin.starts_with("\177ELF\2\1"))
    return createStringError("this is not a zebin");
  Expected<ELFFile> File = ELFFile::create(Zebin);
  if (File && File->getHeader().e_machine != ELF::EM_INTELGT)
    return createStringError("this ELF file is not for an Intel GPU");
  return File;
}

static Error readRelocations(const ELFFile &File,
                             const ELFFile::Elf_Shdr &Table, Section &Target) {
  std::vector<ELFFile::Elf_Rela> Entries;
  if (Table.sh_type == ELF::SHT_RELA) {
    auto Range = File.relas(Table);
    if (!Range)
      return Range.takeError();
    Entries = *Range;
  } else {
    auto Range = File.rels(Table);
    if (!Range)
      return Range.takeError();
    for (const ELFFile::Elf_Rel &Entry : *Range)
      static_cast<ELFFile::Elf_Rel &>(Entries.emplace_back()) = Entry;
  }

  auto Symbols = File.getSection(Table.sh_link);
  if (!Symbols)
    return Symbols.takeError();
  auto Names = File.getStringTableForSymtab(**Symbols);
  if (!Names)
    return Names.takeError();
  for (const ELFFile::Elf_Rela &Entry : Entries) {
    auto Symbol = File.getSymbol(*Symbols, Entry.getSymbol(false));
    if (!Symbol)
      return Symbol.takeError();
    auto Name = (*Symbol)->getName(*Names);
    if (!Name)
      return Name.takeError();
    Target.Relocations[Entry.r_offset] = {Entry.getType(false), *Name,
                                          (*Symbol)->st_shndx,
                                          (*Symbol)->st_value, Entry.r_addend};
  }
  return Error::success();
}

static Error readSymbols(const ELFFile &File, const ELFFile::Elf_Shdr &Table,
                         MutableArrayRef<Section> Sections) {
  auto Symbols = File.symbols(&Table);
  if (!Symbols)
    return Symbols.takeError();
  auto Names = File.getStringTableForSymtab(Table);
  if (!Names)
    return Names.takeError();
  for (const ELFFile::Elf_Sym &Symbol : *Symbols) {
    auto Name = Symbol.getName(*Names);
    if (!Name)
      return Name.takeError();
    if (Symbol.getType() == ELF::STT_OBJECT && !Name->empty() &&
        Symbol.st_shndx < Sections.size())
      Sections[Symbol.st_shndx].Symbols[Symbol.st_value] = {
          *Name, Symbol.getBinding() == ELF::STB_GLOBAL};
  }
  return Error::success();
}

static Expected<std::vector<Section>> readSections(StringRef Zebin) {
  Expected<ELFFile> File = openZebin(Zebin);
  if (!File)
    return File.takeError();
  auto Headers = File->sections();
  if (!Headers)
    return Headers.takeError();

  std::vector<Section> Sections(Headers->size());
  for (auto [Header, S] : zip(*Headers, Sections)) {
    if (Error E = File->getSectionName(Header).moveInto(S.Name))
      return E;
    if (Header.sh_type != ELF::SHT_NOBITS)
      if (Error E = File->getSectionContents(Header).moveInto(S.Bytes))
        return E;
    S.Size = Header.sh_size;
    if (isPowerOf2_64(Header.sh_addralign))
      S.Alignment = Header.sh_addralign;

    if (Header.sh_type == ELF::SHT_SYMTAB)
      if (Error E = readSymbols(*File, Header, Sections))
        return E;
    if ((Header.sh_type == ELF::SHT_REL || Header.sh_type == ELF::SHT_RELA) &&
        Header.sh_info < Sections.size())
      if (Error E = readRelocations(*File, Header, Sections[Header.sh_info]))
        return E;
  }
  return Sections;
}

static const Section *findSection(ArrayRef<Section> Sections, StringRef Name) {
  const Section *Found =
      find_if(Sections, [&](const Section &S) { return S.Name == Name; });
  return Found == Sections.end() ? nullptr : Found;
}

/// Each sequence of the line table has one relocation, which names its kernel.
static void readLineTable(MutableArrayRef<Section> Sections) {
  const Section *Lines = findSection(Sections, ".debug_line");
  if (!Lines)
    return;
  auto Ignore = [](Error E) { consumeError(std::move(E)); };
  auto Context =
      DWARFContext::create(StringMap<std::unique_ptr<MemoryBuffer>>(),
                           /*AddrSize=*/8);
  DWARFDataExtractor Data(Lines->Bytes, /*IsLittleEndian=*/true, 8);
  DWARFDebugLine::LineTable Table;
  uint64_t Offset = 0;
  if (errorToBool(Table.parse(Data, &Offset, *Context, nullptr, Ignore)) ||
      Table.Prologue.getVersion() > 4)
    return;

  auto Start = Lines->Relocations.begin();
  for (const DWARFDebugLine::Row &Row : Table.Rows) {
    if (Start == Lines->Relocations.end())
      return;
    const Relocation &R = Start->second;
    std::string File;
    if (Row.EndSequence)
      ++Start;
    else if (R.Section < Sections.size() &&
             Table.getFileNameByIndex(
                 Row.File, "",
                 DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, File))
      Sections[R.Section]
          .Locations[R.SymbolValue + R.Addend + Row.Address.Address] = {
          File, Row.Line, Row.Column};
  }
}

static SmallVector<std::string, 1> readYAMLValues(StringRef Text) {
  if (Text.consume_front("'") || Text.consume_front("\""))
    return {Text.drop_back(!Text.empty()).str()};
  if (!Text.consume_front("[") || !Text.consume_back("]"))
    return {Text.str()};
  SmallVector<std::string, 1> Values;
  for (StringRef Value : split(Text, ','))
    Values.push_back(Value.trim().str());
  return Values;
}

/// Reads the parts of .ze_info that assembly has directives for. Like the
/// driver, this takes one key from each line.
static StringMap<KernelInfo> readZeInfo(StringRef Text) {
  StringMap<KernelInfo> Kernels;
  KernelInfo *Kernel = nullptr;
  const InfoKindNames *Part = nullptr;
  InfoRecord *Record = nullptr;
  size_t KernelIndent = 0;
  for (StringRef Line : split(Text, '\n')) {
    size_t Indent = Line.find_first_not_of(" -");
    if (Indent == StringRef::npos || !Line.contains(':'))
      continue;
    bool StartsItem = Line.take_front(Indent).contains('-');
    auto [Key, Value] = Line.drop_front(Indent).split(':');
    Value = Value.trim();
    if (!Indent) {
      Kernel = nullptr;
    } else if (Key == "name" && (!Kernel || Indent <= KernelIndent)) {
      Kernel = &Kernels[readYAMLValues(Value).front()];
      KernelIndent = Indent;
      Part = nullptr;
    } else if (Indent <= KernelIndent) {
      Part = find_if(getInfoKinds(), [Key = Key](const InfoKindNames &Names) {
        return Names.YAMLKey == Key;
      });
      if (Part == getInfoKinds().end())
        Part = nullptr;
      Record = nullptr;
    } else if (Kernel && Part) {
      if (!Record || StartsItem)
        Record = &Kernel->add(Part->Kind);
      Record->set({Key.str(), readYAMLValues(Value)});
    }
  }
  return Kernels;
}

static void printHostNames(StringRef ZeInfo, GenTargetStreamer &Program) {
  HostName Entry;
  for (StringRef Line : split(ZeInfo.split(HostNamesKey).second, '\n')) {
    auto [Key, Value] = Line.ltrim(" -").split(':');
    if (Key == "device_name") {
      Entry.Symbol = readYAMLValues(Value.trim()).front();
    } else if (Key == "host_name") {
      Entry.Name = readYAMLValues(Value.trim()).front();
      Program.emitHostName(Entry);
    }
  }
}

Expected<const Device *> Gen::findZebinDevice(StringRef Zebin) {
  Expected<std::vector<Section>> Sections = readSections(Zebin);
  if (!Sections)
    return Sections.takeError();
  const Section *Notes = findSection(*Sections, NoteSection);
  DataExtractor Data(Notes ? Notes->Bytes : ArrayRef<uint8_t>(),
                     /*IsLittleEndian=*/true, 8);
  const Device *Found = nullptr;
  for (uint64_t Offset = 0; Data.isValidOffsetForDataOfSize(Offset, 12);) {
    uint32_t NameSize = Data.getU32(&Offset), Size = Data.getU32(&Offset);
    uint32_t Kind = Data.getU32(&Offset);
    uint64_t ValueOffset = Offset + alignTo(uint64_t(NameSize), 4);
    Offset = ValueOffset + alignTo(uint64_t(Size), 4);
    uint32_t Value = Data.getU32(&ValueOffset);
    for (const Device &D : getDevices())
      if ((Kind == NoteProduct && Value == D.ProductFamily) ||
          (Kind == NoteConfig && Value == D.ProductConfig))
        Found = &D;
  }
  return Found;
}

void Gen::disassembleZebin(StringRef Zebin, MCStreamer &Out) {
  Expected<std::vector<Section>> Sections = readSections(Zebin);
  if (!Sections)
    return Out.getContext().reportError(SMLoc(),
                                        toString(Sections.takeError()));
  readLineTable(*Sections);
  const Section *ZeInfo = findSection(*Sections, ZeInfoSection);
  StringMap<KernelInfo> Kernels =
      readZeInfo(ZeInfo ? toStringRef(ZeInfo->Bytes) : "");

  if (const Section *Options = findSection(*Sections, OptionsSection))
    GenTargetStreamer::get(Out).emitBuildOptions(
        toStringRef(Options->Bytes).rtrim('\0'));
  Disassembler Printer(Out);
  for (const Section &S : *Sections) {
    StringRef Name = S.Name;
    if (!Name.consume_front(KernelSectionPrefix) &&
        (Name != ".text" || S.Bytes.empty()))
      continue;
    KernelInfo &Info = Kernels[Name];
    Info.Name = Name;
    Printer.printKernel(S, Info);
  }
  for (const SegmentNames &Names : Segments)
    if (const Section *Data = findSection(*Sections, Names.Section))
      Printer.printData(*Data, Names);
  if (ZeInfo)
    printHostNames(toStringRef(ZeInfo->Bytes), GenTargetStreamer::get(Out));
}

void Gen::disassembleCode(StringRef Code, MCStreamer &Out) {
  Section S;
  S.Bytes = arrayRefFromStringRef(Code);
  Disassembler(Out).printKernel(S, {"main", {}});
}
