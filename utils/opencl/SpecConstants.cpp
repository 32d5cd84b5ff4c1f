// Lists the specialization constants of a SPIR-V module, so that a host learns
// of a wrong ID or size from the call that sets it.

#include "SpecConstants.h"
#include <cstring>
#include <vector>

using namespace gensim;

constexpr uint32_t Magic = 0x07230203, HeaderWords = 5, SpecIdDecoration = 1;

enum : uint16_t {
  OpTypeBool = 20,
  OpTypeInt = 21,
  OpTypeFloat = 22,
  OpSpecConstantTrue = 48,
  OpSpecConstantFalse = 49,
  OpSpecConstant = 50,
  OpDecorate = 71,
  OpGroupDecorate = 74,
};

std::optional<opencl::SpecConstantSizes>
opencl::findSpecConstants(std::string_view Module) {
  std::vector<uint32_t> Words(Module.size() / 4);
  if (Module.size() % 4 || Words.size() < HeaderWords)
    return std::nullopt;
  std::memcpy(Words.data(), Module.data(), Module.size());
  if (Words[0] != Magic)
    return std::nullopt;

  // Decorations come before types, and types before their constants.
  std::map<uint32_t, uint32_t> SpecIDs, TypeBytes;
  SpecConstantSizes Sizes;
  for (size_t At = HeaderWords, Length; At != Words.size(); At += Length) {
    Length = Words[At] >> 16;
    if (!Length || Length > Words.size() - At)
      return std::nullopt;
    auto Word = [&](size_t I) { return I < Length ? Words[At + I] : 0; };
    switch (uint16_t(Word(0))) {
    case OpDecorate:
      if (Word(2) == SpecIdDecoration)
        SpecIDs[Word(1)] = Word(3);
      break;
    case OpGroupDecorate:
      for (size_t I = 2; I < Length && SpecIDs.count(Word(1)); ++I)
        SpecIDs[Word(I)] = SpecIDs[Word(1)];
      break;
    case OpTypeBool:
      TypeBytes[Word(1)] = 1;
      break;
    case OpTypeInt:
    case OpTypeFloat:
      TypeBytes[Word(1)] = Word(2) / 8;
      break;
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
    case OpSpecConstant:
      if (SpecIDs.count(Word(2)))
        Sizes[SpecIDs[Word(2)]] = TypeBytes[Word(1)];
      break;
    default:
      break;
    }
  }
  return Sizes;
}
