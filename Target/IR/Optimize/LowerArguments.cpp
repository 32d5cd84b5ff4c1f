// gen-lower-arguments: reads kernel arguments from the payload.
//
// Pointers stay as they are, for alias analysis; gen-lower-pointers reads them.
// A structure passed by value is read in place when every access is a load at a
// constant offset, and is copied to private memory otherwise.

#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Kernel.h"
#include "IR/Passes.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *readArgument(IRBuilderBase &B, const Argument &Arg,
                           llvm::Type *Ty, unsigned Offset) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    llvm::Type *Element = Vector->getElementType();
    unsigned Stride =
        Arg.getParent()->getDataLayout().getTypeStoreSize(Element);
    Value *Result = PoisonValue::get(Ty);
    for (unsigned I = 0; I != Vector->getNumElements(); ++I)
      Result = B.CreateInsertElement(
          Result, readArgument(B, Arg, Element, Offset + I * Stride), I);
    return Result;
  }
  if (Ty->isPointerTy())
    return B.CreateIntToPtr(readArgument(B, Arg, B.getInt64Ty(), Offset), Ty);
  if (Ty->isIntegerTy(1))
    return B.CreateTrunc(readArgument(B, Arg, B.getInt8Ty(), Offset), Ty);
  return createIntrinsic(B, G_GEN_ARGUMENT, Ty,
                         {B.getInt32(unsigned(ArgKind::Explicit)),
                          B.getInt32(Arg.getArgNo()), B.getInt32(Offset)});
}

static bool isReadable(llvm::Type *Ty) {
  Ty = Ty->getScalarType();
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  return Ty->isPointerTy() || is_contained({1u, 8u, 16u, 32u, 64u}, Bits);
}

/// Finds the loads through \p Arg. False if it has any other kind of use.
static bool findLoads(Argument &Arg, uint64_t Size,
                      SmallVectorImpl<std::pair<LoadInst *, unsigned>> &Loads) {
  const DataLayout &DL = Arg.getParent()->getDataLayout();
  SmallVector<std::pair<Value *, APInt>> Worklist = {{&Arg, APInt(64, 0)}};
  while (!Worklist.empty()) {
    auto [Pointer, Offset] = Worklist.pop_back_val();
    for (User *U : Pointer->users()) {
      if (auto *GEP = dyn_cast<GetElementPtrInst>(U)) {
        APInt Moved = Offset;
        if (!GEP->accumulateConstantOffset(DL, Moved))
          return false;
        Worklist.push_back({GEP, Moved});
        continue;
      }
      auto *Load = dyn_cast<LoadInst>(U);
      if (!Load || Offset.uge(Size))
        return false;
      uint64_t At = Offset.getZExtValue();
      uint64_t Element = DL.getTypeStoreSize(Load->getType()->getScalarType());
      // The payload aligns an argument to 8 only if its size is a multiple.
      if (At % Element || (Element == 8 && Size % 8) ||
          At + DL.getTypeStoreSize(Load->getType()) > Size)
        return false;
      Loads.push_back({Load, At});
    }
  }
  return true;
}

static void lowerInMemory(IRBuilderBase &B, Argument &Arg, llvm::Type *Ty) {
  const DataLayout &DL = Arg.getParent()->getDataLayout();
  uint64_t Size = DL.getTypeAllocSize(Ty);
  SmallVector<std::pair<LoadInst *, unsigned>> Loads;
  if (findLoads(Arg, Size, Loads)) {
    for (auto [Load, Offset] : Loads) {
      IRBuilder<> AtLoad(Load);
      Load->replaceAllUsesWith(
          readArgument(AtLoad, Arg, Load->getType(), Offset));
      Load->eraseFromParent();
    }
    return;
  }

  if (Arg.getType()->getPointerAddressSpace() != AddressSpace::Private)
    return reportError(*Arg.getParent(),
                       "an argument passed by value must be private");
  uint64_t Dwords = divideCeil(Size, 4);
  AllocaInst *Copy = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), Dwords));
  Copy->setAlignment(std::max(
      {Align(4), Arg.getParamAlign().valueOrOne(), DL.getABITypeAlign(Ty)}));
  Arg.replaceAllUsesWith(Copy);
  for (unsigned I = 0; I != Dwords; ++I)
    B.CreateStore(readArgument(B, Arg, B.getInt32Ty(), 4 * I),
                  B.CreateConstGEP1_32(B.getInt32Ty(), Copy, I));
}

PreservedAnalyses LowerArgumentsPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  // What Intel's driver reports as CL_DEVICE_MAX_PARAMETER_SIZE.
  constexpr uint64_t MaxArgumentBytes = 2048;
  uint64_t Bytes = 0;
  for (Argument &Arg : F.args()) {
    llvm::Type *InMemory = Arg.getPointeeInMemoryValueType();
    llvm::Type *Ty = InMemory ? InMemory : Arg.getType();
    if (Ty->isSized() && !Ty->isTargetExtTy())
      Bytes += F.getDataLayout().getTypeAllocSize(Ty).getKnownMinValue();
  }
  if (Bytes > MaxArgumentBytes) {
    reportError(F, "the arguments take " + Twine(Bytes) +
                       " bytes; the limit is " + Twine(MaxArgumentBytes));
    return PreservedAnalyses::all();
  }

  IRBuilder<> B(F.getContext());
  for (Argument &Arg : F.args()) {
    B.SetInsertPoint(F.getEntryBlock().begin());
    if (Arg.use_empty())
      continue;
    if (llvm::Type *Ty = Arg.getPointeeInMemoryValueType())
      lowerInMemory(B, Arg, Ty);
    else if (!isReadable(Arg.getType()))
      reportError(F, "the type of argument " + Twine(Arg.getArgNo()) +
                         " cannot be passed to a kernel");
    else if (!Arg.getType()->isPointerTy())
      Arg.replaceAllUsesWith(readArgument(B, Arg, Arg.getType(), 0));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
