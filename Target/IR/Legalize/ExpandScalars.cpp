// gen-expand-scalars: rewrites scalar operations that the hardware lacks in
// terms of those that it has, and of calls of the library.

#include "IR/Legalize/Expansion.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "gen-expand-scalars"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumExpanded, "Number of operations expanded");

/// Gives the call itself if it is to be dropped with no replacement.
static Value *expandHint(IntrinsicInst &I) {
  switch (I.getIntrinsicID()) {
  case Intrinsic::annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group:
    return I.getArgOperand(0);
  case Intrinsic::invariant_start:
  case Intrinsic::is_constant:
  case Intrinsic::stacksave:
    return Constant::getNullValue(I.getType());
  case Intrinsic::objectsize:
    // Unknown: the least or the greatest size, as the call asks.
    return cast<Constant>(I.getArgOperand(1))->isOneValue()
               ? Constant::getNullValue(I.getType())
               : Constant::getAllOnesValue(I.getType());
  case Intrinsic::assume:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::invariant_end:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::sideeffect:
  case Intrinsic::stackrestore:
  case Intrinsic::var_annotation:
    return &I;
  default:
    return nullptr;
  }
}

static void replace(Instruction &I, Value *Result) {
  LLVM_DEBUG(dbgs() << "Expanded" << I << '\n');
  ++NumExpanded;
  // gen-scalarize left only extractvalue as the users of a pair.
  for (User *U : make_early_inc_range(I.users()))
    if (auto *Extract = dyn_cast<ExtractValueInst>(U)) {
      Extract->replaceAllUsesWith(
          FindInsertedValue(Result, Extract->getIndices()));
      Extract->setOperand(0, PoisonValue::get(I.getType()));
    }
  if (!I.use_empty())
    I.replaceAllUsesWith(Result);
  I.eraseFromParent();
}

static bool expand(IRBuilderBase &B, Instruction &I) {
  if (I.isIntDivRem() && I.getType()->getIntegerBitWidth() > 64) {
    auto *Division = cast<BinaryOperator>(&I);
    return I.getOpcode() == Instruction::UDiv ||
                   I.getOpcode() == Instruction::SDiv
               ? expandDivision(Division)
               : expandRemainder(Division);
  }
  B.SetInsertPoint(&I);
  B.setFastMathFlags(isa<FPMathOperator>(I) ? I.getFastMathFlags()
                                            : FastMathFlags());
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  Value *Result = Call ? expandHint(*Call) : nullptr;
  // What gen-scalarize could not split is reported later.
  if (Call && !Result && any_of(Call->args(), [](Value *Arg) {
        return Arg->getType()->isVectorTy();
      }))
    return false;
  if (!Result)
    Result = expandFloatOperation(B, I);
  if (!Result)
    Result = expandIntegerOperation(B, I);
  if (Result)
    replace(I, Result);
  return Result;
}

PreservedAnalyses ExpandScalarsPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  // Users go first, so that they see their operands as they were written. What
  // an expansion creates joins the list.
  SmallVector<WeakVH, 0> Work;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      F.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Work.push_back(I); }));
  for (bool Again = true; std::exchange(Again, false);) {
    for (Instruction &I : instructions(F))
      Work.push_back(&I);
    while (!Work.empty()) {
      auto *I = cast_or_null<Instruction>(Work.pop_back_val());
      if (!I)
        continue;
      if (isInstructionTriviallyDead(I)) {
        I->eraseFromParent();
        continue;
      }
      // LLVM's long division uses a builder of its own.
      Again |= I->isIntDivRem() && I->getType()->getIntegerBitWidth() > 64;
      expand(B, *I);
    }
  }
  return PreservedAnalyses::none();
}
