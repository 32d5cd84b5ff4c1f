// Makes the typed twins of DXIL's handles.

#include "Frontend/DXIL/Handles.h"
#include "Base/Diagnostics.h"
#include "IR/Resources/Shader.h"

using namespace llvm;
using namespace llvm::Gen;
using dxil::ElementType;
using dxil::ResourceKind;

static Type *getChannelType(const DXILResource &R, LLVMContext &Ctx) {
  bool IsFloat =
      R.Element >= ElementType::F16 && R.Element <= ElementType::UNormF64;
  return IsFloat ? Type::getFloatTy(Ctx) : Type::getInt32Ty(Ctx);
}

static bool isSigned(const DXILResource &R) {
  return is_contained({ElementType::I16, ElementType::I32, ElementType::I64},
                      R.Element);
}

Type *DXILHandle::getChannelType() const {
  return ::getChannelType(*Resource, Typed->getContext());
}

bool DXILHandle::isSigned() const { return ::isSigned(*Resource); }

/// What to call \p Kind, if Gen does not support it.
static StringRef describeUnsupported(ResourceKind Kind) {
  switch (Kind) {
  case ResourceKind::Texture2DMS:
  case ResourceKind::Texture2DMSArray:
    return "a multisampled texture";
  case ResourceKind::FeedbackTexture2D:
  case ResourceKind::FeedbackTexture2DArray:
    return "a feedback texture";
  case ResourceKind::RTAccelerationStructure:
    return "a ray-tracing acceleration structure";
  default:
    return "";
  }
}

/// DXIL gives every offset, so a type need only say how long an element is.
static Type *getHandleType(const DXILResource &R, LLVMContext &Ctx) {
  Type *Byte = Type::getInt8Ty(Ctx);
  // DXIL does not count the channels, and atomics need there to be one. Other
  // accesses take all four anyway.
  Type *Texel = getChannelType(R, Ctx);
  unsigned IsWritable = R.Class == dxil::ResourceClass::UAV;
  switch (R.Kind) {
  case ResourceKind::CBuffer:
    return TargetExtType::get(Ctx, "dx.CBuffer", StructType::get(Ctx));
  case ResourceKind::Sampler:
    return TargetExtType::get(Ctx, "dx.Sampler", {}, {R.IsComparison});
  case ResourceKind::RawBuffer:
    return TargetExtType::get(Ctx, "dx.RawBuffer", Byte, {IsWritable, 0});
  case ResourceKind::StructuredBuffer:
    return TargetExtType::get(Ctx, "dx.RawBuffer",
                              ArrayType::get(Byte, R.Stride), {IsWritable, 0});
  case ResourceKind::TypedBuffer:
  case ResourceKind::TBuffer:
    return TargetExtType::get(Ctx, "dx.TypedBuffer", Texel,
                              {IsWritable, 0, isSigned(R)});
  default:
    return TargetExtType::get(Ctx, "dx.Texture", Texel,
                              {IsWritable, 0, isSigned(R), unsigned(R.Kind)});
  }
}

void DXILHandles::create(IRBuilderBase &B, Instruction &Handle,
                         const DXILResource &R, Value *Index) {
  if (StringRef Kind = describeUnsupported(R.Kind); !Kind.empty())
    return reportError(Handle, "'" + R.getName() + "' is " + Kind +
                                   ", which is not supported");
  Constant *&Name = Names[&R];
  if (!Name) {
    Name = B.CreateGlobalString(R.getName());
    if (R.IsCoherent)
      markCoherent(*Handle.getModule(), R.getName());
  }

  Intrinsic::ID ID = Intrinsic::dx_resource_handlefrombinding;
  Value *Args[] = {B.getInt32(R.Space == DXILResource::Open ? 0 : R.Space),
                   B.getInt32(R.Register), B.getInt32(R.Count), Index, Name};
  if (R.Register == DXILResource::Open) {
    ID = Intrinsic::dx_resource_handlefromimplicitbinding;
    Args[1] = std::exchange(Args[0], B.getInt32(R.ID));
  }
  add(Handle,
      {B.CreateIntrinsic(getHandleType(R, B.getContext()), ID, Args), &R});
}

void DXILHandles::eraseOriginals() {
  for (Instruction *Handle : make_first_range(Twins)) {
    if (!Handle->use_empty())
      Handle->replaceAllUsesWith(PoisonValue::get(Handle->getType()));
    Handle->eraseFromParent();
  }
}
