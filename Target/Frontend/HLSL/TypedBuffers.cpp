// Converts between a typed buffer's elements and an image's four 32-bit
// channels. A 16-bit component is widened to a channel, and a 64-bit one takes
// two unsigned channels, as in Direct3D.

#include "Frontend/HLSL/TypedBuffers.h"
#include "Base/Diagnostics.h"
#include "IR/Ops/Images.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// One texel, as a vector of the buffer's component type.
class Texel {
  IRBuilderBase &B;
  const ResourceType &Buffer;
  Value *Image, *Index;
  FixedVectorType *Channels;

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
    Ty = FixedVectorType::get(Component, IsWide ? 2 : 4);
    Channels =
        FixedVectorType::get(IsFloat ? B.getFloatTy() : B.getInt32Ty(), 4);
  }

  Value *read() {
    return convert(
        createImageOp(B, ImageOp::Read, Channels, {Image, Index}, "Load"), Ty);
  }
  void write(Value *V) {
    createImageOp(B, ImageOp::Write, B.getVoidTy(),
                  {Image, Index, convert(V, Channels)}, "Store");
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
