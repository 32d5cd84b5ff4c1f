// The 2D block messages and the matrix engine's multiply-accumulate. Their
// names spell out the shapes and types.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/BlockIO.h"
#include "IR/Ops/Matrices.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::Gen;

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
  return isValid(Shape) ? std::optional(Shape) : std::nullopt;
}

static std::optional<Block2D> getBlock(BuiltinCall &C) {
  std::optional<BlockShape> Shape = parseShape(C.Suffix);
  if (!Shape || C[4]->getType() != FixedVectorType::get(C.getInt32Ty(), 2) ||
      !C[1]->getType()->isIntegerTy(32))
    return std::nullopt;
  return Block2D{*Shape, C[0], C[1], C[2], C[3], C[4]};
}

static Value *lowerAccess(BuiltinCall &C, decltype(createBlock2DRead) Create) {
  std::optional<Block2D> Block = getBlock(C);
  unsigned Bits = C.Sig.Parameters[5].Bits;
  if (!Block || Bits == 0 || Bits > 32)
    return nullptr;
  Create(C, *Block, C[5], Bits);
  return C.done();
}

static Value *lowerPrefetch(BuiltinCall &C) {
  std::optional<Block2D> Block = getBlock(C);
  if (!Block)
    return nullptr;
  createBlock2DPrefetch(C, *Block);
  return C.done();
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
  if (!A || !B || Depth.empty())
    return nullptr;
  return createMultiplyAccumulate(C, {C[0], *A}, {C[1], *B}, C[2]);
}

ArrayRef<Builtin> Gen::getMatrixBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_BUILTIN("intel_sub_group_2d_block_read_*", "pnnnvp",
                  lowerAccess(C, createBlock2DRead)),
      GEN_BUILTIN("intel_sub_group_2d_block_write_*", "pnnnvp",
                  lowerAccess(C, createBlock2DWrite)),
      {"intel_sub_group_2d_block_prefetch_*", "pnnnv", lowerPrefetch},
      {"intel_sub_group_*", "vvv", lowerMultiplyAccumulate}};
  return Table;
}
