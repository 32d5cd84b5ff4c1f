// Checks what a module asks of the target, and prepares it for the optimiser.

#include "IR/Input.h"
#include "Base/Device.h"
#include "Base/Diagnostics.h"
#include "Base/Options.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral CPUAttr = "target-cpu";

static bool isBlank(StringRef Name) {
  return Name.empty() || Name == "unknown" || Name == "generic";
}

Error Gen::checkTarget(const Triple &TT, StringRef DeviceName) {
  if (TT.getArch() != Triple::spir64 && !isShaderTriple(TT))
    return createStringError("cannot compile IR for '" + Twine(TT.str()) +
                             "'; the triple must start with spir64, dxil or, "
                             "for Vulkan, spirv");
  bool HasOddVendor =
      TT.getVendor() == Triple::UnknownVendor && !isBlank(TT.getVendorName());
  if (TT.isSPIR() && (HasOddVendor || findDevice(TT.getEnvironmentName())))
    return createStringError("the triple '" + Twine(TT.str()) +
                             "' should have the form spir64-intel-DEVICE");
  if (findDevice(DeviceName))
    return Error::success();
  auto Names = map_range(getDevices(), [](const Device &D) { return D.Name; });
  return createStringError("unknown device '" + DeviceName +
                           "'; the devices are " + join(Names, ", "));
}

/// A device is a fixed set of features, so none can be switched.
static bool checkFeatures(Module &M, const MCSubtargetInfo &STI,
                          StringRef List) {
  for (StringRef Feature : split(List, ',')) {
    if (Feature.empty())
      continue;
    StringRef Name = SubtargetFeatures::StripFlag(Feature);
    ArrayRef<SubtargetFeatureKV> Known = STI.getAllProcessorFeatures();
    const auto *Found =
        find_if(Known, [&](const auto &Entry) { return Entry.Key == Name; });
    if (Found == Known.end())
      reportError(M, "unknown feature '" + Feature + "'");
    else if (STI.hasFeature(Found->Value) == Feature.starts_with('-'))
      reportError(M, "the feature '" + Feature + "' contradicts the device " +
                         STI.getCPU());
  }
  return !hasErrors(M);
}

void Gen::checkSubtarget(Module &M, const MCSubtargetInfo &STI,
                         StringRef Features) {
  if (!checkFeatures(M, STI, Features))
    return;
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    StringRef CPU = F.getFnAttribute(CPUAttr).getValueAsString();
    if (!isBlank(CPU) && CPU != STI.getCPU())
      return reportError(F, "\"target-cpu\" is '" + CPU +
                                "', but the device is " + STI.getCPU() +
                                "; -mcpu chooses it");
    if (!checkFeatures(M, STI,
                       F.getFnAttribute("target-features").getValueAsString()))
      return;
  }
}

StringRef Gen::getNamedDevice(const Module &M) {
  const Triple &TT = M.getTargetTriple();
  if (TT.isSPIR() && !isBlank(TT.getOSName()))
    return TT.getOSName();
  for (const Function &F : M)
    if (StringRef CPU = F.getFnAttribute(CPUAttr).getValueAsString();
        !isBlank(CPU))
      return CPU;
  return {};
}

void Gen::nameDevice(Module &M, const Device &D) {
  bool IsSPIR = M.getTargetTriple().isSPIR();
  if (IsSPIR)
    M.setTargetTriple(Triple("spir64-intel-" + D.Name));
  for (Function &F : M)
    if (IsSPIR || F.isDeclaration())
      F.removeFnAttr(CPUAttr);
    else
      F.addFnAttr(CPUAttr, D.Name);
}

void Gen::acceptInput(Module &M) {
  getToolOptions().recordIn(M);
  bool IsOpenCL = M.getTargetTriple().isSPIR();
  for (Function &F : M) {
    // No return address lies in private memory, so there is none to protect.
    for (Attribute::AttrKind Kind :
         {Attribute::StackProtect, Attribute::StackProtectReq,
          Attribute::StackProtectStrong})
      F.removeFnAttr(Kind);
    // OpenCL programs reach one object through pointers of several types, and
    // Intel's compiler lets them.
    if (IsOpenCL)
      for (Instruction &I : instructions(F))
        for (unsigned Kind :
             {LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct})
          I.setMetadata(Kind, nullptr);
  }
}

namespace {
struct AcceptInputPass : PassInfoMixin<AcceptInputPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    acceptInput(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};
} // namespace

void Gen::registerInputPasses(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) {
        MPM.addPass(AcceptInputPass());
        MPM.addPass(LowerDXILPass());
        MPM.addPass(RepairClangPass());
      });
}
