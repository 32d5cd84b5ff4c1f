// Maps Clang's llvm.dx.* and llvm.spv.* intrinsics, and the functions that
// hlsl.h declares where Clang has none, to operations. A wave is a sub-group.

#include "Frontend/HLSL/Intrinsics.h"
#include "Frontend/Signature.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Geometry.h"
#include "IR/Ops/Integers.h"
#include "IR/Ops/Maths.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/Packing.h"
#include "IR/Ops/Quads.h"
#include "IR/Ops/Reductions.h"
#include "IR/Ops/SubGroups.h"
#include "IR/Ops/TotalArithmetic.h"
#include "IR/Ops/Waves.h"
#include "IR/Ops/WorkItems.h"
#include "IR/Resources/Shader.h"
#include "IR/Resources/TextureOps.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *byDimension(ShaderCall &C, function_ref<Value *(unsigned)> Get) {
  auto *Dim = dyn_cast<ConstantInt>(C[0]);
  if (!Dim || Dim->uge(3))
    return nullptr;
  return C.CreateZExtOrTrunc(Get(Dim->getZExtValue()), C.getResultType());
}

static Value *getLocalId(ShaderCall &C, unsigned Dim) {
  return hasSquareQuads(*C.Call.getFunction(), C.GroupSize)
             ? createQuadLocalId(C, Dim, C.GroupSize)
             : createLocalId(C, Dim, C.GroupSize);
}

static Value *getDispatchId(ShaderCall &C, unsigned Dim) {
  Value *Start =
      C.CreateMul(createGroupId(C, Dim), C.getInt32(C.GroupSize[Dim]));
  return C.CreateAdd(Start, getLocalId(C, Dim));
}

static Value *getGroupIndex(ShaderCall &C) {
  Value *Id = getLocalId(C, 2);
  for (unsigned Dim : {1, 0}) {
    Id = C.CreateNUWMul(Id, C.getInt32(C.GroupSize[Dim]));
    Id = C.CreateNUWAdd(Id, getLocalId(C, Dim));
  }
  return Id;
}

static Value *scanPartition(ShaderCall &C, ReduceOp Op) {
  std::optional<ReduceOp> Typed = getReduceOp(Op, C[0]->getType());
  return Typed ? createPartitionScan(C, *Typed, C[0], C[1]) : nullptr;
}

static Value *packBytes(ShaderCall &C, ByteOverflow Overflow) {
  return getLength(C[0]->getType()) == 4 ? createPackBytes(C, C[0], Overflow)
                                         : nullptr;
}

static Value *reduce(ShaderCall &C, ReduceOp Op, Span Kind = Span::Reduce) {
  std::optional<ReduceOp> Typed = getReduceOp(Op, C[0]->getType());
  return Typed ? createSubGroupReduction(C, *Typed, Kind, C[0]) : nullptr;
}

static Value *lowerAnyOrAll(ShaderCall &C, bool All) {
  Value *IsSet = C.isFloat() ? C.CreateFCmpUNE(C[0], getReal(C[0], 0))
                             : C.CreateIsNotNull(C[0]);
  SmallVector<Value *> Elements = splitElements(C, IsSet);
  return All ? C.CreateAnd(Elements) : C.CreateOr(Elements);
}

/// DirectX counts down from the highest bit, and Vulkan up from the lowest.
static Value *lowerFirstBitHigh(ShaderCall &C, bool Signed) {
  bool IsDirectX = C.Call.getModule()->getTargetTriple().isDXIL();
  return createFirstBit(C, C[0],
                        IsDirectX ? FirstBit::HighFromTop : FirstBit::High,
                        Signed, C.getResultType());
}

static Value *lowerUnpackHalves(ShaderCall &C) {
  llvm::Type *Ty = C.getResultType();
  return C.CreateFPExt(C.CreateBitCast(C[0], Ty->getWithNewType(C.getHalfTy())),
                       Ty);
}

static Value *lowerSplitDouble(ShaderCall &C) {
  llvm::Type *Ty = C.getResultType();
  Value *Bits = createBits(C, C[0]), *Result = PoisonValue::get(Ty);
  for (unsigned N : {0, 1})
    Result = C.CreateInsertValue(
        Result,
        C.CreateTrunc(C.CreateLShr(Bits, 32 * N), Ty->getContainedType(N)), N);
  return Result;
}

/// \p Elements are those of one vector, and then those of the other.
static Value *lowerScalarDot(ShaderCall &C, ArrayRef<Value *> Elements,
                             Value *Sum = nullptr) {
  size_t Length = Elements.size() / 2;
  return createDot(C, Elements.take_front(Length), Elements.take_back(Length),
                   Sum);
}

static Value *lowerHalfDot(ShaderCall &C) {
  for (Value *&Half : drop_begin(C.Args))
    Half = C.CreateFPExt(Half, C.getResultType());
  return lowerScalarDot(C, ArrayRef(C.Args).drop_front(), C[0]);
}

namespace {
template <typename KeyType> struct Row {
  KeyType Key;
  StringLiteral Arguments;
  Value *(*Lower)(ShaderCall &);
};
} // namespace

#define GEN_ROW(KEY, ARGUMENTS, ...)                                           \
  {KEY, ARGUMENTS, [](ShaderCall &C) -> Value * { return __VA_ARGS__; }}

static constexpr Row<Intrinsic::ID> Intrinsics[] = {
    GEN_ROW(
        Intrinsic::dx_thread_id, "s",
        byDimension(C, [&](unsigned Dim) { return getDispatchId(C, Dim); })),
    GEN_ROW(Intrinsic::dx_thread_id_in_group, "s",
            byDimension(C, [&](unsigned Dim) { return getLocalId(C, Dim); })),
    GEN_ROW(
        Intrinsic::dx_group_id, "s",
        byDimension(C, [&](unsigned Dim) { return createGroupId(C, Dim); })),
    GEN_ROW(Intrinsic::dx_flattened_thread_id_in_group, "", getGroupIndex(C)),
    GEN_ROW(Intrinsic::dx_group_memory_barrier_with_group_sync, "",
            createBarrier(C, FenceLocal), C.done()),
    // Promotion finds out for itself whether an index is uniform.
    GEN_ROW(Intrinsic::dx_resource_nonuniformindex, "s", C[0]),

    GEN_ROW(Intrinsic::dx_wave_getlaneindex, "", createLaneId(C)),
    GEN_ROW(Intrinsic::spv_subgroup_local_invocation_id, "", createLaneId(C)),
    GEN_ROW(Intrinsic::dx_wave_get_lane_count, "", createSubGroupWidth(C)),
    GEN_ROW(Intrinsic::spv_subgroup_size, "", createSubGroupWidth(C)),
    GEN_ROW(Intrinsic::dx_wave_is_first_lane, "", createIsFirstLane(C)),
    GEN_ROW(Intrinsic::dx_wave_any, "s", createAnyLane(C, C[0])),
    GEN_ROW(Intrinsic::dx_wave_all, "s", createAllLanes(C, C[0])),
    GEN_ROW(Intrinsic::dx_wave_active_countbits, "s",
            C.CreateUnaryIntrinsic(Intrinsic::ctpop, createBallot(C, C[0]))),
    GEN_ROW(Intrinsic::dx_wave_ballot, "s",
            createWideBallot(C, createBallot(C, C[0]))),
    GEN_ROW(Intrinsic::dx_wave_readlane, "bs", createReadLane(C, C[0], C[1])),
    GEN_ROW(Intrinsic::dx_wave_reduce_sum, "b", reduce(C, ReduceOp::Add)),
    GEN_ROW(Intrinsic::dx_wave_reduce_usum, "b", reduce(C, ReduceOp::Add)),
    GEN_ROW(Intrinsic::dx_wave_reduce_min, "b", reduce(C, ReduceOp::SMin)),
    GEN_ROW(Intrinsic::dx_wave_reduce_max, "b", reduce(C, ReduceOp::SMax)),
    GEN_ROW(Intrinsic::dx_wave_reduce_umin, "b", reduce(C, ReduceOp::UMin)),
    GEN_ROW(Intrinsic::dx_wave_reduce_umax, "b", reduce(C, ReduceOp::UMax)),

    GEN_ROW(Intrinsic::dx_all, "b", lowerAnyOrAll(C, true)),
    GEN_ROW(Intrinsic::dx_any, "b", lowerAnyOrAll(C, false)),
    GEN_ROW(Intrinsic::dx_sign, "b",
            createIntegerSign(C, C[0], C.getResultType())),
    GEN_ROW(Intrinsic::dx_uclamp, "iii",
            createClamp(C, C[0], C[1], C[2], false)),
    GEN_ROW(Intrinsic::dx_sclamp, "iii",
            createClamp(C, C[0], C[1], C[2], true)),
    GEN_ROW(Intrinsic::dx_imad, "iii", createMulAdd(C, C[0], C[1], C[2])),
    GEN_ROW(Intrinsic::dx_umad, "iii", createMulAdd(C, C[0], C[1], C[2])),
    GEN_ROW(Intrinsic::dx_dot4add_i8packed, "sss",
            createByteDot(C, {C[1], true}, {C[2], true}, C[0])),
    GEN_ROW(Intrinsic::dx_dot4add_u8packed, "sss",
            createByteDot(C, {C[1], false}, {C[2], false}, C[0])),
    GEN_ROW(Intrinsic::dx_firstbitlow, "i",
            createFirstBit(C, C[0], FirstBit::Low, false, C.getResultType())),
    GEN_ROW(Intrinsic::dx_firstbituhigh, "i", lowerFirstBitHigh(C, false)),
    GEN_ROW(Intrinsic::dx_firstbitshigh, "i", lowerFirstBitHigh(C, true)),

    GEN_ROW(Intrinsic::dx_nclamp, "fff", createFloatClamp(C, C[0], C[1], C[2])),
    GEN_ROW(Intrinsic::dx_saturate, "f", createSaturate(C, C[0])),
    GEN_ROW(Intrinsic::dx_frac, "f", createUnitFraction(C, C[0])),
    GEN_ROW(Intrinsic::dx_degrees, "f", createDegrees(C, C[0])),
    GEN_ROW(Intrinsic::dx_radians, "f", createRadians(C, C[0])),
    GEN_ROW(Intrinsic::dx_isinf, "f", C.createIsFPClass(C[0], fcInf)),
    GEN_ROW(Intrinsic::dx_isnan, "f", C.createIsFPClass(C[0], fcNan)),
    GEN_ROW(Intrinsic::dx_lerp, "fff", createMix(C, C[0], C[1], C[2])),
    GEN_ROW(Intrinsic::dx_step, "ff", createUnitStep(C, C[0], C[1])),
    GEN_ROW(Intrinsic::spv_smoothstep, "fff",
            createSmoothStep(C, C[0], C[1], C[2])),
    GEN_ROW(Intrinsic::dx_rsqrt, "f", createNativeRsqrt(C, C[0])),
    GEN_ROW(Intrinsic::dx_legacyf16tof32, "i", createFromHalfBits(C, C[0])),
    GEN_ROW(Intrinsic::spv_unpackhalf2x16, "s", lowerUnpackHalves(C)),
    GEN_ROW(
        Intrinsic::dx_asdouble, "ii",
        C.CreateBitCast(createConcat(C, C[1], C[0], false), C.getResultType())),
    GEN_ROW(Intrinsic::dx_splitdouble, "f", lowerSplitDouble(C)),

    GEN_ROW(Intrinsic::dx_fdot, "ff", createDot(C, C[0], C[1])),
    GEN_ROW(Intrinsic::dx_sdot, "ii", createDot(C, C[0], C[1])),
    GEN_ROW(Intrinsic::dx_udot, "ii", createDot(C, C[0], C[1])),
    GEN_ROW(Intrinsic::dx_dot2, "ffff", lowerScalarDot(C, C.Args)),
    GEN_ROW(Intrinsic::dx_dot3, "ffffff", lowerScalarDot(C, C.Args)),
    GEN_ROW(Intrinsic::dx_dot4, "ffffffff", lowerScalarDot(C, C.Args)),
    GEN_ROW(Intrinsic::dx_dot2add, "vffff", lowerHalfDot(C)),
    GEN_ROW(Intrinsic::spv_length, "f", createPlainLength(C, C[0])),
    GEN_ROW(Intrinsic::spv_distance, "ff",
            createPlainLength(C, C.CreateFSub(C[0], C[1]))),
    GEN_ROW(Intrinsic::dx_normalize, "f", createPlainNormalize(C, C[0])),
    GEN_ROW(Intrinsic::dx_cross, "ff",
            getLength(C.getResultType()) == 3 ? createCross(C, C[0], C[1])
                                              : nullptr),
    GEN_ROW(Intrinsic::spv_faceforward, "fff",
            createFaceForward(C, C[0], C[1], C[2])),
    GEN_ROW(Intrinsic::spv_reflect, "ff", createReflect(C, C[0], C[1])),
    GEN_ROW(Intrinsic::spv_refract, "ffv", createRefract(C, C[0], C[1], C[2])),
};

static Value *accessTexture(ShaderCall &C, TextureOp Op) {
  std::optional<TextureAccess> A = TextureAccess::get(Op, C.Args);
  return A ? createTextureOp(C, *A, C.getResultType()->getScalarType())
           : nullptr;
}
#define GEN_TEXTURE_ROW(NAME, OP)                                              \
  GEN_ROW("__gen_texture_" NAME, "p.?........", accessTexture(C, TextureOp::OP))

static constexpr Row<StringLiteral> Functions[] = {
    GEN_ROW("__gen_sync_group", "", createBarrier(C, 0), C.done()),
    GEN_ROW("__gen_fence_group", "", createFence(C, FenceLocal, Scope::Group),
            C.done()),
    GEN_ROW("__gen_fence_device", "",
            createFence(C, FenceGlobal | FenceImage, Scope::Device), C.done()),
    GEN_ROW("__gen_half_bits", "f", createTruncatedHalfBits(C, C[0])),
    GEN_ROW("__gen_pack", "i", packBytes(C, ByteOverflow::Wrap)),
    GEN_ROW("__gen_pack_unsigned", "i",
            packBytes(C, ByteOverflow::ClampUnsigned)),
    GEN_ROW("__gen_pack_signed", "i", packBytes(C, ByteOverflow::ClampSigned)),
    GEN_ROW("__gen_unpack_unsigned", "s",
            createUnpackBytes(C, C[0], C.getInt32Ty(), false)),
    GEN_ROW("__gen_unpack_signed", "s",
            createUnpackBytes(C, C[0], C.getInt32Ty(), true)),
    GEN_ROW("__gen_masked_distance", "sss",
            createMaskedDistance(C, C[0], C[1], C[2])),

    GEN_ROW("__gen_read_first", "b", createFirstLane(C, C[0])),
    GEN_ROW("__gen_reduce_mul", "b", reduce(C, ReduceOp::Mul)),
    GEN_ROW("__gen_reduce_umin", "b", reduce(C, ReduceOp::UMin)),
    GEN_ROW("__gen_reduce_umax", "b", reduce(C, ReduceOp::UMax)),
    GEN_ROW("__gen_reduce_and", "b", reduce(C, ReduceOp::And)),
    GEN_ROW("__gen_reduce_or", "b", reduce(C, ReduceOp::Or)),
    GEN_ROW("__gen_reduce_xor", "b", reduce(C, ReduceOp::Xor)),
    GEN_ROW("__gen_prefix_add", "b", reduce(C, ReduceOp::Add, Span::Exclusive)),
    GEN_ROW("__gen_prefix_mul", "b", reduce(C, ReduceOp::Mul, Span::Exclusive)),
    GEN_ROW("__gen_match", "b", createMatchingLanes(C, C[0])),
    GEN_ROW("__gen_partition_add", "vs", scanPartition(C, ReduceOp::Add)),
    GEN_ROW("__gen_partition_mul", "vs", scanPartition(C, ReduceOp::Mul)),
    GEN_ROW("__gen_partition_and", "vs", scanPartition(C, ReduceOp::And)),
    GEN_ROW("__gen_partition_or", "vs", scanPartition(C, ReduceOp::Or)),
    GEN_ROW("__gen_partition_xor", "vs", scanPartition(C, ReduceOp::Xor)),

    GEN_ROW("__gen_quad_read", "bs", createQuadRead(C, C[0], C[1])),
    GEN_ROW("__gen_quad_x", "b", createQuadSwap(C, C[0], Across::X)),
    GEN_ROW("__gen_quad_y", "b", createQuadSwap(C, C[0], Across::Y)),
    GEN_ROW("__gen_quad_diagonal", "b",
            createQuadSwap(C, C[0], Across::Diagonal)),
    GEN_ROW("__gen_quad_any", "s", createQuadVote(C, C[0], false)),
    GEN_ROW("__gen_quad_all", "s", createQuadVote(C, C[0], true)),
    GEN_ROW("__gen_coarse_x", "f", createDerivative(C, C[0], Across::X, false)),
    GEN_ROW("__gen_coarse_y", "f", createDerivative(C, C[0], Across::Y, false)),
    GEN_ROW("__gen_fine_x", "f", createDerivative(C, C[0], Across::X, true)),
    GEN_ROW("__gen_fine_y", "f", createDerivative(C, C[0], Across::Y, true)),
    GEN_TEXTURE_ROW("load", Load),
    GEN_TEXTURE_ROW("sample_level", SampleLevel),
    GEN_TEXTURE_ROW("sample_grad", SampleGrad),
    GEN_TEXTURE_ROW("sample", Sample),
    GEN_TEXTURE_ROW("gather", Gather),
    GEN_TEXTURE_ROW("size", Size),
    GEN_TEXTURE_ROW("level_of_detail", LevelOfDetail),
    GEN_TEXTURE_ROW("texel", Texel),
    // Clang calls this in the Vulkan form.
    GEN_ROW("__hlsl_wave_get_lane_index", "", createLaneId(C)),
};

template <typename Table, typename KeyType>
static ShaderOperation lookUp(const Table &Rows, KeyType Key, StringRef Name) {
  for (const auto &Entry : Rows)
    if (Entry.Key == Key)
      return {Name.str(), Entry.Arguments, Entry.Lower};
  return {Name.str(), "", nullptr};
}

std::optional<ShaderOperation> Gen::findShaderOperation(const CallInst &Call) {
  if (Intrinsic::ID ID = getShaderIntrinsic(&Call)) {
    // The name without llvm.dx. or llvm.spv.
    StringRef Name =
        Intrinsic::getBaseName(ID).split('.').second.split('.').second;
    auto IsHandle = [](const Value *V) {
      return V->getType()->isTargetExtTy();
    };
    if (IsHandle(&Call) || any_of(Call.args(), IsHandle))
      return std::nullopt;
    return lookUp(Intrinsics, ID, Name);
  }
  std::string Name = Call.getCalledFunction()->getName().str();
  std::optional<Signature> Sig = parseSignature(Name);
  if (Sig && Sig->Context == "hlsl")
    Name = Sig->Name;
  ShaderOperation Operation = lookUp(Functions, StringRef(Name), Name);
  return Operation.Lower ? std::optional(Operation) : std::nullopt;
}
