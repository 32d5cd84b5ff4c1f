// gen-expand-atomics: leaves only relaxed atomics that the hardware has. An
// ordering becomes fences, an atomic on private memory a plain access, a load
// or a store an update, and any other operation a loop around a
// compare-and-swap.

#include "IR/Legalize/Expansion.h"
#include "IR/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;

/// Makes \p I relaxed, and gives the ordering that it had.
static AtomicOrdering takeOrdering(Instruction &I) {
  auto Take = [](auto *Access) {
    AtomicOrdering Order = Access->getOrdering();
    Access->setOrdering(Relaxed);
    return Order;
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Take(Load);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Take(Store);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Take(Update);
  auto &Swap = cast<AtomicCmpXchgInst>(I);
  AtomicOrdering Order = Swap.getMergedOrdering();
  Swap.setSuccessOrdering(Relaxed);
  Swap.setFailureOrdering(Relaxed);
  return Order;
}

/// Bytes have no atomics, and 64 bits of local memory only compare-and-swap.
static bool hasIntegerUpdates(llvm::Type *Ty, unsigned Space) {
  return Ty->isIntegerTy(16) || Ty->isIntegerTy(32) ||
         (Ty->isIntegerTy(64) && Space != AddressSpace::Local);
}

static bool isNative(const AtomicRMWInst &I) {
  bool IsLocal = I.getPointerAddressSpace() == AddressSpace::Local;
  llvm::Type *Ty = I.getType();
  switch (I.getOperation()) {
  case AtomicRMWInst::FAdd:
  case AtomicRMWInst::FSub:
    return Ty->isFloatTy() && !IsLocal;
  case AtomicRMWInst::FMin:
  case AtomicRMWInst::FMax:
    return Ty->isFloatTy();
  case AtomicRMWInst::Xchg:
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::And:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
  case AtomicRMWInst::Min:
  case AtomicRMWInst::Max:
  case AtomicRMWInst::UMin:
  case AtomicRMWInst::UMax:
    return hasIntegerUpdates(Ty, I.getPointerAddressSpace());
  default:
    return false;
  }
}

/// Reads by an update that changes nothing, as Intel's compiler does. A plain
/// load is not known to see what the host writes.
static Value *createAtomicRead(IRBuilder<> &B, llvm::Type *Word, Value *Address,
                               SyncScope::ID Reach) {
  Value *Zero = ConstantInt::get(Word, 0);
  if (hasIntegerUpdates(Word, Address->getType()->getPointerAddressSpace()))
    return B.CreateAtomicRMW(AtomicRMWInst::Or, Address, Zero, {}, Relaxed,
                             Reach);
  return B.CreateExtractValue(
      B.CreateAtomicCmpXchg(Address, Zero, Zero, {}, Relaxed, Relaxed, Reach),
      0);
}

/// Replaces the \p Ty at the address of \p I by \p Update of it, and gives the
/// old value. A byte is swapped with the rest of its word.
static Value *createSwapLoop(IRBuilder<> &B, Instruction &I, llvm::Type *Ty,
                             function_ref<Value *(Value *)> Update) {
  unsigned Bits = I.getDataLayout().getTypeSizeInBits(Ty);
  llvm::Type *Field = B.getIntNTy(Bits),
             *Word = B.getIntNTy(std::max(Bits, 16u));
  SyncScope::ID Reach = *getAtomicSyncScopeID(&I);
  Value *Address = I.getOperand(0), *Shift = nullptr;
  if (Bits < 16) {
    Value *Byte = B.CreateAnd(B.CreatePtrToInt(Address, B.getInt32Ty()), 1);
    Address = B.CreatePtrAdd(Address, B.CreateNeg(Byte));
    Shift = B.CreateTrunc(B.CreateShl(Byte, 3), Word);
  }
  Value *Guess = createAtomicRead(B, Word, Address, Reach);

  BasicBlock *Before = I.getParent();
  BasicBlock *Loop = Before->splitBasicBlock(&I);
  BasicBlock *After = Loop->splitBasicBlock(&I);
  Loop->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Loop);
  PHINode *Expected = B.CreatePHI(Word, 2);
  Value *OldBits =
      Shift ? B.CreateTrunc(B.CreateLShr(Expected, Shift), Field) : Expected;
  Value *Old = B.CreateBitOrPointerCast(OldBits, Ty);
  Value *New = B.CreateBitOrPointerCast(Update(Old), Field);
  if (Shift)
    New = B.CreateXor(
        Expected,
        B.CreateShl(B.CreateZExt(B.CreateXor(OldBits, New), Word), Shift));
  Value *Swap = B.CreateAtomicCmpXchg(Address, Expected, New, {}, Relaxed,
                                      Relaxed, Reach);
  Expected->addIncoming(Guess, Before);
  Expected->addIncoming(B.CreateExtractValue(Swap, 0), Loop);
  B.CreateCondBr(B.CreateExtractValue(Swap, 1), After, Loop);
  B.SetInsertPoint(&I);
  return Old;
}

static Value *expandUpdate(IRBuilder<> &B, AtomicRMWInst &I) {
  llvm::Type *Ty = I.getType();
  if (I.getOperation() == AtomicRMWInst::Xchg && !Ty->isIntegerTy()) {
    Value *Bits = B.CreateBitOrPointerCast(
        I.getValOperand(),
        B.getIntNTy(I.getDataLayout().getTypeSizeInBits(Ty)));
    AtomicRMWInst *Exchange =
        B.CreateAtomicRMW(AtomicRMWInst::Xchg, I.getPointerOperand(), Bits,
                          I.getAlign(), Relaxed, I.getSyncScopeID());
    if (isNative(*Exchange))
      return B.CreateBitOrPointerCast(Exchange, Ty);
    Exchange->eraseFromParent();
  }
  if (isNative(I))
    return nullptr;
  return createSwapLoop(B, I, Ty, [&](Value *Old) {
    return buildAtomicRMWValue(I.getOperation(), B, Old, I.getValOperand());
  });
}

static Value *expandSwap(IRBuilder<> &B, AtomicCmpXchgInst &I) {
  Value *Expected = I.getCompareOperand(), *New = I.getNewValOperand();
  llvm::Type *Ty = New->getType();
  Value *Old;
  if (Ty->isPointerTy()) {
    Value *From = B.CreatePtrToInt(Expected, B.getInt64Ty());
    Value *Swap = B.CreateAtomicCmpXchg(
        I.getPointerOperand(), From, B.CreatePtrToInt(New, B.getInt64Ty()),
        I.getAlign(), Relaxed, Relaxed, I.getSyncScopeID());
    Old = B.CreateIntToPtr(B.CreateExtractValue(Swap, 0), Ty);
  } else if (Ty->getIntegerBitWidth() < 16) {
    Old = createSwapLoop(B, I, Ty, [&](Value *Found) {
      return B.CreateSelect(B.CreateICmpEQ(Found, Expected), New, Found);
    });
  } else {
    return nullptr;
  }
  return createPair(B, Old, B.CreateICmpEQ(Old, Expected));
}

static Value *expandLoad(IRBuilder<> &B, LoadInst &I) {
  llvm::Type *Word =
      B.getIntNTy(I.getDataLayout().getTypeSizeInBits(I.getType()));
  return B.CreateBitOrPointerCast(
      createAtomicRead(B, Word, I.getPointerOperand(), I.getSyncScopeID()),
      I.getType());
}

static AtomicRMWInst *replaceByExchange(IRBuilder<> &B, StoreInst &I) {
  Value *Data = I.getValueOperand();
  Data = B.CreateBitOrPointerCast(
      Data, B.getIntNTy(I.getDataLayout().getTypeSizeInBits(Data->getType())));
  AtomicRMWInst *Exchange =
      B.CreateAtomicRMW(AtomicRMWInst::Xchg, I.getPointerOperand(), Data,
                        I.getAlign(), Relaxed, I.getSyncScopeID());
  I.eraseFromParent();
  B.SetInsertPoint(Exchange);
  return Exchange;
}

static void makePlain(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    Store->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    lowerAtomicRMWInst(Update);
  else
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&I));
}

static void expandAtomic(Instruction *I) {
  IRBuilder<> B(I);
  SyncScope::ID Reach = *getAtomicSyncScopeID(I);
  if (auto *Fence = dyn_cast<FenceInst>(I)) {
    createFence(B, Reach, Fence->getOrdering());
    I->eraseFromParent();
    return;
  }
  unsigned Space =
      I->getOperand(isa<StoreInst>(I))->getType()->getPointerAddressSpace();
  if (Space == AddressSpace::Private || Space == AddressSpace::Constant)
    return makePlain(*I);

  AtomicOrdering Order = takeOrdering(*I);
  if (isReleaseOrStronger(Order))
    createFence(B, Reach, AtomicOrdering::Release);
  if (isAcquireOrStronger(Order)) {
    IRBuilder<> After(I->getNextNode());
    createFence(After, Reach, AtomicOrdering::Acquire);
  }
  // An update of a byte would touch its neighbour.
  if (isa<LoadInst, StoreInst>(I) &&
      I->getDataLayout().getTypeStoreSize(I->getAccessType()) == 1)
    return;
  if (auto *Store = dyn_cast<StoreInst>(I))
    I = replaceByExchange(B, *Store);
  Value *Result;
  if (auto *Load = dyn_cast<LoadInst>(I))
    Result = expandLoad(B, *Load);
  else if (auto *Update = dyn_cast<AtomicRMWInst>(I))
    Result = expandUpdate(B, *Update);
  else
    Result = expandSwap(B, cast<AtomicCmpXchgInst>(*I));
  if (Result) {
    I->replaceAllUsesWith(Result);
    I->eraseFromParent();
  }
}

PreservedAnalyses ExpandAtomicsPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  SmallVector<Instruction *> Atomics;
  for (Instruction &I : instructions(F))
    if (I.isAtomic())
      Atomics.push_back(&I);
  for (Instruction *I : reverse(Atomics))
    expandAtomic(I);
  return Atomics.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
