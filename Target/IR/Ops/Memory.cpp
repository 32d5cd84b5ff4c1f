// Fences, and the address space of a pointer.

#include "IR/Ops/Memory.h"
#include "llvm/ADT/StringSwitch.h"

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
