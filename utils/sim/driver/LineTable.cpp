// Runs the line-number programs of .debug_line up to the wanted instruction.

#include "LineTable.h"
#include <optional>
#include <vector>

using namespace gensim;

namespace {

/// Reads zeros past the end, so that damage can only give a wrong line.
class Cursor {
public:
  explicit Cursor(std::string_view Bytes) : Rest(Bytes) {}

  bool atEnd() const { return Rest.empty(); }
  const char *position() const { return Rest.data(); }
  std::string_view take(uint64_t Size) {
    std::string_view Front = Rest.substr(0, Size);
    Rest.remove_prefix(Front.size());
    return Front;
  }
  uint64_t fixed(unsigned Size) {
    uint64_t Value = 0;
    take(Size).copy(reinterpret_cast<char *>(&Value), Size);
    return Value;
  }
  uint64_t leb128(bool Signed = false) {
    uint64_t Value = 0, Byte = 0x80;
    unsigned Shift = 0;
    for (; Byte & 0x80 && Shift < 64; Shift += 7) {
      Byte = fixed(1);
      Value |= (Byte & 0x7F) << Shift;
    }
    return Signed && Shift < 64 && Byte & 0x40 ? Value | ~0ull << Shift : Value;
  }
  std::string_view string() {
    std::string_view Text = take(Rest.find('\0'));
    take(1);
    return Text;
  }

private:
  std::string_view Rest;
};

struct Header {
  uint64_t AddressStep, LineRange, OpcodeBase;
  int8_t LineBase;
  std::string_view OperandCounts;
  std::vector<std::string> Files;
};

struct Row {
  CodeLocation At = {SIZE_MAX, 0};
  uint64_t File = 1, Line = 1, Column = 0;
};

enum Opcode {
  Extended,
  Copy,
  AdvancePC,
  AdvanceLine,
  SetFile,
  SetColumn,
  ConstAddPC = 8,
  FixedAdvancePC
};

enum ExtendedOpcode { EndSequence = 1, SetAddress };

} // namespace

static std::optional<Header> readHeader(Cursor &Unit) {
  uint64_t Version = Unit.fixed(2);
  Cursor In(Unit.take(Unit.fixed(4)));
  Header H;
  H.AddressStep = In.fixed(1);
  In.take(Version == 4 ? 2 : 1);
  H.LineBase = In.fixed(1);
  H.LineRange = In.fixed(1);
  H.OpcodeBase = In.fixed(1);
  H.OperandCounts = In.take(H.OpcodeBase - 1);
  if (Version < 2 || Version > 4 || !H.LineRange ||
      H.OperandCounts.size() != H.OpcodeBase - 1)
    return std::nullopt;
  std::vector<std::string_view> Folders;
  for (std::string_view Name; !(Name = In.string()).empty();)
    Folders.push_back(Name);
  for (std::string_view Name; !(Name = In.string()).empty();) {
    std::string &Path = H.Files.emplace_back();
    if (uint64_t Folder = In.leb128() - 1; Folder < Folders.size())
      Path.append(Folders[Folder]).append("/");
    Path += Name;
    // The time and the size of the file.
    In.leb128();
    In.leb128();
  }
  return H;
}

/// Carries out an opcode that adds no row to the table.
static void update(Row &State, uint64_t Op, const Header &H, Cursor &Unit) {
  switch (Op) {
  case AdvancePC:
    State.At.Offset += Unit.leb128() * H.AddressStep;
    break;
  case AdvanceLine:
    State.Line += Unit.leb128(true);
    break;
  case SetFile:
    State.File = Unit.leb128();
    break;
  case SetColumn:
    State.Column = Unit.leb128();
    break;
  case ConstAddPC:
    State.At.Offset += (255 - H.OpcodeBase) / H.LineRange * H.AddressStep;
    break;
  case FixedAdvancePC:
    State.At.Offset += Unit.fixed(2);
    break;
  default:
    for (uint8_t Left = H.OperandCounts[Op - 1]; Left; --Left)
      Unit.leb128();
  }
}

static std::optional<Row> findRow(const LineTable &Table, const Header &H,
                                  Cursor &Unit, CodeLocation Where) {
  Row State, Previous;
  while (!Unit.atEnd()) {
    uint64_t Op = Unit.fixed(1);
    if (Op == Extended) {
      Cursor Operands(Unit.take(Unit.leb128()));
      uint64_t Kind = Operands.fixed(1);
      auto Address =
          Table.Addresses.find(Operands.position() - Table.Bytes.data());
      if (Kind == SetAddress && Address != Table.Addresses.end())
        State.At = Address->second;
      if (Kind != EndSequence)
        continue;
    } else if (Op >= H.OpcodeBase) {
      State.At.Offset += (Op - H.OpcodeBase) / H.LineRange * H.AddressStep;
      State.Line += H.LineBase + (Op - H.OpcodeBase) % H.LineRange;
    } else if (Op != Copy) {
      update(State, Op, H, Unit);
      continue;
    }
    if (Previous.At.Kernel == Where.Kernel &&
        Previous.At.Offset <= Where.Offset && Where.Offset < State.At.Offset)
      return Previous;
    if (Op == Extended)
      State = Row();
    Previous = State;
  }
  return std::nullopt;
}

std::string LineTable::describe(CodeLocation Where) const {
  for (Cursor All(Bytes); !All.atEnd();) {
    Cursor Unit(All.take(All.fixed(4)));
    std::optional<Header> H = readHeader(Unit);
    std::optional<Row> Found =
        H ? findRow(*this, *H, Unit, Where) : std::nullopt;
    if (Found && Found->Line && Found->File - 1 < H->Files.size())
      return H->Files[Found->File - 1] + ":" + std::to_string(Found->Line) +
             ":" + std::to_string(Found->Column);
  }
  return "";
}
