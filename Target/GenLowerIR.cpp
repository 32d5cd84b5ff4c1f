// Runs the IR lowering pipeline, which uses the new pass manager, as one pass
// of the code generator's legacy pipeline.

#include "Base/Diagnostics.h"
#include "Base/Kernel.h"
#include "Base/Options.h"
#include "GenTargetMachine.h"
#include "IR/Input.h"
#include "IR/Passes.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;

namespace {
class GenLowerIR final : public ModulePass {
  GenTargetMachine &TM;
  const DataLayout InputLayout = TM.createDataLayout();

public:
  static char ID;
  explicit GenLowerIR(GenTargetMachine &TM) : ModulePass(ID), TM(TM) {}
  StringRef getPassName() const override { return "Gen IR lowering"; }
  bool runOnModule(Module &M) override;
  /// Lowering changes a shader's layout, and Clang checks it after the output
  /// is written.
  bool doFinalization(Module &M) override {
    M.setDataLayout(InputLayout);
    TM.setDataLayout(InputLayout);
    return true;
  }
};
} // namespace

char GenLowerIR::ID = 0;

/// Whether the pipeline still gives a binary without the pass. Most of it is
/// lowering, though it uses LLVM's passes that are optional elsewhere.
static bool isOptimization(StringRef Class) {
  static constexpr StringLiteral Optional[] = {
#define GEN_MODULE_PASS(NAME, CLASS)
#define GEN_FUNCTION_PASS(NAME, CLASS)
#define GEN_OPTIONAL_PASS(NAME, CLASS) #CLASS,
#include "IR/Passes.def"
      "EarlyCSEPass", "InstCombinePass", "LICMPass"};
  Class.consume_front("Gen::");
  return is_contained(Optional, Class);
}

static void runPipeline(Module &M, TargetMachine &TM) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassInstrumentationCallbacks PIC;
  StandardInstrumentations SI(M.getContext(), /*DebugLogging=*/false);
  // Hide -opt-bisect-limit from these, as they would apply it to every pass.
  OptPassGate &Gate = M.getContext().getOptPassGate(), Open;
  M.getContext().setOptPassGate(Open);
  SI.registerCallbacks(PIC, &MAM);
  M.getContext().setOptPassGate(Gate);
  if (Gate.isEnabled()) {
    PIC.registerShouldRunOptionalPassCallback([&](StringRef Class, Any) {
      return !isOptimization(Class) || Gate.shouldRunPass(Class, M.getName());
    });
    // The optimiser's pipeline may have skipped some of the first passes.
    for (Function &F : M)
      F.removeFnAttr(Gen::PreparedAttr);
  }
  // A pass may count on those before it, so none runs after an error.
  PIC.registerShouldRunOptionalPassCallback(
      [&](StringRef, Any) { return !Gen::hasErrors(M); });

  PassBuilder PB(&TM, PipelineTuningOptions(), std::nullopt, &PIC);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  ModulePassManager MPM;
  Gen::addLoweringPasses(MPM, TM.getOptLevel() != CodeGenOptLevel::None);
  MPM.run(M, MAM);
}

bool GenLowerIR::runOnModule(Module &M) {
  // A target machine's constructor has nowhere to report these.
  if (Error E = Gen::checkTarget(TM.getRequestedTriple(), TM.getDeviceName()))
    Gen::reportError(M, toString(std::move(E)));
  else
    Gen::checkSubtarget(M, *TM.getMCSubtargetInfo(),
                        TM.getTargetFeatureString());
  Gen::acceptInput(M);
  Gen::checkOptions(M);
  if (!Gen::hasErrors(M)) {
    Gen::setDevice(M, *Gen::findDevice(TM.getDeviceName()));
    runPipeline(M, TM);
    TM.setDataLayout(M.getDataLayout());
  }
  if (!Gen::hasErrors(M) && none_of(M, Gen::isKernel))
    Gen::reportWarning(M, "the program has no kernel");

  if (Gen::hasErrors(M))
    for (Function &F : M)
      F.deleteBody();
  return true;
}

ModulePass *llvm::createGenLowerIRPass(GenTargetMachine &TM) {
  return new GenLowerIR(TM);
}
