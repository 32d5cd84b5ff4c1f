// The functions by which the work-items of a sub-group or work-group cooperate.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/BlockIO.h"
#include "IR/Ops/Reductions.h"
#include "IR/Ops/SubGroups.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *shuffleBy(BuiltinCall &C, Instruction::BinaryOps Op) {
  return createShuffle(C, C[0], createRelativeLane(C, Op, C[1]));
}

static Value *lowerBroadcast(BuiltinCall &C) {
  return createBroadcast(C, C[0], C[1]);
}

static Value *lowerAll(BuiltinCall &C) {
  return C.toInt(createAllLanes(C, C.CreateIsNotNull(C[0])));
}

static Value *lowerAny(BuiltinCall &C) {
  return C.toInt(createAnyLane(C, C.CreateIsNotNull(C[0])));
}

static Value *lowerAllEqual(BuiltinCall &C) {
  return C[0]->getType()->isVectorTy() ? nullptr
                                       : C.toInt(createAllEqual(C, C[0]));
}

static Value *lowerMask(BuiltinCall &C, LaneSet Set) {
  return createWideBallot(C, createLaneMask(C, Set));
}

static Value *countBallot(BuiltinCall &C, LaneSet Set) {
  return C.CreateUnaryIntrinsic(Intrinsic::ctpop,
                                createBallotLanes(C, C[0], Set));
}

static std::optional<ReduceOp> parseReduceOp(BuiltinCall &C, StringRef Name) {
  auto Op = StringSwitch<std::optional<ReduceOp>>(Name)
                .Case("add", ReduceOp::Add)
                .Case("mul", ReduceOp::Mul)
                .Case("min", C.isSigned() ? ReduceOp::SMin : ReduceOp::UMin)
                .Case("max", C.isSigned() ? ReduceOp::SMax : ReduceOp::UMax)
                .Case("and", ReduceOp::And)
                .Case("or", ReduceOp::Or)
                .Case("xor", ReduceOp::Xor)
                .Default(std::nullopt);
  return Op ? getReduceOp(*Op, C[0]->getType()) : std::nullopt;
}

/// The suffix is like "non_uniform_scan_exclusive_logical_and".
static Value *lowerCollective(BuiltinCall &C) {
  StringRef Name = C.Suffix;
  Name.consume_front("non_uniform_");
  if (Name.consume_front("clustered_") != (C.Args.size() == 2) ||
      C[0]->getType()->isVectorTy())
    return nullptr;
  Span Kind = Span::Reduce;
  if (Name.consume_front("scan_inclusive_"))
    Kind = Span::Inclusive;
  else if (Name.consume_front("scan_exclusive_"))
    Kind = Span::Exclusive;
  else if (!Name.consume_front("reduce_"))
    return nullptr;
  bool Logical = !C.isFloat() && Name.consume_front("logical_");
  std::optional<ReduceOp> Op = parseReduceOp(C, Name);
  if (!Op)
    return nullptr;

  Value *X = C[0];
  if (Logical)
    X = C.CreateZExt(C.CreateIsNotNull(X), X->getType());
  X = StringRef(C.Sig.Name).starts_with("work_group")
          ? createGroupReduction(C, *Op, Kind, X)
          : createSubGroupReduction(
                C, *Op, Kind, X, C.Args.size() == 2 ? C.toInt(C[1]) : nullptr);
  return Logical ? C.CreateAnd(X, 1) : X;
}

static Value *lowerGroupVote(BuiltinCall &C, ReduceOp Op) {
  Value *Vote = C.CreateZExt(C.CreateIsNotNull(C[0]), C[0]->getType());
  return createGroupReduction(C, Op, Span::Reduce, Vote);
}

static Value *lowerGroupBroadcast(BuiltinCall &C) {
  if (C[0]->getType()->isVectorTy())
    return nullptr;
  return createGroupBroadcast(C, C[0], ArrayRef(C.Args).drop_front());
}

static Value *lowerBlockRead(BuiltinCall &C) {
  llvm::Type *Ty = C.getResultType();
  if (!Ty->isIntOrIntVectorTy() || Ty->isScalableTy())
    return nullptr;
  return createBlockRead(C, Ty, C[0]);
}

/// The suffix is like "_us4".
static Value *lowerBlockPrefetch(BuiltinCall &C) {
  unsigned Rows = 1, Bytes = C.Sig.Parameters[0].Bits / 8;
  StringRef Count = C.Suffix.drop_until(isDigit);
  if (!Count.empty() && Count.getAsInteger(10, Rows))
    return nullptr;
  createBlockPrefetch(C, C[0], Rows * Bytes);
  return C.done();
}

ArrayRef<Builtin> Gen::getGroupBuiltins() {
  using I = Instruction;
  static constexpr Builtin Table[] = {
      {"sub_group_broadcast", "ns", lowerBroadcast},
      {"sub_group_non_uniform_broadcast", "ns", lowerBroadcast},
      {"intel_sub_group_broadcast", "ns", lowerBroadcast},
      GEN_BUILTIN("sub_group_broadcast_first", "n", createFirstLane(C, C[0])),
      GEN_BUILTIN("sub_group_shuffle", "ns", createShuffle(C, C[0], C[1])),
      GEN_BUILTIN("sub_group_shuffle_xor", "ns", shuffleBy(C, I::Xor)),
      GEN_BUILTIN("sub_group_shuffle_up", "ns", shuffleBy(C, I::Sub)),
      GEN_BUILTIN("sub_group_shuffle_down", "ns", shuffleBy(C, I::Add)),
      GEN_BUILTIN("sub_group_rotate", "ns", shuffleBy(C, I::Add)),
      GEN_BUILTIN("sub_group_clustered_rotate", "nss",
                  createClusteredRotate(C, C[0], C[1], C[2])),
      GEN_BUILTIN("intel_sub_group_shuffle", "ns",
                  createShuffle(C, C[0], C[1])),
      GEN_BUILTIN("intel_sub_group_shuffle_xor", "ns", shuffleBy(C, I::Xor)),
      GEN_BUILTIN("intel_sub_group_shuffle_up", "nns",
                  createPairShuffle(C, C[1], C[0],
                                    createRelativeLane(C, I::Sub, C[2]))),
      GEN_BUILTIN("intel_sub_group_shuffle_down", "nns",
                  createPairShuffle(C, C[0], C[1],
                                    createRelativeLane(C, I::Add, C[2]))),

      {"sub_group_all", "s", lowerAll},
      {"sub_group_any", "s", lowerAny},
      {"sub_group_non_uniform_all", "s", lowerAll},
      {"sub_group_non_uniform_any", "s", lowerAny},
      {"sub_group_non_uniform_all_equal", "n", lowerAllEqual},
      GEN_BUILTIN("sub_group_elect", "", C.toInt(createIsFirstLane(C))),
      GEN_BUILTIN(
          "sub_group_ballot", "s",
          createWideBallot(C, createBallot(C, C.CreateIsNotNull(C[0])))),
      GEN_BUILTIN(
          "sub_group_inverse_ballot", "i",
          C.toInt(C.CreateIsNotNull(createBallotLanes(C, C[0], LaneSet::Own)))),
      GEN_BUILTIN("sub_group_ballot_bit_extract", "is",
                  createBallotBit(C, C[0], C[1])),
      GEN_BUILTIN("sub_group_ballot_bit_count", "i",
                  countBallot(C, LaneSet::All)),
      GEN_BUILTIN("sub_group_ballot_inclusive_scan", "i",
                  countBallot(C, LaneSet::UpTo)),
      GEN_BUILTIN("sub_group_ballot_exclusive_scan", "i",
                  countBallot(C, LaneSet::Below)),
      GEN_BUILTIN("sub_group_ballot_find_lsb", "i",
                  C.CreateBinaryIntrinsic(
                      Intrinsic::cttz, createBallotLanes(C, C[0], LaneSet::All),
                      C.getFalse())),
      GEN_BUILTIN(
          "sub_group_ballot_find_msb", "i",
          createHighestLane(C, createBallotLanes(C, C[0], LaneSet::All))),
      GEN_BUILTIN("get_sub_group_eq_mask", "", lowerMask(C, LaneSet::Own)),
      GEN_BUILTIN("get_sub_group_lt_mask", "", lowerMask(C, LaneSet::Below)),
      GEN_BUILTIN("get_sub_group_le_mask", "", lowerMask(C, LaneSet::UpTo)),
      GEN_BUILTIN("get_sub_group_gt_mask", "", lowerMask(C, LaneSet::Above)),
      GEN_BUILTIN("get_sub_group_ge_mask", "", lowerMask(C, LaneSet::From)),

      {"intel_sub_group_block_read*", "p", lowerBlockRead},
      GEN_BUILTIN("intel_sub_group_block_write*", "pi",
                  createBlockWrite(C, C[0], C[1]), C.done()),
      {"intel_sub_group_block_prefetch*", "p", lowerBlockPrefetch},

      {"sub_group_*", "n?s", lowerCollective},
      {"intel_sub_group_*", "n", lowerCollective},
      {"work_group_*", "n", lowerCollective},
      GEN_BUILTIN("work_group_all", "s", lowerGroupVote(C, ReduceOp::UMin)),
      GEN_BUILTIN("work_group_any", "s", lowerGroupVote(C, ReduceOp::UMax)),
      {"work_group_broadcast", "ns?ss", lowerGroupBroadcast},
  };
  return Table;
}
