// Finds the bitcode in a container, and checks the container's hashes.
// object::DXContainer does not serve: it trusts the sizes in a file.

#include "Frontend/DXIL/Container.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/DXContainer.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MD5.h"
#include <cmath>

using namespace llvm;
using namespace llvm::Gen;
using support::endian::read32le;
using support::endian::write32le;

static constexpr size_t BlockBytes = 64;
using Digest = std::array<uint32_t, 4>;

StringRef Gen::getDXILStage(uint64_t Kind) {
  if (Kind <= Triple::Amplification - Triple::Pixel)
    return Triple::getEnvironmentTypeName(dxbc::getShaderStage(Kind));
  return Kind == Triple::Amplification - Triple::Pixel + 1 ? "node" : "unknown";
}

static Error damaged(const Twine &Problem) {
  return createStringError("the container is damaged: " + Problem);
}

template <typename T> static std::optional<T> readStruct(StringRef Bytes) {
  if (Bytes.size() < sizeof(T))
    return std::nullopt;
  T Result;
  memcpy(&Result, Bytes.data(), sizeof(T));
  if (sys::IsBigEndianHost)
    Result.swapBytes();
  return Result;
}

/// The compression function of RFC 1321, which llvm::MD5 keeps to itself.
static void compress(Digest &State, StringRef Blocks) {
  static constexpr int Rotations[4][4] = {
      {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  uint32_t Sines[64];
  for (auto [N, Sine] : enumerate(Sines))
    Sine = uint32_t(std::ldexp(std::abs(std::sin(double(N + 1))), 32));

  for (; !Blocks.empty(); Blocks = Blocks.drop_front(BlockBytes)) {
    auto [A, B, C, D] = State;
    for (unsigned N = 0; N != 64; ++N) {
      uint32_t Mixes[] = {(B & C) | (~B & D), (D & B) | (~D & C), B ^ C ^ D,
                          C ^ (B | ~D)};
      size_t Words[] = {N, 5 * N + 1, 3 * N + 5, 7 * size_t(N)};
      uint32_t Sum = A + Mixes[N / 16] + Sines[N] +
                     read32le(Blocks.data() + Words[N / 16] % 16 * 4);
      A = std::exchange(D, std::exchange(C, B));
      B += rotl(Sum, Rotations[N / 16][N % 4]);
    }
    State = {State[0] + A, State[1] + B, State[2] + C, State[3] + D};
  }
}

/// MD5, but that the last block lies between the words \p First and \p Last.
static Digest hashContainer(StringRef Bytes, uint32_t First, uint32_t Last) {
  Digest State = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  size_t Whole = alignDown(Bytes.size(), BlockBytes);
  compress(State, Bytes.take_front(Whole));

  std::string Tail = Bytes.drop_front(Whole).str() + '\x80';
  if (Tail.size() > BlockBytes - 8) {
    Tail.resize(BlockBytes);
    compress(State, std::exchange(Tail, {}));
  }
  Tail.insert(0, 4, '\0').resize(BlockBytes);
  write32le(Tail.data(), First);
  write32le(Tail.data() + BlockBytes - 4, Last);
  compress(State, Tail);
  return State;
}

/// A hash of all 0, 1 or 2 stands for none.
static bool isSigned(const dxbc::Hash &Hash) {
  return !all_equal(Hash.Digest) || Hash.Digest[0] > 2;
}

static bool matchesHash(StringRef File, const dxbc::Hash &Hash) {
  Digest Stated;
  for (auto [N, Word] : enumerate(Stated))
    Word = read32le(Hash.Digest + 4 * N);
  StringRef Rest = File.drop_front(offsetof(dxbc::Header, Version));
  uint32_t Size = Rest.size();
  // Debug builds of the validator end the hash differently.
  return hashContainer(Rest, Size << 3, Size << 1 | 1) == Stated ||
         hashContainer(Rest, Size << 4 | 15, Size << 2 | 1 << 28) == Stated;
}

/// The HASH part is the MD5 of the bitcode, unless it covers the source too.
static bool matchesShaderHash(StringRef Part, StringRef Bitcode) {
  auto Hash = readStruct<dxbc::ShaderHash>(Part);
  return !Hash || Hash->Flags || all_equal(Hash->Digest) ||
         equal(Hash->Digest, MD5::hash(arrayRefFromStringRef(Bitcode)));
}

/// Nothing unless \p Part is a program header and all that it describes.
static std::optional<StringRef> findBitcode(StringRef Part) {
  auto Header = readStruct<dxbc::ProgramHeader>(Part);
  if (!Header)
    return std::nullopt;
  const dxbc::BitcodeHeader &Place = Header->Bitcode;
  StringRef Bitcode = Part.drop_front(offsetof(dxbc::ProgramHeader, Bitcode))
                          .substr(Place.Offset, Place.Size);
  if (toStringRef(ArrayRef(Place.Magic)) != "DXIL" ||
      Bitcode.size() != Place.Size)
    return std::nullopt;
  return Bitcode;
}

using PartMap = SmallDenseMap<StringRef, StringRef, 16>;

static Expected<PartMap> findParts(StringRef File, uint64_t Count) {
  uint64_t End = sizeof(dxbc::Header) + 4 * Count;
  if (End > File.size())
    return damaged("it is too short for " + Twine(Count) + " parts");
  PartMap Parts;
  for (uint64_t N = 0; N != Count; ++N) {
    uint32_t Offset = read32le(File.data() + sizeof(dxbc::Header) + 4 * N);
    StringRef Part = File.substr(Offset);
    auto Header = readStruct<dxbc::PartHeader>(Part);
    StringRef Data = Part.substr(sizeof(dxbc::PartHeader));
    if (Offset < End || !Header || Header->Size > Data.size())
      return damaged("part " + Twine(N) + " lies outside the file");
    Parts.try_emplace(Part.take_front(4), Data.take_front(Header->Size));
  }
  return Parts;
}

Expected<DXILContainer> DXILContainer::parse(StringRef File) {
  if (!File.starts_with("DXBC"))
    return createStringError("this is no DXIL container: it does not start "
                             "with 'DXBC'");
  auto Header = readStruct<dxbc::Header>(File);
  if (!Header)
    return damaged("it is truncated within its header");
  if (Header->FileSize > File.size())
    return damaged("it is truncated to " + Twine(File.size()) + " of its " +
                   Twine(Header->FileSize) + " bytes");
  File = File.take_front(Header->FileSize);
  Expected<PartMap> Parts = findParts(File, Header->PartCount);
  if (!Parts)
    return Parts.takeError();

  if (Parts->contains("SHEX") || Parts->contains("SHDR"))
    return createStringError("this is DXBC, of shader model 5 or below; "
                             "compile it with DXC, for cs_6_0 or later");
  StringRef Part = Parts->lookup("DXIL");
  if (auto Program = readStruct<dxbc::ProgramHeader>(Part))
    if (StringRef Stage = getDXILStage(Program->ShaderKind);
        Stage != "compute" && Stage != "library")
      return createStringError("the shader's stage is '" + Stage +
                               "'; only compute shaders are supported");

  DXILContainer Result;
  Result.IsSigned = isSigned(Header->FileHash);
  if (Result.IsSigned && !matchesHash(File, Header->FileHash))
    return damaged("its hash does not match its contents");
  if (!Parts->contains("DXIL"))
    return createStringError("the container has no DXIL part");
  std::optional<StringRef> Bitcode = findBitcode(Part);
  if (!Bitcode)
    return damaged("the header of its DXIL part is invalid");
  if (!Result.IsSigned && !matchesShaderHash(Parts->lookup("HASH"), *Bitcode))
    return damaged("its HASH part does not match its DXIL part");
  Result.Program = *Bitcode;
  // In a shader that was converted from DXBC, this part is no bitcode.
  Result.Reflection = findBitcode(Parts->lookup("STAT")).value_or("");
  return Result;
}
