// The 2D block messages and the matrix engine's multiply-accumulate. Their
// names spell out the shapes and types.

#include "Base/Message.h"
#include "Base/Region.h"
#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Elements.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr unsigned Lanes = 16;

/// Reads a name such as "transform_16b_32r16x2c".
static std::optional<BlockShape> parseShape(StringRef Name) {
  BlockShape Shape;
  Shape.VNNI = Name.consume_front("transform_");
  Shape.Transposed = Name.consume_front("transpose_");
  uint8_t Bits = 0;
  auto Read = [&](uint8_t &Field, StringRef Unit) {
    return !Name.consumeInteger(10, Field) && Name.consume_front(Unit) &&
           isPowerOf2_32(Field);
  };
  if (!Read(Bits, "b_") || !Read(Shape.Height, "r") ||
      !Read(Shape.Width, "x") || !Read(Shape.Count, "c") || !Name.empty())
    return std::nullopt;
  Shape.ElementBytes = Bits / 8;
  unsigned RowBytes = Shape.ElementBytes * Shape.Width;
  if (Bits > 32 || RowBytes < 4 ||
      RowBytes * Shape.Count > BlockShape::MaxRowBytes || Shape.Count > 4 ||
      Shape.Height > 32)
    return std::nullopt;
  return Shape;
}

namespace {
/// One message, and where a work-item's elements are in its register image.
struct BlockAccess {
  SmallVector<Value *, 8> Operands;
  llvm::Type *Element = nullptr;
  FixedVectorType *Image = nullptr;
  /// The image's element for each one of the work-item's array.
  SmallVector<unsigned, 32> Positions;

  bool parse(BuiltinCall &C);
  Value *getAddress(BuiltinCall &C, unsigned Index) const {
    return C.CreateConstInBoundsGEP1_32(Element, C[5], Index);
  }
};
} // namespace

bool BlockAccess::parse(BuiltinCall &C) {
  std::optional<BlockShape> Shape = parseShape(C.Suffix);
  if (!Shape || C[4]->getType() != FixedVectorType::get(C.getInt32Ty(), 2) ||
      !C[1]->getType()->isIntegerTy(32))
    return false;
  Operands = {C.CreatePtrToInt(C[0], C.getInt64Ty()),
              C[1],
              C[2],
              C[3],
              getElement(C, C[4], 0),
              getElement(C, C[4], 1)};
  for (Value *&Operand : Operands)
    Operand = createFirstLane(C, Operand);
  Operands.push_back(C.getInt32(Shape->pack()));
  if (C.Args.size() == 5)
    return true;

  unsigned Bits = C.Sig.Parameters[5].Bits;
  if (Bits == 0 || Bits > 32)
    return false;
  // Each block is padded to whole registers.
  unsigned BlockBytes = Shape->ElementBytes * Shape->Width * Shape->Height;
  unsigned RowBytes = Lanes * Bits / 8;
  unsigned Stride =
      alignTo(BlockBytes, getDevice(*C.Call.getModule()).GRFBytes) / RowBytes;
  for (unsigned Block = 0; Block != Shape->Count; ++Block)
    for (unsigned Row : seq(divideCeil(BlockBytes, RowBytes)))
      Positions.push_back(Block * Stride + Row);
  Element = C.getIntNTy(Bits);
  Image = FixedVectorType::get(Element, Stride * Shape->Count);
  return true;
}

static llvm::Type *getScalarIfSingle(FixedVectorType *Ty) {
  return Ty->getNumElements() == 1 ? Ty->getElementType() : Ty;
}

static Value *lowerRead(BuiltinCall &C) {
  BlockAccess Block;
  if (!Block.parse(C))
    return nullptr;
  Value *Image = C.createGen(G_GEN_BLOCK2D_LOAD, getScalarIfSingle(Block.Image),
                             Block.Operands);
  for (auto [Index, Position] : enumerate(Block.Positions)) {
    Value *Data = getElement(C, Image, Position);
    C.CreateStore(Data, Block.getAddress(C, Index));
  }
  return C.done();
}

static Value *lowerWrite(BuiltinCall &C) {
  BlockAccess Block;
  if (!Block.parse(C))
    return nullptr;
  SmallVector<Value *> Image(Block.Image->getNumElements(),
                             PoisonValue::get(Block.Element));
  for (auto [Index, Position] : enumerate(Block.Positions))
    Image[Position] = C.CreateLoad(Block.Element, Block.getAddress(C, Index));
  Block.Operands.push_back(Image.size() == 1 ? Image[0]
                                             : createVector(C, Image));
  return C.createGen(G_GEN_BLOCK2D_STORE, C.getVoidTy(), Block.Operands);
}

static Value *lowerPrefetch(BuiltinCall &C) {
  BlockAccess Block;
  if (!Block.parse(C))
    return nullptr;
  return C.createGen(G_GEN_BLOCK2D_PREFETCH, C.getVoidTy(), Block.Operands);
}

static std::optional<Gen::Type> parseMatrixType(StringRef Name) {
  return StringSwitch<std::optional<Gen::Type>>(Name)
      .Case("f16", Gen::Type::HF)
      .Case("bf16", Gen::Type::BF)
      .Case("tf32", Gen::Type::TF32)
      .Case("i8", Gen::Type::B)
      .Case("u8", Gen::Type::UB)
      .Case("i4", Gen::Type::S4)
      .Case("u4", Gen::Type::U4)
      .Default(std::nullopt);
}

/// The suffix is like "u8_i8_matrix_mad_k32", and the arguments are A, B and
/// the accumulator.
static Value *lowerMultiplyAccumulate(BuiltinCall &C) {
  auto [Types, Depth] = C.Suffix.split("_matrix_mad_k");
  std::optional<Gen::Type> A = parseMatrixType(Types.split('_').first);
  std::optional<Gen::Type> B = parseMatrixType(Types.split('_').second);
  llvm::Type *Ty = C[2]->getType();
  unsigned Rows = getLength(Ty);
  if (!A || !B || Depth.empty() || Rows > 8)
    return nullptr;
  // A row of A is 32 bytes, so two rows of tf32 lie side by side in the lanes.
  bool IsTF32 = A == Gen::Type::TF32;
  llvm::Type *ATy = IsTF32 ? getScalarIfSingle(FixedVectorType::get(
                                 C.getFloatTy(), divideCeil(Rows, 2)))
                           : Ty->getWithNewType(C.getInt16Ty());
  if (C[0]->getType() != ATy ||
      C[1]->getType() !=
          FixedVectorType::get(IsTF32 ? C.getFloatTy() : C.getInt32Ty(), 8))
    return nullptr;
  Gen::Type Sum = Gen::Type::D;
  if (isFloat(*A))
    Sum = Ty->getScalarSizeInBits() == 32 ? Gen::Type::F : *A;
  if (Ty->getScalarSizeInBits() != 8 * getSize(Sum))
    return nullptr;
  return C.createGen(G_GEN_DPAS, Ty,
                     {C[2], C[1], C[0], C.getInt32(unsigned(Sum)),
                      C.getInt32(unsigned(*B)), C.getInt32(unsigned(*A))});
}

ArrayRef<Builtin> Gen::getMatrixBuiltins() {
  static constexpr Builtin Table[] = {
      {"intel_sub_group_2d_block_read_*", "pnnnvp", lowerRead},
      {"intel_sub_group_2d_block_write_*", "pnnnvp", lowerWrite},
      {"intel_sub_group_2d_block_prefetch_*", "pnnnv", lowerPrefetch},
      {"intel_sub_group_*", "vvv", lowerMultiplyAccumulate}};
  return Table;
}
