// What MIR records of a GenMachineFunctionInfo. The rest of it follows from the
// IR function.

#ifndef GEN_CORE_GENFUNCTIONINFOYAML_H
#define GEN_CORE_GENFUNCTIONINFOYAML_H

#include "Core/GenMachineFunctionInfo.h"
#include "llvm/CodeGen/MIRYamlMapping.h"

namespace llvm::yaml {

struct GenFunctionInfo final : MachineFunctionInfo {
  std::optional<unsigned> GRFCount;
  unsigned SpillBytes = 0;
  /// The number of the block.
  std::optional<unsigned> SecondEntry;

  GenFunctionInfo() = default;
  explicit GenFunctionInfo(const GenMachineFunctionInfo &Info)
      : GRFCount(Info.GRFCount), SpillBytes(Info.SpillBytes) {
    if (Info.SecondEntry)
      SecondEntry = Info.SecondEntry->getNumber();
  }

  void mappingImpl(IO &YAML) override {
    YAML.mapOptional("grfCount", GRFCount);
    YAML.mapOptional("spillBytes", SpillBytes, 0u);
    YAML.mapOptional("secondEntry", SecondEntry);
  }
};

} // namespace llvm::yaml

#endif
