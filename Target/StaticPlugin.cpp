// Inside LLVM, tells opt the names of Gen's passes. The target machine cannot:
// opt makes none for a module without a triple.

#include "IR/Passes.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

/// LLVM derives this name from that of the library.
PassPluginLibraryInfo getLLVMGenCodeGenPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Gen", LLVM_VERSION_STRING,
          Gen::registerPassNames};
}
