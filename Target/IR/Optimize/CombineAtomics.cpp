// gen-combine-atomics: where all lanes update one address, the first does so
// for them all. The hardware would serve them one after another.
//
//   old = add(p, x)  ->  total = add(p, sum of x), in the first lane
//                        old = broadcast(total) + exclusive scan(x)
//
// That is the result of the lanes taking their turns in order. Floats are left
// alone, since their sums depend on the grouping.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

static std::optional<ReduceOp> getReduction(const AtomicRMWInst &Update) {
  static constexpr std::pair<AtomicRMWInst::BinOp, ReduceOp> Reductions[] = {
      {AtomicRMWInst::Add, ReduceOp::Add},
      {AtomicRMWInst::Sub, ReduceOp::Add},
      {AtomicRMWInst::And, ReduceOp::And},
      {AtomicRMWInst::Or, ReduceOp::Or},
      {AtomicRMWInst::Xor, ReduceOp::Xor},
      {AtomicRMWInst::Min, ReduceOp::SMin},
      {AtomicRMWInst::Max, ReduceOp::SMax},
      {AtomicRMWInst::UMin, ReduceOp::UMin},
      {AtomicRMWInst::UMax, ReduceOp::UMax}};
  for (auto [Operation, Reduction] : Reductions)
    if (Operation == Update.getOperation())
      return Reduction;
  return std::nullopt;
}

static bool numbersLanes(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  if (is_contained({G_GEN_LOCAL_ID, G_GEN_LANE_ID}, getIntrinsicOpcode(V)))
    return true;
  return isa<BinaryOperator, CastInst>(V) && Depth != MaxDepth &&
         any_of(cast<User>(V)->operands(), [&](const Value *Operand) {
           return numbersLanes(Operand, Depth + 1);
         });
}

/// Whether \p BB lies under a test such as `get_local_id(0) == 0`.
static bool isForOneLane(const BasicBlock *BB, const DominatorTree &DT) {
  constexpr unsigned MaxLevels = 8;
  const DomTreeNode *Node = DT.getNode(BB);
  for (unsigned Level = 0; Node && Level != MaxLevels;
       ++Level, Node = Node->getIDom()) {
    BasicBlock *Before = Node->getBlock()->getSinglePredecessor(), *Yes, *No;
    CmpPredicate Predicate;
    Value *X, *Y;
    if (Before &&
        match(Before->getTerminator(),
              m_Br(m_ICmp(Predicate, m_Value(X), m_Value(Y)), Yes, No)) &&
        Predicate ==
            (Yes == Node->getBlock() ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE) &&
        numbersLanes(X) != numbersLanes(Y))
      return true;
  }
  return false;
}

namespace {
class Combiner {
  AtomicRMWInst &Update;
  IRBuilder<> B;
  ReduceOp Op;
  bool IsUniform;
  Value *Data;
  /// Masks of the enabled lanes, and of those below this one.
  Value *Lanes = nullptr, *Below = nullptr;
  /// Of an operand that differs between lanes, if the old values are used.
  Value *Scan = nullptr;

  bool isInvertible() const {
    return Op == ReduceOp::Add || Op == ReduceOp::Xor;
  }
  Value *repeat(Value *Mask);
  Value *acrossLanes(unsigned Opcode);
  Value *findLast(Value *Mask);
  Value *combineAll();
  Value *combineBelow();

public:
  Combiner(AtomicRMWInst &Update, bool IsUniform)
      : Update(Update), B(&Update), Op(*getReduction(Update)),
        IsUniform(IsUniform), Data(Update.getValOperand()) {}
  void run();
};
} // namespace

/// The uniform operand, combined over the lanes of \p Mask, if it has any.
Value *Combiner::repeat(Value *Mask) {
  if (!isInvertible())
    return Data;
  Value *Count = B.CreateUnaryIntrinsic(Intrinsic::ctpop, Mask);
  if (Op == ReduceOp::Xor)
    Count = B.CreateAnd(Count, 1);
  Count = B.CreateZExtOrTrunc(Count, Data->getType());
  return match(Data, m_One()) ? Count : B.CreateMul(Count, Data);
}

Value *Combiner::acrossLanes(unsigned Opcode) {
  return createIntrinsic(B, Opcode, Data->getType(),
                         {Data, B.getInt32(unsigned(Op))});
}

Value *Combiner::findLast(Value *Mask) {
  return B.CreateXor(
      B.CreateBinaryIntrinsic(Intrinsic::ctlz, Mask, B.getFalse()), 31);
}

Value *Combiner::combineAll() {
  if (IsUniform)
    return repeat(Lanes);
  if (Update.use_empty())
    return acrossLanes(G_GEN_REDUCE);
  Scan = acrossLanes(G_GEN_SCAN);
  return createIntrinsic(B, G_GEN_BROADCAST, Scan->getType(),
                         {Scan, findLast(Lanes)});
}

/// What the lanes below contribute. In the first lane that is zero if the
/// operation is invertible, and otherwise anything.
Value *Combiner::combineBelow() {
  if (IsUniform)
    return repeat(Below);
  if (isInvertible())
    return Op == ReduceOp::Add ? B.CreateSub(Scan, Data)
                               : B.CreateXor(Scan, Data);
  return createIntrinsic(B, G_GEN_SHUFFLE, Scan->getType(),
                         {Scan, findLast(B.CreateOr(Below, 1))});
}

void Combiner::run() {
  llvm::Type *Ty = Update.getType(), *I32 = B.getInt32Ty();
  SmallVector<Use *> Uses(make_pointer_range(Update.uses()));
  Lanes = createIntrinsic(B, G_GEN_BALLOT, I32, B.getTrue());
  Value *Lane = createIntrinsic(B, G_GEN_LANE_ID, I32, {});
  Below = B.CreateAnd(Lanes, B.CreateNot(B.CreateShl(B.getInt32(~0u), Lane)));
  Value *IsFirst = B.CreateIsNull(Below);
  if (Ty->getIntegerBitWidth() < 32)
    Data = B.CreateIntCast(Data, I32,
                           Op == ReduceOp::SMin || Op == ReduceOp::SMax);
  Update.setOperand(1, B.CreateTrunc(combineAll(), Ty));

  BasicBlock *Before = Update.getParent();
  Instruction *Next = Update.getNextNode();
  Update.moveBefore(
      SplitBlockAndInsertIfThen(IsFirst, Next, false)->getIterator());
  if (Uses.empty())
    return;

  B.SetInsertPoint(Next);
  PHINode *Phi = B.CreatePHI(Ty, 2);
  Phi->addIncoming(PoisonValue::get(Ty), Before);
  Phi->addIncoming(&Update, Update.getParent());
  Value *First = B.CreateIntCast(Phi, Data->getType(),
                                 Op == ReduceOp::SMin || Op == ReduceOp::SMax);
  First = createIntrinsic(
      B, G_GEN_BROADCAST, First->getType(),
      {First, B.CreateBinaryIntrinsic(Intrinsic::cttz, Lanes, B.getTrue())});
  Value *Old =
      buildAtomicRMWValue(Update.getOperation(), B, First, combineBelow());
  if (!isInvertible())
    Old = B.CreateSelect(IsFirst, First, Old);
  Old = B.CreateTrunc(Old, Ty);
  for (Use *U : Uses)
    U->set(Old);
}

PreservedAnalyses CombineAtomicsPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  SmallVector<std::pair<AtomicRMWInst *, bool>> Updates;
  for (Instruction &I : instructions(F)) {
    auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (!Update || !getReduction(*Update))
      continue;
    const UniformityInfo &UI = FAM.getResult<UniformityInfoAnalysis>(F);
    bool IsUniform = !UI.isDivergentUse(I.getOperandUse(1));
    // Of the 64-bit reductions, the hardware has only the sum.
    bool CanReduce = IsUniform || !I.getType()->isIntegerTy(64) ||
                     getReduction(*Update) == ReduceOp::Add;
    if (CanReduce && !UI.isDivergentUse(I.getOperandUse(0)) &&
        !isForOneLane(I.getParent(), FAM.getResult<DominatorTreeAnalysis>(F)))
      Updates.push_back({Update, IsUniform});
  }
  if (Updates.empty())
    return PreservedAnalyses::all();
  // From the end, each split moves only what lies before the previous one.
  for (auto [Update, IsUniform] : reverse(Updates))
    Combiner(*Update, IsUniform).run();
  FAM.invalidate(F, PreservedAnalyses::none());
  splitForkingHeaders(FAM.getResult<LoopAnalysis>(F));
  return PreservedAnalyses::none();
}
