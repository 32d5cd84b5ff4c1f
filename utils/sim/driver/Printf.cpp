// Decodes the printf buffer of Intel's driver. A record is the address of its
// format, then a type tag and a value for each conversion, padded to dwords.
// The kernel wrote all of it, so none of it reaches the C library unchecked.

#include "Printf.h"
#include <algorithm>
#include <cstdio>
#include <cstring>

using namespace gensim;

namespace {

enum class ValueKind { Invalid, Integer, Real, Address };

struct TagInfo {
  ValueKind Kind;
  unsigned Bytes;
  bool IsVector = false;
};

struct Conversion {
  /// The percent sign, the flags, the width and the precision.
  std::string Prefix;
  unsigned IntegerBits;
  char Specifier;
};

class Decoder {
public:
  Decoder(std::string_view Records, const AddressSpace &Memory)
      : Records(Records), Memory(Memory) {}
  std::string run(size_t HeaderBytes);

private:
  std::string_view take(size_t Bytes);
  uint64_t takeValue(unsigned Bytes);
  std::string_view findString(uint64_t Address) const;
  template <typename T> void print(const std::string &Format, T Value);
  void printValue(const Conversion &How, TagInfo Tag, uint64_t Bits);
  void printArgument(const Conversion &How);
  void printRecord(std::string_view Format);

  std::string_view Records;
  const AddressSpace &Memory;
  std::string Text;
};

} // namespace

constexpr TagInfo Tags[] = {
    {ValueKind::Invalid, 0},       {ValueKind::Integer, 1},
    {ValueKind::Integer, 2},       {ValueKind::Integer, 4},
    {ValueKind::Real, 4},          {ValueKind::Address, 8},
    {ValueKind::Integer, 8},       {ValueKind::Address, 8},
    {ValueKind::Real, 8},          {ValueKind::Integer, 1, true},
    {ValueKind::Integer, 2, true}, {ValueKind::Integer, 4, true},
    {ValueKind::Integer, 8, true}, {ValueKind::Real, 4, true},
    {ValueKind::Real, 8, true}};

/// Stands in place of a format when the next record did not fit.
constexpr uint64_t OverflowMark = 0xFFFFFFFF;
/// Marks a format that follows in the buffer; the other bits are its length.
constexpr uint64_t InlineFormatBit = uint64_t(1) << 63;

static bool isOneOf(char C, std::string_view Set) {
  return Set.find(C) != std::string_view::npos;
}

static std::string_view takeWhile(std::string_view &Text,
                                  std::string_view Set) {
  std::string_view Front = Text.substr(0, Text.find_first_not_of(Set));
  Text.remove_prefix(Front.size());
  return Front;
}

/// Consumes what follows a percent sign.
static Conversion parseConversion(std::string_view &Format) {
  auto TakeNumber = [&] {
    return takeWhile(Format, "0123456789").substr(0, 4);
  };
  Conversion Result = {"%", 32, '\0'};
  Result.Prefix += takeWhile(Format, "-+ #0");
  Result.Prefix += TakeNumber();
  if (!takeWhile(Format, ".").empty())
    Result.Prefix.append(".").append(TakeNumber());
  if (!takeWhile(Format, "v").empty())
    TakeNumber();
  std::string_view Length = takeWhile(Format, "hlzt");
  if (!Length.empty() && Length != "hl")
    Result.IntegerBits = Length == "hh" ? 8 : Length == "h" ? 16 : 64;
  if (!Format.empty()) {
    Result.Specifier = Format.front();
    Format.remove_prefix(1);
  }
  return Result;
}

std::string_view Decoder::take(size_t Bytes) {
  std::string_view Front = Records.substr(0, Bytes);
  Records.remove_prefix(Front.size());
  return Front;
}

uint64_t Decoder::takeValue(unsigned Bytes) {
  uint64_t Value = 0;
  take(Bytes).copy(reinterpret_cast<char *>(&Value), Bytes);
  return Value;
}

std::string_view Decoder::findString(uint64_t Address) const {
  const Mapping *Home = Memory.find(Address);
  if (!Home)
    return "(null)";
  std::string_view Rest(reinterpret_cast<const char *>(Home->Data), Home->Size);
  Rest.remove_prefix(Address - Home->Address);
  return Rest.substr(0, Rest.find('\0'));
}

template <typename T> void Decoder::print(const std::string &Format, T Value) {
  int Length = std::snprintf(nullptr, 0, Format.c_str(), Value);
  if (Length <= 0)
    return;
  Text.resize(Text.size() + Length);
  std::snprintf(&Text[Text.size() - Length], Length + 1, Format.c_str(), Value);
}

void Decoder::printValue(const Conversion &How, TagInfo Tag, uint64_t Bits) {
  auto Extend = [](uint64_t Value, unsigned Width, bool Signed) -> long long {
    Value <<= 64 - Width;
    return Signed ? int64_t(Value) >> (64 - Width) : Value >> (64 - Width);
  };
  char Specifier = How.Specifier;
  if (isOneOf(Specifier, "diouxX"))
    print(How.Prefix + "ll" + Specifier,
          Extend(Extend(Bits, 8 * Tag.Bytes, true), How.IntegerBits,
                 isOneOf(Specifier, "di")));
  else if (isOneOf(Specifier, "aAeEfFgG"))
    print(How.Prefix + Specifier,
          Tag.Bytes == 4 ? __builtin_bit_cast(float, uint32_t(Bits))
                         : __builtin_bit_cast(double, Bits));
  else if (Specifier == 'c')
    print(How.Prefix + Specifier, int(Bits));
  else if (Specifier == 'p')
    print(How.Prefix + Specifier, reinterpret_cast<void *>(Bits));
  else if (Specifier == 's')
    print(How.Prefix + Specifier,
          std::string(findString(Tag.Kind == ValueKind::Address ? Bits : 0))
              .c_str());
}

void Decoder::printArgument(const Conversion &How) {
  uint64_t Index = takeValue(4);
  if (Index >= std::size(Tags) || Tags[Index].Kind == ValueKind::Invalid)
    return;
  TagInfo Tag = Tags[Index];
  uint64_t Count = Tag.IsVector ? std::min<uint64_t>(takeValue(4), 16) : 1;
  for (uint64_t I = 0; I != Count; ++I) {
    if (I)
      Text += ',';
    printValue(How, Tag, takeValue(Tag.Bytes));
  }
  // Narrow elements are packed, and the padding of each follows the last.
  take((std::max(Tag.Bytes, 4u) - Tag.Bytes) * Count);
}

void Decoder::printRecord(std::string_view Format) {
  for (size_t At; (At = Format.find('%')) != std::string_view::npos;) {
    Text += Format.substr(0, At);
    Format.remove_prefix(At + 1);
    Conversion How = parseConversion(Format);
    if (How.Specifier == '%')
      Text += '%';
    else
      printArgument(How);
  }
  Text += Format;
}

std::string Decoder::run(size_t HeaderBytes) {
  take(HeaderBytes);
  size_t End = takeValue(4), Start = HeaderBytes + 4;
  Records = Records.substr(0, std::max(End, Start) - Start);
  while (Records.size() >= 8) {
    uint64_t Format = takeValue(8);
    if (Format == OverflowMark)
      break;
    if (Format & InlineFormatBit) {
      std::string_view Inline = take((size_t(uint32_t(Format)) + 3) & ~3);
      printRecord(Inline.substr(0, Inline.find('\0')));
    } else if (Format) {
      printRecord(findString(Format));
    }
  }
  return std::move(Text);
}

std::string gensim::formatPrintfBuffer(std::string_view Buffer,
                                       const AddressSpace &Memory,
                                       size_t HeaderBytes) {
  return Decoder(Buffer, Memory).run(HeaderBytes);
}
