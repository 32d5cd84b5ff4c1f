// Encodes and decodes message descriptors and their immediate offsets.

#include "Base/Message.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::Gen;

uint32_t LSCDescriptor::encode() const {
  uint32_t Desc = unsigned(Op) | unsigned(Data) << 9 | unsigned(Cache) << 16 |
                  std::min(DstLength, 31u) << 20 | AddressLength << 25 |
                  unsigned(Model) << 29;
  if (isBlock2D())
    return Desc | VNNI << 7 | Transposed << 15;
  Desc |= unsigned(Address) << 7;
  if (isQuad())
    return Desc | VectorLength << 12;
  unsigned LengthCode =
      VectorLength <= 4 ? VectorLength - 1 : Log2_32(VectorLength) + 1;
  return Desc | LengthCode << 12 | Transposed << 15;
}

LSCDescriptor LSCDescriptor::decode(uint32_t Bits) {
  LSCDescriptor Desc;
  Desc.Op = LSCOp(Bits & 63);
  Desc.Data = DataSize(Bits >> 9 & 7);
  Desc.Cache = CachePolicy(Bits >> 16 & 15);
  Desc.DstLength = getDstLength(Bits);
  Desc.AddressLength = getAddressLength(Bits);
  Desc.Model = AddressModel(Bits >> 29 & 3);
  Desc.Transposed = !Desc.isQuad() && Bits >> 15 & 1;
  if (Desc.isBlock2D()) {
    Desc.Address = AddressSize::A64;
    Desc.VNNI = Bits >> 7 & 1;
    return Desc;
  }
  Desc.Address = AddressSize(Bits >> 7 & 3);
  unsigned LengthCode = Bits >> 12 & 7;
  Desc.VectorLength = Desc.isQuad()    ? Bits >> 12 & 15
                      : LengthCode < 4 ? LengthCode + 1
                                       : 1 << (LengthCode - 1);
  return Desc;
}

unsigned LSCDescriptor::getElementBytes() const {
  if (Data <= DataSize::D64)
    return 1 << unsigned(Data);
  return Data == DataSize::D8U32 ? 1 : 2;
}

static bool isSurfaceState(AddressModel Model) {
  return Model == AddressModel::BSS || Model == AddressModel::SS;
}

uint32_t ExtendedDescriptor::encode(const LSCDescriptor &Desc) const {
  if (Desc.isBlock2D() && Desc.Model == AddressModel::Flat)
    return (X & 0x3FF) << 12 | uint32_t(Y & 0x3FF) << 22;
  uint32_t Field =
      Offset & maskTrailingOnes<uint32_t>(getOffsetBits(Desc.Model));
  if (isSurfaceState(Desc.Model))
    return Field >> 4 << 19 | (Field & 15) << 12;
  return Slot << 24 | Field << 12;
}

ExtendedDescriptor ExtendedDescriptor::decode(const LSCDescriptor &Desc,
                                              uint32_t Bits) {
  if (Desc.isBlock2D() && Desc.Model == AddressModel::Flat)
    return {0, 0, SignExtend32<10>(Bits >> 12), SignExtend32<10>(Bits >> 22)};
  uint32_t Field = isSurfaceState(Desc.Model)
                       ? Bits >> 19 << 4 | (Bits >> 12 & 15)
                       : Bits >> 12;
  return {Desc.Model == AddressModel::BTI ? Bits >> 24 : 0,
          SignExtend32(Field, getOffsetBits(Desc.Model))};
}

uint32_t FenceDescriptor::encode() const {
  // It takes one GRF and returns one, and neither holds anything.
  return unsigned(LSCOp::Fence) | unsigned(Scope) << 9 |
         unsigned(Action) << 12 | 1 << 20 | 1 << 25;
}

FenceDescriptor FenceDescriptor::decode(uint32_t Bits) {
  return {FenceScope(Bits >> 9 & 7), FenceAction(Bits >> 12 & 7)};
}

uint32_t SamplerDescriptor::encode() const {
  return Surface | Sampler << 8 | unsigned(Op) << 12 | Lanes / 16 << 17 |
         HasHeader << 19 | DstLength << 20 | AddressLength << 25;
}

SamplerDescriptor SamplerDescriptor::decode(uint32_t Bits) {
  return {Bits & 255,
          Bits >> 8 & 15,
          SamplerOp(Bits >> 12 & 31),
          (Bits >> 17 & 3) * 16,
          bool(Bits >> 19 & 1),
          getDstLength(Bits),
          getAddressLength(Bits)};
}

unsigned Gen::getOffsetBits(AddressModel Model) {
  return Model == AddressModel::Flat  ? 20
         : Model == AddressModel::BTI ? 12
                                      : 17;
}

bool Gen::isLegalOffset(const Device &D, AddressModel Model, int64_t Offset) {
  return Offset == 0 || (D.has(Feature::MessageOffsets) && Offset % 4 == 0 &&
                         isIntN(getOffsetBits(Model), Offset));
}
