// Blocks that a sub-group reads or writes together. Their operands are the
// first enabled lane's: the specification wants all lanes to agree, but
// OpenVINO's kernels do not.

#ifndef GEN_IR_OPS_BLOCKIO_H
#define GEN_IR_OPS_BLOCKIO_H

#include "Base/Message.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Each element of \p Ty is a row, in which the lanes are neighbours.
Value *createBlockRead(IRBuilderBase &B, llvm::Type *Ty, Value *Pointer);
void createBlockWrite(IRBuilderBase &B, Value *Pointer, Value *X);
void createBlockPrefetch(IRBuilderBase &B, Value *Pointer,
                         unsigned BytesPerLane);

/// A rectangle of a surface.
struct Block2D {
  BlockShape Shape;
  Value *Base;
  /// These are i32. The width and the pitch count bytes.
  Value *Width, *Height, *Pitch;
  /// A <2 x i32>: the first element and the first row.
  Value *Corner;
  /// The sub-group's size. With 32, each lane accesses its own elements.
  unsigned Lanes = 16;
};

/// Whether a message can have this shape.
bool isValid(const BlockShape &Shape);
/// The same for a message that writes.
bool isWritable(const BlockShape &Shape);

/// Whether a \p Ty in each lane makes up the registers of such a message.
bool fillsBlock(const llvm::Type *Ty, const Block2D &Block);
// These move the registers as they are, in a type that fills them.
Value *createBlock2DLoad(IRBuilderBase &B, const Block2D &Block,
                         llvm::Type *Ty);
void createBlock2DStore(IRBuilderBase &B, const Block2D &Block, Value *Data);

// Array points to the work-item's share of the block, which is made of integers
// of these Bits.
void createBlock2DRead(IRBuilderBase &B, const Block2D &Block, Value *Array,
                       unsigned Bits);
void createBlock2DWrite(IRBuilderBase &B, const Block2D &Block, Value *Array,
                        unsigned Bits);
void createBlock2DPrefetch(IRBuilderBase &B, const Block2D &Block);

} // namespace llvm::Gen

#endif
