// The functions by which the work-items of a sub-group or work-group cooperate.
// A sub-group is a thread, and its work-items are the lanes.

#include "Base/Device.h"
#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Elements.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *getLane(BuiltinCall &C) { return C.read(G_GEN_LANE_ID); }

static Value *toInt(BuiltinCall &C, Value *V) {
  return C.CreateZExtOrTrunc(V, C.getInt32Ty());
}

static Value *createBallot(BuiltinCall &C, Value *Condition) {
  return C.createGen(G_GEN_BALLOT, C.getInt32Ty(), Condition);
}

/// Moves \p X between lanes by an intrinsic that takes 32 or 64 bits.
static Value *moveAcrossLanes(BuiltinCall &C, unsigned Opcode, Value *X,
                              Value *Lane = nullptr) {
  return mapElements(C, X, [&](ArrayRef<Value *> Element) {
    llvm::Type *Ty = Element[0]->getType();
    bool Narrow = Ty->getScalarSizeInBits() < 32;
    SmallVector<Value *, 2> Args = {Narrow ? toInt(C, createBits(C, Element[0]))
                                           : Element[0]};
    if (Lane)
      Args.push_back(toInt(C, Lane));
    Value *Moved = C.createGen(Opcode, Args[0]->getType(), Args);
    return Narrow
               ? C.CreateBitCast(C.CreateTrunc(Moved, getIntegerType(Ty)), Ty)
               : Moved;
  });
}

/// Lanes wrap around, so that none reads outside the value.
static Value *readLane(BuiltinCall &C, Value *X, Value *Lane) {
  Value *Last = C.CreateSub(C.read(G_GEN_SIMD_WIDTH), C.getInt32(1));
  return moveAcrossLanes(C, G_GEN_SHUFFLE, X,
                         C.CreateAnd(toInt(C, Lane), Last));
}

static Value *getOtherLane(BuiltinCall &C, Instruction::BinaryOps Op) {
  Value *Lane = getLane(C);
  return C.CreateBinOp(Op, Lane, toInt(C, C.Args.back()));
}

static Value *shuffleBy(BuiltinCall &C, Instruction::BinaryOps Op) {
  return readLane(C, C[0], getOtherLane(C, Op));
}

/// Reads \p Inside, or \p Outside where the lane is beyond the sub-group.
static Value *shufflePair(BuiltinCall &C, Instruction::BinaryOps Op,
                          Value *Inside, Value *Outside) {
  Value *Lane = getOtherLane(C, Op);
  Value *Near = readLane(C, Inside, Lane), *Far = readLane(C, Outside, Lane);
  return C.CreateSelect(C.CreateICmpULT(Lane, C.read(G_GEN_SIMD_WIDTH)), Near,
                        Far);
}

static Value *lowerClusteredRotate(BuiltinCall &C) {
  Value *Lane = getLane(C);
  Value *Changes = C.CreateXor(Lane, C.CreateAdd(Lane, toInt(C, C[1])));
  Changes = C.CreateAnd(Changes, C.CreateSub(toInt(C, C[2]), C.getInt32(1)));
  return readLane(C, C[0], C.CreateXor(Lane, Changes));
}

//===-- Votes and ballots -------------------------------------------------===//

static Value *createAll(BuiltinCall &C, Value *Condition) {
  return toInt(C, C.CreateIsNull(createBallot(C, C.CreateNot(Condition))));
}

static Value *lowerAll(BuiltinCall &C) {
  return createAll(C, C.CreateIsNotNull(C[0]));
}

static Value *lowerAny(BuiltinCall &C) {
  return toInt(C, C.CreateIsNotNull(createBallot(C, C.CreateIsNotNull(C[0]))));
}

static Value *lowerAllEqual(BuiltinCall &C) {
  if (C[0]->getType()->isVectorTy())
    return nullptr;
  Value *First = moveAcrossLanes(C, G_GEN_READ_FIRST, C[0]);
  return createAll(C, C.isFloat() ? C.CreateFCmpOEQ(C[0], First)
                                  : C.CreateICmpEQ(C[0], First));
}

static Value *lowerElect(BuiltinCall &C) {
  Value *Lane = getLane(C);
  return toInt(
      C, C.CreateICmpEQ(Lane, moveAcrossLanes(C, G_GEN_READ_FIRST, Lane)));
}

/// The lanes of the sub-group that stand in \p Relation, such as "lt", to this
/// one; null for an unknown relation.
static Value *getLaneMask(BuiltinCall &C, StringRef Relation) {
  Value *Own = C.CreateShl(C.getInt32(1), getLane(C));
  Value *Lower = C.CreateSub(Own, C.getInt32(1));
  Value *All = C.CreateLShr(
      C.getInt32(~0u), C.CreateSub(C.getInt32(32), C.read(G_GEN_SIMD_WIDTH)));
  Value *UpTo = C.CreateOr(Own, Lower);
  if (Relation == "ge" || Relation == "gt")
    return C.CreateXor(All, Relation == "ge" ? Lower : UpTo);
  return StringSwitch<Value *>(Relation)
      .Case("eq", Own)
      .Case("lt", Lower)
      .Case("le", UpTo)
      .Case("all", All)
      .Default(nullptr);
}

static Value *toBallotValue(BuiltinCall &C, Value *Mask) {
  if (!Mask)
    return nullptr;
  Value *Zero = C.getInt32(0);
  return createVector(C, {Mask, Zero, Zero, Zero});
}

static Value *getBallotBits(BuiltinCall &C, StringRef Relation) {
  Value *Bits = toInt(C, getElement(C, C[0], 0));
  return C.CreateAnd(Bits, getLaneMask(C, Relation));
}

static Value *countBallot(BuiltinCall &C, StringRef Relation) {
  return C.CreateUnaryIntrinsic(Intrinsic::ctpop, getBallotBits(C, Relation));
}

static Value *lowerBitExtract(BuiltinCall &C) {
  Value *Index = toInt(C, C[1]);
  Value *Word =
      getLength(C[0]->getType()) == 4
          ? C.CreateExtractElement(C[0], C.CreateAnd(C.CreateLShr(Index, 5), 3))
          : getElement(C, C[0], 0);
  Word = toInt(C, Word);
  return C.CreateAnd(C.CreateLShr(Word, C.CreateAnd(Index, 31)), 1);
}

/// -1 when no bit is set.
static Value *findHighestBit(BuiltinCall &C, Value *Mask) {
  return C.CreateSub(C.getInt32(31), C.CreateBinaryIntrinsic(
                                         Intrinsic::ctlz, Mask, C.getFalse()));
}

//===-- Reductions and scans ----------------------------------------------===//

namespace {
enum class Span { Reduce, Inclusive, Exclusive };

/// A reduction or scan of one scalar type.
class Collective {
  BuiltinCall &C;
  ReduceOp Op;
  llvm::Type *Ty;

  Constant *getIdentity() const;
  Value *combine(Value *X, Value *Y) const;
  Value *createNative(unsigned Opcode, Value *X) const;
  Value *scanByShuffles(Value *X, Value *Previous) const;

public:
  Collective(BuiltinCall &C, ReduceOp Op) : C(C), Op(Op), Ty(C[0]->getType()) {}
  /// \p Cluster, if not null, is the number of lanes that work together.
  Value *overSubGroup(Span Kind, Value *X, Value *Cluster = nullptr) const;
  Value *overWorkGroup(Span Kind, Value *X) const;
};
} // namespace

Constant *Collective::getIdentity() const {
  unsigned Bits = Ty->getScalarSizeInBits();
  switch (Op) {
  case ReduceOp::Mul:
    return ConstantInt::get(Ty, 1);
  case ReduceOp::SMin:
    return ConstantInt::get(Ty, APInt::getSignedMaxValue(Bits));
  case ReduceOp::SMax:
    return ConstantInt::get(Ty, APInt::getSignedMinValue(Bits));
  case ReduceOp::UMin:
  case ReduceOp::And:
    return Constant::getAllOnesValue(Ty);
  case ReduceOp::FMul:
    return ConstantFP::get(Ty, 1);
  case ReduceOp::FMin:
  case ReduceOp::FMax:
    return ConstantFP::getInfinity(Ty, Op == ReduceOp::FMax);
  default:
    return Constant::getNullValue(Ty);
  }
}

Value *Collective::combine(Value *X, Value *Y) const {
  switch (Op) {
  case ReduceOp::Add:
    return C.CreateAdd(X, Y);
  case ReduceOp::Mul:
    return C.CreateMul(X, Y);
  case ReduceOp::SMin:
    return C.CreateBinaryIntrinsic(Intrinsic::smin, X, Y);
  case ReduceOp::SMax:
    return C.CreateBinaryIntrinsic(Intrinsic::smax, X, Y);
  case ReduceOp::UMin:
    return C.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
  case ReduceOp::UMax:
    return C.CreateBinaryIntrinsic(Intrinsic::umax, X, Y);
  case ReduceOp::And:
    return C.CreateAnd(X, Y);
  case ReduceOp::Or:
    return C.CreateOr(X, Y);
  case ReduceOp::Xor:
    return C.CreateXor(X, Y);
  case ReduceOp::FAdd:
    return C.CreateFAdd(X, Y);
  case ReduceOp::FMul:
    return C.CreateFMul(X, Y);
  case ReduceOp::FMin:
    return C.CreateMinNum(X, Y);
  case ReduceOp::FMax:
    return C.CreateMaxNum(X, Y);
  }
  llvm_unreachable("unknown reduction");
}

Value *Collective::createNative(unsigned Opcode, Value *X) const {
  bool Narrow = Ty->isIntegerTy() && Ty->getIntegerBitWidth() < 32;
  if (Narrow)
    X = C.CreateIntCast(X, C.getInt32Ty(),
                        Op == ReduceOp::SMin || Op == ReduceOp::SMax);
  return C.CreateTrunc(
      C.createGen(Opcode, X->getType(), {X, C.getInt32(unsigned(Op))}), Ty);
}

/// An inclusive scan by pointer jumping. \p Previous is the nearest enabled
/// lane below, or -1.
Value *Collective::scanByShuffles(Value *X, Value *Previous) const {
  for (unsigned Covered = 1; Covered != 32; Covered *= 2) {
    Value *AtEnd = C.CreateIsNeg(Previous);
    X = C.CreateSelect(AtEnd, X, combine(readLane(C, X, Previous), X));
    Previous = C.CreateSelect(AtEnd, Previous, readLane(C, Previous, Previous));
  }
  return X;
}

Value *Collective::overSubGroup(Span Kind, Value *X, Value *Cluster) const {
  bool Native = !Cluster && (!Ty->isIntegerTy(64) || Op == ReduceOp::Add);
  if (Native && Kind != Span::Exclusive)
    return createNative(Kind == Span::Reduce ? G_GEN_REDUCE : G_GEN_SCAN, X);
  if (Native && Op == ReduceOp::Add)
    return C.CreateSub(createNative(G_GEN_SCAN, X), X);

  Value *Lanes = createBallot(C, C.getTrue());
  if (Cluster) {
    Value *Mask =
        C.CreateLShr(C.getInt32(~0u), C.CreateSub(C.getInt32(32), Cluster));
    Value *Start = C.CreateNeg(Cluster);
    Lanes =
        C.CreateAnd(Lanes, C.CreateShl(Mask, C.CreateAnd(getLane(C), Start)));
  }
  Value *Previous = findHighestBit(C, C.CreateAnd(Lanes, getLaneMask(C, "lt")));
  X = Native ? createNative(G_GEN_SCAN, X) : scanByShuffles(X, Previous);
  if (Kind == Span::Inclusive)
    return X;
  if (Kind == Span::Reduce)
    return readLane(C, X, findHighestBit(C, Lanes));
  X = readLane(C, X, Previous);
  return C.CreateSelect(C.CreateIsNeg(Previous), getIdentity(), X);
}

/// Local memory with a 64-bit slot for each thread of a group.
static Value *getExchangeSlot(BuiltinCall &C, Value *Index) {
  Module &M = *C.Call.getModule();
  auto *Ty = ArrayType::get(C.getInt64Ty(), MaxGroupSize / 16);
  StringRef Name = "gen.group.exchange";
  GlobalVariable *Slots = M.getNamedGlobal(Name);
  if (!Slots) {
    Slots = new GlobalVariable(
        M, Ty, false, GlobalValue::InternalLinkage, UndefValue::get(Ty), Name,
        nullptr, GlobalValue::NotThreadLocal, AddressSpace::Local);
    Slots->setAlignment(Align(8));
  }
  return C.CreateInBoundsGEP(C.getInt64Ty(), Slots, Index);
}

/// Each thread publishes its total, and then combines those that it needs.
Value *Collective::overWorkGroup(Span Kind, Value *X) const {
  Value *Thread = C.read(G_GEN_THREAD_ID);
  Value *Total = overSubGroup(Span::Reduce, X);
  Value *Own = Kind == Span::Reduce ? nullptr : overSubGroup(Kind, X);
  C.CreateStore(Total, getExchangeSlot(C, Thread));
  createGroupBarrier(C, FenceLocal);

  Value *Count = C.read(G_GEN_THREAD_COUNT);
  BasicBlock *Before = C.GetInsertBlock();
  auto [Body, Index] =
      SplitBlockAndInsertSimpleForLoop(Count, C.Call.getIterator());
  BasicBlock *Loop = Body->getParent();
  C.SetInsertPoint(Loop, Loop->begin());
  PHINode *Sum = C.CreatePHI(Ty, 2);
  C.SetInsertPoint(Body);
  Value *Next = combine(Sum, C.CreateLoad(Ty, getExchangeSlot(C, Index)));
  if (Own)
    Next = C.CreateSelect(C.CreateICmpULT(Index, Thread), Next, Sum);
  Sum->addIncoming(getIdentity(), Before);
  Sum->addIncoming(Next, Loop);

  C.SetInsertPoint(&C.Call);
  createGroupBarrier(C, FenceLocal);
  return Own ? combine(Next, Own) : Next;
}

static std::optional<ReduceOp> getReduceOp(BuiltinCall &C, StringRef Name) {
  StringSwitch<std::optional<ReduceOp>> Switch(Name);
  if (C.isFloat())
    return Switch.Case("add", ReduceOp::FAdd)
        .Case("mul", ReduceOp::FMul)
        .Case("min", ReduceOp::FMin)
        .Case("max", ReduceOp::FMax)
        .Default(std::nullopt);
  return Switch.Case("add", ReduceOp::Add)
      .Case("mul", ReduceOp::Mul)
      .Case("min", C.isSigned() ? ReduceOp::SMin : ReduceOp::UMin)
      .Case("max", C.isSigned() ? ReduceOp::SMax : ReduceOp::UMax)
      .Case("and", ReduceOp::And)
      .Case("or", ReduceOp::Or)
      .Case("xor", ReduceOp::Xor)
      .Default(std::nullopt);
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
  std::optional<ReduceOp> Op = getReduceOp(C, Name);
  if (!Op)
    return nullptr;

  Value *X = C[0];
  if (Logical)
    X = C.CreateZExt(C.CreateIsNotNull(X), X->getType());
  Collective Operation(C, *Op);
  X = StringRef(C.Sig.Name).starts_with("work_group")
          ? Operation.overWorkGroup(Kind, X)
          : Operation.overSubGroup(
                Kind, X, C.Args.size() == 2 ? toInt(C, C[1]) : nullptr);
  return Logical ? C.CreateAnd(X, 1) : X;
}

static Value *lowerGroupVote(BuiltinCall &C, ReduceOp Op) {
  Value *Vote = C.CreateZExt(C.CreateIsNotNull(C[0]), C[0]->getType());
  return Collective(C, Op).overWorkGroup(Span::Reduce, Vote);
}

static Value *lowerGroupBroadcast(BuiltinCall &C) {
  if (C[0]->getType()->isVectorTy())
    return nullptr;
  Value *IsSource = C.getTrue();
  for (unsigned Dim = 0; Dim + 1 != C.Args.size(); ++Dim) {
    Value *Id = C.createGen(G_GEN_LOCAL_ID, C.getInt32Ty(), C.getInt32(Dim));
    IsSource = C.CreateAnd(IsSource, C.CreateICmpEQ(Id, toInt(C, C[Dim + 1])));
  }
  Value *Slot = getExchangeSlot(C, C.getInt32(0));
  C.SetInsertPoint(SplitBlockAndInsertIfThen(IsSource, &C.Call, false));
  C.CreateStore(C[0], Slot);
  C.SetInsertPoint(&C.Call);
  createGroupBarrier(C, FenceLocal);
  Value *Result = C.CreateLoad(C[0]->getType(), Slot);
  createGroupBarrier(C, FenceLocal);
  return Result;
}

//===-- Block reads and writes --------------------------------------------===//

Value *Gen::createFirstLane(BuiltinCall &C, Value *X) {
  auto *Pointer = dyn_cast<PointerType>(X->getType());
  if (!Pointer)
    return moveAcrossLanes(C, G_GEN_READ_FIRST, X);
  unsigned Bits = Pointer->getAddressSpace() == AddressSpace::Local ? 32 : 64;
  return C.CreateIntToPtr(
      createFirstLane(C, C.CreatePtrToInt(X, C.getIntNTy(Bits))), Pointer);
}

/// The lanes' elements of one row are neighbours in memory.
static Value *getBlockAddress(BuiltinCall &C, Value *Block, llvm::Type *Element,
                              unsigned Row) {
  Value *Own = C.CreateInBoundsGEP(Element, Block,
                                   C.CreateZExt(getLane(C), C.getInt64Ty()));
  return C.CreateInBoundsGEP(
      Element, Own, C.CreateMul(C.read(G_GEN_SIMD_WIDTH), C.getInt32(Row)));
}

static Value *lowerBlockRead(BuiltinCall &C) {
  llvm::Type *Element = C.getResultType()->getScalarType();
  if (!Element->isIntegerTy() || C.getResultType()->isScalableTy())
    return nullptr;
  Value *Block = createFirstLane(C, C[0]);
  SmallVector<Value *> Rows;
  for (unsigned Row : seq(getLength(C.getResultType())))
    Rows.push_back(
        C.CreateLoad(Element, getBlockAddress(C, Block, Element, Row)));
  return Rows.size() == 1 ? Rows[0] : createVector(C, Rows);
}

static Value *lowerBlockWrite(BuiltinCall &C) {
  Value *Block = createFirstLane(C, C[0]);
  for (unsigned Row : seq(getLength(C[1]->getType()))) {
    Value *Data = getElement(C, C[1], Row);
    C.CreateStore(Data, getBlockAddress(C, Block, Data->getType(), Row));
  }
  return C.done();
}

/// The suffix is like "_us4". Each lane touches its share of the block.
static Value *lowerBlockPrefetch(BuiltinCall &C) {
  unsigned Rows = 1, Bytes = C.Sig.Parameters[0].Bits / 8;
  StringRef Count = C.Suffix.drop_until(isDigit);
  if (!Count.empty() && Count.getAsInteger(10, Rows))
    return nullptr;
  Value *Offset = C.CreateMul(getLane(C), C.getInt32(Rows * Bytes));
  Value *Block = createFirstLane(C, C[0]);
  createPrefetch(C,
                 C.CreatePtrAdd(Block, C.CreateZExt(Offset, C.getInt64Ty())));
  return C.done();
}

static Value *lowerBroadcast(BuiltinCall &C) {
  return moveAcrossLanes(C, G_GEN_BROADCAST, C[0], C[1]);
}

ArrayRef<Builtin> Gen::getGroupBuiltins() {
  using I = Instruction;
  static constexpr Builtin Table[] = {
      {"sub_group_broadcast", "ns", lowerBroadcast},
      {"sub_group_non_uniform_broadcast", "ns", lowerBroadcast},
      {"intel_sub_group_broadcast", "ns", lowerBroadcast},
      GEN_BUILTIN("sub_group_broadcast_first", "n",
                  moveAcrossLanes(C, G_GEN_READ_FIRST, C[0])),
      GEN_BUILTIN("sub_group_shuffle", "ns", readLane(C, C[0], C[1])),
      GEN_BUILTIN("sub_group_shuffle_xor", "ns", shuffleBy(C, I::Xor)),
      GEN_BUILTIN("sub_group_shuffle_up", "ns", shuffleBy(C, I::Sub)),
      GEN_BUILTIN("sub_group_shuffle_down", "ns", shuffleBy(C, I::Add)),
      GEN_BUILTIN("sub_group_rotate", "ns", shuffleBy(C, I::Add)),
      {"sub_group_clustered_rotate", "nss", lowerClusteredRotate},
      GEN_BUILTIN("intel_sub_group_shuffle", "ns", readLane(C, C[0], C[1])),
      GEN_BUILTIN("intel_sub_group_shuffle_xor", "ns", shuffleBy(C, I::Xor)),
      GEN_BUILTIN("intel_sub_group_shuffle_up", "nns",
                  shufflePair(C, I::Sub, C[1], C[0])),
      GEN_BUILTIN("intel_sub_group_shuffle_down", "nns",
                  shufflePair(C, I::Add, C[0], C[1])),

      {"sub_group_all", "s", lowerAll},
      {"sub_group_any", "s", lowerAny},
      {"sub_group_non_uniform_all", "s", lowerAll},
      {"sub_group_non_uniform_any", "s", lowerAny},
      {"sub_group_non_uniform_all_equal", "n", lowerAllEqual},
      {"sub_group_elect", "", lowerElect},
      GEN_BUILTIN("sub_group_ballot", "s",
                  toBallotValue(C, createBallot(C, C.CreateIsNotNull(C[0])))),
      GEN_BUILTIN("sub_group_inverse_ballot", "i",
                  toInt(C, C.CreateIsNotNull(getBallotBits(C, "eq")))),
      {"sub_group_ballot_bit_extract", "is", lowerBitExtract},
      GEN_BUILTIN("sub_group_ballot_bit_count", "i", countBallot(C, "all")),
      GEN_BUILTIN("sub_group_ballot_inclusive_scan", "i", countBallot(C, "le")),
      GEN_BUILTIN("sub_group_ballot_exclusive_scan", "i", countBallot(C, "lt")),
      GEN_BUILTIN("sub_group_ballot_find_lsb", "i",
                  C.CreateBinaryIntrinsic(
                      Intrinsic::cttz, getBallotBits(C, "all"), C.getFalse())),
      GEN_BUILTIN("sub_group_ballot_find_msb", "i",
                  findHighestBit(C, getBallotBits(C, "all"))),
      GEN_BUILTIN("get_sub_group_*", "",
                  C.Suffix.consume_back("_mask")
                      ? toBallotValue(C, getLaneMask(C, C.Suffix))
                      : nullptr),

      {"intel_sub_group_block_read*", "p", lowerBlockRead},
      {"intel_sub_group_block_write*", "pi", lowerBlockWrite},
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
