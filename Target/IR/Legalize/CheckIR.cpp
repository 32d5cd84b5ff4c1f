// The two passes that report what cannot be compiled. gen-check-input follows
// inlining, and spares the legalisation passes what they cannot handle.
// gen-finish-core-ir follows those, and vouches for what selection is given.

#include "Base/Diagnostics.h"
#include "Base/Kernel.h"
#include "Base/Resources.h"
#include "IR/Legalize/Expansion.h"
#include "IR/Ops/Library.h"
#include "IR/Passes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

/// Beyond this a value is no longer a sensible thing to keep in registers.
static constexpr unsigned MaxValueBits = 1 << 20, MaxIntegerBits = 4096;

static bool isSupported(llvm::Type *Ty, bool TakesBFloats) {
  switch (Ty->getTypeID()) {
  case llvm::Type::BFloatTyID:
    return TakesBFloats;
  case llvm::Type::X86_FP80TyID:
  case llvm::Type::FP128TyID:
  case llvm::Type::PPC_FP128TyID:
  case llvm::Type::X86_AMXTyID:
  case llvm::Type::ScalableVectorTyID:
  case llvm::Type::TokenTyID:
    return false;
  case llvm::Type::IntegerTyID:
    return Ty->getIntegerBitWidth() <= MaxIntegerBits;
  case llvm::Type::PointerTyID:
    return Ty->getPointerAddressSpace() <= AddressSpace::Generic ||
           Ty->getPointerAddressSpace() == AddressSpace::Surface;
  case llvm::Type::FixedVectorTyID:
  case llvm::Type::ArrayTyID:
  case llvm::Type::StructTyID:
    return all_of(Ty->subtypes(), [&](llvm::Type *Member) {
      return isSupported(Member, TakesBFloats);
    });
  default:
    return true;
  }
}

llvm::Type *Gen::findUnsupportedType(const Instruction &I) {
  bool TakesBFloats = canLowerBFloats(I);
  auto IsBad = [&](llvm::Type *Ty) {
    return !isSupported(Ty, TakesBFloats) ||
           ((Ty->isVectorTy() || Ty->isAggregateType()) && Ty->isSized() &&
            I.getDataLayout().getTypeSizeInBits(Ty) > MaxValueBits);
  };
  if (IsBad(I.getType()))
    return I.getType();
  for (const Value *Operand : I.operands())
    if (IsBad(Operand->getType()))
      return Operand->getType();
  return nullptr;
}

static std::string quote(const Value &V) {
  return "'" + demangle(V.getName()) + "'";
}

// Each of these gives what is wrong, or nothing.

static std::string checkCall(CallInst &Call) {
  if (Call.isInlineAsm())
    return "inline assembly is not supported";
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return isa<Function>(Call.getCalledOperand())
               ? "the call of " + quote(*Call.getCalledOperand()) +
                     " does not match its type"
               : "calls through function pointers are not supported";
  if (const IntrinsicInfo *Info = findIntrinsic(*Callee))
    return isWellFormed(Call, *Info) ? ""
                                     : "malformed call of " + quote(*Callee);
  if (!Callee->isDeclaration())
    return Callee->isVarArg()
               ? "variadic function " + quote(*Callee) + " is not supported"
               : "recursive call of " + quote(*Callee) + " is not supported";
  // The resource passes remove the functions gen.*.
  if (Callee->getIntrinsicID() || isLibraryFunction(*Callee) ||
      Callee->getName().starts_with("gen.") ||
      Callee->getName() == SamplerInitializerName)
    return "";
  if (Callee->getName() == "printf")
    return "the format of printf, and each of its %s, must be a string that "
           "the program defines as a constant";
  if (Callee->getName().starts_with("__builtin_IB_"))
    return "the built-in " + quote(*Callee) +
           " of Intel's compiler is not supported, or has other types";
  return "call of undefined function " + quote(*Callee);
}

static std::string checkConstant(const Constant &C,
                                 SmallPtrSetImpl<const Constant *> &Seen) {
  if (isa<ConstantData>(C) || !Seen.insert(&C).second)
    return "";
  if (isa<Function, GlobalIFunc, BlockAddress>(C))
    return "function pointers are not supported";
  if (auto *Variable = dyn_cast<GlobalVariable>(&C)) {
    if (Variable->isDeclaration())
      return "use of undefined variable " + quote(C);
    if (Variable->isThreadLocal())
      return "thread-local variable " + quote(C) + " is not supported";
    if (Variable->getAddressSpace() == AddressSpace::Local &&
        !isa<UndefValue>(Variable->getInitializer()))
      return "variable " + quote(C) +
             " is in local memory, which cannot have an initializer";
  }
  for (const Value *Operand : C.operands())
    if (std::string Error = checkConstant(*cast<Constant>(Operand), Seen);
        !Error.empty())
      return Error;
  return "";
}

static std::string checkInput(Instruction &I,
                              SmallPtrSetImpl<const Constant *> &Seen) {
  if (I.isEHPad() ||
      isa<InvokeInst, ResumeInst, IndirectBrInst, CallBrInst, VAArgInst>(I))
    return std::string("instruction '") + I.getOpcodeName() +
           "' is not supported";
  if (llvm::Type *Ty = findUnsupportedType(I))
    return "values of type '" + to_string(*Ty) + "' are not supported";
  if (auto *Alloca = dyn_cast<AllocaInst>(&I);
      Alloca &&
      (!Alloca->isStaticAlloca() || Alloca->getAllocatedType()->isScalableTy()))
    return "private memory of a size that is not fixed (a dynamic alloca) is "
           "not "
           "supported";
  if (I.isAtomic() && !isa<FenceInst>(I) &&
      I.getDataLayout().getTypeSizeInBits(I.getAccessType()) > 64)
    return "atomics wider than 64 bits are not supported";

  auto *Call = dyn_cast<CallInst>(&I);
  std::string Error = Call ? checkCall(*Call) : "";
  for (Value *Operand : Call ? Call->args() : I.operands())
    if (auto *C = dyn_cast<Constant>(Operand); C && Error.empty())
      Error = checkConstant(*C, Seen);
  return Error;
}

/// Reports each different fault of \p F once.
static void reportFaults(Function &F,
                         function_ref<std::string(Instruction &)> Check) {
  StringSet<> Reported;
  for (Instruction &I : instructions(F))
    if (std::string Error = Check(I);
        !Error.empty() && Reported.insert(Error).second)
      reportError(I, Error);
}

PreservedAnalyses CheckInputPass::run(Function &F, FunctionAnalysisManager &) {
  if (!isKernel(F))
    return PreservedAnalyses::all();
  for (const Argument &Arg : F.args())
    if (llvm::Type *Ty = Arg.getType()->getScalarType();
        !isSupported(Ty, /*TakesBFloats=*/false) || isGenericPointer(Ty))
      reportError(F, "kernel arguments of type '" + to_string(*Arg.getType()) +
                         "' are not supported");
  for (StringRef Name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (const GlobalVariable *List = F.getParent()->getNamedGlobal(Name);
        List && List->hasInitializer() &&
        !List->getInitializer()->isNullValue())
      reportError(F, "nothing would run the functions in '" + Name +
                         "'; global variables must be initialized by "
                         "constants, and have no destructors");
  SmallPtrSet<const Constant *, 16> Seen;
  reportFaults(F, [&](Instruction &I) { return checkInput(I, Seen); });
  return PreservedAnalyses::all();
}

static bool isCoreIntrinsic(Intrinsic::ID ID) {
  switch (ID) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
  case Intrinsic::fabs:
  case Intrinsic::copysign:
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
  case Intrinsic::canonicalize:
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
  case Intrinsic::rint:
  case Intrinsic::smin:
  case Intrinsic::smax:
  case Intrinsic::umin:
  case Intrinsic::umax:
  case Intrinsic::abs:
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
  case Intrinsic::ctpop:
  case Intrinsic::bswap:
  case Intrinsic::bitreverse:
  case Intrinsic::fshl:
  case Intrinsic::fshr:
  case Intrinsic::uadd_sat:
  case Intrinsic::sadd_sat:
  case Intrinsic::usub_sat:
  case Intrinsic::ssub_sat:
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
  case Intrinsic::uadd_with_overflow:
  case Intrinsic::sadd_with_overflow:
  case Intrinsic::usub_with_overflow:
  case Intrinsic::ssub_with_overflow:
    return true;
  default:
    return false;
  }
}

static std::string checkCore(Instruction &I) {
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    const Function &Callee = *Call->getCalledFunction();
    if (Callee.getIntrinsicID() && !isCoreIntrinsic(Callee.getIntrinsicID()))
      return "intrinsic " + quote(Callee) + " is not supported";
    if (isLibraryFunction(Callee))
      return "call of undefined function " + quote(Callee);
  }
  for (const Value *Operand : I.operands())
    if (isOddInteger(Operand->getType()->getScalarType()) &&
        !isa<AllocaInst>(I))
      return std::string(isa<Argument>(Operand) ? "kernel arguments"
                                                : "operands") +
             " of type '" + to_string(*Operand->getType()) +
             "' are not supported";
  return "";
}

PreservedAnalyses FinishCoreIRPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  EliminateUnreachableBlocks(F);
  expandConstantExpressions(F);
  reportFaults(F, checkCore);
  return PreservedAnalyses::none();
}
