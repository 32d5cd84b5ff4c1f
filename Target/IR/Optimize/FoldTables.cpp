// gen-fold-tables: many programs have each work-item fill in an array of
// constants before reading it. This pass makes such an array a constant, which
// they share and need not write. It may be private, or static in a shader:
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
  /// Stores and memsets.
  SmallVector<Instruction *> Stores;
  /// The marks of a lifetime, or Clang's promises that a `const` variable stays
  /// as it has been filled in.
  SmallVector<Instruction *, 2> Marks;

  /// Fails if anything else uses \p Pointer.
  bool find(Value &Pointer);
  Constant *evaluate(Value &Table, Constant *Initial, bool InOrder) const;
  void eraseWrites();
};
} // namespace

static const Use &getDestination(const Instruction &Store) {
  return Store.getOperandUse(isa<StoreInst>(Store));
}

/// Null unless \p U is a plain store or memset of known numbers.
static Constant *getStoredNumbers(User *U) {
  if (auto *Set = dyn_cast<MemSetInst>(U)) {
    auto *Byte = dyn_cast<ConstantInt>(Set->getValue());
    std::optional<APInt> Length = Set->getLengthInBytes();
    if (!Byte || !Length || Length->ugt(MaxTableBytes))
      return nullptr;
    SmallVector<uint8_t> Bytes(Length->getZExtValue(), Byte->getZExtValue());
    return ConstantDataArray::get(U->getContext(), Bytes);
  }
  auto *Data =
      isa<StoreInst>(U) ? dyn_cast<Constant>(U->getOperand(0)) : nullptr;
  return Data && (Data->getType()->isIntOrIntVectorTy() ||
                  Data->getType()->isFPOrFPVectorTy())
             ? Data
             : nullptr;
}

bool Accesses::find(Value &Pointer) {
  return all_of(Pointer.uses(), [&](Use &U) {
    User *Access = U.getUser();
    auto *Call = dyn_cast<IntrinsicInst>(Access);
    if (auto *I = dyn_cast<Instruction>(Access);
        I && (I->isVolatile() || I->isAtomic()))
      return false;
    if (isa<LoadInst>(Access) ||
        (isa<MemCpyInst>(Access) && U.getOperandNo() == 1))
      Reads.push_back(cast<Instruction>(Access));
    else if (getStoredNumbers(Access))
      Stores.push_back(cast<Instruction>(Access));
    else if (Call && Call->use_empty() &&
             (Call->isLifetimeStartOrEnd() ||
              Call->getIntrinsicID() == Intrinsic::invariant_start))
      Marks.push_back(Call);
    else
      return isa<GEPOperator>(Access) && Access->getType()->isPointerTy() &&
             find(*Access);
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
             [&](Instruction *S) { return S->getParent() != Block; }))
    return false;
  sort(Found.Stores,
       [](Instruction *A, Instruction *B) { return A->comesBefore(B); });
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
  for (Instruction *Store : Stores) {
    APInt Offset(DL.getIndexTypeSizeInBits(Table.getType()), 0);
    const Value *Base =
        getDestination(*Store)->stripAndAccumulateConstantOffsets(
            DL, Offset, /*AllowNonInbounds=*/true);
    if (Base != &Table ||
        !Put(getStoredNumbers(Store), Offset.getZExtValue(), /*IsStore=*/true))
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

/// Replaces \p Old, which only GEPs and reads use, by a pointer into any space.
static void replacePointer(Value &Old, Value &New) {
  for (Use &U : make_early_inc_range(Old.uses())) {
    U = &New;
    if (auto *Copy = dyn_cast<MemCpyInst>(U.getUser())) {
      Copy->setCalledFunction(Intrinsic::getOrInsertDeclaration(
          Copy->getModule(), Copy->getIntrinsicID(),
          {Copy->getRawDest()->getType(), New.getType(),
           Copy->getLength()->getType()}));
    } else if (auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser())) {
      GEP->mutateType(New.getType());
      replacePointer(*GEP, *GEP);
    }
  }
}

/// A read before any store is undefined, so stores that agree need no order.
static bool foldLocal(AllocaInst &Table, unsigned Space,
                      FunctionAnalysisManager &FAM) {
  Accesses Found;
  llvm::Type *Ty = Table.getAllocatedType();
  if (!Ty->isAggregateType() || Ty->isScalableTy() ||
      Table.isArrayAllocation() || !Found.find(Table) || Found.Stores.empty())
    return false;
  Constant *Bytes =
      Found.evaluate(Table, UndefValue::get(Ty), isFilledFirst(Found, FAM));
  if (!Bytes)
    return false;
  auto *Shared = new GlobalVariable(
      *Table.getModule(), Bytes->getType(), /*isConstant=*/true,
      GlobalValue::InternalLinkage, Bytes, Table.getName(), nullptr,
      GlobalValue::NotThreadLocal, Space);
  Shared->setAlignment(Table.getAlign());
  Found.eraseWrites();
  replacePointer(Table, *Shared);
  Table.eraseFromParent();
  return true;
}

PreservedAnalyses FoldTablesPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  bool IsShader = !M.getTargetTriple().isSPIR();
  for (GlobalVariable &Global : M.globals())
    Changed |= IsShader && foldStatic(Global, FAM);
  SmallVector<AllocaInst *> Variables;
  for (Function &F : M)
    if (!F.empty())
      for (Instruction &I : F.getEntryBlock())
        if (auto *Variable = dyn_cast<AllocaInst>(&I))
          Variables.push_back(Variable);
  // gen-localize-shader finds the space for a shader's constants.
  unsigned Space = IsShader ? AddressSpace::Private : AddressSpace::Constant;
  for (AllocaInst *Variable : Variables)
    Changed |= foldLocal(*Variable, Space, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
