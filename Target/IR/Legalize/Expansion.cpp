// The shared pieces of the expansions.

#include "IR/Legalize/Expansion.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

Value *Gen::createPair(IRBuilderBase &B, Value *First, Value *Second) {
  Value *Pair =
      PoisonValue::get(StructType::get(First->getType(), Second->getType()));
  return B.CreateInsertValue(B.CreateInsertValue(Pair, First, 0), Second, 1);
}

bool Gen::isOddInteger(const llvm::Type *Ty) {
  return Ty->isIntegerTy() &&
         !is_contained({1u, 8u, 16u, 32u, 64u}, Ty->getIntegerBitWidth());
}

static bool containsExpression(const Value *V) {
  return isa<ConstantExpr>(V) ||
         (isa<ConstantAggregate>(V) &&
          any_of(cast<User>(V)->operands(), containsExpression));
}

static Value *expandConstant(Value *V, Instruction &Before) {
  if (!containsExpression(V))
    return V;
  auto Insert = [&](Instruction *I) {
    I->insertBefore(Before.getIterator());
    I->setDebugLoc(Before.getDebugLoc());
    return I;
  };
  if (auto *Expression = dyn_cast<ConstantExpr>(V)) {
    Instruction *I = Expression->getAsInstruction();
    for (Use &Operand : I->operands())
      Operand = expandConstant(Operand, Before);
    return Insert(I);
  }
  Value *Whole = PoisonValue::get(V->getType());
  for (Use &Operand : cast<User>(V)->operands()) {
    Value *Part = expandConstant(Operand, Before);
    unsigned Index = Operand.getOperandNo();
    if (V->getType()->isVectorTy())
      Whole = Insert(InsertElementInst::Create(
          Whole, Part, ConstantInt::get(V->getContext(), APInt(32, Index))));
    else
      Whole = Insert(InsertValueInst::Create(Whole, Part, Index));
  }
  return Whole;
}

bool Gen::expandConstantExpressions(Function &F) {
  bool Changed = false;
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands()) {
      if (!containsExpression(Operand))
        continue;
      Changed = true;
      if (auto *Phi = dyn_cast<PHINode>(&I)) {
        BasicBlock *From = Phi->getIncomingBlock(Operand);
        Phi->setIncomingValueForBlock(
            From, expandConstant(Operand, *From->getTerminator()));
      } else {
        Operand = expandConstant(Operand, I);
      }
    }
  return Changed;
}
