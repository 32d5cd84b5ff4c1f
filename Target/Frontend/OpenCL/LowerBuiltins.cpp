// gen-lower-builtins: replaces calls of OpenCL built-ins by plain IR. Maths
// becomes LLVM's intrinsics or pure library calls, which the optimiser can fold
// and hoist; gen-expand-operations expands those later. A call that matches no
// built-in stays, for the image passes or for the check of undefined functions.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Printf.h"
#include "IR/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static bool isNumber(llvm::Type *Ty) {
  llvm::Type *Element = Ty->getScalarType();
  unsigned Bits = Element->getScalarSizeInBits();
  return !Ty->isScalableTy() && Bits >= 8 && Bits <= 64 &&
         isPowerOf2_32(Bits) && !Element->isBFloatTy();
}

static bool matchesLetter(char Letter, llvm::Type *Ty) {
  switch (Letter) {
  case 'i':
  case 'k':
    return isNumber(Ty) && Ty->isIntOrIntVectorTy();
  case 'f':
    return isNumber(Ty) && Ty->isFPOrFPVectorTy();
  case 'n':
  case 'v':
    return isNumber(Ty);
  case 's':
    return Ty->isIntegerTy();
  case 'p':
    return Ty->isPointerTy();
  default:
    return true;
  }
}

/// Checks the arguments against \p Pattern, and widens scalars to vectors.
static bool matchArguments(BuiltinCall &C, StringRef Pattern) {
  auto [Required, Optional] = Pattern.split('?');
  SmallString<8> Letters({Required, Optional});
  if (C.Args.size() < Required.size() || C.Args.size() > Letters.size())
    return false;

  llvm::Type *Element = nullptr;
  VectorType *Shape = nullptr;
  for (auto [Arg, Letter] : zip_first(C.Args, Letters)) {
    llvm::Type *Ty = Arg->getType();
    if (!matchesLetter(Letter, Ty))
      return false;
    if (StringRef("ifn").contains(Letter)) {
      if (Element && Element != Ty->getScalarType())
        return false;
      Element = Ty->getScalarType();
    }
    if (auto *Vector = dyn_cast<VectorType>(Ty);
        Vector && StringRef("ifnk").contains(Letter)) {
      if (Shape && Shape->getElementCount() != Vector->getElementCount())
        return false;
      Shape = Vector;
    }
  }
  for (auto [Arg, Letter] : zip_first(C.Args, Letters))
    if (Shape && StringRef("ifnk").contains(Letter) &&
        !Arg->getType()->isVectorTy())
      Arg = C.CreateVectorSplat(Shape->getElementCount(), Arg);
  return true;
}

static SmallVector<const Builtin *> findBuiltins(StringRef Name) {
  SmallVector<const Builtin *> Found;
  for (ArrayRef<Builtin> Table :
       {getWorkItemBuiltins(), getMathBuiltins(), getIntegerBuiltins(),
        getConversionBuiltins(), getAtomicBuiltins(), getGroupBuiltins(),
        getMatrixBuiltins()})
    for (const Builtin &Entry : Table)
      if (StringRef Key = Entry.Name;
          Key.consume_back("*") ? Name.starts_with(Key) : Name == Key)
        Found.push_back(&Entry);
  return Found;
}

static Value *lowerCall(CallInst &Call, const Signature &Sig,
                        ArrayRef<const Builtin *> Candidates) {
  if (Call.arg_size() != Sig.Parameters.size())
    return nullptr;
  for (const Builtin *Entry : Candidates) {
    BuiltinCall C(Call, Sig);
    C.Suffix = StringRef(Sig.Name).substr(Entry->Name.find('*'));
    if (isa<FPMathOperator>(Call))
      C.setFastMathFlags(Call.getFastMathFlags());
    if (matchArguments(C, Entry->Arguments))
      if (Value *Result = Entry->Lower(C))
        return Result;
  }
  return nullptr;
}

/// Clang does not mangle the built-ins that it knows itself.
static std::optional<Signature> getSignature(const Function &F) {
  if (is_contained({"__to_global", "__to_local", "__to_private"}, F.getName()))
    return Signature{F.getName().drop_front(2).str(), {ParameterType()}};
  return parseSignature(F.getName());
}

static bool lowerCallsOf(Function &F) {
  bool IsPrintf = F.getName() == "printf";
  std::optional<Signature> Sig = getSignature(F);
  if (!Sig && !IsPrintf)
    return false;
  SmallVector<const Builtin *> Candidates;
  if (Sig)
    Candidates = findBuiltins(Sig->Name);

  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U))
      Calls.push_back(Call);
  for (CallInst *Call : Calls) {
    Value *Result =
        IsPrintf ? lowerPrintf(*Call) : lowerCall(*Call, *Sig, Candidates);
    if (!Result)
      continue;
    if (!Call->use_empty()) {
      if (Result == Call || Result->getType() != Call->getType())
        continue;
      Call->replaceAllUsesWith(Result);
    }
    Call->eraseFromParent();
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
