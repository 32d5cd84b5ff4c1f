// The target machine and its pipeline. IR/Pipeline.cpp orders the IR passes,
// and MachinePasses.def those that follow selection.

#include "GenTargetMachine.h"
#include "Base/Options.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenMachinePass.h"
#include "GISel/GISel.h"
#include "IR/AliasAnalysis.h"
#include "IR/HLSL/Shader.h"
#include "IR/Input.h"
#include "IR/Passes.h"
#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

namespace llvm::Gen {
#define GEN_MACHINE_PASS(NAME, DESCRIPTION, FUNCTION)                          \
  void FUNCTION(MachineFunction &);                                            \
  static MachinePassInfo FUNCTION##Info = {NAME, DESCRIPTION, FUNCTION};
#include "MachinePasses.def"
} // namespace llvm::Gen

static Gen::MachinePassInfo PreLegalizerCombiner = {
    "gen-prelegalizer-combiner", "Combine before the legalizer",
    Gen::combineBeforeLegalizer};
static Gen::MachinePassInfo PayloadSharing = {
    "gen-share-payloads", "Share block-2D payloads", Gen::sharePayloads};
static Gen::MachinePassInfo PostLegalizerCombiner = {
    "gen-postlegalizer-combiner", "Combine after the legalizer",
    Gen::combineAfterLegalizer};
static Gen::MachinePassInfo ShapeAssignment = {
    "gen-assign-shapes", "Assign shapes", Gen::assignShapes};

void LLVMInitializeGenTarget() {
  RegisterTargetMachine<GenTargetMachine> TargetMachine(getTheGenTarget());
  initializeGlobalISel(*PassRegistry::getPassRegistry());
  for (const Gen::MachinePassInfo *Info :
       {&PreLegalizerCombiner, &PayloadSharing, &PostLegalizerCombiner,
        &ShapeAssignment})
    Gen::registerMachinePass(*Info);
#define GEN_MACHINE_PASS(NAME, DESCRIPTION, FUNCTION)                          \
  Gen::registerMachinePass(Gen::FUNCTION##Info);
#include "MachinePasses.def"
}

namespace {
class GenPassConfig final : public TargetPassConfig {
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
    return false;
  }
  void addPreLegalizeMachineIR() override {
    addPass(Gen::createMachinePass(PreLegalizerCombiner));
    addPass(Gen::createMachinePass(PayloadSharing));
  }
  bool addLegalizeMachineIR() override {
    addPass(new Legalizer());
    return false;
  }
  void addPreRegBankSelect() override {
    addPass(Gen::createMachinePass(PostLegalizerCombiner));
  }
  bool addRegBankSelect() override {
    addPass(Gen::createMachinePass(ShapeAssignment));
    return false;
  }
  bool addGlobalInstructionSelect() override {
    addPass(new InstructionSelect(getOptLevel()));
    return false;
  }
  // There is no other selector to fall back on.
  bool addInstSelector() override { return false; }

  // No generic pass runs here: they know nothing of disabled lanes.
  void addMachinePasses() override {
#define GEN_MACHINE_PASS(NAME, DESCRIPTION, FUNCTION)                          \
  addPass(Gen::createMachinePass(Gen::FUNCTION##Info));                        \
  printAndVerify("After " DESCRIPTION);
#include "MachinePasses.def"
  }
};
} // namespace

/// A shader keeps its own layout until gen-lower-shader has run.
static std::string chooseDataLayout(const Triple &TT) {
  if (Gen::isShaderTriple(TT))
    return TT.computeDataLayout();
  return Gen::SPIRDataLayout.str();
}

static StringRef getRequestedDevice(const Triple &TT, StringRef CPU) {
  return Gen::getDeviceName(TT, CPU.empty() ? Gen::getToolOptions().getDevice()
                                            : CPU);
}

/// An unknown name is reported later, when there is a context to report it to.
static const Gen::Device &chooseDevice(const Triple &TT, StringRef CPU) {
  const Gen::Device *D = Gen::findDevice(getRequestedDevice(TT, CPU));
  return D ? *D : Gen::getDevices().front();
}

GenTargetMachine::GenTargetMachine(const Target &T, const Triple &TT,
                                   StringRef CPU, StringRef FS,
                                   const TargetOptions &Options,
                                   std::optional<Reloc::Model> RM,
                                   std::optional<CodeModel::Model> CM,
                                   CodeGenOptLevel OL, bool JIT)
    : CodeGenTargetMachineImpl(
          T, chooseDataLayout(TT),
          TT.getArch() == Triple::spir64 ? TT : Triple("spir64-intel"),
          chooseDevice(TT, CPU).Name, "", Options, Reloc::Static,
          CodeModel::Small, OL),
      RequestedTriple(TT), RequestedDevice(getRequestedDevice(TT, CPU)),
      TLOF(std::make_unique<TargetLoweringObjectFileELF>()) {
  initAsmInfo();
  TargetFS = FS;
  // To create this lists the devices and their features.
  if (CPU == "help" || FS == "+help")
    std::unique_ptr<MCSubtargetInfo>(T.createMCSubtargetInfo(TT, "help", ""))
        .reset();
  Subtarget = Gen::createSubtarget(*this, *Gen::findDevice(getTargetCPU()));
  setGlobalISel(true);
  // A failure becomes a diagnostic in the next of Gen's passes.
  setGlobalISelAbort(GlobalISelAbortMode::Disable);
}

GenTargetMachine::~GenTargetMachine() = default;

TargetPassConfig *GenTargetMachine::createPassConfig(PassManagerBase &PM) {
  return new GenPassConfig(*this, PM);
}

void GenTargetMachine::registerPassBuilderCallbacks(PassBuilder &PB) {
  Gen::registerInputPasses(PB);
  Gen::registerOptimizerPasses(PB);
}

void GenTargetMachine::registerDefaultAliasAnalyses(AAManager &AAM) {
  AAM.registerFunctionAnalysis<Gen::AddressSpaceAA>();
}

MachineFunctionInfo *GenTargetMachine::createMachineFunctionInfo(
    BumpPtrAllocator &Allocator, const Function &F,
    const TargetSubtargetInfo *STI) const {
  return MachineFunctionInfo::create<GenMachineFunctionInfo>(Allocator, F, STI);
}
