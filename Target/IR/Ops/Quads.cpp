// Exchanges within a quad, and the local IDs that make quads square.

#include "IR/Ops/Quads.h"
#include "IR/Ops/SubGroups.h"
#include "IR/Ops/WorkItems.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral QuadsAttr = "gen-has-quads";

void Gen::markQuads(Function &F) { F.addFnAttr(QuadsAttr); }

bool Gen::hasSquareQuads(const Function &F, ArrayRef<unsigned> Sizes) {
  return F.hasFnAttribute(QuadsAttr) && Sizes[0] % 2 == 0 && Sizes[1] % 2 == 0;
}

/// This lane's number, with \p Bits cleared.
static Value *clearInLane(IRBuilderBase &B, unsigned Bits) {
  markQuads(*B.GetInsertBlock()->getParent());
  return B.CreateAnd(createLaneId(B), B.getInt32(~Bits));
}

Value *Gen::createQuadRead(IRBuilderBase &B, Value *X, Value *Corner) {
  Value *First = clearInLane(B, 3);
  Corner = B.CreateAnd(B.CreateZExtOrTrunc(Corner, B.getInt32Ty()), 3);
  return createReadLane(B, X, B.CreateOr(First, Corner));
}

Value *Gen::createQuadSwap(IRBuilderBase &B, Value *X, Across Direction) {
  return createReadLane(B, X,
                        B.CreateXor(clearInLane(B, 0), unsigned(Direction)));
}

Value *Gen::createDerivative(IRBuilderBase &B, Value *X, Across Direction,
                             bool Fine) {
  Value *First = clearInLane(B, Fine ? unsigned(Direction) : 3);
  Value *From = createReadLane(B, X, First);
  Value *To = createReadLane(B, X, B.CreateOr(First, unsigned(Direction)));
  return B.CreateFSub(To, From);
}

Value *Gen::createQuadVote(IRBuilderBase &B, Value *Condition, bool All) {
  Value *Lanes = createBallot(B, All ? B.CreateNot(Condition) : Condition);
  Value *Own = B.CreateAnd(B.CreateLShr(Lanes, clearInLane(B, 3)), 15);
  return All ? B.CreateIsNull(Own) : B.CreateIsNotNull(Own);
}

Value *Gen::createQuadLocalId(IRBuilderBase &B, unsigned Dim,
                              ArrayRef<unsigned> Sizes) {
  if (Sizes[Dim] == 1)
    return B.getInt32(0);
  Value *Position = createLinearLocalId(B, Sizes);
  if (Dim == 2)
    return B.CreateUDiv(Position, B.getInt32(Sizes[0] * Sizes[1]));
  Value *Quad = B.CreateLShr(Position, 2);
  if (Dim == 1)
    Quad = B.CreateUDiv(Quad, B.getInt32(Sizes[0] / 2));
  Value *Start = B.CreateShl(B.CreateURem(Quad, B.getInt32(Sizes[Dim] / 2)), 1);
  return B.CreateOr(Start, B.CreateAnd(B.CreateLShr(Position, Dim), 1));
}
