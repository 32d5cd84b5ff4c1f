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

/// What L1 and L3 do with a load. The codes mean other things to a store.
enum class CachePolicy : uint8_t {
  Default,
  BypassL1 = 4,
  Cached = 8,
  CachedAsConstant
};

enum class FenceScope : uint8_t {
  Group,
  Local,
  Tile,
  GPU,
  GPUs,
  SystemRelease,
  SystemAcquire
};
enum class FenceAction : uint8_t {
  None,
  Evict,
  Invalidate,
  Discard,
  Clean,
  FlushL3
};

/// The sampler's messages, with the hardware's values. Their parameters are the
/// coordinates, then the layer; SampleLevel and GatherLevel have the level
/// before them, and Load after the second.
enum class SamplerOp : uint8_t {
  SampleLevel = 0x02,
  Load = 0x07,
  Gather = 0x08,
  Size = 0x0A,
  GatherLevel = 0x0D,
  SampleLevel0 = 0x18,
  LoadLevel0 = 0x1A
};

// Every kind of message keeps its lengths, in GRFs, in the same place.
constexpr unsigned getAddressLength(uint32_t Desc) { return Desc >> 25 & 15; }
constexpr unsigned getDstLength(uint32_t Desc) { return Desc >> 20 & 31; }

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
  CachePolicy Cache = CachePolicy::Default;
  /// 32 is encoded as 31.
  unsigned DstLength = 0;
  unsigned AddressLength = 1;
  AddressModel Model = AddressModel::Flat;

  uint32_t encode() const;
  static LSCDescriptor decode(uint32_t Bits);

  bool isBlock2D() const {
    return Op == LSCOp::LoadBlock2D || Op == LSCOp::StoreBlock2D;
  }
  bool isQuad() const {
    return Op == LSCOp::LoadQuad || Op == LSCOp::StoreQuad;
  }
  /// In memory.
  unsigned getElementBytes() const;
};

/// The immediate part of an LSC message's ExDesc. For the models SS and BSS it
/// is ExDescImm.
struct ExtendedDescriptor {
  /// In the binding table.
  unsigned Slot = 0;
  /// In bytes.
  int32_t Offset = 0;
  /// Block-2D only: in elements and rows.
  int32_t X = 0, Y = 0;

  uint32_t encode(const LSCDescriptor &Desc) const;
  static ExtendedDescriptor decode(const LSCDescriptor &Desc, uint32_t Bits);
};

struct FenceDescriptor {
  FenceScope Scope = FenceScope::Group;
  FenceAction Action = FenceAction::None;

  uint32_t encode() const;
  static FenceDescriptor decode(uint32_t Bits);
};

struct SamplerDescriptor {
  unsigned Surface = 0;
  unsigned Sampler = 0;
  SamplerOp Op = SamplerOp::SampleLevel0;
  unsigned Lanes = 16;
  bool HasHeader = true;
  unsigned DstLength = 0;
  unsigned AddressLength = 1;

  uint32_t encode() const;
  static SamplerDescriptor decode(uint32_t Bits);
};

/// Whether a message of this model has an immediate field for \p Offset bytes.
/// The BTI field exists only when the slot is an immediate too.
bool isLegalOffset(const Device &D, AddressModel Model, int64_t Offset);
/// The width of that signed field.
unsigned getOffsetBits(AddressModel Model);

/// The block that a 2D message moves.
struct BlockShape {
  /// In all the blocks of a message.
  static constexpr unsigned MaxRowBytes = 64;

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
