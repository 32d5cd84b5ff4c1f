// Writes the records of printf.

#ifndef GEN_IR_OPS_PRINTF_H
#define GEN_IR_OPS_PRINTF_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Writes the record of a printf call, and gives its result. Gives null unless
/// its strings are known at compile time; gen-lower-printf takes the rest.
Value *lowerPrintf(CallInst &Call);

} // namespace llvm::Gen

#endif
