// The wrapper that turns a function into a machine pass.

#include "Core/GenMachinePass.h"
#include "Base/Diagnostics.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class MachinePass final : public MachineFunctionPass {
  const MachinePassInfo &Info;

public:
  explicit MachinePass(const MachinePassInfo &Info)
      : MachineFunctionPass(
            *reinterpret_cast<char *>(const_cast<MachinePassInfo *>(&Info))),
        Info(Info) {}

  StringRef getPassName() const override { return Info.Description; }

  bool runOnMachineFunction(MachineFunction &MF) override {
    MachineFunctionProperties &Properties = MF.getProperties();
    const Function &F = MF.getFunction();
    if (Properties.hasFailedISel() && !hasErrors(F))
      reportError(F, "an operation cannot be selected; "
                     "-pass-remarks-missed=gisel names it");
    if (hasErrors(F)) {
      // This makes LLVM's own GlobalISel passes skip the function too.
      if (!Properties.hasSelected())
        Properties.setFailedISel();
      return false;
    }
    Info.Run(MF);
    return true;
  }
};
} // namespace

MachineFunctionPass *Gen::createMachinePass(const MachinePassInfo &Info) {
  return new MachinePass(Info);
}

// The registry wants a constructor without arguments for each pass.
static constexpr size_t MaxPasses = 32;
static const MachinePassInfo *Registered[MaxPasses];

template <size_t... Slots>
static constexpr auto makeConstructors(std::index_sequence<Slots...>) {
  return std::array<PassInfo::NormalCtor_t, MaxPasses>{
      []() -> Pass * { return createMachinePass(*Registered[Slots]); }...};
}

void Gen::registerMachinePass(const MachinePassInfo &Info) {
  static constexpr auto Constructors =
      makeConstructors(std::make_index_sequence<MaxPasses>());
  size_t Slot = find(Registered, nullptr) - Registered;
  if (Slot == MaxPasses)
    reportFatalInternalError("too many machine passes");
  Registered[Slot] = &Info;
  PassRegistry::getPassRegistry()->registerPass(
      *new PassInfo(Info.Description, Info.Name, &Info, Constructors[Slot],
                    /*isCFGOnly=*/false, /*is_analysis=*/false),
      /*ShouldFree=*/true);
}
