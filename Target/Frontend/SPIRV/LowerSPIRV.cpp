// gen-lower-spirv: replaces the __spirv_* functions and variables of SPIR-V's
// form in LLVM by plain IR. A call that matches no built-in stays. The pass
// runs again after inlining, which may have made its scope or shape a constant.

#include "Frontend/SPIRV/Builtins.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "gen-lower-spirv"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

STATISTIC(NumLowered, "Number of calls of SPIR-V built-ins lowered");

StringRef SPIRV::getBuiltinName(const Value &V) {
  StringRef Name = V.getName();
  if (size_t Length; Name.consume_front("_Z"))
    Name = Name.consumeInteger(10, Length) ? "" : Name.take_front(Length);
  if (Name == AssertionName)
    return Name;
  if (!Name.consume_front("__spirv_") &&
      !Name.consume_front("llvm.genx.GenISA."))
    return "";
  return Name.split('.').first;
}

Value *SPIRV::lowerAs(BuiltinCall &C, const Twine &Name, unsigned First,
                      bool IsSigned) {
  Signature Sig;
  Sig.Name = Name.str();
  append_range(Sig.Parameters, drop_begin(C.Sig.Parameters, First));
  Sig.Parameters.resize(C.Args.size() - First);
  for (ParameterType &Parameter : Sig.Parameters)
    Parameter.IsSigned = IsSigned;
  Value *Result =
      expandBuiltin(C.Call, Sig, ArrayRef(C.Args).drop_front(First));
  // The call may be in another block by now.
  C.SetInsertPoint(&C.Call);
  return Result;
}

Value *SPIRV::fitResult(BuiltinCall &C, Value *V) {
  llvm::Type *Ty = C.getResultType();
  if (!V || V->getType() == Ty)
    return V;
  if (CastInst::isBitOrNoopPointerCastable(V->getType(), Ty,
                                           C.Call.getDataLayout()))
    return C.CreateBitOrPointerCast(V, Ty);
  bool Resizes = Ty->isIntOrIntVectorTy() &&
                 V->getType()->isIntOrIntVectorTy() &&
                 V->getType()->getWithNewType(Ty->getScalarType()) == Ty;
  return Resizes ? C.CreateZExtOrTrunc(V, Ty) : V;
}

static SmallVector<const Builtin *> findBuiltins(StringRef Name) {
  SmallVector<const Builtin *> Found;
  for (ArrayRef<Builtin> Table :
       {getLaunchBuiltins(), getArithmeticBuiltins(), getMemoryBuiltins(),
        SPIRV::getGroupBuiltins(), getBlockBuiltins(),
        SPIRV::getImageBuiltins()})
    for (const Builtin &Entry : Table)
      if (StringRef Rest = Name; Rest.consume_front(Entry.Name) &&
                                 (Rest.empty() || Rest.front() == '_'))
        Found.push_back(&Entry);
  return Found;
}

static bool lowerCall(CallInst &Call, Signature Sig,
                      ArrayRef<const Builtin *> Candidates) {
  Sig.Parameters.resize(Call.arg_size());
  for (const Builtin *Entry : Candidates) {
    BuiltinCall C(Call, Sig);
    C.Suffix = StringRef(Sig.Name).drop_front(Entry->Name.size());
    if (Entry->Arguments == "*" || C.match(Entry->Arguments))
      if (Value *Result = Entry->Lower(C))
        return C.replaceWith(Result);
  }
  return false;
}

static void lowerCallsOf(Function &F) {
  // Only the types that pointers point to are taken from the mangled name.
  Signature Sig =
      parseSignature(F.getName().split('.').first).value_or(Signature());
  Sig.Name = getBuiltinName(F);
  SmallVector<const Builtin *> Candidates = findBuiltins(Sig.Name);
  for (CallInst *Call : getCalls(F))
    if (lowerCall(*Call, Sig, Candidates))
      ++NumLowered;
    else
      LLVM_DEBUG(dbgs() << "No built-in matches" << *Call << '\n');
}

static bool isBuiltin(const GlobalValue &V) {
  return V.isDeclaration() && !getBuiltinName(V).empty();
}

bool Gen::hasSPIRVBuiltins(const Module &M) {
  return any_of(M.global_objects(), isBuiltin);
}

PreservedAnalyses LowerSPIRVPass::run(Module &M, ModuleAnalysisManager &) {
  if (!hasSPIRVBuiltins(M))
    return PreservedAnalyses::all();
  for (GlobalVariable &Variable : M.globals())
    if (isBuiltin(Variable))
      replaceByCalls(Variable);
  // A sampled image goes once the calls that use it have gone.
  for (bool IsPair : {false, true})
    for (Function &F : make_early_inc_range(M)) {
      if (!isBuiltin(F) || (getBuiltinName(F) == "SampledImage") != IsPair)
        continue;
      F.setConvergent();
      lowerCallsOf(F);
      if (F.use_empty())
        F.eraseFromParent();
    }
  return PreservedAnalyses::none();
}
