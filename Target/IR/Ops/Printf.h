// Writes the records of printf, and those of failed assertions.

#ifndef GEN_IR_OPS_PRINTF_H
#define GEN_IR_OPS_PRINTF_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Writes the record of a printf call, and gives its result. Gives null unless
/// its strings are known at compile time; gen-lower-printf takes the rest.
Value *lowerPrintf(CallInst &Call);

struct FailedAssertion {
  /// These point to strings.
  Value *Condition, *File, *Function;
  Value *Line;
  /// Three global and three local IDs.
  ArrayRef<Value *> IDs;
};

/// Tells the driver, and raises the software exception.
void createAssertionFailure(IRBuilderBase &B, const FailedAssertion &Failure);

} // namespace llvm::Gen

#endif
