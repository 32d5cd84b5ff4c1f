// Work-item functions, barriers, fences, address-space queries and copies by a
// whole group.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/WorkItems.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *byDimension(BuiltinCall &C, uint64_t Default,
                          Value *(*Get)(IRBuilderBase &, unsigned)) {
  return createByDimension(C, C[0], Default,
                           [&](unsigned Dim) { return Get(C, Dim); });
}

static Value *byDimension(BuiltinCall &C, uint64_t Default, ArgKind Kind) {
  return createByDimension(C, C[0], Default, [&](unsigned Dim) {
    return createLaunchValue(C, Kind, Dim);
  });
}

static Value *lowerLocalId(BuiltinCall &C) {
  return createByDimension(C, C[0], 0,
                           [&](unsigned Dim) { return createLocalId(C, Dim); });
}

Scope Gen::getScope(const Value *MemoryScope) {
  enum { WorkItem, WorkGroup, Device, AllDevices, SubGroup };
  auto *Known = dyn_cast<ConstantInt>(MemoryScope);
  if (!Known || Known->equalsInt(AllDevices))
    return Scope::System;
  return Known->equalsInt(Device) ? Scope::Device : Scope::Group;
}

/// The values of cl_mem_fence_flags are those of Gen::FenceMemory.
static unsigned getFencedMemory(BuiltinCall &C) {
  auto *Flags = dyn_cast<ConstantInt>(C[0]);
  return (FenceLocal | FenceGlobal | FenceImage) &
         (Flags ? Flags->getLimitedValue() : ~0u);
}

static Value *
lowerFence(BuiltinCall &C, unsigned ScopeArg,
           AtomicOrdering Order = AtomicOrdering::AcquireRelease) {
  createFence(C, getFencedMemory(C),
              ScopeArg < C.Args.size() ? getScope(C[ScopeArg]) : Scope::Group,
              Order);
  return C.done();
}

/// OpenCL 1.2 promises order only within a group, but its programs publish
/// results to other groups with these fences.
static Value *lowerLegacyFence(BuiltinCall &C) {
  unsigned Memory = getFencedMemory(C);
  createFence(C, Memory, Memory & FenceGlobal ? Scope::Device : Scope::Group);
  return C.done();
}

static Value *lowerBarrier(BuiltinCall &C, BarrierPart Part) {
  createBarrier(C, getFencedMemory(C),
                C.Args.size() > 1 ? getScope(C[1]) : Scope::Group, Part);
  return C.done();
}

static Value *lowerAsyncCopy(BuiltinCall &C, Value *Stride) {
  const ParameterType &Element = C.Sig.Parameters[0];
  if (!Element.Bits || Element.Length == 0 || Element.Length > 16)
    return nullptr;
  llvm::Type *Ty = C.getIntNTy(Element.Bits);
  if (Element.Length > 1)
    Ty = FixedVectorType::get(Ty, PowerOf2Ceil(Element.Length));
  createGroupCopy(C, Ty, C[0], C[1], C[2], Stride);
  return C.Args.back();
}

/// Touches one cache line if the length is not constant.
static Value *lowerPrefetch(BuiltinCall &C) {
  const ParameterType &Element = C.Sig.Parameters[0];
  uint64_t Bytes = 1;
  if (auto *Count = dyn_cast<ConstantInt>(C[1]))
    Bytes =
        Count->getLimitedValue(UINT32_MAX) * Element.Length * Element.Bits / 8;
  createPrefetch(C, C[0], Bytes);
  return C.done();
}

ArrayRef<Builtin> Gen::getWorkItemBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_BUILTIN("get_global_id", "s", byDimension(C, 0, createGlobalId)),
      {"get_local_id", "s", lowerLocalId},
      GEN_BUILTIN("get_group_id", "s", byDimension(C, 0, createGroupId)),
      GEN_BUILTIN("get_global_size", "s", byDimension(C, 1, createGlobalSize)),
      GEN_BUILTIN("get_local_size", "s", byDimension(C, 1, ArgKind::LocalSize)),
      GEN_BUILTIN("get_enqueued_local_size", "s",
                  byDimension(C, 1, ArgKind::EnqueuedLocalSize)),
      GEN_BUILTIN("get_num_groups", "s",
                  byDimension(C, 1, ArgKind::GroupCount)),
      GEN_BUILTIN("get_global_offset", "s",
                  byDimension(C, 0, ArgKind::GlobalIdOffset)),
      GEN_BUILTIN("get_work_dim", "",
                  createLaunchValue(C, ArgKind::WorkDimensions)),
      GEN_BUILTIN("get_local_linear_id", "",
                  C.CreateZExt(createLinearLocalId(C), C.getInt64Ty())),
      GEN_BUILTIN("get_global_linear_id", "", createLinearGlobalId(C)),
      GEN_BUILTIN("get_sub_group_size", "", createSubGroupSize(C)),
      GEN_BUILTIN("get_enqueued_num_sub_groups", "",
                  createEnqueuedSubGroupCount(C)),
      GEN_BUILTIN("get_max_sub_group_size", "", createSubGroupWidth(C)),
      GEN_BUILTIN("get_num_sub_groups", "", createSubGroupCount(C)),
      GEN_BUILTIN("get_sub_group_id", "", createSubGroupId(C)),
      GEN_BUILTIN("get_sub_group_local_id", "", createLaneId(C)),

      GEN_BUILTIN("barrier", "s", lowerBarrier(C, BarrierPart::Whole)),
      GEN_BUILTIN("work_group_barrier", "s?s",
                  lowerBarrier(C, BarrierPart::Whole)),
      GEN_BUILTIN("intel_work_group_barrier_arrive", "s?s",
                  lowerBarrier(C, BarrierPart::Arrive)),
      GEN_BUILTIN("intel_work_group_barrier_wait", "s?s",
                  lowerBarrier(C, BarrierPart::Wait)),
      GEN_BUILTIN("sub_group_barrier", "s?s", lowerFence(C, 1)),
      GEN_BUILTIN("atomic_work_item_fence", "sss",
                  lowerFence(C, 2, getOrder(C, 1))),
      {"mem_fence", "s", lowerLegacyFence},
      {"read_mem_fence", "s", lowerLegacyFence},
      {"write_mem_fence", "s", lowerLegacyFence},

      GEN_BUILTIN("to_global", "p",
                  createCastOrNull(C, C[0], AddressSpace::Global)),
      GEN_BUILTIN("to_local", "p",
                  createCastOrNull(C, C[0], AddressSpace::Local)),
      GEN_BUILTIN("to_private", "p",
                  createCastOrNull(C, C[0], AddressSpace::Private)),
      GEN_BUILTIN(
          "get_fence", "p",
          C.CreateSelect(createIsInAddressSpace(C, C[0], AddressSpace::Local),
                         C.getInt32(FenceLocal), C.getInt32(FenceGlobal))),

      GEN_BUILTIN("async_work_group_copy", "pps.",
                  lowerAsyncCopy(C, C.getInt64(1))),
      GEN_BUILTIN("async_work_group_strided_copy", "ppss.",
                  lowerAsyncCopy(C, C[3])),
      GEN_BUILTIN("wait_group_events", "sp",
                  createBarrier(C, FenceLocal | FenceGlobal), C.done()),
      {"prefetch", "ps", lowerPrefetch},
  };
  return Table;
}
