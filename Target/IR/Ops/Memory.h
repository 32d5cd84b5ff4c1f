// Fences, barriers, address spaces, and accesses that are no single load or
// store.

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

inline bool isGenericPointer(const llvm::Type *Ty) {
  return Ty->isPointerTy() &&
         Ty->getPointerAddressSpace() == AddressSpace::Generic;
}
/// A generic pointer has its space's tag in the bits from here up.
constexpr unsigned TagShift = 61;
/// 0 for the spaces that are addressed as global memory is.
uint64_t getTag(unsigned Space);
/// Whether \p Pointer, which may be generic, points into \p Space.
Value *createIsInAddressSpace(IRBuilderBase &B, Value *Pointer, unsigned Space);

/// \p Pointer in \p Space, or null if it points elsewhere.
Value *createCastOrNull(IRBuilderBase &B, Value *Pointer, unsigned Space);

enum class BarrierPart { Whole, Arrive, Wait };
/// A barrier of the group that orders the Gen::FenceMemory mask \p Memory.
void createBarrier(IRBuilderBase &B, unsigned Memory,
                   Scope Reach = Scope::Group,
                   BarrierPart Part = BarrierPart::Whole);

/// The group copies \p Count elements between local and global memory, where
/// they are \p Stride elements apart. A barrier completes it.
void createGroupCopy(IRBuilderBase &B, llvm::Type *Ty, Value *To, Value *From,
                     Value *Count, Value *Stride);
/// The group writes zeros. A barrier completes it.
void createGroupClear(IRBuilderBase &B, Value *To, uint64_t Bytes,
                      Align Alignment);
/// Fetches the first few cache lines of the \p Bytes at each work-item's global
/// \p Pointer.
void createPrefetch(IRBuilderBase &B, Value *Pointer, uint64_t Bytes = 1);

// These access vector Index of those that lie without gaps at Base. If they are
// Aligned, vectors of three take the room of four.
Value *createVectorLoad(IRBuilderBase &B, llvm::Type *Ty, Value *Base,
                        Value *Index, bool Aligned);
Value *createVectorStore(IRBuilderBase &B, Value *Data, Value *Base,
                         Value *Index, bool Aligned);

/// An access that only the work-items whose i1 \p Condition holds make.
struct PredicatedAccess {
  Value *Pointer;
  Value *Condition;
  /// That of an element, unless it is given.
  MaybeAlign Alignment;
  bool IsVolatile = false;
};
Value *createPredicatedLoad(IRBuilderBase &B, const PredicatedAccess &Access,
                            Value *Otherwise);
void createPredicatedStore(IRBuilderBase &B, const PredicatedAccess &Access,
                           Value *Data);

} // namespace llvm::Gen

#endif
