// Reads the ELF container of a zebin, and refuses what Intel's driver refuses.

#include "Zebin.h"
#include <cstring>
#include <elf.h>
#include <stdexcept>

using namespace gensim;

constexpr uint16_t MachineIntelGT = 205;
constexpr uint16_t TypeZebinExecutable = 0xFF12;
constexpr uint32_t SectionSPIRV = 0xFF000009;
constexpr uint32_t SectionZeInfo = 0xFF000011;
constexpr uint32_t SectionMisc = 0xFF000014;
/// The last of the vendor's section types, which follow SectionZeInfo.
constexpr uint32_t SectionLastKnown = 0xFF000015;
constexpr uint64_t MaxZeroBytes = uint64_t(1) << 32;

[[noreturn]] static void fail(const std::string &Why) {
  throw std::runtime_error(Why);
}

static std::string_view slice(std::string_view Bytes, uint64_t Offset,
                              uint64_t Size, const char *What) {
  if (Offset > Bytes.size() || Size > Bytes.size() - Offset)
    fail(std::string(What) + " is out of bounds");
  return Bytes.substr(Offset, Size);
}

template <typename T>
static T readAt(std::string_view Bytes, uint64_t Offset, const char *What) {
  T Value;
  std::memcpy(&Value, slice(Bytes, Offset, sizeof(T), What).data(), sizeof(T));
  return Value;
}

static std::string_view stringAt(std::string_view Table, uint64_t Offset) {
  size_t End = Table.find('\0', Offset);
  if (End == std::string_view::npos)
    fail("a name is out of bounds");
  return Table.substr(Offset, End - Offset);
}

static bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
}

namespace {

struct Section {
  Elf64_Shdr Header;
  std::string_view Name, Bytes;
  /// Where the section was placed, if it is loaded.
  Segment *Home = nullptr;
  SegmentKind Kind = SegmentKind::Kernel;
  uint64_t OffsetInHome = 0;
};

class Reader {
public:
  Zebin read(std::string_view File);

private:
  void readSectionTable(std::string_view File);
  const Section &getSection(uint64_t Index) const;
  void readKernels();
  void readNotes(std::string_view Notes);
  void place(Section &S, SegmentKind Kind, Segment &Home);
  void placeByName(Section &S);
  void readVariables(const Section &Symbols);
  void readRelocations(const Section &Table);

  std::vector<Section> Sections;
  Zebin Result;
};

} // namespace

const Section &Reader::getSection(uint64_t Index) const {
  if (Index >= Sections.size())
    fail("a section index is out of bounds");
  return Sections[Index];
}

void Reader::readSectionTable(std::string_view File) {
  if (!startsWith(File, ELFMAG))
    fail("not an ELF file");
  auto Header = readAt<Elf64_Ehdr>(File, 0, "the ELF header");
  if (Header.e_ident[EI_CLASS] != ELFCLASS64 ||
      Header.e_ident[EI_DATA] != ELFDATA2LSB ||
      Header.e_machine != MachineIntelGT ||
      (Header.e_type != ET_REL && Header.e_type != TypeZebinExecutable))
    fail("not a 64-bit object for Intel graphics");
  std::string_view Table =
      slice(File, Header.e_shoff, Header.e_shnum * sizeof(Elf64_Shdr),
            "the section table");
  uint64_t TotalBytes = 0;
  for (size_t At = 0; At != Table.size(); At += sizeof(Elf64_Shdr)) {
    Section &S = Sections.emplace_back();
    S.Header = readAt<Elf64_Shdr>(Table, At, "a section header");
    if (S.Header.sh_type != SHT_NOBITS && S.Header.sh_type != SHT_NULL)
      S.Bytes = slice(File, S.Header.sh_offset, S.Header.sh_size, "a section");
    if ((TotalBytes += S.Bytes.size()) > File.size())
      fail("sections overlap");
  }
  for (Section &S : Sections)
    S.Name = stringAt(getSection(Header.e_shstrndx).Bytes, S.Header.sh_name);
}

void Reader::readKernels() {
  for (const Section &S : Sections) {
    if (S.Header.sh_type != SectionZeInfo)
      continue;
    std::string Error;
    std::optional<ZeInfo> Info = parseZeInfo(S.Bytes, Error);
    if (!Info)
      fail(Error);
    static_cast<ZeInfo &>(Result) = std::move(*Info);
    Result.KernelCode.resize(Result.Kernels.size());
    return;
  }
  fail("there is no .ze_info section");
}

void Reader::readNotes(std::string_view Notes) {
  auto Padded = [](uint64_t Size) { return (Size + 3) & ~uint64_t(3); };
  for (uint64_t At = 0; At < Notes.size();) {
    auto Note = readAt<Elf64_Nhdr>(Notes, At, "a note");
    At += sizeof(Note);
    std::string_view Owner = slice(Notes, At, Note.n_namesz, "a note");
    At += Padded(Note.n_namesz);
    std::string_view Value = slice(Notes, At, Note.n_descsz, "a note");
    At += Padded(Note.n_descsz);
    if (!startsWith(Owner, "IntelGT"))
      continue;
    uint32_t *Field = Note.n_type == 1   ? &Result.ProductFamily
                      : Note.n_type == 2 ? &Result.CoreFamily
                      : Note.n_type == 6 ? &Result.ProductConfig
                                         : nullptr;
    if (Field)
      *Field = readAt<uint32_t>(Value, 0, "a note");
    // Bits 23:21 of the target's flags name the generator.
    if (Note.n_type == 3)
      Result.IsFromIntelCompiler =
          (readAt<uint32_t>(Value, 0, "a note") >> 21 & 7) == 1;
  }
}

void Reader::place(Section &S, SegmentKind Kind, Segment &Home) {
  S.Home = &Home;
  S.Kind = Kind;
  if (S.Header.sh_type == SHT_NOBITS) {
    if (Home.ZeroBytes || S.Header.sh_size > MaxZeroBytes)
      fail("section " + std::string(S.Name) + " is repeated or too large");
    // The driver puts the zeros straight after the initialized data.
    S.OffsetInHome = Home.Bytes.size();
    Home.ZeroBytes = S.Header.sh_size;
  } else if (!S.Bytes.empty()) {
    if (!Home.Bytes.empty())
      fail("section " + std::string(S.Name) + " is repeated");
    Home.Bytes.assign(S.Bytes.begin(), S.Bytes.end());
  }
}

void Reader::placeByName(Section &S) {
  auto PlaceShared = [&](SegmentKind Kind) {
    place(S, Kind, Result.Shared[unsigned(Kind)]);
  };
  bool IsZero = S.Header.sh_type == SHT_NOBITS;
  if (S.Name == (IsZero ? ".bss.const" : ".data.const"))
    return PlaceShared(SegmentKind::Constants);
  if (S.Name == (IsZero ? ".bss.global" : ".data.global"))
    return PlaceShared(SegmentKind::Globals);
  if (IsZero || startsWith(S.Name, ".debug_"))
    return;
  if (S.Name == ".data.const.string")
    return PlaceShared(SegmentKind::Strings);
  if (S.Name == ".text")
    return PlaceShared(SegmentKind::Functions);

  constexpr std::string_view Prefix = ".text.";
  if (!startsWith(S.Name, Prefix))
    fail("unknown section '" + std::string(S.Name) + "'");
  std::string_view Name = S.Name.substr(Prefix.size());
  if (Name == FunctionHolderName)
    return PlaceShared(SegmentKind::Functions);
  for (size_t I = 0; I != Result.Kernels.size(); ++I)
    if (Result.Kernels[I].Name == Name)
      place(S, SegmentKind::Kernel, Result.KernelCode[I]);
}

void Reader::readVariables(const Section &Symbols) {
  std::string_view Names = getSection(Symbols.Header.sh_link).Bytes;
  for (uint64_t At = 0; At < Symbols.Bytes.size(); At += sizeof(Elf64_Sym)) {
    auto Symbol = readAt<Elf64_Sym>(Symbols.Bytes, At, "a symbol");
    if (!Symbol.st_size || Symbol.st_shndx >= Sections.size())
      continue;
    const Section &S = Sections[Symbol.st_shndx];
    if (!S.Home || S.Kind > SegmentKind::Globals)
      continue;
    std::string Name(stringAt(Names, Symbol.st_name));
    if (Symbol.st_value > S.Header.sh_size ||
        Symbol.st_size > S.Header.sh_size - Symbol.st_value)
      fail("variable '" + Name + "' is out of bounds");
    Result.Variables[Name] = {S.Kind, S.OffsetInHome + Symbol.st_value,
                              Symbol.st_size};
  }
}

void Reader::readRelocations(const Section &Table) {
  const Section &Patched = getSection(Table.Header.sh_info);
  bool IsLineTable = Patched.Name == ".debug_line";
  if (IsLineTable)
    Result.Lines.Bytes = Patched.Bytes;
  else if (!Patched.Home)
    return;
  const Section &Symbols = getSection(Table.Header.sh_link);
  bool HasAddend = Table.Header.sh_type == SHT_RELA;
  for (uint64_t At = 0; At < Table.Bytes.size();
       At += HasAddend ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel)) {
    auto Entry = readAt<Elf64_Rel>(Table.Bytes, At, "a relocation");
    uint64_t Addend =
        HasAddend ? readAt<Elf64_Rela>(Table.Bytes, At, "a relocation").r_addend
                  : 0;
    auto Symbol = readAt<Elf64_Sym>(
        Symbols.Bytes, ELF64_R_SYM(Entry.r_info) * sizeof(Elf64_Sym),
        "a symbol");
    if (IsLineTable) {
      const Section &Text = getSection(Symbol.st_shndx);
      if (Text.Home && Text.Kind == SegmentKind::Kernel)
        Result.Lines.Addresses[Entry.r_offset] = {
            size_t(Text.Home - Result.KernelCode.data()),
            Symbol.st_value + Addend};
      continue;
    }
    std::string Name(
        stringAt(getSection(Symbols.Header.sh_link).Bytes, Symbol.st_name));
    uint32_t Type = ELF64_R_TYPE(Entry.r_info);
    // This one stays zero unless implicit arguments precede the payload.
    if (Type == 0 || Name == "__INTEL_PATCH_CROSS_THREAD_OFFSET_OFF_R0")
      continue;
    if (Type > uint32_t(Relocation::Kind::High32))
      fail("unknown relocation type " + std::to_string(Type));
    auto Kind = Relocation::Kind(Type);
    slice(Patched.Bytes, Entry.r_offset,
          Kind == Relocation::Kind::Address ? 8 : 4, "a relocation");

    const Section &Target = getSection(Symbol.st_shndx);
    if (!Target.Home ||
        (Target.Kind == SegmentKind::Kernel && Target.Home != Patched.Home))
      fail("unresolved symbol '" + Name + "'");
    // In data, the driver adds the address to what is there.
    if (Patched.Kind < SegmentKind::Functions)
      Addend += Kind == Relocation::Kind::Address
                    ? readAt<uint64_t>(Patched.Bytes, Entry.r_offset, "data")
                    : uint64_t(readAt<uint32_t>(Patched.Bytes, Entry.r_offset,
                                                "data"))
                          << (Kind == Relocation::Kind::High32 ? 32 : 0);
    Patched.Home->Relocations.push_back(
        {Kind, Entry.r_offset, Target.Kind,
         Target.OffsetInHome + Symbol.st_value + Addend});
  }
}

Zebin Reader::read(std::string_view File) {
  readSectionTable(File);
  readKernels();
  for (Section &S : Sections) {
    switch (uint32_t Type = S.Header.sh_type) {
    case SHT_PROGBITS:
      placeByName(S);
      break;
    case SHT_NOTE:
      if (S.Name == ".note.intelgt.compat")
        readNotes(S.Bytes);
      break;
    case SectionMisc:
      if (S.Name == ".misc.buildOptions")
        Result.BuildOptions = S.Bytes.substr(0, S.Bytes.find('\0'));
      break;
    case SHT_NULL:
    case SHT_NOBITS:
    case SHT_SYMTAB:
    case SHT_STRTAB:
    case SHT_REL:
    case SHT_RELA:
    case SectionSPIRV:
      break;
    default:
      if (Type < SectionZeInfo || Type > SectionLastKnown)
        fail("section '" + std::string(S.Name) + "' has an unknown type");
    }
  }
  for (Section &S : Sections)
    if (S.Header.sh_type == SHT_NOBITS)
      placeByName(S);
  for (const Section &S : Sections)
    if (S.Header.sh_type == SHT_REL || S.Header.sh_type == SHT_RELA)
      readRelocations(S);
    else if (S.Header.sh_type == SHT_SYMTAB)
      readVariables(S);
  for (size_t I = 0; I != Result.Kernels.size(); ++I)
    if (Result.KernelCode[I].Bytes.empty())
      fail("kernel '" + Result.Kernels[I].Name + "' has no code");
  return std::move(Result);
}

std::optional<Zebin> Zebin::parse(std::string_view File, std::string &Error) {
  try {
    return Reader().read(File);
  } catch (const std::runtime_error &Problem) {
    Error = Problem.what();
    return std::nullopt;
  }
}

bool Zebin::runsOn(const Device &Dev) const {
  if (ProductConfig)
    return ProductConfig == Dev.ProductConfig ||
           (Dev.Name == "lnl" &&
            ProductConfig == findDevice("bmg")->ProductConfig);
  return (ProductFamily || CoreFamily) &&
         (!ProductFamily || ProductFamily == Dev.ProductFamily) &&
         (!CoreFamily || CoreFamily == Dev.CoreFamily);
}
