// Unpacks the driver's containers. gen-clang judges the modules themselves.

#include "Modules.h"
#include "Elf.h"
#include <utility>

using namespace genigc;

constexpr std::string_view SPIRVMagic = "\x03\x02\x23\x07";
constexpr std::string_view BitcodeMagic = "BC\xC0\xDE";

enum : uint32_t {
  BitcodeSection = 0xFF000003,
  ArchiveSection = 0xFF000004,
  SpecIDsSection = 0xFF00000B,
  SpecValuesSection = 0xFF00000C
};

/// Bitcode is a series of blocks, each with a word that names it and a word
/// with its length. This one opens block 103, which LLVM does not know and
/// skips.
constexpr uint32_t SourcesBlock = 1 | 103 << 2 | 2 << 10;

SpecConstants genigc::readSpecConstants(std::string_view IDs,
                                        std::string_view Values) {
  SpecConstants Constants;
  for (size_t I = 0; I != IDs.size() / sizeof(uint32_t); ++I)
    Constants[readAt<uint32_t>(IDs, I * sizeof(uint32_t))] =
        readAt<uint64_t>(Values, I * sizeof(uint64_t));
  return Constants;
}

std::string genigc::wrapSources(std::string_view Sources) {
  uint32_t Words = (Sources.size() + 3) / 4;
  std::string Result;
  append(Result, SourcesBlock);
  append(Result, Words);
  return Result.append(Sources).append(4 * Words - Sources.size(), '\0');
}

static std::string_view findSources(std::string_view Library) {
  for (uint64_t At = BitcodeMagic.size(); At + 8 <= Library.size();) {
    uint64_t Size = uint64_t(4) * readAt<uint32_t>(Library, At + 4);
    if (readAt<uint32_t>(Library, At) == SourcesBlock)
      return slice(Library, At + 8, Size);
    At += 8 + Size;
  }
  throw Unsupported("the input has bitcode of Intel's compiler");
}

static void addModules(std::string_view Input, const SpecConstants &Constants,
                       unsigned Depth, std::vector<Module> &Modules) {
  constexpr unsigned MaxDepth = 32;
  if (Input.substr(0, SPIRVMagic.size()) == SPIRVMagic)
    return Modules.push_back({Input, Constants});
  if (Input.substr(0, BitcodeMagic.size()) == BitcodeMagic)
    Input = findSources(Input);
  if (!isElf(Input))
    throw Unsupported("the input is not SPIR-V");
  if (Depth == MaxDepth)
    throw Unsupported("the libraries are nested too deeply");

  // Constants belong to the module that follows them.
  std::string_view IDs, Values;
  for (const Section &Part : readSections(Input)) {
    if (Part.Type == SpecIDsSection)
      IDs = Part.Bytes;
    else if (Part.Type == SpecValuesSection)
      Values = Part.Bytes;
    else if (Part.Type == SPIRVSection || Part.Type == BitcodeSection ||
             Part.Type == ArchiveSection)
      addModules(Part.Bytes, readSpecConstants(std::exchange(IDs, {}), Values),
                 Depth + 1, Modules);
  }
}

std::vector<Module> genigc::readModules(std::string_view Input,
                                        const SpecConstants &Constants) {
  std::vector<Module> Modules;
  addModules(Input, Constants, 0, Modules);
  if (Modules.empty())
    throw Unsupported("there is nothing to link");
  return Modules;
}

Preamble genigc::readPreamble(std::string_view SPIRV) {
  enum { OpSource = 3, OpEntryPoint = 15, OpCapability = 17, OpFunction = 54 };
  constexpr uint32_t OpenCLC = 3, Version2 = 200000, IndirectReferences = 5604;
  constexpr size_t HeaderBytes = 20;

  Preamble Result;
  for (size_t At = HeaderBytes; At < SPIRV.size();) {
    auto Opcode = readAt<uint16_t>(SPIRV, At);
    std::string_view Instruction =
        slice(SPIRV, At, 4 * readAt<uint16_t>(SPIRV, At + 2));
    if (Opcode == OpFunction || Instruction.empty())
      break;
    auto Word = [&](size_t I) { return readAt<uint32_t>(Instruction, 4 * I); };
    auto Text = [&](size_t I) {
      return slice(Instruction, 4 * I, Instruction.find('\0', 4 * I) - 4 * I);
    };
    if (Opcode == OpCapability)
      Result.ExportsAddresses |= Word(1) == IndirectReferences;
    else if (Opcode == OpSource)
      Result.IsOpenCL1 = Word(1) == OpenCLC && Word(2) < Version2;
    else if (Opcode == OpEntryPoint)
      Result.Kernels.emplace_back(Text(3));
    At += Instruction.size();
  }
  return Result;
}
