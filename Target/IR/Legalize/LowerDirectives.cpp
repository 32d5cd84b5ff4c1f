// gen-lower-directives: replaces the calls that compute nothing. Empty inline
// assembly is there only to hinder the optimiser, and passes its tied operands
// through. A trap raises the software exception, as Intel's assertions do.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

/// \p V as it comes out of a register that is read as \p Ty, or null.
static Value *reinterpret(IRBuilder<> &B, Value *V, llvm::Type *Ty) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  if (V->getType()->isIntegerTy() && Ty->isIntegerTy())
    return B.CreateZExtOrTrunc(V, Ty);
  return CastInst::isBitOrNoopPointerCastable(V->getType(), Ty, DL)
             ? B.CreateBitOrPointerCast(V, Ty)
             : nullptr;
}

/// Leaves assembly whose tied types do not fit for gen-check-input to report.
static void removeEmptyAssembly(CallInst &Call, const InlineAsm &Asm) {
  InlineAsm::ConstraintInfoVector Constraints = Asm.ParseConstraints();
  SmallVector<Value *> Arguments;
  unsigned NextArgument = 0;
  for (const InlineAsm::ConstraintInfo &Constraint : Constraints)
    Arguments.push_back(Constraint.hasArg() ? Call.getArgOperand(NextArgument++)
                                            : nullptr);

  IRBuilder<> B(&Call);
  llvm::Type *Ty = Call.getType();
  Value *Result = nullptr;
  unsigned NextResult = 0;
  for (auto [Output, Pointer] : zip(Constraints, Arguments)) {
    if (Output.Type != InlineAsm::isOutput)
      continue;
    int Input = Output.MatchingInput;
    for (const InlineAsm::SubConstraintInfo &Choice :
         Output.multipleAlternatives)
      Input = std::max(Input, Choice.MatchingInput);
    Value *Tied = Input < 0 ? nullptr : Arguments[Input];
    if (Output.isIndirect) {
      if (Tied && !Constraints[Input].isIndirect)
        B.CreateAlignedStore(Tied, Pointer, Align(1));
      continue;
    }
    llvm::Type *Part =
        Ty->isStructTy() ? Ty->getStructElementType(NextResult) : Ty;
    Value *V = Tied ? reinterpret(B, Tied, Part) : Constant::getNullValue(Part);
    if (!V)
      return;
    Result = Ty->isStructTy()
                 ? B.CreateInsertValue(Result ? Result : PoisonValue::get(Ty),
                                       V, NextResult++)
                 : V;
  }
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

/// The work-item ends there, unless a debugger may resume it.
static void lowerTrap(CallInst &Call) {
  IRBuilder<> B(&Call);
  createIntrinsic(B, G_GEN_TRAP, B.getVoidTy(), {});
  if (Call.getIntrinsicID() != Intrinsic::debugtrap &&
      Call.getFunction()->getReturnType()->isVoidTy()) {
    BasicBlock *Last = Call.getParent();
    Last->splitBasicBlock(&Call);
    ReplaceInstWithInst(Last->getTerminator(),
                        ReturnInst::Create(Call.getContext()));
  }
  Call.eraseFromParent();
}

PreservedAnalyses LowerDirectivesPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && (Call->isInlineAsm() ||
                 is_contained({Intrinsic::trap, Intrinsic::ubsantrap,
                               Intrinsic::debugtrap},
                              Call->getIntrinsicID())))
      Calls.push_back(Call);
  if (Calls.empty())
    return PreservedAnalyses::all();
  for (CallInst *Call : Calls) {
    auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
    if (!Asm)
      lowerTrap(*Call);
    else if (Asm->getAsmString().trim().empty())
      removeEmptyAssembly(*Call, *Asm);
  }
  EliminateUnreachableBlocks(F);
  return PreservedAnalyses::none();
}
