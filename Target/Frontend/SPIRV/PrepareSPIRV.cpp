// gen-prepare-spirv: gives a module that the translator has made the attributes
// and metadata that Clang gives one from OpenCL C. In other modules it
// reads only the decorations of variables.

#include "Base/Device.h"
#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "Base/Program.h"
#include "Frontend/SPIRV/Builtins.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/Origin.h"
#include "IR/Ops/WorkItems.h"
#include "IR/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static bool isFromDPCPP(const Module &M) {
  constexpr uint64_t OpenCLCPP = 4;
  const NamedMDNode *Sources = M.getNamedMetadata("spirv.Source");
  return Sources && all_of(Sources->operands(), [](const MDNode *Source) {
           return getMetadataInteger(Source, 0) == OpenCLCPP;
         });
}

static void clearInEachKernel(GlobalVariable &Variable) {
  SetVector<Value *> Reaching;
  Reaching.insert(&Variable);
  for (size_t Next = 0; Next != Reaching.size(); ++Next)
    for (User *U : Reaching[Next]->users())
      Reaching.insert(isa<Instruction>(U) ? cast<Instruction>(U)->getFunction()
                                          : U);
  const DataLayout &Layout = Variable.getDataLayout();
  for (Value *V : Reaching)
    if (auto *F = dyn_cast<Function>(V); F && isKernel(*F)) {
      IRBuilder<> B(&*F->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      createGroupClear(B, &Variable,
                       Layout.getTypeAllocSize(Variable.getValueType()),
                       Variable.getPointerAlignment(Layout));
      createBarrier(B, FenceLocal);
    }
}

static void prepareVariable(GlobalVariable &Variable) {
  if (Variable.isDeclaration())
    return;
  if (Variable.getAddressSpace() == AddressSpace::Constant &&
      !Variable.hasCommonLinkage())
    Variable.setConstant(true);
  if (Variable.getAddressSpace() == AddressSpace::Local &&
      Variable.getInitializer()->isNullValue()) {
    // DPC++ and the translator also give zeros to what has no initializer.
    if (!Variable.hasCommonLinkage() && !isFromDPCPP(*Variable.getParent()))
      clearInEachKernel(Variable);
    Variable.setLinkage(GlobalValue::InternalLinkage);
    Variable.setInitializer(PoisonValue::get(Variable.getValueType()));
  }
}

/// The decoration's operands are the host's access and a name.
static bool takeHostName(GlobalVariable &Variable) {
  constexpr uint64_t HostAccess[] = {6147, 6188};
  const MDNode *Decorations = Variable.getMetadata("spirv.Decorations");
  if (!Decorations)
    return false;
  for (const MDOperand &Operand : Decorations->operands()) {
    auto *Node = dyn_cast_or_null<MDNode>(Operand);
    if (!is_contained(HostAccess, getMetadataInteger(Node, 0)) ||
        Node->getNumOperands() != 3)
      continue;
    if (auto *Name = dyn_cast_or_null<MDString>(Node->getOperand(2))) {
      Variable.addAttribute(HostNameAttr, Name->getString());
      if (!Variable.hasName())
        Variable.setName(Name->getString());
      if (Variable.hasPrivateLinkage())
        Variable.setLinkage(GlobalValue::InternalLinkage);
      return true;
    }
  }
  return false;
}

static void prepareFunction(Function &F) {
  if (F.isIntrinsic())
    return;
  // DPC++'s own definition tells nobody of the failure.
  if (F.getName() == SPIRV::AssertionName)
    F.deleteBody();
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
  auto *F = mdconst::dyn_extract_or_null<Function>(Mode.getOperand(0));
  if (!F || F->hasFnAttribute(Option))
    return;
  ArrayRef<unsigned> Choices = getDevice(*F->getParent()).getGRFCounts();
  const unsigned *Above = upper_bound(Choices, Count);
  F->addFnAttr(Option, utostr(Above == Choices.begin() ? Count : Above[-1]));
}

PreservedAnalyses PrepareSPIRVPass::run(Module &M, ModuleAnalysisManager &) {
  bool NamesAny = count_if(M.globals(), takeHostName);
  if (!isFromSPIRV(M))
    return NamesAny ? PreservedAnalyses::none() : PreservedAnalyses::all();
  for_each(M.globals(), prepareVariable);
  for_each(M, prepareFunction);
  if (NamedMDNode *Modes = M.getNamedMetadata("spirv.ExecutionMode"))
    for (const MDNode *Mode : Modes->operands())
      applyExecutionMode(*Mode);
  return PreservedAnalyses::none();
}
