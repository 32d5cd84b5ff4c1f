// gen-pair-halves: does like operations on two halves with one instruction,
// where the two share a dword, as those of a loaded vector do.
//
//   low(x) * s, high(x) * s  ->  low(p), high(p)   with p = half2.mul(x, s)
//
// Pairs grow backwards from the dwords that are put together, and forwards from
// those that are taken apart (Larsen and Amarasinghe's SLP). The scalars stay
// for the users that a pair does not dominate, so no instruction moves.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

namespace {
/// The low and the high half of a dword.
using Pair = std::pair<Value *, Value *>;

/// What an instruction computes, with those that it absorbs.
struct Operation {
  enum Kind : uint8_t { Arithmetic, Negate, Abs, Phi } Is;
  Half2Op Op = Half2Op::Add;
  SmallVector<Value *, 3> Operands;
  /// Bit N is set if operand N is negated.
  unsigned Negated = 0;

  unsigned getKey() const { return Is | unsigned(Op) << 2 | Negated << 8; }
};

struct Node {
  Operation Low, High;
  Instruction *Dword = nullptr;
};

class Pairing {
  Function &F;
  const DominatorTree &DT;
  const UniformityInfo &UI;
  IRBuilder<> B;
  MapVector<Pair, Node> Nodes;
  /// The instructions that are in a node.
  SmallPtrSet<Value *, 32> Paired;
  /// The operands of nodes that are no nodes, and their dwords once built.
  DenseMap<Pair, Value *> Leaves;
  /// The instructions that put a pair together.
  SmallVector<std::pair<Instruction *, Pair>> Joins;

  std::optional<Operation> describePerLane(Value *V) const;
  bool addNode(Pair Halves);
  bool isFree(Pair Leaf) const;
  bool keepsScalar(const Use &U, Pair Halves) const;
  Value *join(Pair Leaf);
  Value *getDword(Pair Halves);
  bool isScalar(const Node &N, unsigned Index) const;
  Instruction *declare(const Node &N, Instruction &Before);
  void setOperands(const Node &N);

public:
  Pairing(Function &F, FunctionAnalysisManager &FAM)
      : F(F), DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        UI(FAM.getResult<UniformityInfoAnalysis>(F)), B(F.getContext()) {}
  void findJoins();
  void growForwards();
  void growBackwards();
  bool savesInstructions() const;
  void rewrite();
};
} // namespace

static std::optional<Operation> describe(Instruction &I) {
  auto Arithmetic = [](Half2Op Op, SmallVector<Value *, 3> Operands,
                       unsigned Negated = 0) {
    return Operation{Operation::Arithmetic, Op, std::move(Operands), Negated};
  };
  Value *X, *Y;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    // Two phis may list their predecessors in different orders.
    Operation Merge{Operation::Phi, {}, {}};
    for (BasicBlock *From : predecessors(Phi->getParent()))
      Merge.Operands.push_back(Phi->getIncomingValueForBlock(From));
    return Merge;
  }
  if (I.getOpcode() == Instruction::FNeg)
    return Operation{Operation::Negate, {}, {I.getOperand(0)}};
  if (match(&I, m_FAbs(m_Value(X))))
    return Operation{Operation::Abs, {}, {X}};
  if (match(&I, m_Intrinsic<Intrinsic::fma>()) ||
      match(&I, m_Intrinsic<Intrinsic::fmuladd>()))
    return Arithmetic(Half2Op::MultiplyAdd,
                      {I.getOperand(0), I.getOperand(1), I.getOperand(2)});
  if (match(&I, m_FAdd(m_Value(), m_Value())) ||
      match(&I, m_FSub(m_Value(), m_Value()))) {
    bool Subtracts = I.getOpcode() == Instruction::FSub;
    for (unsigned N : {0, 1})
      if (match(I.getOperand(N), m_OneUse(m_FMul(m_Value(X), m_Value(Y)))) &&
          I.hasAllowContract() &&
          cast<Instruction>(I.getOperand(N))->hasAllowContract())
        return Arithmetic(Half2Op::MultiplyAdd, {X, Y, I.getOperand(1 - N)},
                          Subtracts << (N ? 0 : 2));
    return Arithmetic(Half2Op::Add, {I.getOperand(0), I.getOperand(1)},
                      Subtracts << 1);
  }
  if (match(&I, m_FMul(m_Value(X), m_Value(Y))))
    return Arithmetic(Half2Op::Multiply, {X, Y});
  if (match(&I, m_FMinNum(m_OneUse(m_FMaxNum(m_Value(X), m_PosZeroFP())),
                          m_FPOne())))
    return Arithmetic(Half2Op::Saturate, {X});
  if (match(&I, m_FMinNum(m_Value(X), m_Value(Y))))
    return Arithmetic(Half2Op::Min, {X, Y});
  if (match(&I, m_FMaxNum(m_Value(X), m_Value(Y))))
    return Arithmetic(Half2Op::Max, {X, Y});
  return std::nullopt;
}

/// The dword that \p V is taken from, and whether from its high half.
static std::pair<Value *, bool> findOrigin(Value *V) {
  Value *Dword;
  if (!match(V, m_BitCast(m_Trunc(m_Value(Dword)))) ||
      !Dword->getType()->isIntegerTy(32))
    return {nullptr, false};
  Value *Shifted;
  if (match(Dword, m_LShr(m_Value(Shifted), m_SpecificInt(16))))
    return {Shifted, true};
  return {Dword, false};
}

/// The dword whose halves these are, or null.
static Value *findWhole(Pair Halves) {
  auto [Dword, IsHigh] = findOrigin(Halves.second);
  return IsHigh && findOrigin(Halves.first) == std::pair(Dword, false)
             ? Dword
             : nullptr;
}

static std::optional<Pair> matchJoin(Instruction &I) {
  Value *Low, *High;
  auto Widened = [](Value *&Half) {
    auto Bits = m_BitCast(m_Value(Half));
    return m_ZExt(m_CombineOr(m_Freeze(Bits), Bits));
  };
  if (I.getType()->isIntegerTy(32) &&
      match(&I,
            m_c_Or(Widened(Low), m_Shl(Widened(High), m_SpecificInt(16)))) &&
      Low->getType()->isHalfTy() && High->getType()->isHalfTy())
    return Pair(Low, High);
  return std::nullopt;
}

/// Where the dword of a node goes: at the later of its instructions.
static Instruction *getLater(Pair Halves) {
  auto *Low = cast<Instruction>(Halves.first);
  auto *High = cast<Instruction>(Halves.second);
  return Low->comesBefore(High) ? High : Low;
}

std::optional<Operation> Pairing::describePerLane(Value *V) const {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->getType()->isHalfTy() || UI.isUniform(I))
    return std::nullopt;
  return describe(*I);
}

bool Pairing::addNode(Pair Halves) {
  auto [First, Second] = Halves;
  if (Nodes.contains(Halves))
    return true;
  if (First == Second || Paired.contains(First) || Paired.contains(Second))
    return false;
  std::optional<Operation> Low = describePerLane(First);
  std::optional<Operation> High = describePerLane(Second);
  if (!Low || !High || Low->getKey() != High->getKey() ||
      cast<Instruction>(First)->getParent() !=
          cast<Instruction>(Second)->getParent())
    return false;
  Paired.insert({First, Second});
  Nodes.insert({Halves, {std::move(*Low), std::move(*High)}});
  return true;
}

/// Numbers values so that the two of a pair get one number and opposite sides.
void Pairing::growForwards() {
  struct Place {
    uintptr_t Number;
    bool IsHigh;
  };
  DenseMap<Value *, Place> Places;
  // The instructions of each side that have one operation on like operands.
  std::map<SmallVector<uintptr_t, 5>, std::array<SmallVector<Value *, 1>, 2>>
      Alike;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB) {
      if (auto [Dword, IsHigh] = findOrigin(&I); Dword && UI.isDivergent(&I))
        Places[&I] = {reinterpret_cast<uintptr_t>(Dword), IsHigh};
      std::optional<Operation> Op = describePerLane(&I);
      if (!Op)
        continue;

      SmallVector<uintptr_t, 5> Key = {reinterpret_cast<uintptr_t>(BB),
                                       Op->getKey()};
      unsigned Sides = 0;
      for (Value *Operand : Op->Operands) {
        auto Found = Places.find(Operand);
        Key.push_back(Found == Places.end() ? 0 : Found->second.Number);
        if (Found != Places.end())
          Sides |= 1 << Found->second.IsHigh;
      }
      if (!has_single_bit(Sides))
        continue;
      bool IsHigh = Sides >> 1;
      auto &Lists = Alike[Key];
      size_t Rank = Lists[IsHigh].size();
      Lists[IsHigh].push_back(&I);
      Value *First = &I;
      if (Rank < Lists[!IsHigh].size()) {
        First = Lists[!IsHigh][Rank];
        addNode({Lists[0][Rank], Lists[1][Rank]});
      }
      Places[&I] = {reinterpret_cast<uintptr_t>(First), IsHigh};
    }
}

void Pairing::findJoins() {
  for (Instruction &I : instructions(F))
    if (std::optional<Pair> Halves = matchJoin(I); Halves && addNode(*Halves))
      Joins.push_back({&I, *Halves});
}

void Pairing::growBackwards() {
  Leaves.clear();
  for (size_t Next = 0; Next != Nodes.size(); ++Next) {
    Node N = Nodes.begin()[Next].second;
    for (auto [Low, High] : zip(N.Low.Operands, N.High.Operands))
      if (!addNode({Low, High}))
        Leaves.try_emplace({Low, High});
  }
}

/// Whether a lane needs no instruction to have both halves of \p Leaf.
bool Pairing::isFree(Pair Leaf) const {
  return findWhole(Leaf) ||
         (UI.isUniform(Leaf.first) && UI.isUniform(Leaf.second));
}

/// Whether \p U comes too early to read the dword of \p Halves.
bool Pairing::keepsScalar(const Use &U, Pair Halves) const {
  return !isa<PHINode>(U) && !DT.dominates(getLater(Halves), U);
}

bool Pairing::savesInstructions() const {
  // A join is a shift and an or, and a high half is read through a move.
  constexpr int JoinCost = 2;
  int Saved = JoinCost * Joins.size();
  for (Pair Leaf : Leaves.keys())
    Saved += !isFree(Leaf) ? -JoinCost : !UI.isUniform(Leaf.second);

  SmallSetVector<Value *, 16> Kept;
  auto IsReplaced = [&](User *U) {
    return Paired.contains(U) || isa<BitCastInst>(U) ||
           (U->hasOneUse() && Paired.contains(U->user_back()));
  };
  for (const auto &[Halves, N] : Nodes) {
    Saved += N.Low.Is == Operation::Arithmetic;
    Saved -= !all_of(Halves.second->users(), IsReplaced);
    for (Value *Half : {Halves.first, Halves.second})
      for (const Use &U : Half->uses())
        if (!IsReplaced(U.getUser()) && keepsScalar(U, Halves))
          Kept.insert(Half);
  }
  for (size_t Next = 0; Next != Kept.size(); ++Next)
    for (Value *Operand : cast<User>(Kept[Next])->operands())
      if (Paired.contains(Operand) && !isa<PHINode>(Operand))
        Kept.insert(Operand);
  return Saved > int(Kept.size());
}

/// Builds a leaf as early as can be, which is outside loops and for all users.
Value *Pairing::join(Pair Leaf) {
  Instruction *Last = nullptr;
  for (Value *Half : {Leaf.first, Leaf.second})
    if (auto *I = dyn_cast<Instruction>(Half);
        I && (!Last || (I->getParent() == Last->getParent()
                            ? Last->comesBefore(I)
                            : DT.dominates(Last->getParent(), I->getParent()))))
      Last = I;
  B.SetInsertPoint(Last ? *Last->getInsertionPointAfterDef()
                        : F.getEntryBlock().getFirstInsertionPt());
  auto Widen = [&](Value *Half) -> Value * {
    // The bits of an undefined half must not spoil the other.
    if (isa<UndefValue>(Half))
      return B.getInt32(0);
    return B.CreateZExt(B.CreateBitCast(Half, B.getInt16Ty()), B.getInt32Ty());
  };
  Value *Low = Widen(Leaf.first);
  return B.CreateOr(Low, B.CreateShl(Widen(Leaf.second), 16));
}

Value *Pairing::getDword(Pair Halves) {
  if (auto *Found = Nodes.find(Halves); Found != Nodes.end())
    return Found->second.Dword;
  Value *&Dword = Leaves[Halves];
  if (!Dword)
    Dword = findWhole(Halves);
  if (!Dword)
    Dword = join(Halves);
  return Dword;
}

/// Whether the operand is one uniform half, which arithmetic reads as it is.
bool Pairing::isScalar(const Node &N, unsigned Index) const {
  Value *Half = N.Low.Operands[Index];
  return N.Low.Is == Operation::Arithmetic && Half == N.High.Operands[Index] &&
         UI.isUniform(Half);
}

/// Makes the instruction of \p N, with no operands yet, as they form cycles.
Instruction *Pairing::declare(const Node &N, Instruction &Before) {
  B.SetInsertPoint(&Before);
  Value *Unset = PoisonValue::get(B.getInt32Ty());
  switch (N.Low.Is) {
  case Operation::Phi: {
    PHINode *Phi = B.CreatePHI(B.getInt32Ty(), N.Low.Operands.size());
    for (BasicBlock *From : predecessors(Before.getParent()))
      Phi->addIncoming(Unset, From);
    return Phi;
  }
  case Operation::Negate:
    return B.Insert(BinaryOperator::CreateXor(Unset, B.getInt32(Half2Signs)));
  case Operation::Abs:
    return B.Insert(BinaryOperator::CreateAnd(Unset, B.getInt32(~Half2Signs)));
  case Operation::Arithmetic:
    break;
  }
  Value *Args[] = {Unset, Unset, Unset, B.getInt32(unsigned(N.Low.Op))};
  for (unsigned Index : seq(N.Low.Operands.size()))
    if (isScalar(N, Index))
      Args[Index] = N.Low.Operands[Index];
  return createIntrinsic(B, G_GEN_HALF2, B.getInt32Ty(), Args);
}

void Pairing::setOperands(const Node &N) {
  for (auto [Index, Low, High] : enumerate(N.Low.Operands, N.High.Operands)) {
    Value *Operand = isScalar(N, Index) ? Low : getDword({Low, High});
    if (N.Low.Negated >> Index & 1) {
      B.SetInsertPoint(N.Dword);
      Operand = Operand == Low ? B.CreateFNeg(Operand)
                               : B.CreateXor(Operand, Half2Signs);
    }
    N.Dword->setOperand(Index, Operand);
  }
}

void Pairing::rewrite() {
  for (auto &[Halves, N] : Nodes)
    N.Dword = declare(N, *getLater(Halves));
  for (const Node &N : Nodes.values())
    setOperands(N);
  for (auto [Join, Halves] : Joins)
    Join->replaceAllUsesWith(getDword(Halves));

  for (auto &[Halves, N] : Nodes) {
    B.SetInsertPoint(*N.Dword->getInsertionPointAfterDef());
    for (Value *Half : {Halves.first, Halves.second}) {
      Value *Bits = Half == Halves.first ? N.Dword : B.CreateLShr(N.Dword, 16);
      Value *Part =
          B.CreateBitCast(B.CreateTrunc(Bits, B.getInt16Ty()), B.getHalfTy());
      Half->replaceUsesWithIf(Part,
                              [&](Use &U) { return DT.dominates(Part, U); });
    }
  }
}

PreservedAnalyses PairHalvesPass::run(Function &F,
                                      FunctionAnalysisManager &FAM) {
  if (none_of(instructions(F), [](Instruction &I) {
        return I.getType()->isHalfTy() && describe(I);
      }))
    return PreservedAnalyses::all();
  Pairing Pairs(F, FAM);
  Pairs.findJoins();
  Pairs.growBackwards();
  Pairs.growForwards();
  Pairs.growBackwards();
  if (!Pairs.savesInstructions())
    return PreservedAnalyses::all();
  Pairs.rewrite();

  SmallVector<WeakTrackingVH> MaybeDead(make_pointer_range(instructions(F)));
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
