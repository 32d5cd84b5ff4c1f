// The target machine.

#ifndef GEN_GENTARGETMACHINE_H
#define GEN_GENTARGETMACHINE_H

#include "Core/GenSubtarget.h"
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"

namespace llvm {

class GenTargetMachine final : public CodeGenTargetMachineImpl {
  Triple RequestedTriple;
  std::string RequestedDevice;
  std::unique_ptr<TargetLoweringObjectFile> TLOF;
  std::unique_ptr<GenSubtarget> Subtarget;

public:
  GenTargetMachine(const Target &T, const Triple &TT, StringRef CPU,
                   StringRef FS, const TargetOptions &Options,
                   std::optional<Reloc::Model> RM,
                   std::optional<CodeModel::Model> CM, CodeGenOptLevel OL,
                   bool JIT);
  ~GenTargetMachine() override;

  /// The triple that the user gave, which Gen may not support.
  /// Follows a module whose layout changes. A MachineFunction must have its
  /// target's, and the tools give every module that before it is lowered.
  void setDataLayout(const DataLayout &Layout) {
    const_cast<DataLayout &>(DL) = Layout;
  }

  const Triple &getRequestedTriple() const { return RequestedTriple; }
  /// The name that the user gave, which may be no device's.
  StringRef getDeviceName() const { return RequestedDevice; }

  const GenSubtarget *getSubtargetImpl(const Function &) const override {
    return Subtarget.get();
  }
  TargetLoweringObjectFile *getObjFileLowering() const override {
    return TLOF.get();
  }
  TargetTransformInfo getTargetTransformInfo(const Function &F) const override;
  TargetPassConfig *createPassConfig(PassManagerBase &PM) override;
  void registerPassBuilderCallbacks(PassBuilder &PB) override;
  void registerDefaultAliasAnalyses(AAManager &AAM) override;
  MachineFunctionInfo *
  createMachineFunctionInfo(BumpPtrAllocator &Allocator, const Function &F,
                            const TargetSubtargetInfo *STI) const override;
  yaml::MachineFunctionInfo *createDefaultFuncInfoYAML() const override;
  yaml::MachineFunctionInfo *
  convertFuncInfoToYAML(const MachineFunction &MF) const override;
  bool parseMachineFunctionInfo(const yaml::MachineFunctionInfo &Text,
                                PerFunctionMIParsingState &State,
                                SMDiagnostic &, SMRange &) const override;
};

void initializeGenPasses(PassRegistry &Registry);

/// Runs Gen::addLoweringPasses under the legacy pass manager.
ModulePass *createGenLowerIRPass(GenTargetMachine &TM);

} // namespace llvm

#endif
