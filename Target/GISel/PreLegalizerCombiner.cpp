// The combiner before the legalizer. GenCombines.td has its rules.

#include "GISel/Combiner.h"
#include "GISel/Passes.h"
#include "llvm/CodeGen/GlobalISel/GIMatchTableExecutorImpl.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"

#define GET_GICOMBINER_DEPS
#include "GenGenPreLegalizerCombiner.inc"
#undef GET_GICOMBINER_DEPS

#define DEBUG_TYPE "gen-prelegalizer-combiner"

using namespace llvm;
using namespace llvm::MIPatternMatch;

namespace {
#define GET_GICOMBINER_TYPES
#include "GenGenPreLegalizerCombiner.inc"
#undef GET_GICOMBINER_TYPES

class GenPreLegalizerCombinerImpl final : public Gen::CombinerBase {
  GenPreLegalizerCombinerImplRuleConfig RuleConfig;

public:
  explicit GenPreLegalizerCombinerImpl(MachineFunction &MF);
  static const char *getName() { return DEBUG_TYPE; }
  bool tryCombineAll(MachineInstr &I) const override;

#define GET_GICOMBINER_CLASS_MEMBERS
#include "GenGenPreLegalizerCombiner.inc"
#undef GET_GICOMBINER_CLASS_MEMBERS
};

#define GET_GICOMBINER_IMPL
#include "GenGenPreLegalizerCombiner.inc"
#undef GET_GICOMBINER_IMPL

GenPreLegalizerCombinerImpl::GenPreLegalizerCombinerImpl(MachineFunction &MF)
    : CombinerBase(MF, /*IsPreLegalize=*/true),
#define GET_GICOMBINER_CONSTRUCTOR_INITS
#include "GenGenPreLegalizerCombiner.inc"
#undef GET_GICOMBINER_CONSTRUCTOR_INITS
{
  if (!RuleConfig.parseCommandLineOption())
    reportFatalUsageError("unknown combine rule");
}
} // namespace

void Gen::PreLegalizerCombiner::run(MachineFunction &MF) {
  GenPreLegalizerCombinerImpl Combiner(MF);
  Combiner.combineMachineInstrs();
  Combiner.Offsets.emitRemarks(MF);
}
