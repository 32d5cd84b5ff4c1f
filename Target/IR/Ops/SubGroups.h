// Moves values between the lanes of a sub-group, and takes their votes. Values
// may be scalars or vectors of any width, conditions are i1, and sets of lanes
// are i32.

#ifndef GEN_IR_OPS_SUBGROUPS_H
#define GEN_IR_OPS_SUBGROUPS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// The first enabled lane's \p X, which may be a pointer.
Value *createFirstLane(IRBuilderBase &B, Value *X);
/// All lanes name the same \p Lane.
Value *createBroadcast(IRBuilderBase &B, Value *X, Value *Lane);
/// \p Lane must be one of the sub-group.
Value *createReadLane(IRBuilderBase &B, Value *X, Value *Lane);
/// Lanes wrap around, so that none reads outside the value.
Value *createShuffle(IRBuilderBase &B, Value *X, Value *Lane);
/// This lane plus, minus or xor \p Distance.
Value *createRelativeLane(IRBuilderBase &B, Instruction::BinaryOps Op,
                          Value *Distance);
/// Reads \p Inside, or \p Outside where the lane is beyond the sub-group.
Value *createPairShuffle(IRBuilderBase &B, Value *Inside, Value *Outside,
                         Value *Lane);
Value *createClusteredRotate(IRBuilderBase &B, Value *X, Value *Distance,
                             Value *Cluster);

Value *createBallot(IRBuilderBase &B, Value *Condition);
Value *createAllLanes(IRBuilderBase &B, Value *Condition);
Value *createAnyLane(IRBuilderBase &B, Value *Condition);
/// \p X is a scalar.
Value *createAllEqual(IRBuilderBase &B, Value *X);
Value *createIsFirstLane(IRBuilderBase &B);

/// Lanes of the sub-group, by how they compare with this one.
enum class LaneSet { Own, Below, UpTo, Above, From, All };
Value *createLaneMask(IRBuilderBase &B, LaneSet Set);
/// -1 when no bit is set.
Value *createHighestLane(IRBuilderBase &B, Value *Mask);

// The languages have a ballot as four dwords.
Value *createWideBallot(IRBuilderBase &B, Value *Mask);
/// The lanes of \p Set that \p Ballot has.
Value *createBallotLanes(IRBuilderBase &B, Value *Ballot, LaneSet Set);
/// Gives an i32.
Value *createBallotBit(IRBuilderBase &B, Value *Ballot, Value *Index);

} // namespace llvm::Gen

#endif
