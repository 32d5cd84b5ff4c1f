// Errors that read the same in every tool, and belong to one module.

#include "Base/Diagnostics.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static constexpr StringLiteral FailedMetadata = "gen.failed";

namespace {
/// Clang finds the source line for this kind, and prints only the message.
/// Other tools call print().
struct FunctionError final : DiagnosticInfoUnsupported {
  using DiagnosticInfoUnsupported::DiagnosticInfoUnsupported;

  void print(DiagnosticPrinter &Printer) const override {
    if (isLocationAvailable())
      Printer << getLocationStr() << ": ";
    Printer << getMessage();
  }
};
} // namespace

/// The mark is no part of the program, so code that only reads may set it.
static void markFailed(const Module &M) {
  const_cast<Module &>(M).getOrInsertNamedMetadata(FailedMetadata);
}

void Gen::reportError(const Module &M, const Twine &Message) {
  markFailed(M);
  M.getContext().emitError(Message);
}

void Gen::reportWarning(const Module &M, const Twine &Message) {
  M.getContext().diagnose(DiagnosticInfoGeneric(Message, DS_Warning));
}

void Gen::reportError(const Function &F, const Twine &Message,
                      const DebugLoc &Loc) {
  markFailed(*F.getParent());
  F.getContext().diagnose(FunctionError(
      F, Message + " (in '" + demangle(F.getName()) + "')",
      Loc ? DiagnosticLocation(Loc) : DiagnosticLocation(F.getSubprogram())));
}

bool Gen::hasErrors(const Module &M) {
  return M.getNamedMetadata(FailedMetadata);
}
