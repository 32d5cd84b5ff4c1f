// gen-fold-tables: DXC and Clang have each thread fill in many an array of
// constants before reading it. This pass makes such an array a constant, which
// threads share and need not write:
//
//   @t = global [2 x i32] zeroinitializer        @t = constant [i32 5, i32 7]
//   store 5, @t[0]; store 7, @t[1]           =>  load @t[%i]
//   load @t[%i]

#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

#define DEBUG_TYPE "gen-fold-tables"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumFolded, "Number of arrays made constant");

/// As much as a cbuffer holds.
static constexpr uint64_t MaxTableBytes = 1 << 16;

namespace {
struct Accesses {
  SmallVector<Instruction *> Reads;
  SmallVector<StoreInst *> Stores;
  /// The marks of a lifetime, or Clang's promises that a `const` variable stays
  /// as it has been filled in.
  SmallVector<Instruction *, 2> Marks;

  /// Fails if anything else uses \p Pointer.
  bool find(Value &Pointer);
  Constant *evaluate(Value &Table, Constant *Initial, bool InOrder) const;
  void eraseWrites();
};
} // namespace

static bool storesNumbers(const User *U) {
  auto *Data =
      isa<StoreInst>(U) ? dyn_cast<Constant>(U->getOperand(0)) : nullptr;
  return Data && (Data->getType()->isIntOrIntVectorTy() ||
                  Data->getType()->isFPOrFPVectorTy());
}

bool Accesses::find(Value &Pointer) {
  return all_of(Pointer.uses(), [&](Use &U) {
    User *Access = U.getUser();
    auto *Call = dyn_cast<IntrinsicInst>(Access);
    if (isa<LoadInst>(Access) ||
        (isa<MemCpyInst>(Access) && U.getOperandNo() == 1))
      Reads.push_back(cast<Instruction>(Access));
    else if (storesNumbers(Access) && U.getOperandNo() == 1)
      Stores.push_back(cast<StoreInst>(Access));
    else if (Call && Call->use_empty() &&
             (Call->isLifetimeStartOrEnd() ||
              Call->getIntrinsicID() == Intrinsic::invariant_start))
      Marks.push_back(Call);
    else
      return isa<GEPOperator>(Access) && find(*Access);
    return true;
  });
}

void Accesses::eraseWrites() {
  ++NumFolded;
  for (Instruction *Dead : Stores)
    Dead->eraseFromParent();
  for (Instruction *Dead : Marks)
    Dead->eraseFromParent();
}

/// Whether every read comes after all the stores, which this puts in order.
static bool isFilledFirst(Accesses &Found, FunctionAnalysisManager &FAM) {
  BasicBlock *Block = Found.Stores.front()->getParent();
  if (any_of(Found.Stores,
             [&](StoreInst *S) { return S->getParent() != Block; }))
    return false;
  sort(Found.Stores,
       [](StoreInst *A, StoreInst *B) { return A->comesBefore(B); });
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(*Block->getParent());
  return all_of(Found.Reads, [&](Instruction *Read) {
    return Read->getFunction() == Block->getParent() &&
           DT.dominates(Found.Stores.back(), Read);
  });
}

/// The bytes that the stores leave, if each goes to a fixed place. Unless they
/// are \p InOrder, those to one place must agree.
Constant *Accesses::evaluate(Value &Table, Constant *Initial,
                             bool InOrder) const {
  const DataLayout &DL = Stores.front()->getDataLayout();
  uint64_t TableBytes = DL.getTypeAllocSize(Initial->getType());
  if (TableBytes > MaxTableBytes)
    return nullptr;
  llvm::Type *Byte = llvm::Type::getInt8Ty(Table.getContext());
  SmallVector<uint8_t> Bytes(TableBytes);
  SmallVector<bool> IsStored(Bytes.size());
  auto Put = [&](Constant *Contents, uint64_t At, bool IsStore) {
    uint64_t Size = DL.getTypeStoreSize(Contents->getType());
    if (At > Bytes.size() || Size > Bytes.size() - At)
      return false;
    for (uint64_t N : seq(Size)) {
      Constant *Part =
          ConstantFoldLoadFromConst(Contents, Byte, APInt(64, N), DL);
      if (!isa_and_nonnull<ConstantInt, UndefValue>(Part))
        return false;
      uint8_t New =
          isa<ConstantInt>(Part) ? cast<ConstantInt>(Part)->getZExtValue() : 0;
      if (!InOrder && IsStored[At + N] && Bytes[At + N] != New)
        return false;
      Bytes[At + N] = New;
      IsStored[At + N] = IsStore;
    }
    return true;
  };

  if (!Put(Initial, 0, /*IsStore=*/false))
    return nullptr;
  for (StoreInst *Store : Stores) {
    APInt Offset(DL.getIndexTypeSizeInBits(Table.getType()), 0);
    const Value *Base =
        Store->getPointerOperand()->stripAndAccumulateConstantOffsets(
            DL, Offset, /*AllowNonInbounds=*/true);
    if (Base != &Table || !Put(cast<Constant>(Store->getValueOperand()),
                               Offset.getZExtValue(), /*IsStore=*/true))
      return nullptr;
  }
  return ConstantDataArray::get(Table.getContext(), Bytes);
}

static bool foldStatic(GlobalVariable &Table, FunctionAnalysisManager &FAM) {
  Accesses Found;
  if (!Table.hasLocalLinkage() || !Table.getValueType()->isArrayTy() ||
      Table.getAddressSpace() == AddressSpace::Local || !Found.find(Table) ||
      Found.Stores.empty())
    return false;
  // A function's table is filled in behind a guard, wherever it was inlined.
  bool InOrder = isFilledFirst(Found, FAM);
  Constant *Bytes = InOrder || !Found.Marks.empty()
                        ? Found.evaluate(Table, Table.getInitializer(), InOrder)
                        : nullptr;
  if (!Bytes)
    return false;
  Table.setAlignment(Table.getPointerAlignment(Table.getDataLayout()));
  Table.replaceInitializer(Bytes);
  Table.setConstant(true);
  Found.eraseWrites();
  return true;
}

/// A read before the store is undefined, so the order does not matter here.
static bool foldLocal(AllocaInst &Table) {
  Accesses Found;
  llvm::Type *Ty = Table.getAllocatedType();
  if (!Ty->isArrayTy() || Table.isArrayAllocation() || !Found.find(Table) ||
      Found.Stores.empty())
    return false;
  Constant *Bytes =
      Found.evaluate(Table, UndefValue::get(Ty), /*InOrder=*/false);
  if (!Bytes)
    return false;
  auto *Shared = new GlobalVariable(
      *Table.getModule(), Bytes->getType(), /*isConstant=*/true,
      GlobalValue::InternalLinkage, Bytes, Table.getName(), nullptr,
      GlobalValue::NotThreadLocal, Table.getAddressSpace());
  Shared->setAlignment(Table.getAlign());
  Found.eraseWrites();
  Table.replaceAllUsesWith(Shared);
  Table.eraseFromParent();
  return true;
}

PreservedAnalyses FoldTablesPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (GlobalVariable &Global : M.globals())
    Changed |= foldStatic(Global, FAM);
  SmallVector<AllocaInst *> Variables;
  for (Function &F : M)
    if (!F.empty())
      for (Instruction &I : F.getEntryBlock())
        if (auto *Variable = dyn_cast<AllocaInst>(&I))
          Variables.push_back(Variable);
  for (AllocaInst *Variable : Variables)
    Changed |= foldLocal(*Variable);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
