// The shared pieces of the expansions.

#include "IR/Legalize/Expansion.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

Value *Gen::createVector(IRBuilderBase &B, ArrayRef<Value *> Elements) {
  Value *Vector = PoisonValue::get(
      FixedVectorType::get(Elements[0]->getType(), Elements.size()));
  for (auto [Index, Element] : enumerate(Elements))
    Vector = B.CreateInsertElement(Vector, Element, Index);
  return Vector;
}

Value *Gen::createPair(IRBuilderBase &B, Value *First, Value *Second) {
  Value *Pair =
      PoisonValue::get(StructType::get(First->getType(), Second->getType()));
  return B.CreateInsertValue(B.CreateInsertValue(Pair, First, 0), Second, 1);
}

Value *Gen::mapElements(IRBuilderBase &B, ArrayRef<Value *> Args,
                        function_ref<Value *(ArrayRef<Value *>)> Map) {
  if (!Args[0]->getType()->isVectorTy())
    return Map(Args);
  SmallVector<Value *, 16> Results;
  for (unsigned Index : seq(getLength(Args[0]->getType()))) {
    SmallVector<Value *, 3> Elements;
    for (Value *Arg : Args)
      Elements.push_back(getElement(B, Arg, Index));
    Results.push_back(Map(Elements));
  }
  return createVector(B, Results);
}

bool Gen::isOddInteger(const llvm::Type *Ty) {
  return Ty->isIntegerTy() &&
         !is_contained({1u, 8u, 16u, 32u, 64u}, Ty->getIntegerBitWidth());
}

Value *Gen::createStep(IRBuilderBase &B, Value *X, Value *Up) {
  Value *Bits = createBits(B, X);
  llvm::Type *Ty = Bits->getType();
  Value *Outwards = B.CreateXor(B.CreateIsNeg(Bits), Up);
  Value *Step = B.CreateSelect(Outwards, ConstantInt::get(Ty, 1),
                               Constant::getAllOnesValue(Ty));
  return B.CreateBitCast(B.CreateAdd(Bits, Step), X->getType());
}

Value *Gen::createSaturatingCast(IRBuilderBase &B, Value *X, bool FromSigned,
                                 llvm::Type *Ty, bool ToSigned) {
  llvm::Type *From = X->getType();
  unsigned FromBits = From->getScalarSizeInBits();
  unsigned ToBits = Ty->getScalarSizeInBits();
  unsigned ValueBits = ToBits - ToSigned;
  if (FromSigned && (!ToSigned || ToBits < FromBits)) {
    APInt Min =
        APInt::getBitsSetFrom(FromBits, ToSigned ? ValueBits : FromBits);
    X = B.CreateBinaryIntrinsic(Intrinsic::smax, X,
                                ConstantInt::get(From, Min));
  }
  if (ValueBits < FromBits - FromSigned)
    X = B.CreateBinaryIntrinsic(
        FromSigned ? Intrinsic::smin : Intrinsic::umin, X,
        ConstantInt::get(From, APInt::getLowBitsSet(FromBits, ValueBits)));
  return B.CreateIntCast(X, Ty, FromSigned);
}

// Rounds to nearest, converts back, and steps if that went the wrong way.
Value *Gen::createRoundedCast(IRBuilderBase &B, Value *X, bool FromSigned,
                              llvm::Type *Ty, RoundingMode Mode) {
  llvm::Type *From = X->getType();
  unsigned FromBits = From->getScalarSizeInBits();
  bool FromFloat = From->isFPOrFPVectorTy();
  Value *Nearest = FromFloat    ? B.CreateFPCast(X, Ty)
                   : FromSigned ? B.CreateSIToFP(X, Ty)
                                : B.CreateUIToFP(X, Ty);
  int Exact = FromFloat ? Ty->getScalarSizeInBits() : Ty->getFPMantissaWidth();
  if (Mode == RoundingMode::NearestTiesToEven || int(FromBits) <= Exact)
    return Nearest;

  Value *Above, *Below;
  if (FromFloat) {
    Value *Back = B.CreateFPExt(Nearest, From);
    Above = B.CreateFCmpOGT(Back, X);
    Below = B.CreateFCmpOLT(Back, X);
  } else {
    Value *Back = B.CreateIntrinsic(FromSigned ? Intrinsic::fptosi_sat
                                               : Intrinsic::fptoui_sat,
                                    {From, Ty}, Nearest);
    auto Greater = FromSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
    // Saturation hides a result beyond the range of the integer.
    Value *Limit = ConstantFP::get(Ty, std::ldexp(1, FromBits - FromSigned));
    Value *Beyond = B.CreateFCmpOGE(Nearest, Limit);
    Above = B.CreateOr(Beyond, B.CreateICmp(Greater, Back, X));
    Beyond = B.CreateFCmpOEQ(Nearest, ConstantFP::getInfinity(Ty, true));
    Below = B.CreateOr(Beyond, B.CreateICmp(Greater, X, Back));
  }
  Value *Up = ConstantInt::getBool(Above->getType(),
                                   Mode == RoundingMode::TowardPositive);
  if (Mode == RoundingMode::TowardZero)
    Up = B.CreateIsNeg(createBits(B, Nearest));
  Value *Wrong = B.CreateSelect(Up, Below, Above);
  return B.CreateSelect(Wrong, createStep(B, Nearest, Up), Nearest);
}

Value *Gen::createShortFloat(IRBuilderBase &B, Value *X, unsigned Dropped) {
  constexpr uint32_t QuietBit = 1 << 22;
  Value *Bits = createBits(B, X);
  uint32_t Mask = maskTrailingOnes<uint32_t>(Dropped);
  Value *Odd = B.CreateAnd(B.CreateLShr(Bits, Dropped), 1);
  Value *Rounded = B.CreateAdd(B.CreateAdd(Bits, Odd),
                               ConstantInt::get(Bits->getType(), Mask / 2));
  Value *Quiet = B.CreateOr(Bits, QuietBit);
  return B.CreateAnd(B.CreateSelect(B.CreateFCmpUNO(X, X), Quiet, Rounded),
                     ~Mask);
}

Value *Gen::createBFloatBits(IRBuilderBase &B, Value *X) {
  return B.CreateTrunc(B.CreateLShr(createShortFloat(B, X, 16), 16),
                       X->getType()->getWithNewType(B.getInt16Ty()));
}

Value *Gen::createFromBFloatBits(IRBuilderBase &B, Value *Bits) {
  llvm::Type *Ty = Bits->getType()->getWithNewType(B.getFloatTy());
  return B.CreateBitCast(
      B.CreateShl(B.CreateZExt(Bits, getIntegerType(Ty)), 16), Ty);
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
