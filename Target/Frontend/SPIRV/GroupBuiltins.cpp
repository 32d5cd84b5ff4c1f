// The instructions by which work-items cooperate. The first argument of all but
// Intel's is the scope: the work-group or the sub-group.

#include "Frontend/SPIRV/Builtins.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Reductions.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

/// OpenCL C's functions take no truths, bfloats or pointers.
static Value *toNumber(BuiltinCall &C, Value *X) {
  llvm::Type *Ty = X->getType();
  if (Ty->isIntOrIntVectorTy(1))
    return C.CreateZExt(X, Ty->getWithNewBitWidth(32));
  if (Ty->isPtrOrPtrVectorTy())
    return C.CreatePtrToInt(X, C.Call.getDataLayout().getIntPtrType(Ty));
  return Ty->getScalarType()->isBFloatTy() ? createBits(C, X) : X;
}

static Value *lowerOnNumbers(BuiltinCall &C, const Twine &Name,
                             unsigned First) {
  for (Value *&Arg : C.Args)
    Arg = toNumber(C, Arg);
  return fitResult(C, lowerAs(C, Name, First));
}

static Value *lowerOnLanes(BuiltinCall &C, StringRef Name) {
  return getLiteral(C[0]) == Subgroup
             ? lowerOnNumbers(C, "sub_group_" + Name, 1)
             : nullptr;
}

static Value *lowerVote(BuiltinCall &C, StringRef Name) {
  return getLiteral(C[0]) == Workgroup
             ? lowerOnNumbers(C, "work_group_" + Name, 1)
             : lowerOnLanes(C, Name);
}

static Value *lowerAllEqual(BuiltinCall &C) {
  Value *All = C.getInt32(1);
  for (Value *Element : splitElements(C, toNumber(C, C[1]))) {
    C.Args[1] = Element;
    Value *Same = getLiteral(C[0]) == Subgroup
                      ? lowerAs(C, "sub_group_non_uniform_all_equal", 1)
                      : nullptr;
    if (!Same)
      return nullptr;
    All = C.CreateAnd(Same, All);
  }
  return fitResult(C, All);
}

static Value *lowerBroadcast(BuiltinCall &C) {
  if (getLiteral(C[0]) != Workgroup)
    return lowerOnLanes(C, "broadcast");
  C.Args[1] = toNumber(C, C[1]);
  if (!C.match("svv") || C.isFloat(2) || getLength(C[2]->getType()) > 3)
    return nullptr;
  SmallVector<Value *> LocalId = splitElements(C, C[2]);
  return fitResult(C, mapElements(C, C[1], [&](ArrayRef<Value *> Element) {
                     return createGroupBroadcast(C, Element[0], LocalId);
                   }));
}

namespace {
/// The first three are those of Gen::Span.
enum GroupOperation { Reduce, InclusiveScan, ExclusiveScan, ClusteredReduce };
} // namespace

/// The arguments are the scope, the operation, the value and perhaps a cluster.
static Value *lowerReduction(BuiltinCall &C, ReduceOp Op) {
  std::optional<uint64_t> Who = getLiteral(C[0]), How = getLiteral(C[1]);
  bool IsClustered = How == ClusteredReduce;
  if (!How || *How > ClusteredReduce ||
      C.isFloat(2) != (Op >= ReduceOp::FAdd) ||
      (IsClustered && (C.Args.size() != 4 || Who != Subgroup)))
    return nullptr;
  Span Kind = IsClustered ? Span::Reduce : Span(*How);
  Value *X = toNumber(C, C[2]);
  if (Who == Subgroup)
    return fitResult(
        C, createSubGroupReduction(C, Op, Kind, X,
                                   IsClustered ? C.toInt(C[3]) : nullptr));
  if (Who != Workgroup)
    return nullptr;
  return fitResult(C, mapElements(C, X, [&](ArrayRef<Value *> Element) {
                     return createGroupReduction(C, Op, Kind, Element[0]);
                   }));
}

static Value *lowerBitCount(BuiltinCall &C) {
  static constexpr StringLiteral Names[] = {
      "ballot_bit_count", "ballot_inclusive_scan", "ballot_exclusive_scan"};
  std::optional<uint64_t> How = getLiteral(C[1]);
  C.Args.erase(C.Args.begin() + 1);
  return How && *How < std::size(Names) ? lowerOnLanes(C, Names[*How])
                                        : nullptr;
}

#define GEN_LANES(NAME, ARGUMENTS, FUNCTION)                                   \
  GEN_BUILTIN("GroupNonUniform" NAME, "s" ARGUMENTS, lowerOnLanes(C, FUNCTION))
#define GEN_INTEL(NAME, FUNCTION)                                              \
  GEN_BUILTIN("Subgroup" NAME "INTEL", "*",                                    \
              lowerOnNumbers(C, "intel_sub_group_" FUNCTION, 0))
#define GEN_REDUCTION(NAME, VENDOR, OP)                                        \
  GEN_BUILTIN("Group" NAME VENDOR, "ssb", lowerReduction(C, ReduceOp::OP)),    \
      GEN_BUILTIN("GroupNonUniform" NAME, "ssb?s",                             \
                  lowerReduction(C, ReduceOp::OP))

ArrayRef<Builtin> SPIRV::getGroupBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_REDUCTION("IAdd", "", Add),
      GEN_REDUCTION("FAdd", "", FAdd),
      GEN_REDUCTION("SMin", "", SMin),
      GEN_REDUCTION("UMin", "", UMin),
      GEN_REDUCTION("FMin", "", FMin),
      GEN_REDUCTION("SMax", "", SMax),
      GEN_REDUCTION("UMax", "", UMax),
      GEN_REDUCTION("FMax", "", FMax),
      GEN_REDUCTION("IMul", "KHR", Mul),
      GEN_REDUCTION("FMul", "KHR", FMul),
      GEN_REDUCTION("BitwiseAnd", "KHR", And),
      GEN_REDUCTION("BitwiseOr", "KHR", Or),
      GEN_REDUCTION("BitwiseXor", "KHR", Xor),
      GEN_REDUCTION("LogicalAnd", "KHR", And),
      GEN_REDUCTION("LogicalOr", "KHR", Or),
      GEN_REDUCTION("LogicalXor", "KHR", Xor),

      GEN_BUILTIN("GroupAll", "ss", lowerVote(C, "all")),
      GEN_BUILTIN("GroupAny", "ss", lowerVote(C, "any")),
      {"GroupBroadcast", "s..", lowerBroadcast},

      GEN_LANES("Elect", "", "elect"),
      GEN_LANES("All", "s", "all"),
      GEN_LANES("Any", "s", "any"),
      {"GroupNonUniformAllEqual", "sb", lowerAllEqual},
      GEN_LANES("Broadcast", ".s", "broadcast"),
      GEN_LANES("BroadcastFirst", ".", "broadcast_first"),
      GEN_LANES("Ballot", "s", "ballot"),
      GEN_LANES("InverseBallot", "i", "inverse_ballot"),
      GEN_LANES("BallotBitExtract", "is", "ballot_bit_extract"),
      {"GroupNonUniformBallotBitCount", "ssi", lowerBitCount},
      GEN_LANES("BallotFindLSB", "i", "ballot_find_lsb"),
      GEN_LANES("BallotFindMSB", "i", "ballot_find_msb"),
      GEN_LANES("Shuffle", ".s", "shuffle"),
      GEN_LANES("ShuffleXor", ".s", "shuffle_xor"),
      GEN_LANES("ShuffleUp", ".s", "shuffle_up"),
      GEN_LANES("ShuffleDown", ".s", "shuffle_down"),
      GEN_LANES("RotateKHR", ".s", "rotate"),
      GEN_LANES("RotateKHR", ".ss", "clustered_rotate"),

      GEN_INTEL("Shuffle", "shuffle"),
      GEN_INTEL("ShuffleXor", "shuffle_xor"),
      GEN_INTEL("ShuffleUp", "shuffle_up"),
      GEN_INTEL("ShuffleDown", "shuffle_down"),
  };
  return Table;
}
