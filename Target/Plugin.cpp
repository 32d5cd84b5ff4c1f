// The entry points through which stock clang, llc and opt find the target.

#include "GenTargetMachine.h"
#include "IR/Passes.h"
#include "Late/GenAsmPrinter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

// Loading the library is enough, as `llc -load` calls nothing in it.
static const bool Registered = [] {
  registerGenMC();
  RegisterTargetMachine<GenTargetMachine> TargetMachine(getTheGenTarget());
  registerGenAsmPrinter();
  registerGenPasses();
  return true;
}();

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Gen", GEN_VERSION, Gen::registerPassNames};
}
