// Parses a file of assembly: its labels, and the directives in its comments.
// docs/assembly.md lists them.

#include "MC/GenMCTargetDesc.h"
#include "MC/GenTargetStreamer.h"
#include "MC/Reader/Cursor.h"
#include "MC/Syntax.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCSymbol.h"
#include <variant>

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral DirectivePrefix = "//.";

/// The lines that are not empty, whether they end in LF, CR or both.
static SmallVector<StringRef, 0> splitLines(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  SmallVector<StringRef, 0> Lines;
  SplitString(Text, Lines, "\r\n");
  return Lines;
}

StringRef Gen::findDeviceDirective(StringRef Text) {
  for (StringRef Line : splitLines(Text))
    if (Line = Line.ltrim(); Line.consume_front("//.device"))
      return Line.ltrim().take_while(isWordChar);
  return "";
}

namespace {
/// Is kept until it ends, since directives may describe it anywhere in it.
struct Kernel {
  struct Location {
    std::string File;
    unsigned Line, Column;
  };
  struct Label {
    MCSymbol *Symbol = nullptr;
    bool IsDefined = false;
  };

  SMLoc Loc;
  KernelInfo Info;
  std::vector<std::variant<MCInst, MCSymbol *, Location>> Items;
  /// The keys point into the source.
  MapVector<StringRef, Label> Labels;
  unsigned Bytes = 0;
  unsigned NumArguments = 0;
};

class ProgramParser {
  MCStreamer &Out;
  GenTargetStreamer &Program;
  MCContext &Ctx;
  const MCSubtargetInfo &STI;
  const Device &D;
  const bool Compact;

  std::optional<Kernel> Current;
  /// The segment of the variable that is being defined.
  std::optional<Segment> InObject;
  bool HasOptions = false;
  uint64_t DataBytes = 0;
  std::string File;
  StringSet<> KernelNames, ObjectNames;
  std::vector<std::pair<const MCSymbol *, SMLoc>> References;

  Kernel &getKernel(Cursor &In);
  Kernel::Label &getLabel(StringRef Name);
  void beginKernel(Cursor &In, const std::string &Name);
  void endKernelOrObject();
  bool define(Cursor &In, StringSet<> &Names, StringRef Name);
  bool reserve(Cursor &In, uint64_t Bytes, bool AreZeros = false);

  const MCExpr *readAddress(Cursor &In);
  void parseEntries(Cursor &In, InfoRecord &Record);
  void parseObject(Cursor &In, Segment Where);
  void parseValues(Cursor &In, unsigned Size);
  bool parseKernelDirective(Cursor &In, StringRef Name);
  bool parseDataDirective(Cursor &In, StringRef Name);
  void parseDirective(Cursor &In);
  void parseRelocation(Cursor &In, MCInst &I);
  void parseCode(Cursor &In);

public:
  ProgramParser(MCStreamer &Out, const MCSubtargetInfo &STI, bool Compact)
      : Out(Out), Program(GenTargetStreamer::get(Out)), Ctx(Out.getContext()),
        STI(STI), D(getDevice(STI)), Compact(Compact) {}

  void run(StringRef Text);
};
} // namespace

bool ProgramParser::define(Cursor &In, StringSet<> &Names, StringRef Name) {
  if (Name.empty() || Name.contains('\0'))
    In.fail("this is not a name");
  else if (KernelNames.contains(Name) || ObjectNames.contains(Name))
    In.fail("'" + Name + "' is already defined");
  else
    Names.insert(Name);
  return !In.hasFailed();
}

void ProgramParser::beginKernel(Cursor &In, const std::string &Name) {
  endKernelOrObject();
  define(In, KernelNames, Name);
  Current = Kernel();
  Current->Loc = In.getLoc();
  Current->Info.Name = Name;
  Current->Info.add(InfoKind::Environment)
      .set("simd_size", 16)
      .set("grf_count", 128);
}

/// A bare listing is one kernel.
Kernel &ProgramParser::getKernel(Cursor &In) {
  if (!Current) {
    if (!KernelNames.empty() || InObject)
      In.fail("this belongs after a //.kernel directive");
    beginKernel(In, "main");
  }
  return *Current;
}

Kernel::Label &ProgramParser::getLabel(StringRef Name) {
  Kernel::Label &L = Current->Labels[Name];
  if (!L.Symbol)
    L.Symbol = Out.hasRawTextSupport() ? Ctx.createLocalSymbol(Name)
                                       : Ctx.createTempSymbol();
  return L;
}

void ProgramParser::endKernelOrObject() {
  if (std::exchange(InObject, std::nullopt) && !Ctx.hadError())
    Program.endObject();
  if (!Current)
    return;
  for (auto &[Name, Label] : Current->Labels)
    if (!Label.IsDefined)
      Ctx.reportError(SMLoc::getFromPointer(Name.data()),
                      "this kernel has no label '" + Name + "'");
  if (!Ctx.hadError())
    if (Error E = Current->Info.verify())
      Ctx.reportError(Current->Loc, toString(std::move(E)));

  if (!Ctx.hadError()) {
    Program.beginKernel(Current->Info);
    for (const auto &Item : Current->Items)
      if (auto *I = std::get_if<MCInst>(&Item))
        Out.emitInstruction(*I, STI);
      else if (auto *Loc = std::get_if<Kernel::Location>(&Item))
        Program.emitLocation(Loc->File, Loc->Line, Loc->Column);
      else
        Out.emitLabel(std::get<MCSymbol *>(Item));
    Program.endKernel();
  }
  Current.reset();
}

const MCExpr *ProgramParser::readAddress(Cursor &In) {
  // LLVM's printer puts parentheses around some names and sums.
  while (In.consume("(")) {
  }
  SMLoc Loc = In.getLoc();
  std::string Name = In.readWord();
  uint64_t Addend = 0;
  while (In.rest().starts_with("-") || In.rest().starts_with("+") ||
         In.rest().starts_with(")"))
    if (!In.consume(")")) {
      In.consume("+");
      Addend += In.readSigned(64);
    }
  if (Name.empty())
    In.fail("expected a variable", Loc);
  if (In.hasFailed())
    return nullptr;
  References.push_back({Ctx.getOrCreateSymbol(Name), Loc});
  const MCExpr *Address = MCSymbolRefExpr::create(References.back().first, Ctx);
  return !Addend ? Address
                 : MCBinaryExpr::createAdd(
                       Address, MCConstantExpr::create(Addend, Ctx), Ctx);
}

void ProgramParser::parseEntries(Cursor &In, InfoRecord &Record) {
  while (!In.atEnd()) {
    SMLoc Loc = In.getLoc();
    InfoRecord::Entry E = {In.readName().str(), {}};
    if (E.Key.empty())
      In.fail("expected a key");
    In.expect("=");
    do
      E.Values.push_back(In.readWord());
    while (In.consume(","));
    if (Error Problem = checkEntry(Record.Kind, E, D))
      In.fail(toString(std::move(Problem)), Loc);
    Record.set(std::move(E));
  }
}

bool ProgramParser::parseKernelDirective(Cursor &In, StringRef Name) {
  for (const InfoKindNames &Names : getInfoKinds())
    if (Name == Names.Directive) {
      parseEntries(In, getKernel(In).Info.add(Names.Kind));
      return true;
    }

  if (Name == "buffer" || Name == "value") {
    Kernel &K = getKernel(In);
    InfoRecord &Record = K.Info.add(InfoKind::Argument);
    Record.set("arg_type", Name == "value" ? "arg_byvalue" : "arg_bypointer")
        .set("offset", In.readUnsigned(UINT16_MAX))
        .set("size", Name == "value" ? 4 : 8)
        .set("arg_index", K.NumArguments++);
    if (Name == "buffer")
      Record.set("addrmode", "stateless")
          .set("addrspace", "global")
          .set("access_type", "readwrite");
    parseEntries(In, Record);
  } else if (Name == "second_entry") {
    Kernel &K = getKernel(In);
    if (K.Bytes % 16)
      In.fail("nops cannot align an entry after an odd number of compacted "
              "instructions");
    for (; !In.hasFailed() && K.Bytes % 64; K.Bytes += 16)
      K.Items.push_back(createNop());
    K.Info.add(InfoKind::Environment)
        .set("offset_to_skip_per_thread_data_load", K.Bytes);
  } else if (Name == "loc") {
    unsigned Line = In.readUnsigned(INT32_MAX);
    unsigned Column = In.atEnd() ? 0 : In.readUnsigned(UINT16_MAX);
    if (File.empty())
      In.fail("//.loc needs a //.file before it");
    getKernel(In).Items.push_back(Kernel::Location{File, Line, Column});
  } else {
    return false;
  }
  return true;
}

/// Whether more data may be emitted.
bool ProgramParser::reserve(Cursor &In, uint64_t Bytes, bool AreZeros) {
  if (!InObject)
    In.fail("data belongs after //.const, //.global or //.string");
  else if (!AreZeros && Segments[unsigned(*InObject)].Follows)
    In.fail("this variable can have only zeros, from //.zero");
  if ((DataBytes += Bytes) > 2 * MaxObjectBytes)
    In.fail("there is too much data");
  return !Ctx.hadError();
}

void ProgramParser::parseObject(Cursor &In, Segment Where) {
  endKernelOrObject();
  InObject = Where;
  std::string Name = In.readWord();
  uint64_t Alignment =
      In.consume("align=") ? In.readUnsigned(MaxObjectBytes) : 4;
  if (!isPowerOf2_64(Alignment))
    In.fail("an alignment is a power of two");
  bool IsExported = In.consume("exported");
  if (define(In, ObjectNames, Name) &&
      reserve(In, Alignment, /*AreZeros=*/true))
    Program.beginObject(Ctx.getOrCreateSymbol(Name), Where, Align(Alignment),
                        IsExported);
}

void ProgramParser::parseValues(Cursor &In, unsigned Size) {
  do {
    if (In.atDigit() || In.rest().starts_with("-") || Size < 4) {
      int64_t Value = In.readSigned(8 * Size);
      if (reserve(In, Size))
        Out.emitIntValue(Value, Size);
    } else if (const MCExpr *Address = readAddress(In); reserve(In, Size)) {
      Out.emitValue(Address, Size);
    }
  } while (In.consume(","));
}

bool ProgramParser::parseDataDirective(Cursor &In, StringRef Name) {
  for (const SegmentNames &Names : Segments)
    if (Name == Names.Directive) {
      parseObject(In, Names.Kind);
      return true;
    }

  if (Name == "host_name") {
    HostName Entry = {In.readWord(), In.readWord()};
    if (!ObjectNames.contains(Entry.Symbol))
      In.fail("no variable '" + Entry.Symbol + "' has been defined");
    else if (Error E = Entry.verify())
      In.fail(toString(std::move(E)));
    else
      Program.emitHostName(Entry);
  } else if (Name == "ascii") {
    std::string Text = In.readWord();
    if (reserve(In, Text.size()))
      Out.emitBytes(Text);
  } else if (Name == "zero") {
    uint64_t Count = In.readUnsigned(MaxObjectBytes);
    uint8_t Fill = In.consume(",") ? In.readSigned(8) : 0;
    if (reserve(In, Count, !Fill))
      Out.emitFill(Count, Fill);
  } else if (unsigned Size = StringSwitch<unsigned>(Name)
                                 .Case("byte", 1)
                                 .Case("short", 2)
                                 .Case("long", 4)
                                 .Case("quad", 8)
                                 .Default(0)) {
    parseValues(In, Size);
  } else {
    return false;
  }
  return true;
}

void ProgramParser::parseDirective(Cursor &In) {
  SMLoc Loc = In.getLoc();
  StringRef Name = In.readName();
  if (Name == "device") {
    Loc = In.getLoc();
    std::string Device = In.readWord();
    if (!findDevice(Device))
      In.fail("unknown device '" + Device + "'", Loc);
    else if (Device != D.Name)
      In.fail("the file is already for " + D.Name, Loc);
  } else if (Name == "options") {
    if (std::exchange(HasOptions, true))
      In.fail("the file already has options", Loc);
    Program.emitBuildOptions(In.readWord());
  } else if (Name == "kernel") {
    beginKernel(In, In.readWord());
  } else if (Name == "file") {
    File = In.readWord();
  } else if (!parseKernelDirective(In, Name) && !parseDataDirective(In, Name)) {
    In.fail("unknown directive '" + Name + "'", Loc);
  }
}

/// Replaces the immediate of \p I by half of an address.
void ProgramParser::parseRelocation(Cursor &In, MCInst &I) {
  SMLoc Loc = In.getLoc();
  StringRef Part = In.readName();
  if (Part != "low" && Part != "high")
    return In.fail("only //.low or //.high may follow an instruction", Loc);
  const MCExpr *Address = readAddress(In);
  MCOperand *Immediate = getRelocatableOperand(I);
  if (!Immediate || Immediate->getImm())
    In.fail("an address needs a 32-bit zero to replace", Loc);
  if (!In.hasFailed())
    *Immediate = MCOperand::createExpr(MCSpecifierExpr::create(
        Address, Part == "low" ? AddressLow : AddressHigh, Ctx));
}

static bool consumeDirectivePrefix(Cursor &In) {
  StringRef Text = In.rest();
  return Text.consume_front(DirectivePrefix) && !Text.empty() &&
         isAlpha(Text.front()) && In.consume(DirectivePrefix);
}

void ProgramParser::parseCode(Cursor &In) {
  Kernel &K = getKernel(In);
  StringRef Text = In.rest();
  if (Text.drop_while([](char C) { return isAlnum(C) || C == '_'; })
          .starts_with(":") &&
      !In.atDigit() && !Text.starts_with(":")) {
    SMLoc Loc = In.getLoc();
    StringRef Name = In.readName();
    In.expect(":");
    Kernel::Label &L = getLabel(Name);
    if (std::exchange(L.IsDefined, true))
      In.fail("the label '" + Name + "' is already defined", Loc);
    K.Items.push_back(L.Symbol);
  }
  if (In.atEnd())
    return;

  std::optional<MCInst> I = parseInstruction(
      In, D, [&](StringRef Name) { return getLabel(Name).Symbol; });
  if (!I)
    return;
  if (consumeDirectivePrefix(In))
    parseRelocation(In, *I);
  if (Compact)
    compact(*I, D);
  K.Bytes += getEncodedSize(*I);
  K.Items.push_back(*I);
}

/// Names what pasting from a page or a terminal leaves, which looks like
/// nothing in a message. Strings and comments may hold anything.
static void refuseInvisible(Cursor &In) {
  StringRef Code =
      In.rest()
          .take_until([](char C) { return C == '"' || C == '/'; })
          .drop_while([](char C) { return isPrint(C) || isSpace(C); });
  if (!Code.empty())
    In.fail(
        "byte 0x" + toHex(Code.take_front()) +
            " is not printable ASCII; is it a no-break space or a colour code?",
        SMLoc::getFromPointer(Code.data()));
}

void ProgramParser::run(StringRef Text) {
  SmallVector<StringRef, 0> Lines = splitLines(Text);
  if (Lines.empty())
    return Ctx.reportError(SMLoc(), "the file is empty");
  for (StringRef Line : Lines) {
    Cursor In(Line, Ctx);
    bool IsDirective = consumeDirectivePrefix(In);
    refuseInvisible(In);
    if (IsDirective && !In.hasFailed())
      parseDirective(In);
    else if (!In.atEnd())
      parseCode(In);
    if (!In.atEnd())
      In.fail("expected the end of the line");
  }
  endKernelOrObject();

  // The driver defines the symbols with Intel's prefix.
  for (auto [Symbol, Loc] : References)
    if (!ObjectNames.contains(Symbol->getName()) &&
        !Symbol->getName().starts_with("__INTEL_"))
      Ctx.reportError(Loc, "there is no variable '" + Symbol->getName() + "'");
}

void Gen::parseProgram(StringRef Text, MCStreamer &Out,
                       const MCSubtargetInfo &STI, bool Compact) {
  ProgramParser(Out, STI, Compact).run(Text);
}
