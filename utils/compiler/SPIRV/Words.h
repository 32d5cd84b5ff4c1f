// What is checked in a SPIR-V module before the translator sees it.

#ifndef GEN_COMPILER_SPIRV_WORDS_H
#define GEN_COMPILER_SPIRV_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::Gen {

/// Gives the module in the host's byte order, if its instructions and functions
/// are whole. Names that would mislead the translator become OpNop.
Expected<std::vector<uint32_t>> readWords(StringRef Bytes);

/// Says which instruction of such a module holds the word at \p Position.
std::string describeInstruction(ArrayRef<uint32_t> Words, size_t Position);

/// Whether Gen compiles what the capability allows, or else refuses it by name.
bool isSupportedCapability(StringRef Name);

} // namespace llvm::Gen

#endif
