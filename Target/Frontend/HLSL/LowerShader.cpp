// Turns a shader's module into one of OpenCL kernels, for the common pipeline
// to compile. Any other module passes through.

#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/InferAlignment.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;

// These run at every level: a binding is found only once it is a constant, and
// implicit ones are given only to the resources that are used.
static void addCleanup(FunctionPassManager &FPM) {
  FPM.addPass(SROAPass(SROAOptions::PreserveCFG));
  FPM.addPass(InstSimplifyPass());
  FPM.addPass(ADCEPass());
}

PreservedAnalyses Gen::LowerShaderPass::run(Module &M,
                                            ModuleAnalysisManager &AM) {
  if (!isShaderTriple(M.getTargetTriple()))
    return PreservedAnalyses::all();

  FunctionPassManager Before, After;
  // Pointers to copies must leave memory before their types can be found.
  Before.addPass(SROAPass(SROAOptions::PreserveCFG));
  Before.addPass(ExpandMemIntrinsicsPass());
  Before.addPass(LowerShaderIntrinsicsPass());
  addCleanup(Before);
  addCleanup(After);
  After.addPass(InferAlignmentPass());

  ModulePassManager MPM;
  MPM.addPass(RepairClangPass());
  MPM.addPass(LowerCBuffersPass());
  MPM.addPass(FlattenShaderPass());
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(Before)));
  MPM.addPass(LowerShaderResourcesPass());
  MPM.addPass(RetargetShaderPass());
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(After)));
  return MPM.run(M, AM);
}
