// Encodes message descriptors and their immediate offsets.

#include "Base/Message.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::Gen;

uint32_t LSCDescriptor::encode() const {
  uint32_t Desc = unsigned(Op) | unsigned(Data) << 9 | CachePolicy << 16 |
                  std::min(DstLength, 31u) << 20 | AddressLength << 25 |
                  unsigned(Model) << 29;
  if (Op == LSCOp::LoadBlock2D || Op == LSCOp::StoreBlock2D)
    return Desc | VNNI << 7 | Transposed << 15;
  Desc |= unsigned(Address) << 7;
  if (Op == LSCOp::LoadQuad || Op == LSCOp::StoreQuad)
    return Desc | VectorLength << 12;
  unsigned LengthCode =
      VectorLength <= 4 ? VectorLength - 1 : Log2_32(VectorLength) + 1;
  return Desc | LengthCode << 12 | Transposed << 15;
}

unsigned Gen::getOffsetBits(AddressModel Model) {
  return Model == AddressModel::Flat  ? 20
         : Model == AddressModel::BTI ? 12
                                      : 17;
}

bool Gen::isLegalOffset(const Device &D, AddressModel Model, int64_t Offset) {
  return Offset == 0 || (D.hasMessageOffsets() && Offset % 4 == 0 &&
                         isIntN(getOffsetBits(Model), Offset));
}

uint32_t Gen::encodeOffset(AddressModel Model, int32_t Offset) {
  uint32_t Field = Offset & maskTrailingOnes<uint32_t>(getOffsetBits(Model));
  if (Model == AddressModel::Flat || Model == AddressModel::BTI)
    return Field << 12;
  return Field >> 4 << 19 | (Field & 15) << 12;
}
