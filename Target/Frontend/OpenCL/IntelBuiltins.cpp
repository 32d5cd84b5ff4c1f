// The functions __builtin_IB_*, which are internal to Intel's compiler but
// which oneDNN declares and calls. Their names are not mangled, and spell out
// the types; a call whose types differ from its name is no built-in.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Atomics.h"
#include "IR/Ops/BlockIO.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Matrices.h"
#include "IR/Ops/Memory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::Gen;

/// Takes a space such as "global" from \p Name, if \p Pointer is in it.
static bool consumeSpace(StringRef &Name, const Value *Pointer) {
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  return (Space == AddressSpace::Global && Name.consume_front("global")) ||
         (Space == AddressSpace::Local && Name.consume_front("local"));
}

/// The suffix is the length.
static bool converts(BuiltinCall &C, llvm::Type *From, llvm::Type *To) {
  llvm::Type *Ty = C[0]->getType();
  return Ty->getScalarType() == From && C.Suffix == utostr(getLength(Ty)) &&
         C.getResultType() == Ty->getWithNewType(To);
}

/// The suffix is like "local_f32".
static Value *lowerAtomic(BuiltinCall &C, AtomicRMWInst::BinOp Op) {
  llvm::Type *Ty = C[1]->getType();
  StringRef Name = C.Suffix;
  if (!consumeSpace(Name, C[0]) || Ty->isVectorTy() ||
      Name != "_f" + utostr(Ty->getScalarSizeInBits()))
    return nullptr;
  return createAtomicUpdate(C, Op, C[0], C[1]);
}

/// The suffix is like "16_global_h", and \p Ty is a lane's share.
static bool namesBlock(BuiltinCall &C, llvm::Type *Ty) {
  StringRef Name = C.Suffix;
  if (!Ty->isIntOrIntVectorTy() || Ty->isScalableTy() ||
      !Name.consume_front(utostr(getLength(Ty)) + "_") ||
      !consumeSpace(Name, C[0]))
    return false;
  return Ty->getScalarSizeInBits() == StringSwitch<unsigned>(Name)
                                          .Case("_b", 8)
                                          .Case("_h", 16)
                                          .Case("", 32)
                                          .Case("_l", 64)
                                          .Default(0);
}

static Value *lowerBlockWrite(BuiltinCall &C) {
  if (!namesBlock(C, C[1]->getType()))
    return nullptr;
  createBlockWrite(C, C[0], C[1]);
  return C.done();
}

/// The suffix is like "uint4", the unit of the offset. The last argument, a
/// cache policy, is a hint.
static Value *lowerPrefetch(BuiltinCall &C) {
  StringRef Element = C.Suffix.take_until(isDigit);
  StringRef Count = C.Suffix.drop_front(Element.size());
  unsigned Length = 1, Bytes = StringSwitch<unsigned>(Element)
                                   .Case("uchar", 1)
                                   .Case("ushort", 2)
                                   .Case("uint", 4)
                                   .Case("ulong", 8)
                                   .Default(0);
  if (!Bytes || (!Count.empty() && Count.getAsInteger(10, Length)) ||
      !is_contained({1u, 2u, 3u, 4u, 8u}, Length) ||
      C[0]->getType()->getPointerAddressSpace() != AddressSpace::Global)
    return nullptr;
  llvm::Type *Unit = getScalarOrVector(C.getIntNTy(8 * Bytes), Length);
  createPrefetch(C, C.CreateGEP(Unit, C[0], C[1]), Bytes * Length);
  return C.done();
}

/// Reads a name such as "u16_m8k32v1": the bits, rows, columns and blocks.
static std::optional<BlockShape> parseShape(StringRef Name) {
  BlockShape Shape;
  uint8_t Bits = 0;
  auto Read = [&](StringRef Label, uint8_t &Field) {
    return Name.consume_front(Label) && !Name.consumeInteger(10, Field) &&
           isPowerOf2_32(Field);
  };
  if (!Read("u", Bits) || !Read("_m", Shape.Height) ||
      !Read("k", Shape.Width) || !Read("v", Shape.Count) || !Name.empty())
    return std::nullopt;
  Shape.ElementBytes = Bits / 8;
  return isValid(Shape) ? std::optional(Shape) : std::nullopt;
}

/// The address is an integer, and the sizes are one less than they are. The
/// data of a write is the last argument.
static Value *lowerBlock2D(BuiltinCall &C) {
  Value *Data = C.getOptional(5);
  llvm::Type *Ty = Data ? Data->getType() : C.getResultType();
  std::optional<BlockShape> Shape = parseShape(C.Suffix);
  if (!Shape || (Data && !isWritable(*Shape)) || !Ty->isIntOrIntVectorTy() ||
      Ty->isScalableTy() || !C[0]->getType()->isIntegerTy(64) ||
      !C[1]->getType()->isIntegerTy(32) ||
      C[4]->getType() != FixedVectorType::get(C.getInt32Ty(), 2))
    return nullptr;
  Block2D Block = {*Shape, C[0], C[1], C[2], C[3], C[4]};
  if (!fillsBlock(Ty, Block))
    return nullptr;

  Block.Base = C.CreateIntToPtr(C[0], C.getPtrTy(AddressSpace::Global));
  for (Value **Size : {&Block.Width, &Block.Height, &Block.Pitch})
    *Size = C.CreateAdd(*Size, C.getInt32(1));
  if (!Data)
    return createBlock2DLoad(C, Block, Ty);
  createBlock2DStore(C, Block, Data);
  return C.done();
}

static std::optional<Gen::Type> parseMatrixType(StringRef Name) {
  return StringSwitch<std::optional<Gen::Type>>(Name)
      .Case("hf", Gen::Type::HF)
      .Case("bf", Gen::Type::BF)
      .Case("s8", Gen::Type::B)
      .Case("u8", Gen::Type::UB)
      .Case("s4", Gen::Type::S4)
      .Case("u4", Gen::Type::U4)
      .Default(std::nullopt);
}

/// The suffix is like "u8_s8_8_4": the types of A and B, the depth and the
/// rows. The arguments are the accumulator, A and B.
static Value *lowerMultiplyAccumulate(BuiltinCall &C, llvm::Type *Sum) {
  auto [Left, Rest] = C.Suffix.split('_');
  auto [Right, Size] = Rest.split('_');
  std::optional<Gen::Type> A = parseMatrixType(Left),
                           B = parseMatrixType(Right);
  llvm::Type *Ty = C[0]->getType();
  // The factors differ at most in their signs.
  if (!A || !B || isFloat(*A) != Sum->isFloatTy() ||
      (isFloat(*A) ? A != B : Left.back() != Right.back()) ||
      Ty->getScalarType() != Sum || Size != "8_" + utostr(getLength(Ty)))
    return nullptr;
  return createMultiplyAccumulate(C, {C[1], *A}, {C[2], *B}, C[0]);
}

#define GEN_INTEL(NAME, ...) GEN_BUILTIN("__builtin_IB_" NAME, __VA_ARGS__)

ArrayRef<Builtin> Gen::getIntelBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_INTEL("ftobf_*", "f",
                converts(C, C.getFloatTy(), C.getInt16Ty())
                    ? createBFloatBits(C, C[0])
                    : nullptr),
      GEN_INTEL("bftof_*", "i",
                converts(C, C.getInt16Ty(), C.getFloatTy())
                    ? createFromBFloatBits(C, C[0])
                    : nullptr),
      GEN_INTEL("atomic_add_*", "pf", lowerAtomic(C, AtomicRMWInst::FAdd)),
      GEN_INTEL("atomic_sub_*", "pf", lowerAtomic(C, AtomicRMWInst::FSub)),
      GEN_INTEL("atomic_min_*", "pf", lowerAtomic(C, AtomicRMWInst::FMin)),
      GEN_INTEL("atomic_max_*", "pf", lowerAtomic(C, AtomicRMWInst::FMax)),
      GEN_INTEL("lsc_prefetch_global_*", "pss", lowerPrefetch(C)),
      GEN_INTEL("simd_block_read_*", "p",
                namesBlock(C, C.getResultType())
                    ? createBlockRead(C, C.getResultType(), C[0])
                    : nullptr),
      GEN_INTEL("simd_block_write_*", "pi", lowerBlockWrite(C)),
      GEN_INTEL("subgroup_block_read_flat_*", "snnnv", lowerBlock2D(C)),
      GEN_INTEL("subgroup_block_write_flat_*", "snnnvv", lowerBlock2D(C)),
      GEN_INTEL("sub_group16_idpas_*", "vvv",
                lowerMultiplyAccumulate(C, C.getInt32Ty())),
      GEN_INTEL("sub_group16_fdpas_f_f_*", "vvv",
                lowerMultiplyAccumulate(C, C.getFloatTy()))};
  return Table;
}
