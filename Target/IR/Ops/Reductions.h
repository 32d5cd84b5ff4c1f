// Reductions and scans over a sub-group or a work-group.

#ifndef GEN_IR_OPS_REDUCTIONS_H
#define GEN_IR_OPS_REDUCTIONS_H

#include "Base/Intrinsics.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Whose values a work-item gets: those of all, or of those before it.
enum class Span { Reduce, Inclusive, Exclusive };

/// \p Op, or its like on floats if \p Ty is of those; nothing if it has none.
std::optional<ReduceOp> getReduceOp(ReduceOp Op, const llvm::Type *Ty);

/// Takes the enabled lanes, and a vector element by element. \p Cluster, if not
/// null, is the i32 number of lanes that work together.
Value *createSubGroupReduction(IRBuilderBase &B, ReduceOp Op, Span Kind,
                               Value *X, Value *Cluster = nullptr);
/// An exclusive scan in each of the disjoint sets that the lanes name.
Value *createPartitionScan(IRBuilderBase &B, ReduceOp Op, Value *X,
                           Value *Lanes);

// These take a scalar, and all work-items of the group must reach them.
Value *createGroupReduction(IRBuilderBase &B, ReduceOp Op, Span Kind, Value *X);
Value *createGroupBroadcast(IRBuilderBase &B, Value *X,
                            ArrayRef<Value *> LocalId);

} // namespace llvm::Gen

#endif
