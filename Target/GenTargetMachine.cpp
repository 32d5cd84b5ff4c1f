// The target machine. IR/Pipeline.cpp orders the IR passes, and
// MachinePasses.def the others.

#include "GenTargetMachine.h"
#include "Base/Options.h"
#include "Core/GenFunctionInfoYAML.h"
#include "GISel/GISel.h"
#include "IR/AliasAnalysis.h"
#include "IR/Input.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

void LLVMInitializeGenTarget() {
  RegisterTargetMachine<GenTargetMachine> TargetMachine(getTheGenTarget());
  initializeGenPasses(*PassRegistry::getPassRegistry());
}

/// A shader keeps its own layout until gen-lower-shader has run.
static std::string chooseDataLayout(const Triple &TT) {
  if (Gen::isShaderTriple(TT))
    return Gen::getShaderDataLayout(TT);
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

yaml::MachineFunctionInfo *GenTargetMachine::createDefaultFuncInfoYAML() const {
  return new yaml::GenFunctionInfo();
}

yaml::MachineFunctionInfo *
GenTargetMachine::convertFuncInfoToYAML(const MachineFunction &MF) const {
  return new yaml::GenFunctionInfo(Gen::getInfo(MF));
}

bool GenTargetMachine::parseMachineFunctionInfo(
    const yaml::MachineFunctionInfo &Text, PerFunctionMIParsingState &State,
    SMDiagnostic &, SMRange &) const {
  const auto &Fields = static_cast<const yaml::GenFunctionInfo &>(Text);
  GenMachineFunctionInfo &Info = Gen::getInfo(State.MF);
  Info.GRFCount = Fields.GRFCount.value_or(Info.GRFCount);
  Info.SpillBytes = Fields.SpillBytes;
  if (Fields.SecondEntry)
    Info.SecondEntry = State.MBBSlots.lookup(*Fields.SecondEntry);
  return false;
}
