// Where a work-item stands in its sub-group, its group and the launch. A
// sub-group is a thread, and its work-items are the lanes. Results are i32
// unless they say otherwise.

#ifndef GEN_IR_OPS_WORKITEMS_H
#define GEN_IR_OPS_WORKITEMS_H

#include "Base/Kernel.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// What the driver passes, such as a size of the group.
Value *createLaunchValue(IRBuilderBase &B, ArgKind Kind, unsigned Dim = 0);

/// \p Sizes are the group's, where the language fixes them.
Value *createLocalId(IRBuilderBase &B, unsigned Dim,
                     ArrayRef<unsigned> Sizes = {});
Value *createLinearLocalId(IRBuilderBase &B, ArrayRef<unsigned> Sizes = {});
Value *createGroupId(IRBuilderBase &B, unsigned Dim);
/// The work-items in all dimensions of this group.
Value *createGroupSize(IRBuilderBase &B);

// These give an i64.
Value *createGlobalSize(IRBuilderBase &B, unsigned Dim);
Value *createGlobalId(IRBuilderBase &B, unsigned Dim);
Value *createLinearGlobalId(IRBuilderBase &B);
/// \p Get of the dimension \p Which, or \p Default beyond the three.
Value *createByDimension(IRBuilderBase &B, Value *Which, uint64_t Default,
                         function_ref<Value *(unsigned)> Get);

Value *createLaneId(IRBuilderBase &B);
Value *createSubGroupId(IRBuilderBase &B);
Value *createSubGroupCount(IRBuilderBase &B);
/// The lanes of a thread. The last sub-group may have fewer work-items.
Value *createSubGroupWidth(IRBuilderBase &B);
Value *createSubGroupSize(IRBuilderBase &B);
Value *createEnqueuedSubGroupCount(IRBuilderBase &B);
void requireSubGroupWidth(Function &Kernel, unsigned Width);

} // namespace llvm::Gen

#endif
