// The combiner after the legalizer. GenCombines.td has its rules.

#include "GISel/Combiner.h"
#include "GISel/Passes.h"
#include "llvm/CodeGen/GlobalISel/GIMatchTableExecutorImpl.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"

#define GET_GICOMBINER_DEPS
#include "GenGenPostLegalizerCombiner.inc"
#undef GET_GICOMBINER_DEPS

#define DEBUG_TYPE "gen-postlegalizer-combiner"

using namespace llvm;
using namespace llvm::MIPatternMatch;

namespace {
#define GET_GICOMBINER_TYPES
#include "GenGenPostLegalizerCombiner.inc"
#undef GET_GICOMBINER_TYPES

class GenPostLegalizerCombinerImpl final : public Gen::CombinerBase {
  GenPostLegalizerCombinerImplRuleConfig RuleConfig;

public:
  explicit GenPostLegalizerCombinerImpl(MachineFunction &MF);
  static const char *getName() { return DEBUG_TYPE; }
  bool tryCombineAll(MachineInstr &I) const override;

#define GET_GICOMBINER_CLASS_MEMBERS
#include "GenGenPostLegalizerCombiner.inc"
#undef GET_GICOMBINER_CLASS_MEMBERS
};

#define GET_GICOMBINER_IMPL
#include "GenGenPostLegalizerCombiner.inc"
#undef GET_GICOMBINER_IMPL

GenPostLegalizerCombinerImpl::GenPostLegalizerCombinerImpl(MachineFunction &MF)
    : CombinerBase(MF, /*IsPreLegalize=*/false),
#define GET_GICOMBINER_CONSTRUCTOR_INITS
#include "GenGenPostLegalizerCombiner.inc"
#undef GET_GICOMBINER_CONSTRUCTOR_INITS
{
  if (!RuleConfig.parseCommandLineOption())
    reportFatalUsageError("unknown combine rule");
}
} // namespace

void Gen::PostLegalizerCombiner::run(MachineFunction &MF) {
  // A pattern gives its root's flags to all that it builds, where they need not
  // hold. Nothing has a use for these any more.
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      MI.clearFlags(MachineInstr::NoUWrap | MachineInstr::NoSWrap);
  GenPostLegalizerCombinerImpl(MF).combineMachineInstrs();
}
