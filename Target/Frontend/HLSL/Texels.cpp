// Converts between the elements of a typed buffer or a texture and an image's
// four 32-bit channels. A 16-bit component is widened to a channel, and a
// 64-bit one takes two unsigned channels, as in Direct3D.

#include "Frontend/HLSL/Texels.h"
#include "Base/Diagnostics.h"
#include "IR/Ops/Atomics.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Images.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// One texel, as a vector of the resource's component type.
class Texel {
  IRBuilderBase &B;
  const ResourceType &Resource;
  Value *Image, *Coords;
  FixedVectorType *Channels;

  Value *convert(Value *V, Type *To) {
    if (Ty->getScalarSizeInBits() != 16)
      return B.CreateBitCast(V, To);
    return Ty->isFPOrFPVectorTy() ? B.CreateFPCast(V, To)
                                  : B.CreateIntCast(V, To, Resource.IsSigned);
  }

public:
  FixedVectorType *Ty;

  Texel(IRBuilderBase &B, const ResourceType &Resource, Value *Image,
        Value *Coords)
      : B(B), Resource(Resource), Image(Image), Coords(Coords) {
    Type *Component = Resource.Element->getScalarType();
    bool IsWide = Component->getScalarSizeInBits() == 64;
    bool IsFloat = !IsWide && Component->isFloatingPointTy();
    Ty = FixedVectorType::get(Component, IsWide ? 2 : 4);
    Channels =
        FixedVectorType::get(IsFloat ? B.getFloatTy() : B.getInt32Ty(), 4);
  }

  Value *read() {
    return convert(createImageOp(B, ImageOp::Fetch, Channels,
                                 {Image, Coords, B.getInt32(0), B.getFalse()},
                                 "Load", Resource.IsCoherent),
                   Ty);
  }
  void write(Value *V) {
    createImageOp(B, ImageOp::Write, B.getVoidTy(),
                  {Image, Coords, convert(V, Channels)}, "Store",
                  Resource.IsCoherent);
  }
};
} // namespace

/// Gives null if no message does what \p Access does.
static Value *updateTexel(IRBuilderBase &B, Instruction &Access, Value *Image,
                          Value *Coords) {
  Type *Int = B.getInt32Ty();
  auto Send = [&](LSCOp Op, Value *Data) {
    return createImageOp(B, ImageOp::Atomic, Int,
                         {Image, Coords, B.getInt32(unsigned(Op)), Data},
                         "Interlocked");
  };
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&Access)) {
    Value *Expected = Swap->getCompareOperand();
    if (Expected->getType() != Int)
      return nullptr;
    Value *Old = Send(LSCOp::AtomicCAS,
                      createVector(B, {Expected, Swap->getNewValOperand()}));
    Value *Pair =
        B.CreateInsertValue(PoisonValue::get(Swap->getType()), Old, 0);
    return B.CreateInsertValue(Pair, B.CreateICmpEQ(Old, Expected), 1);
  }
  auto *Update = dyn_cast<AtomicRMWInst>(&Access);
  if (!Update || Update->isFloatingPointOperation() ||
      Update->getType()->getPrimitiveSizeInBits() != 32)
    return nullptr;
  std::optional<LSCOp> Op = getAtomicMessage(Update->getOperation());
  if (!Op)
    return nullptr;
  return B.CreateBitCast(
      Send(*Op, B.CreateBitCast(Update->getValOperand(), Int)),
      Update->getType());
}

Value *Gen::accessTexel(IRBuilderBase &B, Instruction &Access,
                        const ResourceType &Resource, Value *Image,
                        Value *Coords, Value *Offset) {
  auto Fail = [&](const Twine &Message) -> Value * {
    reportError(Access, Message);
    return isa<StoreInst>(Access) ? nullptr
                                  : PoisonValue::get(Access.getType());
  };
  if (Resource.Kind == ResourceType::Typed)
    Coords = B.CreateLShr(Offset, Log2_32(TexelStride));
  if (!Coords)
    return Fail("a texture or a sampler is accessed as memory");
  if (!isa<LoadInst>(Access) && !Resource.IsWritable)
    return Fail("a read-only typed buffer or texture cannot be written");
  if (Access.isAtomic()) {
    // An OpenCL host has no format for 64-bit atomics.
    Value *Old = Resource.Element->getPrimitiveSizeInBits() == 32
                     ? updateTexel(B, Access, Image, Coords)
                     : nullptr;
    return Old ? Old
               : Fail("an atomic operation on a typed buffer or a texture "
                      "needs elements that are one 32-bit integer");
  }

  Texel Whole(B, Resource, Image, Coords);
  // The optimiser may have changed the type, or narrowed the access.
  Type *Ty = getLoadStoreType(&Access);
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  unsigned UnitBits = Ty->getScalarSizeInBits();
  unsigned TexelBits = Whole.Ty->getPrimitiveSizeInBits();
  if (UnitBits > Whole.Ty->getScalarSizeInBits())
    UnitBits = Whole.Ty->getScalarSizeInBits();
  if (UnitBits < 8 || !isPowerOf2_32(UnitBits) || Bits % UnitBits ||
      Bits > TexelBits)
    return Fail("the access does not fit a texel");
  auto GetUnits = [&](unsigned Size) {
    return FixedVectorType::get(B.getIntNTy(UnitBits), Size / UnitBits);
  };
  // A store that is as long as the element starts where the element does.
  bool IsWhole = Bits >= Resource.Element->getPrimitiveSizeInBits();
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
  // As with DXC, the channels beyond the element repeat its first component.
  unsigned Length = std::max(getLength(Resource.Element),
                             Bits / Whole.Ty->getScalarSizeInBits());
  SmallVector<int, 4> Mask;
  for (unsigned N : seq(Whole.Ty->getNumElements()))
    Mask.push_back(N < Length ? N : 0);
  Whole.write(B.CreateShuffleVector(B.CreateBitCast(Units, Whole.Ty), Mask));
  return nullptr;
}
