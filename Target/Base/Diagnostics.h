// Reports what cannot be compiled. Every error makes the compile fail, and code
// generation stops after the pass that reported it.

#ifndef GEN_BASE_DIAGNOSTICS_H
#define GEN_BASE_DIAGNOSTICS_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"

namespace llvm::Gen {

inline void reportError(const Function &F, const Twine &Message,
                        const DebugLoc &Loc = DebugLoc()) {
  // Clang prints only the message and the location, not the function.
  F.getContext().diagnose(DiagnosticInfoUnsupported(
      F, Message + " (in '" + F.getName() + "')",
      Loc ? DiagnosticLocation(Loc) : DiagnosticLocation(F.getSubprogram())));
}

inline void reportError(const Instruction &I, const Twine &Message) {
  reportError(*I.getFunction(), Message, I.getDebugLoc());
}

inline bool hasErrors(const LLVMContext &Ctx) {
  return Ctx.getDiagHandlerPtr()->HasErrors;
}

} // namespace llvm::Gen

#endif
