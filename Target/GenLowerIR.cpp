// Runs the IR lowering pipeline, which uses the new pass manager, as one pass
// of the code generator's legacy pipeline.

#include "Base/Diagnostics.h"
#include "GenTargetMachine.h"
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
      [&](StringRef, Any) { return !Gen::hasErrors(M.getContext()); });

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
  if (const Gen::Device *D = Gen::findDevice(TM.getDeviceName())) {
    Gen::setDevice(M, *D);
    runPipeline(M, TM);
  } else {
    std::string Choices =
        join(map_range(Gen::getDevices(),
                       [](const Gen::Device &D) { return D.Name; }),
             ", ");
    M.getContext().emitError("unknown device '" + TM.getDeviceName() +
                             "'; the devices are " + Choices);
  }

  if (Gen::hasErrors(M.getContext()))
    for (Function &F : M)
      F.deleteBody();
  return true;
}

ModulePass *llvm::createGenLowerIRPass(GenTargetMachine &TM) {
  return new GenLowerIR(TM);
}
