// gen-fold-tables: DXC has each thread fill a function's `static const` array
// before reading it. This pass makes such an array a constant, which threads
// share and need not write:
//
//   @t = global [2 x i32] zeroinitializer        @t = constant [i32 5, i32 7]
//   store 5, @t[0]; store 7, @t[1]           =>  load @t[%i]
//   load @t[%i]

#include "IR/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

#define DEBUG_TYPE "gen-fold-tables"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumFolded, "Number of static arrays made constant");

/// Fails if anything else uses \p Pointer.
static bool findAccesses(Value &Pointer, SmallVectorImpl<LoadInst *> &Loads,
                         SmallVectorImpl<StoreInst *> &Stores) {
  return all_of(Pointer.users(), [&](User *U) {
    if (auto *Load = dyn_cast<LoadInst>(U))
      Loads.push_back(Load);
    else if (auto *Store = dyn_cast<StoreInst>(U))
      Stores.push_back(Store);
    else
      return isa<GEPOperator>(U) && findAccesses(*U, Loads, Stores);
    return true;
  });
}

/// The elements that \p Stores leave, if each puts a constant in a fixed place.
static Constant *evaluate(GlobalVariable &Table, ArrayRef<StoreInst *> Stores) {
  auto *Ty = cast<ArrayType>(Table.getValueType());
  const DataLayout &DL = Table.getDataLayout();
  uint64_t Stride = DL.getTypeAllocSize(Ty->getElementType());
  SmallVector<Constant *> Elements;
  for (uint64_t N = 0; N != Ty->getNumElements(); ++N)
    Elements.push_back(Table.getInitializer()->getAggregateElement(N));
  for (StoreInst *Store : Stores) {
    APInt Offset(DL.getIndexTypeSizeInBits(Table.getType()), 0);
    const Value *Base =
        Store->getPointerOperand()->stripAndAccumulateConstantOffsets(
            DL, Offset, /*AllowNonInbounds=*/true);
    auto *Element = dyn_cast<ConstantData>(Store->getValueOperand());
    if (Base != &Table || !Element ||
        Element->getType() != Ty->getElementType() || Offset.urem(Stride) ||
        Offset.uge(Stride * Elements.size()))
      return nullptr;
    Elements[Offset.getZExtValue() / Stride] = Element;
  }
  return ConstantArray::get(Ty, Elements);
}

static bool foldTable(GlobalVariable &Table, FunctionAnalysisManager &FAM) {
  SmallVector<LoadInst *> Loads;
  SmallVector<StoreInst *> Stores;
  auto *Ty = dyn_cast<ArrayType>(Table.getValueType());
  if (!Ty || !Ty->getElementType()->getPrimitiveSizeInBits() ||
      !Table.hasLocalLinkage() || Table.getAddressSpace() ||
      !findAccesses(Table, Loads, Stores) || Stores.empty())
    return false;
  // A long array with few stores is not worth the time.
  BasicBlock *Block = Stores.front()->getParent();
  if (Stores.size() < Ty->getNumElements() / 4 ||
      any_of(Stores, [&](StoreInst *S) { return S->getParent() != Block; }))
    return false;

  sort(Stores, [](StoreInst *A, StoreInst *B) { return A->comesBefore(B); });
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(*Block->getParent());
  if (!all_of(Loads, [&](LoadInst *Load) {
        return Load->getFunction() == Block->getParent() &&
               DT.dominates(Stores.back(), Load);
      }))
    return false;
  Constant *Elements = evaluate(Table, Stores);
  if (!Elements)
    return false;
  Table.setInitializer(Elements);
  Table.setConstant(true);
  for (StoreInst *Store : Stores)
    Store->eraseFromParent();
  ++NumFolded;
  return true;
}

PreservedAnalyses FoldTablesPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  if (M.getTargetTriple().isDXIL())
    for (GlobalVariable &Global : M.globals())
      Changed |= foldTable(Global, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
