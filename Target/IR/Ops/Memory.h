// Fences, and the address space of a pointer.

#ifndef GEN_IR_OPS_MEMORY_H
#define GEN_IR_OPS_MEMORY_H

#include "Base/Intrinsics.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

SyncScope::ID getSyncScope(LLVMContext &Ctx, Scope Reach);
/// A fence on the Gen::FenceMemory mask \p Memory, unless that is empty.
void createFence(IRBuilderBase &B, unsigned Memory, Scope Reach,
                 AtomicOrdering Order = AtomicOrdering::AcquireRelease);
/// The fence that an atomic or a `fence` instruction implies.
void createFence(IRBuilderBase &B, SyncScope::ID ID, AtomicOrdering Order);

/// A generic pointer has its space's tag in the bits from here up.
constexpr unsigned TagShift = 61;
/// 0 for the spaces that are addressed as global memory is.
uint64_t getTag(unsigned Space);
/// Whether \p Pointer, which may be generic, points into \p Space.
Value *createIsInAddressSpace(IRBuilderBase &B, Value *Pointer, unsigned Space);

} // namespace llvm::Gen

#endif
