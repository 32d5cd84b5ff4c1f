// Runs the IR lowering pipeline, which uses the new pass manager, as one pass
// of the code generator's legacy pipeline.

#include "Base/Diagnostics.h"
#include "Base/Options.h"
#include "GenTargetMachine.h"
#include "IR/HLSL/Shader.h"
#include "IR/Passes.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;

namespace {
class GenLowerIR final : public ModulePass {
  GenTargetMachine &TM;

public:
  static char ID;
  explicit GenLowerIR(GenTargetMachine &TM) : ModulePass(ID), TM(TM) {}
  StringRef getPassName() const override { return "Gen IR lowering"; }
  bool runOnModule(Module &M) override;
  /// Lowering changes a shader's layout, and Clang checks it after the output
  /// is written.
  bool doFinalization(Module &M) override {
    M.setDataLayout(TM.createDataLayout());
    return true;
  }
};
} // namespace

char GenLowerIR::ID = 0;

static void runPipeline(Module &M, TargetMachine &TM) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassInstrumentationCallbacks PIC;
  StandardInstrumentations SI(M.getContext(), /*DebugLogging=*/false);
  SI.registerCallbacks(PIC, &MAM);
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

/// A target machine's constructor has nowhere to report these.
static void checkTarget(Module &M, const GenTargetMachine &TM) {
  const Triple &TT = TM.getRequestedTriple();
  if (TT.getArch() != Triple::spir64 && !Gen::isShaderTriple(TT))
    return Gen::reportError(M, "cannot compile IR for '" + Twine(TT.str()) +
                                   "'; the triple must start with spir64, "
                                   "dxil or, for Vulkan, spirv");
  if (Gen::findDevice(TM.getDeviceName()))
    return;
  std::string Choices = join(
      map_range(Gen::getDevices(), [](const Gen::Device &D) { return D.Name; }),
      ", ");
  Gen::reportError(M, "unknown device '" + TM.getDeviceName() +
                          "'; the devices are " + Choices);
}

bool GenLowerIR::runOnModule(Module &M) {
  checkTarget(M, TM);
  Gen::getToolOptions().recordIn(M);
  Gen::checkOptions(M);
  if (!Gen::hasErrors(M)) {
    Gen::setDevice(M, *Gen::findDevice(TM.getDeviceName()));
    runPipeline(M, TM);
  }

  if (Gen::hasErrors(M))
    for (Function &F : M)
      F.deleteBody();
  return true;
}

ModulePass *llvm::createGenLowerIRPass(GenTargetMachine &TM) {
  return new GenLowerIR(TM);
}
