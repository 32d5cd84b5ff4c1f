// The order of the IR passes.

#include "Base/Kernel.h"
#include "IR/AliasAnalysis.h"
#include "IR/Legalize/Expansion.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/CodeGen/UnreachableBlockElim.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "llvm/Transforms/Scalar/InferAlignment.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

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
static FunctionPassManager createSequence(Passes &&...List) {
  FunctionPassManager FPM;
  (FPM.addPass(std::forward<Passes>(List)), ...);
  return FPM;
}

template <typename... Passes>
static void addFunctionPasses(ModulePassManager &MPM, Passes &&...List) {
  MPM.addPass(createModuleToFunctionPassAdaptor(
      createSequence(std::forward<Passes>(List)...)));
}

template <typename... Passes>
static Guarded<Function> onlyIf(bool (*Applies)(const Function &),
                                Passes &&...List) {
  Guarded<Function> Guard(Applies);
  Guard.Passes = createSequence(std::forward<Passes>(List)...);
  return Guard;
}

static bool isShader(const Module &M) {
  return isShaderTriple(M.getTargetTriple());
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
  return onlyIf(usesGenericPointers, HideNullPointersPass(),
                InferAddressSpacesPass(AddressSpace::Generic), createSROA());
}

static bool hasCompoundPhis(const Function &F) {
  return any_of(F, [](const BasicBlock &Block) {
    return any_of(Block.phis(), [](const PHINode &Phi) {
      return Phi.getType()->isVectorTy() || Phi.getType()->isAggregateType();
    });
  });
}

static void addShaderFlattening(ModulePassManager &MPM) {
  MPM.addPass(PrepareShaderPass());
  MPM.addPass(AlwaysInlinerPass());
  MPM.addPass(LocalizeShaderPass());
}

/// Turns a shader's module into one of OpenCL kernels. The clean-up runs at
/// every level: a binding is found only once it is a constant, and implicit
/// ones are given only to the resources that are used.
static void addShaderPasses(ModulePassManager &MPM) {
  SROAPass SROA(SROAOptions::PreserveCFG);
  Guarded<Module> Shader(isShader);
  Shader.Passes.addPass(LowerDXILPass());
  Shader.Passes.addPass(FoldTablesPass());
  Shader.Passes.addPass(RepairClangPass());
  Shader.Passes.addPass(CheckClangPass());
  Shader.Passes.addPass(LowerCBuffersPass());
  addShaderFlattening(Shader.Passes);
  // SROA would leave an i1 in memory, since DXIL's data layout pads it.
  addFunctionPasses(Shader.Passes, PromotePass());
  // Pointers to copies must leave memory before their types can be found.
  addFunctionPasses(Shader.Passes, SROAPass(SROA), ExpandMemIntrinsicsPass(),
                    LowerShaderIntrinsicsPass(), SROAPass(SROA),
                    InstSimplifyPass(), ADCEPass());
  Shader.Passes.addPass(LowerShaderResourcesPass());
  Shader.Passes.addPass(RetargetShaderPass());
  addFunctionPasses(Shader.Passes, SROAPass(SROA), InstSimplifyPass(),
                    ADCEPass(), InferAlignmentPass());
  MPM.addPass(std::move(Shader));
}

static void addTextureFolding(ModulePassManager &MPM) {
  FoldTexturesPass Fold;
  Fold.Cleanup = createSequence(
      InstSimplifyPass(), SCCPPass(), SimplifyCFGPass(), ADCEPass(),
      createFunctionToLoopPassAdaptor(LoopDeletionPass()), InstSimplifyPass(),
      SimplifyCFGPass());
  MPM.addPass(std::move(Fold));
}

static void addOperationExpansion(ModulePassManager &MPM) {
  InlineLibraryPass Library;
  Library.Legalize = createSequence(UnreachableBlockElimPass(), ScalarizePass(),
                                    LowerBFloatsPass(), ExpandScalarsPass());
  MPM.addPass(std::move(Library));
}

/// Leaves kernels with everything inlined and no call of an OpenCL built-in.
static void addFrontEndPasses(ModulePassManager &MPM) {
  MPM.addPass(PrepareSPIRVPass());
  MPM.addPass(ExportVariablesPass());
  MPM.addPass(PrepareInliningPass());
  MPM.addPass(GlobalDCEPass());
  MPM.addPass(LowerSPIRVPass());
  MPM.addPass(LowerBuiltinsPass());
  MPM.addPass(DropRestrictPass());
  addFunctionPasses(MPM, HoistAllocasPass(), StoreComponentsPass(),
                    createSROA());
  MPM.addPass(ShareCallsPass());
  MPM.addPass(GlobalDCEPass());
  MPM.addPass(AlwaysInlinerPass());
  MPM.addPass(GlobalDCEPass());
  addFunctionPasses(MPM, createSROA(), createAddressSpaceInference());
  Guarded<Module> SPIRV(hasSPIRVBuiltins);
  SPIRV.Passes.addPass(LowerSPIRVPass());
  addFunctionPasses(SPIRV.Passes, LowerCooperativeMatricesPass(), createSROA(),
                    createAddressSpaceInference());
  MPM.addPass(std::move(SPIRV));
  addFunctionPasses(MPM, FoldLaunchPass(), FoldFirstLanePass(),
                    KeepTolerancesPass());
  // Only now are the strings of every printf known.
  MPM.addPass(LowerPrintfPass());
}

/// Leaves core IR, as docs/opencl.md defines it.
static void addLegalizationPasses(ModulePassManager &MPM, bool Optimize) {
  addFunctionPasses(
      MPM, LowerDirectivesPass(), CheckInputPass(),
      createAddressSpaceInference(), ExpandMemIntrinsicsPass(), createSROA(),
      ScalarizeMaskedMemIntrinPass(), createAddressSpaceInference(),
      PromoteResourcesPass(), LowerImagesPass(), MergeAllocasPass(),
      onlyIf(usesGenericPointers, ScalarizePass(), LowerGenericPointersPass()),
      ExpandAtomicsPass());
  addOperationExpansion(MPM);
  addFunctionPasses(MPM, LegalizeIntegersPass(), InstSimplifyPass());
  if (Optimize)
    addFunctionPasses(MPM, EarlyCSEPass(),
                      createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                      /*UseMemorySSA=*/true));
  // Loop passes put phis on the vectors and pairs that leave a loop.
  addFunctionPasses(MPM, ADCEPass(), onlyIf(hasCompoundPhis, ScalarizePass()),
                    FinishCoreIRPass());
  MPM.addPass(GlobalDCEPass());
}

static bool addNamedSequence(StringRef Name, ModulePassManager &MPM) {
  if (Name == "gen-core-ir") {
    addFrontEndPasses(MPM);
    addLegalizationPasses(MPM, /*Optimize=*/true);
  } else if (Name == "gen-lower-shader") {
    addShaderPasses(MPM);
  } else if (Name == "gen-flatten-shader") {
    addShaderFlattening(MPM);
  } else if (Name == "gen-fold-textures") {
    MPM.addPass(LowerBuiltinsPass());
    addTextureFolding(MPM);
  } else if (Name == "gen-expand-operations") {
    addOperationExpansion(MPM);
  } else {
    return false;
  }
  return true;
}

void Gen::registerPassNames(PassBuilder &PB) {
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &PM,
         ArrayRef<PassBuilder::PipelineElement>) {
        return addNamedSequence(Name, PM);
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
        if (Level != OptimizationLevel::O0)
          addFunctionPasses(Early.Passes, MarkRecordsPass());
        addFrontEndPasses(Early.Passes);
        if (Level != OptimizationLevel::O0)
          addFunctionPasses(Early.Passes, createAddressPasses());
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
  addShaderPasses(MPM);

  Guarded<Module> FrontEnd(needsFrontEnd);
  addFrontEndPasses(FrontEnd.Passes);
  if (Optimize)
    addFunctionPasses(FrontEnd.Passes, createAddressPasses(), EarlyCSEPass(),
                      InstCombinePass(), SimplifyCFGPass());
  MPM.addPass(std::move(FrontEnd));

  addTextureFolding(MPM);
  if (Optimize) {
    addFunctionPasses(MPM, PromoteArraysPass(), ShareReciprocalsPass());
    MPM.addPass(FoldTablesPass());
  }
  addLegalizationPasses(MPM, Optimize);

  FunctionPassManager Preparation;
  addPreparationPasses(Preparation, Optimize);
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(Preparation)));
}
