// gen-prepare-spirv: gives a module that the translator has made the attributes
// and metadata that Clang gives one from OpenCL C. Other modules are unchanged.

#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "IR/Ops/Origin.h"
#include "IR/Ops/WorkItems.h"
#include "IR/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static void prepareVariable(GlobalVariable &Variable) {
  if (Variable.isDeclaration())
    return;
  if (Variable.getAddressSpace() == AddressSpace::Constant &&
      !Variable.hasCommonLinkage())
    Variable.setConstant(true);
  // The translator gives zeros to an exported variable that has no initializer.
  if (Variable.getAddressSpace() == AddressSpace::Local &&
      Variable.hasCommonLinkage()) {
    Variable.setLinkage(GlobalValue::InternalLinkage);
    Variable.setInitializer(PoisonValue::get(Variable.getValueType()));
  }
}

static void prepareFunction(Function &F) {
  if (F.isIntrinsic())
    return;
  F.setConvergent();
  if (F.hasFnAttribute("VCFunction"))
    reportError(F, "explicit SIMD (VectorComputeFunctionINTEL) is not "
                   "supported");
  // This stands for the device's primary size.
  if (getRequiredSIMDWidth(F) == UINT32_MAX)
    requireSubGroupWidth(F, 16);
}

/// \p Mode has a kernel, the mode's number and its operands.
static void applyExecutionMode(const MDNode &Mode) {
  enum { MaximumRegisters = 6461, MaximumRegistersId };
  uint64_t Kind = getMetadataInteger(&Mode, 1);
  if ((Kind != MaximumRegisters && Kind != MaximumRegistersId) ||
      Mode.getNumOperands() != 3)
    return;
  uint64_t Count =
      Kind == MaximumRegisters
          ? getMetadataInteger(&Mode, 2)
          : getMetadataInteger(dyn_cast_or_null<MDNode>(Mode.getOperand(2)), 0);
  constexpr StringLiteral Option = "gen-option-grf-count";
  if (auto *F = mdconst::dyn_extract_or_null<Function>(Mode.getOperand(0));
      F && !F->hasFnAttribute(Option))
    F->addFnAttr(Option, utostr(Count));
}

PreservedAnalyses PrepareSPIRVPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isFromSPIRV(M))
    return PreservedAnalyses::all();
  for_each(M.globals(), prepareVariable);
  for_each(M, prepareFunction);
  if (NamedMDNode *Modes = M.getNamedMetadata("spirv.ExecutionMode"))
    for (const MDNode *Mode : Modes->operands())
      applyExecutionMode(*Mode);
  return PreservedAnalyses::none();
}
