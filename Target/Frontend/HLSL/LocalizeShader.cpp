// gen-localize-shader: makes each entry point, into which all is inlined,
// self-contained, so that every handle and pointer can be traced within one
// function. Static variables become private ones, and memory is accessed only
// by plain loads and stores of scalars and vectors, or by memcpy and its like.

#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace llvm::Gen;

static void checkCalls(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    Function *Callee = Call->getCalledFunction();
    if (!Callee)
      return reportError(I, "indirect calls are not supported");
    if (!Callee->isDeclaration())
      return reportError(I,
                         "cannot inline '" + demangle(Callee->getName()) + "'");
  }
}

static bool isRowLoad(Intrinsic::ID ID) {
  return ID == Intrinsic::dx_resource_load_cbufferrow_2 ||
         ID == Intrinsic::dx_resource_load_cbufferrow_4 ||
         ID == Intrinsic::dx_resource_load_cbufferrow_8;
}

static bool isRawAccess(Intrinsic::ID ID) {
  return ID == Intrinsic::dx_resource_load_rawbuffer ||
         ID == Intrinsic::dx_resource_store_rawbuffer;
}

/// Rewrites an intrinsic that loads or stores by index as a plain access.
static void expandIndexedAccess(CallInst &Call, Intrinsic::ID ID) {
  IRBuilder<> B(&Call);
  Value *Index = Call.getArgOperand(1);
  bool IsRow = isRowLoad(ID);
  if (IsRow)
    Index = B.CreateShl(Index, 4);
  Value *Pointer = createElementPointer(B, Call.getArgOperand(0), Index, 0);
  if (isRawAccess(ID) && !isa<UndefValue>(Call.getArgOperand(2)))
    Pointer = B.CreatePtrAdd(Pointer, Call.getArgOperand(2));

  Type *Ty = Call.getType();
  if (Ty->isVoidTy()) {
    B.CreateStore(Call.getArgOperand(Call.arg_size() - 1), Pointer);
  } else if (IsRow || !Ty->isStructTy()) {
    Call.replaceAllUsesWith(B.CreateLoad(Ty, Pointer));
  } else {
    // No resource is sparse, so the status is always "mapped".
    Value *Data = B.CreateLoad(Ty->getStructElementType(0), Pointer);
    Value *Result = B.CreateInsertValue(PoisonValue::get(Ty), Data, 0);
    Call.replaceAllUsesWith(B.CreateInsertValue(Result, B.getTrue(), 1));
  }
  Call.eraseFromParent();
}

static uint64_t countParts(Type *Aggregate) {
  return Aggregate->isStructTy() ? Aggregate->getStructNumElements()
                                 : Aggregate->getArrayNumElements();
}

/// Splits \p I, and its parts in turn, if it loads or stores an aggregate.
static void splitAccess(Instruction &I) {
  Type *Ty = getLoadStoreType(&I);
  if (!Ty->isAggregateType())
    return;
  IRBuilder<> B(&I);
  Value *Result = PoisonValue::get(Ty);
  auto *Struct = dyn_cast<StructType>(Ty);
  const DataLayout &DL = I.getDataLayout();
  for (uint64_t N : seq(countParts(Ty))) {
    Type *PartTy = GetElementPtrInst::getTypeAtIndex(Ty, N);
    if (isPadding(PartTy))
      continue;
    uint64_t Offset = Struct ? DL.getStructLayout(Struct)->getElementOffset(N)
                             : DL.getTypeAllocSize(PartTy) * N;
    Value *Pointer =
        B.CreatePtrAdd(getLoadStorePointerOperand(&I), B.getInt32(Offset));
    Align Alignment = commonAlignment(getLoadStoreAlignment(&I), Offset);
    Instruction *Part;
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      Value *Data = B.CreateExtractValue(Store->getValueOperand(), N);
      Part = B.CreateAlignedStore(Data, Pointer, Alignment, I.isVolatile());
    } else {
      Part = B.CreateAlignedLoad(PartTy, Pointer, Alignment, I.isVolatile());
      Result = B.CreateInsertValue(Result, Part, N);
    }
    splitAccess(*Part);
  }
  if (isa<LoadInst>(I))
    I.replaceAllUsesWith(Result);
  I.eraseFromParent();
}

/// Clang aligns a float3 to 16 bytes, though DXIL puts them 12 bytes apart.
static void distrustAlignment(Instruction &I) {
  if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
    Call->setDestAlignment(
        std::min(Call->getDestAlign().valueOrOne(), Align(4)));
    if (auto *Copy = dyn_cast<MemTransferInst>(Call))
      Copy->setSourceAlignment(
          std::min(Copy->getSourceAlign().valueOrOne(), Align(4)));
  } else if (isa<LoadInst, StoreInst>(I)) {
    Type *Scalar = getLoadStoreType(&I)->getScalarType();
    uint64_t Size = I.getDataLayout().getTypeStoreSize(Scalar);
    setLoadStoreAlignment(&I, commonAlignment(getLoadStoreAlignment(&I), Size));
  }
}

static void simplifyAccesses(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Intrinsic::ID ID = getShaderIntrinsic(&I);
    if (isRowLoad(ID) || isRawAccess(ID) ||
        ID == Intrinsic::dx_resource_load_typedbuffer ||
        ID == Intrinsic::dx_resource_store_typedbuffer)
      expandIndexedAccess(cast<CallInst>(I), ID);
    // It would keep a pointer of Vulkan's private address space.
    else if (PatternMatch::match(
                 &I, PatternMatch::m_Intrinsic<Intrinsic::invariant_start>()) &&
             I.use_empty())
      I.eraseFromParent();
  }
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<LoadInst, StoreInst>(I))
      splitAccess(I);
  for (Instruction &I : instructions(F))
    distrustAlignment(I);
}

static GlobalVariable *createConstantCopy(GlobalVariable &Global) {
  auto *Copy = new GlobalVariable(
      *Global.getParent(), Global.getValueType(), /*isConstant=*/true,
      GlobalValue::PrivateLinkage, Global.getInitializer(), "", &Global,
      GlobalValue::NotThreadLocal, AddressSpace::Constant);
  Copy->setAlignment(Global.getPointerAlignment(Global.getDataLayout()));
  Copy->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Copy->takeName(&Global);
  return Copy;
}

static bool holdsHandle(Type *Ty) {
  return Ty->isTargetExtTy() || any_of(Ty->subtypes(), holdsHandle);
}

/// A handle is left out, as bytes in its place would keep it in memory.
static void storeAroundHandles(IRBuilderBase &B, Constant *Initial,
                               Value *Pointer) {
  Type *Ty = Initial->getType();
  if (!holdsHandle(Ty))
    return splitAccess(*B.CreateAlignedStore(Initial, Pointer, Align(1)));
  for (uint64_t N : seq(countParts(Ty)))
    if (!GetElementPtrInst::getTypeAtIndex(Ty, N)->isTargetExtTy())
      storeAroundHandles(B, Initial->getAggregateElement(N),
                         B.CreateConstGEP2_32(Ty, Pointer, 0, N));
}

/// Each thread has a static variable to itself.
static void makePrivate(GlobalVariable &Global, ArrayRef<Function *> Entries) {
  convertUsersOfConstantsToInstructions(&Global);
  Constant *Initial = Global.getInitializer();
  GlobalVariable *Copy = nullptr;
  for (Function *F : Entries) {
    auto IsInEntry = [&](Use &U) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      return I && I->getFunction() == F;
    };
    if (none_of(Global.uses(), IsInEntry))
      continue;
    IRBuilder<> B(&F->getEntryBlock().front());
    B.SetCurrentDebugLocation(DebugLoc());
    Type *Ty = Global.getValueType();
    AllocaInst *Variable = B.CreateAlloca(Ty, nullptr, Global.getName());
    Align Alignment = Variable->getAlign();
    uint64_t Size = F->getDataLayout().getTypeAllocSize(Ty);
    if (!Ty->isAggregateType()) {
      B.CreateStore(Initial, Variable);
    } else if (holdsHandle(Ty)) {
      storeAroundHandles(B, Initial, Variable);
    } else if (Initial->isNullValue()) {
      B.CreateMemSet(Variable, B.getInt8(0), Size, Alignment);
    } else if (!isa<UndefValue>(Initial)) {
      Copy = Copy ? Copy : createConstantCopy(Global);
      B.CreateMemCpy(Variable, Alignment, Copy, Copy->getAlign(), Size);
    }
    Global.replaceUsesWithIf(B.CreateAddrSpaceCast(Variable, Global.getType()),
                             IsInEntry);
  }
}

/// Moves \p Global to the memory in which an OpenCL kernel would have it. The
/// casts that this leaves go when the resources are lowered.
static void placeGlobal(GlobalVariable &Global, ArrayRef<Function *> Entries) {
  if (Global.getAddressSpace() == AddressSpace::Local) {
    Global.setInitializer(PoisonValue::get(Global.getValueType()));
    Global.setLinkage(GlobalValue::InternalLinkage);
  } else if (Global.isDeclaration()) {
    reportError(*Entries.front(), "variable '" + demangle(Global.getName()) +
                                      "' is neither defined nor in a cbuffer");
  } else if (Global.isConstant()) {
    Global.replaceAllUsesWith(ConstantExpr::getPointerCast(
        createConstantCopy(Global), Global.getType()));
  } else {
    makePrivate(Global, Entries);
  }
}

static void eraseUnusedGlobals(Module &M) {
  for (GlobalVariable &Global : make_early_inc_range(M.globals())) {
    Global.removeDeadConstantUsers();
    if (Global.use_empty())
      Global.eraseFromParent();
  }
}

PreservedAnalyses LocalizeShaderPass::run(Module &M,
                                          ModuleAnalysisManager &AM) {
  SmallVector<Function *> Entries(
      make_pointer_range(make_filter_range(M, isShaderEntry)));
  if (Entries.empty() || hasErrors(M))
    return PreservedAnalyses::all();
  for (Function *F : Entries) {
    checkCalls(*F);
    simplifyAccesses(*F);
  }

  // The entry points have called the constructors that llvm.global_ctors lists.
  for (Function &F : M)
    if (!isShaderEntry(F)) {
      F.deleteBody();
      F.setComdat(nullptr);
    }
  eraseUnusedGlobals(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : make_early_inc_range(M)) {
    F.removeDeadConstantUsers();
    if (F.isDeclaration() && F.use_empty()) {
      FAM.clear(F, F.getName());
      F.eraseFromParent();
    }
  }

  for (GlobalVariable *Global : to_vector(make_pointer_range(M.globals())))
    placeGlobal(*Global, Entries);
  eraseUnusedGlobals(M);
  return PreservedAnalyses::none();
}
