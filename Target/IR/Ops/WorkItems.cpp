// Computes a work-item's indices from the thread's payload.

#include "IR/Ops/WorkItems.h"
#include "Base/Intrinsics.h"

using namespace llvm;
using namespace llvm::Gen;

Value *Gen::createLaunchValue(IRBuilderBase &B, ArgKind Kind, unsigned Dim) {
  assert(Dim < 3 && "no such dimension");
  return createIntrinsic(
      B, G_GEN_ARGUMENT, B.getInt32Ty(),
      {B.getInt32(unsigned(Kind)), B.getInt32(0), B.getInt32(4 * Dim)});
}

Value *Gen::createLocalId(IRBuilderBase &B, unsigned Dim,
                          ArrayRef<unsigned> Sizes) {
  if (!Sizes.empty() && Sizes[Dim] == 1)
    return B.getInt32(0);
  CallInst *Id =
      createIntrinsic(B, G_GEN_LOCAL_ID, B.getInt32Ty(), B.getInt32(Dim));
  if (!Sizes.empty())
    Id->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, Sizes[Dim])));
  return Id;
}

Value *Gen::createLinearLocalId(IRBuilderBase &B, ArrayRef<unsigned> Sizes) {
  Value *Id = createLocalId(B, 2, Sizes);
  for (unsigned Dim : {1, 0}) {
    Id = B.CreateNUWMul(Id, Sizes.empty()
                                ? createLaunchValue(B, ArgKind::LocalSize, Dim)
                                : B.getInt32(Sizes[Dim]));
    Id = B.CreateNUWAdd(Id, createLocalId(B, Dim, Sizes));
  }
  return Id;
}

Value *Gen::createGroupId(IRBuilderBase &B, unsigned Dim) {
  return createIntrinsic(B, G_GEN_GROUP_ID, B.getInt32Ty(), B.getInt32(Dim));
}

static Value *getVolume(IRBuilderBase &B, ArgKind Kind) {
  Value *Size = createLaunchValue(B, Kind, 0);
  for (unsigned Dim : {1, 2})
    Size = B.CreateNUWMul(Size, createLaunchValue(B, Kind, Dim));
  return Size;
}

Value *Gen::createGroupSize(IRBuilderBase &B) {
  return getVolume(B, ArgKind::LocalSize);
}

static Value *widen(IRBuilderBase &B, Value *V) {
  return B.CreateZExt(V, B.getInt64Ty());
}

/// The work-items in \p Groups whole groups, which may exceed 32 bits.
static Value *countItems(IRBuilderBase &B, Value *Groups, unsigned Dim) {
  Value *Size = createLaunchValue(B, ArgKind::EnqueuedLocalSize, Dim);
  return B.CreateMul(widen(B, Groups), widen(B, Size), "", true, true);
}

static Value *getGroupStart(IRBuilderBase &B, unsigned Dim) {
  return countItems(B, createGroupId(B, Dim), Dim);
}

// The driver passes only the low 32 bits of the size. They tell how far the
// last group falls short of a whole one.
Value *Gen::createGlobalSize(IRBuilderBase &B, unsigned Dim) {
  Value *Whole =
      countItems(B, createLaunchValue(B, ArgKind::GroupCount, Dim), Dim);
  Value *Low = createLaunchValue(B, ArgKind::GlobalSize, Dim);
  Value *Missing = B.CreateSub(B.CreateTrunc(Whole, B.getInt32Ty()), Low);
  return B.CreateNUWSub(Whole, widen(B, Missing));
}

Value *Gen::createGlobalId(IRBuilderBase &B, unsigned Dim) {
  Value *Start = getGroupStart(B, Dim);
  Value *Offset = widen(B, createLaunchValue(B, ArgKind::GlobalIdOffset, Dim));
  Value *First = B.CreateAdd(Start, Offset, "", true, true);
  return B.CreateAdd(First, widen(B, createLocalId(B, Dim)), "", true, true);
}

Value *Gen::createLinearGlobalId(IRBuilderBase &B) {
  Value *Id = B.getInt64(0);
  for (unsigned Dim : {2, 1, 0}) {
    Id = B.CreateMul(Id, createGlobalSize(B, Dim));
    Id = B.CreateAdd(Id, getGroupStart(B, Dim));
    Id = B.CreateAdd(Id, widen(B, createLocalId(B, Dim)));
  }
  return Id;
}

Value *Gen::createByDimension(IRBuilderBase &B, Value *Which, uint64_t Default,
                              function_ref<Value *(unsigned)> Get) {
  Value *Result = B.getInt64(Default);
  if (auto *Dim = dyn_cast<ConstantInt>(Which))
    return Dim->uge(3) ? Result : widen(B, Get(Dim->getZExtValue()));
  for (unsigned Dim = 0; Dim != 3; ++Dim) {
    Value *Named =
        B.CreateICmpEQ(Which, ConstantInt::get(Which->getType(), Dim));
    Result = B.CreateSelect(Named, widen(B, Get(Dim)), Result);
  }
  return Result;
}

Value *Gen::createLaneId(IRBuilderBase &B) {
  return createIntrinsic(B, G_GEN_LANE_ID, B.getInt32Ty(), {});
}

Value *Gen::createSubGroupId(IRBuilderBase &B) {
  return createIntrinsic(B, G_GEN_THREAD_ID, B.getInt32Ty(), {});
}

Value *Gen::createSubGroupCount(IRBuilderBase &B) {
  return createIntrinsic(B, G_GEN_THREAD_COUNT, B.getInt32Ty(), {});
}

Value *Gen::createSubGroupWidth(IRBuilderBase &B) {
  return createIntrinsic(B, G_GEN_SIMD_WIDTH, B.getInt32Ty(), {});
}

Value *Gen::createSubGroupSize(IRBuilderBase &B) {
  Value *Width = createSubGroupWidth(B);
  Value *Before = B.CreateMul(createSubGroupId(B), Width);
  return B.CreateBinaryIntrinsic(Intrinsic::umin, Width,
                                 B.CreateSub(createGroupSize(B), Before));
}

Value *Gen::createEnqueuedSubGroupCount(IRBuilderBase &B) {
  Value *Last =
      B.CreateSub(getVolume(B, ArgKind::EnqueuedLocalSize), B.getInt32(1));
  return B.CreateAdd(B.CreateUDiv(Last, createSubGroupWidth(B)), B.getInt32(1));
}

void Gen::requireSubGroupWidth(Function &Kernel, unsigned Width) {
  LLVMContext &Ctx = Kernel.getContext();
  Constant *Lanes = ConstantInt::get(llvm::Type::getInt32Ty(Ctx), Width);
  Kernel.setMetadata("intel_reqd_sub_group_size",
                     MDNode::get(Ctx, ConstantAsMetadata::get(Lanes)));
}
