// Work-item functions, barriers, fences, address-space queries and copies by a
// whole group.

#include "Base/Device.h"
#include "Base/Kernel.h"
#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Memory.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *readArgument(BuiltinCall &C, ArgKind Kind, unsigned Dim = 0) {
  return C.createGen(
      G_GEN_ARGUMENT, C.getInt32Ty(),
      {C.getInt32(unsigned(Kind)), C.getInt32(0), C.getInt32(4 * Dim)});
}

static Value *getLocalId(BuiltinCall &C, unsigned Dim) {
  return C.createGen(G_GEN_LOCAL_ID, C.getInt32Ty(), C.getInt32(Dim));
}

static Value *getGroupId(BuiltinCall &C, unsigned Dim) {
  return C.createGen(G_GEN_GROUP_ID, C.getInt32Ty(), C.getInt32(Dim));
}

static Value *widen(BuiltinCall &C, Value *V) {
  return C.CreateZExt(V, C.getInt64Ty());
}

/// The work-items in \p Groups whole groups, which may exceed 32 bits.
static Value *countItems(BuiltinCall &C, Value *Groups, unsigned Dim) {
  Value *Size = readArgument(C, ArgKind::EnqueuedLocalSize, Dim);
  return C.CreateMul(widen(C, Groups), widen(C, Size), "", true, true);
}

static Value *getGroupStart(BuiltinCall &C, unsigned Dim) {
  return countItems(C, getGroupId(C, Dim), Dim);
}

/// The driver passes only the low 32 bits of the size. They tell how far the
/// last group falls short of a whole one.
static Value *getGlobalSize(BuiltinCall &C, unsigned Dim) {
  Value *Whole = countItems(C, readArgument(C, ArgKind::GroupCount, Dim), Dim);
  Value *Low = readArgument(C, ArgKind::GlobalSize, Dim);
  Value *Missing = C.CreateSub(C.CreateTrunc(Whole, C.getInt32Ty()), Low);
  return C.CreateNUWSub(Whole, widen(C, Missing));
}

static Value *getGlobalId(BuiltinCall &C, unsigned Dim) {
  Value *Start = getGroupStart(C, Dim);
  Value *Offset = widen(C, readArgument(C, ArgKind::GlobalIdOffset, Dim));
  Value *First = C.CreateAdd(Start, Offset, "", true, true);
  return C.CreateAdd(First, widen(C, getLocalId(C, Dim)), "", true, true);
}

/// \p Get of the dimension that the argument names, or \p Default beyond them.
static Value *byDimension(BuiltinCall &C, uint64_t Default,
                          function_ref<Value *(BuiltinCall &, unsigned)> Get) {
  Value *Result = C.getInt64(Default);
  if (auto *Dim = dyn_cast<ConstantInt>(C[0]))
    return Dim->uge(3) ? Result : widen(C, Get(C, Dim->getZExtValue()));
  for (unsigned Dim = 0; Dim != 3; ++Dim) {
    Value *Named = C.CreateICmpEQ(C[0], ConstantInt::get(C[0]->getType(), Dim));
    Result = C.CreateSelect(Named, widen(C, Get(C, Dim)), Result);
  }
  return Result;
}

static Value *byDimension(BuiltinCall &C, uint64_t Default, ArgKind Kind) {
  return byDimension(C, Default, [&](BuiltinCall &C, unsigned Dim) {
    return readArgument(C, Kind, Dim);
  });
}

Value *Gen::createLinearLocalId(BuiltinCall &C) {
  Value *Id = getLocalId(C, 2);
  for (unsigned Dim : {1, 0}) {
    Id = C.CreateNUWMul(Id, readArgument(C, ArgKind::LocalSize, Dim));
    Id = C.CreateNUWAdd(Id, getLocalId(C, Dim));
  }
  return Id;
}

static Value *getLinearGlobalId(BuiltinCall &C) {
  Value *Id = C.getInt64(0);
  for (unsigned Dim : {2, 1, 0}) {
    Id = C.CreateMul(Id, getGlobalSize(C, Dim));
    Id = C.CreateAdd(Id, getGroupStart(C, Dim));
    Id = C.CreateAdd(Id, widen(C, getLocalId(C, Dim)));
  }
  return Id;
}

static Value *getVolume(BuiltinCall &C, ArgKind Kind) {
  Value *Size = readArgument(C, Kind, 0);
  for (unsigned Dim : {1, 2})
    Size = C.CreateNUWMul(Size, readArgument(C, Kind, Dim));
  return Size;
}

Value *Gen::createGroupSize(BuiltinCall &C) {
  return getVolume(C, ArgKind::LocalSize);
}

static Value *getSubGroupSize(BuiltinCall &C) {
  Value *Width = C.read(G_GEN_SIMD_WIDTH);
  Value *Before = C.CreateMul(C.read(G_GEN_THREAD_ID), Width);
  return C.CreateBinaryIntrinsic(Intrinsic::umin, Width,
                                 C.CreateSub(createGroupSize(C), Before));
}

static Value *getEnqueuedSubGroups(BuiltinCall &C) {
  Value *Last =
      C.CreateSub(getVolume(C, ArgKind::EnqueuedLocalSize), C.getInt32(1));
  return C.CreateAdd(C.CreateUDiv(Last, C.read(G_GEN_SIMD_WIDTH)),
                     C.getInt32(1));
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

/// The waiting half of a barrier, whole or split.
static Value *lowerWait(BuiltinCall &C, unsigned Opcode) {
  C.createGen(Opcode, C.getVoidTy());
  // A wider scope must also acquire what the other threads have just acquired.
  if (C.Args.size() > 1 && getScope(C[1]) != Scope::Group)
    lowerFence(C, 1, AtomicOrdering::Acquire);
  return C.done();
}

static Value *lowerArrive(BuiltinCall &C) {
  lowerFence(C, 1);
  return C.createGen(G_GEN_BARRIER_ARRIVE, C.getVoidTy());
}

static Value *lowerBarrier(BuiltinCall &C) {
  lowerFence(C, 1);
  return lowerWait(C, G_GEN_BARRIER);
}

void Gen::createGroupBarrier(BuiltinCall &C, unsigned Memory) {
  createFence(C, Memory, Scope::Group);
  C.createGen(G_GEN_BARRIER, C.getVoidTy());
}

static Value *isIn(BuiltinCall &C, unsigned Space) {
  return createIsInAddressSpace(C, C[0], Space);
}

static Value *lowerToAddressSpace(BuiltinCall &C, unsigned Space) {
  PointerType *Ty = C.getPtrTy(Space);
  Value *Inside = isIn(C, Space);
  return C.CreateSelect(Inside, C.CreateAddrSpaceCast(C[0], Ty),
                        ConstantPointerNull::get(Ty));
}

/// Each work-item copies every so-manieth element. \p Stride counts elements on
/// the global side.
static Value *lowerAsyncCopy(BuiltinCall &C, Value *Stride) {
  const ParameterType &Element = C.Sig.Parameters[0];
  if (!Element.Bits || Element.Length == 0 || Element.Length > 16)
    return nullptr;
  llvm::Type *Ty = C.getIntNTy(Element.Bits);
  if (Element.Length > 1)
    Ty = FixedVectorType::get(Ty, PowerOf2Ceil(Element.Length));
  Value *Count = C.CreateZExtOrTrunc(C[2], C.getInt32Ty());
  Stride = C.CreateZExtOrTrunc(Stride, C.getInt64Ty());
  Value *First = createLinearLocalId(C);
  Value *Step = createGroupSize(C);

  Instruction *End =
      SplitBlockAndInsertIfThen(C.CreateICmpULT(First, Count), &C.Call, false);
  BasicBlock *Loop = End->getParent();
  C.SetInsertPoint(End);
  PHINode *Index = C.CreatePHI(C.getInt32Ty(), 2);
  Index->addIncoming(First, Loop->getSinglePredecessor());
  auto GetAddress = [&](Value *Base) {
    Value *Offset = widen(C, Index);
    if (Base->getType()->getPointerAddressSpace() != AddressSpace::Local)
      Offset = C.CreateMul(Offset, Stride);
    return C.CreateInBoundsGEP(Ty, Base, Offset);
  };
  Value *Data = C.CreateLoad(Ty, GetAddress(C[1]));
  C.CreateStore(Data, GetAddress(C[0]));
  Value *Next = C.CreateNUWAdd(Index, Step);
  Index->addIncoming(Next, Loop);
  C.CreateCondBr(C.CreateICmpULT(Next, Count), Loop, C.Call.getParent());
  End->eraseFromParent();
  return C.Args.back();
}

void Gen::createPrefetch(BuiltinCall &C, Value *Pointer) {
  Value *Zero = C.getInt32(0);
  C.createGen(G_GEN_PREFETCH, C.getVoidTy(),
              {C.CreatePtrToInt(Pointer, C.getInt64Ty()), Zero,
               C.getInt32(unsigned(Memory::Flat)), Zero, Zero, C.getInt32(1)});
}

/// Touches the first few cache lines, or one if the length is not constant.
static Value *lowerPrefetch(BuiltinCall &C) {
  constexpr uint64_t LineBytes = 64, MaxBytes = 4 * LineBytes;
  const ParameterType &Element = C.Sig.Parameters[0];
  uint64_t Bytes = 1;
  if (auto *Count = dyn_cast<ConstantInt>(C[1]))
    Bytes =
        Count->getLimitedValue(MaxBytes) * Element.Length * Element.Bits / 8;
  for (uint64_t Offset = 0; Offset < std::min(Bytes, MaxBytes);
       Offset += LineBytes)
    createPrefetch(C, C.CreatePtrAdd(C[0], C.getInt64(Offset)));
  return C.done();
}

ArrayRef<Builtin> Gen::getWorkItemBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_BUILTIN("get_global_id", "s", byDimension(C, 0, getGlobalId)),
      GEN_BUILTIN("get_local_id", "s", byDimension(C, 0, getLocalId)),
      GEN_BUILTIN("get_group_id", "s", byDimension(C, 0, getGroupId)),
      GEN_BUILTIN("get_global_size", "s", byDimension(C, 1, getGlobalSize)),
      GEN_BUILTIN("get_local_size", "s", byDimension(C, 1, ArgKind::LocalSize)),
      GEN_BUILTIN("get_enqueued_local_size", "s",
                  byDimension(C, 1, ArgKind::EnqueuedLocalSize)),
      GEN_BUILTIN("get_num_groups", "s",
                  byDimension(C, 1, ArgKind::GroupCount)),
      GEN_BUILTIN("get_global_offset", "s",
                  byDimension(C, 0, ArgKind::GlobalIdOffset)),
      GEN_BUILTIN("get_work_dim", "", readArgument(C, ArgKind::WorkDimensions)),
      GEN_BUILTIN("get_local_linear_id", "", widen(C, createLinearLocalId(C))),
      {"get_global_linear_id", "", getLinearGlobalId},
      {"get_sub_group_size", "", getSubGroupSize},
      {"get_enqueued_num_sub_groups", "", getEnqueuedSubGroups},
      GEN_BUILTIN("get_max_sub_group_size", "", C.read(G_GEN_SIMD_WIDTH)),
      GEN_BUILTIN("get_num_sub_groups", "", C.read(G_GEN_THREAD_COUNT)),
      GEN_BUILTIN("get_sub_group_id", "", C.read(G_GEN_THREAD_ID)),
      GEN_BUILTIN("get_sub_group_local_id", "", C.read(G_GEN_LANE_ID)),

      {"barrier", "s", lowerBarrier},
      {"work_group_barrier", "s?s", lowerBarrier},
      {"intel_work_group_barrier_arrive", "s?s", lowerArrive},
      GEN_BUILTIN("intel_work_group_barrier_wait", "s?s",
                  lowerWait(C, G_GEN_BARRIER_WAIT)),
      GEN_BUILTIN("sub_group_barrier", "s?s", lowerFence(C, 1)),
      GEN_BUILTIN("atomic_work_item_fence", "sss",
                  lowerFence(C, 2, getOrder(C, 1))),
      {"mem_fence", "s", lowerLegacyFence},
      {"read_mem_fence", "s", lowerLegacyFence},
      {"write_mem_fence", "s", lowerLegacyFence},

      GEN_BUILTIN("to_global", "p",
                  lowerToAddressSpace(C, AddressSpace::Global)),
      GEN_BUILTIN("to_local", "p", lowerToAddressSpace(C, AddressSpace::Local)),
      GEN_BUILTIN("to_private", "p",
                  lowerToAddressSpace(C, AddressSpace::Private)),
      GEN_BUILTIN("get_fence", "p",
                  C.CreateSelect(isIn(C, AddressSpace::Local),
                                 C.getInt32(FenceLocal),
                                 C.getInt32(FenceGlobal))),

      GEN_BUILTIN("async_work_group_copy", "pps.",
                  lowerAsyncCopy(C, C.getInt64(1))),
      GEN_BUILTIN("async_work_group_strided_copy", "ppss.",
                  lowerAsyncCopy(C, C[3])),
      GEN_BUILTIN("wait_group_events", "sp",
                  createGroupBarrier(C, FenceLocal | FenceGlobal), C.done()),
      {"prefetch", "ps", lowerPrefetch},
  };
  return Table;
}
