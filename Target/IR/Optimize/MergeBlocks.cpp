// gen-merge-blocks: makes one message of two 2D loads that lie side by side.
// Each row then takes a cache line once, and not half of it twice.
//
//   a = load 8r16x1c (x, y)           ab = load 8r16x2c (x, y)
//   b = load 8r16x1c (x + 16, y)  ->  a, b = the halves of ab

#include "IR/Optimize/MergeBlocks.h"
#include "Base/Intrinsics.h"
#include "Base/Message.h"
#include "IR/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
enum BlockOperand : unsigned { X = 4, Y, Shape };
} // namespace

static BlockShape getShape(const Instruction &I) {
  return BlockShape::unpack(
      cast<ConstantInt>(I.getOperand(Shape))->getZExtValue());
}

static unsigned getColumns(const Instruction &I) {
  return getShape(I).Width * getShape(I).Count;
}

/// Whether \p I is a load that also exists with twice the blocks.
static bool canDouble(const Instruction &I) {
  if (getIntrinsicOpcode(&I) != G_GEN_BLOCK2D_LOAD)
    return false;
  BlockShape S = getShape(I);
  unsigned RowBytes = S.ElementBytes * getColumns(I);
  if (S.VNNI && S.ElementBytes == 1)
    return S.Width == 16 && 2 * RowBytes <= BlockShape::MaxRowBytes;
  return !S.Transposed && S.Count == 1 &&
         2 * RowBytes == BlockShape::MaxRowBytes;
}

/// The columns that a turn moves the block of \p I to the right, or 0 if it
/// moves in another way.
static uint64_t getAdvance(Instruction &I, const Loop &L, ScalarEvolution &SE) {
  for (unsigned Operand : seq<unsigned>(Shape))
    if (Operand != X && !L.isLoopInvariant(I.getOperand(Operand)))
      return 0;
  const auto *Column = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(I.getOperand(X)));
  if (!Column || Column->getLoop() != &L)
    return 0;
  const auto *Step = dyn_cast<SCEVConstant>(Column->getStepRecurrence(SE));
  return Step ? Step->getAPInt().getZExtValue() : 0;
}

bool Gen::readsHalfLines(Instruction &I, const Loop &L, ScalarEvolution &SE) {
  return canDouble(I) && getAdvance(I, L, SE) == getColumns(I);
}

bool Gen::prefetchesTurns(Instruction &I, unsigned Turns, const Loop &L,
                          ScalarEvolution &SE) {
  if (getIntrinsicOpcode(&I) != G_GEN_BLOCK2D_PREFETCH)
    return false;
  uint64_t Advance = getAdvance(I, L, SE);
  return Advance && Advance * Turns <= getColumns(I);
}

static Instruction *merge(Instruction &Left, Instruction &Right) {
  IRBuilder<> B(Left.comesBefore(&Right) ? &Left : &Right);
  SmallVector<Value *> Operands(cast<CallInst>(*B.GetInsertPoint()).args());
  if (Right.comesBefore(&Left))
    Operands[X] = B.CreateSub(Operands[X], B.getInt32(getColumns(Left)));
  BlockShape Doubled = getShape(Left);
  Doubled.Count *= 2;
  Operands[Shape] = B.getInt32(Doubled.pack());

  auto *Vector = dyn_cast<FixedVectorType>(Left.getType());
  unsigned Length = Vector ? Vector->getNumElements() : 1;
  Instruction *Both = createIntrinsic(
      B, G_GEN_BLOCK2D_LOAD,
      FixedVectorType::get(Left.getType()->getScalarType(), 2 * Length),
      Operands);
  for (auto [Half, Start] : {std::pair(&Left, 0u), std::pair(&Right, Length)})
    Half->replaceAllUsesWith(
        Vector ? B.CreateShuffleVector(Both,
                                       createSequentialMask(Start, Length, 0))
               : B.CreateExtractElement(Both, Start));
  Left.eraseFromParent();
  Right.eraseFromParent();
  return Both;
}

namespace {
/// The loads since the last write that may yet find a neighbour.
class OpenLoads {
  /// The surface, the shape, the result's type, and the place.
  using Key = std::tuple<Value *, Value *, Value *, Value *, Value *,
                         llvm::Type *, const SCEV *, const SCEV *>;
  DenseMap<Key, Instruction *> Loads;
  ScalarEvolution &SE;

public:
  explicit OpenLoads(ScalarEvolution &SE) : SE(SE) {}
  void clear() { Loads.clear(); }

  void add(Instruction &I) {
    auto GetKey = [&](int Side) {
      const SCEV *Shift = SE.getConstant(I.getOperand(X)->getType(),
                                         Side * int64_t(getColumns(I)), true);
      return Key(I.getOperand(0), I.getOperand(1), I.getOperand(2),
                 I.getOperand(3), I.getOperand(Shape), I.getType(),
                 SE.getAddExpr(SE.getSCEV(I.getOperand(X)), Shift),
                 SE.getSCEV(I.getOperand(Y)));
    };
    for (int Side : {-1, 1})
      if (Instruction *Neighbour = Loads.lookup(GetKey(Side))) {
        Loads.erase(GetKey(Side));
        Instruction *Both =
            Side < 0 ? merge(*Neighbour, I) : merge(I, *Neighbour);
        if (canDouble(*Both))
          add(*Both);
        return;
      }
    Loads[GetKey(0)] = &I;
  }
};
} // namespace

PreservedAnalyses MergeBlocksPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  PreservedAnalyses Preserved = PreservedAnalyses::all();
  for (BasicBlock &BB : F) {
    if (none_of(BB, canDouble))
      continue;
    OpenLoads Open(FAM.getResult<ScalarEvolutionAnalysis>(F));
    for (Instruction &I : make_early_inc_range(BB))
      if (canDouble(I))
        Open.add(I);
      else if (I.mayWriteToMemory() &&
               getIntrinsicOpcode(&I) != G_GEN_BLOCK2D_PREFETCH)
        Open.clear();
    Preserved = PreservedAnalyses::allInSet<CFGAnalyses>();
  }
  return Preserved;
}
