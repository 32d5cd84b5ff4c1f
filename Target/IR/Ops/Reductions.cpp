// Reductions and scans. The work-items of a group exchange their threads'
// totals through local memory.

#include "IR/Ops/Reductions.h"
#include "Base/Device.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/SubGroups.h"
#include "IR/Ops/WorkItems.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// A reduction or scan of one scalar type.
class Collective {
  IRBuilderBase &B;
  ReduceOp Op;
  llvm::Type *Ty;

  Constant *getIdentity() const;
  Value *combine(Value *X, Value *Y) const;
  Value *createNative(unsigned Opcode, Value *X) const;
  Value *reduceHalves(Value *X) const;
  Value *scanByShuffles(Value *X, Value *Previous) const;

public:
  Collective(IRBuilderBase &B, ReduceOp Op, llvm::Type *Ty)
      : B(B), Op(Op), Ty(Ty) {}
  Value *overSubGroup(Span Kind, Value *X, Value *Cluster = nullptr) const;
  Value *overLanes(Span Kind, Value *X, Value *Lanes, bool Native) const;
  Value *overWorkGroup(Span Kind, Value *X) const;
};
} // namespace

Constant *Collective::getIdentity() const {
  unsigned Bits = Ty->getScalarSizeInBits();
  switch (Op) {
  case ReduceOp::Mul:
    return ConstantInt::get(Ty, 1);
  case ReduceOp::SMin:
    return ConstantInt::get(Ty, APInt::getSignedMaxValue(Bits));
  case ReduceOp::SMax:
    return ConstantInt::get(Ty, APInt::getSignedMinValue(Bits));
  case ReduceOp::UMin:
  case ReduceOp::And:
    return Constant::getAllOnesValue(Ty);
  case ReduceOp::FMul:
    return ConstantFP::get(Ty, 1);
  case ReduceOp::FMin:
  case ReduceOp::FMax:
    return ConstantFP::getInfinity(Ty, Op == ReduceOp::FMax);
  default:
    return Constant::getNullValue(Ty);
  }
}

Value *Collective::combine(Value *X, Value *Y) const {
  switch (Op) {
  case ReduceOp::Add:
    return B.CreateAdd(X, Y);
  case ReduceOp::Mul:
    return B.CreateMul(X, Y);
  case ReduceOp::SMin:
    return B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y);
  case ReduceOp::SMax:
    return B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y);
  case ReduceOp::UMin:
    return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
  case ReduceOp::UMax:
    return B.CreateBinaryIntrinsic(Intrinsic::umax, X, Y);
  case ReduceOp::And:
    return B.CreateAnd(X, Y);
  case ReduceOp::Or:
    return B.CreateOr(X, Y);
  case ReduceOp::Xor:
    return B.CreateXor(X, Y);
  case ReduceOp::FAdd:
    return B.CreateFAdd(X, Y);
  case ReduceOp::FMul:
    return B.CreateFMul(X, Y);
  case ReduceOp::FMin:
    return B.CreateMinNum(X, Y);
  case ReduceOp::FMax:
    return B.CreateMaxNum(X, Y);
  }
  llvm_unreachable("unknown reduction");
}

Value *Collective::createNative(unsigned Opcode, Value *X) const {
  bool Narrow = Ty->isIntegerTy() && Ty->getIntegerBitWidth() < 32;
  if (Narrow)
    X = B.CreateIntCast(X, B.getInt32Ty(),
                        Op == ReduceOp::SMin || Op == ReduceOp::SMax);
  return B.CreateTrunc(
      createIntrinsic(B, Opcode, X->getType(), {X, B.getInt32(unsigned(Op))}),
      Ty);
}

/// A 64-bit minimum, maximum or bitwise reduction, from two of 32 bits.
Value *Collective::reduceHalves(Value *X) const {
  llvm::Type *Half = B.getInt32Ty();
  Value *Low = B.CreateTrunc(X, Half);
  Value *High = B.CreateTrunc(B.CreateLShr(X, 32), Half);
  Value *Best = Collective(B, Op, Half).createNative(G_GEN_REDUCE, High);
  ReduceOp LowOp = Op;
  if (Op < ReduceOp::And) {
    // Only the lanes with the best high half compete on the low one.
    bool IsMin = Op == ReduceOp::SMin || Op == ReduceOp::UMin;
    Low = B.CreateSelect(B.CreateICmpEQ(High, Best), Low,
                         B.getInt32(IsMin ? ~0u : 0));
    LowOp = IsMin ? ReduceOp::UMin : ReduceOp::UMax;
  }
  Low = B.CreateZExt(Collective(B, LowOp, Half).createNative(G_GEN_REDUCE, Low),
                     Ty);
  return B.CreateOr(B.CreateShl(B.CreateZExt(Best, Ty), 32), Low);
}

/// An inclusive scan by pointer jumping. \p Previous is the nearest enabled
/// lane below, or -1.
Value *Collective::scanByShuffles(Value *X, Value *Previous) const {
  for (unsigned Covered = 1; Covered != 32; Covered *= 2) {
    Value *AtEnd = B.CreateIsNeg(Previous);
    X = B.CreateSelect(AtEnd, X, combine(createShuffle(B, X, Previous), X));
    Previous =
        B.CreateSelect(AtEnd, Previous, createShuffle(B, Previous, Previous));
  }
  return X;
}

Value *Collective::overSubGroup(Span Kind, Value *X, Value *Cluster) const {
  bool Native = !Cluster && (!Ty->isIntegerTy(64) || Op == ReduceOp::Add);
  if (Native && Kind != Span::Exclusive)
    return createNative(Kind == Span::Reduce ? G_GEN_REDUCE : G_GEN_SCAN, X);
  if (Native && Op == ReduceOp::Add)
    return B.CreateSub(createNative(G_GEN_SCAN, X), X);
  if (!Cluster && Kind == Span::Reduce && Op != ReduceOp::Mul)
    return reduceHalves(X);

  Value *Lanes = createBallot(B, B.getTrue());
  if (Cluster) {
    Value *Mask =
        B.CreateLShr(B.getInt32(~0u), B.CreateSub(B.getInt32(32), Cluster));
    Value *Start = B.CreateNeg(Cluster);
    Lanes = B.CreateAnd(Lanes,
                        B.CreateShl(Mask, B.CreateAnd(createLaneId(B), Start)));
  }
  return overLanes(Kind, X, Lanes, Native);
}

/// \p Lanes are enabled ones, and all of those if the scan may be \p Native.
Value *Collective::overLanes(Span Kind, Value *X, Value *Lanes,
                             bool Native) const {
  Value *Previous = createHighestLane(
      B, B.CreateAnd(Lanes, createLaneMask(B, LaneSet::Below)));
  X = Native ? createNative(G_GEN_SCAN, X) : scanByShuffles(X, Previous);
  if (Kind == Span::Inclusive)
    return X;
  if (Kind == Span::Reduce)
    return createShuffle(B, X, createHighestLane(B, Lanes));
  X = createShuffle(B, X, Previous);
  return B.CreateSelect(B.CreateIsNeg(Previous), getIdentity(), X);
}

/// Local memory with a 64-bit slot for each thread of a group.
static Value *getExchangeSlot(IRBuilderBase &B, Value *Index) {
  Module &M = *B.GetInsertBlock()->getModule();
  auto *Ty = ArrayType::get(B.getInt64Ty(), MaxGroupSize / 16);
  StringRef Name = "gen.group.exchange";
  GlobalVariable *Slots = M.getNamedGlobal(Name);
  if (!Slots) {
    Slots = new GlobalVariable(
        M, Ty, false, GlobalValue::InternalLinkage, UndefValue::get(Ty), Name,
        nullptr, GlobalValue::NotThreadLocal, AddressSpace::Local);
    Slots->setAlignment(Align(8));
  }
  return B.CreateInBoundsGEP(B.getInt64Ty(), Slots, Index);
}

/// Each thread publishes its total, and then combines those that it needs.
Value *Collective::overWorkGroup(Span Kind, Value *X) const {
  Instruction *After = &*B.GetInsertPoint();
  Value *Thread = createSubGroupId(B);
  Value *Total = overSubGroup(Span::Reduce, X);
  Value *Own = Kind == Span::Reduce ? nullptr : overSubGroup(Kind, X);
  B.CreateStore(Total, getExchangeSlot(B, Thread));
  createBarrier(B, FenceLocal);

  Value *Count = createSubGroupCount(B);
  BasicBlock *Before = B.GetInsertBlock();
  auto [Body, Index] =
      SplitBlockAndInsertSimpleForLoop(Count, After->getIterator());
  BasicBlock *Loop = Body->getParent();
  B.SetInsertPoint(Loop, Loop->begin());
  PHINode *Sum = B.CreatePHI(Ty, 2);
  B.SetInsertPoint(Body);
  Value *Next = combine(Sum, B.CreateLoad(Ty, getExchangeSlot(B, Index)));
  if (Own)
    Next = B.CreateSelect(B.CreateICmpULT(Index, Thread), Next, Sum);
  Sum->addIncoming(getIdentity(), Before);
  Sum->addIncoming(Next, Loop);

  B.SetInsertPoint(After);
  createBarrier(B, FenceLocal);
  return Own ? combine(Next, Own) : Next;
}

std::optional<ReduceOp> Gen::getReduceOp(ReduceOp Op, const llvm::Type *Ty) {
  if (!Ty->isFPOrFPVectorTy())
    return Op;
  switch (Op) {
  case ReduceOp::Add:
    return ReduceOp::FAdd;
  case ReduceOp::Mul:
    return ReduceOp::FMul;
  case ReduceOp::SMin:
  case ReduceOp::UMin:
    return ReduceOp::FMin;
  case ReduceOp::SMax:
  case ReduceOp::UMax:
    return ReduceOp::FMax;
  default:
    return std::nullopt;
  }
}

Value *Gen::createSubGroupReduction(IRBuilderBase &B, ReduceOp Op, Span Kind,
                                    Value *X, Value *Cluster) {
  assert(X->getType()->isFPOrFPVectorTy() == (Op >= ReduceOp::FAdd) &&
         "the operation is not one of this type");
  Collective Operation(B, Op, X->getType()->getScalarType());
  return mapElements(B, X, [&](ArrayRef<Value *> Element) {
    return Operation.overSubGroup(Kind, Element[0], Cluster);
  });
}

Value *Gen::createPartitionScan(IRBuilderBase &B, ReduceOp Op, Value *X,
                                Value *Lanes) {
  Collective Operation(B, Op, X->getType()->getScalarType());
  Lanes = B.CreateAnd(Lanes, createBallot(B, B.getTrue()));
  return mapElements(B, X, [&](ArrayRef<Value *> Element) {
    return Operation.overLanes(Span::Exclusive, Element[0], Lanes, false);
  });
}

Value *Gen::createGroupReduction(IRBuilderBase &B, ReduceOp Op, Span Kind,
                                 Value *X) {
  assert(X->getType()->isFPOrFPVectorTy() == (Op >= ReduceOp::FAdd) &&
         "the operation is not one of this type");
  return Collective(B, Op, X->getType()).overWorkGroup(Kind, X);
}

Value *Gen::createGroupBroadcast(IRBuilderBase &B, Value *X,
                                 ArrayRef<Value *> LocalId) {
  Instruction *After = &*B.GetInsertPoint();
  Value *IsSource = B.getTrue();
  for (auto [Dim, Wanted] : enumerate(LocalId)) {
    Value *Id = createLocalId(B, Dim);
    IsSource = B.CreateAnd(
        IsSource,
        B.CreateICmpEQ(Id, B.CreateZExtOrTrunc(Wanted, Id->getType())));
  }
  Value *Slot = getExchangeSlot(B, B.getInt32(0));
  B.SetInsertPoint(SplitBlockAndInsertIfThen(IsSource, After, false));
  B.CreateStore(X, Slot);
  B.SetInsertPoint(After);
  createBarrier(B, FenceLocal);
  Value *Result = B.CreateLoad(X->getType(), Slot);
  createBarrier(B, FenceLocal);
  return Result;
}
