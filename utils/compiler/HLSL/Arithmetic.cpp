// Takes from the optimiser the freedoms that Direct3D does not give it.

#include "Builder.h"
#include "Expressions.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/TotalArithmetic.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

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
      E.getType()->hasIntegerRepresentation() && !B.isConstant(&E))
    Op->setLHS(Hide(Op->getLHS()));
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

namespace {
struct Precision {
  bool IsRequested = false;
};
} // namespace

void Gen::requestPrecision(Shader &S) {
  S.get<Precision>().IsRequested = true;
  S.Clang.getLangOpts().setDefaultFPContractMode(clang::LangOptions::FPM_Off);
}

// A precise value may be fed through memory and calls, so one makes the whole
// shader precise. Division and the functions keep Direct3D's tolerances.
void Gen::keepPrecision(Shader &S, Module &M) {
  if (!S.get<Precision>().IsRequested)
    return;
  for (Function &F : M) {
    F.removeFnAttr("no-signed-zeros-fp-math");
    for (Instruction &I : instructions(F))
      if (isa<FPMathOperator>(I)) {
        FastMathFlags Flags;
        Flags.setApproxFunc(I.hasApproxFunc());
        I.copyFastMathFlags(Flags);
      }
  }
}

// store (insertelement (load P), X, I), P  ->  store X, &P[I]
void Gen::storeSingleElements(Shader &, Module &M) {
  SmallVector<StoreInst *> Stores;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Store = dyn_cast<StoreInst>(&I))
        Stores.push_back(Store);
  for (StoreInst *Store : Stores) {
    Value *Pointer = Store->getPointerOperand(), *Element, *Index;
    Instruction *Load;
    if (!match(Store->getValueOperand(),
               m_OneUse(m_InsertElt(
                   m_CombineAnd(m_Instruction(Load),
                                m_OneUse(m_Load(m_Specific(Pointer)))),
                   m_Value(Element), m_Value(Index)))) ||
        isa<AllocaInst>(getUnderlyingObject(Pointer)))
      continue;
    IRBuilder<> B(Store);
    B.CreateStore(Element, B.CreateGEP(Element->getType(), Pointer, Index));
    auto *Insert = cast<Instruction>(Store->getValueOperand());
    for (Instruction *Dead : {cast<Instruction>(Store), Insert, Load})
      Dead->eraseFromParent();
  }
}
