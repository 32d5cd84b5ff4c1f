// Sections are added at the end of a file, so that nothing in it moves.

#include "Elf.h"
#include <algorithm>
#include <elf.h>

using namespace genigc;

static std::vector<Elf64_Shdr> readTable(std::string_view File) {
  auto Header = readAt<Elf64_Ehdr>(File, 0);
  if (Header.e_shstrndx >= Header.e_shnum)
    throw Unsupported("the input is a damaged ELF file");
  std::string_view Bytes =
      slice(File, Header.e_shoff, Header.e_shnum * sizeof(Elf64_Shdr));
  std::vector<Elf64_Shdr> Table(Header.e_shnum);
  std::memcpy(Table.data(), Bytes.data(), Bytes.size());
  return Table;
}

bool genigc::isElf(std::string_view File) {
  return File.substr(0, SELFMAG) == ELFMAG &&
         readAt<uint8_t>(File, EI_CLASS) == ELFCLASS64;
}

std::vector<Section> genigc::readSections(std::string_view File) {
  std::vector<Elf64_Shdr> Table = readTable(File);
  auto GetBytes = [&](const Elf64_Shdr &Entry) {
    return slice(File, Entry.sh_offset,
                 Entry.sh_type == SHT_NOBITS ? 0 : Entry.sh_size);
  };
  std::string_view Names =
      GetBytes(Table[readAt<Elf64_Ehdr>(File, 0).e_shstrndx]);
  std::vector<Section> Sections;
  for (const Elf64_Shdr &Entry : Table) {
    // The driver's files have no names.
    std::string_view Name =
        Names.substr(std::min<size_t>(Entry.sh_name, Names.size()));
    Sections.push_back(
        {Entry.sh_type, Name.substr(0, Name.find('\0')), GetBytes(Entry)});
  }
  return Sections;
}

std::string genigc::addSections(std::string_view File,
                                const std::vector<Section> &Added) {
  auto Header = readAt<Elf64_Ehdr>(File, 0);
  std::vector<Elf64_Shdr> Table = readTable(File);
  std::vector<Section> Present = readSections(File);
  std::string Names(Present[Header.e_shstrndx].Bytes), Result(File);
  auto Pad = [&] {
    Result.append(-Result.size() % alignof(Elf64_Shdr), '\0');
    return Result.size();
  };
  auto Fill = [&](Elf64_Shdr &Entry, std::string_view Bytes) {
    Entry.sh_offset = Pad();
    Entry.sh_size = Bytes.size();
    Result += Bytes;
  };

  for (const Section &New : Added) {
    auto Old = std::find_if(Present.begin(), Present.end(),
                            [&](auto &S) { return S.Name == New.Name; });
    if (Old != Present.end()) {
      Fill(Table[Old - Present.begin()], New.Bytes);
      continue;
    }
    Elf64_Shdr &Entry = Table.emplace_back();
    Entry.sh_type = New.Type;
    Entry.sh_name = Names.size();
    Names.append(New.Name).push_back('\0');
    Fill(Entry, New.Bytes);
  }
  Fill(Table[Header.e_shstrndx], Names);

  Header.e_shoff = Pad();
  Header.e_shnum = Table.size();
  for (const Elf64_Shdr &Entry : Table)
    append(Result, Entry);
  std::memcpy(Result.data(), &Header, sizeof(Header));
  return Result;
}
