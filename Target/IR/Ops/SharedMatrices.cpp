// Moves shared matrices to and from memory, and multiplies them by tiles. An
// access is made of 2D blocks if the surface suits them, which often only the
// run can tell, and else of each lane's elements.

#include "IR/Ops/SharedMatrices.h"
#include "IR/Ops/BlockIO.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Matrices.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/SubGroups.h"
#include "IR/Ops/WorkItems.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <numeric>

using namespace llvm;
using namespace llvm::Gen;

static constexpr unsigned Lanes = MatrixShape::Lanes;

static unsigned getElementBytes(const MatrixShape &Shape) {
  return Shape.Element->getScalarSizeInBits() / 8;
}

bool MatrixShape::isValid() const {
  constexpr uint64_t MaxElements = 64 * 64;
  return is_contained({8u, 16u, 32u}, Element->getPrimitiveSizeInBits()) &&
         !Element->isVectorTy() && Rows && Columns &&
         Columns % getTileColumns() == 0 &&
         uint64_t(Rows) * Columns <= MaxElements;
}

unsigned MatrixShape::getTileColumns() const {
  return IsLeftFactor ? 32 / getElementBytes(*this) : Lanes;
}

unsigned MatrixShape::getTileLength() const {
  return divideCeil(Rows * getTileColumns(), Lanes);
}

FixedVectorType *MatrixShape::getShareType() const {
  return FixedVectorType::get(Element,
                              Columns / getTileColumns() * getTileLength());
}

/// How many neighbours in a row one lane has.
static unsigned getColumnsInLane(const MatrixShape &Shape) {
  return divideCeil(Shape.getTileColumns(), Lanes);
}

/// The part of a position that is the same for all elements of a share.
static MatrixPosition getLanePosition(IRBuilderBase &B,
                                      const MatrixShape &Shape) {
  Value *Lane = createLaneId(B);
  Value *Width = B.getInt32(Shape.getTileColumns());
  if (Shape.getTileColumns() < Lanes)
    return {B.CreateUDiv(Lane, Width), B.CreateURem(Lane, Width)};
  return {B.getInt32(0),
          B.CreateNUWMul(Lane, B.getInt32(getColumnsInLane(Shape)))};
}

/// The part that is the same for all lanes.
static MatrixPosition getIndexPosition(IRBuilderBase &B,
                                       const MatrixShape &Shape, Value *Index) {
  Value *Length = B.getInt32(Shape.getTileLength());
  Value *Width = B.getInt32(Shape.getTileColumns());
  Value *InTile = B.CreateURem(Index, Length);
  Value *TileStart = B.CreateMul(B.CreateUDiv(Index, Length), Width);
  return {
      B.CreateUDiv(B.CreateMul(InTile, B.getInt32(Lanes)), Width),
      B.CreateAdd(TileStart,
                  B.CreateURem(InTile, B.getInt32(getColumnsInLane(Shape))))};
}

static MatrixPosition add(IRBuilderBase &B, MatrixPosition X,
                          MatrixPosition Y) {
  Value *Row = B.CreateAdd(X.Row, Y.Row);
  return {Row, B.CreateAdd(X.Column, Y.Column)};
}

MatrixPosition Gen::createPosition(IRBuilderBase &B, const MatrixShape &Shape,
                                   Value *Index) {
  MatrixPosition Lane = getLanePosition(B, Shape);
  return add(B, Lane, getIndexPosition(B, Shape, Index));
}

namespace {
/// Finds the elements of a lane's share in a surface.
class Accessor {
public:
  Accessor(IRBuilderBase &B, const MatrixShape &Shape,
           const MatrixPlace &Place);

  /// How many elements of the share, from a multiple of it on, lie side by
  /// side.
  unsigned getRun() const { return Run; }
  /// The condition is null if the element is always there.
  PredicatedAccess locate(unsigned Index) const;
  Value *createIsInside(unsigned Index) const;

private:
  MatrixPosition toSurface(MatrixPosition InMatrix) const;
  Value *advance(Value *Pointer, MatrixPosition InSurface) const;

  IRBuilderBase &B;
  const MatrixShape &Shape;
  const MatrixPlace &Place;
  unsigned Run = 1;
  MatrixPosition Lane;
  Value *LanePointer = nullptr;
};
} // namespace

Accessor::Accessor(IRBuilderBase &B, const MatrixShape &Shape,
                   const MatrixPlace &Place)
    : B(B), Shape(Shape), Place(Place), Lane(getLanePosition(B, Shape)) {
  if (Place.IsPacked)
    Run = 4 / getElementBytes(Shape);
  else if (Place.IsTransposed == B.getFalse() && !Place.End.Row)
    Run = getColumnsInLane(Shape);
  if (!Place.Base)
    return;
  LanePointer =
      Place.Corner.Row ? advance(Place.Base, Place.Corner) : Place.Base;
  LanePointer = advance(LanePointer, toSurface(Lane));
}

MatrixPosition Accessor::toSurface(MatrixPosition InMatrix) const {
  auto [Row, Column] = InMatrix;
  if (Place.IsPacked)
    return {B.CreateUDiv(Row, B.getInt32(Run)),
            B.CreateNUWMul(Column, B.getInt32(Run))};
  if (auto *Known = dyn_cast<ConstantInt>(Place.IsTransposed))
    return Known->isOne() ? MatrixPosition{Column, Row} : InMatrix;
  Value *First = B.CreateSelect(Place.IsTransposed, Column, Row);
  return {First, B.CreateSelect(Place.IsTransposed, Row, Column)};
}

Value *Accessor::advance(Value *Pointer, MatrixPosition InSurface) const {
  llvm::Type *Wide = B.getInt64Ty();
  Value *Row = B.CreateSExt(InSurface.Row, Wide);
  Value *Start = B.CreateMul(Row, B.CreateZExtOrTrunc(Place.Stride, Wide));
  Pointer = B.CreateGEP(Shape.Element, Pointer, Start);
  return B.CreateGEP(Shape.Element, Pointer,
                     B.CreateSExt(InSurface.Column, Wide));
}

Value *Accessor::createIsInside(unsigned Index) const {
  // The lanes beside the last of an odd number of short rows have no element.
  bool HasGap = Shape.Rows * Shape.getTileColumns() % Lanes;
  if (!HasGap && !Place.End.Row)
    return nullptr;
  MatrixPosition Own =
      add(B, Lane, getIndexPosition(B, Shape, B.getInt32(Index)));
  Value *Inside =
      HasGap ? B.CreateICmpULT(Own.Row, B.getInt32(Shape.Rows)) : B.getTrue();
  if (!Place.End.Row)
    return Inside;
  auto [Row, Column] = add(B, toSurface(Own), Place.Corner);
  Inside = B.CreateAnd(B.CreateICmpULT(Row, Place.End.Row), Inside);
  return B.CreateAnd(B.CreateICmpULT(Column, Place.End.Column), Inside);
}

PredicatedAccess Accessor::locate(unsigned Index) const {
  Value *Pointer = advance(
      LanePointer, toSurface(getIndexPosition(B, Shape, B.getInt32(Index))));
  return {Pointer, createIsInside(Index),
          Align(Place.IsPacked ? 4 : getElementBytes(Shape)), Place.IsVolatile};
}

static Value *slice(IRBuilderBase &B, Value *Share, unsigned First,
                    unsigned Length) {
  return Length == 1 ? B.CreateExtractElement(Share, First)
                     : B.CreateShuffleVector(
                           Share, createSequentialMask(First, Length, 0));
}

static Value *loadElements(IRBuilderBase &B, const MatrixShape &Shape,
                           const MatrixPlace &Place) {
  Accessor Surface(B, Shape, Place);
  llvm::Type *Ty = getScalarOrVector(Shape.Element, Surface.getRun());
  SmallVector<Value *> Elements;
  while (Elements.size() != getLength(Shape.getShareType())) {
    PredicatedAccess Access = Surface.locate(Elements.size());
    Value *Data =
        Access.Condition
            ? createPredicatedLoad(B, Access, Constant::getNullValue(Ty))
            : B.CreateAlignedLoad(Ty, Access.Pointer, Access.Alignment,
                                  Access.IsVolatile);
    append_range(Elements, splitElements(B, Data));
  }
  return createVector(B, Elements);
}

static void storeElements(IRBuilderBase &B, const MatrixShape &Shape,
                          const MatrixPlace &Place, Value *Share) {
  Accessor Surface(B, Shape, Place);
  for (unsigned Index = 0; Index != getLength(Share->getType());
       Index += Surface.getRun()) {
    PredicatedAccess Access = Surface.locate(Index);
    Value *Data = slice(B, Share, Index, Surface.getRun());
    if (Access.Condition)
      createPredicatedStore(B, Access, Data);
    else
      B.CreateAlignedStore(Data, Access.Pointer, Access.Alignment,
                           Access.IsVolatile);
  }
}

namespace {
/// The 2D blocks that make up a matrix, in the order of its share.
struct Blocks {
  SmallVector<Block2D, 4> List;
  /// What a lane has of each block.
  llvm::Type *Data = nullptr;
  /// The same, counted in the share's elements.
  unsigned Length = 0;
  /// Whether the surface is one that the messages can describe.
  Value *Fit = nullptr;
};
} // namespace

/// The first lane's \p V, where all lanes are enabled. Nothing can move the
/// reading of a lane out of a loop, so this repeats the arithmetic behind \p V,
/// and reads in the entry block what is computed there.
static Value *readEarly(IRBuilderBase &B, Value *V, unsigned Depth = 6) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return V;
  if (I->getParent()->isEntryBlock() && I->getParent() != B.GetInsertBlock()) {
    IRBuilder<> Entry(I->getParent()->getTerminator());
    return createFirstLane(Entry, V);
  }
  bool IsPlain = all_of(I->operands(), [](Value *Operand) {
    return Operand->getType()->isIntOrPtrTy();
  });
  if (!Depth || !IsPlain ||
      !isa<BinaryOperator, CastInst, GetElementPtrInst>(I))
    return createFirstLane(B, V);
  Instruction *Copy = I->clone();
  for (Use &Operand : Copy->operands())
    Operand = readEarly(B, Operand, Depth - 1);
  return B.Insert(Copy);
}

/// The surface starts at the cache line of the matrix's first element, unless
/// the program gives its bounds.
static Block2D describeSurface(IRBuilderBase &B, const MatrixShape &Shape,
                               const MatrixPlace &Place, unsigned UnitBytes,
                               Value *&Fit) {
  constexpr uint64_t LineBytes = 64, MaxSize = 1 << 24;
  llvm::Type *Wide = B.getInt64Ty(), *Narrow = B.getInt32Ty();
  auto ToBytes = [&](Value *Elements) {
    return B.CreateMul(
        readEarly(B, Elements),
        ConstantInt::get(Elements->getType(), getElementBytes(Shape)));
  };
  Fit = B.getTrue();
  auto Require = [&](Value *Condition) { Fit = B.CreateAnd(Condition, Fit); };
  auto RequireMultiple = [&](Value *X, uint64_t Of) {
    Require(B.CreateIsNull(B.CreateAnd(X, Of - 1)));
  };
  auto RequireWithin = [&](Value *X, uint64_t Min, Value *Max) {
    Require(B.CreateICmpUGE(X, ConstantInt::get(X->getType(), Min)));
    Require(B.CreateICmpULE(X, Max));
  };
  Value *Pitch = ToBytes(B.CreateZExtOrTrunc(Place.Stride, Wide));
  RequireMultiple(Pitch, 16);
  RequireWithin(Pitch, LineBytes, B.getInt64(MaxSize));
  Pitch = B.CreateTrunc(Pitch, Narrow);
  Value *First = readEarly(B, Place.Base);
  Value *Start = B.CreateAnd(B.CreatePtrToInt(First, Narrow), LineBytes - 1);
  Value *Base = B.CreatePtrAdd(First, B.CreateNeg(B.CreateZExt(Start, Wide)));

  Value *Width = Pitch, *Height = B.getInt32(Shape.Rows), *Top = B.getInt32(0);
  if (Place.End.Row) {
    Require(B.CreateIsNull(Start));
    Start = ToBytes(Place.Corner.Column);
    Top = readEarly(B, Place.Corner.Row);
    Width = ToBytes(Place.End.Column);
    Height = readEarly(B, Place.End.Row);
    RequireMultiple(Width, 4);
    RequireWithin(Width, LineBytes, Pitch);
    RequireWithin(Height, 1, B.getInt32(MaxSize));
  } else {
    Require(B.CreateICmpULE(
        B.CreateAdd(Start, B.getInt32(Shape.Columns * UnitBytes)), Pitch));
  }
  RequireMultiple(Start, 4);
  Value *Corner =
      createVector(B, {B.CreateAShr(Start, Log2_32(UnitBytes)), Top});
  return {BlockShape(), Base, Width, Height, Pitch, Corner};
}

static std::optional<Blocks> findBlocks(IRBuilderBase &B,
                                        const MatrixShape &Shape,
                                        const MatrixPlace &Place, bool Writes) {
  if (Place.Base->getType()->getPointerAddressSpace() != AddressSpace::Global ||
      Place.IsTransposed != B.getFalse() || Place.IsVolatile)
    return std::nullopt;
  unsigned Bytes = getElementBytes(Shape);
  unsigned Rows = Place.IsPacked ? Shape.Rows * Bytes / 4 : Shape.Rows;
  Block2D Block = {};
  BlockShape &Form = Block.Shape;
  Form.ElementBytes = Place.IsPacked ? 4 : Bytes;
  Form.Width = Shape.getTileColumns();
  Form.Height = std::gcd(Rows, Writes ? 8 : 32);
  // A right factor is wanted in dwords.
  Form.VNNI = !Writes && !Shape.IsLeftFactor && Form.ElementBytes < 4 &&
              Form.Height * Bytes >= 4;
  unsigned Bits =
      Form.VNNI ? 32 : 8 * Form.ElementBytes * getColumnsInLane(Shape);
  unsigned LaneBits = 8 * Form.ElementBytes * Form.Width * Form.Height / Lanes;
  Blocks Found;
  Found.Data = getScalarOrVector(B.getIntNTy(Bits), divideCeil(LaneBits, Bits));
  Found.Length = LaneBits / 8 / Bytes;
  if (!isValid(Form) || !fillsBlock(Found.Data, Block))
    return std::nullopt;

  Block2D Whole =
      describeSurface(B, Shape, Place, Form.ElementBytes, Found.Fit);
  Whole.Shape = Form;
  for (unsigned Column = 0; Column != Shape.Columns; Column += Form.Width)
    for (unsigned Row = 0; Row != Rows; Row += Form.Height) {
      Value *X =
          B.CreateAdd(getElement(B, Whole.Corner, 0), B.getInt32(Column));
      Value *Y = B.CreateAdd(getElement(B, Whole.Corner, 1), B.getInt32(Row));
      Found.List.emplace_back(Whole).Corner = createVector(B, {X, Y});
    }
  return Found;
}

static Value *getBlockData(IRBuilderBase &B, const Blocks &Parts, Value *Share,
                           unsigned Index) {
  return B.CreateBitCast(slice(B, Share, Index * Parts.Length, Parts.Length),
                         Parts.Data);
}

/// Gives the ends of the paths by blocks and by elements.
static std::pair<Instruction *, Instruction *> branch(IRBuilderBase &B,
                                                      const Blocks &Parts) {
  Instruction *ByBlocks = nullptr, *ByElements = nullptr;
  SplitBlockAndInsertIfThenElse(
      Parts.Fit, B.GetInsertPoint(), &ByBlocks, &ByElements,
      MDBuilder(B.getContext()).createLikelyBranchWeights());
  return {ByBlocks, ByElements};
}

Value *Gen::createMatrixLoad(IRBuilderBase &B, const MatrixShape &Shape,
                             const MatrixPlace &Place) {
  std::optional<Blocks> Parts = findBlocks(B, Shape, Place, /*Writes=*/false);
  if (!Parts)
    return loadElements(B, Shape, Place);
  Instruction *After = &*B.GetInsertPoint();
  auto [ByBlocks, ByElements] = branch(B, *Parts);
  B.SetInsertPoint(ByElements);
  Value *Share = loadElements(B, Shape, Place);

  // The paths meet in the blocks' type, which is the one that the engine takes.
  SmallVector<Value *> Pieces;
  for (auto [Index, Block] : enumerate(Parts->List)) {
    B.SetInsertPoint(After);
    PHINode *Data = B.CreatePHI(Parts->Data, 2);
    B.SetInsertPoint(ByBlocks);
    Data->addIncoming(createBlock2DLoad(B, Block, Parts->Data),
                      ByBlocks->getParent());
    B.SetInsertPoint(ByElements);
    Data->addIncoming(getBlockData(B, *Parts, Share, Index),
                      ByElements->getParent());
    Pieces.push_back(Data);
  }
  B.SetInsertPoint(After);
  for (Value *&Piece : Pieces)
    Piece = B.CreateBitCast(Piece,
                            FixedVectorType::get(Shape.Element, Parts->Length));
  return Pieces.size() == 1 ? Pieces[0] : concatenateVectors(B, Pieces);
}

void Gen::createMatrixStore(IRBuilderBase &B, const MatrixShape &Shape,
                            const MatrixPlace &Place, Value *Share) {
  std::optional<Blocks> Parts = findBlocks(B, Shape, Place, /*Writes=*/true);
  if (!Parts)
    return storeElements(B, Shape, Place, Share);
  Instruction *After = &*B.GetInsertPoint();
  auto [ByBlocks, ByElements] = branch(B, *Parts);
  B.SetInsertPoint(ByBlocks);
  for (auto [Index, Block] : enumerate(Parts->List))
    createBlock2DStore(B, Block, getBlockData(B, *Parts, Share, Index));
  B.SetInsertPoint(ByElements);
  storeElements(B, Shape, Place, Share);
  B.SetInsertPoint(After);
}

Value *Gen::createMatrixFill(IRBuilderBase &B, const MatrixShape &Shape,
                             const MatrixPlace &Place, Value *X) {
  unsigned Length = getLength(Shape.getShareType());
  if (!Place.End.Row)
    return B.CreateVectorSplat(Length, X);
  Accessor Surface(B, Shape, Place);
  SmallVector<Value *> Elements;
  for (unsigned Index : seq(Length))
    Elements.push_back(B.CreateSelect(Surface.createIsInside(Index), X,
                                      Constant::getNullValue(X->getType())));
  return createVector(B, Elements);
}

/// \p Length elements of a factor, as the \p Unit that the engine takes.
static Matrix getOperand(IRBuilderBase &B, const SharedMatrix &Factor,
                         unsigned First, unsigned Length, llvm::Type *Unit) {
  Value *Data = slice(B, Factor.Share, First, Length);
  if (Factor.Element != Gen::Type::TF32)
    Data = B.CreateBitCast(
        Data,
        getScalarOrVector(Unit, Length * 8 * getElementBytes(Factor.Shape) /
                                    Unit->getScalarSizeInBits()));
  return {Data, Factor.Element};
}

Value *Gen::createMatrixProduct(IRBuilderBase &B, const SharedMatrix &Left,
                                const SharedMatrix &Right, Value *Sum) {
  constexpr unsigned MaxRows = 8;
  unsigned Rows = Left.Shape.Rows, Depth = Left.Shape.getTileColumns();
  unsigned Tiles = Right.Shape.Columns / Lanes;
  if (!Left.Shape.IsLeftFactor || Right.Shape.IsLeftFactor ||
      Left.Shape.Element != Right.Shape.Element ||
      Left.Shape.Columns != Right.Shape.Rows ||
      getLength(Sum->getType()) != Rows * Tiles)
    return nullptr;

  SmallVector<Value *> Results;
  for (unsigned Tile : seq(Tiles))
    for (unsigned Row = 0; Row < Rows; Row += MaxRows) {
      unsigned Count = std::min(MaxRows, Rows - Row);
      Value *Part = slice(B, Sum, Tile * Rows + Row, Count);
      for (unsigned Step : seq(Left.Shape.Columns / Depth)) {
        Matrix X = getOperand(
            B, Left, Step * Left.Shape.getTileLength() + Row * Depth / Lanes,
            divideCeil(Count * Depth, Lanes), B.getInt16Ty());
        Matrix Y = getOperand(B, Right, Tile * Right.Shape.Rows + Step * Depth,
                              Depth, B.getInt32Ty());
        Part = createMultiplyAccumulate(B, X, Y, Part);
        if (!Part)
          return nullptr;
      }
      append_range(Results, splitElements(B, Part));
    }
  return createVector(B, Results);
}
