// The order of the IR passes.

#include "Base/Kernel.h"
#include "IR/AliasAnalysis.h"
#include "IR/Legalize/Expansion.h"
#include "IR/Passes.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// Runs some passes on the modules or functions that need them.
template <typename Unit> struct Guarded : PassInfoMixin<Guarded<Unit>> {
  bool (*Applies)(const Unit &);
  PassManager<Unit> Passes;

  explicit Guarded(bool (*Applies)(const Unit &)) : Applies(Applies) {}
  PreservedAnalyses run(Unit &IR, AnalysisManager<Unit> &AM) {
    return Applies(IR) ? Passes.run(IR, AM) : PreservedAnalyses::all();
  }
};
} // namespace

template <typename... Passes>
static void addFunctionPasses(ModulePassManager &MPM, Passes &&...List) {
  FunctionPassManager FPM;
  (FPM.addPass(std::forward<Passes>(List)), ...);
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(FPM)));
}

static bool isOpenCL(const Module &M) { return M.getTargetTriple().isSPIR(); }

/// Whether the front-end passes have anything left to do.
static bool needsFrontEnd(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.isDeclaration() ? F.getName() == "printf"
                             : !F.hasFnAttribute(PreparedAttr) || !isKernel(F);
  });
}

static SROAPass createSROA() { return SROAPass(SROAOptions::ModifyCFG); }

static Guarded<Function> createAddressSpaceInference() {
  Guarded<Function> Inference(usesGenericPointers);
  Inference.Passes.addPass(InferAddressSpacesPass(AddressSpace::Generic));
  Inference.Passes.addPass(createSROA());
  return Inference;
}

/// Leaves kernels with everything inlined and no call of an OpenCL built-in.
static void addFrontEndPasses(ModulePassManager &MPM) {
  MPM.addPass(ExportVariablesPass());
  MPM.addPass(PrepareInliningPass());
  MPM.addPass(GlobalDCEPass());
  MPM.addPass(LowerBuiltinsPass());
  MPM.addPass(DropRestrictPass());
  addFunctionPasses(MPM, StoreComponentsPass(), createSROA());
  MPM.addPass(ShareCallsPass());
  MPM.addPass(GlobalDCEPass());
  MPM.addPass(AlwaysInlinerPass());
  MPM.addPass(GlobalDCEPass());
  addFunctionPasses(MPM, createSROA(), createAddressSpaceInference(),
                    FoldLaunchPass(), FoldFirstLanePass(),
                    KeepTolerancesPass());
  // Only now are the strings of every printf known.
  MPM.addPass(LowerPrintfPass());
}

/// Leaves core IR, as docs/opencl.md defines it.
static void addLegalizationPasses(ModulePassManager &MPM, bool Optimize) {
  addFunctionPasses(MPM, LowerDirectivesPass(), CheckInputPass(),
                    createAddressSpaceInference(), ExpandMemIntrinsicsPass(),
                    createSROA(), ScalarizeMaskedMemIntrinPass(),
                    createAddressSpaceInference(), PromoteResourcesPass(),
                    MergeAllocasPass(), LowerGenericPointersPass(),
                    ExpandAtomicsPass());
  MPM.addPass(ExpandOperationsPass());
  addFunctionPasses(MPM, LegalizeIntegersPass(), InstSimplifyPass());
  if (Optimize)
    addFunctionPasses(MPM, EarlyCSEPass(),
                      createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                      /*UseMemorySSA=*/true));
  addFunctionPasses(MPM, ADCEPass(), FinishCoreIRPass());
  MPM.addPass(GlobalDCEPass());
}

void Gen::registerPassNames(PassBuilder &PB) {
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &PM,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name != "gen-core-ir")
          return false;
        addFrontEndPasses(PM);
        addLegalizationPasses(PM, /*Optimize=*/true);
        return true;
      });
#define GEN_PARSE(NAME, CLASS)                                                 \
  if (Name == NAME) {                                                          \
    PM.addPass(CLASS());                                                       \
    return true;                                                               \
  }
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &PM,
         ArrayRef<PassBuilder::PipelineElement>) {
#define GEN_MODULE_PASS(NAME, CLASS) GEN_PARSE(NAME, CLASS)
#define GEN_FUNCTION_PASS(NAME, CLASS)                                         \
  if (Name == NAME) {                                                          \
    addFunctionPasses(PM, CLASS());                                            \
    return true;                                                               \
  }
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

/// Whether a pass of LLVM's standard pipeline is worth its time here.
static bool suitsKernels(StringRef Pass) {
  static constexpr StringLiteral Skipped[] = {
      // It drops the no-wrap flags that addresses are split by.
      "ReassociatePass",
      // A work-item has no use for vectors.
      "InjectTLIMappings", "LoopDistributePass", "LoopLoadEliminationPass",
      "LoopVectorizePass", "SLPVectorizerPass", "VectorCombinePass",
      // No calls are left, and there is no C library.
      "CalledValuePropagationPass", "CallSiteSplittingPass", "IPSCCPPass",
      "LibCallsShrinkWrapPass", "LoopIdiomRecognizePass", "TailCallElimPass"};
  return !is_contained(Skipped, Pass);
}

void Gen::registerOptimizerPasses(PassBuilder &PB) {
  PB.registerAnalysisRegistrationCallback([](FunctionAnalysisManager &FAM) {
    FAM.registerPass([] { return AddressSpaceAA(); });
  });
  if (PassInstrumentationCallbacks *PIC = PB.getPassInstrumentationCallbacks())
    PIC->registerShouldRunOptionalPassCallback(
        [](StringRef Pass, Any) { return suitsKernels(Pass); });
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level) {
        Guarded<Module> Early(isOpenCL);
        addFrontEndPasses(Early.Passes);
        if (Level != OptimizationLevel::O0)
          addFunctionPasses(Early.Passes, SplitIndicesPass());
        MPM.addPass(std::move(Early));
      });
  // The rest of the optimiser then sees the scalars that the hardware has.
  PB.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level, ThinOrFullLTOPhase) {
        Guarded<Module> Late(isOpenCL);
        addFunctionPasses(Late.Passes, ScalarizePass(), LegalizeIntegersPass());
        if (Level != OptimizationLevel::O0)
          MPM.addPass(std::move(Late));
      });
}

void Gen::addLoweringPasses(ModulePassManager &MPM, bool Optimize) {
  MPM.addPass(LowerShaderPass());

  Guarded<Module> FrontEnd(needsFrontEnd);
  addFrontEndPasses(FrontEnd.Passes);
  if (Optimize)
    addFunctionPasses(FrontEnd.Passes, SplitIndicesPass(), EarlyCSEPass(),
                      InstCombinePass(), SimplifyCFGPass());
  MPM.addPass(std::move(FrontEnd));

  MPM.addPass(FoldTexturesPass());
  if (Optimize)
    addFunctionPasses(MPM, PromoteArraysPass());
  addLegalizationPasses(MPM, Optimize);

  FunctionPassManager Preparation;
  addPreparationPasses(Preparation, Optimize);
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(Preparation)));
}
