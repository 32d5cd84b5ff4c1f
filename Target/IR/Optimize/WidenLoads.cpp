// Replaces loads that lie close together by one that covers them, holes
// included, where the first of them was.
//
// gen-widen-loads takes loads in one block, so all that it reads lies between
// two bytes of one object. gen-load-records takes the members of one structure,
// even from later branches: a program that names a member has the whole of it.
// Only a front end's GEPs tell that, so gen-mark-records notes it on the loads.
//
// Another work-item may be writing the bytes that are added. Unless the kernel
// only reads the buffer, they are therefore whole dwords, which nothing uses.
// The optimiser would compute with them, so gen-load-constant-records, which
// runs before it, leaves other buffers alone.

#include "Base/Intrinsics.h"
#include "IR/Optimize/MemoryAccess.h"
#include "IR/Optimize/Motion.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr size_t MaxCandidates = 16;
/// The Extent of the structure around a load.
static constexpr StringLiteral RecordMD = "gen.record";

namespace {
/// Bytes, counted from the address of a load.
struct Extent {
  int64_t Begin, End;

  int64_t size() const { return End - Begin; }
  bool contains(Extent E) const { return Begin <= E.Begin && E.End <= End; }
  Extent operator+(int64_t Offset) const {
    return {Begin + Offset, End + Offset};
  }
  Extent join(Extent E) const {
    return {std::min(Begin, E.Begin), std::max(End, E.End)};
  }
};

struct Cluster {
  const Value *Object;
  /// Each with its offset from the first, which dominates the others.
  SmallVector<std::pair<LoadInst *, int64_t>, 4> Loads;
  Extent Used;
  /// The structure around the first.
  std::optional<Extent> Record;

  LoadInst &getLeader() const { return *Loads.front().first; }
};

class Widener {
  Function &F;
  FunctionAnalysisManager &FAM;
  SmallVector<Cluster, 0> Clusters;

  bool join(Cluster &C, LoadInst &Load);
  void add(LoadInst &Load);

public:
  Widener(Function &F, FunctionAnalysisManager &FAM) : F(F), FAM(FAM) {}
  PreservedAnalyses run(bool OnlyRecords, bool MayBeWritten);
};
} // namespace

static int64_t getBytes(const LoadInst &Load) {
  return Load.getDataLayout().getTypeStoreSize(Load.getType());
}

static LoadInst *getCandidate(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  llvm::Type *Ty = I.getType();
  bool Suits = Load && Load->isSimple() && !Ty->isScalableTy() &&
               is_contained({AddressSpace::Global, AddressSpace::Constant},
                            Load->getPointerAddressSpace()) &&
               (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy()) &&
               is_contained({8u, 16u, 32u, 64u}, Ty->getScalarSizeInBits());
  return Suits ? Load : nullptr;
}

static std::optional<Extent> getRecord(const LoadInst &Load) {
  const MDNode *Bounds = Load.getMetadata(RecordMD);
  if (!Bounds || Bounds->getNumOperands() != 2)
    return std::nullopt;
  auto *Begin =
      mdconst::dyn_extract_or_null<ConstantInt>(Bounds->getOperand(0));
  auto *End = mdconst::dyn_extract_or_null<ConstantInt>(Bounds->getOperand(1));
  if (!Begin || !End)
    return std::nullopt;
  return Extent{Begin->getSExtValue(), End->getSExtValue()};
}

bool Widener::join(Cluster &C, LoadInst &Load) {
  LoadInst &Leader = C.getLeader();
  bool InOneBlock = Leader.getParent() == Load.getParent();
  if (!InOneBlock &&
      (!C.Record ||
       !FAM.getResult<DominatorTreeAnalysis>(F).dominates(&Leader, &Load)))
    return false;
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  std::optional<APInt> Distance =
      SE.computeConstantDifference(SE.getSCEV(Load.getPointerOperand()),
                                   SE.getSCEV(Leader.getPointerOperand()));
  if (!Distance || Distance->abs().uge(WideMessageBytes))
    return false;
  int64_t Offset = Distance->getSExtValue();
  Extent Own = Extent{0, getBytes(Load)} + Offset, Both = C.Used.join(Own);
  std::optional<Extent> Record = C.Record;
  if (std::optional<Extent> Around = getRecord(Load);
      !Record && Around && (*Around + Offset).contains(Both))
    Record = *Around + Offset;

  // Outside a record, a hole must not cost a message.
  auto CountMessages = [](Extent E) {
    return divideCeil(E.size(), MessageBytes);
  };
  bool Fits = Record ? Record->contains(Both)
                     : Both.size() <= C.Used.size() + Own.size() ||
                           CountMessages(Both) <
                               CountMessages(C.Used) + CountMessages(Own);
  if (!Fits || Both.size() > WideMessageBytes ||
      !canCross(Load, Leader, Load, FAM.getResult<AAManager>(F)))
    return false;
  C.Loads.push_back({&Load, Offset});
  C.Used = Both;
  C.Record = Record;
  return true;
}

void Widener::add(LoadInst &Load) {
  const Value *Object = getUnderlyingObject(Load.getPointerOperand());
  for (Cluster &C : MutableArrayRef(Clusters).take_back(MaxCandidates))
    if (C.Object == Object && join(C, Load))
      return;
  Clusters.push_back(
      {Object, {{&Load, 0}}, {0, getBytes(Load)}, getRecord(Load)});
}

static void widen(const Cluster &C) {
  LoadInst &Leader = C.getLeader();
  Extent Span = C.Used;
  // A longer run takes two messages, unless it has the full length.
  if (C.Record && Span.size() > MessageBytes) {
    int64_t Begin = Span.Begin;
    while (Begin + WideMessageBytes > C.Record->End && Begin > C.Record->Begin)
      Begin -= 4;
    if (Extent Full = Extent{0, WideMessageBytes} + Begin;
        C.Record->contains(Full) && Full.contains(Span))
      Span = Full;
  }
  Align Alignment;
  unsigned ElementBytes = 8;
  for (auto [Load, Offset] : C.Loads) {
    // What a branch that is not taken says of the alignment need not hold.
    if (Load->getParent() == Leader.getParent())
      Alignment = std::max(
          Alignment, commonAlignment(Load->getAlign(), Span.Begin - Offset));
    ElementBytes =
        MinAlign(ElementBytes, (Load->getType()->getScalarSizeInBits() / 8) |
                                   (Offset - Span.Begin));
  }
  Extent Dwords = Extent{0, int64_t(alignTo(Span.size(), 4))} + Span.Begin;
  if (Alignment >= 4 && (C.Record ? *C.Record : Span).contains(Dwords)) {
    Span = Dwords;
    ElementBytes = std::max(ElementBytes, 4u);
  }
  ElementBytes = MinAlign(ElementBytes, Span.size());

  IRBuilder<> B(&Leader);
  Value *Wide = B.CreateAlignedLoad(
      FixedVectorType::get(B.getIntNTy(8 * ElementBytes),
                           Span.size() / ElementBytes),
      B.CreatePtrAdd(Leader.getPointerOperand(), B.getInt64(Span.Begin)),
      Alignment);
  for (auto [Load, Offset] : C.Loads) {
    B.SetInsertPoint(Load);
    Load->replaceAllUsesWith(
        extractBytes(B, Wide, Offset - Span.Begin, Load->getType()));
    Load->eraseFromParent();
  }
}

PreservedAnalyses Widener::run(bool OnlyRecords, bool MayBeWritten) {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      if (LoadInst *Load = getCandidate(I);
          Load && ((MayBeWritten && Load->getAlign() >= 4 &&
                    getBytes(*Load) % 4 == 0) ||
                   isOnlyRead(Load->getPointerOperand())))
        add(*Load);
  erase_if(Clusters, [&](const Cluster &C) {
    return (OnlyRecords && !C.Record) || all_of(C.Loads, [&](auto Entry) {
             return !Entry.second && getBytes(*Entry.first) == C.Used.size();
           });
  });
  for_each(Clusters, widen);
  return Clusters.empty() ? PreservedAnalyses::all()
                          : PreservedAnalyses::allInSet<CFGAnalyses>();
}

/// The size of \p Ty without a last member that is an array or a union, which
/// programs allocate as long as they need.
static int64_t getCertainBytes(llvm::Type *Ty, const DataLayout &DL) {
  auto *Struct = dyn_cast<StructType>(Ty);
  if (!Struct)
    return Ty->isArrayTy() ? 0 : DL.getTypeStoreSize(Ty).getKnownMinValue();
  if (!Struct->getNumElements() ||
      (Struct->hasName() && Struct->getName().starts_with("union.")))
    return 0;
  llvm::Type *Last = Struct->elements().back();
  int64_t Bytes = getCertainBytes(Last, DL);
  if (Bytes && DL.getTypeStoreSize(Last) == TypeSize::getFixed(Bytes))
    return DL.getTypeStoreSize(Struct);
  return DL.getStructLayout(Struct)->getMemberOffsets().back() + Bytes;
}

/// The outermost structure that \p Load names a member of.
static std::optional<Extent> findRecord(LoadInst &Load) {
  const DataLayout &DL = Load.getDataLayout();
  std::optional<Extent> Record;
  APInt Offset(DL.getIndexTypeSizeInBits(Load.getPointerOperandType()), 0);
  llvm::Type *Inner = nullptr;
  for (auto *GEP = dyn_cast<GEPOperator>(Load.getPointerOperand());
       GEP && GEP->isInBounds() && GEP->getNumIndices() == 2 &&
       (!Inner || GEP->getResultElementType() == Inner) &&
       isa<Constant>(GEP->getOperand(1)) &&
       cast<Constant>(GEP->getOperand(1))->isNullValue() &&
       GEP->accumulateConstantOffset(DL, Offset);
       GEP = dyn_cast<GEPOperator>(GEP->getPointerOperand())) {
    Inner = GEP->getSourceElementType();
    if (Inner->isStructTy())
      Record = {-Offset.getSExtValue(),
                getCertainBytes(Inner, DL) - Offset.getSExtValue()};
  }
  if (Record && !Record->contains({0, getBytes(Load)}))
    return std::nullopt;
  return Record;
}

/// The optimiser would find this out, but later.
static void markIfOnlyRead(Argument &Buffer) {
  SmallSetVector<const Value *, 16> Pointers;
  Pointers.insert(&Buffer);
  for (size_t Next = 0; Next != Pointers.size(); ++Next)
    for (const User *U : Pointers[Next]->users()) {
      if (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst>(U))
        Pointers.insert(U);
      else if (!isa<LoadInst, ICmpInst>(U) ||
               cast<Instruction>(U)->mayWriteToMemory())
        return;
    }
  Buffer.addAttr(Attribute::ReadOnly);
}

static bool hasRecords(Function &F) {
  return any_of(instructions(F), [](Instruction &I) {
    return isa<LoadInst>(I) && I.hasMetadata(RecordMD);
  });
}

PreservedAnalyses MarkRecordsPass::run(Function &F, FunctionAnalysisManager &) {
  IRBuilder<> B(F.getContext());
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->getPointerAddressSpace() != AddressSpace::Private)
      if (std::optional<Extent> Record = findRecord(*Load))
        I.setMetadata(
            RecordMD,
            MDNode::get(F.getContext(),
                        {ConstantAsMetadata::get(B.getInt64(Record->Begin)),
                         ConstantAsMetadata::get(B.getInt64(Record->End))}));
  return PreservedAnalyses::all();
}

PreservedAnalyses LoadConstantRecordsPass::run(Function &F,
                                               FunctionAnalysisManager &FAM) {
  if (!hasRecords(F))
    return PreservedAnalyses::all();
  for (Argument &Arg : F.args())
    if (Arg.getType()->isPointerTy() && !Arg.onlyReadsMemory() &&
        !Arg.hasAttribute(Attribute::WriteOnly) &&
        Arg.getType()->getPointerAddressSpace() == AddressSpace::Global)
      markIfOnlyRead(Arg);
  return Widener(F, FAM).run(/*OnlyRecords=*/true, /*MayBeWritten=*/false);
}

PreservedAnalyses LoadRecordsPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  if (!hasRecords(F))
    return PreservedAnalyses::all();
  return Widener(F, FAM).run(/*OnlyRecords=*/true, /*MayBeWritten=*/true);
}

PreservedAnalyses WidenLoadsPass::run(Function &F,
                                      FunctionAnalysisManager &FAM) {
  return Widener(F, FAM).run(/*OnlyRecords=*/false, /*MayBeWritten=*/true);
}
