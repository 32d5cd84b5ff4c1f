// Outside a function the translator crashes on an OpSpecConstantOp that it
// cannot fold at once, such as a float's negation, or a comparison of bits that
// were cast to another shape. So these pass through a function of their own.

#ifndef GEN_COMPILER_SPIRV_CONSTANTOPS_H
#define GEN_COMPILER_SPIRV_CONSTANTOPS_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Module;

namespace Gen {

/// Moves the operations on numbers that only functions use to a first function.
std::vector<uint32_t> gatherConstantOps(ArrayRef<uint32_t> Words);

/// Folds that function into its users. What does not fold is left invalid.
void foldConstantOps(Module &M);

} // namespace Gen
} // namespace llvm

#endif
