// Takes from the optimiser the freedoms that Direct3D does not give it.

#include "Builder.h"
#include "Expressions.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/TotalArithmetic.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

// Clang's builder would fold these to poison before defineArithmetic saw them.
clang::Expr *Gen::hideUndefinedConstants(Shader &S, clang::Expr &E) {
  Builder B(S, E);
  auto Hide = [&](clang::Expr *Operand) {
    return B.finish(B.declare(Operand->getType(), Operand), *Operand);
  };
  if (auto *Cast = dyn_cast<clang::CastExpr>(&E);
      Cast && Cast->getCastKind() == clang::CK_FloatingToIntegral &&
      E.getType()->isVectorType() && !B.isConstant(&E))
    Cast->setSubExpr(Hide(Cast->getSubExpr()));
  if (auto *Op = dyn_cast<clang::BinaryOperator>(&E);
      Op && is_contained({clang::BO_Div, clang::BO_Rem}, Op->getOpcode()) &&
      E.getType()->hasIntegerRepresentation() &&
      !(B.isConstant(Op->getRHS()) && B.isConstant(Op)))
    Op->setRHS(Hide(Op->getRHS()));
  return &E;
}

void Gen::saturateScalarCasts(Shader &S) {
  S.Clang.getCodeGenOpts().StrictFloatCastOverflow = false;
}

static Value *define(Instruction &I) {
  IRBuilder<> B(&I);
  if (I.isIntDivRem())
    return createTotalDivision(B, cast<BinaryOperator>(I).getOpcode(),
                               I.getOperand(0), I.getOperand(1));
  if (isa<FPToSIInst, FPToUIInst>(I))
    return createFloatToInteger(B, I.getOperand(0), I.getType(),
                                isa<FPToSIInst>(I),
                                /*Saturate=*/true, RoundingMode::TowardZero);
  return nullptr;
}

void Gen::defineArithmetic(Shader &, Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (Value *Defined = define(I)) {
        I.replaceAllUsesWith(Defined);
        I.eraseFromParent();
      }
}

void Gen::keepSpecialValues(Shader &, Module &M) {
  for (Function &F : M)
    allowSpecialValues(F);
}

// The word precise turns contraction off, as -Gis does.
// A precise value may be fed through memory and calls, so one makes the whole
// shader precise. Division and the functions keep Direct3D's tolerances.
void Gen::keepPrecision(Shader &S, Module &M) {
  if (S.AST.getLangOpts().getDefaultFPContractMode() !=
      clang::LangOptions::FPM_Off)
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isa<FPMathOperator>(I)) {
        FastMathFlags Flags;
        Flags.setApproxFunc(I.hasApproxFunc());
        I.copyFastMathFlags(Flags);
      }
}
