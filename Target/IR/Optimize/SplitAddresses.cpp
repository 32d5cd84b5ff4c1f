// gen-split-addresses: rewrites each address as (lanes + uniform) + constant.
//
// The constant is left for the combiner to fold into the message. The uniform
// part costs scalar instructions only, and accesses to different buffers share
// the per-lane part. An extension is distributed over a sum only when the sum
// cannot wrap. The last addition of a 32-bit address gets `nuw` when its base
// is proved non-negative, which is what lets the combiner fold it.
//
// An address that is a uniform step away from a recent one, as the rows of a
// stencil are, is computed from that one instead.

#include "Base/Intrinsics.h"
#include "IR/Optimize/Polynomial.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

namespace {
/// How a value becomes a part of an address.
enum class Conversion : uint8_t { None, SExt, ZExt, Trunc };

/// A sum, modulo the address's width. A null part is zero.
struct Sum {
  Value *Lanes = nullptr;
  Value *Uniform = nullptr;
  uint64_t Constant = 0;
};

/// The 64-bit address of an earlier access: Base is Variable + Excess.
struct Neighbour {
  const BasicBlock *Block;
  Polynomial Variable;
  Value *Base;
  uint64_t Excess;
};

class AddressSplitter {
  const DataLayout &DL;
  const UniformityInfo &UI;
  DominatorTree &DT;
  LoopInfo &LI;
  ScalarEvolution &SE;
  IRBuilder<InstSimplifyFolder> B;
  /// The type of the address in hand.
  IntegerType *Ty = nullptr;
  DenseMap<std::pair<Value *, unsigned>, Sum> Sums;
  SmallVector<Neighbour, 0> Neighbours;

  void placeFor(Instruction &User, ArrayRef<Value *> Operands);
  Value *combine(Instruction &User, Instruction::BinaryOps Op, Value *LHS,
                 Value *RHS);
  Sum makeLeaf(Value *V, Conversion How, Instruction &User);
  bool distributes(BinaryOperator &Op, Conversion How) const;
  bool isWorthSplitting(BinaryOperator &Add, Conversion How) const;
  std::optional<Sum> splitCast(CastInst &Cast, Conversion How, unsigned Depth);
  std::optional<Sum> splitBinary(BinaryOperator &Op, Conversion How,
                                 unsigned Depth);
  Sum split(Value *V, Conversion How, Instruction &User, unsigned Depth);
  bool isNonNegative(Value *V, Instruction &At);
  bool isCheapStep(const Polynomial &Step) const;
  std::optional<Neighbour> stepFromNeighbour(const Polynomial &Variable,
                                             Instruction &Access);
  Instruction &findPlaceOfBase(Instruction &Access) const;
  std::pair<Value *, uint64_t> splitAddress(Instruction &Access);

public:
  AddressSplitter(Function &F, FunctionAnalysisManager &FAM)
      : DL(F.getDataLayout()), UI(FAM.getResult<UniformityInfoAnalysis>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        LI(FAM.getResult<LoopAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        B(F.getContext(), InstSimplifyFolder(DL)) {}
  Value *rebuild(CallInst &Access);
  Value *rebuildCoordinate(Use &Coordinate);
};
} // namespace

/// Builds before \p User, or outside the loops that \p Operands do not vary in.
void AddressSplitter::placeFor(Instruction &User, ArrayRef<Value *> Operands) {
  Instruction *Before = &User;
  for (Loop *L = LI.getLoopFor(User.getParent());
       L && L->getLoopPreheader() &&
       all_of(Operands, [&](Value *V) { return L->isLoopInvariant(V); });
       L = L->getParentLoop())
    Before = L->getLoopPreheader()->getTerminator();
  B.SetInsertPoint(Before);
}

Value *AddressSplitter::combine(Instruction &User, Instruction::BinaryOps Op,
                                Value *LHS, Value *RHS) {
  bool Scales = Op == Instruction::Mul || Op == Instruction::Shl;
  if (!RHS || (!LHS && Scales))
    return LHS;
  if (!LHS)
    LHS = ConstantInt::get(Ty, 0);
  placeFor(User, {LHS, RHS});
  return B.CreateBinOp(Op, LHS, RHS);
}

Sum AddressSplitter::makeLeaf(Value *V, Conversion How, Instruction &User) {
  // Only 64-bit arithmetic is dear enough to be worth a separate scalar sum.
  bool IsUniform = Ty->getBitWidth() == 64 && UI.isUniform(V);
  placeFor(User, V);
  Value *Converted = B.CreateIntCast(V, Ty, How == Conversion::SExt);
  if (auto *C = dyn_cast<ConstantInt>(Converted))
    return {nullptr, nullptr, C->getZExtValue()};
  return IsUniform ? Sum{nullptr, Converted} : Sum{Converted};
}

/// Whether converting the result of \p Op equals converting its operands.
bool AddressSplitter::distributes(BinaryOperator &Op, Conversion How) const {
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&Op))
    return Or->isDisjoint();
  if (!isa<OverflowingBinaryOperator>(Op))
    return false;
  if (How == Conversion::None || How == Conversion::Trunc)
    return true;
  bool Signed = How == Conversion::SExt;
  if (Signed ? Op.hasNoSignedWrap() : Op.hasNoUnsignedWrap())
    return true;
  if (Op.getOpcode() != Instruction::Add)
    return false;
  Value *LHS = Op.getOperand(0), *RHS = Op.getOperand(1);
  return (Signed ? computeOverflowForSignedAdd(LHS, RHS, DL)
                 : computeOverflowForUnsignedAdd(LHS, RHS, DL)) ==
         OverflowResult::NeverOverflows;
}

/// Splitting a narrow sum extends both operands. That pays only when the
/// per-lane one is then extended once for several addresses or iterations.
bool AddressSplitter::isWorthSplitting(BinaryOperator &Add,
                                       Conversion How) const {
  Value *Lanes = Add.getOperand(0), *Uniform = Add.getOperand(1);
  if (How == Conversion::None || How == Conversion::Trunc ||
      isa<ConstantInt>(Lanes) || isa<ConstantInt>(Uniform))
    return true;
  if (UI.isUniform(Lanes))
    std::swap(Lanes, Uniform);
  if (UI.isUniform(Lanes) || !UI.isUniform(Uniform))
    return false;
  Loop *L = LI.getLoopFor(Add.getParent());
  return (L && L->isLoopInvariant(Lanes)) || Lanes->hasNUsesOrMore(3);
}

std::optional<Sum> AddressSplitter::splitCast(CastInst &Cast, Conversion How,
                                              unsigned Depth) {
  Value *Source = Cast.getOperand(0);
  if (!isa<SExtInst, ZExtInst, TruncInst>(Cast))
    return std::nullopt;
  unsigned SourceBits = Source->getType()->getIntegerBitWidth();
  bool Extending = How == Conversion::SExt || How == Conversion::ZExt;
  if (isa<TruncInst>(Cast) ? Extending
                           : isa<SExtInst>(Cast) && How == Conversion::ZExt)
    return std::nullopt;
  if (SourceBits >= Ty->getBitWidth())
    return split(Source,
                 Source->getType() == Ty ? Conversion::None : Conversion::Trunc,
                 Cast, Depth);
  // `zext nneg` is both extensions; take the one that its operand survives.
  auto *Op = dyn_cast<BinaryOperator>(Source);
  bool Signed = isa<SExtInst>(Cast) ||
                (Cast.hasNonNeg() && Op && !distributes(*Op, Conversion::ZExt));
  return split(Source, Signed ? Conversion::SExt : Conversion::ZExt, Cast,
               Depth);
}

std::optional<Sum> AddressSplitter::splitBinary(BinaryOperator &Op,
                                                Conversion How,
                                                unsigned Depth) {
  Instruction::BinaryOps Opcode =
      Op.getOpcode() == Instruction::Or ? Instruction::Add : Op.getOpcode();
  bool Scales = Opcode == Instruction::Mul || Opcode == Instruction::Shl;
  if (!distributes(Op, How) || (Scales ? !isa<ConstantInt>(Op.getOperand(1))
                                       : !isWorthSplitting(Op, How)))
    return std::nullopt;

  Sum L = split(Op.getOperand(0), How, Op, Depth);
  Sum R = split(Op.getOperand(1), How, Op, Depth);
  if (!Scales) {
    bool IsAdd = Opcode == Instruction::Add;
    return Sum{combine(Op, Opcode, L.Lanes, R.Lanes),
               combine(Op, Opcode, L.Uniform, R.Uniform),
               IsAdd ? L.Constant + R.Constant : L.Constant - R.Constant};
  }

  bool IsShift = Opcode == Instruction::Shl;
  if (IsShift && R.Constant >= Ty->getBitWidth())
    return std::nullopt;
  // With nothing to take out, the narrow operation is the cheaper one.
  if (How != Conversion::None && !L.Constant && !(L.Lanes && L.Uniform))
    return std::nullopt;
  Value *Factor = ConstantInt::get(Ty, R.Constant);
  return Sum{combine(Op, Opcode, L.Lanes, Factor),
             combine(Op, Opcode, L.Uniform, Factor),
             IsShift ? L.Constant << R.Constant : L.Constant * R.Constant};
}

Sum AddressSplitter::split(Value *V, Conversion How, Instruction &User,
                           unsigned Depth) {
  constexpr unsigned MaxDepth = 16;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !isa<CastInst, BinaryOperator>(I) || Depth == MaxDepth)
    return makeLeaf(V, How, User);

  std::pair Key(V, unsigned(How) + Ty->getBitWidth());
  if (auto Found = Sums.find(Key); Found != Sums.end())
    return Found->second;
  std::optional<Sum> Result =
      isa<CastInst>(I) ? splitCast(*cast<CastInst>(I), How, Depth + 1)
                       : splitBinary(*cast<BinaryOperator>(I), How, Depth + 1);
  // Everything is built by V's own place, so that all its users can share it.
  if (!Result)
    Result = makeLeaf(V, How, *I->getNextNode());
  return Sums[Key] = *Result;
}

bool AddressSplitter::isNonNegative(Value *V, Instruction &At) {
  return isKnownNonNegative(V, SimplifyQuery(DL, &At)) ||
         SE.isKnownNonNegative(SE.getSCEV(V));
}

/// Whether \p Step is a multiple of one uniform value. That may be the product
/// of two, less a third, as a global size is.
bool AddressSplitter::isCheapStep(const Polynomial &Step) const {
  ArrayRef<Polynomial::Term> Terms = Step.terms();
  auto IsNarrowUniform = [&](Polynomial::Factor F) {
    return UI.isUniform(F.getPointer()) &&
           !F.getPointer()->getType()->isIntegerTy(64);
  };
  if (Terms.size() == 1 && Terms[0].Factors.size() == 1)
    return UI.isUniform(Terms[0].Factors[0].getPointer());
  return Terms.size() <= 2 && Terms[0].Factors.size() == 2 &&
         all_of(Terms[0].Factors, IsNarrowUniform) &&
         (Terms.size() == 1 || (Terms[1].Factors.size() == 1 &&
                                IsNarrowUniform(Terms[1].Factors[0])));
}

/// Builds \p Variable from an address that is at most a cheap step away.
std::optional<Neighbour>
AddressSplitter::stepFromNeighbour(const Polynomial &Variable,
                                   Instruction &Access) {
  constexpr size_t MaxCandidates = 16;
  const BasicBlock *BB = Access.getParent();
  const Neighbour *Best = nullptr;
  Polynomial Step;
  for (const Neighbour &N :
       reverse(ArrayRef(Neighbours).take_back(MaxCandidates))) {
    if (LI.getLoopFor(N.Block) != LI.getLoopFor(BB) ||
        !DT.dominates(N.Block, BB))
      continue;
    Polynomial Difference = Variable;
    Difference.add(N.Variable, -1);
    if (Difference.terms().empty())
      return N;
    if (!Best && isCheapStep(Difference)) {
      Best = &N;
      Step = std::move(Difference);
    }
  }
  if (!Best)
    return std::nullopt;

  bool Backward = int64_t(Step.terms().front().Coefficient) < 0;
  Polynomial Distance;
  Distance.add(Step, Backward ? -1 : 1);
  SmallVector<Value *, 3> Factors;
  for (const Polynomial::Term &T : Distance.terms())
    for (Polynomial::Factor F : T.Factors)
      Factors.push_back(F.getPointer());
  placeFor(Access, Factors);
  Value *Bytes = Distance.build(B, Ty);
  // Not hoisted: one addition costs less than a register around the loop.
  B.SetInsertPoint(&Access);
  Neighbours.push_back(
      {BB, Variable,
       B.CreateBinOp(Backward ? Instruction::Sub : Instruction::Add, Best->Base,
                     Bytes),
       Best->Excess});
  return Neighbours.back();
}

/// Where the program has a base that \p Access shares with other branches, or
/// else the access itself.
Instruction &AddressSplitter::findPlaceOfBase(Instruction &Access) const {
  Value *Base = Access.getOperand(0);
  for (Value *Rest; match(Base, m_Add(m_Value(Rest), m_ConstantInt()));)
    Base = Rest;
  auto *Add = dyn_cast<BinaryOperator>(Base);
  if (!Add || Add->getOpcode() != Instruction::Add ||
      LI.getLoopFor(Add->getParent()) != LI.getLoopFor(Access.getParent()))
    return Access;
  bool IsShared =
      Add->getParent() != Access.getParent() && Add->hasNUsesOrMore(2);
  return IsShared ? *Add : Access;
}

/// The base, which may be null, and the constant.
std::pair<Value *, uint64_t>
AddressSplitter::splitAddress(Instruction &Access) {
  Value *Address = Access.getOperand(0);
  std::optional<Polynomial> Variable;
  uint64_t Constant = 0;
  if (Ty->getBitWidth() == 64) {
    Variable.emplace(Address);
    Constant = Variable->takeConstant();
    if (std::optional<Neighbour> N = stepFromNeighbour(*Variable, Access))
      return {N->Base, Constant - N->Excess};
  }

  Sum Parts = split(Address, Conversion::None, Access, 0);
  Value *Base = combine(findPlaceOfBase(Access), Instruction::Add, Parts.Lanes,
                        Parts.Uniform);
  // A prefetch may be given an address that overflowed.
  if (Variable && Base && getIntrinsicOpcode(&Access) != G_GEN_PREFETCH)
    Neighbours.push_back(
        {Access.getParent(), *Variable, Base, Constant - Parts.Constant});
  return {Base, Parts.Constant};
}

Value *AddressSplitter::rebuild(CallInst &Access) {
  Value *Address = Access.getArgOperand(0);
  Ty = cast<IntegerType>(Address->getType());
  auto [Base, Constant] = splitAddress(Access);
  auto *Offset = ConstantInt::get(Ty, Constant & Ty->getBitMask());
  if (!Base || Offset->isZero())
    return Base ? Base : Offset;

  bool NoWrap = Ty->getBitWidth() == 32 && !Offset->isNegative() &&
                isNonNegative(Base, Access);
  // A 32-bit constant that cannot be folded is as well off where it was.
  if (Ty->getBitWidth() == 32 && !NoWrap)
    return Address;
  B.SetInsertPoint(&Access);
  return B.CreateAdd(Base, Offset, "", NoWrap);
}

/// The hardware adds a block's offsets modulo 2^32, so any constant can go.
Value *AddressSplitter::rebuildCoordinate(Use &Coordinate) {
  auto &Access = *cast<Instruction>(Coordinate.getUser());
  Ty = cast<IntegerType>(Coordinate->getType());
  Sum Parts = split(Coordinate, Conversion::None, Access, 0);
  if (!Parts.Lanes)
    return Coordinate;
  B.SetInsertPoint(&Access);
  return B.CreateAdd(Parts.Lanes, B.getInt32(Parts.Constant));
}

static bool hasSplittableAddress(Instruction &I) {
  if (!hasAddressOperands(getIntrinsicOpcode(&I)))
    return false;
  // Private addresses come split, and wait for the kernel's width.
  return !match(I.getOperand(2), m_SpecificInt(unsigned(Memory::Scratch)));
}

PreservedAnalyses SplitAddressesPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  // The old addresses stay until the end, so that use counts mean the same
  // for every access.
  SmallVector<std::pair<Use *, Value *>> Addresses;
  AddressSplitter Splitter(F, FAM);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB) {
      if (hasSplittableAddress(I))
        Addresses.push_back({&I.getOperandUse(0), nullptr});
      if (is_contained(
              {G_GEN_BLOCK2D_LOAD, G_GEN_BLOCK2D_PREFETCH, G_GEN_BLOCK2D_STORE},
              getIntrinsicOpcode(&I)))
        for (unsigned Coordinate : {4, 5})
          Addresses.push_back({&I.getOperandUse(Coordinate), nullptr});
    }
  for (auto &[Operand, Address] : Addresses)
    Address = Operand->getOperandNo()
                  ? Splitter.rebuildCoordinate(*Operand)
                  : Splitter.rebuild(*cast<CallInst>(Operand->getUser()));
  for (auto [Operand, Address] : Addresses)
    Operand->set(Address);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
