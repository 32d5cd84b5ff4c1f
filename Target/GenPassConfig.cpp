// Registers the machine passes, and puts them in the code generator's pipeline.

#include "Core/Verifier.h"
#include "Emit/Passes.h"
#include "GISel/Passes.h"
#include "GenTargetMachine.h"
#include "RegAlloc/Passes.h"
#include "Sched/Passes.h"
#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/InitializePasses.h"

using namespace llvm;

template <class PassT>
static void registerPass(PassRegistry &Registry, StringRef Name,
                         StringRef Description, bool IsAnalysis = false) {
  static const PassInfo Info(Description, Name, &PassT::ID,
                             callDefaultCtor<PassT>, /*isCFGOnly=*/IsAnalysis,
                             IsAnalysis);
  Registry.registerPass(Info);
}

void llvm::initializeGenPasses(PassRegistry &Registry) {
  static llvm::once_flag Once;
  llvm::call_once(Once, [&] {
    initializeGlobalISel(Registry);
    registerPass<Gen::PhysicalCFGAnalysis>(Registry, "gen-physical-cfg",
                                           "Find where lanes wait",
                                           /*IsAnalysis=*/true);
#define GEN_MACHINE_PASS(STAGE, NAME, DESCRIPTION, CLASS)                      \
  registerPass<Gen::CLASS>(Registry, NAME, DESCRIPTION);
#include "MachinePasses.def"
  });
}

namespace {
class GenPassConfig final : public TargetPassConfig {
  enum Stage { Generic, Legal, Selected };

  void addStage(Stage Current) {
#define GEN_MACHINE_PASS(STAGE, NAME, DESCRIPTION, CLASS)                      \
  if (Current == STAGE) {                                                      \
    addPass(new Gen::CLASS());                                                 \
    if (Current == Selected)                                                   \
      printAndVerify("After " NAME);                                           \
  }
#include "MachinePasses.def"
  }

public:
  GenPassConfig(GenTargetMachine &TM, PassManagerBase &PM)
      : TargetPassConfig(TM, PM) {}

  void addIRPasses() override {
    addPass(createGenLowerIRPass(getTM<GenTargetMachine>()));
  }
  void addCodeGenPrepare() override {}
  void addISelPrepare() override {}

  bool addIRTranslator() override {
    addPass(new IRTranslator(getOptLevel()));
    addStage(Generic);
    return false;
  }
  bool addLegalizeMachineIR() override {
    addPass(new Legalizer());
    addStage(Legal);
    return false;
  }
  // gen-assign-shapes takes the place of RegBankSelect.
  bool addRegBankSelect() override { return false; }
  bool addGlobalInstructionSelect() override {
    addPass(new InstructionSelect(getOptLevel()));
    return false;
  }
  // There is no other selector to fall back on.
  bool addInstSelector() override { return false; }
  void addMachinePasses() override { addStage(Selected); }
};
} // namespace

TargetPassConfig *GenTargetMachine::createPassConfig(PassManagerBase &PM) {
  return new GenPassConfig(*this, PM);
}
