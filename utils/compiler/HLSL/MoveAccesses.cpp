// Follows each pointer into a buffer through Clang's unoptimised IR, and moves
// the accesses that it finds to the buffer's layout. Clang may thus emit any
// expression as if the buffer were its own memory.
//
//   struct { float3 a; float b; }:  load (ptradd p, 16)  =>  load (ptradd p,
//   12)

#include "MoveAccesses.h"
#include "Layout.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::Gen;

/// The copy of a longer array is a loop.
static constexpr uint64_t MaxUnrolledBytes = 1024;

/// An offset past the end of any cbuffer.
static constexpr uint64_t FarBytes = 1 << 24;

namespace {
/// A part of an object in a buffer.
struct Part {
  const Layout *Type;
  /// It lies Offset bytes after Base.
  Value *Base;
  Align BaseAlignment;
  int64_t Offset = 0;

  Value *getAddress(IRBuilderBase &B) const {
    return Offset ? B.CreatePtrAdd(Base, B.getInt32(Offset)) : Base;
  }
  Align getAlignment() const { return commonAlignment(BaseAlignment, Offset); }

  Part at(const Layout &Inner, int64_t Bytes) const {
    return {&Inner, Base, BaseAlignment, Offset + Bytes};
  }
  /// The element that is \p Index strides further on.
  Part step(IRBuilderBase &B, Value *Index, uint64_t Stride) const {
    Value *Bytes = B.CreateMul(B.CreateSExtOrTrunc(Index, B.getInt32Ty()),
                               B.getInt32(Stride));
    return {Type, B.CreatePtrAdd(Base, Bytes),
            commonAlignment(BaseAlignment, Stride), Offset};
  }
};

/// Copies or fills a part of a buffer, and leaves its padding alone.
struct Transfer {
  MemIntrinsic &Call;
  bool IsWrite;
  IRBuilder<> B;

  /// \p Other is the matching address on the side that has Clang's layout, and
  /// \p Begin and \p End are Clang's offsets in \p P.
  void emit(const Part &P, int64_t Begin, int64_t End, Value *Other);
  void emitRun(const Part &P, uint64_t Size, Value *Other);
  void emitLoop(const Part &Array, Value *Other);
};
} // namespace

/// Where a pointer of Clang's leads: ClangOffset bytes into a part.
struct AccessMover::Place : Part {
  int64_t ClangOffset;
  bool IsConstant;

  /// Narrows the part to the member or element that holds the place.
  bool enter() {
    Part &Whole = *this;
    if (const Layout *Element = Type->Element; Element && Element->ClangSize) {
      int64_t Size = Element->ClangSize;
      int64_t Index = divideFloorSigned(ClangOffset, Size);
      ClangOffset -= Index * Size;
      Whole = at(*Element, Index * int64_t(Type->Stride));
      return true;
    }
    if (Type->Members.empty())
      return false;
    const Layout::Member *Inner = std::prev(partition_point(
        drop_begin(Type->Members), [&](const Layout::Member &Next) {
          return int64_t(Next.ClangOffset) <= ClangOffset;
        }));
    ClangOffset -= Inner->ClangOffset;
    Whole = at(*Inner->Type, Inner->Offset);
    return true;
  }

  /// Adds \p Index times \p Scale of Clang's bytes.
  bool index(IRBuilderBase &B, Value *Index, uint64_t Scale) {
    Part &Whole = *this;
    do {
      const Layout &Array = *Type;
      if (Array.Element && Scale == Array.Element->ClangSize && enter()) {
        // With this bound no offset wraps, and so neighbours can merge.
        if (IsConstant && Array.Stride && !Array.IsVector && !Array.IsMatrix)
          Index = B.CreateBinaryIntrinsic(
              Intrinsic::umin, B.CreateSExtOrTrunc(Index, B.getInt32Ty()),
              B.getInt32(std::max(Array.Count, FarBytes / Array.Stride)));
        Whole = step(B, Index, Array.Stride);
        return true;
      }
      // One index runs through all the columns of a matrix.
      if (Array.IsMatrix && Scale == Array.Element->Element->Size) {
        const Layout &Column = *Array.Element;
        Index = B.CreateAdd(B.CreateSExtOrTrunc(Index, B.getInt32Ty()),
                            B.getInt32(std::exchange(ClangOffset, 0) / Scale));
        Value *Rows = B.getInt32(Column.Count);
        Whole = at(*Column.Element, 0);
        if (Array.DenseSize) {
          Whole = step(B, Index, Scale);
          return true;
        }
        Whole = step(B, B.CreateUDiv(Index, Rows), Array.Stride);
        Whole = step(B, B.CreateURem(Index, Rows), Column.Stride);
        return true;
      }
    } while (enter());
    return false;
  }

  /// The scalar that is \p Bytes further on, if it has \p Size bytes.
  std::optional<Part> getScalar(uint64_t Bytes, uint64_t Size) const {
    Place P = *this;
    P.ClangOffset += Bytes;
    if (P.ClangOffset && Type->isScalar())
      return std::nullopt;
    while (P.enter())
      ;
    if (!P.Type->isScalar() || P.Type->Size != Size)
      return std::nullopt;
    // Only a constant index that is out of bounds leaves an offset.
    return P.at(*P.Type, P.ClangOffset);
  }
};

static bool hasOnlyWideScalars(const Layout &L) {
  if (L.Element)
    return hasOnlyWideScalars(*L.Element);
  return L.Size >= 4 && all_of(L.Members, [](const Layout::Member &Inner) {
           return hasOnlyWideScalars(*Inner.Type);
         });
}

void Transfer::emitRun(const Part &P, uint64_t Size, Value *Other) {
  Value *Address = P.getAddress(B);
  // All that Clang's layout promises is that each scalar is aligned.
  Align Least(hasOnlyWideScalars(*P.Type) ? 4 : 2);
  if (auto *Fill = dyn_cast<MemSetInst>(&Call))
    B.CreateMemSet(Address, Fill->getValue(), Size, P.getAlignment());
  else if (IsWrite)
    B.CreateMemCpy(Address, P.getAlignment(), Other, Least, Size);
  else
    B.CreateMemCpy(Other, Least, Address, P.getAlignment(), Size);
}

void Transfer::emitLoop(const Part &Array, Value *Other) {
  const Layout &Element = *Array.Type->Element;
  Instruction *After = &*B.GetInsertPoint();
  auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
      B.getInt32(Array.Type->Count), After->getIterator());
  B.SetInsertPoint(Body);
  Type *Bytes = ArrayType::get(B.getInt8Ty(), Element.ClangSize);
  emit(Array.at(Element, 0).step(B, Index, Array.Type->Stride), 0,
       Element.ClangSize, B.CreateGEP(Bytes, Other, Index));
  B.SetInsertPoint(After);
}

void Transfer::emit(const Part &P, int64_t Begin, int64_t End, Value *Other) {
  const Layout &L = *P.Type;
  auto GetOther = [&](int64_t Offset) {
    return Offset == Begin ? Other
                           : B.CreatePtrAdd(Other, B.getInt32(Offset - Begin));
  };
  auto EmitInner = [&](const Layout &Inner, int64_t Offset, int64_t Start) {
    int64_t From = std::max(Begin, Start);
    int64_t To = std::min<int64_t>(End, Start + Inner.ClangSize);
    if (From < To)
      emit(P.at(Inner, Offset), From - Start, To - Start, GetOther(From));
  };

  if (L.DenseSize) {
    End = std::min<int64_t>(End, L.DenseSize);
    if (Begin < End)
      emitRun(P.at(L, Begin), End - Begin, Other);
  } else if (!L.Element) {
    for (const Layout::Member &Inner : L.Members)
      EmitInner(*Inner.Type, Inner.Offset, Inner.ClangOffset);
  } else if (Begin == 0 && End == int64_t(L.ClangSize) &&
             L.ClangSize > MaxUnrolledBytes) {
    emitLoop(P, Other);
  } else if (int64_t Size = L.Element->ClangSize) {
    for (int64_t I = Begin / Size; I * Size < End; ++I)
      EmitInner(*L.Element, I * L.Stride, I * Size);
  }
}

static void markConstant(Instruction &Load) {
  Load.setMetadata(LLVMContext::MD_invariant_load,
                   MDNode::get(Load.getContext(), {}));
}

/// Makes \p Access, a load or a store, reach \p Scalars.
static void moveAccess(Instruction &Access, Use &Pointer,
                       ArrayRef<Part> Scalars, bool IsConstant) {
  IRBuilder<> B(&Access);
  const Part &First = Scalars.front();
  if (all_of(enumerate(Scalars), [&](const auto &Entry) {
        return uint64_t(Entry.value().Offset - First.Offset) ==
               Entry.index() * First.Type->Size;
      })) {
    Pointer.set(First.getAddress(B));
    setLoadStoreAlignment(&Access, First.getAlignment());
    if (IsConstant)
      markConstant(Access);
    return;
  }

  Type *Ty = getLoadStoreType(&Access);
  Value *Result = PoisonValue::get(Ty);
  for (auto [Index, Scalar] : enumerate(Scalars)) {
    Value *Address = Scalar.getAddress(B);
    if (isa<StoreInst>(Access)) {
      B.CreateAlignedStore(B.CreateExtractElement(Access.getOperand(0), Index),
                           Address, Scalar.getAlignment());
      continue;
    }
    LoadInst *Load = B.CreateAlignedLoad(Ty->getScalarType(), Address,
                                         Scalar.getAlignment());
    if (IsConstant)
      markConstant(*Load);
    Result = B.CreateInsertElement(Result, Load, Index);
  }
  if (isa<LoadInst>(Access))
    Access.replaceAllUsesWith(Result);
  Access.eraseFromParent();
}

/// Clang keeps `this` and each reference in a variable that it writes once.
static bool forwardPointer(StoreInst &Store) {
  auto *Variable = dyn_cast<AllocaInst>(Store.getPointerOperand());
  if (!Variable || any_of(Variable->users(), [&](User *U) {
        return U != &Store && !isa<LoadInst, LifetimeIntrinsic>(U);
      }))
    return false;
  for (User *U : make_early_inc_range(Variable->users()))
    if (auto *Load = dyn_cast<LoadInst>(U)) {
      Load->replaceAllUsesWith(Store.getValueOperand());
      Load->eraseFromParent();
    }
  Store.eraseFromParent();
  return true;
}

bool AccessMover::inlineCall(CallInst &Call) {
  if (!Recursive) {
    Recursive.emplace();
    CallGraph Graph(M);
    for (auto SCC = scc_begin(&Graph); !SCC.isAtEnd(); ++SCC)
      if (SCC.hasCycle())
        for (CallGraphNode *Node : *SCC)
          Recursive->insert(Node->getFunction());
  }
  InlineFunctionInfo Info;
  return !Recursive->contains(Call.getCalledFunction()) &&
         InlineFunction(Call, Info).isSuccess();
}

bool AccessMover::moveIndexing(GetElementPtrInst &GEP, Place P) {
  IRBuilder<> B(&GEP);
  const DataLayout &DL = M.getDataLayout();
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    auto *Known = dyn_cast<ConstantInt>(It.getOperand());
    if (StructType *Struct = It.getStructTypeOrNull())
      P.ClangOffset +=
          DL.getStructLayout(Struct)->getElementOffset(Known->getZExtValue());
    else if (Known)
      P.ClangOffset += Known->getSExtValue() *
                       It.getSequentialElementStride(DL).getFixedValue();
    else if (!P.index(B, It.getOperand(), It.getSequentialElementStride(DL)))
      return false;
  }
  move(GEP, P);
  return true;
}

bool AccessMover::moveUse(Use &U, const Place &P) {
  auto &I = *cast<Instruction>(U.getUser());
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return moveIndexing(*GEP, P);
  if (isa<AddrSpaceCastInst>(I)) {
    move(I, P);
    return true;
  }
  if (isa<StoreInst>(I) && U.getOperandNo() == 0)
    return forwardPointer(cast<StoreInst>(I));

  bool IsWrite = isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) ||
                 (isa<MemIntrinsic>(I) && U.getOperandNo() == 0);
  if (IsWrite && P.IsConstant) {
    Fail(I, /*WritesConstant=*/true);
    U.set(PoisonValue::get(U->getType()));
    return true;
  }
  if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
    auto *Length = dyn_cast<ConstantInt>(Call->getLength());
    if (!Length || P.ClangOffset < 0)
      return false;
    Value *Other = Call->getArgOperand(IsWrite && isa<MemTransferInst>(Call));
    if (isa<MemSetInst>(Call))
      Other = PoisonValue::get(Other->getType());
    Transfer{*Call, IsWrite, IRBuilder<>(Call)}.emit(
        P, P.ClangOffset, P.ClangOffset + Length->getSExtValue(), Other);
    Call->eraseFromParent();
    return true;
  }
  if (auto *Call = dyn_cast<CallInst>(&I))
    return inlineCall(*Call);
  if (!IsWrite && !isa<LoadInst>(I))
    return false;

  bool IsPlain = isa<LoadInst, StoreInst>(I);
  Type *Ty = IsPlain ? getLoadStoreType(&I) : I.getOperand(1)->getType();
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  uint64_t Size = Ty->getScalarSizeInBits() / 8;
  SmallVector<Part, 4> Scalars;
  for (unsigned N : seq(Vector ? Vector->getNumElements() : 1)) {
    std::optional<Part> Scalar = P.getScalar(N * Size, Size);
    if (!Scalar)
      return false;
    Scalars.push_back(*Scalar);
  }
  if (IsPlain) {
    moveAccess(I, U, Scalars, P.IsConstant);
  } else {
    IRBuilder<> B(&I);
    U.set(Scalars.front().getAddress(B));
  }
  return true;
}

void AccessMover::move(Instruction &Pointer, const Place &P) {
  while (!Pointer.use_empty())
    if (Use &U = *Pointer.use_begin(); !moveUse(U, P)) {
      Fail(*cast<Instruction>(U.getUser()), /*WritesConstant=*/false);
      U.set(PoisonValue::get(Pointer.getType()));
    }
  Pointer.eraseFromParent();
}

Instruction *AccessMover::addObject(IRBuilderBase &B, Value *Address, Type *Ty,
                                    const Object &What) {
  auto *Signature =
      FunctionType::get(Ty, {Address->getType(), B.getInt32Ty()}, false);
  if (!Marker)
    Marker = Function::Create(Signature, GlobalValue::ExternalLinkage, "", M);
  Objects.push_back(What);
  return B.CreateCall(Signature, Marker,
                      {Address, B.getInt32(Objects.size() - 1)});
}

void AccessMover::run() {
  if (!Marker)
    return;
  while (!Marker->use_empty()) {
    auto *Call = cast<CallInst>(Marker->user_back());
    const Object &What =
        Objects[cast<ConstantInt>(Call->getArgOperand(1))->getZExtValue()];
    move(*Call, {{What.Type, Call->getArgOperand(0), What.Alignment},
                 /*ClangOffset=*/0,
                 What.IsConstant});
  }
  std::exchange(Marker, nullptr)->eraseFromParent();
}
