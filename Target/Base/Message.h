// The descriptors of send messages.

#ifndef GEN_BASE_MESSAGE_H
#define GEN_BASE_MESSAGE_H

#include "Base/Device.h"

namespace llvm::Gen {

// These enumerations have the hardware's values.
enum class SFID : uint8_t { Null, UGML, Sampler, Gateway, TGM = 0xD, SLM, UGM };

enum class LSCOp : uint8_t {
  Load,
  LoadQuad = 2,
  LoadBlock2D,
  Store,
  StoreQuad = 6,
  StoreBlock2D,
  AtomicInc,
  AtomicDec,
  AtomicLoad,
  AtomicStore,
  AtomicAdd,
  AtomicSub,
  AtomicSMin,
  AtomicSMax,
  AtomicUMin,
  AtomicUMax,
  AtomicCAS,
  AtomicFAdd,
  AtomicFSub,
  AtomicFMin,
  AtomicFMax,
  AtomicFCAS,
  AtomicAnd,
  AtomicOr,
  AtomicXor,
  Fence = 0x1F
};

enum class AddressSize : uint8_t { A16 = 1, A32, A64 };
enum class DataSize : uint8_t { D8, D16, D32, D64, D8U32, D16U32, D16U32H };
enum class AddressModel : uint8_t { Flat, BSS, SS, BTI };

// Every kind of message keeps its lengths, in GRFs, in the same place.
constexpr unsigned getAddressLength(uint32_t Desc) { return Desc >> 25 & 15; }
constexpr unsigned getDstLength(uint32_t Desc) { return Desc >> 20 & 31; }
constexpr LSCOp getLSCOp(uint32_t Desc) { return LSCOp(Desc & 63); }
constexpr AddressModel getAddressModel(uint32_t Desc) {
  return AddressModel(Desc >> 29 & 3);
}

/// A message that is not transposed has the lengths of at least this many
/// lanes.
constexpr unsigned MinMessageLanes = 16;

constexpr uint32_t BarrierDesc = 0x02000004;
constexpr uint32_t EndOfThreadDesc = 0x02000010;

/// The descriptor of an LSC load, store or atomic.
struct LSCDescriptor {
  LSCOp Op = LSCOp::Load;
  AddressSize Address = AddressSize::A32;
  DataSize Data = DataSize::D32;
  /// 1 to 4, 8, 16, 32 or 64; a channel mask in the quad forms.
  unsigned VectorLength = 1;
  bool Transposed = false;
  /// Block-2D only.
  bool VNNI = false;
  /// Bits 19:16.
  unsigned CachePolicy = 0;
  /// 32 is encoded as 31.
  unsigned DstLength = 0;
  unsigned AddressLength = 1;
  AddressModel Model = AddressModel::Flat;

  uint32_t encode() const;
};

/// Whether a message of this model has an immediate field for \p Offset bytes.
/// The BTI field exists only when the slot is an immediate too.
bool isLegalOffset(const Device &D, AddressModel Model, int64_t Offset);
/// The width of that signed field.
unsigned getOffsetBits(AddressModel Model);
/// The offset's bits in ExDesc or, for SS and BSS, in ExDescImm.
uint32_t encodeOffset(AddressModel Model, int32_t Offset);

/// The block that a 2D message moves.
struct BlockShape {
  uint8_t ElementBytes = 4;
  uint8_t Width = 1;
  uint8_t Height = 1;
  uint8_t Count = 1;
  bool Transposed = false;
  bool VNNI = false;

  constexpr uint32_t pack() const {
    return Width | Height << 8 | Count << 16 | ElementBytes << 20 |
           Transposed << 24 | VNNI << 25;
  }
  static constexpr BlockShape unpack(uint32_t Bits) {
    return {uint8_t(Bits >> 20 & 15), uint8_t(Bits),
            uint8_t(Bits >> 8),       uint8_t(Bits >> 16 & 15),
            bool(Bits >> 24 & 1),     bool(Bits >> 25 & 1)};
  }
};

} // namespace llvm::Gen

#endif
