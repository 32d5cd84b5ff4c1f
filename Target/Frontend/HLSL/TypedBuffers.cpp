// Converts between a typed buffer's elements and an image's four 32-bit
// channels. A 16-bit component is widened to a channel, and a 64-bit one takes
// two unsigned channels, as in Direct3D.

#include "Frontend/HLSL/TypedBuffers.h"
#include "Base/Diagnostics.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *callBuiltin(IRBuilderBase &B, const std::string &Name,
                          const ResourceType &Buffer, StringRef Signature,
                          Type *Result, ArrayRef<Value *> Args) {
  std::string Mangled = "_Z" + std::to_string(Name.size()) + Name +
                        "21ocl_image1d_buffer_" +
                        (Buffer.IsWritable ? "rw" : "ro") + Signature.str();
  Function *Callee = declareCallee(B, Mangled, Result, Args);
  Callee->setCallingConv(CallingConv::SPIR_FUNC);
  if (!Result->isVoidTy())
    Callee->setOnlyReadsMemory();
  CallInst *Call = B.CreateCall(Callee, Args);
  Call->setCallingConv(CallingConv::SPIR_FUNC);
  return Call;
}

Value *Gen::getTexelCount(IRBuilderBase &B, const ResourceType &Buffer,
                          Value *Image) {
  return callBuiltin(B, "get_image_width", Buffer, "", B.getInt32Ty(), Image);
}

namespace {
/// One texel, as a vector of the buffer's component type.
class Texel {
  IRBuilderBase &B;
  const ResourceType &Buffer;
  Value *Image, *Index;
  FixedVectorType *Channels;
  std::string Suffix, Mangling;

  Value *convert(Value *V, Type *To) {
    if (Ty->getScalarSizeInBits() != 16)
      return B.CreateBitCast(V, To);
    return Ty->isFPOrFPVectorTy() ? B.CreateFPCast(V, To)
                                  : B.CreateIntCast(V, To, Buffer.IsSigned);
  }

public:
  FixedVectorType *Ty;

  Texel(IRBuilderBase &B, const ResourceType &Buffer, Value *Image,
        Value *Index)
      : B(B), Buffer(Buffer), Image(Image), Index(Index) {
    Type *Component = Buffer.Element->getScalarType();
    bool IsWide = Component->getScalarSizeInBits() == 64;
    bool IsFloat = !IsWide && Component->isFloatingPointTy();
    bool IsSigned = !IsWide && Buffer.IsSigned;
    Ty = FixedVectorType::get(Component, IsWide ? 2 : 4);
    Channels =
        FixedVectorType::get(IsFloat ? B.getFloatTy() : B.getInt32Ty(), 4);
    Suffix = IsFloat ? "f" : IsSigned ? "i" : "ui";
    Mangling = IsFloat ? "f" : IsSigned ? "i" : "j";
  }

  Value *read() {
    return convert(callBuiltin(B, "read_image" + Suffix, Buffer, "i", Channels,
                               {Image, Index}),
                   Ty);
  }
  void write(Value *V) {
    callBuiltin(B, "write_image" + Suffix, Buffer, "iDv4_" + Mangling,
                B.getVoidTy(), {Image, Index, convert(V, Channels)});
  }
};
} // namespace

Value *Gen::accessTexel(IRBuilderBase &B, Instruction &Access,
                        const ResourceType &Buffer, Value *Image,
                        Value *Offset) {
  auto Fail = [&](const Twine &Message) -> Value * {
    reportError(Access, Message);
    return isa<StoreInst>(Access) ? nullptr
                                  : PoisonValue::get(Access.getType());
  };
  if (!isa<LoadInst, StoreInst>(Access) || Access.isAtomic())
    return Fail("atomic operations on typed buffers are not supported");
  if (isa<StoreInst>(Access) && !Buffer.IsWritable)
    return Fail("a read-only typed buffer cannot be written");

  Texel Whole(B, Buffer, Image, B.CreateLShr(Offset, Log2_32(TexelStride)));
  // The optimiser may have changed the type, or narrowed the access.
  Type *Ty = getLoadStoreType(&Access);
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  unsigned UnitBits = Ty->getScalarSizeInBits();
  unsigned TexelBits = Whole.Ty->getPrimitiveSizeInBits();
  if (UnitBits > Whole.Ty->getScalarSizeInBits())
    UnitBits = Whole.Ty->getScalarSizeInBits();
  if (UnitBits < 8 || !isPowerOf2_32(UnitBits) || Bits % UnitBits ||
      Bits > TexelBits)
    return Fail("the access does not fit an element of the typed buffer");
  auto GetUnits = [&](unsigned Size) {
    return FixedVectorType::get(B.getIntNTy(UnitBits), Size / UnitBits);
  };
  // A store that is as long as the element starts where the element does.
  bool IsWhole = Bits >= Buffer.Element->getPrimitiveSizeInBits();
  Value *First = IsWhole ? B.getInt32(0)
                         : B.CreateLShr(B.CreateAnd(Offset, TexelStride - 1),
                                        Log2_32(UnitBits / 8));

  auto *Store = dyn_cast<StoreInst>(&Access);
  Value *Units = Store && IsWhole
                     ? Constant::getNullValue(GetUnits(TexelBits))
                     : B.CreateBitCast(Whole.read(), GetUnits(TexelBits));
  Value *Data = Store
                    ? B.CreateBitCast(Store->getValueOperand(), GetUnits(Bits))
                    : PoisonValue::get(GetUnits(Bits));
  for (unsigned N = 0; N != Bits / UnitBits; ++N) {
    Value *At = B.CreateAdd(First, B.getInt32(N));
    if (Store)
      Units = B.CreateInsertElement(Units, B.CreateExtractElement(Data, N), At);
    else
      Data = B.CreateInsertElement(Data, B.CreateExtractElement(Units, At), N);
  }
  if (!Store)
    return B.CreateBitCast(Data, Ty);
  Whole.write(B.CreateBitCast(Units, Whole.Ty));
  return nullptr;
}
