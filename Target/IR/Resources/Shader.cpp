// Decodes the intrinsics and the target types of both forms of a shader.

#include "IR/Resources/Shader.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsDirectX.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using Gen::ResourceType;

StringRef Gen::getShaderOperation(const Value *V) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  if (!Call || Call->getIntrinsicID() == Intrinsic::not_intrinsic)
    return "";
  StringRef Name = Intrinsic::getBaseName(Call->getIntrinsicID());
  if (Name.consume_front("llvm.dx.") || Name.consume_front("llvm.spv."))
    return Name;
  return "";
}

bool Gen::isBindingCall(const Value *V) {
  return getShaderOperation(V).starts_with("resource.handlefrom");
}

Value *Gen::createElementPointer(IRBuilderBase &B, Value *Handle, Value *Index,
                                 unsigned AddressSpace) {
  auto *Ty = dyn_cast<TargetExtType>(Handle->getType());
  Intrinsic::ID ID = Intrinsic::spv_resource_getpointer;
  if (Ty && Ty->getName().starts_with("dx."))
    ID = Intrinsic::dx_resource_getpointer;
  return B.CreateIntrinsic(B.getPtrTy(AddressSpace), ID, {Handle, Index});
}

Function *Gen::declareCallee(IRBuilderBase &B, StringRef Name, Type *Result,
                             ArrayRef<Value *> Args) {
  auto Params = map_to_vector(Args, [](Value *V) { return V->getType(); });
  auto *Ty = FunctionType::get(Result, Params, /*isVarArg=*/false);
  Module &M = *B.GetInsertBlock()->getModule();
  Function *F = M.getFunction(Name);
  if (!F || F->getFunctionType() != Ty)
    F = Function::Create(Ty, GlobalValue::ExternalLinkage, Name, M);
  F->setDoesNotThrow();
  F->setWillReturn();
  return F;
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

std::optional<ResourceType> ResourceType::get(Type *Ty) {
  auto *Handle = dyn_cast<TargetExtType>(Ty);
  if (!Handle || Handle->getNumTypeParameters() != 1)
    return std::nullopt;
  StringRef Name = Handle->getName();
  Type *Element = Handle->getTypeParameter(0);
  ArrayRef<unsigned> Ints = Handle->int_params();
  if (!Element->isSized() || Element->isScalableTy())
    return std::nullopt;

  auto GetRaw = [](Type *Element, bool IsWritable) {
    return ResourceType{Element->isIntegerTy(8) ? ByteAddress : Structured,
                        Element, IsWritable};
  };
  if (Name == "dx.CBuffer" && Element->isStructTy())
    return ResourceType{Constant, Element, false};
  if (Name == "dx.RawBuffer" && Ints.size() == 2)
    return GetRaw(Element, Ints[0]);
  if (Name == "dx.TypedBuffer" && Ints.size() == 3 && isTexel(Element))
    return ResourceType{Typed, Element, Ints[0] != 0, Ints[2] != 0};

  if (Name == "spirv.VulkanBuffer" && Ints.size() == 2) {
    if (Element->isArrayTy())
      return GetRaw(Element->getArrayElementType(), Ints[1]);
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

std::string ResourceType::getName() const {
  static constexpr const char *Names[] = {"ConstantBuffer", "StructuredBuffer",
                                          "ByteAddressBuffer", "Buffer"};
  return std::string(IsWritable ? "RW" : "") + Names[Kind];
}

bool Gen::isPadding(Type *Ty) {
  auto *Target = dyn_cast<TargetExtType>(Ty);
  return Target && (Target->getName() == "dx.Padding" ||
                    Target->getName() == "spirv.Padding");
}
