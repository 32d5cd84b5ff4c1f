// Fences, barriers, address spaces, and accesses that are no single load or
// store.

#include "IR/Ops/Memory.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/WorkItems.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

SyncScope::ID Gen::getSyncScope(LLVMContext &Ctx, Scope Reach) {
  if (Reach == Scope::System)
    return SyncScope::System;
  return Ctx.getOrInsertSyncScopeID(Reach == Scope::Group ? "workgroup"
                                                          : "device");
}

void Gen::createFence(IRBuilderBase &B, unsigned Memory, Scope Reach,
                      AtomicOrdering Order) {
  if (!Memory)
    return;
  if (Order == AtomicOrdering::Acquire)
    Memory |= FenceAcquireOnly;
  if (Order == AtomicOrdering::Release)
    Memory |= FenceReleaseOnly;
  createIntrinsic(B, G_GEN_FENCE, B.getVoidTy(),
                  {B.getInt32(Memory), B.getInt32(unsigned(Reach))});
}

void Gen::createFence(IRBuilderBase &B, SyncScope::ID ID,
                      AtomicOrdering Order) {
  Scope Reach =
      StringSwitch<Scope>(B.getContext().getSyncScopeName(ID).value_or(""))
          .Cases({"singlethread", "subgroup", "workgroup"}, Scope::Group)
          .Cases({"device", "agent"}, Scope::Device)
          .Default(Scope::System);
  createFence(B, FenceLocal | FenceGlobal, Reach, Order);
}

uint64_t Gen::getTag(unsigned Space) {
  return Space == AddressSpace::Private ? 1
         : Space == AddressSpace::Local ? 2
                                        : 0;
}

Value *Gen::createIsInAddressSpace(IRBuilderBase &B, Value *Pointer,
                                   unsigned Space) {
  unsigned Own = Pointer->getType()->getPointerAddressSpace();
  if (Own != AddressSpace::Generic)
    return B.getInt1(Own == Space);
  Value *Tag =
      B.CreateLShr(B.CreatePtrToInt(Pointer, B.getInt64Ty()), TagShift);
  Tag = B.CreateTrunc(Tag, B.getInt32Ty());
  if (getTag(Space))
    return B.CreateICmpEQ(Tag, B.getInt32(getTag(Space)));
  return B.CreateICmpUGT(B.CreateSub(Tag, B.getInt32(1)), B.getInt32(1));
}

Value *Gen::createCastOrNull(IRBuilderBase &B, Value *Pointer, unsigned Space) {
  PointerType *Ty = B.getPtrTy(Space);
  Value *Inside = createIsInAddressSpace(B, Pointer, Space);
  return B.CreateSelect(Inside, B.CreateAddrSpaceCast(Pointer, Ty),
                        ConstantPointerNull::get(Ty));
}

void Gen::createBarrier(IRBuilderBase &B, unsigned Memory, Scope Reach,
                        BarrierPart Part) {
  if (Part != BarrierPart::Wait)
    createFence(B, Memory, Reach);
  createIntrinsic(B,
                  Part == BarrierPart::Whole    ? G_GEN_BARRIER
                  : Part == BarrierPart::Arrive ? G_GEN_BARRIER_ARRIVE
                                                : G_GEN_BARRIER_WAIT,
                  B.getVoidTy(), {});
  // A wider scope must also acquire what the other threads have just acquired.
  if (Part != BarrierPart::Arrive && Reach != Scope::Group)
    createFence(B, Memory, Reach, AtomicOrdering::Acquire);
}

// Each work-item copies every so-manieth element.
/// Shares the indices below the i32 \p Count out among the group. \p Body adds
/// no block.
static void createGroupLoop(IRBuilderBase &B, Value *Count,
                            function_ref<void(Value *Index)> Body) {
  Instruction *After = &*B.GetInsertPoint();
  Value *First = createLinearLocalId(B);
  Value *Step = createGroupSize(B);

  Instruction *End =
      SplitBlockAndInsertIfThen(B.CreateICmpULT(First, Count), After, false);
  BasicBlock *Loop = End->getParent();
  B.SetInsertPoint(End);
  PHINode *Index = B.CreatePHI(B.getInt32Ty(), 2);
  Index->addIncoming(First, Loop->getSinglePredecessor());
  Body(B.CreateZExt(Index, B.getInt64Ty()));
  Value *Next = B.CreateNUWAdd(Index, Step);
  Index->addIncoming(Next, Loop);
  B.CreateCondBr(B.CreateICmpULT(Next, Count), Loop, After->getParent());
  End->eraseFromParent();
  B.SetInsertPoint(After);
}

void Gen::createGroupCopy(IRBuilderBase &B, llvm::Type *Ty, Value *To,
                          Value *From, Value *Count, Value *Stride) {
  Count = B.CreateZExtOrTrunc(Count, B.getInt32Ty());
  Stride = B.CreateZExtOrTrunc(Stride, B.getInt64Ty());
  createGroupLoop(B, Count, [&](Value *Index) {
    auto GetAddress = [&](Value *Base) {
      bool IsLocal =
          Base->getType()->getPointerAddressSpace() == AddressSpace::Local;
      return B.CreateInBoundsGEP(Ty, Base,
                                 IsLocal ? Index : B.CreateMul(Index, Stride));
    };
    Value *Data = B.CreateLoad(Ty, GetAddress(From));
    B.CreateStore(Data, GetAddress(To));
  });
}

void Gen::createGroupClear(IRBuilderBase &B, Value *To, uint64_t Bytes,
                           Align Alignment) {
  uint64_t Unit = commonAlignment(std::min(Alignment, Align(4)), Bytes).value();
  Constant *Zero = B.getIntN(8 * Unit, 0);
  createGroupLoop(B, B.getInt32(Lo_32(Bytes / Unit)), [&](Value *Index) {
    B.CreateStore(Zero, B.CreateInBoundsGEP(Zero->getType(), To, Index));
  });
}

void Gen::createPrefetch(IRBuilderBase &B, Value *Pointer, uint64_t Bytes) {
  constexpr uint64_t LineBytes = 64, MaxBytes = 4 * LineBytes;
  Value *Zero = B.getInt32(0);
  for (uint64_t Offset = 0; Offset < std::min(Bytes, MaxBytes);
       Offset += LineBytes) {
    Value *Line =
        Offset ? B.CreatePtrAdd(Pointer, B.getInt64(Offset)) : Pointer;
    createIntrinsic(B, G_GEN_PREFETCH, B.getVoidTy(),
                    {B.CreatePtrToInt(Line, B.getInt64Ty()), Zero,
                     B.getInt32(unsigned(Memory::Flat)), Zero, Zero,
                     B.getInt32(1)});
  }
}

static std::pair<Value *, Align> getAddress(IRBuilderBase &B, llvm::Type *Ty,
                                            Value *Base, Value *Index,
                                            bool Aligned) {
  unsigned Length = Aligned ? PowerOf2Ceil(getLength(Ty)) : getLength(Ty);
  unsigned Bytes = Ty->getScalarSizeInBits() / 8;
  return {B.CreateInBoundsGEP(ArrayType::get(Ty->getScalarType(), Length), Base,
                              Index),
          Align(Aligned ? Bytes * Length : Bytes)};
}

Value *Gen::createVectorLoad(IRBuilderBase &B, llvm::Type *Ty, Value *Base,
                             Value *Index, bool Aligned) {
  auto [Address, Alignment] = getAddress(B, Ty, Base, Index, Aligned);
  return B.CreateAlignedLoad(Ty, Address, Alignment);
}

Value *Gen::createVectorStore(IRBuilderBase &B, Value *Data, Value *Base,
                              Value *Index, bool Aligned) {
  auto [Address, Alignment] =
      getAddress(B, Data->getType(), Base, Index, Aligned);
  return B.CreateAlignedStore(Data, Address, Alignment);
}

/// Moves \p B into a new block that only the access's work-items enter.
static Align enterAccess(IRBuilderBase &B, const PredicatedAccess &Access,
                         llvm::Type *Ty) {
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      Access.Condition, B.GetInsertPoint(), /*Unreachable=*/false));
  return B.GetInsertBlock()->getDataLayout().getValueOrABITypeAlignment(
      Access.Alignment, Ty->getScalarType());
}

Value *Gen::createPredicatedLoad(IRBuilderBase &B,
                                 const PredicatedAccess &Access,
                                 Value *Otherwise) {
  Instruction *After = &*B.GetInsertPoint();
  BasicBlock *Before = After->getParent();
  llvm::Type *Ty = Otherwise->getType();
  Align Alignment = enterAccess(B, Access, Ty);
  LoadInst *Load =
      B.CreateAlignedLoad(Ty, Access.Pointer, Alignment, Access.IsVolatile);
  B.SetInsertPoint(After);
  PHINode *Result = B.CreatePHI(Ty, 2);
  Result->addIncoming(Otherwise, Before);
  Result->addIncoming(Load, Load->getParent());
  return Result;
}

void Gen::createPredicatedStore(IRBuilderBase &B,
                                const PredicatedAccess &Access, Value *Data) {
  Instruction *After = &*B.GetInsertPoint();
  Align Alignment = enterAccess(B, Access, Data->getType());
  B.CreateAlignedStore(Data, Access.Pointer, Alignment, Access.IsVolatile);
  B.SetInsertPoint(After);
}
