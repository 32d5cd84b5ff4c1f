// Shuffles, votes and ballots.

#include "IR/Ops/SubGroups.h"
#include "Base/Intrinsics.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/WorkItems.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *toInt(IRBuilderBase &B, Value *V) {
  return B.CreateZExtOrTrunc(V, B.getInt32Ty());
}

/// Moves \p X between lanes by an intrinsic that takes 32 or 64 bits.
static Value *moveAcrossLanes(IRBuilderBase &B, unsigned Opcode, Value *X,
                              Value *Lane = nullptr) {
  return mapElements(B, X, [&](ArrayRef<Value *> Element) {
    llvm::Type *Ty = Element[0]->getType();
    bool Narrow = Ty->getScalarSizeInBits() < 32;
    SmallVector<Value *, 2> Args = {Narrow ? toInt(B, createBits(B, Element[0]))
                                           : Element[0]};
    if (Lane)
      Args.push_back(toInt(B, Lane));
    Value *Moved = createIntrinsic(B, Opcode, Args[0]->getType(), Args);
    return Narrow
               ? B.CreateBitCast(B.CreateTrunc(Moved, getIntegerType(Ty)), Ty)
               : Moved;
  });
}

Value *Gen::createFirstLane(IRBuilderBase &B, Value *X) {
  auto *Pointer = dyn_cast<PointerType>(X->getType());
  if (!Pointer)
    return moveAcrossLanes(B, G_GEN_READ_FIRST, X);
  unsigned Bits = Pointer->getAddressSpace() == AddressSpace::Local ? 32 : 64;
  return B.CreateIntToPtr(
      createFirstLane(B, B.CreatePtrToInt(X, B.getIntNTy(Bits))), Pointer);
}

Value *Gen::createBroadcast(IRBuilderBase &B, Value *X, Value *Lane) {
  return moveAcrossLanes(B, G_GEN_BROADCAST, X, Lane);
}

Value *Gen::createReadLane(IRBuilderBase &B, Value *X, Value *Lane) {
  return moveAcrossLanes(B, G_GEN_SHUFFLE, X, Lane);
}

Value *Gen::createShuffle(IRBuilderBase &B, Value *X, Value *Lane) {
  Value *Last = B.CreateSub(createSubGroupWidth(B), B.getInt32(1));
  return createReadLane(B, X, B.CreateAnd(toInt(B, Lane), Last));
}

Value *Gen::createRelativeLane(IRBuilderBase &B, Instruction::BinaryOps Op,
                               Value *Distance) {
  Value *Lane = createLaneId(B);
  return B.CreateBinOp(Op, Lane, toInt(B, Distance));
}

Value *Gen::createPairShuffle(IRBuilderBase &B, Value *Inside, Value *Outside,
                              Value *Lane) {
  Value *Near = createShuffle(B, Inside, Lane),
        *Far = createShuffle(B, Outside, Lane);
  return B.CreateSelect(B.CreateICmpULT(Lane, createSubGroupWidth(B)), Near,
                        Far);
}

Value *Gen::createClusteredRotate(IRBuilderBase &B, Value *X, Value *Distance,
                                  Value *Cluster) {
  Value *Lane = createLaneId(B);
  Value *Changes = B.CreateXor(Lane, B.CreateAdd(Lane, toInt(B, Distance)));
  Changes = B.CreateAnd(Changes, B.CreateSub(toInt(B, Cluster), B.getInt32(1)));
  return createShuffle(B, X, B.CreateXor(Lane, Changes));
}

Value *Gen::createBallot(IRBuilderBase &B, Value *Condition) {
  return createIntrinsic(B, G_GEN_BALLOT, B.getInt32Ty(), Condition);
}

Value *Gen::createAllLanes(IRBuilderBase &B, Value *Condition) {
  return B.CreateIsNull(createBallot(B, B.CreateNot(Condition)));
}

Value *Gen::createAnyLane(IRBuilderBase &B, Value *Condition) {
  return B.CreateIsNotNull(createBallot(B, Condition));
}

Value *Gen::createAllEqual(IRBuilderBase &B, Value *X) {
  Value *First = createFirstLane(B, X);
  return createAllLanes(B, X->getType()->isFloatingPointTy()
                               ? B.CreateFCmpOEQ(X, First)
                               : B.CreateICmpEQ(X, First));
}

Value *Gen::createIsFirstLane(IRBuilderBase &B) {
  Value *Lane = createLaneId(B);
  return B.CreateICmpEQ(Lane, createFirstLane(B, Lane));
}

Value *Gen::createLaneMask(IRBuilderBase &B, LaneSet Set) {
  Value *Own = B.CreateShl(B.getInt32(1), createLaneId(B));
  Value *Below = B.CreateSub(Own, B.getInt32(1));
  Value *All = B.CreateLShr(
      B.getInt32(~0u), B.CreateSub(B.getInt32(32), createSubGroupWidth(B)));
  Value *UpTo = B.CreateOr(Own, Below);
  switch (Set) {
  case LaneSet::Own:
    return Own;
  case LaneSet::Below:
    return Below;
  case LaneSet::UpTo:
    return UpTo;
  case LaneSet::Above:
    return B.CreateXor(All, UpTo);
  case LaneSet::From:
    return B.CreateXor(All, Below);
  case LaneSet::All:
    return All;
  }
  llvm_unreachable("unknown set of lanes");
}

Value *Gen::createHighestLane(IRBuilderBase &B, Value *Mask) {
  return B.CreateSub(B.getInt32(31), B.CreateBinaryIntrinsic(
                                         Intrinsic::ctlz, Mask, B.getFalse()));
}

Value *Gen::createWideBallot(IRBuilderBase &B, Value *Mask) {
  Value *Zero = B.getInt32(0);
  return createVector(B, {Mask, Zero, Zero, Zero});
}

Value *Gen::createBallotLanes(IRBuilderBase &B, Value *Ballot, LaneSet Set) {
  Value *Bits = toInt(B, getElement(B, Ballot, 0));
  return B.CreateAnd(Bits, createLaneMask(B, Set));
}

Value *Gen::createBallotBit(IRBuilderBase &B, Value *Ballot, Value *Index) {
  Index = toInt(B, Index);
  Value *Word = getLength(Ballot->getType()) == 4
                    ? B.CreateExtractElement(
                          Ballot, B.CreateAnd(B.CreateLShr(Index, 5), 3))
                    : getElement(B, Ballot, 0);
  Word = toInt(B, Word);
  return B.CreateAnd(B.CreateLShr(Word, B.CreateAnd(Index, 31)), 1);
}
