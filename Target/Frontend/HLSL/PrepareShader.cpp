// gen-prepare-shader: checks the entry points, and marks every other function
// for inlining into them.

#include "Base/Diagnostics.h"
#include "IR/Ops/TotalArithmetic.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static bool checkEntry(Function &F) {
  StringRef Stage = F.getFnAttribute("hlsl.shader").getValueAsString();
  if (Stage != "compute")
    reportError(F, "this is a " + Stage +
                       " shader; only compute shaders are supported");
  else if (!F.arg_empty() || !F.getReturnType()->isVoidTy())
    reportError(F, "a shader's entry point must be a void function without "
                   "parameters");
  return !hasErrors(F);
}

static bool checkRecursion(Module &M, ArrayRef<Function *> Entries) {
  CallGraph Graph(M);
  for (Function *Entry : Entries)
    for (auto SCC = scc_begin(Graph[Entry]); !SCC.isAtEnd(); ++SCC)
      if (const Function *F = SCC->front()->getFunction();
          F && SCC.hasCycle()) {
        reportError(*Entry, "'" + demangle(F->getName()) +
                                "' is recursive, which is not supported");
        return false;
      }
  return true;
}

/// A static variable becomes a private one, which these would keep in memory.
static void dropInvariants(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::invariant_start &&
        I.use_empty())
      I.eraseFromParent();
}

PreservedAnalyses PrepareShaderPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<Function *> Entries(
      make_pointer_range(make_filter_range(M, isShaderEntry)));
  if (Entries.empty()) {
    reportError(M, "the shader has no entry point");
    return PreservedAnalyses::all();
  }
  if (!all_of(make_pointee_range(Entries), checkEntry) ||
      !checkRecursion(M, Entries))
    return PreservedAnalyses::all();

  for (Function &F : M) {
    allowSpecialValues(F);
    dropInvariants(F);
    F.removeFnAttr(Attribute::OptimizeNone);
    if (!F.isDeclaration() && (!isShaderEntry(F) || !F.use_empty()))
      markForInlining(F);
  }
  return PreservedAnalyses::none();
}
