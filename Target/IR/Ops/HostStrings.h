// Intel's driver reads the strings of printf on the host, from a section that a
// kernel cannot read. So each of them needs a copy there.

#ifndef GEN_IR_OPS_HOSTSTRINGS_H
#define GEN_IR_OPS_HOSTSTRINGS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Where the host finds the string that \p V points to; null unless that is
/// among the program's constants.
Value *getHostString(IRBuilderBase &B, Value *V);

/// A string that only the host can read.
Constant *createHostText(IRBuilderBase &B, StringRef Text);

} // namespace llvm::Gen

#endif
