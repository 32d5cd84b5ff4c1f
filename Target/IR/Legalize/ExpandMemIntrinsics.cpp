// Expands memcpy, memmove and memset into loads and stores.
//
// A short copy follows the type of what it copies, so that SROA can then keep
// private aggregates in registers. The type is only a guide: every byte in the
// range is copied, padding too, whatever type was found.

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

// Beyond either limit, a copy becomes a loop.
static constexpr uint64_t MaxUnrolledBytes = 1024;
static constexpr unsigned MaxPieces = 64;

namespace {
/// One load and store.
struct Piece {
  Type *Ty;
  uint64_t Offset;
};

/// A pointer as a place in an array of Ty, with every run-time index at zero.
struct TypedPlace {
  Type *Ty = nullptr;
  int64_t Offset = 0;
  bool IsPrivate = false;
  /// Known from the resource, whose packed structs claim no alignment.
  Align Alignment;
};

class Expander {
  MemIntrinsic &Call;
  const DataLayout &DL;
  IRBuilder<> B;
  Value *Dest;
  /// Null for memset.
  Value *Source = nullptr;
  Align DestAlign, SourceAlign;
  TypedPlace Place;

  Align getAlignment() const {
    return Source ? std::min(DestAlign, SourceAlign) : DestAlign;
  }
  Type *getWidestType(Align Alignment, uint64_t Bytes);
  void addUntypedPieces(uint64_t Begin, uint64_t End,
                        SmallVectorImpl<Piece> &Pieces);
  void addFields(Type *Ty, int64_t Start, int64_t Length,
                 SmallVectorImpl<Piece> &Fields);
  SmallVector<Piece> splitByType(uint64_t Length);

  Value *getFill(Type *Ty);
  Value *read(Type *Ty, Value *Offset, uint64_t OffsetFactor);
  void write(Value *Data, Value *Offset, uint64_t OffsetFactor);
  void emitPieces(ArrayRef<Piece> Pieces, bool MayOverlap);
  void emitLoop(Type *Ty, Value *Begin, Value *End, bool Backward);
  void emitLoops(bool Backward);
  Value *isDestAboveSource();

public:
  explicit Expander(MemIntrinsic &Call);
  void expand();
};
} // namespace

static TypedPlace findPlace(Value *Pointer, const DataLayout &DL) {
  TypedPlace Place;
  int64_t Offset = 0;
  // The alignment that the run-time indices keep.
  Align Steps(16);
  auto SetType = [&](Type *Ty) {
    if (Ty && Ty->isSized() && !Ty->isScalableTy() && !Ty->isIntegerTy(8) &&
        DL.getTypeAllocSize(Ty)) {
      Place.Ty = Ty;
      Place.Offset = Offset;
    }
  };
  // Unreachable code may hold a cycle.
  SmallPtrSet<Value *, 8> Seen;
  while (Seen.insert(Pointer).second) {
    if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer)) {
      Pointer = Cast->getPointerOperand();
    } else if (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
      unsigned Bits = DL.getIndexTypeSizeInBits(GEP->getType());
      SmallMapVector<Value *, APInt, 4> Scales;
      APInt Bytes(Bits, 0);
      if (!GEP->collectOffset(DL, Bits, Scales, Bytes) ||
          AddOverflow(Offset, Bytes.getSExtValue(), Offset))
        return Place;
      for (auto &[Index, Scale] : Scales)
        Steps = commonAlignment(Steps, Scale.getZExtValue());
      SetType(GEP->getSourceElementType());
      Pointer = GEP->getPointerOperand();
    }
  }

  if (auto *Alloca = dyn_cast<AllocaInst>(Pointer)) {
    SetType(Alloca->getAllocatedType());
    Place.IsPrivate = true;
  } else if (auto *Global = dyn_cast<GlobalVariable>(Pointer)) {
    SetType(Global->getValueType());
  } else if (auto *Arg = dyn_cast<Argument>(Pointer)) {
    SetType(Arg->getPointeeInMemoryValueType());
  } else if (Gen::isElementPointer(Pointer)) {
    Value *Handle = cast<CallInst>(Pointer)->getArgOperand(0);
    if (auto Resource = Gen::ResourceType::get(Handle->getType())) {
      SetType(Resource->Element);
      // Only the type that a handle is created with has the true stride.
      if (Resource->Kind == Gen::ResourceType::Structured &&
          Gen::isBindingCall(Handle))
        Place.Alignment =
            commonAlignment(commonAlignment(std::min(Steps, Align(4)), Offset),
                            DL.getTypeAllocSize(Resource->Element));
    }
  }
  return Place;
}

Expander::Expander(MemIntrinsic &Call)
    : Call(Call), DL(Call.getDataLayout()), B(&Call), Dest(Call.getRawDest()),
      Place(findPlace(Dest, DL)) {
  DestAlign = std::max(Call.getDestAlign().valueOrOne(), Place.Alignment);
  auto *Transfer = dyn_cast<MemTransferInst>(&Call);
  if (!Transfer)
    return;
  Source = Transfer->getRawSource();
  TypedPlace From = findPlace(Source, DL);
  SourceAlign =
      std::max(Transfer->getSourceAlign().valueOrOne(), From.Alignment);
  if (From.Ty && (!Place.Ty || (From.IsPrivate && !Place.IsPrivate)))
    Place = From;
}

/// A message moves up to four aligned dwords for each lane.
Type *Expander::getWidestType(Align Alignment, uint64_t Bytes) {
  if (Alignment >= 4 && Bytes >= 8)
    return FixedVectorType::get(B.getInt32Ty(), Bytes >= 16 ? 4 : 2);
  return B.getIntNTy(8 * std::min(Alignment.value(), bit_floor(Bytes)));
}

void Expander::addUntypedPieces(uint64_t Begin, uint64_t End,
                                SmallVectorImpl<Piece> &Pieces) {
  while (Begin < End) {
    Type *Ty =
        getWidestType(commonAlignment(getAlignment(), Begin), End - Begin);
    Pieces.push_back({Ty, Begin});
    Begin += DL.getTypeStoreSize(Ty);
  }
}

/// Collects the scalars and vectors of a \p Ty at \p Start that lie wholly in
/// [0, Length).
void Expander::addFields(Type *Ty, int64_t Start, int64_t Length,
                         SmallVectorImpl<Piece> &Fields) {
  int64_t Size = DL.getTypeStoreSize(Ty);
  if (!Size || Start >= Length || Start + Size <= 0 || Gen::isPadding(Ty))
    return;
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    const StructLayout *Layout = DL.getStructLayout(Struct);
    for (auto [Index, Field] : enumerate(Struct->elements()))
      addFields(Field, Start + Layout->getElementOffset(Index), Length, Fields);
  } else if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    // Arrays of bytes are padding or raw storage.
    Type *Element = Array->getElementType();
    if (Element->isIntegerTy(8))
      return;
    int64_t Stride = DL.getTypeAllocSize(Element);
    int64_t End = std::min(Start + Size, Length);
    for (int64_t At = Start < 0 ? Start % Stride : Start; At < End;
         At += Stride)
      addFields(Element, At, Length, Fields);
  } else if (Start >= 0 && Start + Size <= Length &&
             DL.typeSizeEqualsStoreSize(Ty->getScalarType())) {
    // Only numbers can be made from memset's byte.
    if (Source || Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy())
      Fields.push_back({Ty, uint64_t(Start)});
  }
}

SmallVector<Piece> Expander::splitByType(uint64_t Length) {
  SmallVector<Piece> Fields, Pieces;
  if (Place.Ty) {
    int64_t Stride = DL.getTypeAllocSize(Place.Ty);
    int64_t Start = -(Place.Offset % Stride);
    for (Start -= Start > 0 ? Stride : 0; Start < int64_t(Length);
         Start += Stride)
      addFields(Place.Ty, Start, Length, Fields);
  }
  uint64_t Done = 0;
  for (Piece Field : Fields) {
    addUntypedPieces(Done, Field.Offset, Pieces);
    Pieces.push_back(Field);
    Done = Field.Offset + DL.getTypeStoreSize(Field.Ty);
  }
  addUntypedPieces(Done, Length, Pieces);
  return Pieces;
}

Value *Expander::getFill(Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  Value *Fill =
      B.CreateZExt(cast<MemSetInst>(Call).getValue(), B.getIntNTy(Bits));
  if (Bits > 8)
    Fill = B.CreateMul(Fill, B.getInt(APInt::getSplat(Bits, APInt(8, 1))));
  Fill = B.CreateBitCast(Fill, Ty->getScalarType());
  if (auto *Vector = dyn_cast<VectorType>(Ty))
    return B.CreateVectorSplat(Vector->getElementCount(), Fill);
  return Fill;
}

static Value *addOffset(IRBuilderBase &B, Value *Pointer, Value *Offset) {
  auto *Known = dyn_cast<ConstantInt>(Offset);
  return Known && Known->isZero() ? Pointer
                                  : B.CreateInBoundsPtrAdd(Pointer, Offset);
}

/// \p Offset is a multiple of \p OffsetFactor.
Value *Expander::read(Type *Ty, Value *Offset, uint64_t OffsetFactor) {
  if (!Source)
    return getFill(Ty);
  return B.CreateAlignedLoad(Ty, addOffset(B, Source, Offset),
                             commonAlignment(SourceAlign, OffsetFactor),
                             Call.isVolatile());
}

void Expander::write(Value *Data, Value *Offset, uint64_t OffsetFactor) {
  B.CreateAlignedStore(Data, addOffset(B, Dest, Offset),
                       commonAlignment(DestAlign, OffsetFactor),
                       Call.isVolatile());
}

void Expander::emitPieces(ArrayRef<Piece> Pieces, bool MayOverlap) {
  // Loads go out in batches, to overlap their latencies and to be merged.
  constexpr size_t BatchSize = 16;
  Type *IndexTy = DL.getIndexType(Dest->getType());
  while (!Pieces.empty()) {
    ArrayRef<Piece> Batch = MayOverlap ? Pieces : Pieces.take_front(BatchSize);
    Pieces = Pieces.drop_front(Batch.size());
    SmallVector<Value *> Data;
    for (Piece P : Batch)
      Data.push_back(read(P.Ty, ConstantInt::get(IndexTy, P.Offset), P.Offset));
    for (auto [P, Value] : zip(Batch, Data))
      write(Value, ConstantInt::get(IndexTy, P.Offset), P.Offset);
  }
}

/// Copies the bytes [Begin, End), both multiples of the size of \p Ty.
void Expander::emitLoop(Type *Ty, Value *Begin, Value *End, bool Backward) {
  Value *HasWork = B.CreateICmpNE(Begin, End);
  if (HasWork == B.getFalse())
    return;
  Instruction *Next = &*B.GetInsertPoint();
  BasicBlock *Before = Next->getParent();
  BasicBlock *After = Before->splitBasicBlock(Next, "copy.done");
  BasicBlock *Loop =
      BasicBlock::Create(B.getContext(), "copy", After->getParent(), After);
  Before->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Before);
  if (HasWork == B.getTrue())
    B.CreateBr(Loop);
  else
    B.CreateCondBr(HasWork, Loop, After);

  B.SetInsertPoint(Loop);
  uint64_t Size = DL.getTypeStoreSize(Ty);
  Value *Step = ConstantInt::get(End->getType(), Size);
  PHINode *Position = B.CreatePHI(End->getType(), 2);
  Value *Moved = Backward ? B.CreateNUWSub(Position, Step)
                          : B.CreateNUWAdd(Position, Step);
  Position->addIncoming(Backward ? End : Begin, Before);
  Position->addIncoming(Moved, Loop);
  Value *Offset = Backward ? Moved : Position;
  write(read(Ty, Offset, Size), Offset, Size);
  B.CreateCondBr(B.CreateICmpNE(Moved, Backward ? Begin : End), Loop, After);
  B.SetInsertPoint(After, After->begin());
}

/// The bulk goes in the widest pieces, and the rest in narrower ones.
void Expander::emitLoops(bool Backward) {
  Value *Length =
      B.CreateZExtOrTrunc(Call.getLength(), DL.getIndexType(Dest->getType()));
  Type *Wide = getWidestType(getAlignment(), 16);
  int64_t Size = DL.getTypeStoreSize(Wide);
  Value *Bulk =
      B.CreateAnd(Length, ConstantInt::getSigned(Length->getType(), -Size));
  auto EmitRest = [&] {
    if (auto *Known = dyn_cast<ConstantInt>(Length)) {
      SmallVector<Piece> Pieces;
      addUntypedPieces(cast<ConstantInt>(Bulk)->getZExtValue(),
                       Known->getZExtValue(), Pieces);
      emitPieces(Pieces, /*MayOverlap=*/true);
    } else if (Size > 1) {
      emitLoop(B.getInt8Ty(), Bulk, Length, Backward);
    }
  };
  if (Backward)
    EmitRest();
  emitLoop(Wide, Constant::getNullValue(Length->getType()), Bulk, Backward);
  if (!Backward)
    EmitRest();
}

/// Null when the two cannot overlap.
Value *Expander::isDestAboveSource() {
  const Value *To = getUnderlyingObject(Dest);
  const Value *From = getUnderlyingObject(Source);
  if (To != From && isIdentifiedObject(To) && isIdentifiedObject(From))
    return nullptr;
  if (Dest->getType() == Source->getType())
    return B.CreateICmpUGT(Dest, Source);

  // Only the flat address space overlaps the others.
  bool IsShader = Gen::isShaderTriple(Call.getModule()->getTargetTriple());
  Type *Flat = B.getPtrTy(IsShader ? 0 : Gen::AddressSpace::Generic);
  if (Dest->getType() != Flat && Source->getType() != Flat)
    return nullptr;
  Value *FlatDest = B.CreateAddrSpaceCast(Dest, Flat);
  return B.CreateICmpUGT(FlatDest, B.CreateAddrSpaceCast(Source, Flat));
}

void Expander::expand() {
  bool IsMove = isa<MemMoveInst>(Call);
  auto *Length = dyn_cast<ConstantInt>(Call.getLength());
  if (Length && Length->getValue().ule(MaxUnrolledBytes)) {
    SmallVector<Piece> Pieces = splitByType(Length->getZExtValue());
    if (Pieces.size() > MaxPieces) {
      Pieces.clear();
      addUntypedPieces(0, Length->getZExtValue(), Pieces);
    }
    if (Pieces.size() <= (IsMove ? MaxPieces / 2 : MaxPieces))
      return emitPieces(Pieces, IsMove);
  }

  Value *MustGoBackward = IsMove ? isDestAboveSource() : nullptr;
  if (!MustGoBackward)
    return emitLoops(/*Backward=*/false);
  Instruction *Backward, *Forward;
  SplitBlockAndInsertIfThenElse(MustGoBackward, &Call, &Backward, &Forward);
  for (Instruction *End : {Backward, Forward}) {
    B.SetInsertPoint(End);
    emitLoops(End == Backward);
  }
}

PreservedAnalyses Gen::ExpandMemIntrinsicsPass::run(Function &F,
                                                    FunctionAnalysisManager &) {
  SmallVector<MemIntrinsic *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<MemIntrinsic>(&I))
      Calls.push_back(Call);
  for (MemIntrinsic *Call : Calls) {
    Expander(*Call).expand();
    Call->eraseFromParent();
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
