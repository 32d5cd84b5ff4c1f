// gen-lower-builtins: replaces calls of OpenCL built-ins by plain IR. Maths
// becomes LLVM's intrinsics or pure library calls, which the optimiser can fold
// and hoist; gen-expand-scalars expands those later. A call that matches no
// built-in stays, for the check of undefined functions.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Printf.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "gen-lower-builtins"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumLowered, "Number of calls of built-ins lowered");

static SmallVector<const Builtin *> findBuiltins(StringRef Name) {
  SmallVector<const Builtin *> Found;
  for (ArrayRef<Builtin> Table :
       {getWorkItemBuiltins(), getMathBuiltins(), getIntegerBuiltins(),
        getConversionBuiltins(), getAtomicBuiltins(), getGroupBuiltins(),
        getMatrixBuiltins(), getImageBuiltins(), getIntelBuiltins()})
    for (const Builtin &Entry : Table)
      if (StringRef Key = Entry.Name;
          Key.consume_back("*") ? Name.starts_with(Key) : Name == Key)
        Found.push_back(&Entry);
  return Found;
}

static Value *expand(CallInst &Call, const Signature &Sig,
                     ArrayRef<Value *> Args,
                     ArrayRef<const Builtin *> Candidates) {
  if (Args.size() != Sig.Parameters.size())
    return nullptr;
  for (const Builtin *Entry : Candidates) {
    BuiltinCall C(Call, Sig);
    C.Args.assign(Args.begin(), Args.end());
    C.Suffix = StringRef(Sig.Name).substr(Entry->Name.find('*'));
    if (C.match(Entry->Arguments))
      if (Value *Result = Entry->Lower(C))
        return Result;
  }
  return nullptr;
}

Value *Gen::expandBuiltin(CallInst &Call, const Signature &Sig,
                          ArrayRef<Value *> Args) {
  return expand(Call, Sig, Args, findBuiltins(Sig.Name));
}

static bool lowerCall(CallInst &Call, const Signature &Sig,
                      ArrayRef<const Builtin *> Candidates) {
  Value *Result =
      expand(Call, Sig, to_vector_of<Value *>(Call.args()), Candidates);
  return Result && OpCall(Call).replaceWith(Result);
}

SmallVector<CallInst *> Gen::getCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U))
      Calls.push_back(Call);
  return Calls;
}

/// Clang does not mangle the built-ins that it knows itself, nor those that a
/// program declares.
static std::optional<Signature> getSignature(const Function &F) {
  if (is_contained({"__to_global", "__to_local", "__to_private"}, F.getName()))
    return Signature{
        "", F.getName().drop_front(2).str(), false, {ParameterType()}};
  if (F.getName().starts_with("__builtin_IB_"))
    return Signature{"", F.getName().str(), false,
                     SmallVector<ParameterType, 4>(F.arg_size())};
  std::optional<Signature> Sig = parseSignature(F.getName());
  return Sig && Sig->Context.empty() && !Sig->IsTemplate ? Sig : std::nullopt;
}

static bool lowerCallsOf(Function &F) {
  bool IsPrintf = F.getName() == "printf";
  std::optional<Signature> Sig = getSignature(F);
  if (!Sig && !IsPrintf)
    return false;
  SmallVector<const Builtin *> Candidates;
  if (Sig)
    Candidates = findBuiltins(Sig->Name);

  for (CallInst *Call : getCalls(F)) {
    if (IsPrintf) {
      if (Value *Result = lowerPrintf(*Call))
        OpCall(*Call).replaceWith(Result);
    } else if (lowerCall(*Call, *Sig, Candidates)) {
      ++NumLowered;
    } else {
      LLVM_DEBUG(dbgs() << "No built-in matches" << *Call << '\n');
    }
  }
  return true;
}

static bool isEvent(const Value *V) {
  auto *Ty = dyn_cast<TargetExtType>(V->getType());
  return Ty && Ty->getName() == "spirv.Event";
}

/// A copy is complete after the barrier in wait_group_events, so its event
/// carries nothing.
static void removeEvents(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isEvent(&I))
      I.replaceAllUsesWith(Constant::getNullValue(I.getType()));
    if (isa<StoreInst>(I) ? isEvent(I.getOperand(0))
                          : isEvent(&I) && !isa<CallBase>(I))
      I.eraseFromParent();
  }
}

PreservedAnalyses LowerBuiltinsPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && lowerCallsOf(F) && F.use_empty())
      F.eraseFromParent();
  for_each(M, removeEvents);
  return PreservedAnalyses::none();
}
