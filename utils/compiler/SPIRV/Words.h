// What is checked in a SPIR-V module before the translator sees it.

#ifndef GEN_COMPILER_SPIRV_WORDS_H
#define GEN_COMPILER_SPIRV_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::Gen {

constexpr size_t HeaderWords = 5;

enum SPIRVOpcode : uint16_t {
  OpNop = 0,
  OpName = 5,
  OpExtension = 10,
  OpExtInst = 12,
  OpEntryPoint = 15,
  OpCapability = 17,
  OpTypeVoid = 19,
  OpTypeBool = 20,
  OpTypeVector = 23,
  OpTypeArray = 28,
  OpTypeFunction = 33,
  OpConstantComposite = 44,
  OpSpecConstantComposite = 51,
  OpSpecConstantOp = 52,
  OpFunction = 54,
  OpFunctionEnd = 56,
  OpVariable = 59,
  OpDecorate = 71,
  OpCompositeConstruct = 80,
  OpLabel = 248,
  OpReturn = 253,
  OpExecutionModeId = 331,
  OpDecorateId = 332,
  OpTypeCooperativeMatrixKHR = 4456
};

inline size_t getLength(uint32_t FirstWord) { return FirstWord >> 16; }
inline uint16_t getOpcode(uint32_t FirstWord) { return FirstWord; }
inline uint32_t makeFirstWord(uint16_t Op, size_t Length) {
  return Length << 16 | Op;
}

/// Gives the module in the host's byte order, if its instructions and functions
/// are whole. Names that would mislead the translator become OpNop.
Expected<std::vector<uint32_t>> readWords(StringRef Bytes);

std::vector<ArrayRef<uint32_t>> getInstructions(ArrayRef<uint32_t> Words);

/// Says which instruction of such a module holds the word at \p Position.
std::string describeInstruction(ArrayRef<uint32_t> Words, size_t Position);

/// Whether Gen compiles what the capability allows, or else refuses it by name.
bool isSupportedCapability(StringRef Name);

} // namespace llvm::Gen

#endif
