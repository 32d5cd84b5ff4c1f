// Turns one IR memory operation into messages of legal size and alignment.

#ifndef GEN_IR_OPTIMIZE_MEMORYACCESS_H
#define GEN_IR_OPTIMIZE_MEMORYACCESS_H

#include "Base/Intrinsics.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class LoopInfo;
} // namespace llvm

namespace llvm::Gen {

/// The most that a lane moves in one message: at any width, and at SIMD16.
constexpr int64_t MessageBytes = 16, WideMessageBytes = 32;

/// What a private or local address gains when a program sees it as a number.
constexpr uint32_t NullTag = 0x10000000;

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
  /// Whether the kernel writes nothing in the buffer.
  bool IsOnlyRead = false;
};

/// Whether \p Pointer points into a buffer that the kernel does not write.
bool isOnlyRead(const Value *Pointer);
/// The \p Ty that starts \p Offset bytes into \p Vector.
Value *extractBytes(IRBuilderBase &B, Value *Vector, unsigned Offset,
                    llvm::Type *Ty);
/// Whether SIMD16 is the faster width for \p F because of its messages.
bool gainsByWideMessages(const Function &F, const LoopInfo &LI,
                         const UniformityInfo &UI);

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
