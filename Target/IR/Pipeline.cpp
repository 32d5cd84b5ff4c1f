// The order of the IR passes.

#include "IR/Passes.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

void Gen::registerPassNames(PassBuilder &PB) {
#define GEN_PARSE(NAME, CLASS)                                                 \
  if (Name == NAME) {                                                          \
    PM.addPass(CLASS());                                                       \
    return true;                                                               \
  }
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &PM,
         ArrayRef<PassBuilder::PipelineElement>) {
#define GEN_MODULE_PASS(NAME, CLASS) GEN_PARSE(NAME, CLASS)
#define GEN_FUNCTION_PASS(NAME, CLASS)
#include "IR/Passes.def"
        return false;
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &PM,
         ArrayRef<PassBuilder::PipelineElement>) {
#define GEN_MODULE_PASS(NAME, CLASS)
#define GEN_FUNCTION_PASS(NAME, CLASS) GEN_PARSE(NAME, CLASS)
#include "IR/Passes.def"
        return false;
      });
#undef GEN_PARSE
}

void Gen::registerOptimizerPasses(PassBuilder &PB) {}

void Gen::addLoweringPasses(ModulePassManager &MPM, bool Optimize) {
  MPM.addPass(LowerShaderPass());
  FunctionPassManager Preparation;
  addPreparationPasses(Preparation, Optimize);
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(Preparation)));
}
