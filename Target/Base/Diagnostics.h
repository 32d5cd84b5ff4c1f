// Reports what cannot be compiled. An error marks its module as failed, and
// code generation stops after the pass that reported it. Other modules in the
// context are not affected.

#ifndef GEN_BASE_DIAGNOSTICS_H
#define GEN_BASE_DIAGNOSTICS_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"

namespace llvm::Gen {

void reportError(const Module &M, const Twine &Message);
void reportWarning(const Module &M, const Twine &Message);

/// Adds the function's name to the message.
void reportError(const Function &F, const Twine &Message,
                 const DebugLoc &Loc = DebugLoc());

inline void reportError(const Instruction &I, const Twine &Message) {
  reportError(*I.getFunction(), Message, I.getDebugLoc());
}

bool hasErrors(const Module &M);
/// Whether the function's module has an error.
inline bool hasErrors(const Function &F) { return hasErrors(*F.getParent()); }

} // namespace llvm::Gen

#endif
