// Maps DXIL's operations on resources to the form that Clang gives HLSL, so
// that both have one host view and the same checks of bounds.

#include "Frontend/DXIL/Operations.h"
#include "IR/Ops/Atomics.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Integers.h"
#include "IR/Resources/Shader.h"
#include "IR/Resources/TextureOps.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::Gen;
using dxil::ResourceClass;
using dxil::ResourceKind;

//===-- Handles -----------------------------------------------------------===//

template <typename Predicate>
static const DXILResource *findResource(DXILCall &C, Predicate Matches) {
  auto Found = find_if(C.Info.Resources, Matches);
  return Found == C.Info.Resources.end() ? nullptr : &*Found;
}

static Value *createHandle(DXILCall &C, const DXILResource *R,
                           Value *Register) {
  if (!R)
    return nullptr;
  C.Handles.create(C, C.Call, *R,
                   C.CreateSub(Register, C.getInt32(R->Register)));
  return C.done();
}

static Value *lowerHandleFromID(DXILCall &C) {
  auto Matches = [&](const DXILResource &R) {
    return unsigned(R.Class) == C.getConstant(0) && R.ID == C.getConstant(1);
  };
  return createHandle(C, findResource(C, Matches), C[2]);
}

/// The binding is the first and the last register, the space and the class.
static Value *lowerHandleFromBinding(DXILCall &C) {
  auto Has = [Binding = dyn_cast<Constant>(C[0])](unsigned N, unsigned Wanted) {
    auto *Field = dyn_cast_or_null<ConstantInt>(
        Binding && Binding->getType()->isStructTy()
            ? Binding->getAggregateElement(N)
            : nullptr);
    return Field && Field->getValue() == Wanted;
  };
  auto Matches = [&](const DXILResource &R) {
    return Has(0, R.Register) && Has(2, R.Space) && Has(3, unsigned(R.Class));
  };
  return createHandle(C, findResource(C, Matches), C[1]);
}

/// A library loads a resource from a variable, or from an array of them.
static Value *lowerHandleForLibrary(DXILCall &C) {
  auto *Load = dyn_cast<LoadInst>(C[0]);
  if (!Load || Load->getType()->isEmptyTy() || Load->getType()->isScalableTy())
    return nullptr;
  const DataLayout &DL = Load->getDataLayout();
  Value *Pointer = Load->getPointerOperand()->stripPointerCasts();
  Value *Offset = C.getInt32(0);
  while (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    Offset = C.CreateAdd(Offset, emitGEPOffset(&C, DL, GEP, true));
    Pointer = GEP->getPointerOperand()->stripPointerCasts();
  }
  const DXILResource *R = findResource(
      C, [&](const DXILResource &R) { return R.Symbol == Pointer; });
  if (!R)
    return nullptr;
  Value *Size = C.getInt32(DL.getTypeAllocSize(Load->getType()));
  C.Handles.create(C, C.Call, *R, C.CreateUDiv(Offset, Size));
  return C.done();
}

//===-- Values ------------------------------------------------------------===//

static bool isTexture(const DXILHandle &H) {
  return H.Resource->Kind < ResourceKind::TypedBuffer;
}

static bool isTypedBuffer(const DXILHandle &H) {
  return H.Resource->Kind == ResourceKind::TypedBuffer ||
         H.Resource->Kind == ResourceKind::TBuffer;
}

static bool isStructured(const DXILHandle &H) {
  return H.Resource->Kind == ResourceKind::StructuredBuffer;
}

static bool isUntyped(const DXILHandle &H) {
  return isStructured(H) || H.Resource->Kind == ResourceKind::RawBuffer;
}

static bool isWritable(const DXILHandle &H) {
  return H.Resource->Class == ResourceClass::UAV;
}

static Value *orZero(Value *V) {
  return isa<UndefValue>(V) ? Constant::getNullValue(V->getType()) : V;
}

/// A scalar or a vector of \p Length: the \p Count arguments at \p First, and
/// then zeros.
static Value *getVector(DXILCall &C, unsigned First, unsigned Count,
                        unsigned Length) {
  SmallVector<Value *, 4> Elements(
      map_range(ArrayRef(C.Args).slice(First, Count), orZero));
  Elements.resize(Length, Constant::getNullValue(C[First]->getType()));
  return Length == 1 ? Elements[0] : createVector(C, Elements);
}

/// A float or an i32 in place of a number of 16 bits.
static Type *getWideType(Type *Ty) {
  if (Ty->getScalarSizeInBits() != 16)
    return Ty;
  LLVMContext &Ctx = Ty->getContext();
  return Ty->getWithNewType(Ty->isFPOrFPVectorTy() ? Type::getFloatTy(Ctx)
                                                   : Type::getInt32Ty(Ctx));
}

static Value *resize(DXILCall &C, Value *V, Type *Ty, bool Signed = false) {
  return Ty->isFPOrFPVectorTy() ? C.CreateFPCast(V, Ty)
                                : C.CreateIntCast(V, Ty, Signed);
}

/// The type that a buffer has for \p Ty.
static Type *getStoredType(DXILCall &C, Type *Ty) {
  return C.Info.HasNative16Bits ? Ty : getWideType(Ty);
}

/// The result of a read: four values, and a status. No resource is sparse, so
/// nothing depends on the status.
static Value *returnChannels(DXILCall &C, Value *Channels) {
  Type *Ty = C.getMemberType(4);
  if (!Ty || Ty->getScalarSizeInBits() > 32)
    return nullptr;
  SmallVector<Value *, 4> Members(4);
  for (auto [N, Member] : enumerate(Members))
    if (C.getUsedMembers() >> N & 1)
      Member = resize(
          C,
          C.CreateBitCast(C.CreateExtractElement(Channels, N), getWideType(Ty)),
          Ty);
  return C.createResult(Members);
}

/// The four channels to write, from the arguments at \p First.
static Value *getChannels(DXILCall &C, unsigned First) {
  const DXILHandle &H = C.getHandle();
  Value *Data = getVector(C, First, 4, 4);
  Type *Wide = getWideType(Data->getType());
  if (!isWritable(H) || Wide->getScalarSizeInBits() != 32)
    return nullptr;
  return C.CreateBitCast(resize(C, Data, Wide, H.isSigned()),
                         Wide->getWithNewType(H.getChannelType()));
}

//===-- Buffers -----------------------------------------------------------===//

/// A byte address need only be a multiple of 4, whatever lies there.
static Align getAlignment(DXILCall &C, Type *Ty) {
  Align Natural(Ty->getScalarSizeInBits() / 8);
  return C.getHandle().Resource->Kind == ResourceKind::RawBuffer
             ? std::min(Natural, Align(4))
             : Natural;
}

/// The element \p Index and, in a structured buffer, the byte \p Offset in it.
static Value *getPointer(DXILCall &C, Value *Index, Value *Offset = nullptr) {
  Value *Element = createElementPointer(C, C.getHandle().Typed, orZero(Index),
                                        /*AddressSpace=*/0);
  return Offset ? C.CreatePtrAdd(Element, orZero(Offset)) : Element;
}

/// Where a \p Ty lies in a buffer, by the two coordinates at \p First.
static Value *locate(DXILCall &C, Type *Ty, unsigned First) {
  const DXILHandle &H = C.getHandle();
  if (H.Resource->Kind != ResourceKind::RawBuffer)
    return getPointer(C, C[First], isStructured(H) ? C[First + 1] : nullptr);
  // The low bits of a byte address are ignored.
  Value *Address = orZero(C[First]);
  APInt Low(32, getAlignment(C, Ty).value() - 1);
  if (!MaskedValueIsZero(Address, Low, C.Call.getDataLayout()))
    Address = C.CreateAnd(Address, ~Low);
  return getPointer(C, Address);
}

static Value *advance(DXILCall &C, Value *Pointer, Type *Ty, unsigned Count) {
  return C.CreateConstGEP1_32(C.getInt8Ty(), Pointer,
                              Count * Ty->getScalarSizeInBits() / 8);
}

static Value *load(DXILCall &C, Type *Ty, Value *Pointer) {
  Type *Stored = getStoredType(C, Ty);
  return resize(
      C, C.CreateAlignedLoad(Stored, Pointer, getAlignment(C, Stored)), Ty);
}

static Value *lowerConstantLoad(DXILCall &C) {
  Type *Ty = C.getResultType();
  if (C.getHandle().Resource->Kind != ResourceKind::CBuffer ||
      !DXILCall::isNumber(Ty))
    return nullptr;
  return load(C, Ty, getPointer(C, C[1]));
}

static Value *lowerRowLoad(DXILCall &C) {
  constexpr unsigned RowBytes = 16;
  // No cbuffer is this long, and the offset of the row does not wrap.
  constexpr unsigned PastLastRow = 1 << 24;
  Type *Ty = C.getMemberType(1);
  if (!Ty || C.getHandle().Resource->Kind != ResourceKind::CBuffer)
    return nullptr;
  Value *Row = C.CreateBinaryIntrinsic(Intrinsic::umin, orZero(C[1]),
                                       C.getInt32(PastLastRow));
  Value *Pointer =
      getPointer(C, C.getInt32(0), C.CreateMul(Row, C.getInt32(RowBytes)));
  Type *Stored = getStoredType(C, Ty);
  SmallVector<Value *, 8> Members(RowBytes * 8 / Stored->getScalarSizeInBits());
  for (auto [N, Member] : enumerate(Members))
    if (C.getUsedMembers() >> N & 1)
      Member = load(C, Ty, advance(C, Pointer, Stored, N));
  return C.createResult(Members);
}

static Value *lowerBufferLoad(DXILCall &C) {
  const DXILHandle &H = C.getHandle();
  if (isTypedBuffer(H)) {
    Value *Pair = C.CreateIntrinsic(
        StructType::get(FixedVectorType::get(H.getChannelType(), 4),
                        C.getInt1Ty()),
        Intrinsic::dx_resource_load_typedbuffer, {H.Typed, orZero(C[1])});
    return returnChannels(C, C.CreateExtractValue(Pair, 0));
  }
  Type *Ty = C.getMemberType(4);
  if (!Ty || !isUntyped(H))
    return nullptr;

  SmallVector<Value *, 4> Members;
  if (unsigned Used = C.getUsedMembers() & 15) {
    unsigned First = countr_zero(Used), Count = bit_width(Used) - First;
    Type *Stored = getStoredType(C, Ty);
    Value *Pointer = advance(C, locate(C, Stored, 1), Stored, First);
    Members.resize(First);
    append_range(Members, splitElements(C, load(C, getScalarOrVector(Ty, Count),
                                                Pointer)));
  }
  return C.createResult(Members);
}

static Value *lowerBufferStore(DXILCall &C) {
  constexpr unsigned FirstValue = 3;
  const DXILHandle &H = C.getHandle();
  if (isTypedBuffer(H)) {
    Value *Channels = getChannels(C, FirstValue);
    return Channels
               ? C.CreateIntrinsic(C.getVoidTy(),
                                   Intrinsic::dx_resource_store_typedbuffer,
                                   {H.Typed, orZero(C[1]), Channels})
               : nullptr;
  }
  uint64_t Mask = C.getConstant(FirstValue + 4);
  if (!isUntyped(H) || !isWritable(H) || Mask > 15 ||
      !DXILCall::isNumber(C[FirstValue]->getType()))
    return nullptr;

  Value *Pointer = locate(C, getStoredType(C, C[FirstValue]->getType()), 1);
  while (Mask) {
    unsigned First = countr_zero(Mask), Count = countr_one(Mask >> First);
    Value *Data = getVector(C, FirstValue + First, Count, Count);
    Type *Stored = getStoredType(C, Data->getType());
    C.CreateAlignedStore(resize(C, Data, Stored),
                         advance(C, Pointer, Stored, First),
                         getAlignment(C, Stored));
    Mask &= ~0u << (First + Count);
  }
  return C.done();
}

static Value *lowerCounter(DXILCall &C) {
  const DXILHandle &H = C.getHandle();
  if (!isStructured(H) || !isWritable(H) || !C[1]->getType()->isIntegerTy(8))
    return nullptr;
  return C.CreateIntrinsic(C.getInt32Ty(), Intrinsic::dx_resource_updatecounter,
                           {H.Typed, C[1]});
}

/// What an atomic updates, from the three coordinates at \p First.
static Value *getAtomicPointer(DXILCall &C, unsigned First) {
  const DXILHandle &H = C.getHandle();
  if (!isWritable(H) || C.Args.back()->getType()->isIntegerTy(16))
    return nullptr;
  return isTexture(H)
             ? createTexelPointer(C, H.Typed, getVector(C, First, 3, 4))
             : locate(C, C.Args.back()->getType(), First);
}

static Value *lowerAtomic(DXILCall &C) {
  using RMW = AtomicRMWInst;
  auto Op = C.choose(1, {RMW::Add, RMW::And, RMW::Or, RMW::Xor, RMW::Min,
                         RMW::Max, RMW::UMin, RMW::UMax, RMW::Xchg});
  Value *Pointer = getAtomicPointer(C, 2);
  return Op && Pointer ? createAtomicUpdate(C, *Op, Pointer, orZero(C[5]))
                       : nullptr;
}

static Value *lowerCompareExchange(DXILCall &C) {
  Value *Pointer = getAtomicPointer(C, 1);
  return Pointer
             ? C.CreateExtractValue(createCompareExchange(
                                        C, Pointer, orZero(C[4]), orZero(C[5])),
                                    0)
             : nullptr;
}

//===-- Textures ----------------------------------------------------------===//

static Value *lowerDimensions(DXILCall &C) {
  const DXILHandle &H = C.getHandle();
  if (isTypedBuffer(H) || isUntyped(H))
    return C.createResult(C.CreateIntrinsic(
        C.getInt32Ty(), Intrinsic::dx_resource_getdimensions_x, H.Typed));
  if (!isTexture(H))
    return nullptr;
  TextureAccess A = {TextureOp::Size, H.Typed};
  A.Level = orZero(C[1]);
  return returnChannels(C, createTextureOp(C, A, C.getInt32Ty()));
}

static Value *lowerTextureLoad(DXILCall &C) {
  const DXILHandle &H = C.getHandle();
  if (!isTexture(H))
    return nullptr;
  TextureAccess A = {TextureOp::Load, H.Typed};
  A.Level = orZero(C[1]);
  A.Coords = getVector(C, 2, 3, 4);
  A.Offset = getVector(C, 5, 3, 3);
  return returnChannels(C, createTextureOp(C, A, H.getChannelType()));
}

static Value *lowerTextureStore(DXILCall &C) {
  const DXILHandle &H = C.getHandle();
  Value *Channels = isTexture(H) ? getChannels(C, 4) : nullptr;
  if (!Channels)
    return nullptr;
  return C.CreateAlignedStore(
      Channels, createTexelPointer(C, H.Typed, getVector(C, 1, 3, 4)),
      Align(4));
}

/// Nothing unless the first arguments are a texture and a sampler for it.
static std::optional<TextureAccess> getSampled(DXILCall &C, TextureOp Op) {
  const DXILHandle &Texture = C.getHandle(0), &Sampler = C.getHandle(1);
  if (!isTexture(Texture) || isWritable(Texture) ||
      Sampler.Resource->Kind != ResourceKind::Sampler)
    return std::nullopt;
  return TextureAccess{Op, Texture.Typed, Sampler.Typed};
}

/// \p Rest has a letter for each argument after the coordinates and offsets:
/// the level or bias, the reference, the clamp (m), the channel, and x and y
/// for the three of each gradient.
static std::optional<TextureAccess> getSample(DXILCall &C, TextureOp Op,
                                              StringRef Rest) {
  std::optional<TextureAccess> A = getSampled(C, Op);
  if (!A || C.getHandle(1).Resource->IsComparison != Rest.contains('r'))
    return std::nullopt;
  unsigned NumOffsets = Op == TextureOp::Gather ? 2 : 3;
  A->Coords = getVector(C, 2, 4, 4);
  A->Offset = getVector(C, 6, NumOffsets, 3);
  auto Get = [&](char Letter) {
    unsigned Count = Rest.count(Letter);
    return Count
               ? getVector(C, 6 + NumOffsets + Rest.find(Letter), Count, Count)
               : nullptr;
  };
  A->Level = Get('l');
  A->Reference = Get('r');
  A->Clamp = Get('m');
  A->Channel = Get('c');
  A->Gradients[0] = Get('x');
  A->Gradients[1] = Get('y');
  return A;
}

static Value *lowerSample(DXILCall &C, TextureOp Op, StringRef Rest) {
  std::optional<TextureAccess> A = getSample(C, Op, Rest);
  return A ? returnChannels(
                 C, createTextureOp(C, *A, C.getHandle().getChannelType()))
           : nullptr;
}

/// The texture has one unsigned channel, or two for texels of 64 bits.
static Value *lowerRawGather(DXILCall &C) {
  Type *Ty = C.getMemberType(4);
  if (!Ty || !Ty->isIntegerTy(64))
    return lowerSample(C, TextureOp::Gather, "");
  std::optional<TextureAccess> A = getSample(C, TextureOp::Gather, "");
  if (!A)
    return nullptr;
  Value *Low = createTextureOp(C, *A, C.getInt32Ty());
  A->Channel = C.getInt32(1);
  Value *High = createTextureOp(C, *A, C.getInt32Ty());
  return C.createResult(splitElements(C, createConcat(C, High, Low, false)));
}

static Value *lowerLevelOfDetail(DXILCall &C) {
  std::optional<TextureAccess> A = getSampled(C, TextureOp::LevelOfDetail);
  if (!A)
    return nullptr;
  A->Coords = getVector(C, 2, 3, 4);
  bool IsClamped = C.getConstant(5);
  return C.CreateExtractElement(createTextureOp(C, *A, C.getFloatTy()),
                                uint64_t(!IsClamped));
}

static constexpr DXILOperation Operations[] = {
    GEN_DXIL_OP(57, CreateHandle, "cci.", lowerHandleFromID(C)),
    GEN_DXIL_OP(58, CBufferLoad, "Hi.", lowerConstantLoad(C)),
    GEN_DXIL_OP(59, CBufferLoadLegacy, "Hi", lowerRowLoad(C)),
    GEN_DXIL_OP(60, Sample, "HHffffiiif",
                lowerSample(C, TextureOp::Sample, "m")),
    GEN_DXIL_OP(61, SampleBias, "HHffffiiiff",
                lowerSample(C, TextureOp::Sample, "lm")),
    GEN_DXIL_OP(62, SampleLevel, "HHffffiiif",
                lowerSample(C, TextureOp::SampleLevel, "l")),
    GEN_DXIL_OP(63, SampleGrad, "HHffffiiifffffff",
                lowerSample(C, TextureOp::SampleGrad, "xxxyyym")),
    GEN_DXIL_OP(64, SampleCmp, "HHffffiiiff",
                lowerSample(C, TextureOp::Sample, "rm")),
    GEN_DXIL_OP(65, SampleCmpLevelZero, "HHffffiiif",
                lowerSample(C, TextureOp::SampleLevel, "r")),
    GEN_DXIL_OP(66, TextureLoad, "Hiiiiiii", lowerTextureLoad(C)),
    GEN_DXIL_OP(67, TextureStore, "HiiiNNNNc", lowerTextureStore(C)),
    GEN_DXIL_OP(68, BufferLoad, "Hii", lowerBufferLoad(C)),
    GEN_DXIL_OP(69, BufferStore, "HiiNNNNc", lowerBufferStore(C)),
    GEN_DXIL_OP(70, BufferUpdateCounter, "Hc", lowerCounter(C)),
    GEN_DXIL_OP(71, CheckAccessFullyMapped, "i", C.getTrue()),
    GEN_DXIL_OP(72, GetDimensions, "Hi", lowerDimensions(C)),
    GEN_DXIL_OP(73, TextureGather, "HHffffiii",
                lowerSample(C, TextureOp::Gather, "c")),
    GEN_DXIL_OP(74, TextureGatherCmp, "HHffffiiif",
                lowerSample(C, TextureOp::Gather, "cr")),
    GEN_DXIL_OP(78, AtomicBinOp, "HciiiI", lowerAtomic(C)),
    GEN_DXIL_OP(79, AtomicCompareExchange, "HiiiII", lowerCompareExchange(C)),
    GEN_DXIL_OP(81, CalculateLOD, "HHfffc", lowerLevelOfDetail(C)),
    GEN_DXIL_OP(139, RawBufferLoad, "Hiic.", lowerBufferLoad(C)),
    GEN_DXIL_OP(140, RawBufferStore, "HiiNNNNc.", lowerBufferStore(C)),
    GEN_DXIL_OP(160, CreateHandleForLib, ".", lowerHandleForLibrary(C)),
    // The metadata has said all that an annotation does.
    GEN_DXIL_OP(216, AnnotateHandle, "H.", C.Handles.add(C.Call, C.getHandle()),
                C.done()),
    GEN_DXIL_OP(217, CreateHandleFromBinding, ".i.", lowerHandleFromBinding(C)),
    GEN_DXIL_OP(223, TextureGatherRaw, "HHffffii", lowerRawGather(C)),
    GEN_DXIL_OP(224, SampleCmpLevel, "HHffffiiiff",
                lowerSample(C, TextureOp::SampleLevel, "rl")),
    GEN_DXIL_OP(254, SampleCmpGrad, "HHffffiiiffffffff",
                lowerSample(C, TextureOp::SampleGrad, "rxxxyyym")),
    GEN_DXIL_OP(255, SampleCmpBias, "HHffffiiifff",
                lowerSample(C, TextureOp::Sample, "rlm")),
};

ArrayRef<DXILOperation> Gen::getDXILResourceOperations() { return Operations; }
