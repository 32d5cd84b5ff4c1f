// Intel's instructions for blocks of memory and for the matrix engine, and the
// intrinsics of Intel's compiler by which Triton reaches other 2D blocks.

#include "Base/Kernel.h"
#include "Frontend/SPIRV/Builtins.h"
#include "IR/Ops/BlockIO.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Integers.h"
#include "IR/Ops/Matrices.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/WorkItems.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

/// \p Sizes are those of an element in bytes, and the width, height and count.
static std::optional<BlockShape> getShape(ArrayRef<Value *> Sizes,
                                          bool Transposed, bool VNNI) {
  BlockShape Shape;
  Shape.Transposed = Transposed;
  Shape.VNNI = VNNI;
  uint8_t *Fields[] = {&Shape.ElementBytes, &Shape.Width, &Shape.Height,
                       &Shape.Count};
  for (auto [Field, Size] : zip(Fields, Sizes)) {
    uint64_t Known = getLiteral(Size).value_or(0);
    if (!isUInt<8>(Known))
      return std::nullopt;
    *Field = Known;
  }
  return isValid(Shape) ? std::optional(Shape) : std::nullopt;
}

/// The width of the integers that a work-item's share is made of. A row that
/// is longer than the sub-group gives neighbouring elements to each.
static unsigned getShareBits(const Block2D &Block) {
  const BlockShape &Shape = Block.Shape;
  if (Shape.Transposed || Shape.VNNI)
    return 32;
  return 8 * Shape.ElementBytes * std::max(1u, Shape.Width / Block.Lanes);
}

/// Only a kernel tells the size of its sub-groups, so a call elsewhere waits
/// until it is inlined.
static std::optional<Block2D> forSubGroup(BuiltinCall &C, Block2D Block) {
  const Function &F = *C.Call.getFunction();
  if (getRequiredSIMDWidth(F) == 32)
    Block.Lanes = 32;
  return isKernel(F) ? std::optional(Block) : std::nullopt;
}

/// The shape is in the first four arguments, and the surface starts at \p Base.
static std::optional<Block2D> getBlock(BuiltinCall &C, unsigned Base,
                                       bool Transposed = false,
                                       bool VNNI = false) {
  std::optional<BlockShape> Shape = getShape(C.Args, Transposed, VNNI);
  if (!Shape ||
      C[Base + 4]->getType() != FixedVectorType::get(C.getInt32Ty(), 2))
    return std::nullopt;
  return forSubGroup(C,
                     {*Shape, C[Base], C.toInt(C[Base + 1]),
                      C.toInt(C[Base + 2]), C.toInt(C[Base + 3]), C[Base + 4]});
}

static Value *lowerLoad(BuiltinCall &C, bool Transposed, bool VNNI) {
  std::optional<Block2D> Block = getBlock(C, 4, Transposed, VNNI);
  if (!Block)
    return nullptr;
  createBlock2DRead(C, *Block, C[9], getShareBits(*Block));
  return C.done();
}

static Value *lowerStore(BuiltinCall &C) {
  std::optional<Block2D> Block = getBlock(C, 5);
  if (!Block || !isWritable(Block->Shape))
    return nullptr;
  createBlock2DWrite(C, *Block, C[4], getShareBits(*Block));
  return C.done();
}

static Value *lowerPrefetch(BuiltinCall &C, std::optional<Block2D> Block) {
  if (Block)
    createBlock2DPrefetch(C, *Block);
  // It is only a hint, so a shape that no message has is left out.
  return isKernel(*C.Call.getFunction()) ? C.done() : nullptr;
}

/// The arguments are the address; the width, height and pitch, each less one;
/// the corner; the element's bits; the shape; and the two orders.
static std::optional<Block2D> getRawBlock(BuiltinCall &C) {
  std::optional<uint64_t> Transposed = getLiteral(C[10]),
                          VNNI = getLiteral(C[11]);
  if (!Transposed || !VNNI)
    return std::nullopt;
  std::optional<BlockShape> Shape =
      getShape({C.CreateLShr(C[6], 3), C[7], C[8], C[9]}, *Transposed, *VNNI);
  if (!Shape)
    return std::nullopt;
  auto Size = [&](Value *Last) {
    return C.CreateAdd(C.toInt(Last), C.getInt32(1));
  };
  return forSubGroup(
      C, {*Shape, C.CreateIntToPtr(C[0], C.getPtrTy(AddressSpace::Global)),
          Size(C[1]), Size(C[2]), Size(C[3]),
          createVector(C, {C.toInt(C[4]), C.toInt(C[5])})});
}

/// The data is the message's registers, as a vector for each lane.
static Value *lowerRawAccess(BuiltinCall &C, Value *Data) {
  llvm::Type *Ty = Data ? Data->getType() : C.getResultType();
  std::optional<Block2D> Block = getRawBlock(C);
  if (!Block || !fillsBlock(Ty, *Block) || (Data && !isWritable(Block->Shape)))
    return nullptr;
  if (!Data)
    return fitResult(C, createBlock2DLoad(C, *Block, getIntegerType(Ty)));
  createBlock2DStore(C, *Block, createBits(C, Data));
  return C.done();
}

/// The arguments are the pointer, the rows, the columns, a cache, a layout and
/// the stride. Each lane touches the start of a row.
static Value *lowerMatrixPrefetch(BuiltinCall &C) {
  uint64_t Rows = getLiteral(C[1]).value_or(1);
  unsigned Bytes = divideCeil(C.Sig.Parameters[0].Bits, 8);
  if (C[0]->getType()->getPointerAddressSpace() == AddressSpace::Local ||
      C.Args.size() < 6)
    return C.done();
  Value *Pitch =
      C.CreateMul(C.CreateZExtOrTrunc(C[5], C.getInt64Ty()), C.getInt64(Bytes));
  for (uint64_t First = 0; First < std::min<uint64_t>(Rows, 32); First += 16) {
    Value *Row = createMin(C, C.CreateAdd(createLaneId(C), C.getInt32(First)),
                           C.getInt32(Rows - 1), /*Signed=*/false);
    createPrefetch(
        C, C.CreatePtrAdd(
               C[0], C.CreateMul(C.CreateZExt(Row, C.getInt64Ty()), Pitch)));
  }
  return C.done();
}

/// \p Mask has the bits that tell of the left operand. Those of the right one
/// are their upper neighbours.
static std::optional<Gen::Type> getElementType(uint64_t Mask, uint64_t Depth) {
  bool IsSigned = Mask & 1;
  switch (Mask & 0x1550) {
  case 0x10:
    return Depth == 32 ? std::optional(IsSigned ? Gen::Type::B : Gen::Type::UB)
                       : std::nullopt;
  case 0x40:
    return Depth == 64 ? std::optional(IsSigned ? Gen::Type::S4 : Gen::Type::U4)
                       : std::nullopt;
  case 0x100:
    return Depth == 8 ? std::optional(Gen::Type::TF32) : std::nullopt;
  case 0x400:
    return Depth == 16 ? std::optional(Gen::Type::HF) : std::nullopt;
  case 0x1000:
    return Depth == 16 ? std::optional(Gen::Type::BF) : std::nullopt;
  default:
    return std::nullopt;
  }
}

/// The arguments are the depth, A, B, the accumulator and a mask of types.
static Value *lowerMultiplyAccumulate(BuiltinCall &C) {
  constexpr uint64_t BFloatSums = 0xC;
  uint64_t Depth = getLiteral(C[0]).value_or(0);
  uint64_t Mask = getLiteral(C[4]).value_or(0);
  std::optional<Gen::Type> A = getElementType(Mask, Depth),
                           B = getElementType(Mask >> 1, Depth);
  if (!A || !B || ((isFloat(*A) || isFloat(*B)) && A != B))
    return nullptr;
  // The engine sums in 32 bits, or in the type of its operands.
  llvm::Type *Sum = C[3]->getType()->getScalarType();
  bool SumsBFloats = Sum->isBFloatTy() || (Mask & BFloatSums) == BFloatSums;
  if (Sum->getScalarSizeInBits() == 16 ? SumsBFloats != (A == Gen::Type::BF)
                                       : Sum->isFloatTy() != isFloat(*A))
    return nullptr;
  return fitResult(C, createMultiplyAccumulate(
                          C, {C[1], *A}, {C[2], *B},
                          Sum->isBFloatTy() ? createBits(C, C[3]) : C[3]));
}

ArrayRef<Builtin> SPIRV::getBlockBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_BUILTIN("SubgroupBlockReadINTEL", "p",
                  lowerAs(C, "intel_sub_group_block_read")),
      GEN_BUILTIN("SubgroupBlockWriteINTEL", "pv",
                  createBlockWrite(C, C[0], createBits(C, C[1])), C.done()),

      GEN_BUILTIN("Subgroup2DBlockLoadINTEL", "sssspsssvp",
                  lowerLoad(C, false, false)),
      GEN_BUILTIN("Subgroup2DBlockLoadTransposeINTEL", "sssspsssvp",
                  lowerLoad(C, true, false)),
      GEN_BUILTIN("Subgroup2DBlockLoadTransformINTEL", "sssspsssvp",
                  lowerLoad(C, false, true)),
      {"Subgroup2DBlockStoreINTEL", "ssssppsssv", lowerStore},
      GEN_BUILTIN("Subgroup2DBlockPrefetchINTEL", "sssspsssv",
                  lowerPrefetch(C, getBlock(C, 4))),
      {"CooperativeMatrixPrefetchINTEL", "pssss?sss", lowerMatrixPrefetch},
      {"SubgroupMatrixMultiplyAccumulateINTEL", "svv.s",
       lowerMultiplyAccumulate},

      GEN_BUILTIN("LSC2DBlockRead", "sssssssssssss",
                  lowerRawAccess(C, nullptr)),
      GEN_BUILTIN("LSC2DBlockWrite", "sssssssssssssv",
                  lowerRawAccess(C, C[13])),
      GEN_BUILTIN("LSC2DBlockPrefetch", "sssssssssssss",
                  lowerPrefetch(C, getRawBlock(C))),
  };
  return Table;
}
