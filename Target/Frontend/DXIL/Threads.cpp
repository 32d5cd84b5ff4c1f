// Maps DXIL's system values, barriers and operations across lanes. A wave is a
// sub-group.

#include "Frontend/DXIL/Operations.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/Quads.h"
#include "IR/Ops/Reductions.h"
#include "IR/Ops/SubGroups.h"
#include "IR/Ops/Waves.h"
#include "IR/Ops/WorkItems.h"
#include "llvm/IR/IntrinsicsDirectX.h"

using namespace llvm;
using namespace llvm::Gen;

/// These depend on the group, which a function knows only once it is inlined.
static Value *lowerSystemValue(DXILCall &C, Intrinsic::ID ID) {
  if (C.Args.empty())
    return C.CreateIntrinsic(ID, {});
  return C.getConstant(0) < 3
             ? C.CreateIntrinsic(ID, C.getInt32(C.getConstant(0)))
             : nullptr;
}

static constexpr unsigned FenceUAVs = FenceGlobal | FenceImage;

static Value *synchronize(DXILCall &C, unsigned Memory, bool ReachesDevice,
                          bool Waits) {
  Scope Reach =
      ReachesDevice && (Memory & FenceUAVs) ? Scope::Device : Scope::Group;
  if (Waits)
    createBarrier(C, Memory, Reach);
  else
    createFence(C, Memory, Reach);
  return C.done();
}

static Value *lowerBarrier(DXILCall &C) {
  enum : uint8_t { Waits = 1, DeviceUAVs = 2, GroupUAVs = 4, GroupShared = 8 };
  uint64_t Mode = C.getConstant(0);
  unsigned Memory = (Mode & (DeviceUAVs | GroupUAVs) ? FenceUAVs : 0) |
                    (Mode & GroupShared ? FenceLocal : 0);
  return synchronize(C, Memory, Mode & DeviceUAVs, Mode & Waits);
}

/// The barriers of shader model 6.8. \p Kinds has a bit for each memory.
static Value *lowerScopedBarrier(DXILCall &C, uint64_t Kinds) {
  enum : uint8_t { UAVs = 1, GroupShared = 2 };
  enum : uint8_t { Waits = 1, DeviceScope = 4 };
  unsigned Memory =
      (Kinds & UAVs ? FenceUAVs : 0) | (Kinds & GroupShared ? FenceLocal : 0);
  uint64_t Semantics = C.getConstant(1);
  return synchronize(C, Memory, Semantics & DeviceScope, Semantics & Waits);
}

static Value *reduce(DXILCall &C, std::optional<ReduceOp> Op, Span Kind) {
  if (Op)
    Op = getReduceOp(*Op, C[0]->getType());
  return Op ? createSubGroupReduction(C, *Op, Kind, C[0]) : nullptr;
}

static Value *lowerWaveOp(DXILCall &C, Span Kind) {
  bool Signed = !C.getConstant(2) || C.isFloat();
  return reduce(C,
                C.choose(1, {ReduceOp::Add, ReduceOp::Mul,
                             Signed ? ReduceOp::SMin : ReduceOp::UMin,
                             Signed ? ReduceOp::SMax : ReduceOp::UMax}),
                Kind);
}

static Value *lowerWaveBit(DXILCall &C) {
  return reduce(C, C.choose(1, {ReduceOp::And, ReduceOp::Or, ReduceOp::Xor}),
                Span::Reduce);
}

/// How many of \p Lanes have the first argument set.
static Value *countBits(DXILCall &C, Value *Lanes) {
  return C.CreateUnaryIntrinsic(Intrinsic::ctpop,
                                C.CreateAnd(createBallot(C, C[0]), Lanes));
}

/// Of the four words of a mask, a wave fills only the first.
static Value *lowerMultiPrefix(DXILCall &C) {
  auto Op = C.choose(5, {ReduceOp::Add, ReduceOp::And, ReduceOp::Or,
                         ReduceOp::Xor, ReduceOp::Mul});
  if (Op)
    Op = getReduceOp(*Op, C[0]->getType());
  return Op ? createPartitionScan(C, *Op, C[0], C[1]) : nullptr;
}

static Value *lowerQuadSwap(DXILCall &C) {
  auto Direction = C.choose(1, {Across::X, Across::Y, Across::Diagonal});
  return Direction ? createQuadSwap(C, C[0], *Direction) : nullptr;
}

static constexpr DXILOperation Operations[] = {
    GEN_DXIL_OP(80, Barrier, "c", lowerBarrier(C)),
    GEN_DXIL_OP(83, DerivCoarseX, "F",
                createDerivative(C, C[0], Across::X, false)),
    GEN_DXIL_OP(84, DerivCoarseY, "F",
                createDerivative(C, C[0], Across::Y, false)),
    GEN_DXIL_OP(85, DerivFineX, "F",
                createDerivative(C, C[0], Across::X, true)),
    GEN_DXIL_OP(86, DerivFineY, "F",
                createDerivative(C, C[0], Across::Y, true)),
    GEN_DXIL_OP(93, ThreadId, "c",
                lowerSystemValue(C, Intrinsic::dx_thread_id)),
    GEN_DXIL_OP(94, GroupId, "c", lowerSystemValue(C, Intrinsic::dx_group_id)),
    GEN_DXIL_OP(95, ThreadIdInGroup, "c",
                lowerSystemValue(C, Intrinsic::dx_thread_id_in_group)),
    GEN_DXIL_OP(
        96, FlattenedThreadIdInGroup, "",
        lowerSystemValue(C, Intrinsic::dx_flattened_thread_id_in_group)),
    GEN_DXIL_OP(110, WaveIsFirstLane, "", createIsFirstLane(C)),
    GEN_DXIL_OP(111, WaveGetLaneIndex, "", createLaneId(C)),
    GEN_DXIL_OP(112, WaveGetLaneCount, "", createSubGroupWidth(C)),
    GEN_DXIL_OP(113, WaveAnyTrue, "b", createAnyLane(C, C[0])),
    GEN_DXIL_OP(114, WaveAllTrue, "b", createAllLanes(C, C[0])),
    GEN_DXIL_OP(115, WaveActiveAllEqual, "N", createAllEqual(C, C[0])),
    GEN_DXIL_OP(116, WaveActiveBallot, "b",
                C.createResult(createBallot(C, C[0]))),
    GEN_DXIL_OP(117, WaveReadLaneAt, "Ni", createShuffle(C, C[0], C[1])),
    GEN_DXIL_OP(118, WaveReadLaneFirst, "N", createFirstLane(C, C[0])),
    GEN_DXIL_OP(119, WaveActiveOp, "Ncc", lowerWaveOp(C, Span::Reduce)),
    GEN_DXIL_OP(120, WaveActiveBit, "Ic", lowerWaveBit(C)),
    GEN_DXIL_OP(121, WavePrefixOp, "Ncc", lowerWaveOp(C, Span::Exclusive)),
    GEN_DXIL_OP(122, QuadReadLaneAt, "Ni", createQuadRead(C, C[0], C[1])),
    GEN_DXIL_OP(123, QuadOp, "Nc", lowerQuadSwap(C)),
    GEN_DXIL_OP(135, WaveAllBitCount, "b", countBits(C, C.getInt32(~0u))),
    GEN_DXIL_OP(136, WavePrefixBitCount, "b",
                countBits(C, createLaneMask(C, LaneSet::Below))),
    GEN_DXIL_OP(165, WaveMatch, "N",
                C.createResult(createMatchingLanes(C, C[0]))),
    GEN_DXIL_OP(166, WaveMultiPrefixOp, "Niiiicc", lowerMultiPrefix(C)),
    GEN_DXIL_OP(
        167, WaveMultiPrefixBitCount, "biiii",
        countBits(C, C.CreateAnd(C[1], createLaneMask(C, LaneSet::Below)))),
    GEN_DXIL_OP(221, IsHelperLane, "", C.getFalse()),
    GEN_DXIL_OP(222, QuadVote, "bc",
                createQuadVote(C, C[0], /*All=*/C.getConstant(1))),
    GEN_DXIL_OP(244, BarrierByMemoryType, "cc",
                lowerScopedBarrier(C, C.getConstant(0))),
    GEN_DXIL_OP(245, BarrierByMemoryHandle, "Hc", lowerScopedBarrier(C, 1)),
};

ArrayRef<DXILOperation> Gen::getDXILThreadOperations() { return Operations; }
