// gen-lower-pointers: lays out private and local memory, turns pointers into
// integers, and turns accesses into llvm.gen.load, store and atomic.
//
// A global or constant pointer becomes an i64, a private or local one an i32,
// and a surface pointer an i32 and a slot. Offset 0 of private and local memory
// holds an object, so where a program sees such a pointer as a number, NullTag
// is added to it. The tag never reaches an address.

#include "Base/Arguments.h"
#include "Base/Device.h"
#include "Base/Diagnostics.h"
#include "Base/Kernel.h"
#include "IR/Optimize/MemoryAccess.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
struct Integers {
  Value *Address = nullptr;
  Value *Slot = nullptr;
};

class PointerLowering {
  Function &F;
  const DataLayout &DL;
  IRBuilder<> B;
  DenseMap<Value *, Integers> Lowered;
  SmallPtrSet<Instruction *, 16> UniformLoads;
  /// For the pointers into objects whose granule is not a dword.
  DenseMap<Value *, unsigned> Granules;
  SmallVector<PHINode *> Phis;
  SmallVector<Instruction *> Dead;
  uint64_t PrivateBytes = 0;
  uint64_t LocalBytes = 0;

  IntegerType *getAddressType(llvm::Type *Pointer);
  Value *allocate(uint64_t &End, uint64_t Size, Align Alignment);
  Integers get(Value *Pointer);
  Integers lowerArgument(Argument &Arg);
  Integers lowerConstant(Constant &C);
  Integers lowerAlloca(AllocaInst &Alloca, uint64_t Size);
  Integers lowerGEP(GEPOperator &GEP);
  Integers lowerPointer(Instruction &I);
  Value *toNumber(Value *V);
  Integers fromNumber(Value *Number, llvm::Type *Pointer);

  Location locate(Value *Pointer, Align Alignment, bool Volatile);
  void replace(Instruction &I, Value *Number);
  Value *lowerAccess(Instruction &I);
  void lowerCompareExchange(AtomicCmpXchgInst &I, Value *Old);
  void lowerMemoryInstruction(Instruction &I);
  void lower(Instruction &I);
  void placeLocalArguments();

public:
  explicit PointerLowering(Function &F)
      : F(F), DL(F.getDataLayout()), B(F.getContext()) {}
  void run(const UniformityInfo &UI);
};
} // namespace

static Memory getMemory(llvm::Type *Pointer) {
  switch (Pointer->getPointerAddressSpace()) {
  case AddressSpace::Private:
    return Memory::Scratch;
  case AddressSpace::Local:
    return Memory::Local;
  case AddressSpace::Surface:
    return Memory::Surface;
  default:
    return Memory::Flat;
  }
}

IntegerType *PointerLowering::getAddressType(llvm::Type *Pointer) {
  return B.getIntNTy(getMemory(Pointer) == Memory::Flat ? 64 : 32);
}

Value *PointerLowering::allocate(uint64_t &End, uint64_t Size,
                                 Align Alignment) {
  // Far beyond every limit, so that the sum cannot wrap.
  constexpr uint64_t Huge = uint64_t(1) << 40;
  uint64_t Start = alignTo(End, std::max(Alignment, Align(4)));
  End = Start + std::min(Size, Huge);
  return B.getInt32(Start);
}

Integers PointerLowering::get(Value *Pointer) {
  if (auto Found = Lowered.find(Pointer); Found != Lowered.end())
    return Found->second;
  IRBuilderBase::InsertPointGuard Guard(B);
  B.SetInsertPoint(F.getEntryBlock().begin());
  auto *Arg = dyn_cast<Argument>(Pointer);
  Integers Result =
      Arg ? lowerArgument(*Arg) : lowerConstant(cast<Constant>(*Pointer));
  return Lowered[Pointer] = Result;
}

Integers PointerLowering::lowerArgument(Argument &Arg) {
  // gen-lower-arguments leaves only dead uses of a structure.
  if (Arg.hasPointeeInMemoryValueAttr())
    return {PoisonValue::get(getAddressType(Arg.getType()))};
  Memory Space = getMemory(Arg.getType());
  if (Space == Memory::Scratch || Space == Memory::Surface)
    reportError(F, "argument " + Twine(Arg.getArgNo()) +
                       " must point to global, constant or local memory");
  CallInst *Read =
      createIntrinsic(B, G_GEN_ARGUMENT, getAddressType(Arg.getType()),
                      {B.getInt32(unsigned(ArgKind::Explicit)),
                       B.getInt32(Arg.getArgNo()), B.getInt32(0)});
  if (Space == Memory::Local)
    Read->addRangeRetAttr({APInt(32, 0), APInt(32, MaxLocalMemoryBytes + 1)});
  return {Read, Space == Memory::Surface ? Read : nullptr};
}

Integers PointerLowering::lowerConstant(Constant &C) {
  if (auto *GEP = dyn_cast<GEPOperator>(&C))
    return lowerGEP(*GEP);
  if (auto *Cast = dyn_cast<ConstantExpr>(&C))
    return fromNumber(toNumber(Cast->getOperand(0)), C.getType());
  if (auto *Global = dyn_cast<GlobalVariable>(&C)) {
    if (getMemory(C.getType()) == Memory::Flat)
      return {ConstantExpr::getPtrToInt(&C, B.getInt64Ty())};
    if (getMemory(C.getType()) == Memory::Local)
      return {allocate(LocalBytes, DL.getTypeAllocSize(Global->getValueType()),
                       DL.getValueOrABITypeAlignment(Global->getAlign(),
                                                     Global->getValueType()))};
  }
  if (!isa<ConstantPointerNull, UndefValue>(C))
    reportError(F, "the address of '" + C.getName() + "' cannot be taken");
  if (isa<UndefValue>(C) && getMemory(C.getType()) != Memory::Surface)
    return {PoisonValue::get(getAddressType(C.getType()))};
  return fromNumber(B.getInt64(0), C.getType());
}

/// If every access to the object is in sight, its granule is the widest of
/// them.
Integers PointerLowering::lowerAlloca(AllocaInst &Alloca, uint64_t Size) {
  constexpr uint64_t MaxGranule = 16;
  uint64_t Granule = 1;
  SmallVector<Value *> Pointers = {&Alloca};
  for (size_t Next = 0; Next != Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst>(I)) {
        Pointers.push_back(I);
        continue;
      }
      if (!isa<LoadInst, StoreInst>(I) ||
          U.getOperandNo() != unsigned(isa<StoreInst>(I)))
        return {allocate(PrivateBytes, Size, Alloca.getAlign())};
      uint64_t Bytes = bit_floor<uint64_t>(
          DL.getTypeStoreSize(getLoadStoreType(I)).getKnownMinValue());
      Granule = std::max(
          Granule,
          std::min({Bytes, getLoadStoreAlignment(I).value(), MaxGranule}));
    }
  for (Value *Pointer : Pointers)
    Granules[Pointer] = Granule;
  return {allocate(PrivateBytes, alignTo(Size, Granule),
                   std::max(Alloca.getAlign(), Align(Granule)))};
}

Integers PointerLowering::lowerGEP(GEPOperator &GEP) {
  Integers Result = get(GEP.getPointerOperand());
  IntegerType *Ty = getAddressType(GEP.getType());
  unsigned IndexBits = DL.getIndexTypeSizeInBits(GEP.getType());
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Offset(IndexBits, 0);
  if (!GEP.collectOffset(DL, IndexBits, Scaled, Offset))
    reportError(F, "scalable types are not supported");

  for (auto [Index, WideScale] : Scaled) {
    APInt Scale = WideScale.sextOrTrunc(Ty->getBitWidth());
    Value *Term = B.CreateSExtOrTrunc(Index, Ty);
    Term = Scale.isPowerOf2() ? B.CreateShl(Term, Scale.logBase2())
                              : B.CreateMul(Term, B.getInt(Scale));
    Result.Address = B.CreateAdd(Result.Address, Term);
  }
  if (!Offset.isZero())
    Result.Address = B.CreateAdd(
        Result.Address, B.getInt(Offset.sextOrTrunc(Ty->getBitWidth())));
  return Result;
}

/// The i64 that a program sees in the pointer \p V. Other values pass through.
Value *PointerLowering::toNumber(Value *V) {
  if (!V->getType()->isPointerTy())
    return V;
  auto [Address, Slot] = get(V);
  if (getMemory(V->getType()) == Memory::Flat)
    return Address;
  llvm::Type *I64 = B.getInt64Ty();
  if (Slot)
    return B.CreateOr(B.CreateShl(B.CreateZExt(Slot, I64), 32),
                      B.CreateZExt(Address, I64));
  return B.CreateZExt(B.CreateAdd(Address, B.getInt32(NullTag)), I64);
}

Integers PointerLowering::fromNumber(Value *Number, llvm::Type *Pointer) {
  Value *Address = B.CreateZExtOrTrunc(Number, getAddressType(Pointer));
  if (getMemory(Pointer) == Memory::Flat)
    return {Address};
  if (getMemory(Pointer) != Memory::Surface)
    return {B.CreateAdd(Address, B.getInt32(-NullTag))};
  Value *High = B.CreateLShr(B.CreateZExt(Number, B.getInt64Ty()), 32);
  return {Address, B.CreateTrunc(High, B.getInt32Ty())};
}

Integers PointerLowering::lowerPointer(Instruction &I) {
  bool HasSlot = getMemory(I.getType()) == Memory::Surface;
  switch (I.getOpcode()) {
  case Instruction::Alloca: {
    auto &Alloca = cast<AllocaInst>(I);
    std::optional<TypeSize> Size = Alloca.getAllocationSize(DL);
    if (!Size || Size->isScalable() ||
        getMemory(I.getType()) != Memory::Scratch)
      break;
    return lowerAlloca(Alloca, *Size);
  }
  case Instruction::GetElementPtr:
    return lowerGEP(cast<GEPOperator>(I));
  case Instruction::PHI:
    Phis.push_back(cast<PHINode>(&I));
    return {B.CreatePHI(getAddressType(I.getType()), I.getNumOperands()),
            HasSlot ? B.CreatePHI(B.getInt32Ty(), I.getNumOperands())
                    : nullptr};
  case Instruction::Select: {
    Value *Cond = I.getOperand(0);
    Integers True = get(I.getOperand(1)), False = get(I.getOperand(2));
    return {B.CreateSelect(Cond, True.Address, False.Address),
            HasSlot ? B.CreateSelect(Cond, True.Slot, False.Slot) : nullptr};
  }
  case Instruction::BitCast:
    return get(I.getOperand(0));
  case Instruction::Freeze: {
    auto [Address, Slot] = get(I.getOperand(0));
    return {B.CreateFreeze(Address), Slot ? B.CreateFreeze(Slot) : nullptr};
  }
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
    return fromNumber(toNumber(I.getOperand(0)), I.getType());
  default:
    if (getIntrinsicOpcode(&I) == G_GEN_SURFACE_POINTER)
      return {B.getInt32(0), I.getOperand(0)};
  }
  reportError(I, Twine("a pointer cannot come from this ") + I.getOpcodeName());
  return get(Constant::getNullValue(I.getType()));
}

/// Whether nothing can write what \p Load reads during the launch.
static bool isInvariant(const LoadInst &Load) {
  if (Load.getPointerAddressSpace() == AddressSpace::Constant ||
      Load.hasMetadata(LLVMContext::MD_invariant_load))
    return true;
  auto *Arg = dyn_cast<Argument>(getUnderlyingObject(Load.getPointerOperand()));
  return Arg && Arg->hasNoAliasAttr() && Arg->onlyReadsMemory();
}

Location PointerLowering::locate(Value *Pointer, Align Alignment,
                                 bool Volatile) {
  Location L;
  L.Space = getMemory(Pointer->getType());
  L.Alignment = Alignment;
  L.Granule = Granules.lookup_or(Pointer, L.Granule);
  L.Flags = Volatile ? unsigned(Access::Volatile) : 0;
  // Keep the constant apart, as private addresses are scaled afterwards.
  while (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    APInt Offset(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
    if (!GEP->accumulateConstantOffset(DL, Offset))
      break;
    L.Offset = uint64_t(L.Offset) + Offset.getSExtValue();
    Pointer = GEP->getPointerOperand();
  }
  Integers Base = get(Pointer);
  L.Address = Base.Address;
  L.Slot = Base.Slot;
  return L;
}

void PointerLowering::replace(Instruction &I, Value *Number) {
  if (I.getType()->isPointerTy())
    Lowered[&I] = fromNumber(Number, I.getType());
  else
    I.replaceAllUsesWith(Number);
  Dead.push_back(&I);
}

/// Returns what was read, as a number, or for a store the data.
Value *PointerLowering::lowerAccess(Instruction &I) {
  bool Volatile = I.isVolatile() || I.isAtomic();
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Location L = locate(Load->getPointerOperand(), Load->getAlign(), Volatile);
    if (!Volatile && isInvariant(*Load))
      L.Flags |= Access::Invariant;
    L.IsOnlyRead = !Volatile && isOnlyRead(Load->getPointerOperand());
    if (UniformLoads.contains(Load))
      L.Flags |= Access::Uniform;
    return emitLoad(B, L,
                    I.getType()->isPointerTy() ? B.getInt64Ty() : I.getType());
  }
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    Value *Data = toNumber(Store->getValueOperand());
    emitStore(B, locate(Store->getOperand(1), Store->getAlign(), Volatile),
              Data);
    return Data;
  }
  Location L = locate(I.getOperand(0), Align(4), Volatile);
  Value *Data = toNumber(I.getOperand(1));
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return emitAtomic(B, L, Update->getOperation(), Data);
  return emitCompareExchange(B, L, Data, toNumber(I.getOperand(2)));
}

void PointerLowering::lowerCompareExchange(AtomicCmpXchgInst &I, Value *Old) {
  Value *Success = B.CreateICmpEQ(Old, toNumber(I.getCompareOperand()));
  for (User *U : I.users())
    if (auto *Field = dyn_cast<ExtractValueInst>(U))
      replace(*Field, Field->getIndices()[0] ? Success : Old);
    else
      reportError(I, "the result of cmpxchg must be taken apart at once");
  Dead.push_back(&I);
}

static AtomicOrdering getOrdering(const Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Load->getOrdering();
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getOrdering();
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getOrdering();
  return cast<AtomicCmpXchgInst>(I).getMergedOrdering();
}

void PointerLowering::lowerMemoryInstruction(Instruction &I) {
  if (isReleaseOrStronger(getOrdering(I)))
    emitFence(B, *getAtomicSyncScopeID(&I));
  Value *Result = lowerAccess(I);
  if (!Result)
    return reportError(I, "this atomic operation is not supported");
  if (isAcquireOrStronger(getOrdering(I)))
    emitFence(B, *getAtomicSyncScopeID(&I));

  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    lowerCompareExchange(*Exchange, Result);
  else if (isa<StoreInst>(I))
    Dead.push_back(&I);
  else
    replace(I, Result);
}

void PointerLowering::lower(Instruction &I) {
  B.SetInsertPoint(&I);
  auto IsPointer = [](Value *V) { return V->getType()->isPtrOrPtrVectorTy(); };
  auto *Call = dyn_cast<CallInst>(&I);
  auto *Hint = dyn_cast<IntrinsicInst>(&I);
  if (Lowered.contains(&I))
    return;
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    lowerMemoryInstruction(I);
  } else if (auto *Fence = dyn_cast<FenceInst>(&I)) {
    emitFence(B, Fence->getSyncScopeID());
    Dead.push_back(&I);
  } else if (Hint && Hint->isAssumeLikeIntrinsic() && I.use_empty()) {
    Dead.push_back(&I);
  } else if (I.getType()->isPointerTy()) {
    Integers Result = lowerPointer(I);
    Lowered[&I] = Result;
    Dead.push_back(&I);
  } else if (none_of(Call ? Call->args() : I.operands(), IsPointer)) {
    return;
  } else if (isa<PtrToIntInst, PtrToAddrInst>(I)) {
    replace(I, B.CreateZExtOrTrunc(toNumber(I.getOperand(0)), I.getType()));
  } else if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
    replace(I, B.CreateICmp(Compare->getPredicate(), toNumber(I.getOperand(0)),
                            toNumber(I.getOperand(1))));
  } else {
    reportError(I, Twine("a pointer cannot go into this ") + I.getOpcodeName());
  }
}

/// The driver counts the offsets of local arguments from 0, so the kernel moves
/// them behind its own variables.
void PointerLowering::placeLocalArguments() {
  auto Arguments = make_filter_range(F.args(), isLocalArgument);
  for (Argument &Arg : Arguments)
    LocalBytes = alignTo(LocalBytes, getLocalOffsetAlignment(Arg));

  for (Argument &Arg : Arguments) {
    auto *Offset = cast_or_null<Instruction>(Lowered.lookup(&Arg).Address);
    if (!Offset)
      continue;
    // An alignment beyond the driver's takes padding, which later ones follow.
    Align Given = getLocalOffsetAlignment(Arg);
    Align Wanted = std::max(Given, Arg.getParamAlign().valueOrOne());
    LocalBytes += Wanted.value() - Given.value();
    if (!LocalBytes || LocalBytes > MaxLocalMemoryBytes)
      continue;
    SmallVector<Use *> Uses(make_pointer_range(Offset->uses()));
    B.SetInsertPoint(Offset->getNextNode());
    Value *Address = B.CreateAdd(Offset, B.getInt32(LocalBytes), "",
                                 /*HasNUW=*/true, /*HasNSW=*/true);
    if (Wanted != Given)
      Address = B.CreateAnd(Address, B.getInt32(-uint32_t(Wanted.value())));
    for (Use *U : Uses)
      U->set(Address);
  }
}

void PointerLowering::run(const UniformityInfo &UI) {
  for (Instruction &I : instructions(F))
    if (isa<LoadInst>(I) && UI.isUniform(&I))
      UniformLoads.insert(&I);

  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : make_early_inc_range(*BB)) {
      lower(I);
      if (hasErrors(F))
        return;
    }

  for (PHINode *Phi : Phis)
    for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks())) {
      Integers In = get(Incoming), Out = get(Phi);
      cast<PHINode>(Out.Address)->addIncoming(In.Address, From);
      if (Out.Slot)
        cast<PHINode>(Out.Slot)->addIncoming(In.Slot, From);
    }
  for (Instruction *I : Dead)
    I->dropAllReferences();
  for (Instruction *I : Dead)
    I->eraseFromParent();

  placeLocalArguments();
  if (LocalBytes > MaxLocalMemoryBytes)
    reportError(F, "the kernel needs " + Twine(LocalBytes) +
                       " bytes of local memory; the limit is " +
                       Twine(MaxLocalMemoryBytes));
  F.addFnAttr(LocalBytesAttr, utostr(LocalBytes));
  F.addFnAttr(LanePrivateBytesAttr, utostr(alignTo(PrivateBytes, 4)));
}

PreservedAnalyses LowerPointersPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  PointerLowering(F).run(FAM.getResult<UniformityInfoAnalysis>(F));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
