// The IR passes and their pipelines.

#ifndef GEN_IR_PASSES_H
#define GEN_IR_PASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class LoopInfo;
class PassBuilder;

namespace Gen {

// A pass's own file defines only its run().
#define GEN_PASS(CLASS, UNIT)                                                  \
  struct CLASS : PassInfoMixin<CLASS> {                                        \
    PreservedAnalyses run(UNIT &, AnalysisManager<UNIT> &);                    \
  };
#define GEN_MODULE_PASS(NAME, CLASS) GEN_PASS(CLASS, Module)
#define GEN_FUNCTION_PASS(NAME, CLASS) GEN_PASS(CLASS, Function)
#include "IR/Passes.def"
#undef GEN_PASS

// These two are adaptors: Pipeline.cpp gives them the passes that they run.
struct FoldTexturesPass : PassInfoMixin<FoldTexturesPass> {
  /// For each kernel in which something was folded.
  FunctionPassManager Cleanup;
  PreservedAnalyses run(Module &, ModuleAnalysisManager &);
};
struct InlineLibraryPass : PassInfoMixin<InlineLibraryPass> {
  /// For each function of the program and of the library.
  FunctionPassManager Legalize;
  PreservedAnalyses run(Module &, ModuleAnalysisManager &);
};

/// Marks a function that gen-prepare-inlining has seen.
constexpr StringLiteral PreparedAttr = "gen-prepared";

/// Whether the module declares anything for gen-lower-spirv.
bool hasSPIRVBuiltins(const Module &M);

void markForInlining(Function &F);

/// LLVM 22's uniformity analysis overlooks a loop's divergent exits when the
/// lanes part in its header, so such a header keeps only its phis.
void splitForkingHeaders(const LoopInfo &LI);

/// Lets -passes= name the passes.
void registerPassNames(PassBuilder &PB);

/// Adds the passes that run inside Clang's and opt's optimisation pipelines.
void registerOptimizerPasses(PassBuilder &PB);

/// The passes that need the flags and types of a front end's addresses.
FunctionPassManager createAddressPasses();

/// The end of the lowering pipeline, from core IR on.
void addPreparationPasses(FunctionPassManager &FPM, bool Optimize);

/// Everything between the IR that the target is given and selection.
void addLoweringPasses(ModulePassManager &MPM, bool Optimize);

} // namespace Gen
} // namespace llvm

#endif
