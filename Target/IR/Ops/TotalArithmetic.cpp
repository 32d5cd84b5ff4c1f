// Guards the operands for which LLVM's own operations have no fit result.

#include "IR/Ops/TotalArithmetic.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

Value *Gen::createTotalDivision(IRBuilderBase &B, Instruction::BinaryOps Opcode,
                                Value *X, Value *Y) {
  llvm::Type *Ty = X->getType();
  Constant *One = ConstantInt::get(Ty, 1),
           *Ones = Constant::getAllOnesValue(Ty);
  Value *IsZero = B.CreateIsNull(Y), *Divisor;
  if (Opcode == Instruction::UDiv || Opcode == Instruction::URem) {
    Divisor = B.CreateSelect(IsZero, One, Y);
  } else {
    // The divisors 0 and -1 become 1.
    Value *IsSpecial = B.CreateICmpULE(B.CreateAdd(Y, One), One);
    Divisor = B.CreateSelect(IsSpecial, One, Y);
    if (Opcode == Instruction::SDiv && Divisor != Y)
      X = B.CreateSelect(IsSpecial, B.CreateNeg(X), X);
  }
  Value *Result = B.CreateBinOp(Opcode, X, Divisor);
  return Divisor == Y ? Result : B.CreateSelect(IsZero, Ones, Result);
}

Value *Gen::createUnitFraction(IRBuilderBase &B, Value *X) {
  APFloat BelowOne(X->getType()->getScalarType()->getFltSemantics(), 1);
  BelowOne.next(/*nextDown=*/true);
  Value *Limit = ConstantFP::get(X->getType(), BelowOne);
  Value *Rest = B.CreateFSub(X, B.CreateUnaryIntrinsic(Intrinsic::floor, X));
  return B.CreateSelect(B.CreateFCmpOGT(Rest, Limit), Limit, Rest);
}

void Gen::allowSpecialValues(Function &F) {
  F.removeFnAttr("no-nans-fp-math");
  F.removeFnAttr("no-infs-fp-math");
  F.removeFnAttr("no-signed-zeros-fp-math");
  F.removeRetAttr(Attribute::NoFPClass);
  for (Argument &Arg : F.args())
    Arg.removeAttr(Attribute::NoFPClass);
  for (Instruction &I : instructions(F)) {
    if (isa<FPMathOperator>(I)) {
      I.setHasNoNaNs(false);
      I.setHasNoInfs(false);
      if (isa<FCmpInst, PHINode, SelectInst>(I))
        I.setHasNoSignedZeros(false);
    }
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      Call->removeRetAttr(Attribute::NoFPClass);
      for (unsigned Arg = 0; Arg != Call->arg_size(); ++Arg)
        Call->removeParamAttr(Arg, Attribute::NoFPClass);
    }
  }
}
