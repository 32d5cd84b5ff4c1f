// gen-scalarize: breaks vectors and aggregates into their scalars, since each
// scalar is already a vector across the lanes. Vectors remain only where memory
// or a call takes or gives them.

#include "IR/Legalize/Expansion.h"
#include "IR/Legalize/ValueSplitter.h"
#include "IR/Passes.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class Scalarizer final : public ValueSplitter {
  bool isSplit(llvm::Type *Ty) const override {
    return isa<FixedVectorType>(Ty) || Ty->isAggregateType();
  }
  Parts decompose(Value *V) override;
  Value *compose(llvm::Type *Ty, ArrayRef<Value *> Pieces) override;
  std::optional<Parts> rewrite(Instruction &I) override;

  void forEachAccess(llvm::Type *Ty, uint64_t Offset,
                     function_ref<void(llvm::Type *, uint64_t)> Access);
  llvm::Type *getMemoryType(llvm::Type *Ty);
  Value *getAddress(Value *Base, uint64_t Offset);
  Parts rewriteLoad(LoadInst &Load);
  void rewriteStore(StoreInst &Store);
  Parts reinterpret(ArrayRef<Value *> Source, llvm::Type *Ty);
  Parts rewriteElementwise(Instruction &I);
  Parts rewriteElementAccess(Instruction &I);
  Parts rewriteShuffle(ShuffleVectorInst &Shuffle);
  Parts rewriteMemberAccess(Instruction &I, ArrayRef<unsigned> Indices);
  Parts rewriteElementwiseCall(IntrinsicInst &Call);
  Value *reduce(IntrinsicInst &Call);
  Parts compress(IntrinsicInst &Call);
  std::optional<Parts> rewriteIntrinsic(IntrinsicInst &Call);

public:
  using ValueSplitter::ValueSplitter;
};
} // namespace

using Parts = ValueSplitter::Parts;

static unsigned countMembers(llvm::Type *Ty) {
  return Ty->isStructTy() ? Ty->getStructNumElements()
                          : Ty->getArrayNumElements();
}

static unsigned countScalars(llvm::Type *Ty) {
  if (Ty->isArrayTy())
    return countMembers(Ty) * countScalars(Ty->getArrayElementType());
  if (!Ty->isStructTy())
    return getLength(Ty);
  unsigned Count = 0;
  for (llvm::Type *Member : Ty->subtypes())
    Count += countScalars(Member);
  return Count;
}

Parts Scalarizer::decompose(Value *V) {
  Parts Result;
  if (V->getType()->isAggregateType())
    for (unsigned Index : seq(countMembers(V->getType())))
      Result.append(decompose(B.CreateExtractValue(V, Index)));
  else
    for (unsigned Index : seq(getLength(V->getType())))
      Result.push_back(getElement(B, V, Index));
  return Result;
}

Value *Scalarizer::compose(llvm::Type *Ty, ArrayRef<Value *> Pieces) {
  if (!Ty->isAggregateType())
    return isSplit(Ty) ? createVector(B, Pieces) : Pieces[0];
  Value *Whole = PoisonValue::get(Ty);
  for (unsigned Index : seq(countMembers(Ty))) {
    llvm::Type *Member = ExtractValueInst::getIndexedType(Ty, Index);
    unsigned Count = countScalars(Member);
    Whole = B.CreateInsertValue(
        Whole, compose(Member, Pieces.take_front(Count)), Index);
    Pieces = Pieces.drop_front(Count);
  }
  return Whole;
}

/// Calls \p Access for each scalar or vector of \p Ty that moves as a whole.
void Scalarizer::forEachAccess(
    llvm::Type *Ty, uint64_t Offset,
    function_ref<void(llvm::Type *, uint64_t)> Access) {
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [Index, Member] : enumerate(Struct->elements()))
      forEachAccess(
          Member, Offset + DL.getStructLayout(Struct)->getElementOffset(Index),
          Access);
  } else if (Ty->isArrayTy() ||
             (Ty->isVectorTy() && Ty->isPtrOrPtrVectorTy())) {
    llvm::Type *Element = Ty->getContainedType(0);
    for (unsigned Index :
         seq(Ty->isArrayTy() ? countMembers(Ty) : getLength(Ty)))
      forEachAccess(Element, Offset + Index * DL.getTypeAllocSize(Element),
                    Access);
  } else {
    Access(Ty, Offset);
  }
}

/// A vector of odd elements is packed in memory like one integer, and
/// no vector of bfloats may remain.
llvm::Type *Scalarizer::getMemoryType(llvm::Type *Ty) {
  llvm::Type *Element = Ty->getScalarType();
  if (getLength(Ty) == 1)
    return Element;
  if (Element->isBFloatTy())
    return getIntegerType(Ty);
  return Element->isIntegerTy(1) || isOddInteger(Element)
             ? B.getIntNTy(Ty->getPrimitiveSizeInBits())
             : Ty;
}

Value *Scalarizer::getAddress(Value *Base, uint64_t Offset) {
  return Offset ? B.CreateInBoundsPtrAdd(Base, B.getInt64(Offset)) : Base;
}

static constexpr unsigned AccessMetadata[] = {
    LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
    LLVMContext::MD_invariant_load, LLVMContext::MD_nontemporal};

Parts Scalarizer::rewriteLoad(LoadInst &Load) {
  Parts Result;
  forEachAccess(Load.getType(), 0, [&](llvm::Type *Ty, uint64_t Offset) {
    LoadInst *Piece = B.CreateAlignedLoad(
        getMemoryType(Ty), getAddress(Load.getPointerOperand(), Offset),
        commonAlignment(Load.getAlign(), Offset), Load.isVolatile());
    Piece->setAtomic(Load.getOrdering(), Load.getSyncScopeID());
    Piece->copyMetadata(Load, AccessMetadata);
    Result.append(reinterpret(decompose(Piece), Ty));
  });
  return Result;
}

void Scalarizer::rewriteStore(StoreInst &Store) {
  Parts All = getParts(Store.getValueOperand());
  ArrayRef<Value *> Rest = All;
  forEachAccess(
      Store.getValueOperand()->getType(), 0,
      [&](llvm::Type *Ty, uint64_t Offset) {
        llvm::Type *Stored = getMemoryType(Ty);
        Value *Data = compose(
            Stored, reinterpret(Rest.take_front(getLength(Ty)), Stored));
        Rest = Rest.drop_front(getLength(Ty));
        StoreInst *Piece = B.CreateAlignedStore(
            Data, getAddress(Store.getPointerOperand(), Offset),
            commonAlignment(Store.getAlign(), Offset), Store.isVolatile());
        Piece->setAtomic(Store.getOrdering(), Store.getSyncScopeID());
        Piece->copyMetadata(Store, AccessMetadata);
      });
}

/// The scalars of a bitcast to \p Ty.
Parts Scalarizer::reinterpret(ArrayRef<Value *> Source, llvm::Type *Ty) {
  llvm::Type *Element = Ty->getScalarType();
  unsigned From = Source[0]->getType()->getScalarSizeInBits();
  unsigned To = Element->getScalarSizeInBits();
  Parts Result;
  for (unsigned Index : seq(getLength(Ty))) {
    if (From == To) {
      Result.push_back(B.CreateBitCast(Source[Index], Element));
      continue;
    }
    Value *Bits = nullptr;
    unsigned Start = Index * To;
    for (unsigned Part = Start / From; Part * From < Start + To; ++Part) {
      Value *Piece = createBits(B, Source[Part]);
      // The bits of an undefined neighbour must not spoil the rest.
      if (isa<UndefValue>(Piece))
        Piece = Constant::getNullValue(Piece->getType());
      if (Part * From < Start)
        Piece = B.CreateLShr(Piece, Start - Part * From);
      Piece = B.CreateZExtOrTrunc(Piece, B.getIntNTy(To));
      if (Part * From > Start)
        Piece = B.CreateShl(Piece, Part * From - Start);
      Bits = Bits ? B.CreateOr(Bits, Piece, "", /*IsDisjoint=*/true) : Piece;
    }
    Result.push_back(B.CreateBitCast(Bits, Element));
  }
  return Result;
}

Parts Scalarizer::rewriteElementwise(Instruction &I) {
  SmallVector<Parts, 3> Operands;
  for (Value *Operand : I.operands())
    Operands.push_back(getParts(Operand));
  Parts Result = decompose(PoisonValue::get(I.getType()));
  for (auto [Index, Part] : enumerate(Result)) {
    Instruction *Copy = I.clone();
    Copy->mutateType(Part->getType());
    for (auto [Operand, Pieces] : zip(Copy->operands(), Operands))
      Operand = Pieces[Pieces.size() == 1 ? 0 : Index];
    Part = B.Insert(Copy);
  }
  return Result;
}

/// extractelement and insertelement.
Parts Scalarizer::rewriteElementAccess(Instruction &I) {
  Parts Elements = getParts(I.getOperand(0));
  Value *Index = I.getOperand(I.getNumOperands() - 1);
  Value *Inserted = isa<InsertElementInst>(I) ? I.getOperand(1) : nullptr;
  if (auto *Constant = dyn_cast<ConstantInt>(Index)) {
    if (Constant->uge(Elements.size()))
      return decompose(PoisonValue::get(I.getType()));
    Value *&Element = Elements[Constant->getZExtValue()];
    if (!Inserted)
      return {Element};
    Element = Inserted;
    return Elements;
  }
  Index = B.CreateZExtOrTrunc(Index, B.getInt32Ty());
  Value *Found = nullptr;
  for (auto [Position, Element] : enumerate(Elements)) {
    Value *Named = B.CreateICmpEQ(Index, B.getInt32(Position));
    if (Inserted)
      Element = B.CreateSelect(Named, Inserted, Element);
    else
      Found = Found ? B.CreateSelect(Named, Element, Found) : Element;
  }
  return Inserted ? Elements : Parts{Found};
}

Parts Scalarizer::rewriteShuffle(ShuffleVectorInst &Shuffle) {
  Parts Source = getParts(Shuffle.getOperand(0)), Result;
  Source.append(getParts(Shuffle.getOperand(1)));
  for (int Index : Shuffle.getShuffleMask())
    Result.push_back(Index < 0 ? PoisonValue::get(Source[0]->getType())
                               : Source[Index]);
  return Result;
}

/// extractvalue and insertvalue.
Parts Scalarizer::rewriteMemberAccess(Instruction &I,
                                      ArrayRef<unsigned> Indices) {
  llvm::Type *Ty = I.getOperand(0)->getType();
  unsigned First = 0;
  for (unsigned Index : Indices) {
    for (unsigned Before : seq(Index))
      First += countScalars(ExtractValueInst::getIndexedType(Ty, Before));
    Ty = ExtractValueInst::getIndexedType(Ty, Index);
  }
  Parts Whole = getParts(I.getOperand(0));
  if (isa<ExtractValueInst>(I))
    return Parts(ArrayRef(Whole).slice(First, countScalars(Ty)));
  copy(getParts(I.getOperand(1)), Whole.begin() + First);
  return Whole;
}

Parts Scalarizer::rewriteElementwiseCall(IntrinsicInst &Call) {
  SmallVector<llvm::Type *> Overloads;
  Intrinsic::getIntrinsicSignature(Call.getCalledFunction(), Overloads);
  for (llvm::Type *&Ty : Overloads)
    Ty = Ty->getScalarType();
  SmallVector<Parts, 3> Operands;
  for (Value *Arg : Call.args())
    Operands.push_back(getParts(Arg));

  unsigned Length = Operands[0].size();
  Parts Result(countScalars(Call.getType()));
  for (unsigned Index : seq(Length)) {
    Parts Args;
    for (const Parts &Pieces : Operands)
      Args.push_back(Pieces[Pieces.size() == 1 ? 0 : Index]);
    CallInst *Scalar =
        B.CreateIntrinsic(Call.getIntrinsicID(), Overloads, Args);
    Scalar->copyMetadata(Call, LLVMContext::MD_fpmath);
    for (auto [Member, Part] : enumerate(decompose(Scalar)))
      Result[Member * Length + Index] = Part;
  }
  return Result;
}

Value *Scalarizer::reduce(IntrinsicInst &Call) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  Parts Elements;
  for (Value *Arg : Call.args())
    Elements.append(getParts(Arg));
  // LLVM's table of instructions lacks these two.
  unsigned Opcode = ID == Intrinsic::vector_reduce_fminimum ||
                            ID == Intrinsic::vector_reduce_fmaximum
                        ? Instruction::FCmp
                        : getArithmeticReductionInstruction(ID);
  Value *Sum = Elements[0];
  for (Value *Element : drop_begin(Elements)) {
    if (Instruction::isBinaryOp(Opcode))
      Sum = B.CreateBinOp(Instruction::BinaryOps(Opcode), Sum, Element);
    else
      Sum = B.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(ID), Sum,
                                    Element);
  }
  return Sum;
}

Parts Scalarizer::compress(IntrinsicInst &Call) {
  Parts Source = getParts(Call.getArgOperand(0));
  Parts Result = getParts(Call.getArgOperand(2));
  Value *Count = B.getInt32(0);
  for (auto [Index, Taken] : enumerate(getParts(Call.getArgOperand(1)))) {
    Value *Place = B.CreateSelect(Taken, Count, B.getInt32(-1));
    for (unsigned To : seq(Index + 1))
      Result[To] = B.CreateSelect(B.CreateICmpEQ(Place, B.getInt32(To)),
                                  Source[Index], Result[To]);
    Count = B.CreateAdd(Count, B.CreateZExt(Taken, B.getInt32Ty()));
  }
  return Result;
}

/// Reads the \p Rows rows of a matrix column by column.
static Parts transpose(ArrayRef<Value *> Elements, unsigned Rows) {
  Parts Result;
  for (int Index : createInterleaveMask(Elements.size() / Rows, Rows))
    Result.push_back(Elements[Index]);
  return Result;
}

std::optional<Parts> Scalarizer::rewriteIntrinsic(IntrinsicInst &Call) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  unsigned Length = getLength(Call.getType());
  llvm::Type *Element = Call.getType()->getScalarType();
  Parts Source = Call.arg_empty() ? Parts() : getParts(Call.getArgOperand(0));
  auto GetIndex = [&] {
    return cast<ConstantInt>(Call.getArgOperand(Call.arg_size() - 1))
        ->getZExtValue();
  };
  if (unsigned Factor = getInterleaveIntrinsicFactor(ID)) {
    for (Value *Arg : drop_begin(Call.args()))
      Source.append(getParts(Arg));
    return transpose(Source, Factor);
  }
  if (unsigned Factor = getDeinterleaveIntrinsicFactor(ID))
    return transpose(Source, Source.size() / Factor);

  Parts Result;
  switch (ID) {
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::vector_reduce_and:
  case Intrinsic::vector_reduce_or:
  case Intrinsic::vector_reduce_xor:
  case Intrinsic::vector_reduce_smin:
  case Intrinsic::vector_reduce_smax:
  case Intrinsic::vector_reduce_umin:
  case Intrinsic::vector_reduce_umax:
  case Intrinsic::vector_reduce_fadd:
  case Intrinsic::vector_reduce_fmul:
  case Intrinsic::vector_reduce_fmin:
  case Intrinsic::vector_reduce_fmax:
  case Intrinsic::vector_reduce_fminimum:
  case Intrinsic::vector_reduce_fmaximum:
    return Parts{reduce(Call)};
  case Intrinsic::vector_reverse:
    return Parts(reverse(Source));
  case Intrinsic::vector_extract:
    return Parts(ArrayRef(Source).slice(GetIndex(), Length));
  case Intrinsic::vector_insert:
    copy(getParts(Call.getArgOperand(1)), Source.begin() + GetIndex());
    return Source;
  case Intrinsic::vector_splice_left:
  case Intrinsic::vector_splice_right:
    Source.append(getParts(Call.getArgOperand(1)));
    return Parts(ArrayRef(Source).slice(
        ID == Intrinsic::vector_splice_left ? GetIndex() : Length - GetIndex(),
        Length));
  case Intrinsic::experimental_vector_compress:
    return compress(Call);
  case Intrinsic::experimental_vector_extract_last_active: {
    Value *Last = Call.getArgOperand(2);
    for (auto [Part, Active] : zip(Source, getParts(Call.getArgOperand(1))))
      Last = B.CreateSelect(Active, Part, Last);
    return Parts{Last};
  }
  case Intrinsic::stepvector:
    for (unsigned Index : seq(Length))
      Result.push_back(B.CreateZExtOrTrunc(B.getInt32(Index), Element));
    return Result;
  case Intrinsic::get_active_lane_mask: {
    Value *Left = B.CreateBinaryIntrinsic(Intrinsic::usub_sat,
                                          Call.getArgOperand(1), Source[0]);
    Left = B.CreateZExtOrTrunc(Left, B.getInt64Ty());
    for (unsigned Index : seq(Length))
      Result.push_back(B.CreateICmpUGT(Left, B.getInt64(Index)));
    return Result;
  }
  case Intrinsic::experimental_cttz_elts: {
    Value *First = B.getInt32(Source.size());
    for (unsigned Index : reverse(seq(Source.size())))
      First = B.CreateSelect(B.CreateIsNull(Source[Index]), First,
                             B.getInt32(Index));
    return Parts{B.CreateZExtOrTrunc(First, Element)};
  }
  default:
    break;
  }
  bool IsElementwise =
      isTriviallyScalarizable(ID, /*TTI=*/nullptr) ||
      is_contained({Intrinsic::ptrmask, Intrinsic::expect,
                    Intrinsic::fptrunc_round, Intrinsic::arithmetic_fence,
                    Intrinsic::sshl_sat, Intrinsic::ushl_sat,
                    Intrinsic::expect_with_probability, Intrinsic::modf,
                    Intrinsic::sincos, Intrinsic::sincospi, Intrinsic::ldexp},
                   ID);
  if (IsElementwise && Call.getArgOperand(0)->getType()->isVectorTy())
    return rewriteElementwiseCall(Call);
  return std::nullopt;
}

std::optional<Parts> Scalarizer::rewrite(Instruction &I) {
  auto IsWhole = [&](llvm::Type *Ty) {
    return Ty->isVectorTy() && !Ty->isPtrOrPtrVectorTy() &&
           getMemoryType(Ty) == Ty;
  };
  switch (I.getOpcode()) {
  case Instruction::Load:
    if (IsWhole(I.getType()))
      return std::nullopt;
    return rewriteLoad(cast<LoadInst>(I));
  case Instruction::Store:
    if (IsWhole(I.getOperand(0)->getType()))
      return std::nullopt;
    rewriteStore(cast<StoreInst>(I));
    return Parts();
  case Instruction::BitCast:
    return reinterpret(getParts(I.getOperand(0)), I.getType());
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    return rewriteElementAccess(I);
  case Instruction::ShuffleVector:
    return rewriteShuffle(cast<ShuffleVectorInst>(I));
  case Instruction::ExtractValue:
    return rewriteMemberAccess(I, cast<ExtractValueInst>(I).getIndices());
  case Instruction::InsertValue:
    return rewriteMemberAccess(I, cast<InsertValueInst>(I).getIndices());
  default:
    break;
  }
  if (isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, SelectInst,
          FreezeInst, GetElementPtrInst>(I))
    return rewriteElementwise(I);
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return rewriteIntrinsic(*Call);
  return std::nullopt;
}

PreservedAnalyses ScalarizePass::run(Function &F, FunctionAnalysisManager &) {
  // gen-check-input reports what cannot be split.
  if (any_of(instructions(F), [](Instruction &I) {
        return findUnsupportedType(I) || isa<InvokeInst, CallBrInst>(I);
      }))
    return PreservedAnalyses::all();
  return Scalarizer(F).run() ? PreservedAnalyses::none()
                             : PreservedAnalyses::all();
}
