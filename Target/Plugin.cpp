// The entry points through which stock clang, llc and opt find the target.

#include "Base/Diagnostics.h"
#include "GenTargetMachine.h"
#include "IR/Input.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "MC/GenTargetInfo.h"
#include "llvm-c/Core.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include <dlfcn.h>

using namespace llvm;

/// Whether the tool that loaded the plugin has an LLVM other than the plugin's.
static bool isInAnotherLLVM() {
  void *Theirs = dlsym(RTLD_DEFAULT, "LLVMContextCreate");
  return Theirs && Theirs != reinterpret_cast<void *>(&LLVMContextCreate);
}

// Loading the library is enough, as `llc -load` calls nothing in it.
static const bool Registered = [] {
  if (isInAnotherLLVM()) {
    errs() << "error: Gen is a plugin for LLVM " << LLVM_VERSION_MAJOR << '.'
           << LLVM_VERSION_MINOR << ", and this tool uses another LLVM\n";
    return false;
  }
  LLVMInitializeGenTargetInfo();
  LLVMInitializeGenTargetMC();
  LLVMInitializeGenTarget();
  LLVMInitializeGenAsmPrinter();
  return true;
}();

static void registerCallbacks(PassBuilder &PB) {
  Gen::registerPassNames(PB);
  // Vulkan shaders are optimised by a target machine other than ours.
  Gen::registerInputPasses(PB);
}

/// Compiles a shader whose triple has led the tool to another target.
static bool takeOverShader(Module &M, TargetMachine &Other,
                           CodeGenFileType FileType, raw_pwrite_stream &OS) {
  const Target &Ours = getTheGenTarget();
  if (!Gen::isShaderTriple(M.getTargetTriple()) || &Other.getTarget() == &Ours)
    return false;
  std::unique_ptr<TargetMachine> TM(Ours.createTargetMachine(
      M.getTargetTriple(), Other.getTargetCPU(), "", Other.Options,
      std::nullopt, std::nullopt, Other.getOptLevel()));
  legacy::PassManager Passes;
  if (TM->addPassesToEmitFile(Passes, OS, /*DwoOut=*/nullptr, FileType))
    Gen::reportError(M, "Gen cannot write this type of file");
  else
    Passes.run(M);
  return true;
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  // No LLVM takes version 0, so none calls us with objects of its own layout.
  if (!Registered)
    return {};
  return {LLVM_PLUGIN_API_VERSION, "Gen", GEN_VERSION, registerCallbacks,
          takeOverShader};
}
