// Turns each entry point into a kernel whose arguments are its resources.
//
// A handle becomes a number, as Handles.h says. A pointer becomes the number of
// what it points into, and a byte offset. Clang gives resources, tables and
// private variables one address space, and the optimiser merges their pointers,
// so an access that can reach several kinds of memory branches on the number.
//
// Hardware checks the bounds of a buffer. This pass sees to it that no index
// wraps around into them.

#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Frontend/HLSL/Handles.h"
#include "Frontend/HLSL/Texels.h"
#include "Frontend/HLSL/Textures.h"
#include "IR/Ops/Atomics.h"
#include "IR/Ops/Images.h"
#include "IR/Passes.h"
#include "IR/Resources/ShaderResources.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/DXILResource.h"
#include "llvm/Analysis/TargetFolder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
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
struct PointerParts {
  Value *Number;
  Value *Offset;
  /// Of the texel, in a texture. Null for a pointer that is into none.
  Value *Coords = nullptr;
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
  HandleNumbers Handles;
  Function &Entry;
  std::optional<ShaderKernel> Kernel;
  DenseMap<Value *, PointerParts> Parts;
  DenseMap<Value *, unsigned> ObjectNumbers;

  Targets findTargets(Value *V) const { return Handles.findTargets(V); }
  Value *getObjectNumber(Value *Object);
  Value *isOneOf(Value *Number, const Alternative &A);

  PointerParts splitElementPointer(CallInst &Call);
  PointerParts splitGEP(GEPOperator &GEP);
  PointerParts split(Value *Pointer);

  Value *emitAccess(Instruction &Access, const Alternative &A, PointerParts P);
  void lowerAccess(Instruction &Access, const Targets &Found);
  void lowerComparison(ICmpInst &Compare);
  void lowerCounter(CallInst &Call);
  void lowerSize(CallInst &Call);
  std::optional<BoundTexture> inspect(CallInst &Call, const TextureAccess &A);
  void lowerTexture(CallInst &Call);
  void eraseOldValues();

public:
  ResourceLowering(const Bindings &All, Function &Entry)
      : All(All), DL(Entry.getDataLayout()),
        B(Entry.getContext(), TargetFolder(DL)), Handles(All, B, Entry),
        Entry(Entry) {}
  void run();
};
} // namespace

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

//===-- Handles -----------------------------------------------------------===//

Value *ResourceLowering::getObjectNumber(Value *Object) {
  unsigned Next = All.getEndNumber() + ObjectNumbers.size();
  return B.getInt32(ObjectNumbers.try_emplace(Object, Next).first->second);
}

Value *ResourceLowering::isOneOf(Value *Number, const Alternative &A) {
  if (A.Object)
    return B.CreateICmpEQ(Number, getObjectNumber(A.Object));
  Value *Result = B.getFalse();
  for (const Resource *R : A.Resources)
    Result = B.CreateOr(Handles.isOneOf(Number, *R), Result);
  return Result;
}

void ResourceLowering::lowerCounter(CallInst &Call) {
  B.SetInsertPoint(&Call);
  ResourceSet Resources = findTargets(Call.getArgOperand(0)).Resources;
  Value *Number = Handles.getNumber(Call.getArgOperand(0));
  Value *Offset = B.CreateSelect(Handles.isInRange(Number, Resources),
                                 B.getInt64(0), B.getInt64(MaxBufferBytes));
  Value *Counter = Handles.getArgument(Number, Resources, Kernel->Companions);
  Value *Step = B.CreateSExt(Call.getArgOperand(1), B.getInt32Ty());
  Value *Old = createAtomicUpdate(B, AtomicRMWInst::Add,
                                  B.CreatePtrAdd(Counter, Offset), Step);
  // An increment gives the old count, and a decrement the new one.
  replace(Call, B.CreateAdd(Old, B.CreateBinaryIntrinsic(Intrinsic::smin, Step,
                                                         B.getInt32(0))));
}

void ResourceLowering::lowerSize(CallInst &Call) {
  B.SetInsertPoint(&Call);
  Value *Number = Handles.getNumber(Call.getArgOperand(0));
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
                         : createBufferWidth(B, *Arg, getStride(R->Type, DL));
      Size = B.CreateSelect(Matches, Width, Size);
    }
  replace(Call, Size);
}

//===-- Textures ----------------------------------------------------------===//

/// Gives the types of the resources of \p A, or reports why they do not fit.
std::optional<BoundTexture> ResourceLowering::inspect(CallInst &Call,
                                                      const TextureAccess &A) {
  auto GetType = [&](Value *Pointer, ResourceType::KindType Kind) {
    Targets Found = findTargets(Pointer);
    if (Found.Resources.empty() || Found.HasUnknown ||
        any_of(Found.Resources, [&](const Resource *R) {
          return R->Type.Kind != Kind ||
                 R->Origin->getType() != Found.Resources[0]->Origin->getType();
        }))
      return std::optional<ResourceType>();
    return std::optional(getCommonType(Found.Resources));
  };
  std::optional<ResourceType> Texture =
      GetType(A.Texture, ResourceType::Texture);
  if (!Texture && A.Op == TextureOp::Texel)
    Texture = GetType(A.Texture, ResourceType::Typed);
  std::optional<ResourceType> Sampler =
      A.Sampler ? GetType(A.Sampler, ResourceType::Sampler) : std::nullopt;
  if (!Texture || (A.Sampler && !Sampler)) {
    reportError(Call, Twine("cannot tell which ") +
                          (Texture ? "sampler" : "texture") + " is used");
    return std::nullopt;
  }
  BoundTexture T = {*Texture};
  T.Compares = Sampler && Sampler->Compares;
  StringRef Misuse = findMisuse(A.Op, T);
  if (Misuse.empty())
    return T;
  reportError(Call, Misuse);
  return std::nullopt;
}

void ResourceLowering::lowerTexture(CallInst &Call) {
  B.SetInsertPoint(&Call);
  TextureAccess A = *TextureAccess::match(&Call);
  BoundTexture T = *inspect(Call, A);
  ResourceSet Textures = findTargets(A.Texture).Resources;
  Value *Number = split(A.Texture).Number;
  T.Image = Handles.getArgument(Number, Textures, Kernel->Data);
  if (A.Sampler) {
    ResourceSet Samplers = findTargets(A.Sampler).Resources;
    Value *Which = split(A.Sampler).Number;
    T.Sampler = Handles.getArgument(Which, Samplers, Kernel->Data);
    if (needsDescription(A, T))
      T.Description = Handles.getArgument(Which, Samplers, Kernel->Companions);
  }
  Value *InRange = Handles.isInRange(Number, Textures);
  Value *Channels = lowerTextureOp(B, A, T, Call.getType());
  replace(Call, B.CreateSelect(InRange, Channels,
                               Constant::getNullValue(Call.getType())));
}

//===-- Pointers ----------------------------------------------------------===//

/// Takes from \p Index a constant below \p Limit that cannot carry into the
/// rest. Then neighbouring accesses share one check of bounds, and can merge:
///   (64 * x) + 72  =>  (64 * x) + 64, and 8
static unsigned takeConstant(IRBuilderBase &B, Value *&Index, unsigned Limit,
                             const DataLayout &DL) {
  using namespace PatternMatch;
  APInt Sum(32, 0);
  Value *Base = Index, *Inner;
  const APInt *Term;
  for (; match(Base, m_Add(m_Value(Inner), m_APInt(Term))) ||
         (match(Base, m_Or(m_Value(Inner), m_APInt(Term))) &&
          MaskedValueIsZero(Inner, *Term, DL));
       Base = Inner)
    Sum += *Term;
  unsigned Zeros = computeKnownBits(Base, DL).countMinTrailingZeros();
  APInt Taken = Sum.getLoBits(std::min(Zeros, Log2_32(Limit)));
  if (!Taken.isZero())
    Index = B.CreateAdd(Base, B.getInt(Sum - Taken));
  return Taken.getZExtValue();
}

PointerParts ResourceLowering::splitElementPointer(CallInst &Call) {
  Value *Handle = Call.getArgOperand(0);
  ResourceSet Resources = findTargets(Handle).Resources;
  Value *Number = Handles.getNumber(Handle);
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
  constexpr unsigned MaxSharedBytes = 4096;
  unsigned Skipped =
      Type.isMemory()
          ? takeConstant(B, Index, divideCeil(MaxSharedBytes, Stride), DL)
          : 0;
  Value *Outside = B.getInt32(divideCeil(MaxBufferBytes, Stride));
  if (Value *InRange = Handles.isInRange(Number, Resources);
      InRange != B.getTrue())
    Index = B.CreateSelect(InRange, Index, Outside);
  Index = B.CreateBinaryIntrinsic(Intrinsic::umin, Index, Outside);
  Value *Offset = B.CreateMul(Index, B.getInt32(Stride), "", /*HasNUW=*/true,
                              /*HasNSW=*/true);
  if (Skipped)
    Offset = B.CreateAdd(Offset, B.getInt32(Skipped * Stride), "",
                         /*HasNUW=*/true, /*HasNSW=*/true);
  return {Number, Offset};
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
  Type *CoordsTy = FixedVectorType::get(B.getInt32Ty(), 4);
  auto GetCoords = [&](PointerParts P) {
    return P.Coords ? P.Coords : PoisonValue::get(CoordsTy);
  };
  if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
    B.SetInsertPoint(Phi);
    PHINode *Number = B.CreatePHI(B.getInt32Ty(), Phi->getNumIncomingValues());
    PHINode *Offset = B.CreatePHI(B.getInt32Ty(), Phi->getNumIncomingValues());
    PHINode *Coords = B.CreatePHI(CoordsTy, Phi->getNumIncomingValues());
    Parts[Pointer] = {Number, Offset, Coords};
    for (auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks())) {
      PointerParts P = split(Incoming);
      Number->addIncoming(P.Number, Block);
      Offset->addIncoming(P.Offset, Block);
      Coords->addIncoming(GetCoords(P), Block);
    }
    return {Number, Offset, Coords};
  }

  setInsertPointAfter(B, Pointer);
  PointerParts P;
  if (isElementPointer(Pointer)) {
    P = splitElementPointer(*cast<CallInst>(Pointer));
  } else if (std::optional<TextureAccess> A = TextureAccess::match(Pointer)) {
    P = split(A->Texture);
    Value *InRange =
        Handles.isInRange(P.Number, findTargets(A->Texture).Resources);
    P.Coords =
        B.CreateSelect(InRange, A->Coords, Constant::getAllOnesValue(CoordsTy));
  } else if (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    P = splitGEP(*GEP);
  } else if (isa<AddrSpaceCastOperator, FreezeInst>(Pointer)) {
    P = split(cast<User>(Pointer)->getOperand(0));
  } else if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    PointerParts T = split(Select->getTrueValue());
    PointerParts F = split(Select->getFalseValue());
    P.Number = B.CreateSelect(Select->getCondition(), T.Number, F.Number);
    P.Offset = B.CreateSelect(Select->getCondition(), T.Offset, F.Offset);
    if (T.Coords || F.Coords)
      P.Coords =
          B.CreateSelect(Select->getCondition(), GetCoords(T), GetCoords(F));
  } else {
    P = {getObjectNumber(Pointer), B.getInt32(0)};
  }
  return Parts[Pointer] = P;
}

/// Returns what the access loads, if anything.
Value *ResourceLowering::emitAccess(Instruction &Access, const Alternative &A,
                                    PointerParts P) {
  Value *Base = A.Object
                    ? A.Object
                    : Handles.getArgument(P.Number, A.Resources, Kernel->Data);
  if (!Base->getType()->isPointerTy())
    return accessTexel(B, Access, getCommonType(A.Resources), Base, P.Coords,
                       P.Offset);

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
    // A volatile access skips the cache that other groups cannot see.
    if (getCommonType(A.Resources).IsCoherent) {
      if (auto *Load = dyn_cast<LoadInst>(New))
        Load->setVolatile(true);
      else
        cast<StoreInst>(New)->setVolatile(true);
    }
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
    return R->Type.isMemory() ? nullptr : R->Origin->getType();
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
      return isElementPointer(V) || isTexelPointer(V) ||
             isa<GetElementPtrInst, AddrSpaceCastInst, SelectInst, PHINode,
                 FreezeInst>(V);
    return V->getType()->isTargetExtTy() && isa<Instruction>(V) &&
           !getCallOf(V, ResourceElementName);
  };
  SmallSetVector<Value *, 32> Live;
  for (Instruction &I : instructions(*Kernel->F))
    if (!IsOld(&I))
      Live.insert_range(make_filter_range(I.operand_values(), IsOld));
  for (unsigned N = 0; N != Live.size(); ++N) {
    auto *I = cast<Instruction>(Live[N]);
    if (isa<CallInst>(I))
      return reportError(*I, "a resource is used in a way that is not "
                             "supported");
    Live.insert_range(make_filter_range(I->operand_values(), IsOld));
  }
  for (Instruction &I : make_early_inc_range(instructions(*Kernel->F)))
    if (IsOld(&I) && !Live.contains(&I))
      replace(I, PoisonValue::get(I.getType()));
}

void ResourceLowering::run() {
  ResourceSet Used, Accompanied;
  SmallVector<CallInst *> Counters, Sizes, Textures;
  for (Instruction &I : instructions(Entry)) {
    if (isBindingCall(&I))
      Used.insert(&All.get(cast<CallInst>(I)));
    if (std::optional<TextureAccess> A = TextureAccess::match(&I)) {
      std::optional<BoundTexture> T = inspect(cast<CallInst>(I), *A);
      if (!T)
        return;
      if (needsDescription(*A, *T))
        Accompanied.insert_range(findTargets(A->Sampler).Resources);
      if (A->Op != TextureOp::Texel)
        Textures.push_back(cast<CallInst>(&I));
    }
    Intrinsic::ID ID = getShaderIntrinsic(&I);
    bool IsCounter = ID == Intrinsic::dx_resource_updatecounter;
    bool IsSize = ID == Intrinsic::dx_resource_getdimensions_x;
    if (!IsCounter && !IsSize && !isElementPointer(&I))
      continue;
    Targets Found = findTargets(I.getOperand(0));
    if (Found.Resources.empty() || Found.HasUnknown)
      return reportError(I, "a resource is used that was never bound");
    if (IsCounter)
      Accompanied.insert_range(Found.Resources);
    if (IsCounter || IsSize)
      (IsCounter ? Counters : Sizes).push_back(cast<CallInst>(&I));
  }
  Kernel.emplace(Entry, All, Used, Accompanied);

  // Handles in memory go first: their accesses are lowered like any other.
  for (Instruction &I : make_early_inc_range(instructions(*Kernel->F))) {
    if (isa<LoadInst>(I) && isHandle(&I))
      Handles.getNumber(&I);
    else if (isa<StoreInst>(I) && isHandle(I.getOperand(0)))
      I.setOperand(0, Handles.getNumber(I.getOperand(0)));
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
  for (CallInst *Call : Textures)
    lowerTexture(*Call);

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
    if (hasErrors(*Kernel->F))
      return;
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
    ResourceLowering(All, *F).run();
    if (F->isDeclaration() && F->use_empty()) {
      FAM.clear(*F, F->getName());
      F->eraseFromParent();
    }
  }
  return PreservedAnalyses::none();
}
