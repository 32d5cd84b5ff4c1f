// A block is a message, or plain accesses in memory that has no such message.

#include "IR/Ops/BlockIO.h"
#include "Base/Device.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/SubGroups.h"
#include "IR/Ops/WorkItems.h"

using namespace llvm;
using namespace llvm::Gen;

static bool fitsBlockMessage(Value *Pointer, llvm::Type *Ty) {
  return is_contained({AddressSpace::Global, AddressSpace::Constant,
                       AddressSpace::Local},
                      Pointer->getType()->getPointerAddressSpace()) &&
         Ty->isIntOrIntVectorTy() && getLength(Ty) <= 16 &&
         is_contained({8u, 16u, 32u, 64u}, Ty->getScalarSizeInBits());
}

/// Tells the optimiser that \p Call only reads or writes through its pointer.
static CallInst *limitEffects(CallInst *Call, ModRefInfo Effect) {
  Call->setMemoryEffects(MemoryEffects::argMemOnly(Effect));
  Call->addParamAttr(0, Attribute::getWithCaptureInfo(Call->getContext(),
                                                      CaptureInfo::none()));
  return Call;
}

/// The lanes' elements of one row are neighbours in memory.
static Value *getBlockAddress(IRBuilderBase &B, Value *Block,
                              llvm::Type *Element, unsigned Row) {
  Value *Own = B.CreateInBoundsGEP(
      Element, Block, B.CreateZExt(createLaneId(B), B.getInt64Ty()));
  return B.CreateInBoundsGEP(
      Element, Own, B.CreateMul(createSubGroupWidth(B), B.getInt32(Row)));
}

Value *Gen::createBlockRead(IRBuilderBase &B, llvm::Type *Ty, Value *Pointer) {
  llvm::Type *Element = Ty->getScalarType();
  Value *Block = createFirstLane(B, Pointer);
  if (fitsBlockMessage(Block, Ty))
    return limitEffects(createIntrinsic(B, G_GEN_BLOCK_READ, Ty, Block),
                        ModRefInfo::Ref);
  SmallVector<Value *> Rows;
  for (unsigned Row : seq(getLength(Ty)))
    Rows.push_back(
        B.CreateLoad(Element, getBlockAddress(B, Block, Element, Row)));
  return Rows.size() == 1 ? Rows[0] : createVector(B, Rows);
}

void Gen::createBlockWrite(IRBuilderBase &B, Value *Pointer, Value *X) {
  Value *Block = createFirstLane(B, Pointer);
  if (fitsBlockMessage(Block, X->getType())) {
    limitEffects(
        createIntrinsic(B, G_GEN_BLOCK_WRITE, B.getVoidTy(), {Block, X}),
        ModRefInfo::Mod);
    return;
  }
  for (unsigned Row : seq(getLength(X->getType()))) {
    Value *Data = getElement(B, X, Row);
    B.CreateStore(Data, getBlockAddress(B, Block, Data->getType(), Row));
  }
}

// Each lane touches its share of the block.
void Gen::createBlockPrefetch(IRBuilderBase &B, Value *Pointer,
                              unsigned BytesPerLane) {
  Value *Offset = B.CreateMul(createLaneId(B), B.getInt32(BytesPerLane));
  Value *Block = createFirstLane(B, Pointer);
  createPrefetch(B,
                 B.CreatePtrAdd(Block, B.CreateZExt(Offset, B.getInt64Ty())));
}

bool Gen::isValid(const BlockShape &Shape) {
  unsigned RowBytes = Shape.ElementBytes * Shape.Width;
  if (Shape.Transposed && (Shape.VNNI || Shape.ElementBytes != 4 ||
                           Shape.Width > 8 || Shape.Count != 1))
    return false;
  if (Shape.VNNI &&
      (Shape.ElementBytes == 4 || Shape.Height * Shape.ElementBytes < 4))
    return false;
  return isPowerOf2_32(RowBytes * Shape.Height * Shape.Count) &&
         Shape.ElementBytes <= 4 && RowBytes >= 4 &&
         RowBytes * Shape.Count <= BlockShape::MaxRowBytes &&
         Shape.Count <= (Shape.ElementBytes == 4 ? 2 : 4) && Shape.Height <= 32;
}

bool Gen::isWritable(const BlockShape &Shape) {
  return isValid(Shape) && Shape.Height <= 8 && Shape.Count == 1 &&
         !Shape.Transposed && !Shape.VNNI;
}

static constexpr unsigned MessageLanes = 16;

static unsigned getBlockBytes(const BlockShape &Shape) {
  return Shape.ElementBytes * Shape.Width * Shape.Height;
}

bool Gen::fillsBlock(const llvm::Type *Ty, const Block2D &Block) {
  unsigned Bits = Ty->getScalarSizeInBits(), Bytes = getBlockBytes(Block.Shape);
  return is_contained({8u, 16u, 32u}, Bits) &&
         Bits >= 8u * Block.Shape.ElementBytes &&
         Bytes >= std::max(BlockShape::MaxRowBytes, Block.Lanes * Bits / 8) &&
         Bits * getLength(Ty) * Block.Lanes == 8 * Bytes * Block.Shape.Count;
}

static SmallVector<Value *, 8> getOperands(IRBuilderBase &B,
                                           const Block2D &Block) {
  assert(isValid(Block.Shape) && "no message has this shape");
  SmallVector<Value *, 8> Operands = {
      B.CreatePtrToInt(Block.Base, B.getInt64Ty()),
      Block.Width,
      Block.Height,
      Block.Pitch,
      getElement(B, Block.Corner, 0),
      getElement(B, Block.Corner, 1)};
  for (Value *&Operand : Operands)
    Operand = createFirstLane(B, Operand);
  Operands.push_back(B.getInt32(Block.Shape.pack()));
  return Operands;
}

/// The access of element \p Index of a lane's registers, which are a \p Ty.
static PredicatedAccess locate(IRBuilderBase &B, const Block2D &Block,
                               llvm::Type *Ty, unsigned Index) {
  const BlockShape &Shape = Block.Shape;
  unsigned InUnit = Ty->getScalarSizeInBits() / 8 / Shape.ElementBytes;
  unsigned InBlock = getLength(Ty) * InUnit / Shape.Count;
  unsigned First =
      Index % InBlock / InUnit * InUnit * Block.Lanes + Index % InUnit;
  Value *At = B.CreateAdd(B.CreateMul(createLaneId(B), B.getInt32(InUnit)),
                          B.getInt32(First));
  Value *Inside = B.CreateICmpULT(At, B.getInt32(Shape.Width * Shape.Height));

  auto Divide = [&](Value *X, unsigned By) {
    Value *Quotient = B.CreateUDiv(X, B.getInt32(By));
    return std::pair(Quotient, B.CreateURem(X, B.getInt32(By)));
  };
  unsigned Packed = Shape.VNNI ? 4 / Shape.ElementBytes : 1;
  auto [Group, InGroup] = Divide(At, Packed);
  auto [Row, Column] =
      Divide(Group, Shape.Transposed ? Shape.Height : Shape.Width);
  if (Shape.Transposed)
    std::swap(Row, Column);
  Row = B.CreateAdd(B.CreateMul(Row, B.getInt32(Packed)), InGroup);
  Row = B.CreateAdd(Row, getElement(B, Block.Corner, 1));
  Column = B.CreateAdd(Column, B.getInt32(Index / InBlock * Shape.Width));
  Column = B.CreateAdd(Column, getElement(B, Block.Corner, 0));

  Value *Columns = B.CreateUDiv(Block.Width, B.getInt32(Shape.ElementBytes));
  Inside = B.CreateAnd(Inside, B.CreateICmpULT(Column, Columns));
  Inside = B.CreateAnd(Inside, B.CreateICmpULT(Row, Block.Height));
  Value *Pitch = B.CreateZExt(Block.Pitch, B.getInt64Ty());
  Value *Start = B.CreatePtrAdd(
      Block.Base, B.CreateMul(B.CreateZExt(Row, B.getInt64Ty()), Pitch));
  return {B.CreateGEP(B.getIntNTy(8 * Shape.ElementBytes), Start,
                      B.CreateZExt(Column, B.getInt64Ty())),
          Inside, Align(Shape.ElementBytes)};
}

/// A \p Ty as the block's elements.
static llvm::Type *getElementsType(const Block2D &Block, llvm::Type *Ty) {
  unsigned Bits = 8 * Block.Shape.ElementBytes;
  return FixedVectorType::get(IntegerType::get(Ty->getContext(), Bits),
                              Ty->getPrimitiveSizeInBits() / Bits);
}

Value *Gen::createBlock2DLoad(IRBuilderBase &B, const Block2D &Block,
                              llvm::Type *Ty) {
  if (Block.Lanes == MessageLanes)
    return createIntrinsic(B, G_GEN_BLOCK2D_LOAD, Ty, getOperands(B, Block));
  llvm::Type *Parts = getElementsType(Block, Ty);
  SmallVector<Value *> Elements;
  for (unsigned Index : seq(getLength(Parts)))
    Elements.push_back(
        createPredicatedLoad(B, locate(B, Block, Ty, Index),
                             Constant::getNullValue(Parts->getScalarType())));
  return B.CreateBitCast(createVector(B, Elements), Ty);
}

void Gen::createBlock2DStore(IRBuilderBase &B, const Block2D &Block,
                             Value *Data) {
  if (Block.Lanes == MessageLanes) {
    SmallVector<Value *, 8> Operands = getOperands(B, Block);
    Operands.push_back(Data);
    createIntrinsic(B, G_GEN_BLOCK2D_STORE, B.getVoidTy(), Operands);
    return;
  }
  llvm::Type *Ty = Data->getType();
  Value *Parts = B.CreateBitCast(Data, getElementsType(Block, Ty));
  for (auto [Index, Element] : enumerate(splitElements(B, Parts)))
    createPredicatedStore(B, locate(B, Block, Ty, Index), Element);
}

namespace {
/// Where a work-item's elements are in a message's registers.
struct RegisterImage {
  llvm::Type *Element;
  unsigned Length;
  /// The image's element for each one of the work-item's array.
  SmallVector<unsigned, 32> Positions;

  RegisterImage(IRBuilderBase &B, const Block2D &Whole, unsigned Bits);
};
} // namespace

RegisterImage::RegisterImage(IRBuilderBase &B, const Block2D &Whole,
                             unsigned Bits)
    : Element(B.getIntNTy(Bits)) {
  // Each block is padded to whole registers.
  const BlockShape &Shape = Whole.Shape;
  unsigned BlockBytes = getBlockBytes(Shape);
  unsigned RowBytes = Whole.Lanes * Bits / 8;
  const Device &D = getDevice(*B.GetInsertBlock()->getModule());
  unsigned Stride = divideCeil(alignTo(BlockBytes, D.GRFBytes), RowBytes);
  for (unsigned Block = 0; Block != Shape.Count; ++Block)
    for (unsigned Row : seq(divideCeil(BlockBytes, RowBytes)))
      Positions.push_back(Block * Stride + Row);
  Length = Stride * Shape.Count;
}

void Gen::createBlock2DRead(IRBuilderBase &B, const Block2D &Block,
                            Value *Array, unsigned Bits) {
  RegisterImage Image(B, Block, Bits);
  Value *Loaded = createBlock2DLoad(
      B, Block, getScalarOrVector(Image.Element, Image.Length));
  for (auto [Index, Position] : enumerate(Image.Positions)) {
    Value *Data = getElement(B, Loaded, Position);
    B.CreateStore(Data,
                  B.CreateConstInBoundsGEP1_32(Image.Element, Array, Index));
  }
}

void Gen::createBlock2DWrite(IRBuilderBase &B, const Block2D &Block,
                             Value *Array, unsigned Bits) {
  RegisterImage Image(B, Block, Bits);
  SmallVector<Value *> Data(Image.Length, PoisonValue::get(Image.Element));
  for (auto [Index, Position] : enumerate(Image.Positions))
    Data[Position] =
        B.CreateLoad(Image.Element,
                     B.CreateConstInBoundsGEP1_32(Image.Element, Array, Index));
  createBlock2DStore(B, Block,
                     Data.size() == 1 ? Data[0] : createVector(B, Data));
}

void Gen::createBlock2DPrefetch(IRBuilderBase &B, const Block2D &Block) {
  if (Block.Lanes == MessageLanes)
    createIntrinsic(B, G_GEN_BLOCK2D_PREFETCH, B.getVoidTy(),
                    getOperands(B, Block));
}
