// gen-lower-bfloats: replaces scalar bfloat values by their bits, since
// GlobalISel would take them for halves. Arithmetic is done on floats, which
// have bits enough that rounding twice does no harm.

#include "IR/Legalize/Expansion.h"
#include "IR/Legalize/ValueSplitter.h"
#include "IR/Ops/Library.h"
#include "IR/Passes.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr uint16_t SignBit = 0x8000, OtherBits = 0x7FFF;

namespace {
class BFloatLowering final : public ValueSplitter {
  bool isSplit(llvm::Type *Ty) const override { return Ty->isBFloatTy(); }
  Parts decompose(Value *V) override { return {createBits(B, V)}; }
  Value *compose(llvm::Type *Ty, ArrayRef<Value *> Pieces) override {
    return B.CreateBitCast(Pieces[0], Ty);
  }
  std::optional<Parts> rewrite(Instruction &I) override;

  Value *getBits(Value *V) { return getParts(V)[0]; }
  Value *getFloat(Value *V) {
    return isSplit(V->getType()) ? createFromBFloatBits(B, getBits(V)) : V;
  }
  Value *rewriteCall(IntrinsicInst &Call);
  Value *rewriteValue(Instruction &I);

public:
  using ValueSplitter::ValueSplitter;
};
} // namespace

bool Gen::canLowerBFloats(const Instruction &I) {
  if (isa<SIToFPInst, UIToFPInst>(I))
    return I.getOperand(0)->getType()->getScalarSizeInBits() <= 32;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return true;
  // A float cannot hold all that an fma must round once.
  Intrinsic::ID ID = Call->getIntrinsicID();
  return isTriviallyVectorizable(ID) && !I.getType()->isStructTy() &&
         ID != Intrinsic::fma;
}

Value *BFloatLowering::rewriteCall(IntrinsicInst &Call) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  if (ID == Intrinsic::fabs)
    return B.CreateAnd(getBits(Call.getArgOperand(0)), OtherBits);
  SmallVector<llvm::Type *> Overloads;
  Intrinsic::getIntrinsicSignature(Call.getCalledFunction(), Overloads);
  replace(Overloads, B.getBFloatTy(), B.getFloatTy());
  SmallVector<Value *> Args;
  for (Value *Arg : Call.args())
    Args.push_back(getFloat(Arg));
  Value *Result = B.CreateIntrinsic(ID, Overloads, Args);
  if (!isSplit(Call.getType()))
    return Result;
  // Rounding would quiet a NaN.
  if (ID == Intrinsic::copysign)
    return B.CreateTrunc(B.CreateLShr(createBits(B, Result), 16),
                         B.getInt16Ty());
  return createBFloatBits(B, Result);
}

Value *BFloatLowering::rewriteValue(Instruction &I) {
  Value *First = I.getOperand(0);
  switch (I.getOpcode()) {
  case Instruction::BitCast:
    return B.CreateBitCast(getBits(First),
                           isSplit(I.getType()) ? B.getInt16Ty() : I.getType());
  case Instruction::FNeg:
    return B.CreateXor(getBits(First), SignBit);
  case Instruction::FPExt:
    return B.CreateFPExt(getFloat(First), I.getType());
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    First = B.CreateCast(cast<CastInst>(I).getOpcode(), First, B.getDoubleTy());
    [[fallthrough]];
  case Instruction::FPTrunc:
    if (First->getType()->isDoubleTy())
      First = createMathCall(B, "narrow_to_odd", First, B.getFloatTy());
    return createBFloatBits(B, First);
  case Instruction::Call:
    return rewriteCall(cast<IntrinsicInst>(I));
  default:
    break;
  }

  // The others stay as they are, on floats if they compute and else on bits.
  bool Computes = isa<BinaryOperator, CastInst, FCmpInst>(I);
  Instruction *Copy = I.clone();
  Copy->dropPoisonGeneratingAnnotations();
  for (Use &Operand : Copy->operands())
    Operand = Computes ? getFloat(Operand) : getBits(Operand);
  if (isSplit(I.getType()))
    Copy->mutateType(Computes ? B.getFloatTy() : B.getInt16Ty());
  B.Insert(Copy);
  return Computes && isSplit(I.getType()) ? createBFloatBits(B, Copy) : Copy;
}

std::optional<ValueSplitter::Parts> BFloatLowering::rewrite(Instruction &I) {
  if (!canLowerBFloats(I))
    return std::nullopt;
  if (isa<SelectInst>(I))
    return Parts{B.CreateSelect(I.getOperand(0), getBits(I.getOperand(1)),
                                getBits(I.getOperand(2)))};
  if (isa<UnaryOperator, BinaryOperator, CastInst, FCmpInst, FreezeInst,
          LoadInst, StoreInst, IntrinsicInst>(I))
    return Parts{rewriteValue(I)};
  return std::nullopt;
}

PreservedAnalyses LowerBFloatsPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  return BFloatLowering(F).run() ? PreservedAnalyses::none()
                                 : PreservedAnalyses::all();
}
