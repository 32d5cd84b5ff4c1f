// Decodes the intrinsics and the target types of both forms of a shader.

#include "IR/Resources/Shader.h"
#include "IR/Ops/Elements.h"
#include "llvm/Analysis/DXILResource.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using Gen::ImageType;
using Gen::ResourceType;

static constexpr StringLiteral CoherentList = "gen.coherent";

std::string Gen::getShaderDataLayout(const Triple &TT) {
  std::string Layout = TT.computeDataLayout();
  // DXIL's last entries take the padding from 3-vectors, which Clang's AST has.
  if (TT.isDXIL() && TT.getVendor() == Triple::Intel)
    return StringRef(Layout).split("-v").first.str();
  return Layout;
}

void Gen::markCoherent(Module &M, StringRef Name) {
  LLVMContext &Ctx = M.getContext();
  M.getOrInsertNamedMetadata(CoherentList)
      ->addOperand(MDNode::get(Ctx, MDString::get(Ctx, Name)));
}

bool Gen::isCoherent(const Module &M, StringRef Name) {
  LLVMContext &Ctx = M.getContext();
  const NamedMDNode *List = M.getNamedMetadata(CoherentList);
  return List && is_contained(List->operands(),
                              MDNode::get(Ctx, MDString::get(Ctx, Name)));
}

static Intrinsic::ID getTwin(Intrinsic::ID ID) {
#define GEN_TWIN(NAME)                                                         \
  {                                                                            \
    Intrinsic::spv_##NAME, Intrinsic::dx_##NAME                                \
  }
  static constexpr std::pair<Intrinsic::ID, Intrinsic::ID> Twins[] = {
      GEN_TWIN(all),
      GEN_TWIN(any),
      GEN_TWIN(cross),
      GEN_TWIN(degrees),
      GEN_TWIN(dot4add_i8packed),
      GEN_TWIN(dot4add_u8packed),
      GEN_TWIN(fdot),
      GEN_TWIN(firstbitlow),
      GEN_TWIN(firstbitshigh),
      GEN_TWIN(firstbituhigh),
      GEN_TWIN(flattened_thread_id_in_group),
      GEN_TWIN(frac),
      GEN_TWIN(group_id),
      GEN_TWIN(group_memory_barrier_with_group_sync),
      GEN_TWIN(isinf),
      GEN_TWIN(isnan),
      GEN_TWIN(lerp),
      GEN_TWIN(nclamp),
      GEN_TWIN(normalize),
      GEN_TWIN(radians),
      GEN_TWIN(resource_getdimensions_x),
      GEN_TWIN(resource_getpointer),
      GEN_TWIN(resource_handlefrombinding),
      GEN_TWIN(resource_handlefromimplicitbinding),
      GEN_TWIN(resource_load_typedbuffer),
      GEN_TWIN(resource_nonuniformindex),
      GEN_TWIN(resource_store_typedbuffer),
      GEN_TWIN(resource_updatecounter),
      GEN_TWIN(rsqrt),
      GEN_TWIN(saturate),
      GEN_TWIN(sclamp),
      GEN_TWIN(sdot),
      GEN_TWIN(sign),
      GEN_TWIN(step),
      GEN_TWIN(thread_id),
      GEN_TWIN(thread_id_in_group),
      GEN_TWIN(uclamp),
      GEN_TWIN(udot),
      GEN_TWIN(wave_active_countbits),
      GEN_TWIN(wave_all),
      GEN_TWIN(wave_any),
      GEN_TWIN(wave_ballot),
      GEN_TWIN(wave_get_lane_count),
      GEN_TWIN(wave_is_first_lane),
      GEN_TWIN(wave_readlane),
      GEN_TWIN(wave_reduce_max),
      GEN_TWIN(wave_reduce_min),
      GEN_TWIN(wave_reduce_sum),
      GEN_TWIN(wave_reduce_umax),
      GEN_TWIN(wave_reduce_umin)};
#undef GEN_TWIN
  for (auto [Vulkan, DirectX] : Twins)
    if (ID == Vulkan)
      return DirectX;
  return ID;
}

Intrinsic::ID Gen::getShaderIntrinsic(const Value *V) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  Intrinsic::ID ID = Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
  return Intrinsic::isTargetIntrinsic(ID) ? getTwin(ID)
                                          : Intrinsic::not_intrinsic;
}

bool Gen::isBindingCall(const Value *V) {
  Intrinsic::ID ID = getShaderIntrinsic(V);
  return ID == Intrinsic::dx_resource_handlefrombinding ||
         ID == Intrinsic::dx_resource_handlefromimplicitbinding;
}

bool Gen::isCounterBindingCall(const Value *V) {
  Intrinsic::ID ID = getShaderIntrinsic(V);
  return ID == Intrinsic::spv_resource_counterhandlefrombinding ||
         ID == Intrinsic::spv_resource_counterhandlefromimplicitbinding;
}

Value *Gen::createElementPointer(IRBuilderBase &B, Value *Handle, Value *Index,
                                 unsigned AddressSpace) {
  bool IsDirectX = B.GetInsertBlock()->getModule()->getTargetTriple().isDXIL();
  Intrinsic::ID ID = IsDirectX
                         ? Intrinsic::ID(Intrinsic::dx_resource_getpointer)
                         : Intrinsic::ID(Intrinsic::spv_resource_getpointer);
  return B.CreateIntrinsic(B.getPtrTy(AddressSpace), ID, {Handle, Index});
}

/// SPIR-V gives an image its component type, and perhaps a format.
static unsigned getMaxComponents(unsigned ImageFormat, Type *Component) {
  // The one- and two-channel formats of 16 bits and more, in the numbering of
  // the SPIR-V specification.
  static constexpr unsigned Single[] = {3, 9, 24, 28, 33, 38, 40, 41};
  static constexpr unsigned Pair[] = {6, 7, 25, 26, 35, 36};
  if (is_contained(Single, ImageFormat))
    return 1;
  if (is_contained(Pair, ImageFormat) || Component->getScalarSizeInBits() == 64)
    return 2;
  return 4;
}

static bool isTexel(Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  unsigned Count = Vector ? Vector->getNumElements() : 1;
  return !Ty->isScalableTy() && (Bits == 16 || Bits == 32 || Bits == 64) &&
         Count <= 4 && Count * Bits <= 128;
}

namespace {
struct TextureShape {
  dxil::ResourceKind Kind;
  const char *Name;
  ImageType::Dimension Dim;
  bool IsArray;
};
} // namespace

static const TextureShape *findShape(dxil::ResourceKind Kind) {
  using K = dxil::ResourceKind;
  static constexpr TextureShape Shapes[] = {
      {K::Texture1D, "Texture1D", ImageType::D1, false},
      {K::Texture1DArray, "Texture1DArray", ImageType::D1, true},
      {K::Texture2D, "Texture2D", ImageType::D2, false},
      {K::Texture2DArray, "Texture2DArray", ImageType::D2, true},
      {K::Texture3D, "Texture3D", ImageType::D3, false},
      {K::TextureCube, "TextureCube", ImageType::D2, true},
      {K::TextureCubeArray, "TextureCubeArray", ImageType::D2, true}};
  const TextureShape *Found =
      find_if(Shapes, [&](const TextureShape &S) { return S.Kind == Kind; });
  return Found == std::end(Shapes) ? nullptr : Found;
}

static std::optional<ResourceType> getTexture(Type *Element, bool IsWritable,
                                              bool IsSigned,
                                              dxil::ResourceKind Shape) {
  if (!isTexel(Element) || !findShape(Shape))
    return std::nullopt;
  return ResourceType{ResourceType::Texture, Element, IsWritable, IsSigned,
                      Shape};
}

static ResourceType getSampler(LLVMContext &Ctx, bool Compares) {
  ResourceType Sampler = {ResourceType::Sampler, Type::getInt8Ty(Ctx), false};
  Sampler.Compares = Compares;
  return Sampler;
}

/// A structured buffer of hlsl.h's __gen_texture is a texture or a sampler.
static std::optional<ResourceType> getRaw(Type *Element, bool IsWritable) {
  auto *Struct = dyn_cast<StructType>(Element);
  if (!Struct || !Struct->hasName() || Struct->elements().empty() ||
      !Struct->getName().starts_with("struct.hlsl::__gen_texture"))
    return ResourceType{Element->isIntegerTy(8) ? ResourceType::ByteAddress
                                                : ResourceType::Structured,
                        Element, IsWritable};
  SmallVector<unsigned, 3> Sizes;
  for (Element = Struct->getElementType(0); Element->isArrayTy();
       Element = Element->getArrayElementType())
    Sizes.push_back(Element->getArrayNumElements());
  if (Sizes.size() != 3 || !Sizes[2] ||
      !VectorType::isValidElementType(Element))
    return std::nullopt;
  auto Kind = dxil::ResourceKind(Sizes[0]);
  bool Flag = Sizes[1] > 1;
  if (Kind == dxil::ResourceKind::Sampler)
    return getSampler(Element->getContext(), Flag);
  return getTexture(Gen::getScalarOrVector(Element, Sizes[2]), IsWritable, Flag,
                    Kind);
}

std::optional<ResourceType> ResourceType::get(Type *Ty) {
  auto *Handle = dyn_cast<TargetExtType>(Ty);
  if (auto *State = dyn_cast<dxil::SamplerExtType>(Ty);
      State && Handle->getNumIntParameters() == 1)
    return getSampler(Ty->getContext(),
                      State->getSamplerType() == dxil::SamplerType::Comparison);
  if (!Handle || Handle->getNumTypeParameters() != 1)
    return std::nullopt;
  StringRef Name = Handle->getName();
  Type *Element = Handle->getTypeParameter(0);
  ArrayRef<unsigned> Ints = Handle->int_params();
  if (!Element->isSized() || Element->isScalableTy())
    return std::nullopt;

  if (isa<dxil::CBufferExtType>(Handle) && Element->isStructTy())
    return ResourceType{Constant, Element, false};
  if (auto *Raw = dyn_cast<dxil::RawBufferExtType>(Handle);
      Raw && Ints.size() == 2)
    return getRaw(Element, Raw->isWriteable());
  if (auto *Buffer = dyn_cast<dxil::TypedBufferExtType>(Handle);
      Buffer && Ints.size() == 3 && isTexel(Element))
    return ResourceType{Typed, Element, Buffer->isWriteable(),
                        Buffer->isSigned()};
  if (auto *Image = dyn_cast<dxil::TextureExtType>(Handle);
      Image && Ints.size() == 4)
    return getTexture(Element, Image->isWriteable(), Image->isSigned(),
                      Image->getDimension());

  if (Name == "spirv.VulkanBuffer" && Ints.size() == 2) {
    if (Element->isArrayTy())
      return getRaw(Element->getArrayElementType(), Ints[1]);
    if (Element->isStructTy() && !Ints[1])
      return ResourceType{Constant, Element, false};
  }

  constexpr unsigned BufferDimension = 5, StorageImage = 2;
  bool IsSigned = Name == "spirv.SignedImage";
  if ((IsSigned || Name == "spirv.Image") && Ints.size() >= 6 &&
      Ints[0] == BufferDimension && isTexel(Element) &&
      !Element->isVectorTy()) {
    if (unsigned Count = getMaxComponents(Ints[5], Element); Count > 1)
      Element = FixedVectorType::get(Element, Count);
    return ResourceType{Typed, Element, Ints[4] == StorageImage, IsSigned};
  }
  return std::nullopt;
}

ImageType ResourceType::getImageType() const {
  const TextureShape *Known = findShape(Shape);
  return {Known ? Known->Dim : ImageType::Buffer, /*IsDepth=*/false,
          Known && Known->IsArray, /*IsMultisampled=*/false,
          IsWritable ? ImageType::ReadWrite : ImageType::ReadOnly};
}

std::string ResourceType::getName() const {
  if (Kind == Sampler)
    return Compares ? "SamplerComparisonState" : "SamplerState";
  static constexpr const char *Names[] = {"ConstantBuffer", "StructuredBuffer",
                                          "ByteAddressBuffer", "Buffer"};
  return std::string(IsWritable ? "RW" : "") +
         (Kind == Texture ? findShape(Shape)->Name : Names[Kind]);
}

bool Gen::isPadding(Type *Ty) {
  auto *Target = dyn_cast<TargetExtType>(Ty);
  return Target && (isa<dxil::PaddingExtType>(Target) ||
                    Target->getName() == "spirv.Padding");
}

void Gen::dropConvergenceTokens(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || isa<ConvergenceControlInst>(Call) ||
        !Call->getConvergenceControlToken())
      continue;
    CallBase *Plain = CallBase::removeOperandBundle(
        Call, LLVMContext::OB_convergencectrl, Call->getIterator());
    Plain->takeName(Call);
    Call->replaceAllUsesWith(Plain);
    Call->eraseFromParent();
  }
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<ConvergenceControlInst>(I)) {
      I.replaceAllUsesWith(ConstantTokenNone::get(F.getContext()));
      I.eraseFromParent();
    }
}
