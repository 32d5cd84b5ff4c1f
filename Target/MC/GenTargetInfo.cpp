// Registers the target's name and triples.

#include "MC/GenTargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

Target &llvm::getTheGenTarget() {
  static Target TheGenTarget;
  return TheGenTarget;
}

/// Leaves dxil to LLVM's DirectX target where that is built: two claims would
/// make every look-up fail.
static bool claimsArch(Triple::ArchType Arch) {
  auto IsDirectX = [](const Target &T) {
    return StringRef(T.getName()) == "dxil";
  };
  return Arch == Triple::spir64 ||
         (Arch == Triple::dxil &&
          none_of(TargetRegistry::targets(), IsDirectX));
}

void LLVMInitializeGenTargetInfo() {
  TargetRegistry::RegisterTarget(getTheGenTarget(), "gen", "Intel Xe GPUs",
                                 "Gen", claimsArch);
}
