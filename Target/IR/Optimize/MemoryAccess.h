// Turns one IR memory operation into messages of legal size and alignment.

#ifndef GEN_IR_OPTIMIZE_MEMORYACCESS_H
#define GEN_IR_OPTIMIZE_MEMORYACCESS_H

#include "Base/Intrinsics.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// A place in memory, as integers.
struct Location {
  Memory Space = Memory::Flat;
  Value *Address = nullptr;
  /// Only for a surface.
  Value *Slot = nullptr;
  /// Bytes beyond Address.
  int64_t Offset = 0;
  Align Alignment;
  /// How many bytes of private memory a lane has in a row.
  unsigned Granule = 4;
  /// A mask of Gen::Access.
  unsigned Flags = 0;
};

// Pointers are loaded and stored as i64, so no type here is a pointer.
Value *emitLoad(IRBuilderBase &B, const Location &From, llvm::Type *Ty);
void emitStore(IRBuilderBase &B, const Location &To, Value *Data);
/// Null if the hardware lacks the operation.
Value *emitAtomic(IRBuilderBase &B, const Location &At, AtomicRMWInst::BinOp Op,
                  Value *Data);
Value *emitCompareExchange(IRBuilderBase &B, const Location &At,
                           Value *Expected, Value *Desired);
void emitFence(IRBuilderBase &B, SyncScope::ID Scope);

} // namespace llvm::Gen

#endif
