// Turns each entry point into a kernel whose arguments are its resources.
//
// A handle becomes a number (see Resource::FirstNumber), so it may pass through
// selects, phis and memory. A pointer becomes the number of what it points
// into, and a byte offset. Clang gives resources, tables and private variables
// one address space, and the optimiser merges their pointers, so an access that
// can reach several kinds of memory branches on the number.
//
// Hardware checks the bounds of a buffer. This pass sees to it that no index
// wraps around into them.

#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Frontend/HLSL/Bindings.h"
#include "Frontend/HLSL/TypedBuffers.h"
#include "IR/Ops/Atomics.h"
#include "IR/Ops/Images.h"
#include "IR/Ops/OpCall.h"
#include "IR/Passes.h"
#include "IR/Resources/ShaderResources.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/DXILResource.h"
#include "llvm/Analysis/TargetFolder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "gen-lower-shader-resources"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumBranching, "Number of accesses that branch on their target");

/// No buffer may be longer. The rest of the first 2 GiB is room for one element
/// that is surely out of bounds and whose offset is still not negative, which
/// lets constants fold into messages.
static constexpr unsigned MaxBufferBytes = 2047u << 20;
static constexpr unsigned MaxStride = 1u << 19;

namespace {
/// What a handle or a pointer may lead to.
struct Targets {
  ResourceSet Resources;
  /// Allocas and globals.
  SmallSetVector<Value *, 2> Objects;
  bool HasCast = false;
  bool HasUnknown = false;
};

struct PointerParts {
  Value *Number;
  Value *Offset;
};

/// Targets that one instruction can access: an object, or like resources.
struct Alternative {
  Value *Object = nullptr;
  ResourceSet Resources;
};

class ResourceLowering {
  const Bindings &All;
  const DataLayout &DL;
  IRBuilder<TargetFolder> B;
  /// The calls that make handles, which is where those in memory come from.
  SmallVector<CallInst *> Creations;
  std::optional<ShaderKernel> Kernel;
  DenseMap<Value *, Value *> Numbers;
  DenseMap<Value *, PointerParts> Parts;
  DenseMap<Value *, unsigned> ObjectNumbers;

  Targets findTargets(Value *V) const;
  void setInsertPointAfter(Value *V);

  Value *getNumber(Value *Handle);
  Value *getObjectNumber(Value *Object);
  Value *getIndex(Value *Number, const Resource &R);
  Value *isOneOf(Value *Number, const Resource &R);
  Value *isOneOf(Value *Number, const Alternative &A);
  Value *choose(Value *Number, const ResourceSet &Resources,
                function_ref<Value *(const Resource &)> Get);
  Value *isInRange(Value *Number, const ResourceSet &Resources);
  Value *getArgument(Value *Number, const ResourceSet &Resources,
                     bool IsCounter = false);

  PointerParts splitElementPointer(CallInst &Call);
  PointerParts splitGEP(GEPOperator &GEP);
  PointerParts split(Value *Pointer);

  Value *emitAccess(Instruction &Access, const Alternative &A, PointerParts P);
  void lowerAccess(Instruction &Access, const Targets &Found);
  void lowerComparison(ICmpInst &Compare);
  void lowerCounter(CallInst &Call);
  void lowerSize(CallInst &Call);
  void eraseOldValues();

public:
  ResourceLowering(const Bindings &All, Module &M)
      : All(All), DL(M.getDataLayout()), B(M.getContext(), TargetFolder(DL)) {}
  void run(Function &Entry);
};
} // namespace

static bool isHandle(const Value *V) {
  return V->getType()->isTargetExtTy() && !isPadding(V->getType());
}

/// The Vulkan form gives a counter a handle, which shares its buffer's number.
static bool isHandleAlias(const Value *V) {
  return isCounterBindingCall(V) ||
         getShaderIntrinsic(V) == Intrinsic::dx_resource_casthandle;
}

static std::optional<unsigned> getPointerIndex(const Instruction &I) {
  if (isa<StoreInst>(I))
    return StoreInst::getPointerOperandIndex();
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return 0;
  return std::nullopt;
}

static uint64_t getStride(const ResourceType &Type, const DataLayout &DL) {
  if (Type.Kind == ResourceType::Structured)
    return std::max<uint64_t>(DL.getTypeAllocSize(Type.Element), 1);
  return Type.Kind == ResourceType::Typed ? TexelStride : 1;
}

static void replace(Instruction &I, Value *New) {
  if (New)
    I.replaceAllUsesWith(New);
  I.eraseFromParent();
}

static Value *callPure(IRBuilderBase &B, const Twine &Name, Type *Result,
                       ArrayRef<Value *> Args) {
  Function *F = declareCallee(B, Name.str(), Result, Args);
  F->setDoesNotAccessMemory();
  return B.CreateCall(F, Args);
}

Targets ResourceLowering::findTargets(Value *V) const {
  Targets Found;
  SmallSetVector<Value *, 8> Values;
  Values.insert(V);
  for (unsigned N = 0; N != Values.size(); ++N) {
    V = Values[N];
    if (isBindingCall(V)) {
      Found.Resources.insert(&All.get(*cast<CallInst>(V)));
    } else if (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(V) ||
               isElementPointer(V) || isHandleAlias(V)) {
      Found.HasCast |= isa<AddrSpaceCastOperator>(V);
      Values.insert(cast<User>(V)->getOperand(0));
    } else if (auto *Select = dyn_cast<SelectInst>(V)) {
      Values.insert_range(drop_begin(Select->operands()));
    } else if (auto *Phi = dyn_cast<PHINode>(V)) {
      Values.insert_range(Phi->incoming_values());
    } else if (isa<LoadInst>(V) && isHandle(V)) {
      for (CallInst *Creation : Creations)
        if (Creation->getType() == V->getType())
          Values.insert(Creation);
    } else if (auto *Alloca = dyn_cast<AllocaInst>(V);
               isa<GlobalVariable>(V) || (Alloca && Alloca->isStaticAlloca())) {
      Found.Objects.insert(V);
    } else if (!isa<UndefValue, ConstantPointerNull>(V)) {
      Found.HasUnknown = true;
    }
  }
  return Found;
}

/// What is derived from a constant folds, and needs no place.
void ResourceLowering::setInsertPointAfter(Value *V) {
  if (auto *I = dyn_cast<Instruction>(V)) {
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
    B.SetCurrentDebugLocation(I->getDebugLoc());
  }
}

//===-- Handles -----------------------------------------------------------===//

Value *ResourceLowering::getNumber(Value *Handle) {
  if (Value *Known = Numbers.lookup(Handle))
    return Known;
  IRBuilderBase::InsertPointGuard Guard(B);
  if (auto *Phi = dyn_cast<PHINode>(Handle)) {
    B.SetInsertPoint(Phi);
    PHINode *Number = B.CreatePHI(B.getInt32Ty(), Phi->getNumIncomingValues());
    Numbers[Handle] = Number;
    for (auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks()))
      Number->addIncoming(getNumber(Incoming), Block);
    return Number;
  }

  setInsertPointAfter(Handle);
  Value *Number = PoisonValue::get(B.getInt32Ty());
  if (isBindingCall(Handle)) {
    auto *Call = cast<CallInst>(Handle);
    const Resource &R = All.get(*Call);
    Number = B.CreateNUWAdd(B.CreateBinaryIntrinsic(Intrinsic::umin,
                                                    Call->getArgOperand(3),
                                                    B.getInt32(R.Count)),
                            B.getInt32(R.FirstNumber));
  } else if (isa<FreezeInst>(Handle) || isHandleAlias(Handle)) {
    Number = getNumber(cast<User>(Handle)->getOperand(0));
  } else if (auto *Select = dyn_cast<SelectInst>(Handle)) {
    Value *IfTrue = getNumber(Select->getTrueValue());
    Number = B.CreateSelect(Select->getCondition(), IfTrue,
                            getNumber(Select->getFalseValue()));
  } else if (auto *Load = dyn_cast<LoadInst>(Handle)) {
    Number = B.CreateAlignedLoad(B.getInt32Ty(), Load->getPointerOperand(),
                                 Load->getAlign());
  }
  return Numbers[Handle] = Number;
}

Value *ResourceLowering::getObjectNumber(Value *Object) {
  unsigned Next = All.getEndNumber() + ObjectNumbers.size();
  return B.getInt32(ObjectNumbers.try_emplace(Object, Next).first->second);
}

Value *ResourceLowering::getIndex(Value *Number, const Resource &R) {
  return B.CreateSub(Number, B.getInt32(R.FirstNumber));
}

Value *ResourceLowering::isOneOf(Value *Number, const Resource &R) {
  return B.CreateICmpULE(getIndex(Number, R), B.getInt32(R.Count));
}

Value *ResourceLowering::isOneOf(Value *Number, const Alternative &A) {
  if (A.Object)
    return B.CreateICmpEQ(Number, getObjectNumber(A.Object));
  Value *Result = B.getFalse();
  for (const Resource *R : A.Resources)
    Result = B.CreateOr(isOneOf(Number, *R), Result);
  return Result;
}

/// What \p Get gives for the resource to which \p Number belongs.
Value *ResourceLowering::choose(Value *Number, const ResourceSet &Resources,
                                function_ref<Value *(const Resource &)> Get) {
  Value *Result = Get(*Resources.front());
  for (const Resource *R : drop_begin(Resources))
    if (Value *Other = Get(*R); Other != Result)
      Result = B.CreateSelect(isOneOf(Number, *R), Other, Result);
  return Result;
}

Value *ResourceLowering::isInRange(Value *Number,
                                   const ResourceSet &Resources) {
  return choose(Number, Resources, [&](const Resource &R) {
    if (R.Count == 1 && !R.IsUnbounded)
      return static_cast<Value *>(B.getTrue());
    return B.CreateICmpULT(getIndex(Number, R), B.getInt32(R.Count));
  });
}

Value *ResourceLowering::getArgument(Value *Number,
                                     const ResourceSet &Resources,
                                     bool IsCounter) {
  return choose(Number, Resources, [&](const Resource &R) -> Value * {
    Argument *First = (IsCounter ? Kernel->Counters : Kernel->Data).at(&R);
    if (R.Count == 1)
      return First;
    Value *Index = B.CreateBinaryIntrinsic(Intrinsic::umin, getIndex(Number, R),
                                           B.getInt32(R.Count - 1));
    if (auto *Known = dyn_cast<ConstantInt>(Index))
      return First + Known->getZExtValue();

    Type *Ty = First->getType();
    StringRef Suffix = Ty->isPointerTy()   ? ".buffer"
                       : R.Type.IsWritable ? ".rwimage"
                                           : ".image";
    return callPure(B, ResourceElementName + Suffix, Ty,
                    {First, Index, B.getInt32(R.Count)});
  });
}

void ResourceLowering::lowerCounter(CallInst &Call) {
  B.SetInsertPoint(&Call);
  ResourceSet Resources = findTargets(Call.getArgOperand(0)).Resources;
  Value *Number = getNumber(Call.getArgOperand(0));
  Value *Offset = B.CreateSelect(isInRange(Number, Resources), B.getInt64(0),
                                 B.getInt64(MaxBufferBytes));
  Value *Counter = getArgument(Number, Resources, /*IsCounter=*/true);
  Value *Step = B.CreateSExt(Call.getArgOperand(1), B.getInt32Ty());
  Value *Old = createAtomicUpdate(B, AtomicRMWInst::Add,
                                  B.CreatePtrAdd(Counter, Offset), Step);
  // An increment gives the old count, and a decrement the new one.
  replace(Call, B.CreateAdd(Old, B.CreateBinaryIntrinsic(Intrinsic::smin, Step,
                                                         B.getInt32(0))));
}

void ResourceLowering::lowerSize(CallInst &Call) {
  B.SetInsertPoint(&Call);
  Value *Number = getNumber(Call.getArgOperand(0));
  Value *Size = B.getInt32(0);
  for (const Resource *R : findTargets(Call.getArgOperand(0)).Resources)
    for (unsigned Index = 0; Index != R->Count; ++Index) {
      Value *Matches =
          B.CreateICmpEQ(Number, B.getInt32(R->FirstNumber + Index));
      if (Matches == B.getFalse())
        continue;
      Argument *Arg = Kernel->Data.at(R) + Index;
      Value *Width = R->Type.Kind == ResourceType::Typed
                         ? createImageOp(B, ImageOp::Width, B.getInt32Ty(), Arg,
                                         "GetDimensions")
                         : callPure(B, BufferWidthName, B.getInt32Ty(),
                                    {Arg, B.getInt32(getStride(R->Type, DL))});
      Size = B.CreateSelect(Matches, Width, Size);
    }
  replace(Call, Size);
}

//===-- Pointers ----------------------------------------------------------===//

PointerParts ResourceLowering::splitElementPointer(CallInst &Call) {
  Value *Handle = Call.getArgOperand(0);
  ResourceSet Resources = findTargets(Handle).Resources;
  Value *Number = getNumber(Handle);
  if (Resources.empty())
    return {Number, B.getInt32(0)};
  const ResourceType &Type = Resources.front()->Type;
  Value *Index = Call.getArgOperand(1);
  // Vulkan's index into a cbuffer counts members, where DirectX's counts bytes.
  if (auto *Member = dyn_cast<ConstantInt>(Index);
      Member && Type.Kind == ResourceType::Constant &&
      !isa<dxil::CBufferExtType>(Handle->getType()) &&
      Member->getValue().ult(Type.Element->getStructNumElements()))
    Index = B.getInt32(DL.getStructLayout(cast<StructType>(Type.Element))
                           ->getElementOffset(Member->getZExtValue()));

  uint64_t Stride = getStride(Type, DL);
  if (Stride > MaxStride)
    reportError(Call, "an element of '" + Resources.front()->Name + "' has " +
                          Twine(Stride) + " bytes; the limit is " +
                          Twine(MaxStride));
  Value *Outside = B.getInt32(divideCeil(MaxBufferBytes, Stride));
  if (Value *InRange = isInRange(Number, Resources); InRange != B.getTrue())
    Index = B.CreateSelect(InRange, Index, Outside);
  Index = B.CreateBinaryIntrinsic(Intrinsic::umin, Index, Outside);
  return {Number, B.CreateMul(Index, B.getInt32(Stride), "", /*HasNUW=*/true,
                              /*HasNSW=*/true)};
}

PointerParts ResourceLowering::splitGEP(GEPOperator &GEP) {
  PointerParts P = split(GEP.getPointerOperand());
  unsigned Bits = DL.getIndexTypeSizeInBits(GEP.getType());
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Bytes(Bits, 0);
  GEP.collectOffset(DL, Bits, Scales, Bytes);
  for (auto &[Index, Scale] : Scales)
    P.Offset = B.CreateAdd(
        P.Offset, B.CreateMul(B.CreateSExtOrTrunc(Index, B.getInt32Ty()),
                              B.getInt(Scale.sextOrTrunc(32))));
  if (!Bytes.isZero())
    P.Offset = B.CreateAdd(P.Offset, B.getInt(Bytes.sextOrTrunc(32)));
  return P;
}

PointerParts ResourceLowering::split(Value *Pointer) {
  if (auto Known = Parts.find(Pointer); Known != Parts.end())
    return Known->second;
  IRBuilderBase::InsertPointGuard Guard(B);
  if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
    B.SetInsertPoint(Phi);
    PHINode *Number = B.CreatePHI(B.getInt32Ty(), Phi->getNumIncomingValues());
    PHINode *Offset = B.CreatePHI(B.getInt32Ty(), Phi->getNumIncomingValues());
    Parts[Pointer] = {Number, Offset};
    for (auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks())) {
      PointerParts P = split(Incoming);
      Number->addIncoming(P.Number, Block);
      Offset->addIncoming(P.Offset, Block);
    }
    return {Number, Offset};
  }

  setInsertPointAfter(Pointer);
  PointerParts P;
  if (isElementPointer(Pointer)) {
    P = splitElementPointer(*cast<CallInst>(Pointer));
  } else if (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    P = splitGEP(*GEP);
  } else if (isa<AddrSpaceCastOperator, FreezeInst>(Pointer)) {
    P = split(cast<User>(Pointer)->getOperand(0));
  } else if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    PointerParts T = split(Select->getTrueValue());
    PointerParts F = split(Select->getFalseValue());
    P.Number = B.CreateSelect(Select->getCondition(), T.Number, F.Number);
    P.Offset = B.CreateSelect(Select->getCondition(), T.Offset, F.Offset);
  } else {
    P = {getObjectNumber(Pointer), B.getInt32(0)};
  }
  return Parts[Pointer] = P;
}

/// Returns what the access loads, if anything.
Value *ResourceLowering::emitAccess(Instruction &Access, const Alternative &A,
                                    PointerParts P) {
  Value *Base = A.Object ? A.Object : getArgument(P.Number, A.Resources);
  if (!Base->getType()->isPointerTy())
    return accessTexel(B, Access, A.Resources.front()->Type, Base, P.Offset);

  Value *Offset = A.Object ? P.Offset : B.CreateZExt(P.Offset, B.getInt64Ty());
  Value *Pointer = B.CreatePtrAdd(Base, Offset);
  Instruction *New = B.Insert(Access.clone());
  New->setOperand(*getPointerIndex(Access), Pointer);
  if (!A.Object && isa<LoadInst, StoreInst>(New)) {
    // The structs of HLSL are packed, so Clang claims no alignment for them.
    unsigned Zeros = computeKnownBits(P.Offset, DL).countMinTrailingZeros();
    setLoadStoreAlignment(New, std::max(getLoadStoreAlignment(New),
                                        Align(1 << std::min(Zeros, 2u))));
    // Outside the bounds a load gives zero, whatever was promised of it.
    New->dropUBImplyingAttrsAndMetadata();
    New->dropPoisonGeneratingMetadata();
    New->setAAMetadata(Access.getAAMetadata());
    if (isa<LoadInst>(New) && none_of(A.Resources, [](const Resource *R) {
          return R->Type.IsWritable;
        }))
      New->setMetadata(LLVMContext::MD_invariant_load,
                       MDNode::get(B.getContext(), {}));
  }
  return isa<StoreInst>(New) ? nullptr : New;
}

static SmallVector<Alternative, 2> getAlternatives(const Targets &Found) {
  auto GetKind = [](const Resource *R) {
    return R->Type.Kind == ResourceType::Typed ? R->Origin->getType() : nullptr;
  };
  SmallVector<Alternative, 2> List;
  for (const Resource *R : Found.Resources) {
    Alternative *Like = find_if(List, [&](const Alternative &A) {
      return GetKind(A.Resources.front()) == GetKind(R);
    });
    (Like == List.end() ? List.emplace_back() : *Like).Resources.insert(R);
  }
  for (Value *Object : Found.Objects)
    List.emplace_back().Object = Object;
  return List;
}

void ResourceLowering::lowerAccess(Instruction &Access, const Targets &Found) {
  B.SetInsertPoint(&Access);
  PointerParts P = split(Access.getOperand(*getPointerIndex(Access)));
  SmallVector<Alternative, 2> List = getAlternatives(Found);
  assert(!List.empty() && "the access leads nowhere");
  LLVM_DEBUG(dbgs() << List.size() << " kinds of target for" << Access << '\n');
  NumBranching += List.size() > 1;
  // Each but the last gets a block, and the rest go on in the other block.
  Value *Result = nullptr;
  PHINode *Outer = nullptr;
  auto Deliver = [&](Value *V, BasicBlock *From) {
    if (Outer)
      Outer->addIncoming(V, From);
    else
      Result = V;
  };
  for (const Alternative &A : drop_end(List)) {
    Instruction *Then, *Else;
    SplitBlockAndInsertIfThenElse(isOneOf(P.Number, A), B.GetInsertPoint(),
                                  &Then, &Else);
    B.SetInsertPoint(Then);
    if (Value *Loaded = emitAccess(Access, A, P)) {
      BasicBlock *Join = Then->getSuccessor(0);
      PHINode *Phi = PHINode::Create(Loaded->getType(), 2, "", Join->begin());
      Phi->addIncoming(Loaded, Then->getParent());
      Deliver(Phi, Join);
      Outer = Phi;
    }
    B.SetInsertPoint(Else);
  }
  Deliver(emitAccess(Access, List.back(), P), B.GetInsertBlock());
  replace(Access, Result);
}

void ResourceLowering::lowerComparison(ICmpInst &Compare) {
  B.SetInsertPoint(&Compare);
  auto GetKey = [&](Value *Pointer) {
    PointerParts P = split(Pointer);
    Value *High = B.CreateShl(B.CreateZExt(P.Number, B.getInt64Ty()), 32);
    return B.CreateOr(High, B.CreateZExt(P.Offset, B.getInt64Ty()));
  };
  Value *Left = GetKey(Compare.getOperand(0));
  replace(Compare, B.CreateICmp(Compare.getPredicate(), Left,
                                GetKey(Compare.getOperand(1))));
}

/// Erases the handles, and the pointers that nothing but their like uses.
void ResourceLowering::eraseOldValues() {
  auto IsOld = [](Value *V) {
    if (V->getType()->isPointerTy())
      return isElementPointer(V) || isa<GetElementPtrInst, AddrSpaceCastInst,
                                        SelectInst, PHINode, FreezeInst>(V);
    return V->getType()->isTargetExtTy() && isa<Instruction>(V) &&
           !getCallOf(V, ResourceElementName);
  };
  SmallSetVector<Value *, 32> Live;
  for (Instruction &I : instructions(*Kernel->F))
    if (!IsOld(&I))
      Live.insert_range(make_filter_range(I.operand_values(), IsOld));
  for (unsigned N = 0; N != Live.size(); ++N) {
    auto *I = cast<Instruction>(Live[N]);
    if (getShaderIntrinsic(I))
      return reportError(*I, "a resource is used in a way that is not "
                             "supported");
    Live.insert_range(make_filter_range(I->operand_values(), IsOld));
  }
  for (Instruction &I : make_early_inc_range(instructions(*Kernel->F)))
    if (IsOld(&I) && !Live.contains(&I))
      replace(I, PoisonValue::get(I.getType()));
}

void ResourceLowering::run(Function &Entry) {
  for (Instruction &I : instructions(Entry))
    if (isBindingCall(&I) || isHandleAlias(&I))
      Creations.push_back(cast<CallInst>(&I));

  ResourceSet Used, Counted;
  SmallVector<CallInst *> Counters, Sizes;
  for (Instruction &I : instructions(Entry)) {
    if (isBindingCall(&I))
      Used.insert(&All.get(cast<CallInst>(I)));
    Intrinsic::ID ID = getShaderIntrinsic(&I);
    bool IsCounter = ID == Intrinsic::dx_resource_updatecounter;
    bool IsSize = ID == Intrinsic::dx_resource_getdimensions_x;
    if (!IsCounter && !IsSize && !isElementPointer(&I))
      continue;
    Targets Found = findTargets(I.getOperand(0));
    if (Found.Resources.empty() || Found.HasUnknown)
      return reportError(I, "a resource is used that was never bound");
    if (IsCounter)
      Counted.insert_range(Found.Resources);
    if (IsCounter || IsSize)
      (IsCounter ? Counters : Sizes).push_back(cast<CallInst>(&I));
  }
  Kernel.emplace(Entry, All, Used, Counted);

  // Handles in memory go first: their accesses are lowered like any other.
  for (Instruction &I : make_early_inc_range(instructions(*Kernel->F))) {
    if (isa<LoadInst>(I) && isHandle(&I))
      getNumber(&I);
    else if (isa<StoreInst>(I) && isHandle(I.getOperand(0)))
      I.setOperand(0, getNumber(I.getOperand(0)));
  }
  SmallVector<Instruction *> Accesses;
  for (Instruction &I : instructions(*Kernel->F))
    if ((getPointerIndex(I) && !isHandle(&I)) ||
        (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPointerTy()))
      Accesses.push_back(&I);
  for (CallInst *Call : Counters)
    lowerCounter(*Call);
  for (CallInst *Call : Sizes)
    lowerSize(*Call);

  for (Instruction *I : Accesses) {
    auto *Compare = dyn_cast<ICmpInst>(I);
    Targets Found = findTargets(I->getOperand(getPointerIndex(*I).value_or(0)));
    if (Compare) {
      Targets Right = findTargets(Compare->getOperand(1));
      Found.Resources.insert_range(Right.Resources);
      Found.HasCast |= Right.HasCast;
      Found.HasUnknown |= Right.HasUnknown;
    }
    if (Found.Resources.empty() && (!Found.HasCast || Found.Objects.empty()))
      continue;
    if (Found.HasUnknown)
      return reportError(*I, "cannot tell what the pointer refers to");
    if (Compare)
      lowerComparison(*Compare);
    else
      lowerAccess(*I, Found);
  }
  eraseOldValues();
}

PreservedAnalyses LowerShaderResourcesPass::run(Module &M,
                                                ModuleAnalysisManager &AM) {
  SmallVector<Function *> Entries(
      make_pointer_range(make_filter_range(M, isShaderEntry)));
  for (Function *F : Entries)
    removeUnreachableBlocks(*F);
  Bindings All(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *F : Entries) {
    if (hasErrors(M))
      break;
    ResourceLowering(All, M).run(*F);
    if (F->isDeclaration() && F->use_empty()) {
      FAM.clear(*F, F->getName());
      F->eraseFromParent();
    }
  }
  return PreservedAnalyses::none();
}
