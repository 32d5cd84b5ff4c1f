// gen-lower-cooperative-matrices: replaces each cooperative matrix by the
// vector that is a lane's share of it, and fixes the sub-group's size at 16. It
// needs kernels in which everything is inlined.
//
// A matrix takes 8 bytes of memory in the IR, and offsets have been computed
// from that. So a private object that holds matrices gets a shadow, in which
// every offset is so many times larger that a share fits.

#include "Base/Diagnostics.h"
#include "Base/Kernel.h"
#include "Frontend/SPIRV/Builtins.h"
#include "Frontend/SPIRV/MatrixBuiltins.h"
#include "IR/Ops/WorkItems.h"
#include "IR/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

static constexpr unsigned HandleBytes = 8;

static llvm::Type *findMatrixType(const Instruction &I) {
  if (isMatrix(I.getType()))
    return I.getType();
  for (const Value *Operand : I.operands())
    if (isMatrix(Operand->getType()))
      return Operand->getType();
  return nullptr;
}

/// It gives the address of an element of the matrix that a pointer points to.
static bool isAccessChain(const Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->arg_size() == 2 && I.getType()->isPointerTy() &&
         Call->getArgOperand(1)->getType()->isIntegerTy() &&
         getBuiltinName(*Call->getCalledOperand()).ends_with("AccessChain");
}

/// Only its accesses tell how large an element is. Gives 0 if there are none.
static uint64_t getAccessedBytes(const Instruction &Pointer) {
  uint64_t Most = 0;
  for (const User *U : Pointer.users()) {
    if (isa<CastInst, GetElementPtrInst>(U))
      Most = std::max(Most, getAccessedBytes(*cast<Instruction>(U)));
    else if (auto *Copy = dyn_cast<MemIntrinsic>(U))
      Most = std::max(Most, getLiteral(Copy->getLength()).value_or(0));
    else if (isa<LoadInst, StoreInst>(U))
      Most = std::max<uint64_t>(
          Most, Pointer.getDataLayout().getTypeStoreSize(getLoadStoreType(U)));
  }
  return Most;
}

namespace {
class Lowering {
public:
  Lowering(Function &F, uint64_t SlotBytes)
      : F(F), SlotBytes(SlotBytes), Scale(SlotBytes / HandleBytes) {}

  /// Gives the instruction that cannot be lowered, if there is one.
  Instruction *run(ArrayRef<Instruction *> Work);

private:
  Value *getShadow(Value *Pointer);
  Value *createShadow(Instruction &Pointer);
  bool hasShadow(Value *Pointer) const;
  bool mirror(Instruction &I);
  Instruction *mirrorCopies();

  Value *getShare(Value *Matrix) const;
  Value *lowerCall(CallInst &Call);
  Value *lower(Instruction &I);

  Function &F;
  uint64_t SlotBytes, Scale;
  /// Null for a pointer that may lead elsewhere than into a private object.
  DenseMap<Value *, Value *> Shadows;
  DenseMap<Value *, Value *> Shares;
};
} // namespace

Value *Lowering::getShadow(Value *Pointer) {
  auto *I = dyn_cast<Instruction>(Pointer);
  if (!I || !I->getType()->isPointerTy())
    return nullptr;
  if (auto Found = Shadows.find(I); Found != Shadows.end())
    return Found->second;
  Value *Shadow = createShadow(*I);
  return Shadows[I] = Shadow;
}

Value *Lowering::createShadow(Instruction &Pointer) {
  IRBuilder<> B(&Pointer);
  const DataLayout &DL = F.getDataLayout();
  if (auto *Object = dyn_cast<AllocaInst>(&Pointer);
      Object && Object->isStaticAlloca()) {
    AllocaInst *Shadow = B.CreateAlloca(
        ArrayType::get(B.getInt8Ty(), *Object->getAllocationSize(DL) * Scale));
    Shadow->setAlignment(Align(4));
    return Shadow;
  }
  if (auto *Phi = dyn_cast<PHINode>(&Pointer)) {
    PHINode *Shadow = B.CreatePHI(B.getPtrTy(), Phi->getNumIncomingValues());
    Shadows[Phi] = Shadow;
    bool IsWhole = true;
    for (auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks())) {
      Value *Part = getShadow(Incoming);
      IsWhole &= Part != nullptr;
      Shadow->addIncoming(Part ? Part : PoisonValue::get(B.getPtrTy()), Block);
    }
    return IsWhole ? Shadow : nullptr;
  }
  if (isa<SelectInst>(Pointer)) {
    Value *X = getShadow(Pointer.getOperand(1));
    Value *Y = getShadow(Pointer.getOperand(2));
    return X && Y ? B.CreateSelect(Pointer.getOperand(0), X, Y) : nullptr;
  }
  if (!isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst>(Pointer))
    return nullptr;
  Value *Base = getShadow(Pointer.getOperand(0));
  if (!Base || !isa<GetElementPtrInst>(Pointer))
    return Base;
  Value *Offset = emitGEPOffset(&B, DL, &Pointer);
  return B.CreatePtrAdd(
      Base, B.CreateMul(Offset, ConstantInt::get(Offset->getType(), Scale)));
}

bool Lowering::hasShadow(Value *Pointer) const {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return any_of(Objects,
                [&](const Value *Object) { return Shadows.lookup(Object); });
}

/// Repeats in the shadows a copy or a fill of bytes that may be matrices.
bool Lowering::mirror(Instruction &I) {
  IRBuilder<> B(&I);
  if (auto *Bytes = dyn_cast<MemIntrinsic>(&I)) {
    auto *Copy = dyn_cast<MemTransferInst>(Bytes);
    Value *To = getShadow(Bytes->getRawDest());
    Value *From = Copy ? getShadow(Copy->getRawSource()) : I.getOperand(1);
    if (!To || !From)
      return false;
    Value *Length =
        B.CreateMul(Bytes->getLength(),
                    ConstantInt::get(I.getOperand(2)->getType(), Scale));
    if (Copy)
      B.CreateMemMove(To, {}, From, {}, Length);
    else
      B.CreateMemSet(To, From, Length, {});
    return true;
  }

  // The optimiser makes a load and a store of a short copy.
  auto *Load = cast<LoadInst>(&I);
  Value *From = getShadow(Load->getPointerOperand());
  if (!From || !Load->getType()->isIntegerTy(8 * HandleBytes))
    return false;
  Value *Slot = B.CreateAlignedLoad(
      FixedVectorType::get(B.getInt32Ty(), SlotBytes / 4), From, Align(4));
  return all_of(Load->users(), [&](User *U) {
    Value *To = isa<StoreInst>(U) ? getShadow(U->getOperand(1)) : nullptr;
    return To && IRBuilder<>(cast<StoreInst>(U))
                     .CreateAlignedStore(Slot, To, Align(4));
  });
}

Instruction *Lowering::mirrorCopies() {
  SmallVector<Instruction *> Pending;
  for (Instruction &I : instructions(F))
    if (isa<MemIntrinsic, LoadInst>(I) && !isMatrix(I.getType()))
      Pending.push_back(&I);
  auto TouchesMatrices = [&](Instruction *I) {
    return hasShadow(I->getOperand(0)) ||
           (isa<MemTransferInst>(I) && hasShadow(I->getOperand(1)));
  };
  // A copy gives a shadow to its other object, which may be copied in turn.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Instruction *&I : Pending)
      if (I && TouchesMatrices(I)) {
        if (!mirror(*I))
          return I;
        I = nullptr;
        Changed = true;
      }
  return nullptr;
}

Value *Lowering::getShare(Value *Matrix) const {
  std::optional<MatrixShape> Shape = getShape(Matrix->getType());
  return Shape && isa<Constant>(Matrix)
             ? Constant::getNullValue(Shape->getShareType())
             : Shares.lookup(Matrix);
}

Value *Lowering::lowerCall(CallInst &Call) {
  OpCall C(Call);
  if (isAccessChain(Call)) {
    Value *Share = getShadow(C[0]);
    uint64_t Bytes = getAccessedBytes(Call);
    if (!Share || (!Bytes && !Call.use_empty()))
      return nullptr;
    return C.CreateAddrSpaceCast(
        C.CreateInBoundsGEP(ArrayType::get(C.getInt8Ty(), Bytes), Share, C[1]),
        Call.getType());
  }
  for (Value *&Arg : C.Args)
    if (isMatrix(Arg->getType()) && !(Arg = getShare(Arg)))
      return nullptr;
  return lowerMatrixCall(C);
}

/// Gives what stands for the result, or anything if there is none.
Value *Lowering::lower(Instruction &I) {
  if (auto *Call = dyn_cast<CallInst>(&I))
    return lowerCall(*Call);
  IRBuilder<> B(&I);
  llvm::Type *Ty = getShape(findMatrixType(I))->getShareType();
  if (isa<PHINode>(I))
    return B.CreatePHI(Ty, I.getNumOperands());
  if (isa<FreezeInst>(I))
    return getShare(I.getOperand(0));
  if (isa<SelectInst>(I)) {
    Value *X = getShare(I.getOperand(1)), *Y = getShare(I.getOperand(2));
    return X && Y ? B.CreateSelect(I.getOperand(0), X, Y) : nullptr;
  }
  Value *Pointer = getLoadStorePointerOperand(&I);
  Value *Shadow = Pointer ? getShadow(Pointer) : nullptr;
  if (!Shadow)
    return nullptr;
  if (isa<LoadInst>(I))
    return B.CreateAlignedLoad(Ty, Shadow, Align(4));
  Value *Share = getShare(I.getOperand(0));
  return Share ? B.CreateAlignedStore(Share, Shadow, Align(4)) : nullptr;
}

Instruction *Lowering::run(ArrayRef<Instruction *> Work) {
  for (Instruction *I : Work) {
    Value *Result = lower(*I);
    std::optional<MatrixShape> Shape = getShape(I->getType());
    llvm::Type *Ty = Shape ? Shape->getShareType() : I->getType();
    if (!Result || (!Ty->isVoidTy() && Result->getType() != Ty))
      return I;
    if (Shape)
      Shares[I] = Result;
    else if (!Ty->isVoidTy())
      I->replaceAllUsesWith(Result);
  }
  for (Instruction *I : make_filter_range(Work, IsaPred<PHINode>))
    for (Use &Incoming : I->operands()) {
      Value *Share = getShare(Incoming);
      if (!Share)
        return I;
      cast<PHINode>(Shares[I])->addIncoming(
          Share, cast<PHINode>(I)->getIncomingBlock(Incoming));
    }
  return mirrorCopies();
}

static std::string describe(const Instruction &I) {
  if (auto *Call = dyn_cast<CallInst>(&I); Call && !isa<IntrinsicInst>(I))
    return "this form of '" +
           getBuiltinName(*Call->getCalledOperand()).split('_').first.str() +
           "' on cooperative matrices is not supported";
  return std::string("a cooperative matrix is not supported in this '") +
         I.getOpcodeName() + "'";
}

PreservedAnalyses LowerCooperativeMatricesPass::run(Function &F,
                                                    FunctionAnalysisManager &) {
  if (!isKernel(F) || none_of(instructions(F), findMatrixType))
    return PreservedAnalyses::all();
  if (uint64_t Width = getRequiredSIMDWidth(F);
      Width && Width != MatrixShape::Lanes) {
    reportError(F, "cooperative matrices need a sub-group size of 16");
    return PreservedAnalyses::all();
  }
  requireSubGroupWidth(F, MatrixShape::Lanes);
  EliminateUnreachableBlocks(F);

  SmallVector<Instruction *> Work;
  uint64_t SlotBytes = 4 * HandleBytes;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      llvm::Type *Ty = findMatrixType(I);
      if (Ty || isAccessChain(I))
        Work.push_back(&I);
      if (!Ty)
        continue;
      std::optional<MatrixShape> Shape = getShape(Ty);
      if (!Shape) {
        reportError(I, "matrices of type '" + to_string(*Ty) +
                           "' are not supported");
        return PreservedAnalyses::none();
      }
      SlotBytes = std::max<uint64_t>(
          SlotBytes, F.getDataLayout().getTypeAllocSize(Shape->getShareType()));
    }

  if (Instruction *Failed = Lowering(F, SlotBytes).run(Work)) {
    reportError(*Failed, describe(*Failed));
    // Half-built phis must not reach the passes that still run.
    F.deleteBody();
    IRBuilder<>(BasicBlock::Create(F.getContext(), "", &F)).CreateUnreachable();
    return PreservedAnalyses::none();
  }
  for (Instruction *I : Work)
    I->dropAllReferences();
  for (Instruction *I : Work)
    I->eraseFromParent();
  return PreservedAnalyses::none();
}
